import assert from "node:assert/strict";
import { parse } from "yaml";
import { example, EXAMPLES } from "./site.ts";
import { cluster, eventually, pageTest } from "./support.ts";

const entries = async (workbench) => parse(await workbench.text("Change")).spec.horizontalScaling;
const changes = async (workbench) => ({
  created: await workbench.pods("created"),
  deleted: await workbench.pods("deleted"),
});

pageTest(
  "removing and replacing pods writes one request, and undo takes each step back",
  async (workbench) => {
    await workbench.paste("Change", "");
    await workbench.act("shop-mysql-1", "Remove");
    assert.deepEqual(await entries(workbench), [
      { componentName: "mysql", scaleIn: { onlineInstancesToOffline: ["shop-mysql-1"] } },
    ]);

    await workbench.act("shop-mysql-2", "Replace");
    const both = { created: ["shop-mysql-4"], deleted: ["shop-mysql-1", "shop-mysql-2"] };
    assert.deepEqual(await changes(workbench), both);

    await workbench.button("Undo").click();
    assert.deepEqual(await changes(workbench), { created: [], deleted: ["shop-mysql-1"] });
    await workbench.page.keyboard.press("ControlOrMeta+z");
    assert.equal(await workbench.verdict(), "No change yet");
    await workbench.page.keyboard.press("ControlOrMeta+Shift+z");
    await workbench.button("Redo").click();
    assert.deepEqual(await changes(workbench), both);
  },
);

pageTest("scaling by hand goes on from a typed request, and keeps its name and comment", async (workbench) => {
  await workbench.button("More replicas of mysql").click();
  assert.deepEqual(await changes(workbench), { created: ["shop-mysql-4"], deleted: ["shop-mysql-1"] });
  const text = await workbench.text("Change");
  assert.ok(text.startsWith(example("offline-pod").change.split("  horizontalScaling")[0]), text);
  await workbench.button("Undo").click();
  assert.equal(await workbench.text("Change"), example("offline-pod").change);
});

pageTest("a typed request's new template keeps its resources and disks", async (workbench) => {
  await workbench.chooseExample(EXAMPLES["mixed-templates"]);
  const [typed] = await entries(workbench);
  await workbench.button("More replicas of pg").click();
  await workbench.button("More replicas of pg").click();
  assert.equal((await workbench.figures()).Pods, "4 → 8");
  assert.deepEqual((await entries(workbench))[0].scaleOut.newInstances, typed.scaleOut.newInstances);
});

pageTest("keeping the pod that goes leaves no change", async (workbench) => {
  await workbench.act("shop-mysql-1", "Keep");
  assert.equal(await workbench.verdict(), "No change yet");
  assert.equal(await workbench.text("Change"), "");
});

pageTest("an offline pod can be brought back", async (workbench) => {
  await workbench.load({
    state: cluster({ componentSpecs: [{ name: "db", replicas: 2, offlineInstances: ["shop-db-1"] }] }),
    change: "",
  });
  await workbench.act("shop-db-1", "Bring back");
  assert.deepEqual(await changes(workbench), { created: ["shop-db-1"], deleted: [] });
  assert.deepEqual(await entries(workbench), [
    { componentName: "db", scaleOut: { offlineInstancesToOnline: ["shop-db-1"] } },
  ]);
  await workbench.act("shop-db-1", "Leave offline");
  assert.deepEqual(await workbench.pods("offline"), ["shop-db-1"]);
});

pageTest("replicas and templates step, and several components share one request", async (workbench) => {
  const componentSpecs = [
    { name: "db", replicas: 3, instances: [{ name: "big", replicas: 1 }] },
    { name: "proxy", replicas: 3 },
  ];
  await workbench.load({ state: cluster({ componentSpecs }), change: "" });
  await workbench.button("More replicas of template big of db").click();
  await workbench.button("More replicas of db").click();
  await workbench.button("Fewer replicas of proxy").click();
  assert.deepEqual(await changes(workbench), {
    created: ["shop-db-2", "shop-db-big-1"],
    deleted: ["shop-proxy-2"],
  });
  assert.deepEqual(
    (await entries(workbench)).map(({ componentName }) => componentName),
    ["db", "proxy"],
  );

  await workbench.page.getByLabel("Number of replicas of proxy").fill("5");
  await workbench.page.keyboard.press("Enter");
  await workbench.button("Fewer replicas of template big of db").click();
  assert.deepEqual(await changes(workbench), {
    created: ["shop-db-2", "shop-proxy-3", "shop-proxy-4"],
    deleted: [],
  });
});

pageTest(
  "a count that cannot be reached gets the planner's reason and changes nothing",
  async (workbench) => {
    const count = workbench.page.getByLabel("Number of replicas of mysql");
    await count.fill("99999");
    await workbench.page.keyboard.press("Enter");
    await eventually(() => workbench.notice(), /mysql/);
    assert.equal(await count.inputValue(), "3");
    assert.equal(await workbench.text("Change"), example("offline-pod").change);
  },
);

pageTest("shards step, and removing a chosen one becomes an edit of the Cluster", async (workbench) => {
  await workbench.chooseExample(EXAMPLES["sharded-redis"]);
  await workbench.button("More shards of shard").click();
  assert.equal(await workbench.verdict(), "No change yet");
  await workbench.button("More shards of shard").click();
  assert.deepEqual(await entries(workbench), [{ componentName: "shard", shards: 5 }]);
  await workbench.page.getByRole("group", { name: "1 new shard, created" }).waitFor();
  await workbench.button("Fewer shards of shard").click();

  await workbench.act("cache-shard-b2x-1", "Replace");
  assert.deepEqual(await changes(workbench), {
    created: ["cache-shard-b2x-2"],
    deleted: ["cache-shard-b2x-1"],
  });
  await workbench.act("cache-shard-b2x-1", "Keep");

  await workbench.act("cache-shard-7kq-0", "Remove shard");
  assert.deepEqual(await changes(workbench), {
    created: [],
    deleted: ["cache-shard-7kq-0", "cache-shard-7kq-1"],
  });
  assert.match(await workbench.notice(), /edit of the Cluster/);
  assert.deepEqual(parse(await workbench.text("Change")).spec.shardings[0].offline, ["cache-shard-7kq"]);
});

pageTest("a removed shard still goes when the count rises, also after a reload", async (workbench) => {
  await workbench.chooseExample(EXAMPLES["sharded-redis"]);
  await workbench.act("cache-shard-b2x-0", "Remove shard");
  await workbench.button("More shards of shard").click();
  const gone = ["cache-shard-b2x-0", "cache-shard-b2x-1"];
  assert.deepEqual(await changes(workbench), { created: [], deleted: gone });
  assert.match(await workbench.exported("Cluster patch"), /offline:\s+- cache-shard-b2x\n/);
  await workbench.reload();
  await workbench.button("More shards of shard").click();
  assert.deepEqual(await workbench.pods("deleted"), gone);
});

pageTest("keeping a pod undoes its removal alone, and Undo brings the choices back", async (workbench) => {
  await workbench.load({
    state: cluster({ componentSpecs: [{ name: "db", replicas: 3, offlineInstances: ["shop-db-1"] }] }),
    change: "",
  });
  await workbench.act("shop-db-1", "Bring back");
  await workbench.act("shop-db-0", "Remove");
  await workbench.act("shop-db-0", "Keep");
  assert.deepEqual(await changes(workbench), { created: ["shop-db-1"], deleted: [] });

  await workbench.chooseExample(EXAMPLES["lose-primary"]);
  await workbench.act("billing-pg-1", "Remove");
  await workbench.act("billing-pg-2", "Keep");
  assert.match(await workbench.tile("billing-pg-2").innerText(), /by your choice/);
  await workbench.button("Undo").click();
  await workbench.button("More replicas of pg").click();
  assert.deepEqual(await changes(workbench), { created: [], deleted: ["billing-pg-1"] });
});

pageTest("a typed policy survives a click, and a stop offers none", async (workbench) => {
  const { state, change } = example("gitops-edit");
  const policy = "      persistentVolumeClaimRetentionPolicy: {whenScaled: Retain}\n";
  await workbench.load({ state, change: change + policy });
  await workbench.button("Fewer replicas of pg").click();
  assert.equal(await workbench.text("Change"), change.replace("replicas: 3", "replicas: 2") + policy);
  assert.match(await workbench.region("Disks").innerText(), /data-maps-pg-1\s+200Gi\s+retained/);

  await workbench.paste("Change", `${change}      stop: true\n`);
  await workbench.tile("maps-pg-0").click();
  assert.equal(await workbench.button("Keep").count(), 0);
});

pageTest("a count takes only a whole number, and Escape drops what was typed", async (workbench) => {
  const count = workbench.page.getByLabel("Number of replicas of mysql");
  await workbench.tile("shop-mysql-0").click();
  for (const [text, ...keys] of [["1,5", "Enter", "Tab"], ["1.5", "Tab"], ["9", "Escape", "Tab"]]) {
    await count.fill(text);
    for (const key of keys) await workbench.page.keyboard.press(key);
    assert.equal(await count.inputValue(), "3");
  }
  assert.equal(await workbench.text("Change"), example("offline-pod").change);
});

pageTest("with two Clusters, each is scaled in its own tab and its own document", async (workbench) => {
  const state = ["shop", "blog"].map((name) => cluster({ componentSpecs: [{ name: "db", replicas: 3 }] }, name));
  await workbench.load({ state: state.join("---\n"), change: "" });
  await workbench.button("Cluster blog").click();
  await workbench.act("blog-db-1", "Remove");
  assert.deepEqual(await workbench.pods("deleted"), ["blog-db-1"]);
  assert.match(await workbench.exported("Request"), /blog-db-1/);

  await workbench.button("Cluster shop").click();
  await workbench.button("More replicas of db").click();
  assert.deepEqual(await workbench.pods("created"), ["shop-db-3"]);
  assert.equal((await workbench.figures()).Pods, "6 → 6");
  assert.doesNotMatch(await workbench.exported("Request"), /blog/);

  await workbench.paste("Present state", state.join("---\n").replaceAll(/shop|blog/g, "$&2"));
  await workbench.paste("Change", "");
  assert.deepEqual(await workbench.pods("kept"), ["shop2-db-0", "shop2-db-1", "shop2-db-2"]);
});

pageTest("CPU, memory, the disks' size and the leader change from the map", async (workbench) => {
  const type = async (label, text) => {
    await workbench.page.getByLabel(label, { exact: true }).fill(text);
    await workbench.page.keyboard.press("Enter");
  };
  const spec = async () => parse(await workbench.text("Change")).spec;
  await workbench.load({ ...example("rolling-restart"), change: "" });
  await type("CPU of pg", "3");
  await type("Memory of pg", "12Gi");
  assert.deepEqual((await spec()).verticalScaling[0].requests, { cpu: "3", memory: "12Gi" });
  assert.equal((await workbench.pods("restarted")).length, 3);

  await type("Disk of pg", "10Gi");
  assert.match(await workbench.notice(), /no volume can shrink/);
  await type("Disk of pg", "80Gi");
  assert.equal((await spec()).componentSpecs[0].resources.requests.cpu, "3");
  assert.deepEqual(await workbench.figures(), { Pods: "3 → 3", Restarts: "3", Disks: "±0", CPU: "+3", Memory: "+12Gi", Storage: "+90Gi" });

  await workbench.paste("Change", "");
  await workbench.act("ledger-pg-2", "Make it the leader");
  assert.deepEqual((await spec()).switchover, [{ componentName: "pg", instanceName: "ledger-pg-0", candidateName: "ledger-pg-2" }]);
  assert.match(await workbench.tile("ledger-pg-2").innerText(), /takes the lead/);
});

pageTest("a hazard's remedy is a button that makes the hazard go", async (workbench) => {
  await workbench.chooseExample(EXAMPLES["lose-primary"]);
  assert.doesNotMatch(await workbench.region("Hazards").innerText(), /podplan suggest/);
  await workbench.button("Keep the leader").click();
  assert.deepEqual(await workbench.pods("deleted"), ["billing-pg-1"]);
  await workbench.button("Keep the disks").click();
  assert.equal(await workbench.verdict(), "Accepted");
  assert.match(await workbench.region("Disks").innerText(), /data-billing-pg-1\s+50Gi\s+retained/);

  await workbench.chooseExample(EXAMPLES["flat-ordinals"]);
  await workbench.button("Edit the Cluster instead").click();
  assert.equal(await workbench.verdict(), "Accepted");
  assert.deepEqual(await workbench.pods("created"), ["events-mysql-3"]);
});
