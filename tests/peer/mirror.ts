// A watched copy of the objects of every Cluster, and the history of what came and went.

import { NAMESPACE } from './clusters.ts';
import { typeOf } from './release.ts';

const KINDS = ['Cluster', 'Component', 'InstanceSet', 'PersistentVolumeClaim', 'Pod', 'OpsRequest'];

export const ROLE = 'kubeblocks.io/role';

const clusterOf = ({ kind, metadata, spec }) =>
  kind === 'Cluster' ? metadata.name : (spec?.clusterName ?? metadata.labels?.['app.kubernetes.io/instance']);

export const componentOf = ({ metadata }) => metadata.labels?.['apps.kubeblocks.io/component-name'];

export const sizeOf = (claim) => claim.spec.resources.requests.storage;

export const hasEnded = (status) => ['Succeed', 'Failed', 'Cancelled', 'Aborted'].includes(status?.phase);

const isCurrent = ({ metadata, status }) => !metadata.deletionTimestamp && status?.observedGeneration === metadata.generation;

/** On 1.0 a stopped Component does not take up its new spec until it starts. */
const isStopped = ({ spec, status }) => spec.stop && status?.phase === 'Stopped';

export const isReady = ({ metadata, status }) =>
  !metadata.deletionTimestamp && status?.conditions?.some(({ type, status }) => type === 'Ready' && status === 'True');

export const runsItsImages = ({ spec, status }) => spec.containers.every(({ image }, at) => status.containerStatuses?.[at]?.image === image);

/** What counts as a step forward. A controller that is stuck may rewrite its messages for ever. */
const progressOf = (object) => {
  const { metadata, status } = object;
  const marks = [metadata.uid, metadata.generation, metadata.deletionTimestamp, metadata.finalizers, metadata.labels?.[ROLE]];
  return JSON.stringify([...marks, status?.phase, status?.observedGeneration, status?.capacity, status?.progress, isReady(object)]);
};

/** What is known of one Cluster. */
class View {
  #objects = new Map();
  /** Every change seen, oldest first, as `{ change, object }`. */
  history = [];
  movedAt = Date.now();

  record(change, object) {
    const key = `${object.kind}/${object.metadata.name}`;
    if (change !== 'MODIFIED' || progressOf(object) !== progressOf(this.#objects.get(key))) this.movedAt = Date.now();
    if (change === 'DELETED') this.#objects.delete(key);
    else this.#objects.set(key, object);
    this.history.push({ change, object });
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

  /** Whether KubeBlocks itself reports every level as having the spec that it was last given. */
  get settled() {
    const components = this.all('Component');
    const workloads = this.all('InstanceSet');
    const pods = this.all('Pod');
    const wanted = components.reduce((sum, { spec }) => sum + (spec.stop ? 0 : spec.replicas), 0);
    return (
      this.cluster !== undefined &&
      [this.cluster, ...components].every((object) => isStopped(object) || (isCurrent(object) && ['Running', 'Stopped'].includes(object.status.phase))) &&
      workloads.every(isCurrent) &&
      pods.length === wanted &&
      pods.every((pod) => isReady(pod) && runsItsImages(pod)) &&
      this.#claimsAreSettled
    );
  }

  /** Whether nothing is left of the Cluster but the claims that it keeps. */
  get gone() {
    return this.all().every(({ kind }) => kind === 'PersistentVolumeClaim' || kind === 'OpsRequest') && this.#claimsAreSettled;
  }

  get #claimsAreSettled() {
    return this.all('PersistentVolumeClaim').every((claim) => !claim.metadata.deletionTimestamp && claim.status.capacity?.storage === sizeOf(claim));
  }
}

export class Mirror {
  #views = new Map();

  /** `onChange(change, object, view)` hears of each change after the mirror holds it. */
  static async start(client, onChange) {
    const mirror = new Mirror();
    for (const kind of KINDS) {
      await client.watch(typeOf(kind), NAMESPACE, (change, object) => {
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
