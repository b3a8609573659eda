import type { ClusterMap, ComponentMap, Fate, GroupMap, Plan, PodRestart, WorkloadMap } from "podplan";
import { claimsOf } from "../result/consequences.tsx";
import { formatSize } from "../ui/words.tsx";

export type FateCounts = Record<Fate, number>;

export const noPods = (): FateCounts => ({ kept: 0, created: 0, deleted: 0, offline: 0 });

export function countPods(workloads: readonly WorkloadMap[]): FateCounts {
  const counts = noPods();
  for (const { groups, count } of workloads) {
    for (const { runs } of groups) {
      for (const { first, last, fate } of runs) counts[fate] += (last - first + 1) * count;
    }
  }
  return counts;
}

/** A pod, with its place in the map. */
export interface Pod {
  readonly name: string;
  readonly ordinal: number;
  readonly fate: Fate;
  readonly group: GroupMap;
  readonly workload: WorkloadMap;
  readonly component: ComponentMap;
}

/** Sets of shards without known names share a placeholder for a name, so more is needed to tell them apart. */
export const workloadId = ({ name, named, shardTemplate, fate }: WorkloadMap): string =>
  named ? name : `${name}/${shardTemplate}/${fate}`;

/** Identifies a pod from one plan to the next: its name, where that is real. */
export const podId = ({ name, workload }: Pod): string =>
  workload.named ? name : `${name} ${workloadId(workload)}`;

/** The ordinal in a name, if it is formed like the names of this group. */
export function ordinalIn(group: GroupMap, name: string): number | undefined {
  const digits = name.startsWith(group.prefix) ? name.slice(group.prefix.length) : "";
  return /^(0|[1-9]\d*)$/.test(digits) ? Number(digits) : undefined;
}

export function findPod(map: ClusterMap, id: string): Pod | undefined {
  for (const component of map.components) {
    for (const workload of component.workloads) {
      const name = workload.named ? id : id.slice(0, -workloadId(workload).length - 1);
      for (const group of workload.groups) {
        const ordinal = ordinalIn(group, name);
        if (ordinal === undefined) continue;
        const run = group.runs.find(({ first, last }) => first <= ordinal && ordinal <= last);
        const pod = run && { name, ordinal, fate: run.fate, group, workload, component };
        if (pod && podId(pod) === id) return pod;
      }
    }
  }
  return undefined;
}

/** `wave 2, recreated for resources`. */
export const describeRestart = ({ wave, how, reason }: PodRestart): string =>
  `wave ${wave}, ${how === "recreate" ? "recreated" : "in place"} for ${reason}`;

/** What a plan says about single pods and claims, by name. */
export function indexPlan(plan: Plan | undefined) {
  const reasons = new Map<string, string>();
  const restarts = new Map<string, PodRestart>();
  const withUnnamedRestarts = new Set<string>();
  const claimFates = new Map(claimsOf(plan).map(({ name, word }) => [name, word]));
  for (const component of plan?.components ?? []) {
    for (const { name, why } of [...component.create, ...component.delete]) reasons.set(name, why);
    for (const pod of component.restart) restarts.set(pod.name, pod);
    if (component.totals.podsRestarted > component.restart.length) withUnnamedRestarts.add(component.name);
  }
  const diagnostics = plan?.diagnostics.filter(({ severity }) => severity !== "note") ?? [];
  const flagged = new Set(diagnostics.flatMap(({ pods }) => pods));
  return { reasons, restarts, withUnnamedRestarts, claimFates, diagnostics, flagged };
}

export type PlanIndex = ReturnType<typeof indexPlan>;

/** The map says only that a pod stays; the plan says whether it restarts. */
export const shownFate = ({ name, fate }: Pod, index: PlanIndex): Fate | "restarted" =>
  fate === "kept" && index.restarts.has(name) ? "restarted" : fate;

/** A pod's claims. Those of an offline name are not known to exist, so it has none here. */
export function disksOf({ group, ordinal, fate }: Pod, index: PlanIndex) {
  return (fate === "offline" ? [] : group.disks).map(({ prefix, size }) => {
    const name = `${prefix}${ordinal}`;
    return { name, size: formatSize(size), fate: index.claimFates.get(name) };
  });
}
