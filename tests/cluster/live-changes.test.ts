// The live commands on changes other than counts. The tests write the statuses that KubeBlocks would.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { waitFor } from "../../sandbox/index.ts";
import { component, object, shrink, startWorld } from "./controller-scenario.ts";
import { faultyProxy } from "./live-proxies.ts";
import { USER_RULES, cluster, installOperator, request, save, userWith } from "./live-support.ts";

const OF_SHOP = { "app.kubernetes.io/instance": "shop" };
const db = { componentName: "db" };
const env = [{ name: "PASSWORD", value: "hunter2" }];
const resources = { limits: { cpu: "1", memory: "1Gi" }, requests: { cpu: "1", memory: "1Gi" } };
const codes = ({ diagnostics }) => diagnostics.map(({ code }) => code);
const typed = (type, spec = {}, name = type.toLowerCase()) =>
  object("OpsRequest", { name }, { spec: { clusterName: "shop", type, ...spec } });
const REQUESTS = {
  resize: typed("VerticalScaling", { verticalScaling: [{ ...db, limits: { cpu: "2" }, requests: { cpu: "2" } }] }),
  expand: typed("VolumeExpansion", {
    volumeExpansion: [{ ...db, volumeClaimTemplates: [{ name: "data", storage: "30Gi" }] }],
  }),
  restart: typed("Restart", { restart: [db] }),
  upgrade: typed("Upgrade", { upgrade: { components: [{ ...db, componentDefinitionName: "mysql-9" }] } }),
  stop: typed("Stop"),
  switchover: typed("Switchover", { switchover: [{ ...db, instanceName: "shop-db-0" }] }),
  rebuild: typed("RebuildInstance", {
    force: true,
    rebuildFrom: [{ ...db, inPlace: true, backupName: "foreign", instances: [{ name: "shop-db-1" }] }],
  }),
};
let world, sandbox, prod, documented;

async function plan(args, objects = [], options = documented) {
  const files = objects.length > 0 ? ["-f", save(sandbox, ...objects)] : [];
  const { stdout, stderr } = await sandbox.podplan(["plan", "-o", "json", ...args, ...files], options);
  assert.notEqual(stdout, "", stderr);
  const report = JSON.parse(stdout);
  return { ...report.plans[0], notes: report.diagnostics.map(({ message }) => message) };
}
const live = (objects, args = [], options) => plan(["--live", "-n", "prod", ...args], objects, options);

before(async () => {
  world = await startWorld();
  ({ sandbox } = world);
  const { client } = sandbox;
  const switchover = { exec: { command: ["true"] } };
  const spec = { serviceKind: "mysql", lifecycleActions: { switchover } };
  const older = await client.patch("ComponentDefinition", "", "mysql-8", { spec });
  const runtime = { containers: [{ name: "main", image: "registry.example/db:2", args: ["--new"] }] };
  await client.create(object("ComponentDefinition", { name: "mysql-9" }, { spec: { ...older.spec, runtime } }));
  await installOperator(sandbox, "1.0.2");
  await sandbox.kubectl(["-n", "kb-system", "set", "env", "deploy/kubeblocks", "IN_PLACE_POD_VERTICAL_SCALING=true"]);

  const componentSpecs = [component({ env, resources })];
  prod = await world.scenario("prod", { terminationPolicy: "WipeOut", componentSpecs });
  await world.scenario("bare", { terminationPolicy: "WipeOut", componentSpecs });
  world.standIn.stop();
  await prod.patch("Cluster", "shop", { metadata: { annotations: { "podplan.io/voters": "" } } });
  await prod.backup("foreign");
  await prod.backup("nightly");
  await prod.patch("Backup", "nightly", { metadata: { labels: OF_SHOP } });
  await client.create({
    apiVersion: "storage.k8s.io/v1",
    kind: "StorageClass",
    metadata: { name: "standard", annotations: { "storageclass.kubernetes.io/is-default-class": "true" } },
    provisioner: "example.com/disk",
    allowVolumeExpansion: true,
  });
  for (const ordinal of [0, 1, 2]) {
    const [name, csi] = [`disk-${ordinal}`, { driver: "disk.example.com", volumeHandle: "handle" }];
    const volume = { accessModes: ["ReadWriteOnce"], capacity: { storage: "20Gi" }, csi };
    await client.create({ apiVersion: "v1", kind: "PersistentVolume", metadata: { name }, spec: volume });
    await prod.patch("PersistentVolumeClaim", `data-shop-db-${ordinal}`, { spec: { volumeName: name } });
  }
  documented = { kubeconfig: await userWith(sandbox, "documented", USER_RULES) };
});
after(() => world.stop());

test("classes, volumes and Backups are read only for a change that needs them", async (t) => {
  let calls;
  const proxy = await faultyProxy(t, sandbox, (call) => {
    calls.push(...(/storageclasses|persistentvolumes\/.*|backups.*/.exec(call.path) ?? []));
    return call.pass();
  });
  for (const [objects, args, expected] of [
    [[REQUESTS.restart], [], []],
    [[REQUESTS.expand], [], ["storageclasses"]],
    [[request("drop", shrink(1))], [], ["persistentvolumes/disk-2"]],
    [[REQUESTS.rebuild], [], ["backups/foreign", "persistentvolumes/disk-1"]],
    [[], ["--delete", "shop"], ["backups", ...[0, 1, 2].map((ordinal) => `persistentvolumes/disk-${ordinal}`)]],
  ]) {
    calls = [];
    const planned = await live(objects, args, proxy);
    assert.deepEqual([planned.ok, calls.sort()], [true, expected], JSON.stringify(planned.diagnostics));
  }
});

test("a deletion needs no file, and shows the Backups and what becomes of each volume", async () => {
  for (const planned of [await live([], ["--delete", "shop"]), await plan(["--live", "--delete", "prod/shop"])]) {
    assert.deepEqual([planned.kind, planned.backups.delete, planned.notes], ["delete", ["nightly"], []]);
    assert.deepEqual(
      planned.components[0].volumes.delete.map(({ reclaimPolicy }) => reclaimPolicy),
      ["Retain", "Retain", "Retain"],
    );
  }
  assert.deepEqual(codes(await live([], ["--delete", "shpo"])), ["cluster-not-found"]);
});

test("a class that cannot expand refuses growth, and one that may not be read is unchecked", async (t) => {
  const allow = (allowVolumeExpansion) =>
    sandbox.client.patch({ apiVersion: "storage.k8s.io/v1", kind: "StorageClass" }, "", "standard", {
      allowVolumeExpansion,
    });
  await allow(false);
  t.after(() => allow(true));
  const edit = await prod.get("Cluster", "shop");
  edit.spec.componentSpecs[0].volumeClaimTemplates[0].spec.resources.requests.storage = "30Gi";
  const rules = USER_RULES.filter(
    ({ resources: [first] }) => !["storageclasses", "persistentvolumes", "backups"].includes(first),
  );
  const narrow = { kubeconfig: await userWith(sandbox, "narrow", rules) };
  for (const change of [REQUESTS.expand, edit]) {
    assert.equal(codes(await live([change]))[0], "volume-not-expandable");
    const blind = await live([change], [], narrow);
    assert.deepEqual([blind.ok, codes(blind)], [true, ["unchecked"]]);
    assert.match(blind.notes.join(), /may not list storageclasses/);
  }
  const suggested = await sandbox.podplan(["suggest", "--live", "-n", "prod", "--storage", "30Gi"]);
  assert.match(suggested.stderr, /does not allow expansion/);
  assert.deepEqual((await live([REQUESTS.restart], [], narrow)).notes, []);
  const deletion = await live([], ["--delete", "shop"], narrow);
  assert.ok(codes(deletion).includes("deletes-backups"));
  assert.match(deletion.notes.join(), /may not list backups.*may not get persistentvolumes/);
});

test("a Cluster that does not exist is a creation, which reuses the claims that are left", async () => {
  const namespace = await sandbox.createNamespace("new");
  const { metadata, spec } = await prod.get("PersistentVolumeClaim", "data-shop-db-0");
  const { name, labels } = metadata;
  await sandbox.client.create(object("PersistentVolumeClaim", { name, namespace, labels }, { spec }));
  const { kind, components } = await plan(["--live"], [cluster(namespace)]);
  assert.deepEqual(
    [kind, components[0].create.length, components[0].volumes.reuse.map((claim) => claim.name)],
    ["create", 3, [name]],
  );
  const exported = await plan(["--live"], [{ ...cluster(namespace), status: { phase: "Running" } }]);
  assert.match(exported.notes.join(), /there is no Cluster `shop` in namespace `new`/);
});

test("a snapshot plans as the cluster does, and what it hides is unchecked", async () => {
  const answer = (planned) => [planned.ok, planned.release.name, planned.components, planned.backups, codes(planned)];
  const snapshotOf = async (namespace) => {
    const { stdout: input, stderr } = await sandbox.podplan(["snapshot", "shop", "-n", namespace], documented);
    assert.equal(stderr, "");
    return (objects, args = []) => plan(["-f", "-", ...args], objects, { input });
  };
  const [offline, deleting] = [await snapshotOf("prod"), ["--delete", "shop"]];
  const { upgrade, rebuild, ...others } = REQUESTS;
  for (const change of [...Object.values(others), request("drop", shrink(1))]) {
    assert.deepEqual(answer(await offline([change])), answer(await live([change])), change.spec.type);
  }
  const resized = await offline([REQUESTS.resize]);
  assert.deepEqual([resized.ok, resized.totals.podsRestarted], [true, 0]);
  assert.deepEqual(answer(await offline([], deleting)), answer(await live([], deleting)));
  assert.deepEqual(
    answer(await (await snapshotOf("bare"))([], deleting)),
    answer(await plan(["--live", "-n", "bare", ...deleting])),
  );

  const same = await prod.get("Cluster", "shop");
  for (const change of [upgrade, rebuild, { ...same, status: undefined }]) {
    const [planned, whole] = [await offline([change]), await live([change])];
    assert.deepEqual([planned.ok, planned.components], [true, whole.components]);
    assert.deepEqual([codes(planned).includes("unchecked"), codes(whole).includes("unchecked")], [true, false]);
  }
});

test("apply creates a request of any type, and follows it to its end", async () => {
  const expose = typed("Expose", { expose: [{ ...db, switch: "Enable", services: [{ name: "vpc" }] }] });
  const restore = typed("Restore", { clusterName: "copy", restore: { backupName: "nightly" } });
  for (const change of [...Object.values(REQUESTS), expose, restore]) {
    const { name } = change.metadata;
    const applying = sandbox.startPodplan(["apply", "--yes", "-n", "prod", "-f", save(sandbox, change)], documented);
    await applying.waitForOutput(new RegExp(`${name}: created`));
    const progressDetails = [
      { objectKey: "Pod/shop-db-1", status: "Succeed" },
      { actionName: "flush", status: "Succeed" },
    ];
    const status = { phase: "Succeed", progress: "2/2", components: { db: { progressDetails } } };
    await sandbox.client.patchStatus("OpsRequest", "prod", name, status);
    assert.equal((await applying.exited).status, 0, applying.output);
    assert.match(applying.stdout, /~ shop-db-1 {2}Succeed\n {2}~ db\/flush {2}Succeed\n\w+: Succeed \(2\/2\)\n$/);
    assert.equal(applying.stdout.includes("unjudged-change"), [expose, restore].includes(change), applying.stdout);
  }
  const denied = ["apply", "--yes", "--deny", "warnings", "-n", "bare", "-f", save(sandbox, expose)];
  assert.equal((await sandbox.podplan(denied)).status, 1);
  assert.deepEqual(await sandbox.client.list("OpsRequest", "bare"), []);
});

test("apply starts a stopped Cluster", async () => {
  const namespace = await sandbox.createNamespace("stopped");
  await sandbox.client.createWithStatus({ ...cluster(namespace, { stop: true }), status: { phase: "Stopped" } });
  const applying = sandbox.startPodplan(["apply", "--yes", "--deny", "warnings", "-n", namespace, "-f", save(sandbox, typed("Start"))]);
  await applying.waitForOutput(/start: created/);
  await sandbox.client.patchStatus("OpsRequest", namespace, "start", { phase: "Succeed", progress: "3/3" });
  assert.equal((await applying.exited).status, 0, applying.output);
  assert.match(applying.stdout, /\+ shop-db-2 [^]*Accepted: 3 pods/);
});

test("cancel rolls a VerticalScaling back, and says what the release does not cancel", async () => {
  const store = (change, name, status) =>
    sandbox.client.createWithStatus({ ...change, metadata: { name, namespace: "bare" }, status });
  const cancel = (name) => sandbox.podplan(["cancel", name, "-n", "bare", "--yes", "--no-wait"], documented);
  const isCancelled = async (name) => (await sandbox.client.get("OpsRequest", "bare", name)).spec.cancel === true;

  const lastConfiguration = { components: { db: { limits: { cpu: "1", memory: "512Mi" } } } };
  await store(REQUESTS.resize, "resize", { phase: "Running", lastConfiguration });
  const rolledBack = await cancel("resize");
  assert.deepEqual([rolledBack.status, await isCancelled("resize")], [0, true], rolledBack.stdout);
  assert.match(rolledBack.stdout, /memory -1536Mi[^]*resize: asked to cancel/);

  await store(REQUESTS.restart, "early", { phase: "Pending" });
  assert.deepEqual([(await cancel("early")).status, await isCancelled("early")], [0, true]);

  // Before 1.1, the CRD has a rule to this effect.
  const validations = [{ rule: "!has(self.cancel) || !self.cancel || self.type.endsWith('Scaling')" }];
  const spec = { type: "object", "x-kubernetes-preserve-unknown-fields": true, "x-kubernetes-validations": validations };
  const properties = { cancel: { type: "boolean" }, type: { type: "string" } };
  const value = { type: "object", "x-kubernetes-preserve-unknown-fields": true, properties: { spec: { ...spec, properties } } };
  await sandbox.client.patch("CustomResourceDefinition", "", "opsrequests.operations.kubeblocks.io", [
    { op: "replace", path: "/spec/versions/0/schema/openAPIV3Schema", value },
  ]);
  const probe = typed("Restart", { cancel: true });
  const isRefused = () =>
    sandbox.client.create({ ...probe, metadata: { name: "probe", namespace: "bare" } }, { dryRun: "All" }).then(
      () => false,
      () => true,
    );
  await waitFor("the rule to hold", isRefused);
  for (const [phase, reason] of [
    ["Running", /has started/],
    ["Pending", /does not cancel a request of type `Restart`[^]*kubectl delete opsrequests\S+ pending -n bare/],
  ]) {
    const name = phase.toLowerCase();
    await store(REQUESTS.restart, name, { phase });
    const { status, stdout, stderr } = await cancel(name);
    assert.deepEqual([status, await isCancelled(name)], [1, false]);
    assert.match(stdout + stderr, /cancel-not-supported/);
    assert.match(stdout + stderr, reason);
  }
});
