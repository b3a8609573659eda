import assert from "node:assert/strict";
import { example, EXAMPLES } from "./site.ts";
import { cluster, eventually, lineOf, pageTest, request } from "./support.ts";

const underlined = (workbench, editor, severity) =>
  workbench
    .editor(editor)
    .locator(`.cm-lintRange-${severity}`)
    .allTextContents()
    .then((parts) => parts.join(""));

async function openFiles(workbench, label, files) {
  const [chooser] = await Promise.all([
    workbench.page.waitForEvent("filechooser"),
    workbench.button(label).click(),
  ]);
  await chooser.setFiles(
    Object.entries(files).map(([name, buffer]) => ({ name, mimeType: "application/yaml", buffer })),
  );
}

async function drop(workbench, target, content) {
  const dataTransfer = await workbench.page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([typeof text === "number" ? new Uint8Array(text) : text], "dropped.yaml"));
    return transfer;
  }, content);
  await target.dispatchEvent("dragover", { dataTransfer });
  await target.dispatchEvent("drop", { dataTransfer });
}

pageTest("the plan follows each keystroke, and the editor's undo", async (workbench) => {
  await workbench.chooseExample(EXAMPLES["scale-out"]);
  await workbench.goToEndOfLine("Change", lineOf(example("scale-out").change, "replicaChanges: 2"));
  await workbench.page.keyboard.press("Shift+ArrowLeft");
  await workbench.page.keyboard.type("1");
  await eventually(() => workbench.pods("created"), ["shop-mysql-3"]);
  await workbench.page.keyboard.press("ControlOrMeta+z");
  await eventually(() => workbench.pods("created"), ["shop-mysql-3", "shop-mysql-4"]);
});

pageTest("a diagnostic underlines its characters, after non-ASCII text too", async (workbench) => {
  const change = `apiVersion: operations.kubeblocks.io/v1alpha1
kind: OpsRequest
metadata: {name: größe} # 数据库
spec: {"é数😀👩‍👩‍👧": 1, clusterName: shop, type: HorizontalScaling, horizontalScaling: [{componentName: mys😀ql, scaleOut: {replicaChanges: 1}}]}
`;
  await workbench.paste("Change", change);
  await eventually(() => underlined(workbench, "Change", "error"), "mys😀ql");
  assert.equal(await underlined(workbench, "Present state", "error"), "");
});

pageTest("a click on a diagnostic goes to its line, in the right editor", async (workbench) => {
  const state = `${example("offline-pod").state}---\nkind: Pod\nmetadata:\n\tname: tabbed\n`;
  await workbench.paste("Present state", state);
  await workbench.goToEndOfLine("Present state", 1);
  await workbench.editor("Change").focus();
  await workbench.region("Errors").getByText("tab-indentation").click();

  const line = workbench.region("Present state editor").locator(".cm-focused .cm-activeLine");
  await eventually(() => line.allTextContents(), ["\tname: tabbed"]);
  const [box, pane] = [
    await line.boundingBox(),
    await workbench.region("Present state editor").boundingBox(),
  ];
  assert.ok(box.y > pane.y && box.y + box.height <= pane.y + pane.height);
  await workbench.button(`Go to state:${lineOf(state, "tabbed")}`).waitFor();
});

pageTest("while the text is broken the last good picture stays, marked as stale", async (workbench) => {
  const before = await workbench.tiles();
  await workbench.editor("Change").focus();
  await workbench.page.keyboard.press("ControlOrMeta+End");
  await workbench.page.keyboard.type('"');
  await eventually(() => workbench.verdict(), "Cannot plan this text");
  assert.deepEqual(await workbench.tiles(), before);
  assert.deepEqual(await workbench.codes("Errors"), ["invalid-syntax"]);
  assert.ok(await workbench.region("Pod map").getByText("Stale").isVisible());
  assert.equal(await workbench.button("More replicas of mysql").getAttribute("aria-disabled"), "true");

  await workbench.page.keyboard.press("Backspace");
  await eventually(() => workbench.verdict(), /^Accepted/);
  assert.equal(await workbench.region("Pod map").getByText("Stale").count(), 0);
});

pageTest("empty editors invite a Cluster, and a Cluster alone is drawn", async (workbench) => {
  await workbench.chooseExample("Start empty");
  assert.equal(await workbench.verdict(), "Nothing to plan yet");
  assert.deepEqual(await workbench.tiles(), []);
  await workbench.load({ state: example("lose-primary").state, change: "# to do\n" });
  await eventually(() => workbench.verdict(), "No change yet");
  assert.equal((await workbench.pods("kept")).length, 3);
  assert.deepEqual(await workbench.codes("Errors"), []);
});

pageTest("a Cluster pasted over an example is drawn, and the example's change goes", async (workbench) => {
  const own = cluster({ componentSpecs: [{ name: "db", replicas: 2 }] }, "mine");
  for (const folder of ["offline-pod", "gitops-edit"]) {
    await workbench.chooseExample(EXAMPLES[folder]);
    await workbench.paste("Present state", own);
    await eventually(() => workbench.pods("kept"), ["mine-db-0", "mine-db-1"]);
    assert.equal(await workbench.verdict(), "No change yet");
    assert.match(await workbench.notice(), /Cleared the example's change/);
  }
  assert.deepEqual(await workbench.workspaces(), ["mine (2)", "mine"]);
  await workbench.button("Undo").click();
  assert.equal(await workbench.text("Change"), example("gitops-edit").change);
});

pageTest("a Cluster pasted beside one's own request for another is drawn, and the request stays", async (workbench) => {
  const change = request({ componentName: "mysql", scaleOut: { replicaChanges: 1 } });
  await workbench.paste("Change", change);
  await workbench.paste("Present state", cluster({ componentSpecs: [{ name: "db", replicas: 2 }] }, "mine"));
  await eventually(() => workbench.pods("kept"), ["mine-db-0", "mine-db-1"]);
  assert.deepEqual(await workbench.codes("Errors"), ["cluster-not-found"]);
  assert.equal(await workbench.text("Change"), change);
});

pageTest("opens several files, with CRLF, a byte-order mark or UTF-16", async (workbench) => {
  const { state, change } = example("lose-primary");
  const [first, ...rest] = state.split("---\n");
  const windows = (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
  await openFiles(workbench, "Open files as the present state", {
    "b.yaml": Buffer.from(windows(rest.join("---\n")), "utf16le"),
    "a.yaml": Buffer.from(windows(first)),
  });
  await openFiles(workbench, "Open files as the change", {
    "change.yaml": Buffer.from(windows(change), "utf16le"),
  });
  await eventually(() => workbench.pods("deleted"), ["billing-pg-2"]);
  assert.equal(await workbench.text("Present state"), state);
  assert.equal(await workbench.text("Change"), change);
});

pageTest(
  "a dropped file replaces that editor's text; a stray or huge one changes nothing",
  async (workbench) => {
    const { change } = example("scale-out");
    await drop(workbench, workbench.editor("Change"), change);
    await eventually(() => workbench.text("Change"), change);

    await drop(workbench, workbench.region("Pod map"), "kind: Pod");
    await eventually(() => workbench.notice(), /Drop files on one of the editors/);
    await drop(workbench, workbench.editor("Change"), 64 * 1024 * 1024 + 1);
    await eventually(() => workbench.notice(), /more than the 64 MiB/);
    assert.equal(await workbench.text("Change"), change);
  },
);
