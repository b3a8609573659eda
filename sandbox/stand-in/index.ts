/**
 * A STAND-IN for KubeBlocks' workload and restore controllers and for the kubelet. It is not
 * KubeBlocks and runs no database: it only makes the objects and statuses that a scaling request is
 * judged by. It is no part of the podplan binary or the npm package.
 *
 * It does not bind claims, run lifecycle actions, stop Clusters or collect garbage. It takes the names
 * of pods, claims and shards from podplan's planner, so only `tests/peer` shows that they are right.
 */
import { setTimeout as sleep } from "node:timers/promises";
import { ApiError, type Client, type Watch, ignoring } from "../client.ts";
import type { KindName, KubeObject } from "../kinds.ts";
import { INSTANCE, type Restore } from "./objects.ts";
import { type Fault, Pass } from "./pass.ts";

export interface StandInOptions {
  /** How long a pod takes to become ready, and a restore to finish. */
  delayMs?: number;
  /** An InstanceSet with more pods than this stores its revisions compressed. */
  compressAbove?: number;
  log?: (line: string) => void;
}

export interface Happening {
  change: "created" | "deleted";
  kind: KindName;
  namespace: string;
  name: string;
}

/** In place of a pod's name: every Restore in the namespace. */
export const RESTORES = "restores";

const RETRY_MS = 500;

export class StandIn {
  /** Everything that it has created or deleted, in order. */
  readonly history: Happening[] = [];
  readonly #client: Client;
  readonly #options: Required<StandInOptions>;
  readonly #faults = new Map<string, Fault>();
  readonly #clusters = new Map<string, Set<string>>();
  /** The Clusters being worked on, and whether each needs another pass. */
  readonly #busy = new Map<string, { again: boolean }>();
  #watches: Watch[] = [];
  #isStopped = false;

  private constructor(client: Client, { delayMs = 0, compressAbove = 1024, log = () => {} }: StandInOptions) {
    this.#client = client;
    this.#options = { delayMs, compressAbove, log };
  }

  /** Starts looking after the Clusters of every namespace. */
  static async start({ client }: { client: Client }, options: StandInOptions = {}): Promise<StandIn> {
    const standIn = new StandIn(client, options);
    const wakeOwner = ({ metadata }: KubeObject) =>
      standIn.#wake(metadata.namespace, metadata.labels?.[INSTANCE]);
    const generations = new Map<string | undefined, number | undefined>();
    standIn.#watches = await Promise.all([
      client.watch("Cluster", "", (change, { metadata: { namespace, name, uid, generation } }) => {
        if (change === "DELETED" || generations.get(uid) !== generation) standIn.#wake(namespace, name);
        generations.set(uid, generation);
      }),
      client.watch("Pod", "", (change, pod) => change === "DELETED" && wakeOwner(pod)),
      client.watch("Restore", "", (change, restore) => change === "ADDED" && wakeOwner(restore)),
    ]);
    return standIn;
  }

  /** Freezes a pod (or `RESTORES`): a new one does not become ready, and an old one does not go. */
  hold(namespace: string, name: string): void {
    this.#setFault(namespace, name, "hold");
  }

  /** Makes a pod (or `RESTORES`) fail, now or once it exists. */
  fail(namespace: string, name: string): void {
    this.#setFault(namespace, name, "fail");
  }

  /** Undoes `hold` or `fail`. */
  release(namespace: string, name: string): void {
    this.#setFault(namespace, name, undefined);
  }

  stop(): void {
    this.#isStopped = true;
    for (const watch of this.#watches) watch.stop();
  }

  #setFault(namespace: string, name: string, fault: Fault | undefined): void {
    if (fault) this.#faults.set(`${namespace}/${name}`, fault);
    else this.#faults.delete(`${namespace}/${name}`);
    for (const cluster of this.#clusters.get(namespace) ?? []) this.#wake(namespace, cluster);
  }

  #wake(namespace: string | undefined, cluster: string | undefined): void {
    if (!namespace || !cluster) return;
    this.#clusters.set(namespace, (this.#clusters.get(namespace) ?? new Set<string>()).add(cluster));
    const running = this.#busy.get(`${namespace}/${cluster}`);
    if (running) running.again = true;
    else void this.#work(namespace, cluster);
  }

  async #work(namespace: string, cluster: string): Promise<void> {
    const { delayMs, compressAbove, log } = this.#options;
    const turn = { again: true };
    this.#busy.set(`${namespace}/${cluster}`, turn);
    const faultOf = (name: string) => this.#faults.get(`${namespace}/${name}`);
    const note = (change: Happening["change"], kind: KindName, name: string) => {
      this.history.push({ change, kind, namespace, name });
      log(`${change} ${kind} ${namespace}/${name}`);
    };
    let complaint = "";
    while (turn.again && !this.#isStopped) {
      turn.again = false;
      try {
        await this.#restore(namespace, cluster, faultOf(RESTORES));
        const pass = new Pass({ client: this.#client, namespace, compressAbove, faultOf, note }, cluster);
        await pass.run();
        if (pass.hasStartedPods) turn.again = await sleep(delayMs, true);
      } catch (error) {
        const isConflict = error instanceof ApiError && error.status === 409;
        if (!isConflict && complaint !== String(error))
          log(`Cluster ${namespace}/${cluster}: ${(complaint = String(error))}`);
        // Unreferenced, so that a test which forgets `stop` still ends.
        turn.again = await sleep(isConflict ? 0 : RETRY_MS, true, { ref: false });
      }
    }
    this.#busy.delete(`${namespace}/${cluster}`);
  }

  /** Makes the claims of each unfinished Restore, and then ends it unless it is held. */
  async #restore(namespace: string, cluster: string, fault: Fault | undefined): Promise<void> {
    const restores = await this.#client.list<Restore>("Restore", namespace, {
      labelSelector: `${INSTANCE}=${cluster}`,
    });
    for (const { metadata, spec, status } of restores) {
      if (status?.phase === "Completed" || status?.phase === "Failed") continue;
      const { templates = [], startingIndex = 0 } = spec?.prepareDataConfig?.volumeClaimsTemplate ?? {};
      for (const { metadata: claim, volumeClaimSpec } of templates) {
        const named = { ...claim, namespace, name: `${claim.name}-${startingIndex}` };
        const object = {
          apiVersion: "v1",
          kind: "PersistentVolumeClaim",
          metadata: named,
          spec: volumeClaimSpec,
        };
        await this.#client.create(object).catch(ignoring(409));
      }
      await sleep(this.#options.delayMs);
      const phase = fault ? { hold: "Running", fail: "Failed" }[fault] : "Completed";
      await this.#client.patchStatus("Restore", namespace, metadata.name, { phase });
      this.#options.log(`Restore ${namespace}/${metadata.name} is ${phase}`);
    }
  }
}
