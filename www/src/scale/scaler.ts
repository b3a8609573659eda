import type { ComponentMap, Diagnostic } from "podplan";
import { findPod, type Pod } from "../map/pods.ts";
import type { Scene } from "../result/scene.ts";
import type { Amendment } from "./amendment.ts";
import { type Choices, type ComponentChoices, decide, type Scale, scaleIn, sizeOf } from "./choices.ts";
import { podMoves, resize, shardMoves, spare } from "./moves.ts";

export interface Action {
  readonly label: string;
  run(): void;
}

/** Turns what the user does on the map into choices. Each changes one choice, and leaves the others. */
export class Scaler {
  readonly #scene: Scene;
  readonly #amendment: Amendment;
  readonly #onChoose: (choices: Choices) => void;

  constructor(scene: Scene, amendment: Amendment, onChoose: (choices: Choices) => void) {
    this.#scene = scene;
    this.#amendment = amendment;
    this.#onChoose = onChoose;
  }

  setReplicas(component: ComponentMap, replicas: number): void {
    const scale = { ...this.#scale(component), replicas };
    const growth = component.counts.shards === undefined ? replicas - component.counts.replicas : 0;
    this.#choose(component, { scale: spare(scale, growth) });
  }

  setTemplate(component: ComponentMap, template: string, size: number): void {
    const scale = resize(this.#scale(component), component, template, size - sizeOf(component.counts, template));
    this.#choose(component, { scale });
  }

  setShards(component: ComponentMap, shards: number): void {
    const scale = { ...this.#scale(component), shards };
    this.#choose(component, { scale: spare(scale, shards - (component.counts.shards ?? 0)) });
  }

  setResource(component: ComponentMap, resource: "cpu" | "memory", amount: string): void {
    this.#choose(component, { [resource]: amount });
  }

  setStorage(component: ComponentMap, claim: string, size: string): void {
    this.#choose(component, { storage: { ...this.#chosen(component).storage, [claim]: size } });
  }

  /** Whether the user has asked for this pod, or its shard, to stay. */
  keeps({ name, workload, component }: Pod): boolean {
    const decisions = this.#chosen(component).scale?.decisions;
    return [name, workload.name].some((each) => decisions?.get(each) === "keep");
  }

  actionsFor(pod: Pod): Action[] {
    const { name, component, workload } = pod;
    if (component.fate !== "kept") return [];
    const going = this.#planned(component)?.delete.map((other) => other.name) ?? [];
    const scale = this.#scale(component);
    const moves = component.counts.shards === undefined ? podMoves(pod, scale, going) : shardMoves(pod, scale);
    const actions = Object.entries(moves).map(([label, next]) => this.#action(label, component, { scale: next }));

    const leader = workload.observed.find((other) => other.leader);
    if (this.#chosen(component).switchover === name)
      return [...actions, this.#action("Do not switch over", component, { switchover: undefined })];
    if (pod.fate === "kept" && leader && leader.name !== name)
      return [...actions, this.#action("Make it the leader", component, { switchover: name })];
    return actions;
  }

  /** The choices that avoid a hazard of the plan on the screen. */
  remediesFor({ remedy, pods }: Diagnostic): Action[] {
    if (remedy === "keep-disks") return [this.#forAll("Keep the disks", { keepDisks: true })];
    if (remedy === "edit-cluster") return [this.#forAll("Edit the Cluster instead", { as: "patch" })];
    const { present, map } = this.#scene;
    const name = remedy && present && findPod(present, pods[0] ?? "")?.component.name;
    const component = map?.components.find((each) => each.name === name);
    if (!component) return [];
    const scale = this.#scale(component);
    if (remedy === "restore") return [this.#action("Bring it back", component, { scale: decide(scale, pods, "restore") })];
    if (remedy === "keep-leader") {
      const keep = this.#action("Keep the leader", component, { scale: decide(scale, pods, "keep") });
      const canSwitch = this.#planned(component)?.availability?.switchoverDefined && component.counts.shards === undefined;
      return canSwitch ? [keep, this.#action("Switch over first", component, { scale, switchover: true })] : [keep];
    }
    const observed = component.workloads.flatMap((workload) => workload.observed);
    const unready = observed.filter(({ ready }) => ready === false).map((pod) => pod.name);
    const label = unready.length > 1 ? "Remove the unready pods" : "Remove the unready pod";
    return unready.length > 0 ? [this.#action(label, component, { scale: decide(scale, unready, "remove") })] : [];
  }

  #planned(component: ComponentMap) {
    return this.#scene.plan?.components.find(({ name }) => name === component.name);
  }

  #chosen({ name }: { name: string }): ComponentChoices {
    return this.#amendment.choices.components.get(name) ?? {};
  }

  #scale(component: ComponentMap): Scale {
    const present = this.#scene.present?.components.find(({ name }) => name === component.name) ?? component;
    return this.#chosen(component).scale ?? scaleIn(this.#amendment.typed?.plan, present);
  }

  #choose(component: ComponentMap, choice: ComponentChoices): void {
    const { choices } = this.#amendment;
    const next = { ...this.#chosen(component), ...choice };
    // A pod that is to go cannot take the lead.
    const decision = next.scale?.decisions.get(String(next.switchover));
    if (decision && decision !== "keep") next.switchover = undefined;
    this.#onChoose({ ...choices, components: new Map(choices.components).set(component.name, next) });
  }

  #action(label: string, component: ComponentMap, choice: ComponentChoices): Action {
    return { label, run: () => this.#choose(component, choice) };
  }

  /** A choice of how the whole change is made, which concerns every component that it changes. */
  #forAll(label: string, choice: Omit<Choices, "components">): Action {
    const run = () => {
      const components = new Map(this.#amendment.choices.components);
      for (const component of this.#scene.map?.components ?? []) {
        if (component.fate === "kept" && this.#planned(component))
          components.set(component.name, { ...this.#chosen(component), scale: this.#scale(component) });
      }
      this.#onChoose({ ...this.#amendment.choices, ...choice, components });
    };
    return { label, run };
  }
}
