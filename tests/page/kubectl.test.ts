import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseAllDocuments } from "yaml";
import { Sandbox } from "../../sandbox/index.ts";
import { example, EXAMPLES } from "./site.ts";
import { eventually, pageTest } from "./support.ts";

pageTest(
  "the kubectl command exports, from a real API server, a state that gives the same picture",
  async (workbench) => {
    await workbench.chooseExample(EXAMPLES["sharded-redis"]);
    const picture = await workbench.tiles();
    await workbench.button("From kubectl").click();
    await workbench.button("Copy command").click();
    await workbench.dialog.getByText("Copied").waitFor();
    const command = await workbench.clipboard();
    await workbench.closeDialog();

    const sandbox = await Sandbox.start();
    try {
      await sandbox.createNamespace("prod");
      for (const document of parseAllDocuments(example("sharded-redis").state)) {
        const object = document.toJS();
        await (object.status ? sandbox.client.createWithStatus(object) : sandbox.client.create(object));
      }
      const { status, stderr } = await sandbox.spawn("sh", [
        "-ec",
        `cd "$1"\n${command}`,
        "sh",
        sandbox.folder,
      ]).exited;
      assert.equal(status, 0, stderr);
      await workbench.paste("Present state", "");
      await eventually(() => workbench.verdict(), "Cannot plan this text");
      await workbench.paste("Present state", readFileSync(join(sandbox.folder, "state.yaml"), "utf8"));
    } finally {
      await sandbox.stop();
    }
    await eventually(() => workbench.verdict(), /^Accepted/);
    assert.deepEqual(await workbench.tiles(), picture);
  },
);

pageTest("a name that a shell would interpret never reaches the command", async (workbench) => {
  await workbench.button("From kubectl").click();
  await workbench.dialog.getByLabel("Cluster", { exact: true }).fill("shop; echo $(id)");
  assert.match(await workbench.dialog.getByRole("alert").innerText(), /only lower-case letters/);
  assert.equal(await workbench.button("Copy command").count(), 0);
});
