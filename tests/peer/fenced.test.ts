// Both controllers run, with the admission policy between them.

import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { CONTROLLER_USER, waitFor } from '../../sandbox/index.ts';
import { QUEUE, TAKEN, cluster, db, request } from './clusters.ts';
import { assertCarriesOutRequests, skip } from './controller.ts';
import { hasEnded } from './mirror.ts';
import { timesScaled } from './observation.ts';
import { FENCE, Stage } from './stage.ts';

// These have no deadline to wait until, so each must find the Cluster fit when its turn comes.
const grow = (name, clusterName) => request(name, clusterName, [{ componentName: 'db', scaleOut: { replicaChanges: 1 } }]);
const restart = (name, clusterName) =>
  request(name, clusterName, undefined, { type: 'Restart', restart: [{ componentName: 'db' }] });

describe('podplan beside the operations controller', { skip }, () => {
  let stage;
  before(async () => (stage = await Stage.start('fenced')));
  after(() => stage?.stop());

  const queueOf = (view) => JSON.parse(view.cluster.metadata.annotations?.[QUEUE] ?? '[]').map(({ name }) => name);
  const takenByKubeBlocks = (view, name) => TAKEN in view.get('OpsRequest', name).metadata.labels;

  /** Lines requests up behind the first, whose new pods stay pending until all have their place. */
  async function runInOneQueue(view, requests) {
    const names = requests.map(({ metadata }) => metadata.name);
    stage.kubelet.hold(view);
    for (const each of requests) {
      await stage.client.create(each);
      await stage.until(view, `to queue ${each.metadata.name}`, () => queueOf(view).includes(each.metadata.name));
      await stage.untilPhase(view, names[0], 'Running');
    }
    assert.deepEqual(queueOf(view), names);
    stage.kubelet.release(view);
    const statuses = () => names.map((name) => view.get('OpsRequest', name).status);
    await stage.until(view, 'to empty its queue', () => statuses().every(hasEnded) && view.settled && queueOf(view).length === 0);
    for (const { phase, conditions } of statuses()) assert.equal(phase, 'Succeed', conditions.at(-1).message);
    const starts = view.history.filter(({ object }) => object.kind === 'OpsRequest' && object.status?.startTimestamp);
    assert.deepEqual([...new Set(starts.map(({ object }) => object.metadata.name))], names);
  }

  test('shares the queue with a Restart', async () => {
    const view = await stage.launch(cluster('mixed', db({ replicas: 2 })));
    const { cluster: present, history } = view;
    const start = history.length;
    await runInOneQueue(view, [grow('first', 'mixed'), restart('second', 'mixed'), grow('third', 'mixed')]);

    assert.deepEqual(['first', 'second', 'third'].map((name) => takenByKubeBlocks(view, name)), [false, true, false]);
    assert.equal(timesScaled(present, history.slice(start)), 2);
    assert.equal(view.all('Pod').length, 4);
    const restarted = history.filter(({ change, object }) => change === 'DELETED' && object.kind === 'Pod');
    assert.deepEqual(restarted.map(({ object }) => object.metadata.name).sort(), ['mixed-db-0', 'mixed-db-1', 'mixed-db-2']);
  });

  test('applies each scale exactly once, as the preview said', (t) => assertCarriesOutRequests(t, stage));

  test('leaves new requests to KubeBlocks once the fence is gone', async () => {
    const view = await stage.launch(cluster('unfenced', db({ replicas: 2 })));
    const { cluster: present, history } = view;
    const start = history.length;
    await stage.sandbox.kubectl(['delete', '-f', FENCE]);
    await stage.untilFence(false);

    // Paused, KubeBlocks cannot win a race, so podplan has every chance to take the request.
    stage.manager.signal('SIGSTOP');
    await stage.client.create(grow('late', 'unfenced'));
    const calls = () =>
      stage.sandbox
        .auditEvents()
        .filter(({ user, verb, objectRef }) => user.username === CONTROLLER_USER && verb !== 'get' && /^(late|unfenced)$/.test(objectRef?.name));
    await waitFor('podplan to try the fence', () => calls().length > 0, { intervalMs: 1000 });
    stage.manager.signal('SIGCONT');

    await stage.untilPhase(view, 'late', 'Succeed');
    assert.ok(takenByKubeBlocks(view, 'late'));
    assert.equal(timesScaled(present, history.slice(start)), 1);
    assert.deepEqual(calls().filter(({ requestURI }) => !requestURI.includes('dryRun=All')), []);
  });
});
