import { type ClusterMap, type ComponentMap, type Plan, suggest, type Suggestion } from "podplan";
import type { Pod } from "../map/pods.ts";
import { filesOf, type Workspace } from "../workspace/workspace.ts";
import { goalOf, resize, type Target, targetOf } from "./target.ts";

interface Action {
  readonly label: string;
  run(): void;
}

const without = (names: readonly string[], name: string) => names.filter((other) => other !== name);

/** A choice about one pod of a shard leaves the counts alone, which are those of every shard. */
function choicesWithinShard({ name, fate }: Pod, target: Target): Record<string, Target> {
  const { remove, restore } = target;
  if (fate === "kept") return { Replace: { ...target, remove: [...remove, name] } };
  if (fate === "offline") return { "Bring back": { ...target, restore: [...restore, name] } };
  return remove.includes(name) ? { Keep: { ...target, remove: without(remove, name) } } : {};
}

/** Turns what the user does on the map into goals, and has the planner write the change that reaches them. */
export class Scaler {
  readonly #workspace: Workspace;
  readonly #present: ClusterMap;
  readonly #plan: Plan | undefined;
  readonly #onAnswer: (suggestion: Suggestion | undefined) => void;

  /** `onAnswer` gets undefined when the user has come back to the present state. */
  constructor(
    workspace: Workspace,
    present: ClusterMap,
    plan: Plan | undefined,
    onAnswer: (suggestion: Suggestion | undefined) => void,
  ) {
    this.#workspace = workspace;
    this.#present = present;
    this.#plan = plan;
    this.#onAnswer = onAnswer;
  }

  setReplicas(component: ComponentMap, replicas: number): void {
    this.#aim(component, { ...this.#target(component), replicas });
  }

  setTemplate(component: ComponentMap, template: string, size: number): void {
    const target = this.#target(component);
    this.#aim(component, resize(target, template, size - (target.templates.get(template) ?? 0)));
  }

  /** A higher count spares the shards that were to go, rather than replacing them. */
  setShards(component: ComponentMap, shards: number): void {
    const target = this.#target(component);
    const spared = new Set(shards > (target.shards ?? 0) ? component.workloads.map(({ name }) => name) : []);
    this.#aim(component, { ...target, shards, remove: target.remove.filter((name) => !spared.has(name)) });
  }

  actionsFor(pod: Pod): Action[] {
    if (pod.component.fate !== "kept") return [];
    const choices =
      pod.component.counts.shards === undefined ? this.#podChoices(pod) : this.#shardChoices(pod);
    return Object.entries(choices).map(([label, target]) => ({
      label,
      run: () => this.#aim(pod.component, target),
    }));
  }

  /** The planner's way to write what the plan does, with one component's target changed if given. */
  suggest(changed?: { name: string; target: Target }): Suggestion | undefined {
    const goals = this.#present.components.flatMap((component) => {
      const after = this.#plan?.map?.components.find(({ name }) => name === component.name) ?? component;
      return (
        goalOf(
          this.#present,
          component,
          changed?.name === component.name ? changed.target : this.#target(after),
        ) ?? []
      );
    });
    const [first, ...others] = goals;
    const supersedes = this.#plan?.request ?? undefined;
    return first && suggest(filesOf(this.#workspace), [{ ...first, supersedes, oneStep: true }, ...others]);
  }

  #podChoices({ name, fate, group: { template, runs }, component }: Pod): Record<string, Target> {
    // Acting on one pod must not change the fate of another, so every pod that goes is named.
    const going = this.#planned(component)?.delete.map((pod) => pod.name) ?? [];
    const target = { ...this.#target(component), remove: going };
    switch (fate) {
      case "kept": {
        const replaced = { ...target, remove: [...going, name] };
        return { Remove: resize(replaced, template, -1), Replace: replaced };
      }
      case "deleted": {
        const isReplaced = runs.some((run) => run.fate === "created");
        return { Keep: resize({ ...target, remove: without(going, name) }, template, isReplaced ? 0 : 1) };
      }
      case "offline":
        return { "Bring back": resize({ ...target, restore: [...target.restore, name] }, template, 1) };
      case "created": {
        const label = target.restore.includes(name) ? "Leave offline" : "Create one fewer";
        return { [label]: resize({ ...target, restore: without(target.restore, name) }, template, -1) };
      }
    }
  }

  #shardChoices(pod: Pod): Record<string, Target> {
    const {
      workload: { name, named, fate },
      component,
    } = pod;
    const target = this.#target(component);
    const shards = target.shards ?? 0;
    if (fate === "created") return { "Create one shard fewer": { ...target, shards: shards - 1 } };
    if (!named) return {};
    if (fate === "deleted") {
      const isReplaced = component.workloads.some((workload) => workload.fate === "created");
      return {
        "Keep shard": {
          ...target,
          remove: without(target.remove, name),
          shards: isReplaced ? shards : shards + 1,
        },
      };
    }
    const replaced = { ...target, remove: [...target.remove, name] };
    return {
      ...choicesWithinShard(pod, target),
      "Remove shard": { ...replaced, shards: shards - 1 },
      "Replace shard": replaced,
    };
  }

  #planned(component: ComponentMap) {
    return this.#plan?.components.find(({ name }) => name === component.name);
  }

  #target(component: ComponentMap): Target {
    return targetOf(component, this.#planned(component));
  }

  #aim({ name }: ComponentMap, target: Target): void {
    this.#onAnswer(this.suggest({ name, target }));
  }
}
