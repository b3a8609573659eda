// `validate --live` and `status --live` against a real API server.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Sandbox } from "../../sandbox/index.ts";

const cluster = (spec) => ({
  apiVersion: "apps.kubeblocks.io/v1",
  kind: "Cluster",
  metadata: { name: "shop", namespace: "default" },
  spec: { clusterDef: "mysql", terminationPolicy: "Delete", componentSpecs: [{ name: "db", replicas: 2 }], ...spec },
});

let sandbox;
before(async () => {
  sandbox = await Sandbox.start();
  await sandbox.client.create({
    apiVersion: "apps.kubeblocks.io/v1",
    kind: "ClusterDefinition",
    metadata: { name: "mysql" },
    spec: { topologies: [{ name: "solo", components: [{ name: "db" }] }] },
  });
  const status = { phase: "Running", components: { db: { phase: "Failed" } } };
  await sandbox.client.createWithStatus({ ...cluster({ topology: "solo" }), status });
});
after(() => sandbox?.stop());

test("a file is validated as an update of the live Cluster, against the live definition", async () => {
  const errorsOf = async (spec) => {
    const args = ["validate", "--live", "-f", "-", "-o", "json"];
    const { stdout } = await sandbox.podplan(args, { input: JSON.stringify(cluster(spec)) });
    return JSON.parse(stdout).diagnostics.filter(({ severity }) => severity !== "note").map(({ code }) => code);
  };
  assert.deepEqual(await errorsOf({ topology: "solo" }), []);
  assert.deepEqual(await errorsOf({}), ["immutable-field"]);
  assert.deepEqual(await errorsOf({ topology: "solo", componentSpecs: [{ name: "proxy" }] }), ["not-in-topology"]);
});

test("the status of a live Cluster knows that no Component exists", async () => {
  const { status, stdout } = await sandbox.podplan(["status", "shop", "--live", "-n", "default", "-o", "json"]);
  const [{ phase, conditions }] = JSON.parse(stdout).clusters;
  assert.deepEqual([status, phase, conditions.map(({ reason }) => reason)], [0, "Failed", ["ComponentsNotReady", "Unavailable"]]);
});
