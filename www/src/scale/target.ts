import type { ClusterMap, ComponentMap, ComponentPlan, Counts, Goal } from "podplan";

/**
 * What the user wants a component to end with. It is read back from the plan on the screen, so
 * that scaling by hand goes on from whatever is in the editor, and needs no memory of its own.
 */
export interface Target {
  readonly replicas: number;
  readonly shards: number | undefined;
  readonly templates: ReadonlyMap<string, number>;
  /** Pods or shards that go by name. */
  readonly remove: readonly string[];
  /** Offline names that come back. */
  readonly restore: readonly string[];
}

const sizesOf = ({ instances }: Counts) => new Map(instances.map(({ name, replicas }) => [name, replicas]));

export function targetOf({ counts }: ComponentMap, planned: ComponentPlan | undefined): Target {
  const named = (pods: ComponentPlan["create"] | undefined, reason: string) =>
    (pods ?? []).filter((pod) => pod.reason === reason).map(({ name }) => name);
  return {
    replicas: counts.replicas,
    shards: counts.shards,
    templates: sizesOf(counts),
    remove: [...named(planned?.delete, "taken-offline"), ...(planned?.shardChanges?.deletedNames ?? [])],
    restore: named(planned?.create, "brought-online"),
  };
}

/** Changes the size of one template, or of the default group, and the total with it. */
export function resize(target: Target, template: string, change: number): Target {
  const templates = new Map(target.templates);
  if (template) templates.set(template, (templates.get(template) ?? 0) + change);
  return { ...target, replicas: target.replicas + change, templates };
}

/** The goal that leads from the present state to a target; undefined if they are the same. */
export function goalOf(present: ClusterMap, component: ComponentMap, target: Target): Goal | undefined {
  const { replicas, shards, remove, restore } = target;
  const before = sizesOf(component.counts);
  const templates = [...target.templates].filter(([name, size]) => before.has(name) || size > 0);
  const namesPods = remove.length + restore.length > 0;
  const resizes =
    replicas !== component.counts.replicas || templates.some(([name, size]) => before.get(name) !== size);
  if (!namesPods && !resizes && shards === component.counts.shards) return undefined;
  return {
    cluster: present.cluster,
    namespace: present.namespace ?? undefined,
    component: component.name,
    replicas,
    shards,
    templates: Object.fromEntries(templates),
    remove: [...remove],
    restore: [...restore],
  };
}
