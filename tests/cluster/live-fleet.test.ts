// `audit` and `status` over several namespaces of a real API server.
import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import { after, before, test } from "node:test";
import { component, object, startWorld } from "./controller-scenario.ts";
import { faultyProxy } from "./live-proxies.ts";
import { USER_RULES, installOperator, onTerminal, userWith } from "./live-support.ts";

const INSTANCE = "app.kubernetes.io/instance";
let world, sandbox;

before(async () => {
  world = await startWorld();
  ({ sandbox } = world);
  await installOperator(sandbox, "1.0.2");
  const calm = await world.scenario("calm");
  const leads = await world.scenario("leads");
  const wiped = await world.scenario("wiped", { terminationPolicy: "WipeOut", componentSpecs: [component()] });
  const stuck = await world.scenario("stuck");
  await world.scenario("lone", { componentSpecs: [component({ replicas: 1 })] });
  world.standIn.stop();
  await leads.patch("Pod", "shop-db-0", { metadata: { labels: { "kubeblocks.io/role": "secondary" } } });
  await leads.patch("Pod", "shop-db-2", { metadata: { labels: { "kubeblocks.io/role": "primary" } } });
  for (const scenario of [calm, wiped]) {
    await scenario.backup("nightly");
    await scenario.patch("Backup", "nightly", { metadata: { labels: { [INSTANCE]: "shop" } } });
  }
  await stuck.patch("Cluster", "shop", { spec: { componentSpecs: [component({ componentDef: "gone" })] } });
  // Enough of another application's pods for a second page, before those of the Clusters.
  const namespace = await sandbox.createNamespace("a-web-shop");
  const spec = { containers: [{ name: "web", image: "registry.example/web:1" }] };
  for (let index = 0; index < 110; index++) {
    await sandbox.client.create(object("Pod", { name: `shop-db-${index}`, namespace, labels: { [INSTANCE]: "shop" } }, { spec }));
  }
});
after(() => world.stop());

async function json(args, options) {
  const { status, stdout, stderr } = await sandbox.podplan([...args, "--live", "-o", "json"], options);
  assert.equal(stderr, "");
  return { status, ...JSON.parse(stdout) };
}

test("audit -A has a row for each component, the worst first, with the documented rights", async () => {
  const kubeconfig = await userWith(sandbox, "auditor", USER_RULES);
  const { status, diagnostics, components } = await json(["audit", "-A", "--voters", "db"], { kubeconfig });
  assert.deepEqual([status, diagnostics], [0, []]);
  const rows = components.map((row) => [row.namespace, row.quorum.survives, ...row.diagnostics.map(({ code }) => code)]);
  assert.deepEqual(rows, [
    ["stuck", 1, "wedged"],
    ["lone", 0, "no-fault-tolerance"],
    ["leads", 1, "deletes-leader"],
    ["wiped", 1, "deletes-backups"],
    ["calm", 1],
  ]);
  assert.deepEqual(components[0].release, { name: "1.0.2", source: "cluster" });
  assert.equal(components[1].scaleIn.removesLastCopy, true);
  assert.deepEqual([components[3].deletion.backupsDeleted, components[4].deletion.backupsKept], [1, 1]);
});

test("audit -n reads one namespace, and --deny decides the exit status", async () => {
  const calm = await json(["audit", "-n", "calm", "--deny", "warnings"]);
  assert.deepEqual([calm.status, calm.components.length], [0, 1]);
  assert.equal((await json(["audit", "-n", "stuck", "--deny", "wedged"])).status, 1);
  const empty = await json(["audit", "-n", "default"]);
  assert.deepEqual([empty.status, empty.components, empty.diagnostics[0].code], [0, [], "empty-input"]);
});

test("the documented export gives the same answers as --live", async () => {
  const kinds = (await sandbox.podplan(["audit", "--help"])).stdout.replace(/\\\n */g, "").match(/json (\S+)/)[1];
  const served = await sandbox.kubectl(["api-resources"]);
  const installed = kinds.split(",").filter((kind) => served.includes(kind.split(".")[0]));
  const input = await sandbox.kubectl(["get", "-A", "-o", "json", installed.join(",")]);
  const saved = JSON.parse((await sandbox.podplan(["audit", "-f", "-", "-o", "json", "--release", "1.0"], { input })).stdout);
  // Files cannot show that a definition does not exist.
  const answers = ({ components }) =>
    components.filter((row) => row.namespace !== "stuck").map((row) => [row.namespace, row.scaleIn, row.scaleOut, row.deletion]);
  assert.deepEqual(answers(saved), answers(await json(["audit", "-A"])));
});

test("status -A shows every namespace's Clusters as -n does, from one list of each kind that it reads", async () => {
  const earlier = sandbox.auditEvents().length;
  const { status, clusters } = await json(["status", "-A"]);
  const calls = sandbox.auditEvents().slice(earlier).filter(({ userAgent }) => userAgent.startsWith("podplan"));
  assert.deepEqual(calls.filter(({ requestURI }) => /\/namespaces\/|claims/.test(requestURI)), []);
  assert.deepEqual([status, clusters.map(({ namespace }) => namespace)], [0, ["calm", "leads", "lone", "stuck", "wiped"]]);
  assert.deepEqual(clusters.slice(1, 2), (await json(["status", "-n", "leads"])).clusters);
  assert.equal((await json(["status", "shop", "-A"])).clusters.length, 5);
  assert.equal((await json(["status", "shpo", "-A"])).status, 2);
});

test("-A needs --live, and the right to list everywhere", async () => {
  for (const args of [["audit", "-A"], ["audit", "--live", "-A", "-n", "calm"], ["status", "--live", "-A", "--watch"]]) {
    assert.equal((await sandbox.podplan(args)).status, 2);
  }
  const rules = USER_RULES.filter(({ resources }) => !resources.includes("backups"));
  const { diagnostics, components } = await json(["audit", "-A"], { kubeconfig: await userWith(sandbox, "blind", rules) });
  assert.match(diagnostics[0].message, /you may not list backups\S* in all namespaces/);
  assert.equal(components.find(({ namespace }) => namespace === "wiped").deletion.takesBackups, true);
});

test("a slow read shows a bar on a terminal, and nothing in a pipe", async (t) => {
  const proxy = await faultyProxy(t, sandbox);
  proxy.handle = async (call) => {
    if (call.path.includes("/pods")) await setTimeout(600);
    await call.pass();
  };
  const terminal = onTerminal(t, proxy, ["status", "--live", "-A"]);
  assert.equal(await terminal.status, 0);
  assert.match(terminal.screen, /Reading \[[=> ]+\] +\d+% pods[^]*Cluster calm\/shop/);
  assert.equal((await json(["status", "-A"], proxy)).status, 0);
});
