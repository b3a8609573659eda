import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { startController } from "../../sandbox/index.ts";
import { grow, shrink, startWorld } from "./controller-scenario.ts";
import { LEGACY, cluster, onTerminal, request, save, userWith } from "./live-support.ts";

const CTRL_C = "\u0003";
let world, sandbox;

before(async () => {
  world = await startWorld();
  ({ sandbox } = world);
  await startController(sandbox, ["--failure-grace=0s"]);
});
after(() => world.stop());

const applying = ({ namespace }, ...objects) => ["apply", "-n", namespace, "-f", save(sandbox, ...objects)];

test("apply takes a scale-in from the prompt to Succeed", async (t) => {
  const shop = await world.scenario("prompted");
  shop.hold("shop-db-2");
  const terminal = onTerminal(t, sandbox, applying(shop, request("drop", shrink(1))));
  await terminal.shows(
    /shop-db-2[^]*deletes-volumes[^]*Create this request in namespace prompted\? \[y\/N\]/,
  );
  assert.deepEqual(await shop.names("OpsRequest"), []);
  terminal.type("y\n");
  await terminal.shows(/\[[=> ]{30}\] 0\/1 /);
  shop.release("shop-db-2");
  assert.equal(await terminal.status, 0, terminal.screen);
  assert.match(terminal.screen, /- shop-db-2 {2}Succeed[^]*drop: Succeed \(1\/1\)/);
  assert.doesNotMatch(terminal.screen, /plan-changed/);
  assert.deepEqual(await shop.pods(), ["0", "1"]);
});

test("a Cluster that the stand-in has brought up is available", async () => {
  const { namespace } = await world.scenario("healthy");
  assert.match((await sandbox.podplan(["status", "--live", "-n", namespace])).stdout, /Available +True/);
});

test("a suggestion can be applied after an earlier one has finished", async () => {
  const shop = await world.scenario("again");
  for (const goal of [
    ["--replicas", "4"],
    ["--replicas", "5", "--cluster", "shop"],
    ["--replicas", "6"],
  ]) {
    const { stdout: input } = await sandbox.podplan(["suggest", "--live", "-n", shop.namespace, ...goal]);
    const { status, stderr } = await sandbox.podplan(["apply", "--yes", "-f", "-"], { input });
    assert.equal(status, 0, stderr);
    await shop.clusterSettles();
  }
  assert.deepEqual(await shop.names("OpsRequest"), ["shop-scale-out", "shop-scale-out-2", "shop-scale-out-3"]);
});

test("apply stops when the plan changes while it asks", async (t) => {
  const shop = await world.scenario("changed");
  const terminal = onTerminal(t, sandbox, applying(shop, request("drop", shrink(1))));
  await terminal.shows(/\[y\/N\]/);
  await shop.patch("Cluster", "shop", [{ op: "replace", path: "/spec/componentSpecs/0/replicas", value: 4 }]);
  await shop.clusterSettles();
  terminal.type("yes\n");
  assert.equal(await terminal.status, 1);
  assert.match(terminal.screen, /The plan is now:[^]*shop-db-3[^]*plan-changed/);
  assert.deepEqual(await shop.names("OpsRequest"), []);
});

test("apply creates nothing without a yes to a request that can work", async (t) => {
  const shop = await world.scenario("refused");
  const drop = request("drop", shrink(1));
  const terminal = onTerminal(t, sandbox, applying(shop, drop));
  await terminal.shows(/\[y\/N\]/);
  terminal.type("\n");
  assert.equal(await terminal.status, 1);

  const reader = await userWith(sandbox, "reader", [
    { apiGroups: ["*"], resources: ["*"], verbs: ["get", "list"] },
  ]);
  for (const [objects, flags, expected, pattern] of [
    [[drop], [], 2, /no terminal.*--yes/],
    [[request("drop", shrink(3))], ["--yes"], 1, /below-min-replicas/],
    [[drop], ["--yes", "--deny", "deletes-volumes"], 1, /deletes-volumes/],
    [[drop, cluster("refused")], ["--yes"], 2, /one OpsRequest and nothing else/],
    [[{ ...drop, apiVersion: LEGACY }], ["--yes"], 2, /podplan convert/],
    [[request("Not_A_Name", shrink(1))], ["--yes"], 1, /invalid-value.*metadata.name/],
    [[{ ...drop, metadata: { name: "drop", lables: {} } }], ["--yes"], 1, /API server refuses.*lables/],
    [[drop], ["--yes", "--kubeconfig", reader], 2, /missing permission to create opsrequests/],
  ]) {
    const { status, stdout, stderr } = await sandbox.podplan([...applying(shop, ...objects), ...flags], {
      input: "y\n",
    });
    assert.match(stdout + stderr, pattern);
    assert.equal(status, expected, stdout + stderr);
  }
  assert.deepEqual(await shop.names("OpsRequest"), []);
});

test("the exit status is the outcome, and a name is used once", async () => {
  const shop = await world.scenario("failing");
  shop.fail("shop-db-3");
  const command = [...applying(shop, request("add", grow(1))), "--yes"];
  const { status, stdout } = await sandbox.podplan(command);
  assert.equal(status, 1);
  assert.match(stdout, /\+ shop-db-3 {2}Failed: [^]*add: Failed/);
  assert.equal((await sandbox.podplan(["status", "add", "--live", "--watch", "-n", "failing"])).status, 1);
  const again = await sandbox.podplan(command);
  assert.equal(again.status, 2);
  assert.match(again.stderr, /already exists.*podplan status --live --watch add -n failing/);
});

test("Ctrl-C says how to resume, and that command follows the request to its end", async (t) => {
  const shop = await world.scenario("resumed");
  shop.hold("shop-db-3");
  const generated = { ...request("", grow(1)), metadata: { generateName: "add-" } };
  const terminal = onTerminal(t, sandbox, [...applying(shop, generated), "--yes"]);
  await terminal.shows(/add-\w+: Running/);
  terminal.type(CTRL_C);
  assert.equal(await terminal.status, 130);
  assert.match(terminal.screen, /To cancel: podplan cancel add-\w+ -n resumed --kubeconfig=/);

  const resumed = sandbox.startPodplan(
    /To resume: podplan (.*?) --kubeconfig/.exec(terminal.screen)[1].split(" "),
  );
  const byCluster = sandbox.startPodplan(["status", "shop", "--live", "--watch", "-n", "resumed"]);
  for (const watcher of [resumed, byCluster]) await watcher.waitForOutput(/: Running/);
  await sandbox.restartApiServer();
  shop.release("shop-db-3");
  for (const watcher of [resumed, byCluster]) {
    const { status, stdout } = await watcher.exited;
    assert.equal(status, 0, watcher.output);
    assert.match(stdout, /\+ shop-db-3 {2}Succeed\nadd-\w+: Succeed \(1\/1\)\n$/);
  }
});

test("cancel shows the rollback first, and follows it to Cancelled", async (t) => {
  const shop = await world.scenario("cancelled");
  shop.hold("shop-db-3");
  await shop.request("add", grow(1));
  await shop.reaches("add", "Running");
  await shop.exists("PersistentVolumeClaim", "data-shop-db-3");
  await shop.exists("Pod", "shop-db-3");
  const cancel = (name, ...flags) => sandbox.podplan(["cancel", name, "-n", "cancelled", ...flags]);

  await shop.request("queued", grow(1));
  await shop.reaches("queued", "Pending");
  const queued = await cancel("queued", "--yes");
  assert.equal(queued.status, 0, queued.stderr);
  assert.match(queued.stdout, /changes no pod[^]*queued: Cancelled/);
  assert.equal((await cancel("add")).status, 2);
  assert.match((await cancel("ad", "--yes")).stderr, /Did you mean `add`/);

  const terminal = onTerminal(t, sandbox, ["cancel", "add", "-n", "cancelled"]);
  await terminal.shows(/shop-db-3[^]*Cancel request add in namespace cancelled\?/);
  assert.ok(!(await shop.get("OpsRequest", "add")).spec.cancel);
  terminal.type("y\n");
  await terminal.shows(/add: Cancelling/);
  shop.release("shop-db-3");
  assert.equal(await terminal.status, 0, terminal.screen);
  assert.deepEqual(await shop.pods(), ["0", "1", "2"]);
  assert.match((await cancel("add", "--yes")).stdout, /nothing to cancel/);
});

test("watching ends when the request is deleted", async () => {
  const shop = await world.scenario("deleted");
  // The controller leaves other types alone.
  await shop.create(
    "OpsRequest",
    { name: "stop" },
    { spec: { clusterName: "shop", type: "Stop" }, status: { phase: "Pending" } },
  );
  const watcher = sandbox.startPodplan(["status", "--live", "--watch", "-n", "deleted"]);
  await watcher.waitForOutput(/stop: Pending/);
  await shop.client.delete("OpsRequest", "deleted", "stop");
  assert.equal((await watcher.exited).status, 1);
  assert.match(watcher.stdout, /stop: deleted before it ended/);
});
