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

export function findPod(map: Pick<ClusterMap, "components">, id: string): Pod | undefined {
  for (const component of map.components) {
    for (const workload of component.workloads) {
      const name = workload.named ? id : id.slice(0, -workloadId(workload).length - 1);
      for (const group of workload.groups) {
        const ordinal = ordinalIn(group, name);
        if (ordinal === undefined) continue;
        const run = group.runs.find(holds(ordinal));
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
  /** The shardings in which pods without known names restart, and whether all of those do. */
  const withUnnamedRestarts = new Map<string, boolean>();
  const successors = new Set(plan?.components.map(({ switchover }) => switchover?.to));
  // A rebuilt pod's claim is both deleted and created, and the graver counts.
  const all = claimsOf(plan).toReversed();
  const claims = new Map(all.filter(({ unnamed }) => !unnamed).map((claim) => [claim.name, claim]));
  const claimsOfPods = new Map<string, typeof all>();
  for (const claim of claims.values()) claimsOfPods.set(claim.pod, [claim, ...(claimsOfPods.get(claim.pod) ?? [])]);
  const unnamedClaims = all.filter(({ unnamed }) => unnamed);
  for (const component of plan?.components ?? []) {
    for (const { name, why } of [...component.create, ...component.delete]) reasons.set(name, why);
    for (const pod of component.restart) restarts.set(pod.name, pod);
    const unnamed = component.totals.podsRestarted - component.restart.length;
    if (unnamed === 0) continue;
    const workloads = plan?.map?.components.find(({ name }) => name === component.name)?.workloads ?? [];
    withUnnamedRestarts.set(component.name, unnamed === countPods(workloads.filter(({ named }) => !named)).kept);
  }
  const diagnostics = plan?.diagnostics.filter(({ severity }) => severity !== "note") ?? [];
  const flagged = new Set(diagnostics.flatMap(({ pods }) => pods));
  return { reasons, restarts, withUnnamedRestarts, successors, claims, claimsOfPods, unnamedClaims, diagnostics, flagged };
}

export type PlanIndex = ReturnType<typeof indexPlan>;

export type ShownFate = Fate | "restarted" | "missing";

const holds = (ordinal: number) => (run: { first: number; last: number }) => run.first <= ordinal && ordinal <= run.last;

export const isMissing = ({ group, ordinal }: Pod): boolean => group.missing.some(holds(ordinal));

/** The map says only that a pod stays; the plan says whether it restarts. */
export function shownFate(pod: Pod, index: PlanIndex): ShownFate {
  if (pod.fate !== "kept") return pod.fate;
  const restarts = pod.workload.named ? index.restarts.has(pod.name) : index.withUnnamedRestarts.get(pod.component.name);
  return restarts ? "restarted" : isMissing(pod) ? "missing" : "kept";
}

/** What can become of the claims of a pod that comes, goes or stays. */
const CLAIM_FATES: Readonly<Record<Fate, readonly string[]>> = {
  created: ["created"],
  deleted: ["deleted", "retained"],
  kept: ["resized"],
  offline: [],
};

/** A pod's claims. Those of an offline name are not known to exist, so it has none here. */
export function disksOf({ name: pod, group, ordinal, fate, workload, component }: Pod, index: PlanIndex) {
  const counted = workload.named ? [] : index.unnamedClaims.filter(({ name }) => name === component.name);
  const [likely, ...others] = counted.filter(({ word }) => CLAIM_FATES[fate].includes(word));
  // Totals tell the fate of an unnamed claim only if all that could have it do.
  const isCertain = others.length === 0 && (fate !== "kept" || group.disks.length === 1);
  const own = (fate === "offline" ? [] : group.disks).map(({ prefix, size, existing }) => {
    const name = `${prefix}${ordinal}`;
    const planned = index.claims.get(name);
    return {
      name,
      size: planned?.size ?? formatSize(existing.find(holds(ordinal))?.size ?? size),
      fate: (planned ?? (isCertain ? likely : undefined))?.word,
    };
  });
  // A claim can outlive its template, and still goes with its pod.
  const leftovers = (index.claimsOfPods.get(pod) ?? []).filter(({ name }) => own.every((disk) => disk.name !== name));
  return [...own, ...leftovers.map(({ name, size, word }) => ({ name, size, fate: word }))];
}
