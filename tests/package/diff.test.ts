import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { diff, renderDiffMarkdown } from "podplan";
import { parse } from "yaml";
import { PODPLAN_BIN, ROOT } from "./support.ts";

const cwd = join(ROOT, "examples/pull-request");
const filesIn = (side) => readdirSync(join(cwd, side)).map((file) => ({ name: `${side}/${file}`, text: readFileSync(join(cwd, side, file), "utf8") }));
const [old, wanted] = ["old", "new"].map(filesIn);
const native = (...args) => spawnSync(PODPLAN_BIN, ["diff", ...args], { cwd, encoding: "utf8" }).stdout;

test("diff answers as the command does", () => {
  assert.deepEqual(diff(old, wanted, { deny: ["warnings"] }), JSON.parse(native("old", "new", "--deny", "warnings", "-o", "json")));
  assert.deepEqual(diff(old, []), JSON.parse(native("old", "/dev/null", "-o", "json"), (key, value) => (key === "diagnostics" ? value.filter(({ code }) => code !== "empty-input") : value)));
  assert.equal(renderDiffMarkdown(old, wanted).markdown, native("old", "new", "-o", "markdown"));
});

test("a side can be text or objects, and a fault says which side has it", () => {
  const report = diff(old.map(({ text }) => parse(text)), wanted.map(({ text }) => text).join("---\n"));
  assert.deepEqual([report.plans.length, report.plans[0].source.file, report.unchanged], [1, "<new>", 1]);
  assert.equal(diff("kind: [unclosed", wanted).diagnostics[0].source.file, "<old>");
  assert.deepEqual([diff(old, 3).ok, diff(old, 3).plans, diff(old, wanted, { denny: [] }).ok], [false, [], false]);
});
