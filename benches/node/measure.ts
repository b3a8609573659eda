import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { type Input, plan } from "podplan";

export const WASM = readFileSync(new URL("../../pkg/wasm/podplan_bg.wasm", import.meta.url));

const ROUNDS = 9;
const ROUND_MS = 100;

/** Microseconds for one plan: the median of several rounds, after the engine has warmed up. */
export function timePlan(input: Input): number {
  const report = plan(input);
  assert.ok(report.ok && report.plans.every(({ totals }) => totals.podsDeleted === 1), "every change removes one pod");
  const round = (duration: number) => {
    const start = performance.now();
    let calls = 0;
    do {
      plan(input);
      calls++;
    } while (performance.now() - start < duration);
    return ((performance.now() - start) * 1000) / calls;
  };
  round(5 * ROUND_MS);
  const rounds = Array.from({ length: ROUNDS }, () => round(ROUND_MS));
  return rounds.sort((a, b) => a - b)[ROUNDS >> 1] ?? NaN;
}

interface Glue {
  plan: typeof plan;
  initSync(options: { module: BufferSource }): { memory: WebAssembly.Memory };
}

let instances = 0;

/** A module of its own. Its memory never shrinks, so its size is the most that was needed. */
export async function freshInstance(): Promise<{ plan: typeof plan; memoryBytes: () => number }> {
  const glue: Glue = await import(`../../pkg/wasm/podplan.js?instance=${instances++}`);
  const { memory } = glue.initSync({ module: WASM });
  return { plan: glue.plan, memoryBytes: () => memory.buffer.byteLength };
}

export const rounded = (value: number, digits = 1): number => Number(value.toFixed(digits));
