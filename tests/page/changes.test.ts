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
  await workbench.tile("ledger-pg-0").click();
  assert.match(await workbench.region("Selected pod").innerText(), /restarts: wave 3, recreated for resources/);

  await workbench.button("More replicas of pg").click();
  await eventually(() => workbench.pods("created"), ["ledger-pg-3"]);
  assert.match(await workbench.notice(), /Undo brings your text back/);
});

pageTest("disks that grow show both sizes, and quantities are rounded", async (workbench) => {
  await workbench.load({ state, change: change.replace("50Gi", "80Gi").replaceAll("16Gi", "8.7Gi") });
  await eventually(async () => (await workbench.figures()).Memory, "+2.1Gi");
  assert.match(await workbench.region("Verdict").innerText(), /3 resized/);
  assert.match(await workbench.region("Disks").innerText(), /data-ledger-pg-0\s+50Gi → 80Gi\s+resized/);
  assert.match(await workbench.tile("ledger-pg-0").textContent(), /disk 80Gi resized/);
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
