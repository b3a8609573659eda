import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { deflateSync, inflateSync } from "node:zlib";
import { example, EXAMPLES } from "./site.ts";
import { cluster, eventually, fixture, pageTest, request, site } from "./support.ts";

const fragmentOf = (content) => `v1.${deflateSync(content).toString("base64url")}`;
const unpack = (link) =>
  inflateSync(Buffer.from(new URL(link).hash.slice("#vN.".length), "base64url")).toString();
const picture = async (workbench) => [
  await workbench.tiles(),
  await workbench.figures(),
  await workbench.codes("Hazards"),
];
const OWN_WORK = `# mine: größe 😀\n${example("scale-out").change}`;

pageTest("the link of every example gives someone else the same picture", async (workbench) => {
  const reader = await site.newWorkbench();
  for (const title of Object.values(EXAMPLES)) {
    await workbench.chooseExample(title);
    const link = await workbench.shareLink();
    await workbench.closeDialog();
    assert.ok(link.startsWith(`${site.url}#${title === EXAMPLES["deleted-cluster"] ? "v2" : "v1"}.`));
    await reader.open(link);
    await eventually(() => picture(reader), await picture(workbench));
  }
  await reader.page.context().close();
});

pageTest("a link leaves out Secrets and whatever else no plan reads, and says so", async (workbench) => {
  const component = {
    name: "db",
    replicas: 3,
    env: [{ name: "PASSWORD", value: "private-env" }],
    annotations: { note: "private-note" },
  };
  await workbench.load({
    state: `${cluster({ componentSpecs: [component] })}# private-comment\n---\n{apiVersion: v1, kind: Secret, metadata: {name: root}, stringData: {password: private-password}}\n`,
    change: `${request({ componentName: "db", scaleOut: { newInstances: [{ name: "big", env: [{ name: "KEY", value: "private-key" }] }] } })}---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: tuning}, data: {a: private-setting}}\n`,
  });
  const held = unpack(await workbench.shareLink());
  assert.doesNotMatch(held, /private|Secret|ConfigMap/);
  assert.match(held, /newInstances/);
  assert.match(await workbench.region("In the link").innerText(), /Cluster shop\s+OpsRequest scale/);
  assert.match(await workbench.region("Left out").innerText(), /Secret root\s+ConfigMap tuning/);
  const { state, change } = JSON.parse(held);
  assert.equal(await workbench.page.getByLabel("What the link holds").inputValue(), `${state}---\n${change}`);
});

pageTest("a link keeps the hazards of what it leaves out, and none of its values", async (workbench) => {
  const { state, change } = example("scale-out");
  await workbench.load({
    state: `${state}---\n{apiVersion: v1, kind: Secret, metadata: {name: root}, data: {private=1: a, private=1: b}}\n`,
    change: `${change}        replicaChanges: 1\n        newInstanses: [private-value]\n`,
  });
  const hazards = ["duplicate-key", "duplicate-key", "unknown-field"];
  await eventually(() => workbench.codes("Hazards"), hazards);
  const link = await workbench.shareLink();
  assert.doesNotMatch(unpack(link), /private/);

  const reader = await workbench.anotherTab(link);
  assert.equal(await reader.verdict(), "Accepted, with 3 hazards");
  assert.deepEqual(await picture(reader), await picture(workbench));
  assert.match(await reader.region("Hazards").innerText(), /replicaChanges is set twice[^]*newInstanses[^]*Did you mean/);
  await reader.button("Export").click();
  await reader.button("Markdown plan").click();
  assert.match(await reader.dialog.getByRole("textbox").inputValue(), /^> .*also have `duplicate-key`.*`unknown-field`/);
  await reader.closeDialog();
  const next = await reader.anotherTab(await reader.shareLink());
  assert.deepEqual(await next.codes("Hazards"), hazards);
});

pageTest("a link of a change that is refused over a hidden field is not accepted", async (workbench) => {
  const version = (more) => cluster({ componentSpecs: [{ name: "db", replicas: 3, ...more }] });
  await workbench.load({ state: version({}), change: version({ replicas: 4, issuer: { name: "private-issuer" } }) });
  await eventually(() => workbench.verdict(), "Refused");
  const link = await workbench.shareLink();
  assert.doesNotMatch(unpack(link), /private/);
  const reader = await workbench.anotherTab(link);
  assert.doesNotMatch(await reader.verdict(), /Accepted/);
  assert.deepEqual(await reader.codes("Errors"), await workbench.codes("Errors"));
});

pageTest("a patch made from a link's cut-down Cluster comes with a warning", async (workbench) => {
  await workbench.button("Export").click();
  await workbench.button("Cluster patch").click();
  assert.equal(await workbench.dialog.getByRole("alert").count(), 0);
  await workbench.closeDialog();

  await workbench.open(`${site.url}#${fixture("link-v1.txt")}`);
  await workbench.act("ledger-pg-2", "Replace");
  await workbench.reload();
  await workbench.button("Export").click();
  await workbench.button("Cluster patch").click();
  assert.match(await workbench.dialog.getByRole("alert").innerText(), /Do not apply this patch/);
});

pageTest("text that cannot be read, or is too large, makes no link", async (workbench) => {
  await workbench.paste("Change", "kind: Secret\ndata: {password: [");
  await workbench.button("Share").click();
  assert.match(await workbench.dialog.getByRole("alert").innerText(), /Fix the text first/);
  await workbench.closeDialog();

  const offlineInstances = Array.from({ length: 14_000 }, (_, index) =>
    createHash("sha256").update(String(index)).digest("hex"),
  );
  await workbench.load({
    state: cluster({ componentSpecs: [{ name: "db", replicas: 3, offlineInstances }] }),
    change: "",
  });
  await workbench.button("Share").click();
  assert.match(await workbench.dialog.getByRole("alert").innerText(), /too large for a link/);
  assert.equal(await workbench.button("Copy link").count(), 0);
});

pageTest("a damaged, oversized or newer link gets a message and loses nothing", async (workbench) => {
  await workbench.paste("Change", OWN_WORK);
  const good = fixture("link-v1.txt");
  const links = [
    [good.slice(0, -20), /damaged/],
    [good.slice(0, 100) + (good[100] === "A" ? "B" : "A") + good.slice(101), /damaged/],
    ["v1.%E0%A4%A", /damaged/],
    ["section", /damaged/],
    [fragmentOf("null"), /damaged/],
    [fragmentOf('{"version":1,"state":{},"change":""}'), /damaged/],
    [good.replace("v1.", "v3."), /newer podplan/],
    [`v1.${"A".repeat(500_000)}`, /too large: the limit is 500,000 characters/],
    [fragmentOf(Buffer.alloc(300_000_000, " ")), /too large: it unpacks to more than 8,000,000 bytes/],
  ];
  for (const [fragment, message] of links) {
    await workbench.open(`${site.url}#${fragment}`);
    await eventually(() => workbench.notice(), message);
    await workbench.button("Dismiss").click();
  }
  assert.equal(await workbench.text("Change"), OWN_WORK);

  await workbench.page.goto("about:blank");
  await workbench.open(`${site.url}#${links[0][0]}`);
  assert.match(await workbench.notice(), /damaged[^]*Your work is unchanged/);
  assert.equal(await workbench.text("Change"), OWN_WORK);
});

pageTest("opens a version 1 link", async (workbench) => {
  await workbench.open(`${site.url}#${fixture("link-v1.txt")}`);
  await eventually(() => workbench.pods("deleted"), ["ledger-pg-1"]);
  assert.deepEqual(await workbench.codes("Hazards"), ["deletes-volumes"]);
});
