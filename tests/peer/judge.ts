// Holds a recording against podplan's plan of the same change. No manager is needed.

import assert from 'node:assert/strict';
import { isDeepStrictEqual } from 'node:util';
import { PODPLAN_BIN, Process } from '../../sandbox/index.ts';
import { targetsOf } from './clusters.ts';
import { countsOf } from './observation.ts';

const names = (list) => list.map(({ name }) => name);
const sorted = (list) => names(list).sort();

/** podplan's plan of the one change among these objects. */
export async function preview(release, objects, args = []) {
  const input = JSON.stringify({ apiVersion: 'v1', kind: 'List', items: objects });
  const command = ['plan', '-f', '-', '-o', 'json', '--release', release, ...args];
  const { status, stdout, stderr } = await new Process(PODPLAN_BIN, command, { input }).exited;
  assert.ok(status === 0 || status === 1, stderr);
  const { plans } = JSON.parse(stdout);
  assert.equal(plans.length, 1, stdout);
  return plans[0];
}

const planOf = ({ release, kind, state, change }) =>
  kind === 'delete' ? preview(release, state, ['--delete', change.metadata.name]) : preview(release, [...state, change]);

const diagnostic = (plan, wanted) => plan.diagnostics.find(({ code }) => code === wanted);
const specBefore = ({ state }) => state.find(({ kind }) => kind === 'Cluster').spec;
const isScale = ({ change }) => change.spec?.type === 'HorizontalScaling';

/** What a plan says will happen, in the shape of `observed`. */
function effectsOf({ components }, ordered) {
  const all = (select) => components.flatMap((each) => select(each) ?? []);
  const sum = (select) => all(select).reduce((total, count) => total + count, 0);
  const restarted = (how) => (ordered ? names : sorted)(all((each) => each.restart).filter((pod) => pod.how === how));
  const [pods, claims] = [sorted(all((each) => each.create)), sorted(all((each) => each.volumes.create))];
  return {
    pods: { created: pods, deleted: sorted(all((each) => each.delete)), recreated: restarted('recreate'), newImageInPlace: restarted('in-place') },
    claims: {
      created: claims,
      deleted: sorted(all((each) => each.volumes.delete)),
      resized: Object.fromEntries(all((each) => each.volumes.resize).map(({ name, to }) => [name, to])),
    },
    shards: {
      created: sum((each) => each.shardChanges?.created),
      deleted: all((each) => each.shardChanges?.deletedNames).sort(),
      podsCreated: sum((each) => each.totals.podsCreated) - pods.length,
      claimsCreated: sum((each) => each.totals.volumesCreated) - claims.length,
    },
  };
}

export function assertEffects(recording, plan) {
  const { observed, ordered } = recording;
  const planned = effectsOf(plan, ordered);
  const pods = Object.fromEntries(Object.entries(observed.pods).map(([fate, list]) => [fate, ordered ? list : list.toSorted()]));
  assert.deepEqual({ pods, claims: observed.claims }, { pods: planned.pods, claims: planned.claims });
  // The rest is in the recordings of this suite alone.
  if (!observed.spec) return;
  assert.deepEqual(observed.shards, planned.shards);
  // A component that starts brings back all the pods that it had, and is scaled only then.
  if (!targetsOf(specBefore(recording)).some((target) => (target.template ?? target).stop)) assert.deepEqual(observed.passing, []);
  const counts = countsOf(observed.spec);
  for (const { name, after } of plan.components) if (counts[name]) assert.deepEqual(counts[name], after, `the new spec of ${name}`);
  if (isScale(recording)) assert.equal(observed.timesScaled, isDeepStrictEqual(counts, countsOf(specBefore(recording))) ? 0 : 1, 'writes of the counts');
}

function assertUntouched(recording) {
  const { observed } = recording;
  assertEffects(recording, { components: [] });
  // Before 1.0 any write of a Cluster adds zero values to its spec, so there only the counts must stay.
  if (observed.spec && isScale(recording) && !recording.release.startsWith('0.')) assert.deepEqual(observed.spec, specBefore(recording));
}

/** A change of `shards` is tracked by Component, and has no pods to get wrong. */
function trackedTheRealPods({ observed }, { components }) {
  const byPod = components.filter(({ before, after }) => before.shards === after.shards);
  return isDeepStrictEqual(observed.tracked, sorted(byPod.flatMap((each) => [...each.create, ...each.delete])));
}

/** Each function asserts that the plan agrees with the recording, and returns a word for the change's course. */
const UNDER = {
  kubeBlocks(recording, plan) {
    const { observed } = recording;
    const hazard = diagnostic(plan, 'may-never-finish');
    if (!observed.stored || observed.request === 'Failed') {
      assert.ok(!plan.ok, 'KubeBlocks refused it, and the plan does not');
      const partly = diagnostic(plan, 'partly-applied');
      if (partly) assert.deepEqual(observed.pods.deleted, (partly.pods ?? []).toSorted());
      else if (observed.cameToRest) assertUntouched(recording);
      return partly ? 'partly applied' : 'refused';
    }
    if (!observed.cameToRest) {
      assert.ok(!plan.ok || hazard, 'it never finished, and the plan does not say so');
      const named = effectsOf(plan).claims.deleted;
      if (plan.ok) assert.deepEqual(observed.claims.deleted.filter((claim) => !named.includes(claim)), [], 'disks went that the plan does not name');
      return 'stuck';
    }
    assert.ok(plan.ok, 'it finished, and the plan refuses it');
    assertEffects(recording, plan);
    // A request that tracks the wrong pods may end all the same, if it looks before the workload has moved.
    const astray = isScale(recording) && observed.tracked && !trackedTheRealPods(recording, plan);
    assert.ok(astray || !hazard, 'it finished, and the plan says that it may not');
    assert.ok(hazard || !astray || recording.release !== 'main', `it tracked ${observed.tracked}`);
    return hazard ? 'tracked other pods' : 'finished';
  },

  podplan(recording, plan) {
    const { observed } = recording;
    const isRefused = !plan.ok || diagnostic(plan, 'phantom-instance');
    assert.deepEqual([observed.request, observed.cameToRest], [isRefused ? (observed.stored ? 'Failed' : null) : 'Succeed', true]);
    if (isRefused) {
      assertUntouched(recording);
      return 'refused';
    }
    assertEffects(recording, plan);
    assert.ok(trackedTheRealPods(recording, plan), `it tracked ${observed.tracked}`);
    return 'finished';
  },
};

/** One subtest for each recording. Returns how many took each course. */
export async function judgeAll(t, recordings, controller) {
  const tally = {};
  const judge = async (recording) => {
    const plan = await planOf(recording);
    try {
      const course = UNDER[controller](recording, plan);
      tally[course] = (tally[course] ?? 0) + 1;
    } catch ({ message }) {
      const facts = { before: specBefore(recording), change: recording.change.spec, codes: plan.diagnostics.map(({ code }) => code) };
      assert.fail(`${message}\n${JSON.stringify(facts)}`);
    }
  };
  for (const recording of recordings) await t.test(recording.id, () => judge(recording));
  t.diagnostic(`${recordings.length} changes: ${Object.entries(tally).map(([course, count]) => `${count} ${course}`).join(', ')}`);
  return tally;
}
