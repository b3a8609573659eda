import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { plan, renderMarkdown } from "podplan";
import { parse, stringify } from "yaml";
import { example, EXAMPLES } from "./site.ts";
import { eventually, pageTest, request } from "./support.ts";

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
  assert.match(await workbench.dialog.getByRole("alert").innerText(), /Argo CD manages Cluster maps/);
  await workbench.closeDialog();

  await workbench.paste("Change", `${change}    - name: proxy\n      componentDef: postgresql-16\n      replicas: 1\n`);
  await workbench.button("Export").click();
  await workbench.button("Request").click();
  assert.match(await workbench.dialog.innerText(), /No request has the effect of this edit/);
});

pageTest("a refused change is not offered, and an accepted one comes without its neighbours", async (workbench) => {
  const [grow, shrink] = [{ scaleOut: { replicaChanges: 1 } }, { scaleIn: { replicaChanges: 9 } }].map((entry, index) =>
    request({ componentName: "mysql", ...entry }, `change-${index}`),
  );
  await workbench.paste("Change", `${shrink}---\n${grow}`);
  for (const format of ["Request", "Cluster patch"])
    assert.match(await workbench.exported(format), /^Request change-1 is refused, so there is nothing to apply/);
  await workbench.button("Request change-0").click();
  assert.equal(await workbench.exported("Request"), grow);

  const secret = { apiVersion: "v1", kind: "Secret", metadata: { name: "password" } };
  await workbench.paste("Change", stringify({ apiVersion: "v1", kind: "List", items: [secret, parse(grow)] }));
  assert.deepEqual(parse(await workbench.exported("Request")), parse(grow));
});

pageTest("a patch comes with its own command, its release and the warning about that", async (workbench) => {
  await workbench.chooseExample(EXAMPLES["sharded-redis"]);
  await workbench.act("cache-shard-b2x-0", "Remove shard");
  await workbench.button("Export").click();
  const text = await workbench.dialog.innerText();
  assert.match(text, /kubectl patch clusters\.apps\.kubeblocks\.io cache -n prod --type merge/);
  assert.match(text, /planned for KubeBlocks 1\.1\S+, which is only assumed/);
  assert.match(await workbench.dialog.getByRole("alert").innerText(), /newest stable release, drops/);
});
