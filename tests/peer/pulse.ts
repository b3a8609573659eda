// Tells a Cluster that lies still from a machine that is busy. A beat is a small job for every controller, and
// their queues are first in, first out, so whatever was due before a beat began has had its turn when it ends.

import { setTimeout as sleep } from 'node:timers/promises';
import { waitFor } from '../../sandbox/index.ts';
import { NAMESPACE, cluster, db, request } from './clusters.ts';
import { hasEnded } from './mirror.ts';

const PAUSE_MS = 1500;
const spec = (replicas) => db({ replicas, volumeClaimTemplates: undefined });

export class Pulse {
  /** When each finished beat began. */
  #beats = [];
  #current;

  static async start(stage) {
    return Object.assign(new Pulse(), { stage, view: await stage.launch(cluster('pulse', spec(1))) });
  }

  beatsSince(time) {
    return this.#beats.filter((began) => began > time).length;
  }

  /** Resolves at the end of the beat under way, or of a new one. */
  next() {
    return (this.#current ??= this.#beat().finally(() => (this.#current = undefined)));
  }

  async #beat() {
    await sleep(PAUSE_MS);
    const began = Date.now();
    await Promise.all([this.#scale(), this.#failRequest(), this.#collectGarbage()]);
    this.#beats.push(began);
  }

  async #scale() {
    const { stage, view } = this;
    const replicas = 3 - view.all('Pod').length;
    await stage.client.patch(view.cluster, NAMESPACE, 'pulse', { spec: spec(replicas) });
    await stage.until(view, 'to beat', () => view.all('Pod').length === replicas && view.settled);
  }

  async #failRequest() {
    const { stage } = this;
    const { metadata } = await stage.client.create(request(`pulse-${this.#beats.length}`, 'none', [{ componentName: 'db', shards: 1 }]));
    const view = stage.mirror.of('none');
    await stage.until(view, 'to fail a request', () => hasEnded(view.get('OpsRequest', metadata.name)?.status));
  }

  async #collectGarbage() {
    const { client } = this.stage;
    const type = { apiVersion: 'v1', kind: 'ConfigMap' };
    const { metadata: { name, uid } } = await client.create({ ...type, metadata: { name: 'pulse', namespace: NAMESPACE } });
    await client.create({ ...type, metadata: { name: 'garbage', namespace: NAMESPACE, ownerReferences: [{ ...type, name, uid }] } });
    await client.delete(type, NAMESPACE, name);
    await waitFor('the garbage collector', async () => !(await client.find(type, NAMESPACE, 'garbage')), { intervalMs: 500 });
  }
}
