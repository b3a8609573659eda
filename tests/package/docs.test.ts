import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as podplan from "podplan";
import { ROOT, projectWithTarball, run } from "./support.ts";

const page = (name) => readFileSync(join(ROOT, "docs", name), "utf8");
const cwd = await projectWithTarball({});
cpSync(join(ROOT, "examples"), join(cwd, "examples"), { recursive: true });

test("each example of the guide to embedding prints what the guide shows", async () => {
  const text = page("guides/embed.md");
  const examples = [...text.matchAll(/```js\n([^]*?)```\n\n```text\n([^]*?)```/g)];
  assert.equal(examples.length, text.match(/```js\n/g).length);
  for (const [, code, output] of examples) {
    const file = code.includes("require(") ? "example.cjs" : "example.mjs";
    writeFileSync(join(cwd, file), code);
    assert.equal(await run("node", [file], { cwd, env: { FORCE_COLOR: "0" } }), output);
  }
});

test("the JavaScript page lists exactly the package's functions", () => {
  const listed = [...page("reference/javascript.md").matchAll(/^\| `(\w+)\(/gm)].map((match) => match[1]);
  const exported = Object.keys(podplan).filter((name) => !/^(default$|init|__)/.test(name));
  assert.deepEqual(listed.sort(), exported.sort());
});

test("the example script finds that the primary would go, and prints a request that keeps it", async () => {
  const output = await run("node", ["examples/safe-scale-in.mjs"], { cwd });
  assert.match(output, /^- billing-pg-2\nwarning\[deletes-leader\][^]*onlineInstancesToOffline:\s+- billing-pg-1\n/);
});

test("make knows every command of the development page", async () => {
  const commands = [...page("development.md").matchAll(/`(make [^`]+)`/g)].map((match) => match[1]);
  assert.ok(commands.length > 0);
  for (const command of commands) await run("bash", ["-c", `${command} --dry-run`], { cwd: ROOT });
});
