import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseAllDocuments } from "yaml";
import { API_VERSIONS, Sandbox } from "../../sandbox/index.ts";
import { example, EXAMPLES } from "./site.ts";
import { eventually, pageTest } from "./support.ts";

const objectsOf = (text) =>
  parseAllDocuments(text).flatMap((document) => document.toJS()?.items ?? document.toJS() ?? []);
const titlesOf = (text) => objectsOf(text).map(({ kind, metadata }) => `${kind}/${metadata.name}`).sort();

/** The sharded example, with an object of every other kind that a plan reads, and some of other Clusters. */
function liveObjects() {
  const [cluster, ...parts] = objectsOf(example("sharded-redis").state);
  const [sharding] = cluster.spec.shardings;
  const object = (kind, name, fields, metadata) => ({ apiVersion: API_VERSIONS[kind], kind, metadata: { name, ...metadata }, ...fields });
  const of = (name) => ({ namespace: "prod", labels: { "app.kubernetes.io/instance": name } });
  const ours = of(cluster.metadata.name);
  const disk = { accessModes: ["ReadWriteOnce"], storageClassName: "fast" };
  const volume = (name) => ({
    ...object("PersistentVolume", name, { spec: { ...disk, capacity: { storage: "1Gi" }, hostPath: { path: "/data" } } }),
    apiVersion: "v1",
  });

  // As KubeBlocks has it: the Cluster gives a pattern, and its Components the definition that matched.
  sharding.template.componentDef = "^redis-cluster-";
  sharding.shardingDef = "redis-shards";
  cluster.spec.clusterDef = "redis";
  return {
    read: [
      cluster,
      ...parts,
      object("ShardingDefinition", "redis-shards", { spec: { shardsLimit: { minShards: 4, maxShards: 8 } } }),
      object("ClusterDefinition", "redis"),
      object("ComponentVersion", "redis"),
      object("InstanceSet", "cache-set", {}, ours),
      object("OpsRequest", "earlier", { spec: { clusterName: cluster.metadata.name, type: "Restart" }, status: { phase: "Succeed" } }, ours),
      object("Backup", "nightly", {}, ours),
      object("PersistentVolumeClaim", "scratch", { spec: { ...disk, volumeName: "ours", resources: { requests: { storage: "1Gi" } } } }, ours),
      volume("ours"),
      { ...object("StorageClass", "fast", { provisioner: "example.com/disks" }), apiVersion: "storage.k8s.io/v1" },
    ],
    unread: [
      object("ComponentDefinition", "mysql"),
      object("ClusterDefinition", "mysql"),
      object("Backup", "theirs", {}, of("other")),
      object("Secret", "root", {}, ours),
      volume("theirs"),
    ],
  };
}

pageTest("the kubectl command exports, from a real API server, all that a plan reads", async (workbench) => {
  await workbench.chooseExample(EXAMPLES["sharded-redis"]);
  const picture = await workbench.tiles();
  await workbench.button("From kubectl").click();
  await workbench.button("Copy command").click();
  await workbench.dialog.getByText("Copied").waitFor();
  const command = await workbench.clipboard();
  await workbench.closeDialog();

  const sandbox = await Sandbox.start();
  const exported = async (shell) => {
    const { status, stderr } = await sandbox.spawn(shell, ["-ec", `cd "$1"\n${command}`, shell, sandbox.folder]).exited;
    assert.equal(status, 0, stderr);
    return readFileSync(join(sandbox.folder, "state.yaml"), "utf8");
  };
  try {
    await sandbox.createNamespace("prod");
    const { read, unread } = liveObjects();
    for (const object of [...read, ...unread])
      await (object.status ? sandbox.client.createWithStatus(object) : sandbox.client.create(object));

    const state = await exported("sh");
    assert.deepEqual(titlesOf(state), titlesOf(JSON.stringify({ items: read })));
    const snapshot = await sandbox.podplan(["snapshot", "-n", "prod", read[0].metadata.name]);
    const kindsOf = (text) => new Set(objectsOf(text).map(({ kind }) => kind));
    assert.ok(kindsOf(snapshot.stdout).has("ShardingDefinition"), snapshot.stderr);
    assert.deepEqual([...kindsOf(snapshot.stdout)].filter((kind) => !kindsOf(state).has(kind)), []);
    await workbench.paste("Present state", state);
    await eventually(() => workbench.verdict(), "Refused");
    assert.deepEqual(await workbench.codes("Errors"), ["shards-out-of-range"]);

    // KubeBlocks 0.9 has no such kind.
    await sandbox.kubectl(["delete", "crd", "shardingdefinitions.apps.kubeblocks.io"]);
    await workbench.paste("Present state", await exported("bash"));
  } finally {
    await sandbox.stop();
  }
  await eventually(() => workbench.verdict(), /^Accepted/);
  assert.deepEqual(await workbench.tiles(), picture);
});

pageTest("a name that a shell would interpret never reaches the command", async (workbench) => {
  await workbench.button("From kubectl").click();
  await workbench.dialog.getByLabel("Cluster", { exact: true }).fill("shop; echo $(id)");
  assert.match(await workbench.dialog.getByRole("alert").innerText(), /only lower-case letters/);
  assert.equal(await workbench.button("Copy command").count(), 0);
});
