import assert from "node:assert/strict";
import { test } from "node:test";
import { LIMIT_CASES, runCapped } from "./limit-cases.ts";

const skip = process.platform !== "linux" && "only Linux enforces the memory cap";

for (const limit of LIMIT_CASES) {
  test(`in 1 GiB, ${limit.name} gives ${limit.code ?? "a plan"}`, { skip }, () => {
    const { status, stderr, code } = runCapped(limit);
    assert.deepEqual({ status, stderr, code }, { status: limit.status, stderr: "", code: limit.code });
  });
}
