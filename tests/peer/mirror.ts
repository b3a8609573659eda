// A watched copy of the objects of every Cluster, and the history of what came and went.

import { NAMESPACE } from './clusters.ts';

const KINDS = ['Cluster', 'Component', 'InstanceSet', 'Pod', 'PersistentVolumeClaim', 'OpsRequest'];

export const clusterOf = ({ kind, metadata, spec }) =>
  kind === 'Cluster' ? metadata.name : (spec?.clusterName ?? metadata.labels?.['app.kubernetes.io/instance']);

const isCurrent = ({ metadata, status }) => !metadata.deletionTimestamp && status?.observedGeneration === metadata.generation;

export const isReady = ({ metadata, status }) =>
  !metadata.deletionTimestamp && status?.conditions?.some(({ type, status }) => type === 'Ready' && status === 'True');

/** What is known of one Cluster. */
class View {
  #objects = new Map();
  /** Every change seen, oldest first, as `{ change, object }`. */
  history = [];
  changedAt = Date.now();

  record(change, object) {
    const key = `${object.kind}/${object.metadata.name}`;
    if (change === 'DELETED') this.#objects.delete(key);
    else this.#objects.set(key, object);
    this.history.push({ change, object });
    this.changedAt = Date.now();
  }

  get(kind, name) {
    return this.#objects.get(`${kind}/${name}`);
  }

  all(kind) {
    return [...this.#objects.values()].filter((object) => !kind || object.kind === kind);
  }

  get cluster() {
    return this.all('Cluster')[0];
  }

  /** Whether KubeBlocks itself reports every level as running the spec that it was last given. */
  get settled() {
    const components = this.all('Component');
    const workloads = this.all('InstanceSet');
    const pods = this.all('Pod');
    const wanted = components.reduce((sum, { spec }) => sum + spec.replicas, 0);
    return (
      this.cluster !== undefined &&
      [this.cluster, ...components].every((object) => isCurrent(object) && object.status.phase === 'Running') &&
      workloads.length === components.length &&
      workloads.every((set) => isCurrent(set) && (set.status.readyReplicas ?? 0) === set.spec.replicas) &&
      pods.length === wanted &&
      pods.every(isReady) &&
      this.all('PersistentVolumeClaim').every(({ metadata, status }) => !metadata.deletionTimestamp && status.phase === 'Bound')
    );
  }
}

export class Mirror {
  #views = new Map();

  /** `onChange(change, object, view)` hears of each change after the mirror holds it. */
  static async start(client, onChange) {
    const mirror = new Mirror();
    for (const kind of KINDS) {
      await client.watch(kind, NAMESPACE, (change, object) => {
        delete object.metadata.managedFields;
        const view = mirror.of(clusterOf(object));
        view.record(change, object);
        onChange(change, object, view);
      });
    }
    return mirror;
  }

  of(cluster) {
    if (!this.#views.has(cluster)) this.#views.set(cluster, new View());
    return this.#views.get(cluster);
  }
}
