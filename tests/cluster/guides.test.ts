// The guides that use the sandbox, followed as a reader would. In their `console sandbox` blocks, each command
// has to print what stands below it, where a line `…` is any number of lines.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { Process, ROOT } from "../../sandbox/index.ts";

const escaped = (line) => line.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

function patternOf(shown) {
  const lines = shown.split("\n").slice(0, -1);
  return new RegExp(`^${lines.map((line) => (line === "…" ? "(?:.*\n)*" : `${escaped(line)}\n`)).join("")}$`);
}

for (const name of ["check-a-change", "scale-safely", "guard-a-cluster", "run-the-controller"]) {
  test(`the commands of ${name} print what it shows`, async (t) => {
    const guide = readFileSync(join(ROOT, `docs/guides/${name}.md`), "utf8");
    const env = { WEBHOOK_FLAGS: /^make sandbox WEBHOOK_FLAGS="(.*)"$/m.exec(guide)?.[1] };
    const sandbox = new Process(process.execPath, ["--import", "tsx", "sandbox/main.ts"], { cwd: ROOT, env });
    const scratch = mkdtempSync(join(tmpdir(), "podplan-guide-"));
    t.after(() => sandbox.stop());
    t.after(() => rmSync(scratch, { recursive: true }));
    await sandbox.waitForOutput(/Ctrl-C stops/);
    const exports = sandbox.stdout.match(/export .*/g);

    const blocks = [...guide.matchAll(/```console sandbox\n([^]*?)```/g)];
    assert.ok(blocks.length > 0);
    for (const step of blocks.flatMap(([, block]) => block.split(/^\$ /m).slice(1))) {
      const [, command, shown] = /^(.*)\n([^]*)/.exec(step);
      const script = [...exports, "exec 2>&1", command.replaceAll("/tmp/", `${scratch}/`)].join("\n");
      const options = { cwd: ROOT, env: { NO_COLOR: "1", KUBECACHEDIR: scratch } };
      const { status, stdout } = await new Process("bash", ["-o", "pipefail", "-c", script], options).exited;
      assert.match(stdout.replaceAll(scratch, "/tmp"), patternOf(shown), `${command}\n${stdout}`);
      assert.equal(status, /^Error from server/m.test(shown) ? 1 : 0, `${command}\n${stdout}`);
    }
  });
}
