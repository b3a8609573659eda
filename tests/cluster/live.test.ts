import assert from "node:assert/strict";
import { mkdtempSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, before, describe, test } from "node:test";
import { parse } from "yaml";
import { PODPLAN_BIN, Sandbox, kubeBlocksCrds } from "../../sandbox/index.ts";
import { component, grow, object, shrink, startWorld } from "./controller-scenario.ts";
import { USER_RULES, LEGACY, cluster, example, manifests, request, save, userWith } from "./live-support.ts";
import { Webhook, reviewOf } from "./webhook-support.ts";

const SECRET = "hunter2";
const codes = ({ diagnostics }) => diagnostics.map(({ code }) => code);
const deleted = (plan) => plan.components[0].delete.map(({ name }) => name);
let sandbox;

async function json(args, objects, options = {}) {
  const files = objects.length > 0 ? ["-f", "-"] : [];
  const outcome = await sandbox.podplan([...args, "-o", "json", ...files], {
    input: manifests(...objects),
    ...options,
  });
  assert.notEqual(outcome.stdout, "", outcome.stderr);
  return { status: outcome.status, ...JSON.parse(outcome.stdout) };
}

describe("against KubeBlocks 1.x", () => {
  const LIVE = ["--live", "-n", "prod"];
  const dropPrimary = request("drop", { scaleIn: { onlineInstancesToOffline: ["shop-db-0"] } });
  let world, prod;

  before(async () => {
    world = await startWorld();
    ({ sandbox } = world);
    prod = await world.scenario("prod", {
      componentSpecs: [component({ env: [{ name: "PASSWORD", value: SECRET }] })],
    });
    await world.scenario("staging", { componentSpecs: [component({ replicas: 2 })] });
    world.standIn.stop();
    await prod.backup("nightly");
    // The definition does not say that no pod votes, so the Cluster does.
    await prod.patch("Cluster", "shop", { metadata: { annotations: { note: SECRET, "podplan.io/voters": "" } } });
    await prod.patch("Pod", "shop-db-0", { metadata: { labels: { note: SECRET } } });
  });
  after(() => world.stop());

  test("plan reads the Cluster, its definition, pods and claims, and leaves nothing unchecked", async () => {
    const { status, diagnostics, plans } = await json(["plan", ...LIVE], [dropPrimary]);
    assert.deepEqual([status, diagnostics, deleted(plans[0])], [0, [], ["shop-db-0"]]);
    assert.deepEqual(codes(plans[0]).sort(), ["deletes-leader", "deletes-volumes"]);
  });

  test("the namespace is the object's, then that of -n, then the context's", async () => {
    const { adminToken } = sandbox.controlPlane;
    const kubeconfig = sandbox.writeKubeconfig("staging", adminToken, { namespace: "staging" });
    const goes = async (flags, metadata) => {
      const { plans } = await json(["plan", "--live", ...flags], [request("drop", shrink(1), {}, metadata)], {
        kubeconfig,
      });
      return deleted(plans[0])[0];
    };
    assert.equal(await goes([], {}), "shop-db-1");
    assert.equal(await goes(["-n", "prod"], {}), "shop-db-2");
    assert.equal(await goes([], { namespace: "prod" }), "shop-db-2");
    const file = save(sandbox, request("drop", shrink(1), {}, { namespace: "staging" }));
    const { status, stderr } = await sandbox.podplan(["plan", ...LIVE, "-f", file]);
    assert.equal(status, 2);
    assert.match(stderr, /in namespace `staging`, but --namespace says `prod`/);
  });

  test("--kubeconfig beats KUBECONFIG, and a wrong context or token is named", async () => {
    const plan = ["plan", ...LIVE, "-f", save(sandbox, dropPrimary)];
    const kubeconfig = sandbox.writeKubeconfig("stranger", "no-such-token");
    assert.match((await sandbox.podplan(plan, { kubeconfig })).stderr, /does not accept these credentials/);
    const named = [...plan, "--kubeconfig", sandbox.kubeconfig, "--context"];
    assert.equal((await sandbox.podplan([...named, "sandbox"], { kubeconfig })).status, 0);
    const lost = await sandbox.podplan([...named, "elsewhere"]);
    assert.equal(lost.status, 2);
    assert.match(lost.stderr, /elsewhere/);
  });

  test("it works as kubectl podplan", async () => {
    const folder = mkdtempSync(join(sandbox.folder, "bin-"));
    symlinkSync(PODPLAN_BIN, join(folder, "kubectl-podplan"));
    const env = { PATH: folder + delimiter + process.env.PATH };
    assert.match(
      await sandbox.kubectl(["podplan", "plan", ...LIVE, "-f", save(sandbox, dropPrimary)], { env }),
      /- shop-db-0/,
    );
  });

  test("without --live nothing reaches the API server, and with it nothing is written", async () => {
    const calls = () => sandbox.auditEvents().filter(({ userAgent }) => userAgent?.startsWith("podplan/"));
    const file = save(sandbox, cluster("offline"), dropPrimary);
    for (const command of [["plan"], ["validate"], ["status"], ["suggest", "--replicas", "2"]]) {
      const { status, stderr } = await sandbox.podplan([...command, "-f", file]);
      assert.equal(status, 0, stderr);
    }
    await json(["plan", ...LIVE], [dropPrimary]);
    assert.ok(calls().every(({ objectRef }) => objectRef?.namespace !== "offline"));
    assert.deepEqual([...new Set(calls().map(({ verb }) => verb))].sort(), ["get", "list"]);
  });

  test("a Cluster in a file is an edit, even one exported with its status", async () => {
    const exported = await prod.get("Cluster", "shop");
    exported.spec.componentSpecs[0].replicas = 2;
    for (const edit of [cluster("prod", { replicas: 2 }), exported]) {
      const { plans } = await json(["plan", ...LIVE], [edit]);
      assert.deepEqual([plans.length, plans[0].kind, deleted(plans[0])], [1, "edit", ["shop-db-2"]]);
    }
  });

  test("absent means absent", async () => {
    const restore = (name) => request("restore", grow(1, { fromBackup: { name } }));
    assert.equal((await json(["plan", ...LIVE], [restore("nightly")])).ok, true);
    assert.equal(codes((await json(["plan", ...LIVE], [restore("weekly")])).plans[0])[0], "backup-not-found");
    const { status, plans } = await json(
      ["plan", ...LIVE],
      [request("drop", shrink(1), { clusterName: "shpo" })],
    );
    assert.deepEqual([status, codes(plans[0])], [1, ["cluster-not-found"]]);
    assert.match(plans[0].diagnostics[0].help, /`shop`/);
  });

  test("a name stays a name, in URLs and selectors", async () => {
    for (const clusterName of ["../../staging/clusters/shop", "shop?watch=true", "shop,x=y"]) {
      const { plans } = await json(["plan", ...LIVE], [request("drop", shrink(1), { clusterName })]);
      assert.equal(codes(plans[0])[0], "cluster-not-found");
    }
  });

  test("a kind that may not be read becomes an unchecked note", async () => {
    const rules = [{ apiGroups: ["apps.kubeblocks.io"], resources: ["clusters"], verbs: ["get"] }];
    const kubeconfig = await userWith(sandbox, "narrow", rules);
    const report = await json(["plan", ...LIVE], [dropPrimary], { kubeconfig });
    assert.deepEqual([report.status, deleted(report.plans[0])], [0, ["shop-db-0"]]);
    assert.ok(codes(report).every((code) => code === "unchecked"));
    const notes = report.diagnostics.map(({ message }) => message).join("\n");
    for (const kind of [
      "pods",
      "persistentvolumeclaims",
      "componentdefinitions",
      "opsrequests",
      "instancesets",
    ]) {
      assert.match(notes, new RegExp(`may not \\w+ ${kind}`));
    }
    const nobody = await sandbox.serviceAccountKubeconfig("default", "nobody");
    const refused = await sandbox.podplan(["plan", ...LIVE, "-f", save(sandbox, dropPrimary)], {
      kubeconfig: nobody,
    });
    assert.equal(refused.status, 2);
    assert.match(refused.stderr, /missing permission to get clusters/);
  });

  test("suggest, validate and status read the cluster too", async () => {
    const suggested = await sandbox.podplan(["suggest", ...LIVE, "--cluster", "shop", "--replicas", "5"]);
    assert.match(suggested.stdout, /replicaChanges: 2/, suggested.stderr);
    assert.equal((await json(["validate", ...LIVE], [dropPrimary])).status, 0);
    const moved = cluster("prod", { instances: [{ name: "big", replicas: 4 }] });
    assert.equal((await json(["validate", ...LIVE], [moved])).status, 1);
    for (const names of [[], ["shop"]]) {
      const { clusters } = await json(["status", ...names, ...LIVE], []);
      assert.deepEqual(
        clusters.map(({ name, phase }) => [name, phase]),
        [["shop", "Running"]],
      );
    }
    assert.match((await sandbox.podplan(["status", "shpo", ...LIVE])).stderr, /Did you mean `shop`/);
  });

  test("the manual's commands work with the manual's rights, and leave nothing unchecked", async () => {
    const kubeconfig = await userWith(sandbox, "documented", USER_RULES);
    const file = save(sandbox, dropPrimary);
    for (const line of example("reference/live-clusters.md", "sh").trim().split("\n")) {
      const args = line.replace("request.yaml", file).split(" ").slice(1);
      const { status, stdout, stderr } = await sandbox.podplan(args, { kubeconfig });
      assert.equal(status, 0, `${line}: ${stderr}`);
      assert.doesNotMatch(stdout + stderr, /unchecked/, line);
    }
  });

  test("with nothing named, the namespace's Clusters are the input", async () => {
    const suggested = await sandbox.podplan(["suggest", ...LIVE, "--replicas", "2"]);
    assert.match(suggested.stdout, /clusterName: shop/, suggested.stderr);
    assert.equal((await json(["validate", ...LIVE], [])).status, 0);
  });

  test("a request on a given Cluster that does not exist yet says so", async () => {
    const report = await json(["plan", "--live"], [cluster("default"), dropPrimary]);
    assert.deepEqual([report.status, codes(report)], [0, ["unchecked"]]);
    assert.match(report.diagnostics[0].message, /no Cluster `shop` in namespace `default`/);
  });

  test("a snapshot holds no secret, and plans as the cluster does", async () => {
    await sandbox.client.create(
      object("Secret", { name: "shop", namespace: "prod" }, { stringData: { password: SECRET } }),
    );
    const { status, stdout } = await sandbox.podplan(["snapshot", "shop", "-n", "prod"]);
    assert.equal(status, 0);
    assert.doesNotMatch(stdout, new RegExp(`${SECRET}|Secret|staging`));
    const offline = await sandbox.podplan(
      ["plan", "-o", "json", "-f", "-", "-f", save(sandbox, dropPrimary)],
      { input: stdout },
    );
    const [fromSnapshot] = JSON.parse(offline.stdout).plans;
    const [live] = (await json(["plan", ...LIVE], [dropPrimary])).plans;
    assert.deepEqual([fromSnapshot.components, codes(fromSnapshot)], [live.components, codes(live)]);
    assert.match(stdout, /^# A podplan snapshot, not for applying/);
    const patch = await sandbox.podplan(["suggest", "-f", "-", "--replicas", "5", "--as", "patch"], {
      input: stdout,
    });
    assert.match(patch.stderr, /warning\[incomplete-object\]/);
    await assert.rejects(sandbox.client.patch("Cluster", "prod", "shop", parse(patch.stdout)), /uid/i);
    const missing = await sandbox.podplan(["snapshot", "shpo", "-n", "prod"]);
    assert.deepEqual([missing.status, missing.stdout], [2, ""]);
    assert.match(missing.stderr, /no Cluster `shpo` in namespace `prod`. Did you mean `shop`/);
  });

  test("stored requests are present state, and those under way bear on the plan", async () => {
    const { client } = sandbox;
    const namespace = "staging";
    await client.create(request("unseen", shrink(1), {}, { namespace }));
    const status = { phase: "Running", lastConfiguration: { components: { db: { replicas: 1 } } } };
    await client.createWithStatus({ ...request("add", grow(1), {}, { namespace }), status });
    const queue = JSON.stringify([{ name: "add", type: "HorizontalScaling" }]);
    await client.patch("Cluster", namespace, "shop", {
      metadata: { annotations: { "kubeblocks.io/ops-request": queue } },
    });
    const { plans } = await json(
      ["plan", "--live", "-n", namespace],
      [request("drop", shrink(1), { force: true })],
    );
    assert.deepEqual([plans.length, codes(plans[0])[0]], [1, "deletes-in-flight-instance"]);
    const cancelled = await json(
      ["plan", "--live", "-n", namespace],
      [request("add", grow(1), { cancel: true })],
    );
    assert.deepEqual(
      cancelled.plans.map((plan) => [plan.kind, deleted(plan)]),
      [["rollback", ["shop-db-1"]]],
    );
  });
});

describe("against a server without KubeBlocks, and then with 0.9", () => {
  const crds = kubeBlocksCrds("crds-0.9");
  const skip = !crds && "KubeBlocks' 0.9 CRDs are absent";
  const old = { ...request("drop", { replicas: 1 }, {}, { namespace: "default" }), apiVersion: LEGACY };
  let webhook;

  before(async () => {
    sandbox = await Sandbox.start({ crds: "none" });
    webhook = await Webhook.start(sandbox, [], { probe: "/healthz" });
  });
  after(() => sandbox.stop());

  test("the missing CRD is named, and the webhook is alive but not ready", async () => {
    const { status, stderr } = await sandbox.podplan(["plan", "--live", "-f", save(sandbox, old)]);
    assert.equal(status, 2);
    assert.match(stderr, /missing CRD clusters.apps.kubeblocks.io/);
    await webhook.process.waitForOutput(/missing CRD clusters/);
    assert.equal((await webhook.call("/readyz")).status, 503);
    assert.equal((await webhook.call("/validate", { body: reviewOf(old) })).status, 503);
    assert.equal((await webhook.call("/validate", { body: reviewOf(old, old) })).status, 200);
  });

  test("the older API is found by every command and by the webhook", { skip }, async () => {
    await sandbox.installCrds(crds);
    await sandbox.client.createWithStatus({
      ...cluster("default"),
      apiVersion: LEGACY,
      status: { phase: "Running" },
    });
    assert.deepEqual(deleted((await json(["plan", "--live"], [old])).plans[0]), ["shop-db-1", "shop-db-2"]);
    assert.match(
      (await sandbox.podplan(["snapshot", "shop"])).stdout,
      /apiVersion: apps.kubeblocks.io\/v1alpha1/,
    );
    const suggested = await sandbox.podplan(["suggest", "--live", "--cluster", "shop", "--replicas", "5"]);
    assert.match(suggested.stdout, /apiVersion: apps.kubeblocks.io\/v1alpha1/);

    await webhook.process.waitForOutput(/"ready"/);
    await webhook.register(sandbox, LEGACY);
    const wrong = request("wrong", { componentName: "bd", replicas: 1 }, {}, { namespace: "default" });
    await assert.rejects(sandbox.client.create({ ...wrong, apiVersion: LEGACY }), /unknown-component/);

    const newer = await sandbox.podplan(["apply", "--yes", "-f", save(sandbox, request("drop", shrink(1)))]);
    assert.match(newer.stderr, /set `apiVersion: apps.kubeblocks.io\/v1alpha1`/);
    assert.equal(
      (await sandbox.podplan(["apply", "--yes", "--no-wait", "-f", save(sandbox, old)])).status,
      0,
    );
    assert.deepEqual(
      (await json(["status", "drop", "--live"], [])).requests.map(({ name }) => name),
      ["drop"],
    );
    assert.equal((await sandbox.podplan(["cancel", "drop", "--yes", "--no-wait"])).status, 0);
    assert.equal((await sandbox.client.get(old, "default", "drop")).spec.cancel, true);
  });
});
