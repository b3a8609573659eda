import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { plan, renderMarkdown } from "podplan";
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

pageTest("scaling by hand goes on from a typed request, and says that it rewrote it", async (workbench) => {
  await workbench.button("More replicas of mysql").click();
  assert.deepEqual(await changes(workbench), { created: ["shop-mysql-4"], deleted: ["shop-mysql-1"] });
  assert.match(await workbench.notice(), /Rewrote the change/);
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

pageTest("the request, the patch and the Markdown plan can be copied and downloaded", async (workbench) => {
  const { state, change } = example("offline-pod");
  const files = { "state.yaml": state, "change.yaml": change };
  const formats = [
    ["Request", "request.yaml", change],
    ["Cluster patch", "patch.yaml", plan(files, { podMap: true }).plans[0].patch],
    ["Markdown plan", "plan.md", renderMarkdown(files).markdown],
  ];
  await workbench.button("Export").click();
  for (const [title, file, text] of formats) {
    assert.match(text, /shop-mysql-1/);
    await workbench.button(title).click();
    await workbench.button("Copy").click();
    await eventually(() => workbench.clipboard(), text);
    const [download] = await Promise.all([
      workbench.page.waitForEvent("download"),
      workbench.button("Download").click(),
    ]);
    assert.equal(download.suggestedFilename(), file);
    assert.equal(readFileSync(await download.path(), "utf8"), text);
  }
});

pageTest("an edit exports as a request only if one does the same", async (workbench) => {
  const { state, change } = example("gitops-edit");
  await workbench.chooseExample(EXAMPLES["gitops-edit"]);
  await workbench.button("Export").click();
  await workbench.button("Request").click();
  const [{ components }] = plan([state, await workbench.dialog.getByRole("textbox").inputValue()]).plans;
  assert.deepEqual(components[0].after, plan([state, change]).plans[0].components[0].after);
  await workbench.closeDialog();

  await workbench.paste("Change", `${change}    - name: proxy\n      replicas: 1\n`);
  await workbench.button("Export").click();
  await workbench.button("Request").click();
  assert.match(await workbench.dialog.innerText(), /No request has the effect of this edit/);
});
