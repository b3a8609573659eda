// Requests end as planned whatever happens to the controller or the API server.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { controllerKubeconfig, startController, waitFor } from "../../sandbox/index.ts";
import { RESTORES } from "../../sandbox/stand-in/index.ts";
import { FINALIZER, OPS, QUEUE, component, grow, metric, shrink, startWorld } from "./controller-scenario.ts";

let world;
before(async () => (world = await startWorld()));
after(() => world?.stop());

const controllerOf = ({ namespace }, ...args) =>
  startController(world.sandbox, ["--namespace", namespace, ...args]);

async function assertGrewOnce(shop, name) {
  assert.equal((await shop.ends(name, "Succeed")).status.progress, "1/1");
  assert.deepEqual(await shop.pods(), ["0", "1", "2", "3"]);
  assert.deepEqual(shop.deletedPods(), []);
  assert.equal(await shop.specChanges(), 1);
}

describe("a controller that dies", { concurrency: true }, () => {
  test("killed whenever it reports a write, it still applies the request once", async () => {
    const shop = await world.scenario("killed");
    await shop.request("add", grow(1));
    let kills = 0;
    const isDone = async () =>
      (await shop.get("OpsRequest", "add")).status?.phase === "Succeed" && !(await shop.queue()).length;
    while (!(await isDone())) {
      const args = [
        "controller",
        "--mode=exclusive",
        "-n",
        shop.namespace,
        "--listen=127.0.0.1:0",
        "--log-level=debug",
      ];
      const controller = world.sandbox.startPodplan(args, {
        kubeconfig: await controllerKubeconfig(world.sandbox),
        onOutput: (text) => text.includes('"wrote"') && controller.signal("SIGKILL"),
      });
      await waitFor("a write", async () => !controller.running || (await isDone()));
      await controller.stop("SIGKILL");
      assert.ok(++kills < 50, controller.output);
    }
    assert.ok(kills > 1);
    await controllerOf(shop);
    await assertGrewOnce(shop, "add");
  });

  test("killed during a restore, it makes no second Restore", async () => {
    const shop = await world.scenario("killed-restoring");
    await shop.backup("nightly");
    shop.hold(RESTORES);
    const first = await controllerOf(shop);
    await shop.request("add", grow(1, { fromBackup: { name: "nightly" } }));
    const { metadata } = await waitFor("the Restore", async () => (await shop.list("Restore"))[0]);
    await first.process.stop("SIGKILL");
    shop.release(RESTORES);
    await controllerOf(shop);
    await assertGrewOnce(shop, "add");
    assert.deepEqual(
      (await shop.list("Restore")).map((restore) => restore.metadata.uid),
      [metadata.uid],
    );
  });

  test("a request that vanished meanwhile no longer blocks the queue", async () => {
    const shop = await world.scenario("vanished");
    const queue = JSON.stringify([{ name: "gone", type: "HorizontalScaling" }]);
    await shop.patch("Cluster", "shop", { metadata: { annotations: { [QUEUE]: queue } } });
    await shop.request("add", grow(1));
    await controllerOf(shop);
    await assertGrewOnce(shop, "add");
  });

  test("requests made meanwhile run in the order in which they were made", async () => {
    const shop = await world.scenario("backlog");
    await shop.request("z-first", grow(2));
    await shop.request("a-second", shrink(1));
    await controllerOf(shop);
    await shop.ends("a-second", "Succeed");
    assert.deepEqual(shop.deletedPods(), ["4"]);
  });
});

describe("a request that KubeBlocks began", { concurrency: true }, () => {
  const states = [
    ["admitted", "Creating", 3],
    ["applied", "Creating", 4],
    ["running", "Running", 4],
  ];
  for (const [state, phase, replicas] of states) {
    test(`is finished from where it was ${state}`, async () => {
      const shop = await world.scenario(`begun-${state}`);
      const labels = { "app.kubernetes.io/instance": "shop", [`${OPS}ops-type`]: "HorizontalScaling" };
      await shop.request("add", grow(1), {}, { labels, finalizers: [FINALIZER] });
      const { metadata } = await shop.patch("Cluster", "shop", {
        metadata: { annotations: { [QUEUE]: JSON.stringify([{ name: "add", type: "HorizontalScaling" }]) } },
        spec: { componentSpecs: [component({ replicas })] },
      });
      await shop.client.patchStatus("OpsRequest", shop.namespace, "add", {
        phase,
        progress: "-/-",
        startTimestamp: metadata.creationTimestamp,
        lastConfiguration: { components: { db: { replicas: 3 } } },
        ...(phase === "Running" && { clusterGeneration: metadata.generation }),
      });
      await controllerOf(shop);
      await assertGrewOnce(shop, "add");
    });
  }
});

describe("leader election", { concurrency: true }, () => {
  const elect = (shop, duration) =>
    controllerOf(
      shop,
      "--leader-elect",
      `--leader-elect-id=${shop.namespace}`,
      `--leader-elect-lease-duration=${duration}`,
    );
  const leads = (controller) => waitFor("a leader", () => metric(controller, "podplan_leader "));

  /** A leader in the middle of a request, and a replica that stands by. */
  async function midRequest(namespace, duration) {
    const shop = await world.scenario(namespace);
    const leader = await elect(shop, duration);
    await leads(leader);
    const standby = await elect(shop, duration);
    shop.hold("shop-db-3");
    await shop.request("add", grow(1));
    await shop.reaches("add", "Running");
    assert.equal(await metric(standby, "podplan_reconciles_total"), 0);
    return { shop, leader, standby };
  }

  test("on SIGTERM the leader gives the Lease up, and the standby finishes", async () => {
    const { shop, leader, standby } = await midRequest("hand-over", "30s");
    const { status, stderr } = await leader.process.stop();
    assert.equal(status, 0);
    assert.match(stderr, /released the lease/);
    shop.release("shop-db-3");
    await assertGrewOnce(shop, "add");
    assert.equal(await metric(standby, 'podplan_requests_finished_total{phase="Succeed"}'), 1);
    assert.equal((await shop.client.get("Lease", "podplan-system", shop.namespace)).spec.leaseTransitions, 1);
    await standby.process.stop();
  });

  test("a frozen leader is replaced, and on waking stops without a write", async () => {
    const { shop, leader, standby } = await midRequest("frozen", "15s");
    leader.process.signal("SIGSTOP");
    shop.release("shop-db-3");
    await assertGrewOnce(shop, "add");
    const before = leader.process.stderr.length;
    leader.process.signal("SIGCONT");
    const { status, stderr } = await leader.process.exited;
    assert.equal(status, 1, stderr);
    assert.match(stderr.slice(before), /lost the lease/);
    assert.doesNotMatch(stderr.slice(before), /phase changed/);
    await standby.process.stop();
  });

  test("a leader whose Lease names another stops", async () => {
    const shop = await world.scenario("ousted");
    const leader = await elect(shop, "30s");
    await leads(leader);
    await shop.client.patch("Lease", "podplan-system", shop.namespace, {
      spec: { holderIdentity: "another" },
    });
    const { status, stderr } = await leader.process.exited;
    assert.equal(status, 1);
    assert.match(stderr, /its holder is now .+another/);
  });
});

describe("an API server that restarts", () => {
  test("a leader that is cut off stops; without a Lease, the controller carries on mid-request", async () => {
    const shop = await world.scenario("restart");
    const controller = await controllerOf(shop);
    shop.hold("shop-db-3");
    await shop.request("add", grow(1));
    await shop.reaches("add", "Running");
    const idle = await world.scenario("cut-off");
    const leader = await controllerOf(idle, "--leader-elect", "--leader-elect-lease-duration=6s");
    await leader.process.waitForOutput(/became the leader/);

    await world.sandbox.controlPlane.stopApiServer();
    const { status, stderr } = await leader.process.exited;
    assert.equal(status, 1);
    assert.match(stderr, /could not be renewed/);
    await world.sandbox.controlPlane.startApiServer();
    shop.release("shop-db-3");
    await assertGrewOnce(shop, "add");
    await shop.request("drop", shrink(1));
    await shop.ends("drop", "Succeed");
    assert.deepEqual(shop.deletedPods(), ["3"]);
    assert.ok((await metric(controller, "podplan_watch_errors_total")) > 0);
  });
});
