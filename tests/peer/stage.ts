// An API server with KubeBlocks, Kubernetes' garbage collector and the kubelet stand-in on it.

import assert from 'node:assert/strict';
import { ROOT, Sandbox, ignoring, startController, waitFor } from '../../sandbox/index.ts';
import { NAMESPACE, TAKEN, request } from './clusters.ts';
import { definitions, storageClasses } from './definitions.ts';
import { Kubelet } from './kubelet.ts';
import { managerCrds, startCollector, startManager } from './manager.ts';
import { Mirror } from './mirror.ts';
import { Pulse } from './pulse.ts';
import { RELEASE, SHARDINGS, typeOf } from './release.ts';

export const FENCE = `${ROOT}deploy/fence.yaml`;

/** How long a Cluster must lie still, in time and in beats of the pulse, to be at rest and to be stuck. */
const AT_REST = { ms: 2000, beats: 1 };
const STUCK = { ms: 25_000, beats: 4 };
/** A Cluster that still moves after this many beats never stops. */
const RESTLESS_BEATS = 80;

const describe = (view) => view.all().map(({ kind, metadata, status }) => `${kind} ${metadata.name} ${status?.phase ?? ''}`).join('\n');

export class Stage {
  /** `mode` is that of podplan's controller, which does not run without one. */
  static async start(mode) {
    const stage = new Stage();
    stage.mode = mode;
    stage.sandbox = await Sandbox.start({ crds: managerCrds(), audit: mode === 'fenced', protectClaims: true });
    try {
      await stage.#setUp(mode);
    } catch (error) {
      // Servers left running would keep the test file from ending.
      await stage.sandbox.stop();
      throw error;
    }
    return stage;
  }

  async #setUp(mode) {
    this.client = this.sandbox.client;
    this.kubelet = new Kubelet(this.client);
    this.mirror = await Mirror.start(this.client, (...change) => this.kubelet.notice(...change));
    this.fields = await this.#readFields();
    [this.manager] = await Promise.all([startManager(this.sandbox, { operations: mode !== 'exclusive' }), startCollector(this.sandbox)]);
    await this.#define();
    if (mode === 'fenced') {
      await this.sandbox.kubectl(['create', '-f', FENCE]);
      await this.untilFence(true);
    }
    if (mode) this.controller = await startController(this.sandbox, ['--mode', mode, '--release', RELEASE, '--allow-untested-release']);
    this.pulse = await Pulse.start(this);
  }

  /** The fields that this release has on a component, an instance template (`instances.`) and a sharding (`shardings.`). */
  async #readFields() {
    const { spec } = await this.client.get('CustomResourceDefinition', '', 'clusters.apps.kubeblocks.io');
    const cluster = spec.versions.find(({ storage }) => storage).schema.openAPIV3Schema.properties.spec.properties;
    const names = (list, prefix = '') => Object.keys(list?.items.properties ?? {}).map((name) => prefix + name);
    const { instances } = cluster.componentSpecs.items.properties;
    return new Set([...names(cluster.componentSpecs), ...names(instances, 'instances.'), ...names(cluster[SHARDINGS], 'shardings.')]);
  }

  async #define() {
    const trimmed = (object) => ({ ...object, metadata: { ...object.metadata, managedFields: undefined } });
    this.storageClasses = await Promise.all(storageClasses.map(async (each) => trimmed(await this.client.create(each))));
    this.definitions = [];
    for (const definition of definitions) {
      const { name } = (await this.client.create(definition)).metadata;
      const available = async () => {
        const stored = await this.client.get(definition, '', name);
        assert.equal(stored.status?.phase, 'Available', stored.status?.message);
        return trimmed(stored);
      };
      this.definitions.push(await waitFor(`the definition ${name}`, available));
    }
  }

  /** A policy takes a moment to come into force, and to lapse. */
  async untilFence(holds) {
    await this.client.create(request('probe', 'none', undefined)).catch(ignoring(409));
    const label = { metadata: { labels: { [TAKEN]: 'HorizontalScaling' } } };
    const passes = () => this.client.patch('OpsRequest', NAMESPACE, 'probe', label, { dryRun: 'All' }).catch(ignoring(422));
    await waitFor('the fence', async () => !(await passes()) === holds);
  }

  /** Whether the release has every field of this Cluster. */
  async accepts(cluster) {
    return Boolean(await this.client.create(cluster, { dryRun: 'All', fieldValidation: 'Strict' }).catch(ignoring(400, 422)));
  }

  /** Creates a Cluster and returns its view once KubeBlocks has it running. */
  async launch(cluster) {
    const view = this.mirror.of(cluster.metadata.name);
    await this.client.create(cluster);
    await this.until(view, 'to run', () => view.settled);
    return view;
  }

  /** Deletes a Cluster that is stuck, which the manager would go on working at. */
  async discard(view) {
    const { name } = view.cluster.metadata;
    for (const each of view.all('OpsRequest')) await this.client.delete(each, NAMESPACE, each.metadata.name);
    await this.client.patch(typeOf('Cluster'), NAMESPACE, name, { spec: { terminationPolicy: 'Delete' } }).catch(ignoring(404));
    await this.client.delete(typeOf('Cluster'), NAMESPACE, name);
  }

  /** Waits on the mirror. A timeout says where the Cluster and its requests stood. */
  async until(view, what, probe) {
    await waitFor(what, () => !this.manager.running || probe(), { intervalMs: 250, timeoutMs: 600_000 }).catch((cause) => {
      throw new Error(`timed out waiting ${what}\n${describe(view)}`, { cause });
    });
    assert.ok(this.manager.running, `the manager exited: ${this.manager.stderr.slice(-3000)}`);
  }

  untilPhase(view, request, phase) {
    return this.until(view, `for ${request} to be ${phase}`, () => view.get('OpsRequest', request)?.status?.phase === phase);
  }

  /** Waits until the Cluster lies still while the controllers answer, and returns whether it `isFinished()` then. */
  async untilStill(view, isFinished) {
    const start = Date.now();
    const stillFor = ({ ms, beats }) => {
      const since = Math.max(start, view.movedAt);
      return Date.now() - since > ms && this.pulse.beatsSince(since) >= beats;
    };
    while (!stillFor(isFinished() ? AT_REST : STUCK)) {
      assert.ok(this.pulse.beatsSince(start) < RESTLESS_BEATS, `it never lay still\n${describe(view)}`);
      if (!this.mode && stillFor(AT_REST)) await this.#remindOfRequests(view);
      await this.pulse.next();
    }
    return Boolean(isFinished());
  }

  /** KubeBlocks tells a request of its workload through a queue that the pulse does not pass, and that lags under load. */
  async #remindOfRequests(view) {
    const touch = { metadata: { annotations: { 'podplan.io/reminded': new Date().toISOString() } } };
    for (const each of view.all('OpsRequest')) {
      if (each.status?.phase === 'Running') await this.client.patch(each, NAMESPACE, each.metadata.name, touch);
    }
  }

  async stop() {
    const errors = [...this.kubelet.errors];
    await this.sandbox.stop();
    assert.deepEqual(errors, []);
  }
}
