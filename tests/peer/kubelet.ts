// Stands in for the scheduler, the kubelet, the volume provisioner and the database's role probe.
// It knows nothing of how KubeBlocks changes a Cluster.

import { ignoring } from '../../sandbox/index.ts';
import { NAMESPACE } from './clusters.ts';
import { ROLE, componentOf, runsItsImages, sizeOf } from './mirror.ts';

/** No such Node is registered, and no pod gets an address, so neither the API server nor KubeBlocks has anything to dial. */
const NODE = 'stand-in';

export class Kubelet {
  /** Clusters whose new pods stay pending until `release`. */
  #held = new Set();
  /** The uids of pods that fail their readiness probe. */
  #sick = new Set();
  /** The name of each workload's leader. It keeps the role through a restart. */
  #leaders = new Map();
  /** The work under way on each object, so that its writes take turns. */
  #turns = new Map();
  #done = new Set();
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

  /** Makes this pod unready for as long as it lives. */
  sicken(pod) {
    this.#sick.add(pod.metadata.uid);
    return this.#report(pod);
  }

  async elect(pod, view) {
    const workload = workloadOf(pod, view);
    const former = view.get('Pod', this.#leaders.get(workload.metadata.uid));
    this.#leaders.set(workload.metadata.uid, pod.metadata.name);
    for (const each of [former, pod].filter(Boolean)) await this.#label(each, workload);
  }

  notice(change, object, view) {
    const { kind, metadata } = object;
    if (kind === 'InstanceSet' && change === 'MODIFIED') this.#replaceLostLeader(object, view);
    if (change === 'DELETED') return;
    if (kind === 'PersistentVolumeClaim') this.#once(object, sizeOf(object), () => this.#provision(object));
    if (kind !== 'Pod') return;
    if (metadata.deletionTimestamp) this.#once(object, 'end', () => this.#end(object));
    else if (!this.#held.has(view)) {
      this.#once(object, 'start', () => this.#start(object, view));
      if (!runsItsImages(object)) this.#once(object, metadata.generation, () => this.#report(object));
    }
  }

  #once({ metadata: { uid } }, step, work) {
    if (this.#done.has(`${uid}/${step}`)) return;
    this.#done.add(`${uid}/${step}`);
    const turn = (this.#turns.get(uid) ?? Promise.resolve())
      .then(work)
      .catch(ignoring(404, 409))
      .catch((error) => this.errors.push(error))
      .finally(() => this.#turns.get(uid) === turn && this.#turns.delete(uid));
    this.#turns.set(uid, turn);
  }

  async #provision({ kind, metadata: { name, uid }, spec }) {
    if (!spec.volumeName) await this.client.patch(kind, NAMESPACE, name, { spec: { volumeName: `pv-${uid}` } }).catch(ignoring(422));
    await this.client.patchStatus(kind, NAMESPACE, name, { phase: 'Bound', accessModes: spec.accessModes, capacity: spec.resources.requests });
  }

  async #start(pod, view) {
    const { name } = pod.metadata;
    // Only a pod on a node terminates gracefully, and holds its claims until then.
    const binding = { apiVersion: 'v1', kind: 'Binding', metadata: { name }, target: { name: NODE } };
    await this.client.request('POST', `${await this.client.path('Pod', NAMESPACE, name)}/binding`, { body: binding });
    const workload = workloadOf(pod, view);
    if (!workload?.spec.roles?.length) return;
    if (!this.#leaders.has(workload.metadata.uid)) this.#leaders.set(workload.metadata.uid, name);
    await this.#label(pod, workload);
  }

  #label({ metadata: { name } }, workload) {
    const labels = { [ROLE]: this.#leaders.get(workload.metadata.uid) === name ? 'leader' : 'follower' };
    return this.client.patch('Pod', NAMESPACE, name, { metadata: { labels } });
  }

  #replaceLostLeader(workload, view) {
    const leader = this.#leaders.get(workload.metadata.uid);
    const members = Object.keys(workload.status?.updateRevisions ?? {}).sort();
    if (!leader || members.length === 0 || members.includes(leader)) return;
    this.#leaders.set(workload.metadata.uid, members[0]);
    const heir = view.get('Pod', members[0]);
    if (heir) this.#once(heir, `succeed ${leader}/${workload.metadata.generation}`, () => this.#label(heir, workload));
  }

  #report({ metadata: { name, uid }, spec }) {
    const ready = !this.#sick.has(uid);
    const now = new Date().toISOString();
    const condition = (type, holds) => ({ type, status: holds ? 'True' : 'False', lastTransitionTime: now });
    const statuses = (containers, state) => containers?.map(({ name, image }) => ({ name, image, imageID: image, ready, restartCount: 0, state }));
    return this.client.patchStatus('Pod', NAMESPACE, name, {
      phase: 'Running',
      conditions: [condition('PodScheduled', true), condition('Initialized', true), condition('ContainersReady', ready), condition('Ready', ready)],
      initContainerStatuses: statuses(spec.initContainers, { terminated: { exitCode: 0 } }),
      containerStatuses: statuses(spec.containers, { running: { startedAt: now } }),
    });
  }

  /** Deletes this very pod, never a later one of the same name. */
  async #end({ metadata: { name, uid } }) {
    const body = { gracePeriodSeconds: 0, preconditions: { uid } };
    await this.client.request('DELETE', await this.client.path('Pod', NAMESPACE, name), { body });
  }
}

const workloadOf = (pod, view) => view.all('InstanceSet').find((workload) => componentOf(workload) === componentOf(pod));
