import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { WASM, freshInstance, rounded } from "./measure.ts";
import { BY_COUNT, BY_NAME, cluster, request } from "./workload.ts";

const CALLS = Number(process.argv[2] ?? 1_000_000);
const STEP = CALLS / 5;

console.log(`.wasm: ${rounded(WASM.length / 1000)} KB, ${rounded(gzipSync(WASM).length / 1000)} KB gzip (limit: 650)`);

const cyclic: object[] = [];
cyclic.push(cyclic);
// Every way out of a call: accepted from objects and from text, refused, malformed, and thrown at.
const inputs = [
  [cluster(3), request(BY_COUNT)],
  JSON.stringify([cluster(3), request(BY_NAME)]),
  [cluster(3), request({ replicaChanges: 9 })],
  "kind: [unclosed",
  cyclic,
];

const { plan, memoryBytes } = await freshInstance();
assert.deepEqual(inputs.map((input) => plan(input).ok), [true, true, false, false, false]);
assert.ok(gc, "run Node with --expose-gc");

const rows = [];
for (let calls = STEP; calls <= CALLS; calls += STEP) {
  for (let call = 0; call < STEP; call += inputs.length) inputs.forEach((input) => plan(input));
  gc();
  const { heapUsed, rss } = process.memoryUsage();
  rows.push({
    calls,
    "WASM memory (KB)": Math.round(memoryBytes() / 1000),
    "JavaScript heap (KB)": Math.round(heapUsed / 1000),
    "resident (KB)": Math.round(rss / 1000),
  });
}
console.table(rows);
