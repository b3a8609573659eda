// One Cluster on the stage. Each change made to it is watched to its end and becomes a recording.

import { ignoring } from '../../sandbox/index.ts';
import { picker } from './chance.ts';
import { NAMESPACE, QUEUE, request } from './clusters.ts';
import { hasEnded, isReady } from './mirror.ts';
import { isOrdered, observe, timesScaled, trackedPods } from './observation.ts';
import { RELEASE, typeOf } from './release.ts';

const REFUSED = [400, 422];

export class Scene {
  /** The number of the next change. */
  step = 0;
  /** The last recording. */
  last;

  constructor(stage, view, group, onRecording) {
    const { name } = view.cluster.metadata;
    Object.assign(this, { stage, view, group, onRecording, name, client: stage.client, pick: picker(name) });
  }

  get spec() {
    return this.view.cluster.spec;
  }

  /** Whether a later change would meet no Cluster, or a request that never leaves the queue. */
  get isOver() {
    return this.last?.kind === 'delete' || this.view.all('OpsRequest').some(({ status }) => !hasEnded(status));
  }

  /** `spec` is that of a HorizontalScaling request, unless it names another type. */
  request(spec) {
    const change = request(`${this.name}-step${this.step}`, this.name, undefined, spec);
    return this.#record('request', change, () => this.client.create(change));
  }

  /** `alter` changes a copy of the stored spec in place. */
  edit(alter) {
    const spec = structuredClone(this.spec);
    alter(spec);
    return this.#record('edit', { ...this.#reference, spec }, () => this.client.patch(this.#reference, NAMESPACE, this.name, { spec }));
  }

  delete() {
    return this.#record('delete', this.#reference, () => this.client.delete(this.#reference, NAMESPACE, this.name).then(() => true));
  }

  /** Makes a pod unready, and waits until KubeBlocks knows. */
  async sicken(pod) {
    await this.stage.kubelet.sicken(this.view.get('Pod', pod));
    await this.#afterSetting(() => !isReady(this.view.get('Pod', pod)));
  }

  async elect(pod) {
    await this.stage.kubelet.elect(this.view.get('Pod', pod), this.view);
    await this.#afterSetting(() => this.view.settled);
  }

  /** Grows one claim by hand, past its template. */
  async growClaim(claim, storage) {
    await this.client.patch('PersistentVolumeClaim', NAMESPACE, claim, { spec: { resources: { requests: { storage } } } });
    await this.#afterSetting(() => this.view.get('PersistentVolumeClaim', claim).status.capacity.storage === storage);
  }

  #afterSetting(isSet) {
    return this.stage.untilStill(this.view, isSet);
  }

  get #reference() {
    return { ...typeOf('Cluster'), metadata: { name: this.name, namespace: NAMESPACE } };
  }

  /** The Cluster's objects, the definitions that they or the change lead to, and the storage classes. */
  #state(change) {
    const own = ['Cluster', 'Component', 'InstanceSet', 'PersistentVolumeClaim', 'Pod'].flatMap((kind) => this.view.all(kind));
    const namedIn = (objects) => {
      const text = JSON.stringify(objects.map(({ spec }) => spec));
      return this.stage.definitions.filter(({ metadata }) => text.includes(`"${metadata.name}"`));
    };
    const specs = [change, ...own.filter(({ kind }) => kind === 'Cluster' || kind === 'Component')];
    const layouts = namedIn(specs).filter(({ kind }) => kind !== 'ComponentDefinition');
    const versions = this.stage.definitions.filter(({ kind }) => kind === 'ComponentVersion');
    return [...own, ...namedIn([...specs, ...layouts, ...namedIn(layouts)]), ...this.stage.storageClasses, ...versions];
  }

  async #record(kind, change, submit) {
    const { view } = this;
    const { cluster } = view;
    const state = this.#state(change);
    const start = view.history.length;
    const stored = Boolean(await submit().catch(ignoring(...REFUSED)));

    const ownRequest = () => (kind === 'request' ? view.get('OpsRequest', change.metadata.name) : undefined);
    const isFinished = {
      request: () => hasEnded(ownRequest()?.status) && view.settled && !view.cluster.metadata.annotations?.[QUEUE],
      edit: () => view.settled,
      delete: () => view.gone,
    };
    const cameToRest = !stored || (await this.stage.untilStill(view, isFinished[kind]));

    const history = view.history.slice(start);
    const { status, metadata } = ownRequest() ?? {};
    const observed = {
      stored,
      cameToRest,
      request: status?.phase ?? null,
      cluster: view.cluster?.status.phase ?? null,
      ...observe(state, view.all(), history),
      spec: view.cluster?.spec ?? null,
      timesScaled: timesScaled(cluster, history),
      ...(metadata && { tracked: trackedPods(status), requestLabels: metadata.labels ?? {} }),
    };
    const id = `${RELEASE}/${this.group}/${this.name}-${this.step++}`;
    this.last = { id, release: RELEASE, kind, state, change, observed, ordered: isOrdered(state, view.all(), observed) };
    // The copy leaves out what is undefined, as the wire did.
    this.onRecording(JSON.parse(JSON.stringify(this.last)), view);
  }
}
