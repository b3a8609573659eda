import assert from "node:assert/strict";
import { diff, plan, releases, renderDiffMarkdown } from "podplan";
import { example, EXAMPLES } from "./site.ts";
import { cluster, eventually, fixture, pageTest, site } from "./support.ts";

const chooser = ({ page }) => page.getByRole("combobox", { name: "KubeBlocks release" });
const warningsOf = ({ diagnostics, plans }) =>
  [diagnostics, ...plans.map((each) => each.diagnostics)].flat().filter(({ severity }) => severity === "warning").map(({ code }) => code);
const tabs = ({ page }) => page.getByRole("group", { name: "Changes and Clusters" }).getByRole("button");

pageTest("the chosen release is planned for, and is kept in the workspace and its link", async (workbench) => {
  await workbench.chooseExample(EXAMPLES["flat-ordinals"]);
  assert.deepEqual((await chooser(workbench).getByRole("option").allInnerTexts()).slice(1), releases().toReversed());
  const texts = Object.values(example("flat-ordinals"));
  const [assumed, chosen] = [warningsOf(plan(texts)), warningsOf(plan(texts, { release: "1.0.0" }))];
  assert.notDeepEqual(chosen, assumed);

  await chooser(workbench).selectOption("1.0.0");
  await eventually(() => workbench.codes("Hazards"), chosen);
  await workbench.button("Undo").click();
  await eventually(() => workbench.codes("Hazards"), assumed);
  await workbench.button("Redo").click();
  await workbench.reload();
  assert.match(await workbench.region("Verdict").innerText(), /KubeBlocks 1\.0\.0(?!, assumed)/);

  const link = await workbench.shareLink();
  assert.ok(link.startsWith(`${site.url}#v2.`));
  const reader = await site.newWorkbench();
  await reader.open(link);
  assert.equal(await chooser(reader).inputValue(), "1.0.0");
  assert.deepEqual(await reader.codes("Hazards"), chosen);
  await reader.chooseExample(EXAMPLES["scale-out"]);
  assert.equal(await chooser(reader).inputValue(), "");
  await reader.page.context().close();
});

const fleet = (replicas) =>
  Object.entries(replicas)
    .map(([name, count]) => {
      const volumeClaimTemplates = [{ name: "data", spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } } }];
      const componentSpecs = [{ name: "db", componentDef: "mysql", replicas: count, volumeClaimTemplates }];
      return cluster({ terminationPolicy: "Delete", componentSpecs }, name);
    })
    .join("---\n");

pageTest("two pasted sets of manifests give their diff, worst first", async (workbench) => {
  const [before, after] = [fleet({ grows: 3, stays: 3, shrinks: 3, goes: 3 }), fleet({ grows: 4, stays: 3, shrinks: 2 })];
  await workbench.chooseExample("Start empty");
  await workbench.button("Diff").click();
  await workbench.paste("Before", before);
  assert.equal(await workbench.verdict(), "Nothing to plan yet");
  await workbench.paste("After", after);

  const order = ["Deletion of goes", "Edit of shrinks", "Edit of grows"];
  await eventually(() => tabs(workbench).allInnerTexts(), order);
  assert.deepEqual(await workbench.pods("deleted"), ["goes-db-0", "goes-db-1", "goes-db-2"]);
  assert.deepEqual(await workbench.codes("Hazards"), warningsOf(diff(before, after)));
  assert.match(await workbench.region("Verdict").innerText(), /1 Cluster unchanged/);
  assert.equal((await workbench.figures()).Pods, "9 → 6");
  assert.match(await workbench.region("Hazards").innerText(), /before:\d+[^]*after:\d+/);
  await tabs(workbench).last().click();
  assert.deepEqual(await workbench.pods("created"), ["grows-db-3"]);
  assert.equal(await workbench.button("More replicas of db").getAttribute("aria-disabled"), "true");

  await workbench.button("Export").click();
  const files = [{ "state.yaml": before }, { "change.yaml": after }];
  assert.equal(await workbench.dialog.getByRole("textbox").inputValue(), renderDiffMarkdown(...files).markdown);
  await workbench.closeDialog();

  const reader = await workbench.anotherTab(await workbench.shareLink());
  assert.deepEqual(await tabs(reader).allInnerTexts(), order);
  await reader.paste("After", await reader.text("Before"));
  await eventually(() => reader.verdict(), "No Cluster changes");
  await reader.paste("After", "kind: [");
  await eventually(() => reader.codes("Errors"), ["invalid-syntax"]);
});

pageTest("opens a version 2 link", async (workbench) => {
  await workbench.open(`${site.url}#${fixture("link-v2.txt")}`);
  await eventually(() => workbench.pods("deleted"), ["ledger-pg-2"]);
  assert.equal(await chooser(workbench).inputValue(), "1.0.1");
  assert.equal(await workbench.button("Diff").getAttribute("aria-pressed"), "true");
});
