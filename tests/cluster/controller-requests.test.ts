// One controller, under only the documented RBAC, carries out every kind of request.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { CONTROLLER_USER, startController, waitFor } from "../../sandbox/index.ts";
import { RESTORES } from "../../sandbox/stand-in/index.ts";
import {
  FINALIZER,
  OPS,
  component,
  condition,
  grow,
  logs,
  metric,
  progress,
  shrink,
  startWorld,
  writesBy,
} from "./controller-scenario.ts";

let world, controller;
before(async () => {
  world = await startWorld();
  controller = await startController(world.sandbox, ["--failure-grace=1s", "--backup-namespaces=vault"]);
});
after(() => world?.stop());

describe("scaling", { concurrency: 6 }, () => {
  test("out adds pods, reports each, and changes nothing else in the Cluster", async () => {
    const env = [{ name: "TZ", value: "UTC" }];
    const shop = await world.scenario("out", {
      componentSpecs: [component({ env })],
      runtimeClassName: "gvisor",
    });
    const metadata = { labels: { team: "data" }, annotations: { note: "keep" } };
    const expected = await shop.patch("Cluster", "shop", { metadata });
    await shop.request("add", grow(2));
    const request = await shop.ends("add", "Succeed");

    assert.deepEqual(await shop.pods(), ["0", "1", "2", "3", "4"]);
    const cluster = await shop.get("Cluster", "shop");
    expected.spec.componentSpecs[0].replicas = 5;
    assert.deepEqual(cluster.spec, expected.spec);
    assert.deepEqual(
      { labels: cluster.metadata.labels, annotations: cluster.metadata.annotations },
      metadata,
    );

    assert.equal(request.status.progress, "2/2");
    assert.deepEqual(progress(request), { "Pod/shop-db-3": "Succeed", "Pod/shop-db-4": "Succeed" });
    assert.equal(request.status.lastConfiguration.components.db.replicas, 3);
    assert.equal(request.status.clusterGeneration, cluster.metadata.generation);
    assert.deepEqual(request.metadata.finalizers, [FINALIZER]);
    assert.equal(request.metadata.labels[`${OPS}ops-type`], "HorizontalScaling");
    assert.equal(request.metadata.ownerReferences[0].uid, cluster.metadata.uid);
    for (const { reason } of request.status.conditions)
      assert.equal((await shop.event("add", reason)).type, "Normal");
    assert.match(
      await world.sandbox.kubectl(["describe", "ops", "add", "-n", "out"]),
      /Normal +HorizontalScalingStarted/,
    );
  });

  test("in removes the highest pod and its claim", async () => {
    const shop = await world.scenario("in");
    await shop.request("drop", shrink(1));
    assert.deepEqual(progress(await shop.ends("drop", "Succeed")), { "Pod/shop-db-2": "Succeed" });
    assert.deepEqual(shop.deletedPods(), ["2"]);
    assert.deepEqual(await shop.names("PersistentVolumeClaim"), ["data-shop-db-0", "data-shop-db-1"]);
  });

  test("a named pod goes offline and comes back", async () => {
    const shop = await world.scenario("offline");
    await shop.request("off", { scaleIn: { onlineInstancesToOffline: ["shop-db-1"] } });
    await shop.ends("off", "Succeed");
    assert.deepEqual(await shop.pods(), ["0", "2"]);
    assert.deepEqual((await shop.spec()).offlineInstances, ["shop-db-1"]);
    await shop.request("on", { scaleOut: { offlineInstancesToOnline: ["shop-db-1"] } });
    await shop.ends("on", "Succeed");
    assert.deepEqual(await shop.pods(), ["0", "1", "2"]);
    assert.deepEqual((await shop.spec()).offlineInstances ?? [], []);
    assert.deepEqual(shop.deletedPods(), ["1"]);
  });

  test("a template is added whole, and then shrunk", async () => {
    const shop = await world.scenario("templates");
    const resources = { limits: { cpu: "2", memory: "4Gi" } };
    await shop.request("add", { scaleOut: { newInstances: [{ name: "big", replicas: 2, resources }] } });
    await shop.ends("add", "Succeed");
    assert.deepEqual(await shop.pods(), ["0", "1", "2", "big-0", "big-1"]);
    await shop.request("drop", { scaleIn: { instances: [{ name: "big", replicaChanges: 1 }] } });
    await shop.ends("drop", "Succeed");
    assert.deepEqual(shop.deletedPods(), ["big-1"]);
    assert.deepEqual((await shop.spec()).instances, [{ name: "big", replicas: 1, resources }]);
  });

  test("flat ordinals are followed by their real names", async () => {
    const flat = component({ flatInstanceOrdinal: true, instances: [{ name: "big", replicas: 1 }] });
    const shop = await world.scenario("flat", { componentSpecs: [flat] });
    await shop.request("add", { scaleOut: { instances: [{ name: "big", replicaChanges: 1 }] } });
    assert.deepEqual(progress(await shop.ends("add", "Succeed")), { "Pod/shop-db-3": "Succeed" });
    await shop.request("drop", shrink(1));
    assert.deepEqual(progress(await shop.ends("drop", "Succeed")), { "Pod/shop-db-1": "Succeed" });
    assert.deepEqual(await shop.pods(), ["0", "2", "3"]);
  });

  test("shards are added, resized together, and removed from the end of the alphabet", async () => {
    const shardings = [{ name: "db", shards: 2, template: component({ replicas: 1 }) }];
    const shop = await world.scenario("shards", { shardings });
    await shop.request("more", { shards: 3 });
    assert.equal((await shop.ends("more", "Succeed")).status.progress, "1/1");
    const shards = await shop.names("Component");
    assert.equal(shards.length, 3);
    await shop.request("wider", grow(1));
    assert.equal((await shop.ends("wider", "Succeed")).status.progress, "3/3");
    assert.deepEqual(
      await shop.names("Pod"),
      shards.flatMap((shard) => [`${shard}-0`, `${shard}-1`]),
    );
    await shop.request("fewer", { shards: 2 });
    await shop.ends("fewer", "Succeed");
    assert.deepEqual(await shop.names("Component"), shards.slice(0, 2));
  });

  test("a failing pod fails the request", async () => {
    const shop = await world.scenario("failing");
    shop.fail("shop-db-4");
    await shop.request("add", grow(2));
    const request = await shop.reaches("add", "Failed");
    assert.deepEqual(progress(request), { "Pod/shop-db-3": "Succeed", "Pod/shop-db-4": "Failed" });
    assert.equal((await shop.event("add", "OpsRequestFailed")).type, "Warning");
  });

  test("a request that cannot be right fails and changes nothing", async () => {
    const shop = await world.scenario("refused");
    await shop.request("lost", grow(1), { clusterName: "nowhere" });
    assert.equal(condition(await shop.reaches("lost", "Failed"), "Validated").reason, "ClusterNotFound");
    await shop.request("too-many", shrink(4));
    assert.equal(condition(await shop.ends("too-many", "Failed"), "Validated").reason, "ValidateFailed");
    assert.equal(await shop.specChanges(), 0);
  });

  test("cancel puts the old counts back", async () => {
    const shop = await world.scenario("cancel");
    shop.hold("shop-db-3");
    await shop.request("add", grow(1));
    await shop.exists("Pod", "shop-db-3");
    await shop.cancel("add");
    await shop.reaches("add", "Cancelling");
    shop.release("shop-db-3");
    assert.equal(condition(await shop.ends("add", "Cancelled"), "Cancelled").reason, "CancelSucceed");
    assert.deepEqual(await shop.pods(), ["0", "1", "2"]);
    assert.deepEqual(shop.deletedPods(), ["3"]);
  });

  test("a timeout aborts the request and keeps the new counts", async () => {
    const shop = await world.scenario("timeout");
    shop.hold("shop-db-3");
    await shop.request("add", grow(1));
    await shop.reaches("add", "Running");
    // Set only now, so that it cannot run out before the counts are written.
    await shop.patch("OpsRequest", "add", { spec: { timeoutSeconds: 4 } });
    await shop.reaches("add", "Aborted");
    shop.release("shop-db-3");
    await shop.ends("add", "Aborted");
    assert.equal((await shop.spec()).replicas, 4);
  });

  test("automatic failover is off while a request runs", async () => {
    const shop = await world.scenario("failover");
    await shop.create(
      "ConfigMap",
      { name: "ha", annotations: { enable: "true" } },
      { data: { kept: "yes" } },
    );
    const enable = async () => (await shop.get("ConfigMap", "ha")).metadata.annotations.enable;
    shop.hold("shop-db-3");
    await shop.request("add", grow(1), {}, { annotations: { [`${OPS}disable-ha`]: "ha" } });
    await shop.reaches("add", "Running");
    assert.equal(await enable(), "false");
    shop.release("shop-db-3");
    await shop.ends("add", "Succeed");
    await waitFor("failover to be on", async () => (await enable()) === "true");
    assert.deepEqual((await shop.get("ConfigMap", "ha")).data, { kept: "yes" });
  });
});

describe("from a backup", { concurrency: 6 }, () => {
  const fromBackup = (count, more) => grow(count, { fromBackup: { name: "nightly", ...more } });
  const restoresOf = (shop, count) =>
    waitFor("the Restores", async () => {
      const restores = await shop.list("Restore");
      return restores.filter(({ status }) => status?.phase === "Running").length === count && restores;
    });

  test("each new pod is restored before the Cluster changes", async () => {
    const shop = await world.scenario("backup");
    await shop.backup("nightly");
    shop.hold(RESTORES);
    const restoreEnv = [{ name: "THREADS", value: "4" }];
    const restorePointInTime = "Jul 25,2023 18:52:53 UTC+0800";
    const { metadata } = await shop.request("add", fromBackup(2, { restoreEnv, restorePointInTime }));
    const restores = await restoresOf(shop, 2);
    assert.equal(await shop.specChanges(), 0);
    assert.deepEqual(
      restores.map(({ spec }) => spec.prepareDataConfig.volumeClaimsTemplate.startingIndex),
      [3, 4],
    );
    for (const restore of restores) {
      assert.equal(restore.metadata.ownerReferences[0].uid, metadata.uid);
      assert.equal(restore.spec.restoreTime, "2023-07-25T10:52:53Z");
      assert.deepEqual(restore.spec.env, restoreEnv);
    }
    shop.release(RESTORES);
    await shop.ends("add", "Succeed");
    assert.deepEqual(await shop.pods(), ["0", "1", "2", "3", "4"]);
    assert.deepEqual(
      await shop.names("PersistentVolumeClaim"),
      [0, 1, 2, 3, 4].map((n) => `data-shop-db-${n}`),
    );
  });

  test("a failed restore or a missing backup fails the request and leaves the Cluster", async () => {
    const shop = await world.scenario("backup-fails");
    await shop.request("no-backup", fromBackup(1));
    await shop.ends("no-backup", "Failed");
    await shop.backup("nightly");
    shop.fail(RESTORES);
    await shop.request("add", fromBackup(1));
    assert.match(condition(await shop.ends("add", "Failed"), "Failed").message, /Restore/);
    assert.equal(await shop.specChanges(), 0);
  });

  test("cancel during a restore deletes the Restores and never scales", async () => {
    const shop = await world.scenario("backup-cancel");
    await shop.backup("nightly");
    shop.hold(RESTORES);
    await shop.request("add", fromBackup(2));
    await restoresOf(shop, 2);
    await shop.cancel("add");
    assert.match(JSON.stringify((await shop.ends("add", "Cancelled")).status), /data-shop-db-3/);
    assert.deepEqual(await shop.names("Restore"), []);
    assert.equal(await shop.specChanges(), 0);
  });

  test("another namespace's backup is used only if that namespace is listed", async () => {
    const [shop, vault, secret] = await Promise.all(
      ["borrower", "vault", "secret"].map((name) => world.scenario(name)),
    );
    await Promise.all([vault.backup("nightly"), secret.backup("nightly")]);
    await shop.request("unlisted", fromBackup(1, { namespace: "secret" }));
    assert.match(JSON.stringify((await shop.ends("unlisted", "Failed")).status), /--backup-namespaces/);
    await shop.request("listed", fromBackup(1, { namespace: "vault" }));
    await shop.ends("listed", "Succeed");
    assert.deepEqual(
      (await shop.list("Restore")).map(({ spec }) => spec.backup.namespace),
      ["vault"],
    );
  });
});

describe("several requests, and their removal", { concurrency: 6 }, () => {
  test("a queue of three runs in order", async () => {
    const shop = await world.scenario("queue");
    shop.hold("shop-db-3");
    const entries = { c: grow(1), b: grow(2), a: shrink(1) };
    for (const [name, entry] of Object.entries(entries)) {
      await shop.request(name, entry);
      await waitFor(`${name} to queue`, async () => (await shop.queue()).some((each) => each.name === name));
    }
    const type = "HorizontalScaling";
    assert.deepEqual(await shop.queue(), [
      { name: "c", type },
      { name: "b", type, inQueue: true },
      { name: "a", type, inQueue: true },
    ]);
    shop.release("shop-db-3");
    const bases = [];
    for (const name of Object.keys(entries)) {
      bases.push((await shop.ends(name, "Succeed")).status.lastConfiguration.components.db.replicas);
    }
    assert.deepEqual(bases, [3, 4, 6]);
    assert.deepEqual(shop.deletedPods(), ["5"]);
  });

  test("a forced request runs beside another, unless it would delete that one's pod", async () => {
    const shop = await world.scenario("forced");
    shop.hold("shop-db-3");
    await shop.request("first", grow(1));
    await shop.reaches("first", "Running");
    await shop.request("undo", shrink(1), { force: true });
    const { message } = condition(await shop.reaches("undo", "Failed"), "Failed");
    assert.match(message, /shop-db-3/);
    assert.match(message, /first/);
    await shop.request("more", grow(1), { force: true });
    await shop.reaches("more", "Succeed");
    shop.release("shop-db-3");
    await shop.ends("first", "Succeed");
    assert.deepEqual(await shop.pods(), ["0", "1", "2", "3", "4"]);
    assert.deepEqual(shop.deletedPods(), []);
  });

  test("a deleted request goes at once if it waits, and runs to its end if it runs", async () => {
    const shop = await world.scenario("deletion");
    shop.hold("shop-db-3");
    await shop.request("running", grow(1));
    await shop.reaches("running", "Running");
    await shop.request("waiting", grow(5));
    await waitFor("it to queue", async () => (await shop.queue()).length === 2);
    for (const name of ["running", "waiting"]) await shop.client.delete("OpsRequest", shop.namespace, name);
    await shop.goes("OpsRequest", "waiting");
    assert.equal((await shop.get("OpsRequest", "running")).status.phase, "Running");
    shop.release("shop-db-3");
    await shop.goes("OpsRequest", "running");
    await waitFor("the queue to empty", async () => (await shop.queue()).length === 0);
    assert.equal((await shop.spec()).replicas, 4);
  });

  test("requests go with their Cluster, finished or not", async () => {
    const shop = await world.scenario("cluster-deleted");
    await shop.request("done", grow(1));
    await shop.ends("done", "Succeed");
    shop.hold("shop-db-4");
    await shop.request("running", grow(1));
    await shop.reaches("running", "Running");
    await shop.patch("Cluster", "shop", { metadata: { finalizers: ["example.com/hold"] } });
    await shop.client.delete("Cluster", shop.namespace, "shop");
    await waitFor("the requests to go", async () => (await shop.names("OpsRequest")).length === 0);
  });

  test("each ending has its own time to live", async () => {
    const shop = await world.scenario("ttl");
    await shop.request("kept", shrink(9), { ttlSecondsAfterSucceed: 1 });
    await shop.ends("kept", "Failed");
    await shop.request("failed", shrink(9), { ttlSecondsAfterUnsuccessfulCompletion: 1 });
    await shop.goes("OpsRequest", "failed");
    await shop.request("succeeded", grow(1), { ttlSecondsAfterSucceed: 2 });
    await shop.goes("OpsRequest", "succeeded");
    assert.deepEqual(await shop.names("OpsRequest"), ["kept"]);
    assert.equal((await shop.spec()).replicas, 4);
  });
});

describe("after all of that", () => {
  test("no call was forbidden, and nothing had to be retried", () => {
    const calls = world.sandbox.auditEvents().filter(({ user }) => user.username === CONTROLLER_USER);
    assert.ok(calls.length > 0);
    assert.deepEqual(
      calls.filter(({ responseStatus }) => responseStatus.code === 403),
      [],
    );
    assert.deepEqual(
      logs(controller).filter(({ level }) => level !== "INFO"),
      [],
    );
  });

  test("a new controller looks at every request and writes nothing", async () => {
    assert.equal((await controller.process.stop()).status, 0);
    const requests = await world.sandbox.client.list("OpsRequest");
    const started = new Date();
    const next = await startController(world.sandbox);
    await waitFor(
      "every request's turn",
      async () => (await metric(next, "podplan_reconciles_total")) >= requests.length,
    );
    await next.process.stop();
    const writes = writesBy(world.sandbox, CONTROLLER_USER);
    assert.deepEqual(
      writes.filter((write) => new Date(write.requestReceivedTimestamp) > started),
      [],
    );
  });
});
