// Runs the written and the generated requests, several Clusters at a time.

import assert from 'node:assert/strict';
import { generatedCluster, patient, request } from './clusters.ts';
import { CORNERS } from './corners.ts';
import { generatedRequest } from './requests.ts';
import { Trial } from './trial.ts';

const SEED = process.env.PEER_SEED ?? '1';
/** A pattern of Cluster names, to repeat a few. */
const ONLY = process.env.PEER_ONLY && new RegExp(`^(${process.env.PEER_ONLY})$`);
const CLUSTERS = 39;
const STEPS = 6;

/** How many subtests the caller lets run at once. */
export const concurrency = 10;

function series() {
  const written = CORNERS.map(({ cluster, steps }) => ({
    cluster,
    length: steps.length,
    next: (step) => request(`${cluster.metadata.name}-step${step}`, cluster.metadata.name, steps[step]),
  }));
  const generated = Array.from({ length: CLUSTERS }, (_, index) => ({
    cluster: generatedCluster(index),
    length: STEPS,
    next: (step, view) => generatedRequest(SEED, step, view.cluster, view.all('Pod')),
  }));
  return [...written, ...generated].filter(({ cluster }) => !ONLY || ONLY.test(cluster.metadata.name));
}

/** One subtest for each Cluster. `check(trial)` gives a word for each course, and every one of `courses` must occur. */
export async function runCampaign(t, stage, check, courses) {
  const done = [];
  const runSeries = async ({ cluster, length, next }) => {
    const view = await stage.launch(cluster);
    for (let step = 0; step < length; step++) {
      const trial = await Trial.begin(stage, view, patient(next(step, view)));
      const course = await check(trial).catch((cause) => {
        const { name, request, plan } = trial;
        const facts = { cluster: trial.cluster.spec, request: request.spec, codes: plan.diagnostics.map(({ code }) => code) };
        throw new Error(`${name}: ${cause.message}\n${JSON.stringify(facts)}`);
      });
      done.push({ trial, course });
      if (trial.partsWays) break;
    }
  };
  await Promise.all(series().map((each) => t.test(each.cluster.metadata.name, () => runSeries(each))));

  const taking = (wanted) => done.filter(({ course }) => course === wanted).map(({ trial }) => trial);
  for (const trial of taking('unworkable')) trial.assertStillStuck();
  const refusals = new Set(done.map(({ trial }) => trial.refusal).filter(Boolean));
  const tally = courses.map((course) => `${taking(course).length} ${course}`).join(', ');
  t.diagnostic(`${done.length} requests: ${tally}; ${refusals.size} kinds of refusal`);
  if (ONLY) return;
  assert.ok(done.length >= 200, `only ${done.length} requests ran`);
  for (const course of courses) assert.ok(taking(course).length > 0, `no request ${course}`);
}
