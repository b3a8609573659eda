import { isDeepStrictEqual } from "node:util";
import type { Client } from "../client.ts";
import { API_VERSIONS, type Fields, type KindName, type KubeObject } from "../kinds.ts";
import { type WantedPod, type WantedWorkload, layoutOf } from "./layout.ts";
import {
  COMPONENT,
  type Cluster,
  type ComponentSpec,
  type Definition,
  INSTANCE,
  type Pod,
  ROLE,
  type Role,
  type Workload,
  pick,
} from "./objects.ts";
import { IMAGE, type LivePod, type PodState, componentStatus, instanceSetStatus, podStatus } from "./statuses.ts";

export type Fault = "hold" | "fail";

export interface Surroundings {
  client: Client;
  namespace: string;
  compressAbove: number;
  faultOf(name: string): Fault | undefined;
  note(change: "created" | "deleted", kind: KindName, name: string): void;
}

const POD_SPEC = { containers: [{ name: "main", image: IMAGE }] };
const SCALING_FIELDS = ["replicas", "instances", "offlineInstances", "ordinals", "flatInstanceOrdinal"];
const RETENTION = "persistentVolumeClaimRetentionPolicy";
const COMPONENT_FIELDS = [...SCALING_FIELDS, RETENTION, "volumeClaimTemplates", "labels", "schedulingPolicy"];
/** On a pod: the claims that go when it does. */
const CLAIMS = "stand-in.podplan.io/claims";

function stateOf({ status }: Pod): PodState {
  if (status?.phase === "Running") return "ready";
  return status && "containerStatuses" in status ? "failing" : "starting";
}

function phaseOf(phases: string[]): string {
  return ["Failed", "Updating"].find((phase) => phases.includes(phase)) ?? "Running";
}

/** One look at one Cluster, which takes its objects a step closer to its spec. */
export class Pass {
  /** Whether a pod was made, which becomes ready on a later pass. */
  hasStartedPods = false;
  readonly #client: Client;
  readonly #namespace: string;

  constructor(
    readonly surroundings: Surroundings,
    readonly clusterName: string,
  ) {
    this.#client = surroundings.client;
    this.#namespace = surroundings.namespace;
  }

  async run(): Promise<void> {
    const ofCluster = <T extends KubeObject<Fields, Fields>>(kind: KindName) =>
      this.#client.list<T>(kind, this.#namespace, { labelSelector: `${INSTANCE}=${this.clusterName}` });
    const [cluster, components, sets, pods] = await Promise.all([
      this.#client.find<Cluster>("Cluster", this.#namespace, this.clusterName),
      ofCluster<Workload>("Component"),
      ofCluster<Workload>("InstanceSet"),
      ofCluster<Pod>("Pod"),
    ]);
    const podsOf = (labels?: Record<string, string>) =>
      pods.filter(({ metadata }) => metadata.labels?.[COMPONENT] === labels?.[COMPONENT]);
    const layout = cluster ? layoutOf(cluster, components, sets) : [];

    const phases = new Map<WantedWorkload, string>();
    for (const wanted of layout) {
      const own = ({ metadata }: Workload) => metadata.name === wanted.name;
      phases.set(
        wanted,
        await this.#keep(wanted, components.find(own), sets.find(own), podsOf(wanted.labels)),
      );
    }
    for (const { metadata, spec } of components) {
      if (layout.some(({ name }) => name === metadata.name)) continue;
      const retention = (spec as ComponentSpec | undefined)?.[RETENTION]?.whenDeleted;
      const staying = await this.#removePods(podsOf(metadata.labels), retention);
      if (staying.length > 0) continue;
      await this.#delete("InstanceSet", metadata.name);
      await this.#delete("Component", metadata.name);
    }
    if (cluster) await this.#reportCluster(cluster, phases);
  }

  /** Returns the workload's phase. */
  async #keep(
    wanted: WantedWorkload,
    oldComponent?: Workload,
    oldSet?: Workload,
    pods: Pod[] = [],
  ): Promise<string> {
    const { spec, labels } = wanted;
    const definition = spec.componentDef
      ? await this.#client.find<Definition>("ComponentDefinition", "", spec.componentDef)
      : undefined;
    const roles = definition?.spec?.roles ?? [];
    const component = await this.#ensure("Component", wanted, oldComponent, {
      compDef: spec.componentDef ?? "",
      replicas: wanted.pods.length,
      ...pick(spec, COMPONENT_FIELDS),
    });
    const set = await this.#ensure("InstanceSet", wanted, oldSet, {
      selector: { matchLabels: labels },
      template: { spec: POD_SPEC },
      ...pick(spec, [...SCALING_FIELDS, RETENTION]),
      ...(roles.length > 0 && { roles }),
    });

    const names = new Set(wanted.pods.map(({ name }) => name));
    const surplus = pods.filter(({ metadata }) => !names.has(metadata.name));
    const staying = await this.#removePods(surplus, spec[RETENTION]?.whenScaled);
    const live: LivePod[] = staying.map((pod) => ({
      name: pod.metadata.name,
      state: stateOf(pod),
      role: pod.metadata.labels?.[ROLE],
    }));
    const taken = new Set(
      [...staying, ...pods.filter((pod) => !surplus.includes(pod))].map((pod) => pod.metadata.labels?.[ROLE]),
    );
    for (const pod of wanted.pods) {
      const existing = pods.find(({ metadata }) => metadata.name === pod.name);
      live.push(existing ? await this.#advance(existing, roles, taken) : await this.#start(pod, labels));
    }

    await this.#report(
      set,
      instanceSetStatus(wanted, live, set.status?.conditions ?? [], this.surroundings.compressAbove),
    );
    const phases = { starting: "Updating", ready: "Running", failing: "Failed" };
    const phase = phaseOf([...live.map(({ state }) => phases[state]), ...staying.map(() => "Updating")]);
    await this.#report(component, componentStatus(phase, live, component.status?.conditions ?? []));
    return phase;
  }

  async #start({ name, template, claims }: WantedPod, shared: Record<string, string>): Promise<LivePod> {
    const labels = { ...shared, ...(template && { "apps.kubeblocks.io/instance-template": template }) };
    for (const claim of claims) {
      // It may have been restored, or retained.
      if (await this.#client.find("PersistentVolumeClaim", this.#namespace, claim.name)) continue;
      const spec = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: claim.size } } };
      const own = { "apps.kubeblocks.io/vct-name": claim.template, "apps.kubeblocks.io/pod-name": name };
      await this.#create("PersistentVolumeClaim", { name: claim.name, labels: { ...labels, ...own } }, spec);
    }
    const annotations = { [CLAIMS]: claims.map((claim) => claim.name).join() };
    await this.#create("Pod", { name, labels, annotations }, POD_SPEC);
    this.hasStartedPods = true;
    return { name, state: "starting", role: undefined };
  }

  /** Makes a pod ready or failing. The first to be ready leads; the others take the next role. */
  async #advance(pod: Pod, roles: Role[], taken: Set<string | undefined>): Promise<LivePod> {
    const { name, labels } = pod.metadata;
    const fault = this.surroundings.faultOf(name);
    let role = labels?.[ROLE];
    if (fault === "hold") return { name, state: stateOf(pod), role };
    const state = fault === "fail" ? "failing" : "ready";
    if (state !== stateOf(pod))
      await this.#client.patchStatus("Pod", this.#namespace, name, podStatus(state));
    const [leading, following = leading] = roles.toSorted(
      (a, b) => (b.updatePriority ?? 0) - (a.updatePriority ?? 0),
    );
    if (state === "ready" && !role && leading) {
      role = taken.has(leading.name) ? following?.name : leading.name;
      taken.add(role);
      await this.#client.patch("Pod", this.#namespace, name, { metadata: { labels: { [ROLE]: role } } });
    }
    return { name, state, role: state === "ready" ? role : undefined };
  }

  /** Returns those that are held. */
  async #removePods(pods: Pod[], retention: string | undefined): Promise<Pod[]> {
    const held = pods.filter(({ metadata }) => this.surroundings.faultOf(metadata.name) === "hold");
    for (const { metadata } of pods.filter((pod) => !held.includes(pod))) {
      const claims = retention === "Retain" ? [] : (metadata.annotations?.[CLAIMS]?.match(/[^,]+/g) ?? []);
      for (const claim of claims) await this.#delete("PersistentVolumeClaim", claim);
      await this.#delete("Pod", metadata.name);
    }
    return held;
  }

  async #reportCluster(cluster: Cluster, phases: Map<WantedWorkload, string>): Promise<void> {
    const status: Record<"components" | "shardings", Fields> = { components: {}, shardings: {} };
    for (const { part, isShard } of phases.keys()) {
      const phase = phaseOf([...phases].filter(([other]) => other.part === part).map(([, each]) => each));
      status[isShard ? "shardings" : "components"][part] = {
        phase,
        observedGeneration: cluster.metadata.generation,
      };
    }
    await this.#report(cluster, { phase: phaseOf([...phases.values()]), ...status });
  }

  async #ensure(
    kind: KindName,
    { name, labels }: WantedWorkload,
    old: Workload | undefined,
    spec: Fields,
  ): Promise<Workload> {
    if (!old) return this.#create(kind, { name, labels }, spec);
    const isCurrent = isDeepStrictEqual(pick(old.spec ?? {}, SCALING_FIELDS), pick(spec, SCALING_FIELDS));
    return isCurrent ? old : this.#client.replace({ ...old, spec });
  }

  async #report(object: KubeObject<unknown, Fields>, fields: Fields): Promise<void> {
    const status = { ...fields, observedGeneration: object.metadata.generation };
    if (!isDeepStrictEqual(object.status, status)) await this.#client.replaceStatus({ ...object, status });
  }

  async #create(kind: KindName, metadata: KubeObject["metadata"], spec: Fields): Promise<Workload> {
    const object = {
      apiVersion: API_VERSIONS[kind],
      kind,
      metadata: { ...metadata, namespace: this.#namespace },
      spec,
    };
    const created = await this.#client.create<Workload>(object);
    this.surroundings.note("created", kind, metadata.name);
    return created;
  }

  async #delete(kind: KindName, name: string): Promise<void> {
    await this.#client.delete(kind, this.#namespace, name);
    this.surroundings.note("deleted", kind, name);
  }
}
