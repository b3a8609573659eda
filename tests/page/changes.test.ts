// Changes other than counts.
import assert from "node:assert/strict";
import { inflateSync } from "node:zlib";
import { example, EXAMPLES } from "./site.ts";
import { cluster, eventually, pageTest, site } from "./support.ts";

const { state, change } = example("rolling-restart");
const request = (type, fields = "") =>
  `{apiVersion: operations.kubeblocks.io/v1alpha1, kind: OpsRequest, metadata: {name: op}, spec: {clusterName: ledger, type: ${type}, ${fields}}}`;

pageTest("a restart shows its pods in order, its field and its release, and has no tick", async (workbench) => {
  await workbench.chooseExample(EXAMPLES["rolling-restart"]);
  assert.equal(await workbench.verdict(), "Accepted, with 1 hazard");
  assert.equal(await workbench.page.locator(".verdict.tone-accepted").count(), 0);
  assert.match(await workbench.region("Verdict").innerText(), /KubeBlocks 1\.0\.2, assumed/);
  assert.equal((await workbench.figures()).Restarts, "3");
  assert.match(await workbench.region("Fields").innerText(), /componentSpecs\[0\]\.resources\s+takes new pods/);
  assert.match(await workbench.region("Component pg").innerText(), /pg-2\s+restarted\s+wave 1[^]*pg-0\s+restarted\s+wave 3[^]*worst moment: 2 pods/i);
  assert.match(await workbench.tile("ledger-pg-1").textContent(), /restarted, wave 2/);
  const serving = workbench.page.getByRole("group", { name: "Pods serving" }).getByRole("listitem");
  assert.deepEqual(await serving.allTextContents(), ["before: 3", "wave 1: 2", "wave 2: 2", "wave 3: 2", "after: 3"]);
  await workbench.tile("ledger-pg-0").click();
  assert.match(await workbench.region("Selected pod").innerText(), /restarts: wave 3, recreated for resources/);

  await workbench.button("More replicas of pg").click();
  await eventually(() => workbench.pods("created"), ["ledger-pg-3"]);
  assert.equal(await workbench.text("Change"), change.replace("replicas: 3", "replicas: 4"));
});

pageTest("disks that grow show both sizes, and quantities are rounded", async (workbench) => {
  await workbench.load({ state, change: change.replace("50Gi", "80Gi").replaceAll("16Gi", "8.7Gi") });
  await eventually(async () => (await workbench.figures()).Memory, "+2.1Gi");
  assert.match(await workbench.region("Verdict").innerText(), /3 resized/);
  assert.match(await workbench.region("Disks").innerText(), /data-ledger-pg-0\s+50Gi → 80Gi\s+resized/);
  assert.match(await workbench.tile("ledger-pg-0").textContent(), /disk 50Gi → 80Gi resized/);
});

pageTest("requests of other types are drawn, and never exported as a patch that does less", async (workbench) => {
  await workbench.load({ state, change: request("Stop") });
  await eventually(async () => (await workbench.figures()).Pods, "3 → 0");
  assert.match(await workbench.region("Verdict").innerText(), /Stop request op/);
  assert.match(await workbench.region("Disks").innerText(), /^(?![^]*deleted)/);
  assert.equal(await workbench.button("More replicas of pg").getAttribute("aria-disabled"), "true");

  await workbench.paste("Change", request("Restart", "restart: [{componentName: pg}]"));
  await eventually(async () => (await workbench.pods("restarted")).length, 3);
  await workbench.button("Export").click();
  await workbench.button("Cluster patch").click();
  assert.match(await workbench.dialog.innerText(), /would not make this change/);
  await workbench.closeDialog();

  await workbench.paste("Change", request("Backup"));
  await eventually(() => workbench.codes("Hazards"), ["unjudged-change"]);
  await workbench.button("Play").click();
  assert.match(await workbench.region("Timeline").innerText(), /timeline leaves out request op/);
});

pageTest("a link shows that a hidden field changed, with neither its value nor a hash", async (workbench) => {
  const withPassword = (value) => cluster({ componentSpecs: [{ name: "db", replicas: 3, env: [{ name: "PASSWORD", value }] }] });
  const linkOf = async (before, after) => {
    await workbench.load({ state: withPassword(before), change: withPassword(after) });
    const link = await workbench.shareLink();
    await workbench.closeDialog();
    return link;
  };
  const link = await linkOf("private-old", "private-new");
  assert.doesNotMatch(inflateSync(Buffer.from(link.split("#v1.")[1], "base64url")).toString(), /private|PASSWORD/);
  assert.equal(await linkOf("one", "another"), link, "nothing in the link depends on the values");

  const reader = await site.newWorkbench();
  await reader.open(link);
  assert.equal((await reader.pods("restarted")).length, 3);
  assert.match(await reader.region("Fields").innerText(), /\.env\s+takes new pods/);
  await reader.open(await linkOf("same", "same"));
  await eventually(() => reader.pods("restarted"), []);
  await reader.page.context().close();
});

pageTest("a disk shows the size of its real claim, and a pod that the export lacks is marked", async (workbench) => {
  await workbench.load({ state: example("shrunk-disk").state.replace("120Gi}", "50Gi}"), change: "" });
  assert.equal(await workbench.tile("archive-pg-0").textContent(), "archive-pg-0, kept, disk 120Gi");
  await workbench.tile("archive-pg-0").click();
  assert.match(await workbench.region("Selected pod").innerText(), /data-archive-pg-0 120Gi/);

  await workbench.paste("Present state", state.split("---\n").filter((text) => !text.includes("ledger-pg-1")).join("---\n"));
  await eventually(() => workbench.pods("missing"), ["ledger-pg-1"]);
  assert.deepEqual(await workbench.pods("kept"), ["ledger-pg-0", "ledger-pg-2"]);
});

pageTest("any Cluster's deletion can be planned, played and shared", async (workbench) => {
  await workbench.chooseExample(EXAMPLES["deleted-cluster"]);
  assert.match(await workbench.region("Backups").innerText(), /trial-nightly\s+deleted\s+trial-year-end\s+kept/);
  await workbench.button("Next step").click();
  await workbench.page.getByRole("slider").press("End");
  assert.match(await workbench.page.getByRole("log").innerText(), /Cluster trial is gone, with 2 claims deleted/);

  await workbench.paste("Present state", state);
  assert.equal(await workbench.verdict(), "No change yet");
  await workbench.button("If deleted").click();
  assert.equal((await workbench.figures()).Pods, "3 → 0");
  const reader = await site.newWorkbench();
  await reader.open(await workbench.shareLink());
  assert.ok((await reader.codes("Hazards")).includes("deletes-cluster"));
  await reader.page.context().close();
});

pageTest("restarts in shards without names are drawn too", async (workbench) => {
  const sharded = (cpu) => cluster({ shardings: [{ name: "s", shards: 3, template: { name: "r", replicas: 2, resources: { requests: { cpu } } } }] });
  await workbench.load({ state: sharded("1"), change: sharded("2") });
  await eventually(() => workbench.pods("restarted"), ["shop-s-???-0", "shop-s-???-1"]);
  assert.equal((await workbench.figures()).Restarts, "6");
});
