// `apply` on the steps that `suggest` writes. Nothing in the sandbox carries out a Switchover, so the tests do.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { startController, waitFor } from "../../sandbox/index.ts";
import { component, grow, object, shrink, startWorld } from "./controller-scenario.ts";
import { manifests, request } from "./live-support.ts";

const ROLE = "kubeblocks.io/role";
let world, sandbox;

before(async () => {
  world = await startWorld();
  ({ sandbox } = world);
  const { spec } = await sandbox.client.get("ComponentDefinition", "", "mysql-8");
  const lifecycleActions = { switchover: { exec: { command: ["true"] } } };
  await sandbox.client.create(
    object("ComponentDefinition", { name: "switching" }, { spec: { ...spec, lifecycleActions } }),
  );
  await startController(sandbox, ["--failure-grace=0s"]);
});
after(() => world.stop());

const scenario = (name) => world.scenario(name, { componentSpecs: [component({ componentDef: "switching" })] });
const apply = ({ namespace }, input, ...flags) =>
  sandbox.podplan(["apply", "--yes", "-n", namespace, "-f", "-", ...flags], { input });

async function suggest({ namespace }, ...goal) {
  const { status, stdout, stderr } = await sandbox.podplan(["suggest", "--live", "-n", namespace, ...goal]);
  assert.equal(status, 0, stderr);
  return stdout;
}

async function leader(shop) {
  const leads = ({ metadata }) => metadata.labels[ROLE] === "primary";
  return (await waitFor("a leader", async () => (await shop.list("Pod")).find(leads))).metadata.name;
}

async function endSwitchover(shop, phase) {
  const stored = await shop.exists("OpsRequest", "shop-switchover");
  const [{ instanceName, candidateName }] = stored.spec.switchover;
  if (phase === "Succeed") {
    await shop.patch("Pod", candidateName, { metadata: { labels: { [ROLE]: "primary" } } });
    await shop.patch("Pod", instanceName, { metadata: { labels: { [ROLE]: "secondary" } } });
  }
  await shop.client.patchStatus("OpsRequest", shop.namespace, "shop-switchover", { phase });
}

test("the leader is replaced with no warning: retain, add, switch over, remove", async () => {
  const shop = await scenario("replaced");
  const going = await leader(shop);
  const applying = apply(shop, await suggest(shop, "--replace", going, "--keep-disks"), "--deny", "warnings");
  await Promise.race([shop.exists("OpsRequest", "shop-switchover"), applying.then(({ stdout, stderr }) => assert.fail(stdout + stderr))]);
  assert.deepEqual(await shop.pods(), ["0", "1", "2", "3"]);
  assert.deepEqual(await shop.names("OpsRequest"), ["shop-scale-out", "shop-switchover"]);
  await endSwitchover(shop, "Succeed");
  const { status, stdout, stderr } = await applying;
  assert.equal(status, 0, stdout + stderr);
  assert.deepEqual(shop.deletedPods(), [going.replace("shop-db-", "")]);
  assert.ok((await shop.names("PersistentVolumeClaim")).includes(`data-${going}`));
});

test("no step is started after one that fails", async () => {
  const shop = await scenario("failed");
  const applying = apply(shop, await suggest(shop, "--remove", await leader(shop)));
  await endSwitchover(shop, "Failed");
  const { status, stderr } = await applying;
  assert.equal(status, 1);
  assert.match(stderr, /Stopped at step 1 of 2/);
  assert.deepEqual(await shop.names("OpsRequest"), ["shop-switchover"]);
});

test("a step whose plan has changed is not taken", async () => {
  const shop = await scenario("changed");
  shop.hold("shop-db-3");
  const applying = apply(shop, manifests(request("add", grow(1)), request("drop", shrink(1))));
  await shop.exists("Pod", "shop-db-3");
  await shop.patch("Pod", await leader(shop), { metadata: { labels: { [ROLE]: "secondary" } } });
  shop.release("shop-db-3");
  const { status, stdout, stderr } = await applying;
  assert.equal(status, 1, stdout + stderr);
  assert.match(stdout, /Step 2 of 2[^]*deletes-leader/);
  assert.match(stderr, /plan-changed[^]*Stopped at step 2 of 2/);
  assert.deepEqual(await shop.names("OpsRequest"), ["add"]);
});

test("nothing is written unless every step can be taken", async () => {
  const shop = await scenario("refused");
  const add = request("add", grow(1));
  for (const [second, flags, expected, words] of [
    [request("drop", shrink(9)), [], 1, /error\[/],
    [request("drop", shrink(1)), ["--deny", "warnings"], 1, /deletes-volumes/],
    [request("drop", shrink(1)), ["--no-wait"], 2, /--no-wait cannot be used/],
    [request("drop", shrink(1), { clusterName: "other" }), [], 2, /several Clusters/],
  ]) {
    const { status, stdout, stderr } = await apply(shop, manifests(add, second), ...flags);
    assert.equal(status, expected, stdout + stderr);
    assert.match(stdout + stderr, words);
  }
  assert.deepEqual(await shop.names("OpsRequest"), []);
});
