/** What a process costs, as the kernel accounts for it and GNU time reports it. */
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";

export interface Usage {
  /** User and system time. */
  seconds: number;
  /** The peak resident set. */
  megabytes: number;
  /** The end of what it printed. */
  output: string;
}

/** To put before a command. `usageIn` reads what it adds to standard error. */
export const TIMED = ["time", "-f", "%U %S %M"] as const;

export function usageIn({ status, stdout, stderr }: { status: number | null; stdout: string; stderr: string }): Usage {
  assert.equal(status, 0, stderr);
  const [user = NaN, system = NaN, kibibytes = NaN] = (stderr.trim().split("\n").at(-1) ?? "").split(" ").map(Number);
  return { seconds: user + system, megabytes: (kibibytes * 1024) / 1e6, output: stdout.slice(-1000) };
}

export function run(...command: string[]): Usage {
  const [time, ...flags] = TIMED;
  return usageIn(spawnSync(time, [...flags, ...command], { encoding: "utf8", maxBuffer: 1 << 30 }));
}

/** The median run of each, by time. They take turns, so that a busy machine slows them alike. */
export function medians<Name extends string>(rounds: number, contenders: Record<Name, () => Usage>): Record<Name, Usage> {
  const entries = Object.entries<() => Usage>(contenders);
  const runs = Array.from({ length: rounds }, () => entries.map(([, once]) => once()));
  const median = (index: number) => runs.flatMap((round) => round[index] ?? []).sort((a, b) => a.seconds - b.seconds)[rounds >> 1];
  return Object.fromEntries(entries.map(([name], index) => [name, median(index)])) as Record<Name, Usage>;
}

export const seconds = (usage: Usage) => `${usage.seconds.toFixed(2)} s`;
export const megabytes = (count: number) => `${count.toFixed(0)} MB`;
export const times = (ratio: number) => `${ratio.toFixed(ratio < 1 ? 2 : 1)}×`;
export const row = (...cells: string[]) => console.log(`| ${cells.join(" | ")} |`);
