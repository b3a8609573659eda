import { freshInstance, rounded, timePlan } from "./measure.ts";
import { BY_COUNT, cluster, clusterWithPods, request } from "./workload.ts";

const times = (count: number, make: (index: number) => object) => Array.from({ length: count }, (_, index) => make(index));

/** What grows, its smaller size, the ratio to stay under, and the input of a size. */
const AXES: [string, number, number, (size: number) => object[]][] = [
  ["replicas, 80 offline", 1638, 1.5, (size) => [cluster(size, 80), request(BY_COUNT)]],
  ["documents", 500, 12, (size) => times(size / 2, (i) => [cluster(3, 0, `c${i}`), request(BY_COUNT, `r${i}`, `c${i}`)]).flat()],
  ["pods", 1000, 12, (size) => [...clusterWithPods(size), request(BY_COUNT)]],
  ["offline names", 5000, 12, (size) => [cluster(16_384, size), request(BY_COUNT)]],
  ["chained changes", 100, 12, (size) => [cluster(16_384, 0), ...times(size, (i) => request(BY_COUNT, `r${i}`))]],
];

async function measure(input: object[]): Promise<{ ms: number; kb: number }> {
  const { plan, memoryBytes } = await freshInstance();
  const before = memoryBytes();
  plan(input);
  return { ms: timePlan(input) / 1000, kb: (memoryBytes() - before) / 1000 };
}

const rows = [];
for (const [grows, size, target, input] of AXES) {
  const small = await measure(input(size));
  const large = await measure(input(size * 10));
  rows.push({
    grows,
    size: `${size} → ${size * 10}`,
    ms: `${rounded(small.ms, 3)} → ${rounded(large.ms, 3)}`,
    "time ×": rounded(large.ms / small.ms, 2),
    "WASM memory (KB)": `${Math.round(small.kb)} → ${Math.round(large.kb)}`,
    "memory ×": rounded(large.kb / small.kb, 2),
    "target ×": target,
  });
}
console.log("plan() in Node, at ten times the input");
console.table(rows);
