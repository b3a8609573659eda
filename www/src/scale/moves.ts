import type { ComponentMap } from "podplan";
import { findPod, type Pod } from "../map/pods.ts";
import { decide, decided, type Scale, sizeOf } from "./choices.ts";

/** The scales that the user can go on to, by the label of their button. Each stands where its opposite did. */
export type Moves = Record<string, Scale>;

/** Changes the size of one template, or of the default group, and the total with it. */
export function resize(scale: Scale, shown: ComponentMap, template: string, change: number): Scale {
  const sized = template ? { [template]: sizeOf(shown.counts, template) + change } : {};
  return { ...scale, replicas: scale.replicas + change, templates: { ...scale.templates, ...sized } };
}

/** A higher count spares first what was to go only because of the count. */
export function spare(scale: Scale, growth: number): Scale {
  return decide(scale, decided(scale, "passed").slice(0, Math.max(growth, 0)), undefined);
}

function replace(scale: Scale, name: string, going: readonly string[]): Scale {
  const passed = going.filter((other) => !scale.decisions.has(other));
  return decide(decide(scale, passed, "passed"), [name], "replace");
}

/** Without its successor, the last that was replaced is simply removed. */
function withoutSuccessor(scale: Scale, isPeer: (name: string) => boolean): Scale {
  return decide(scale, decided(scale, "replace").filter(isPeer).slice(-1), "remove");
}

const release = (scale: Scale, name: string, label: string): Moves =>
  scale.decisions.get(name) === "keep" ? { [label]: decide(scale, [name], undefined) } : {};

/** For a pod of a plain component. `going` are the pods that the plan on the screen deletes. */
export function podMoves({ name, fate, group, component }: Pod, scale: Scale, going: readonly string[]): Moves {
  const resized = (next: Scale, change: number) => resize(next, component, group.template, change);
  const isPeer = (other: string) => findPod({ components: [component] }, other)?.group === group;
  const decision = scale.decisions.get(name);
  switch (fate) {
    case "kept":
      return {
        Remove: resized(decide(scale, [name], "remove"), -1),
        Replace: resized(replace(scale, name, going.filter(isPeer)), 0),
        ...release(scale, name, "Stop keeping"),
      };
    case "deleted":
      return { Keep: resized(decide(scale, [name], "keep"), decision === "replace" ? 0 : 1) };
    case "offline":
      return { "Bring back": resized(decide(scale, [name], "restore"), 1) };
    case "created":
      return decision === "restore"
        ? { "Leave offline": resized(decide(scale, [name], undefined), -1) }
        : { "Create one fewer": resized(withoutSuccessor(scale, isPeer), -1) };
  }
}

/** For a pod of a sharding: what can be done with its shard, and then with the pod. */
export function shardMoves(pod: Pod, scale: Scale): Moves {
  const { workload, component } = pod;
  const { name } = workload;
  const counted = (next: Scale, change: number) => ({ ...next, shards: (scale.shards ?? 0) + change });
  const peers = component.workloads.filter(({ named, shardTemplate }) => named && shardTemplate === workload.shardTemplate);
  if (workload.fate === "created") {
    const isPeer = (other: string) => peers.some((peer) => peer.name === other);
    return { "Create one shard fewer": counted(withoutSuccessor(scale, isPeer), -1) };
  }
  if (!workload.named) return {};
  if (workload.fate === "deleted")
    return { "Keep shard": counted(decide(scale, [name], "keep"), scale.decisions.get(name) === "replace" ? 0 : 1) };

  const emptied = decide(scale, [...scale.decisions.keys()].filter((other) => other.startsWith(`${name}-`)), undefined);
  const going = peers.filter(({ fate }) => fate === "deleted").map((peer) => peer.name);
  return {
    "Remove shard": counted(decide(emptied, [name], "remove"), -1),
    "Replace shard": replace(emptied, name, going),
    ...movesWithinShard(pod, scale),
    ...release(scale, name, "Stop keeping the shard"),
    ...release(scale, pod.name, "Stop keeping"),
  };
}

/** These leave the counts alone, which are those of every shard. */
function movesWithinShard({ name, fate }: Pod, scale: Scale): Moves {
  switch (fate) {
    case "kept":
      return { Replace: decide(scale, [name], "replace") };
    case "deleted":
      return { Keep: decide(scale, [name], "keep") };
    case "offline":
      return { "Bring back": decide(scale, [name], "restore") };
    case "created":
      return scale.decisions.has(name) ? { "Leave offline": decide(scale, [name], undefined) } : {};
  }
}
