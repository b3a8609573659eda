// `podplan diff --live`, against what kubectl's own sync then does.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, before, test } from "node:test";
import { Sandbox } from "../../sandbox/index.ts";
import { installOperator, save } from "./live-support.ts";
import { cluster, component, grow, object, request } from "./objects.ts";

let sandbox;
const shop = (fields = {}) => cluster(undefined, fields);
const codes = ({ diagnostics }) => diagnostics.filter(({ severity }) => severity !== "note").map(({ code }) => code);
const names = (list) => list.map(({ name }) => name);
const sync = (namespace, ...objects) =>
  execFileSync("kubectl", ["--kubeconfig", sandbox.kubeconfig, "-n", namespace, "apply", "-f", save(sandbox, ...objects)]);

async function diff(namespace, old, wanted) {
  const sides = [old, wanted].map((objects) => (objects.length > 0 ? save(sandbox, ...objects) : "/dev/null"));
  const { stdout, stderr, status } = await sandbox.podplan(["diff", ...sides, "--live", "-n", namespace, "-o", "json"]);
  assert.notEqual(stdout, "", stderr);
  return { ...JSON.parse(stdout), status };
}

async function running(name) {
  const namespace = await sandbox.createNamespace(name);
  sync(namespace, shop());
  return namespace;
}

before(async () => {
  sandbox = await Sandbox.start();
  const runtime = { containers: [{ name: "main", image: "registry.example/db:1" }] };
  const roles = [{ name: "primary", updatePriority: 2 }, { name: "secondary", updatePriority: 1 }];
  await sandbox.client.create(object("ComponentDefinition", { name: "mysql-8" }, { spec: { runtime, roles } }));
  await installOperator(sandbox, "1.0.2");
});
after(() => sandbox?.stop());

test("a sync that sets a scale back says so, with the roles of the cluster", async () => {
  const namespace = await running("scaled");
  const { client } = sandbox;
  assert.deepEqual((await diff(namespace, [shop()], [shop()])).plans, []);

  await client.create(request("grow", grow(2), {}, { namespace }));
  await client.patchStatus("OpsRequest", namespace, "grow", { phase: "Succeed" });
  await client.patch("Cluster", namespace, "shop", { spec: { runtimeClassName: "kata", componentSpecs: [component({ replicas: 5 })] } });
  const labels = { "app.kubernetes.io/instance": "shop", "kubeblocks.io/role": "primary" };
  await client.create(object("Pod", { name: "shop-db-4", namespace, labels }, { spec: { containers: [{ name: "main", image: "db" }] } }));

  const edited = shop({ labels: { team: "a" } });
  for (const wanted of [edited, shop()]) {
    const [plan] = (await diff(namespace, [shop()], [wanted])).plans;
    assert.deepEqual([names(plan.components[0].delete), plan.components[0].restart], [["shop-db-3", "shop-db-4"], []]);
    assert.deepEqual(plan.release, { name: "1.0.2", source: "cluster" });
    assert.ok(codes(plan).includes("deletes-leader"), codes(plan).join());
    assert.match(plan.diagnostics.find(({ code }) => code === "undoes-request").message, /request `grow` did: replicas from `5` to `3`/);
  }
  sync(namespace, edited);
  const { spec } = await client.get("Cluster", namespace, "shop");
  assert.deepEqual([spec.componentSpecs[0].replicas, spec.runtimeClassName], [3, "kata"]);
});

test("a sync that sets an expansion back is refused, and says why", async () => {
  const namespace = await running("expanded");
  const larger = structuredClone(component());
  larger.volumeClaimTemplates[0].spec.resources.requests.storage = "40Gi";
  await sandbox.client.patch("Cluster", namespace, "shop", { spec: { componentSpecs: [larger] } });
  const report = await diff(namespace, [shop()], [shop({ replicas: 4 })]);
  assert.deepEqual([report.status, codes(report.plans[0])], [1, ["volume-shrinks", "undoes-request"]]);
});

test("what exists decides between creation, edit and deletion", async () => {
  const namespace = await running("kinds");
  const other = { ...shop(), metadata: { name: "other" } };
  const outline = async (old, wanted) => (await diff(namespace, old, wanted)).plans.map((plan) => `${plan.kind} ${plan.cluster}`);
  assert.deepEqual(await outline([], [shop({ replicas: 4 })]), ["edit shop"]);
  assert.deepEqual(await outline([other], [other]), ["create other"]);
  assert.deepEqual(await outline([shop(), other], []), ["delete shop"]);
  const scale = request("more", grow(1));
  assert.deepEqual(await outline([shop()], [shop(), scale]), ["request shop"]);
  sync(namespace, scale);
  assert.deepEqual(await outline([shop()], [shop(), scale]), []);

  const annotations = { "argocd.argoproj.io/sync-options": "Prune=false" };
  await sandbox.client.patch("Cluster", namespace, "shop", { metadata: { annotations } });
  assert.deepEqual(await outline([shop()], []), []);
});
