import type { ComponentMap, Goal, Plan } from "podplan";

/**
 * What the user has decided for a pod or a shard. One that is `passed` goes only because of the count,
 * and is named so that it does not take the place of one that is replaced.
 */
export type Decision = "remove" | "replace" | "keep" | "restore" | "passed";

/** Which pods and shards a component is to have. Whatever is not here is left to the planner. */
export interface Scale {
  readonly replicas: number;
  readonly shards: number | undefined;
  readonly templates: Readonly<Record<string, number>>;
  readonly decisions: ReadonlyMap<string, Decision>;
}

/** What the user has chosen for one component. The rest stays as it was typed. */
export interface ComponentChoices extends Pick<Goal, "cpu" | "memory" | "switchover"> {
  readonly scale?: Scale;
  readonly storage?: Readonly<Record<string, string>>;
}

/** What the user has chosen for a Cluster. */
export interface Choices extends Pick<Goal, "keepDisks" | "as"> {
  readonly components: ReadonlyMap<string, ComponentChoices>;
}

export const sizeOf = ({ instances }: ComponentMap["counts"], template: string): number =>
  instances.find(({ name }) => name === template)?.replicas ?? 0;

export function decide(scale: Scale, names: readonly string[], decision: Decision | undefined): Scale {
  const decisions = new Map(scale.decisions);
  for (const name of names) {
    if (decision) decisions.set(name, decision);
    else decisions.delete(name);
  }
  return { ...scale, decisions };
}

export const decided = ({ decisions }: Scale, ...wanted: Decision[]): string[] =>
  [...decisions].filter(([, decision]) => wanted.includes(decision)).map(([name]) => name);

/** A typed switchover is a choice from the start, since it is a step of its own. */
export function choicesIn(typed: Plan | undefined): Choices {
  const switches = (typed?.components ?? []).flatMap(({ name, switchover }) =>
    switchover ? [[name, { switchover: switchover.to ?? true }] as const] : [],
  );
  return { components: new Map(switches) };
}

/** What a typed change says of a component: its counts, and the pods and shards that it names. */
export function scaleIn(typed: Plan | undefined, present: ComponentMap): Scale {
  const { counts, workloads, offlineShards } =
    typed?.map?.components.find(({ name }) => name === present.name) ?? present;
  const { create = [], delete: gone = [] } = typed?.components.find(({ name }) => name === present.name) ?? {};
  const decisions = new Map<string, Decision>();
  const templates: Record<string, number> = Object.create(null);

  for (const { name } of [...present.counts.instances, ...counts.instances]) {
    const isAsBefore = present.counts.instances.some((had) => had.name === name && had.replicas === sizeOf(counts, name));
    if (!isAsBefore || [...create, ...gone].some(({ template }) => template === name))
      templates[name] = sizeOf(counts, name);
  }
  const successors = create.filter(({ reason }) => reason === "replacement").map(({ template }) => template);
  for (const { name, template, reason } of gone) {
    if (reason === "taken-offline") decisions.set(name, takeOne(successors, template) ? "replace" : "remove");
  }
  for (const { name, reason } of create) if (reason === "brought-online") decisions.set(name, "restore");

  const newShards = workloads.flatMap(({ fate, count, shardTemplate }) =>
    fate === "created" ? Array<string>(count).fill(shardTemplate) : [],
  );
  for (const { name, fate, shardTemplate } of workloads) {
    if (fate === "deleted" && offlineShards.includes(name))
      decisions.set(name, takeOne(newShards, shardTemplate) ? "replace" : "remove");
  }
  return { replicas: counts.replicas, shards: counts.shards, templates, decisions };
}

function takeOne(items: string[], item: string): boolean {
  return items.includes(item) && items.splice(items.indexOf(item), 1).length > 0;
}

/** Whether a scale leaves a component as it is. */
export function isIdle(scale: Scale, { counts }: ComponentMap): boolean {
  const hasSize = ([template, size]: [string, number]) =>
    counts.instances.some(({ name, replicas }) => name === template && replicas === size);
  return (
    scale.replicas === counts.replicas &&
    scale.shards === counts.shards &&
    Object.entries(scale.templates).every(hasSize) &&
    decided(scale, "keep").length === scale.decisions.size
  );
}

export function goalOf({ scale, ...others }: ComponentChoices): Goal {
  if (!scale) return others;
  return {
    ...others,
    replicas: scale.replicas,
    shards: scale.shards,
    templates: { ...scale.templates },
    remove: decided(scale, "remove", "passed"),
    replace: decided(scale, "replace"),
    keep: decided(scale, "keep"),
    restore: decided(scale, "restore"),
  };
}
