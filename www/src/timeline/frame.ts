import type { Fate, PodState, TimelineStep } from "podplan";

type PodProgress = TimelineStep["pods"][number];

export const LIVE_STATES: Readonly<Record<PodState, string>> = {
  absent: "absent",
  starting: "starting",
  ready: "ready",
  failed: "crashing",
  terminating: "terminating",
};

/** The simulated cluster right after one step. */
export interface Frame {
  readonly step: TimelineStep;
  /** Every pod that has changed so far. */
  readonly pods: ReadonlyMap<string, PodProgress>;
  /** The same by `liveKey`, under which one pod stands for its like in other unnamed shards. */
  readonly tiles: ReadonlyMap<string, PodProgress>;
  /** The phases that each request has been through, by its name. */
  readonly phases: ReadonlyMap<string, readonly string[]>;
}

/** Shards without known names share their pods' names, and differ in their own fate. */
export const liveKey = (pod: string, shard: Fate | undefined): string => (shard ? `${pod} ${shard}` : pod);

/** Steps hold only what changed, so a frame is the sum of those up to it. */
export function frameAt(timeline: readonly TimelineStep[], position: number): Frame | undefined {
  const step = timeline[position];
  if (!step) return undefined;
  const pods = new Map<string, PodProgress>();
  const phases = new Map<string, string[]>();
  for (const earlier of timeline.slice(0, position + 1)) {
    for (const pod of earlier.pods) pods.set(pod.name, pod);
    for (const { name, phase } of earlier.requests) {
      const seen = phases.get(name) ?? [];
      phases.set(name, seen.at(-1) === phase ? seen : [...seen, phase]);
    }
  }
  const tiles = new Map<string, PodProgress>();
  for (const pod of pods.values()) {
    const key = liveKey(pod.drawnAs?.name ?? pod.name, pod.drawnAs?.shard);
    if (tiles.get(key)?.state !== "failed") tiles.set(key, pod);
  }
  return { step, pods, tiles, phases };
}
