// Stands in for the parts of Kubernetes that an API server lacks: the scheduler and kubelet, the volume
// provisioner and the garbage collector. It knows nothing of scaling.

import { ignoring } from '../../sandbox/index.ts';
import { NAMESPACE } from './clusters.ts';
import { isReady } from './mirror.ts';

const ROLE = 'kubeblocks.io/role';
/** No such Node is ever registered, so the API server has no kubelet to dial. */
const NODE = 'stand-in';

export class Kubelet {
  /** Clusters whose new pods stay pending until `release`. */
  #held = new Set();
  #started = new Set();
  errors = [];

  constructor(client) {
    this.client = client;
  }

  hold(view) {
    this.#held.add(view);
  }

  release(view) {
    this.#held.delete(view);
    for (const pod of view.all('Pod')) this.notice('MODIFIED', pod, view);
  }

  notice(change, object, view) {
    this.#act(change, object, view)
      .catch(ignoring(404, 409))
      .catch((error) => this.errors.push(error));
  }

  async #act(change, object, view) {
    const { kind, metadata } = object;
    if (change === 'DELETED') return this.#collectDependents(object, view);
    if (kind === 'PersistentVolumeClaim' && change === 'ADDED') return this.#bind(object);
    if (kind !== 'Pod') return undefined;
    if (metadata.deletionTimestamp) return this.#delete(object, { gracePeriodSeconds: 0 });
    if (isReady(object) || this.#held.has(view) || this.#started.has(metadata.uid)) return undefined;
    this.#started.add(metadata.uid);
    return this.#run(object, view);
  }

  #bind({ kind, metadata, spec }) {
    const status = { phase: 'Bound', accessModes: spec.accessModes, capacity: spec.resources.requests };
    return this.client.patchStatus(kind, NAMESPACE, metadata.name, status);
  }

  async #run({ metadata: { name }, spec }, view) {
    // Only a pod on a node terminates gracefully.
    const binding = { apiVersion: 'v1', kind: 'Binding', metadata: { name }, target: { name: NODE } };
    await this.client.request('POST', `${await this.client.path('Pod', NAMESPACE, name)}/binding`, { body: binding });
    const now = new Date().toISOString();
    await this.client.patchStatus('Pod', NAMESPACE, name, {
      phase: 'Running',
      podIP: '127.0.0.1',
      conditions: ['PodScheduled', 'Initialized', 'ContainersReady', 'Ready'].map((type) => ({
        type,
        status: 'True',
        lastTransitionTime: now,
      })),
      containerStatuses: spec.containers.map(({ name, image }) => ({
        name,
        image,
        imageID: image,
        ready: true,
        restartCount: 0,
        state: { running: { startedAt: now } },
      })),
    });
    // What the role probe in the pod would report.
    if (view.cluster.spec.componentSpecs?.[0].componentDef === 'voting') {
      const labels = { [ROLE]: name.endsWith('-db-0') ? 'leader' : 'follower' };
      await this.client.patch('Pod', NAMESPACE, name, { metadata: { labels } });
    }
  }

  async #collectDependents(owner, view) {
    for (const { kind, metadata } of view.all()) {
      const isOwned = ({ ownerReferences }) => ownerReferences?.some(({ uid }) => uid === owner.metadata.uid);
      if (!isOwned(metadata)) continue;
      // The mirror may not have seen yet that the owner let go of it.
      const fresh = await this.client.find(kind, NAMESPACE, metadata.name);
      if (fresh && isOwned(fresh.metadata)) await this.#delete(fresh);
    }
  }

  /** Deletes this very object, never a later one of the same name. */
  async #delete({ kind, metadata: { name, uid } }, options) {
    const body = { ...options, preconditions: { uid } };
    await this.client.request('DELETE', await this.client.path(kind, NAMESPACE, name), { body });
  }
}
