// A script written for 0.1.0, unchanged, on today's packed package.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT, projectWithTarball, run } from "./support.ts";

const cwd = await projectWithTarball({});
cpSync(join(ROOT, "tests/data/0.1.0"), cwd, { recursive: true });

test("the first release's script still finds that the primary would go, and keeps it", async () => {
  const output = await run("node", ["safe-scale-in.mjs"], { cwd });
  assert.match(output, /^- billing-pg-2\nwarning\[deletes-leader\].*\nwarning\[deletes-volumes\][^]*onlineInstancesToOffline:\s+- billing-pg-1\n/);
});

test("every function of the first release is still there, by import and by require", async () => {
  const names = ["plan", "suggest", "validate", "status", "simulate", "convert", "derive", "phaseSets", "renderMarkdown", "redact", "init"];
  const script = `import("podplan").then((imported) => console.log(
    ${JSON.stringify(names)}.filter((name) => [imported, require("podplan")].every((module) => module[name] instanceof Function)).join()))`;
  assert.equal(await run("node", ["-e", script], { cwd }), `${names.join()}\n`);
});
