import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { audit, convert, renderMarkdown } from "podplan";
import { PODPLAN_BIN, ROOT } from "../../sandbox/index.ts";

const examples = join(ROOT, "examples/manifests");

for (const example of readdirSync(examples).filter((name) => !name.endsWith(".md"))) {
  const cwd = join(examples, example);
  const files = readdirSync(cwd).map((name) => ({ name, text: readFileSync(join(cwd, name), "utf8") }));
  const run = (...args) => spawnSync(PODPLAN_BIN, [...args, "-f", "."], { cwd, encoding: "utf8" });

  test(`JavaScript and the command write the same Markdown, conversion and audit for ${example}`, () => {
    const { ok, markdown } = renderMarkdown(files, { deny: ["deletes-leader"] });
    const { status, stdout } = run("plan", "-o", "markdown", "--deny", "deletes-leader");
    assert.deepEqual({ ok, markdown }, { ok: status === 0, markdown: stdout });
    assert.deepEqual(convert(files), JSON.parse(run("convert", "-o", "json").stdout));
    assert.deepEqual(audit(files, { release: "main" }), JSON.parse(run("audit", "-o", "json", "--release", "main").stdout));
  });
}

test("bad input and bad options are answers, not exceptions", () => {
  for (const call of [audit, convert, renderMarkdown]) {
    for (const [answer, code] of [
      [call("kind: ["), "invalid-syntax"],
      [call(42), "unreadable-input"],
      [call("kind: Secret", { eahc: true }), "invalid-option"],
    ]) {
      assert.deepEqual([answer.version, answer.ok, answer.diagnostics[0].code], [1, false, code]);
    }
  }
});
