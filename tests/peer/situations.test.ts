// What a recording cannot hold: a request that is cancelled, a pod that stays missing, the reason for a hang.

import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { waitFor } from '../../sandbox/index.ts';
import { NAMESPACE, cluster, db, request } from './clusters.ts';
import { assertEffects, preview as previewOn } from './judge.ts';
import { skip } from './manager.ts';
import { observe } from './observation.ts';
import { RELEASE, isAlpha } from './release.ts';
import { Stage } from './stage.ts';

describe('KubeBlocks alone', { skip: skip || (isAlpha && 'these need KubeBlocks 1.0 or later') }, () => {
  let stage;
  before(async () => (stage = await Stage.start()));
  after(() => stage?.stop());

  const preview = (objects) => previewOn(RELEASE, [...stage.definitions, ...objects]);

  /** Deletes the Cluster's third pod, and keeps KubeBlocks from making it again. */
  async function losePod(view) {
    const name = `${view.cluster.metadata.name}-db-2`;
    const { apiVersion, kind, spec } = view.get('Pod', name);
    const admission = { apiVersion: 'admissionregistration.k8s.io/v1', metadata: { name } };
    const resourceRules = [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['pods'] }];
    const validations = [{ expression: `object.metadata.name != '${name}'` }];
    await stage.client.create({ ...admission, kind: 'ValidatingAdmissionPolicy', spec: { matchConstraints: { resourceRules }, validations } });
    await stage.client.create({ ...admission, kind: 'ValidatingAdmissionPolicyBinding', spec: { policyName: name, validationActions: ['Deny'] } });
    const twin = { apiVersion, kind, metadata: { name, namespace: NAMESPACE }, spec };
    await waitFor('the policy to hold', () => stage.client.create(twin, { dryRun: 'All' }).catch(({ status }) => status === 422));
    await stage.client.delete('Pod', NAMESPACE, name);
    await stage.until(view, 'to lose a pod', () => !view.get('Pod', name));
  }

  /** Waits until the manager has logged several errors that hold all of these words. */
  function untilFailingRepeatedly(...words) {
    const failures = () => stage.manager.stderr.split('\n').filter((line) => ['"error"', ...words].every((word) => line.includes(word)));
    return waitFor('several failed attempts', () => failures().length >= 5, { intervalMs: 1000 });
  }

  const shrink = (name) => request(name, name, [{ componentName: 'db', scaleIn: { replicaChanges: 1 } }], { force: true });

  test('rolls a cancelled request back as the preview said', async () => {
    const view = await stage.launch(cluster('undo', db({ replicas: 2 })));
    stage.kubelet.hold(view);
    const swap = { componentName: 'db', scaleIn: { onlineInstancesToOffline: ['undo-db-0'] }, scaleOut: { replicaChanges: 1 } };
    await stage.client.create(request('undo', 'undo', [swap]));
    await stage.untilPhase(view, 'undo', 'Running');
    const claims = () => view.all('PersistentVolumeClaim').map(({ metadata }) => metadata.name).sort();
    assert.ok(await stage.untilStill(view, () => view.get('Pod', 'undo-db-2') && !view.get('Pod', 'undo-db-0') && `${claims()}` === 'data-undo-db-1,data-undo-db-2'));
    const running = view.get('OpsRequest', 'undo');
    const state = view.all().filter((object) => object !== running);
    const start = view.history.length;
    const plan = await preview([...state, { ...running, spec: { ...running.spec, cancel: true } }]);
    await stage.client.patch('OpsRequest', NAMESPACE, 'undo', { spec: { cancel: true } });
    await stage.untilPhase(view, 'undo', 'Cancelling');
    stage.kubelet.release(view);
    await stage.untilPhase(view, 'undo', 'Cancelled');
    assert.ok(await stage.untilStill(view, () => view.settled));
    assert.ok(plan.ok, JSON.stringify(plan.diagnostics));
    const observed = { ...observe(state, view.all(), view.history.slice(start)), spec: view.cluster.spec };
    assertEffects({ state, change: {}, observed }, plan);
  });

  test('keeps the claim of a pod that stays missing, which the preview counts as lost', async () => {
    const view = await stage.launch(cluster('lost', db({ replicas: 3 })));
    await losePod(view);
    const [{ volumes }] = (await preview([...view.all(), shrink('lost')])).components;
    await stage.client.create(shrink('lost'));
    await stage.untilPhase(view, 'lost', 'Succeed');
    await stage.until(view, 'to settle', () => view.settled);
    await stage.client.get('PersistentVolumeClaim', NAMESPACE, 'data-lost-db-2');
    assert.deepEqual(volumes.delete.map(({ name }) => name), ['data-lost-db-2']);
  });

  test('never removes a missing member that has to leave first, as the preview said', async () => {
    const view = await stage.launch(cluster('absent', db({ componentDef: 'leaving', replicas: 3 })));
    await losePod(view);
    const { diagnostics } = await preview([...view.all(), shrink('absent')]);
    assert.deepEqual(diagnostics.find(({ code }) => code === 'may-never-finish')?.pods, ['absent-db-2']);
    await stage.client.create(shrink('absent'));
    await untilFailingRepeatedly('leave', 'absent-db-2');
    assert.equal(view.get('InstanceSet', 'absent-db').spec.replicas, 3);
    assert.equal(view.get('OpsRequest', 'absent').status.phase, 'Running');
  });

  test('never starts a request whose deadline it cannot stamp, as the preview said', async () => {
    const view = await stage.launch(cluster('stamp', db({ replicas: 1 })));
    const entry = { componentName: 'db', scaleOut: { newInstances: [{ name: 'big' }] } };
    const waiting = request('stamp', 'stamp', [entry], { preConditionDeadlineSeconds: 60 });
    const { diagnostics } = await preview([...view.all(), waiting]);
    await stage.client.create(waiting);
    await untilFailingRepeatedly('"stamp"', 'spec.horizontalScaling');
    // 1.0 does not even get as far as a phase.
    assert.equal(view.get('OpsRequest', 'stamp').status?.phase ?? 'Pending', 'Pending');
    assert.ok(diagnostics.some(({ code }) => code === 'may-never-finish'));
  });
});
