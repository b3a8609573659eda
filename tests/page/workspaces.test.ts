import assert from "node:assert/strict";
import { parseAllDocuments } from "yaml";
import { example, EXAMPLES } from "./site.ts";
import { eventually, fixture, pageTest, site } from "./support.ts";

const FIRST = EXAMPLES["offline-pod"];
const OWN_WORK = `# mine: größe 😀\n${example("scale-out").change}`;
const link = () => `${site.url}#${fixture("link-v1.txt")}`;
const stored = ({ page }, storage = "localStorage") =>
  page.evaluate((name) => Object.values(window[name]).join(), storage);
const isSaved = (workbench, text) => eventually(async () => (await stored(workbench)).includes(text), true);

async function withStorage(workbench, items) {
  await workbench.page.evaluate((given) => void Object.assign(localStorage, given), items);
  return workbench.anotherTab();
}

pageTest("work survives a reload and a new tab, broken text included", async (workbench) => {
  await workbench.paste("Change", `${OWN_WORK}broken: [`);
  await workbench.reload();
  assert.equal(await workbench.text("Change"), `${OWN_WORK}broken: [`);
  assert.equal(await (await workbench.anotherTab()).text("Change"), `${OWN_WORK}broken: [`);
});

pageTest("two tabs that edit one workspace each keep their work", async (workbench) => {
  await workbench.paste("Change", OWN_WORK);
  await isSaved(workbench, "# mine");
  const other = await workbench.anotherTab();
  await other.paste("Change", "# the other tab");
  await isSaved(workbench, "# the other tab");
  await workbench.reload();
  assert.equal(await workbench.text("Change"), OWN_WORK);

  await workbench.paste("Change", "# the first tab");
  await eventually(() => workbench.notice(), /Another tab changed this workspace/);
  await isSaved(other, "# the first tab");
  const third = await workbench.anotherTab();
  assert.deepEqual(await third.workspaces(), [`${FIRST} (2)`, FIRST]);
  assert.equal(await third.text("Change"), "# the first tab");
  await third.openWorkspace(FIRST);
  assert.equal(await third.text("Change"), "# the other tab");
});

pageTest("examples and links open as new workspaces, which no edit, Undo or Redo leaves", async (workbench) => {
  await workbench.paste("Change", OWN_WORK);
  await workbench.chooseExample(EXAMPLES["lose-primary"]);
  assert.equal(await workbench.button("Undo").getAttribute("aria-disabled"), "true");
  await workbench.editor("Change").press("ControlOrMeta+z");
  assert.equal(await workbench.text("Change"), example("lose-primary").change);
  await workbench.reload();
  assert.deepEqual(await workbench.pods("deleted"), ["billing-pg-2"]);

  await workbench.open(link());
  await eventually(() => workbench.pods("deleted"), ["ledger-pg-1"]);
  assert.equal(workbench.page.url(), site.url);
  await workbench.button("More replicas of pg").click();
  await workbench.button("Undo").click();
  await workbench.button("Redo").click();
  await workbench.reload();

  const later = await workbench.anotherTab();
  assert.deepEqual(await later.workspaces(), ["Shared ledger", FIRST]);
  await later.openWorkspace(FIRST);
  assert.equal(await later.text("Change"), OWN_WORK);
});

pageTest("a link that is opened twice is kept once, and a new tab shows one's own work", async (workbench) => {
  await workbench.paste("Change", OWN_WORK);
  await isSaved(workbench, "# mine");
  await workbench.anotherTab(link());
  await workbench.anotherTab(link());
  const later = await workbench.anotherTab();
  assert.deepEqual(await later.workspaces(), [FIRST, "Shared ledger"]);
  assert.equal(await later.text("Change"), OWN_WORK);
});

pageTest("Redo brings back what Undo took, in a new tab too", async (workbench) => {
  await workbench.paste("Change", OWN_WORK);
  await workbench.button("Undo").click();
  await workbench.reload();
  const later = await workbench.anotherTab();
  assert.equal(await later.text("Change"), example("offline-pod").change);
  await later.button("Redo").click();
  assert.equal(await later.text("Change"), OWN_WORK);
});

pageTest("a reload while the planner loads keeps the link", async (workbench) => {
  await workbench.paste("Change", OWN_WORK);
  const { page } = workbench;
  await page.goto("about:blank");
  const held = new Promise((resolve) => page.route("**/*.wasm", resolve, { times: 1 }));
  await page.goto(link(), { waitUntil: "commit" });
  await held;
  await workbench.reload();
  assert.deepEqual(await workbench.pods("deleted"), ["ledger-pg-1"]);
});

pageTest("workspaces are renamed, deleted and restored", async (workbench) => {
  await workbench.paste("Change", OWN_WORK);
  await workbench.showWorkspaces();
  await workbench.button(`Rename ${FIRST}`).click();
  await workbench.page.keyboard.type("<b>Friday</b>\n");
  await workbench.button("Rename <b>Friday</b>").click();
  await workbench.page.keyboard.type("never mind");
  await workbench.page.keyboard.press("Escape");
  await workbench.button("New workspace").click();
  await eventually(() => workbench.verdict(), "Nothing to plan yet");
  await workbench.paste("Change", "# second");
  await workbench.reload();
  assert.deepEqual(await workbench.workspaces(), ["Untitled", "<b>Friday</b>"]);

  await workbench.showWorkspaces();
  await workbench.button("Delete <b>Friday</b>").click();
  assert.doesNotMatch(await stored(workbench), /# mine/);
  await workbench.button("Restore <b>Friday</b>").click();
  await workbench.button("Delete Untitled").click();
  await workbench.closeDialog();
  assert.equal(await workbench.text("Change"), OWN_WORK);
  await workbench.reload();
  assert.deepEqual(await workbench.workspaces(), ["<b>Friday</b>"]);

  await workbench.showWorkspaces();
  await workbench.button("Delete <b>Friday</b>").click();
  assert.equal(await stored(workbench), "");
  assert.doesNotMatch(await stored(workbench, "sessionStorage"), /# mine|# second/);
});

pageTest("a Secret's values last no longer than the tab shows them", async (workbench) => {
  const { state } = example("offline-pod");
  const secret = { apiVersion: "v1", kind: "Secret", metadata: { name: "json" }, data: { key: "private-4" } };
  const text = `${state}---
apiVersion: v1
data:
  password: private-1
  # a comment between
  user: private-2
kind: Secret
metadata:
  name: root # stays
---
apiVersion: v1
kind: List
items:
- kind: "Secret"
  apiVersion: v1
  metadata:
    name: listed
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"stringData": {"key": "private-3"}}
  stringData: {key: private-3}
- {apiVersion: v1, kind: ConfigMap, metadata: {name: tuning}, data: {key: public}}
---
${JSON.stringify(secret, null, 2)}
`;
  await workbench.paste("Present state", text);
  await workbench.reload();
  assert.equal(await workbench.text("Present state"), text);
  await workbench.chooseExample("Start empty");
  assert.doesNotMatch((await stored(workbench)) + (await stored(workbench, "sessionStorage")), /private/);

  const later = await workbench.anotherTab();
  const kept = await later.text("Present state");
  assert.ok(kept.startsWith(state) && kept.includes("# stays"));
  const [root, list, json] = parseAllDocuments(kept).slice(-3).map((document) => document.toJS());
  const gone = ["podplan does not save the values of Secrets"];
  assert.deepEqual([root.data, list.items[0].stringData, json.data], [gone, gone, gone]);
  assert.deepEqual([root.metadata.name, list.items[1].data], ["root", { key: "public" }]);
  assert.deepEqual(await later.pods("deleted"), ["shop-mysql-1"]);
});

pageTest("work that storage refuses is reported, outlasts a switch, and asks before it goes", async (workbench) => {
  const { page } = workbench;
  await page.evaluate(() => {
    for (let size = 1 << 23; size > 0; size >>= 1) {
      try {
        localStorage.setItem(`filler-${size}`, "x".repeat(size));
      } catch {
        // Too large for what is left; try half.
      }
    }
  });
  await workbench.paste("Change", OWN_WORK);
  await eventually(() => workbench.notice(), /This work is not saved/);
  await workbench.chooseExample(EXAMPLES["lose-primary"]);
  await page.getByText("Not saved:").waitFor();

  const asked = page.waitForEvent("dialog");
  await page.close({ runBeforeUnload: true });
  assert.equal((await asked).type(), "beforeunload");
  await (await asked).dismiss();

  await page.evaluate(() => localStorage.clear());
  await workbench.openWorkspace(FIRST);
  assert.equal(await workbench.text("Change"), OWN_WORK);
  await isSaved(workbench, "# mine");
  assert.equal(await page.getByText("Not saved:").count(), 0);
});

pageTest("version 1 saved work opens whole, stays beside new work, and can be deleted", async (workbench) => {
  const items = JSON.parse(fixture("local-storage-v1.json"));
  const { state, change } = JSON.parse(items["podplan.workspace.v1"]);
  const tab = await withStorage(workbench, items);
  assert.deepEqual([await tab.text("Present state"), await tab.text("Change")], [state, change]);
  assert.equal(await tab.page.locator("html").getAttribute("data-theme"), "dark");

  await tab.paste("Change", `${change}# more\n`);
  await tab.chooseExample(EXAMPLES["scale-out"]);
  await tab.paste("Change", OWN_WORK);
  await tab.reload();
  await tab.openWorkspace("Saved work");
  assert.equal(await tab.text("Change"), `${change}# more\n`);
  await tab.showWorkspaces();
  await tab.button("Delete Saved work").click();
  assert.doesNotMatch(await stored(tab), /ledger/);
});

pageTest("a tab of the first release keeps its own work beside the browser's", async (workbench) => {
  const items = JSON.parse(fixture("local-storage-v1.json"));
  const ofTab = JSON.stringify({ version: 1, state: example("scale-out").state, change: OWN_WORK });
  await workbench.page.context().addInitScript(
    ([local, session]) => {
      if (location.protocol === "about:") return;
      Object.assign(localStorage, local);
      sessionStorage.setItem("podplan.workspace.v1", session);
    },
    [items, ofTab],
  );
  const tab = await workbench.anotherTab();
  assert.equal(await tab.text("Change"), OWN_WORK);
  assert.deepEqual(await tab.workspaces(), ["Saved work", "Saved work (2)"]);
});

pageTest("damaged storage gives the first example", async (workbench) => {
  const tab = await withStorage(workbench, { "podplan.workspace.v1": '{"version":1,"sta' });
  assert.deepEqual(await tab.pods("deleted"), ["shop-mysql-1"]);
});
