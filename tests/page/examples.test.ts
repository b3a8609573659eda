import assert from "node:assert/strict";
import { example, EXAMPLES } from "./site.ts";
import { cluster, eventually, pageTest, request } from "./support.ts";

pageTest("opens on a working example", async (workbench) => {
  assert.match(await workbench.verdict(), /^Accepted, with \d hazards?$/);
  assert.deepEqual(await workbench.pods("deleted"), ["shop-mysql-1"]);
  assert.ok((await workbench.codes("Hazards")).includes("deletes-volumes"));
  assert.deepEqual(await workbench.figures(), {
    Pods: "4 → 3",
    Disks: "−1",
    CPU: "−1",
    Memory: "−2Gi",
    Storage: "−20Gi",
  });
});

pageTest("a pod shows its role, readiness and disk, and says why it goes", async (workbench) => {
  await workbench.chooseExample(EXAMPLES["lose-primary"]);
  assert.equal(
    await workbench.tile("billing-pg-0").textContent(),
    "billing-pg-0, kept, secondary, ready, disk 50Gi",
  );
  assert.match(
    await workbench.tile("billing-pg-2").textContent(),
    /^billing-pg-2, deleted, primary, ready, disk 50Gi deleted, named in a hazard/,
  );
  await workbench.tile("billing-pg-2").click();
  const details = await workbench.region("Selected pod").innerText();
  for (const fact of [
    /Why it goes: highest ordinals go first/,
    /primary \(leads\)/,
    /data-billing-pg-2 50Gi deleted/,
    /deletes-leader/,
  ]) {
    assert.match(details, fact);
  }

  await workbench.paste(
    "Present state",
    example("lose-primary").state.replace('status: "True"', 'status: "False"'),
  );
  await eventually(() => workbench.tile("billing-pg-0").innerText(), /not ready/);
});

pageTest("each fate has its own label, mark and outline, not only a colour", async (workbench) => {
  await workbench.load({
    state: cluster({ componentSpecs: [{ name: "db", replicas: 2, offlineInstances: ["shop-db-1"] }] }),
    change: request({
      componentName: "db",
      scaleIn: { onlineInstancesToOffline: ["shop-db-2"] },
      scaleOut: { replicaChanges: 1 },
    }),
  });
  const looks = await workbench.page.locator(".tile").evaluateAll((tiles) =>
    tiles.map((tile) => ({
      label: tile.querySelector(".tile-fate").lastChild.textContent,
      mark: tile.querySelector("path").getAttribute("d"),
      outline: `${getComputedStyle(tile).borderStyle} ${getComputedStyle(tile).borderRadius}`,
    })),
  );
  assert.deepEqual(
    looks.map(({ label }) => label),
    ["kept", "offline", "deleted", "created"],
  );
  assert.equal(new Set(looks.map(({ mark }) => mark)).size, 4);
  assert.equal(new Set(looks.map(({ outline }) => outline)).size, 4);
});

pageTest("templates and shards are groups", async (workbench) => {
  const group = (name) =>
    workbench.page
      .getByRole("group", { name, exact: true })
      .locator(".tile")
      .evaluateAll((tiles) => tiles.map(({ title }) => title));
  await workbench.chooseExample(EXAMPLES["mixed-templates"]);
  assert.deepEqual(await group("Default template"), ["orders-pg-0", "orders-pg-1"]);
  assert.deepEqual(await group("Template large"), [
    "orders-pg-large-0",
    "orders-pg-large-1",
    "orders-pg-large-2",
  ]);
  await workbench.tile("orders-pg-reporting-0").click();
  assert.match(await workbench.region("Selected pod").innerText(), /Why it comes: new template/);

  await workbench.chooseExample(EXAMPLES["sharded-redis"]);
  assert.deepEqual(await group("cache-shard-7kq, kept"), ["cache-shard-7kq-0", "cache-shard-7kq-1"]);
  assert.equal(await workbench.page.getByRole("group", { name: /^cache-shard-\w+, deleted$/ }).count(), 1);
});

pageTest("a refusal leaves the pods as they are and says why", async (workbench) => {
  await workbench.paste("Change", request({ componentName: "mysql", scaleIn: { replicaChanges: 7 } }));
  await eventually(() => workbench.verdict(), "Refused");
  assert.equal((await workbench.pods("kept")).length, 4);
  assert.match(await workbench.region("Errors").innerText(), /mysql/);
});

pageTest("several changes are shown one at a time, each on the result of the last", async (workbench) => {
  const grow = (name) => request({ componentName: "mysql", scaleOut: { replicaChanges: 1 } }, name);
  await workbench.paste("Change", `${grow("first")}---\n${grow("second")}`);
  await eventually(() => workbench.pods("created"), ["shop-mysql-4"]);
  await workbench.button("Request second").click();
  assert.deepEqual(await workbench.pods("created"), ["shop-mysql-5"]);
  assert.equal((await workbench.figures()).Pods, "4 → 6");
  assert.equal(await workbench.button("More replicas of mysql").getAttribute("aria-disabled"), "true");
});

pageTest("among several changes a hazard names its own, and a refusal is drawn where it stands", async (workbench) => {
  const shrink = (name, replicaChanges) => request({ componentName: "mysql", scaleIn: { replicaChanges } }, name);
  await workbench.paste("Change", `${shrink("first", 1)}---\n${shrink("second", 9)}`);
  await eventually(() => workbench.verdict(), "1 of 2 refused");
  assert.match(await workbench.region("Hazards").innerText(), /Request first\s+Component mysql loses/);
  assert.match(await workbench.region("Errors").innerText(), /Request second/);
  await workbench.page.getByRole("button", { name: /^Request second/ }).click();
  assert.deepEqual(await workbench.pods("kept"), ["shop-mysql-0", "shop-mysql-1", "shop-mysql-2"]);
  assert.equal((await workbench.figures()).Pods, "4 → 3");
});

pageTest("16,384 replicas fold into a few tiles, from which any pod can be reached", async (workbench) => {
  const offlineInstances = Array.from({ length: 819 }, (_, index) => `shop-db-${index * 20 + 1}`);
  await workbench.load({
    state: cluster({ componentSpecs: [{ name: "db", replicas: 16_384, offlineInstances }] }),
    change: request({ componentName: "db", scaleIn: { onlineInstancesToOffline: ["shop-db-5000"] } }),
  });
  await eventually(() => workbench.pods("deleted"), ["shop-db-5000"]);
  assert.equal((await workbench.figures()).Pods, "16,384 → 16,383");
  assert.equal((await workbench.tiles()).length, 3);

  await workbench.page.getByText("Unfold shop-db-0 to 4999, 4,750 kept, and 250 offline").click();
  assert.deepEqual(await workbench.pods("offline"), ["shop-db-1"]);

  await workbench.page.getByRole("searchbox").fill("db-12345");
  await workbench.page.keyboard.press("Enter");
  await workbench.act("shop-db-12345", "Remove");
  assert.deepEqual(await workbench.pods("deleted"), ["shop-db-5000", "shop-db-12345"]);
});

pageTest("2,048 shards fold, with or without their names", async (workbench) => {
  const state = cluster({
    shardings: [{ name: "s", shards: 2048, template: { name: "redis", replicas: 2 } }],
  });
  await workbench.load({ state, change: request({ componentName: "s", shards: 2000 }) });
  await eventually(async () => (await workbench.figures()).Pods, "4,096 → 4,000");
  await workbench.page.getByRole("group", { name: "48 shards, deleted" }).locator(".tile").first().click();
  assert.match(await workbench.region("Selected pod").innerText(), /goes with its shard/);

  const shards = Array.from({ length: 2048 }, (_, index) => {
    const id = index.toString(36).padStart(3, "0");
    const labels = {
      "app.kubernetes.io/instance": "shop",
      "apps.kubeblocks.io/sharding-name": "s",
      "apps.kubeblocks.io/component-name": `s-${id}`,
    };
    return JSON.stringify({
      apiVersion: "apps.kubeblocks.io/v1",
      kind: "Component",
      metadata: { name: `shop-s-${id}`, namespace: "prod", labels },
    });
  });
  await workbench.paste("Present state", [state, ...shards].join("\n---\n"));
  await workbench.button("More shards: 1,998 kept, 42 deleted").click();
  assert.equal((await workbench.tiles()).length, 32);
});
