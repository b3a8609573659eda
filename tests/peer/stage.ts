// An API server with KubeBlocks and the kubelet stand-in on it.

import assert from 'node:assert/strict';
import { isDeepStrictEqual } from 'node:util';
import { ROOT, Sandbox, ignoring, startController, waitFor } from '../../sandbox/index.ts';
import { NAMESPACE, TAKEN, request } from './clusters.ts';
import { definitions } from './definitions.ts';
import { Kubelet } from './kubelet.ts';
import { managerCrds, startManager } from './manager.ts';
import { Mirror } from './mirror.ts';

export const FENCE = `${ROOT}deploy/fence.yaml`;
/** How long a Cluster that differs from the plan must lie still before the difference is reported. */
const STILL_MS = 60_000;

export class Stage {
  /** `mode` is that of podplan's controller, which does not run without one. */
  static async start(mode) {
    const stage = new Stage();
    stage.mode = mode;
    stage.sandbox = await Sandbox.start({ crds: managerCrds(), audit: mode === 'fenced' });
    stage.client = stage.sandbox.client;
    stage.kubelet = new Kubelet(stage.client);
    stage.mirror = await Mirror.start(stage.client, (...change) => stage.kubelet.notice(...change));
    stage.manager = await startManager(stage.sandbox, { operations: mode !== 'exclusive' });
    stage.definitions = [];
    for (const definition of definitions) {
      const { name } = (await stage.client.create(definition)).metadata;
      const available = async () => {
        const stored = await stage.client.get(definition, '', name);
        assert.equal(stored.status?.phase, 'Available', stored.status?.message);
        return stored;
      };
      stage.definitions.push(await waitFor(`the definition ${name}`, available));
    }
    if (mode === 'fenced') {
      await stage.sandbox.kubectl(['create', '-f', FENCE]);
      await stage.untilFence(true);
    }
    if (mode) stage.controller = await startController(stage.sandbox, ['--mode', mode]);
    return stage;
  }

  /** A policy takes a moment to come into force, and to lapse. */
  async untilFence(holds) {
    await this.client.create(request('probe', 'none', undefined)).catch(ignoring(409));
    const label = { metadata: { labels: { [TAKEN]: 'HorizontalScaling' } } };
    const passes = () => this.client.patch('OpsRequest', NAMESPACE, 'probe', label, { dryRun: 'All' }).catch(ignoring(422));
    await waitFor('the fence', async () => !(await passes()) === holds);
  }

  /** Creates a Cluster and returns its view once KubeBlocks has it running. */
  async launch(cluster) {
    const view = this.mirror.of(cluster.metadata.name);
    await this.client.create(cluster);
    await this.until(view, 'to run', () => view.settled);
    return view;
  }

  /** Waits on the mirror. A timeout says where the Cluster and its requests stood. */
  until(view, what, probe) {
    return waitFor(what, probe, { intervalMs: 100 }).catch((cause) => {
      const states = view.all().map(({ kind, metadata, status }) => `${kind} ${metadata.name} ${status?.phase ?? ''}`);
      const manager = this.manager.running ? '' : `the manager exited: ${this.manager.output.slice(-2000)}`;
      throw new Error([`timed out waiting for ${view.cluster?.metadata.name} ${what}`, ...states, manager].join('\n'), { cause });
    });
  }

  untilPhase(view, request, phase) {
    return this.until(view, `and ${request} to be ${phase}`, () => view.get('OpsRequest', request)?.status?.phase === phase);
  }

  /** Asserts that the Cluster settles with `observe()` equal to `expected`. */
  async settlesAt(view, expected, observe) {
    const isStill = () => Date.now() - view.changedAt > STILL_MS;
    await this.until(view, 'to settle', () => (view.settled && isDeepStrictEqual(observe(), expected)) || isStill());
    assert.deepEqual(observe(), expected);
    assert.ok(view.settled, 'the Cluster did not settle');
  }

  /** podplan's plan of the one change among these objects. */
  async preview(objects) {
    const input = JSON.stringify({ apiVersion: 'v1', kind: 'List', items: [...this.definitions, ...objects] });
    const { status, stdout, stderr } = await this.sandbox.podplan(['plan', '-f', '-', '-o', 'json'], { input });
    assert.ok(status === 0 || status === 1, stderr);
    const { plans } = JSON.parse(stdout);
    assert.equal(plans.length, 1, stdout);
    return plans[0];
  }

  async stop() {
    const errors = [...this.kubelet.errors];
    await this.sandbox.stop();
    assert.deepEqual(errors, []);
  }
}
