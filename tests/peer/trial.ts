// One request: preview it, submit it, and hold what happens against the preview.

import assert from 'node:assert/strict';
import { isDeepStrictEqual } from 'node:util';
import { NAMESPACE, QUEUE, TAKEN } from './clusters.ts';
import { countsOf, observedEffects, plannedEffects, timesScaled, trackedPods } from './effects.ts';

/** Refusals of a spec that KubeBlocks writes, and then cannot carry out. */
const UNWORKABLE = [
  'not-enough-ordinals',
  'inverted-ordinal-range',
  'ordinal-overlap',
  'shard-templates-exceed-shards',
  'scale-to-zero-stalls',
];

export const hasEnded = (status) => ['Succeed', 'Failed', 'Cancelled', 'Aborted'].includes(status?.phase);

export class Trial {
  /** Resolves once the request is submitted. */
  static async begin(stage, view, request) {
    const objects = await stage.until(view, 'to settle', () => view.settled && !view.cluster.metadata.annotations?.[QUEUE] && view.all());
    const trial = new Trial();
    Object.assign(trial, { stage, view, request, name: request.metadata.name, start: view.history.length });
    trial.cluster = objects.find(({ kind }) => kind === 'Cluster');
    trial.plan = await stage.preview([...objects, request]);
    await stage.client.create(request);
    return trial;
  }

  get status() {
    return this.view.get('OpsRequest', this.name)?.status;
  }

  get history() {
    return this.view.history.slice(this.start);
  }

  diagnostic(wanted) {
    return this.plan.diagnostics.find(({ code }) => code === wanted);
  }

  get refusal() {
    return this.plan.ok ? undefined : this.plan.diagnostics[0].code;
  }

  /** Whether the two controllers leave different Clusters, so that no later request would be the same for both. */
  get partsWays() {
    return Boolean(this.#unworkable || this.diagnostic('partly-applied') || this.diagnostic('phantom-instance'));
  }

  get #unworkable() {
    if (this.refusal !== 'templates-exceed-replicas') return UNWORKABLE.includes(this.refusal);
    // KubeBlocks checks a sharding's own replicas, but not those of its shard templates.
    const [{ componentName, scaleOut }] = this.request.spec.horizontalScaling;
    return scaleOut && this.cluster.spec.shardings?.find(({ name }) => name === componentName)?.shardTemplates;
  }

  /** Checks the request's course under KubeBlocks, and returns a word for it. */
  async underKubeBlocks() {
    if (this.#unworkable) {
      await this.#until('to be applied', () => timesScaled(this.cluster, this.history) === 1);
      return 'unworkable';
    }
    if (this.diagnostic('partly-applied')) return this.#partlyApplied();
    if (this.refusal) return this.#refused();
    const hazard = this.diagnostic('may-never-finish');
    await this.#effectsAre(this.plan);
    if (hazard?.pods?.length) {
      // The timeout makes KubeBlocks look once more. It aborts only what it still cannot count as done.
      await this.stage.client.patch('OpsRequest', NAMESPACE, this.name, { spec: { timeoutSeconds: 1 } });
      await this.#until('to end', () => hasEnded(this.status));
      // A pod that does the opposite of what is awaited looks done, until the workload controller acts.
      const { podsCreated, podsDeleted } = plannedEffects(this.cluster, this.plan);
      const isRace = hazard.pods.every((pod) => podsCreated.includes(pod) || podsDeleted.includes(pod));
      if (!isRace || this.status.phase !== 'Succeed') {
        await this.#endsAs('Aborted');
        return 'hung';
      }
    }
    await this.#endsAs('Succeed');
    assert.equal(this.#trackedTheRealPods(), !hazard, `it tracked ${trackedPods(this.status)}`);
    return hazard ? 'tracked other pods' : 'succeeded';
  }

  /** Checks the request's course under podplan's controller, and returns a word for it. */
  async underPodplan() {
    const refused = this.refusal || this.diagnostic('phantom-instance');
    const course = refused ? await this.#refused() : await this.#succeeded();
    assert.equal(this.view.get('OpsRequest', this.name).metadata.labels?.[TAKEN] === undefined, this.stage.mode === 'fenced');
    return course;
  }

  /** For an unworkable request, which is left to run for as long as the other requests take. */
  assertStillStuck() {
    assert.ok(this.status.phase !== 'Succeed' || !this.view.settled, `${this.name} was carried out after all`);
  }

  async #succeeded() {
    await this.#effectsAre(this.plan);
    await this.#endsAs('Succeed');
    assert.ok(this.#trackedTheRealPods(), `it tracked ${trackedPods(this.status)}`);
    return 'succeeded';
  }

  async #refused() {
    await this.#endsAs('Failed');
    await this.#effectsAre({ components: [] });
    const stored = await this.stage.client.get('Cluster', NAMESPACE, this.cluster.metadata.name);
    assert.deepEqual(stored.spec, this.cluster.spec);
    return 'refused';
  }

  async #partlyApplied() {
    await this.#endsAs('Failed');
    const warned = (this.diagnostic('partly-applied').pods ?? []).toSorted();
    const deleted = () => observedEffects(this.view.cluster, this.history).podsDeleted;
    await this.#until('to be partly applied', () => timesScaled(this.cluster, this.history) === 1);
    await this.stage.settlesAt(this.view, warned, deleted);
    return 'partly applied';
  }

  async #effectsAre(plan) {
    const planned = plannedEffects(this.cluster, plan);
    await this.#until('to be taken up', () => hasEnded(this.status) || this.status?.phase === 'Running');
    await this.stage.settlesAt(this.view, planned, () => observedEffects(this.view.cluster, this.history));
    assert.equal(timesScaled(this.cluster, this.history), isDeepStrictEqual(planned.spec, countsOf(this.cluster)) ? 0 : 1);
  }

  async #endsAs(phase) {
    await this.#until(`to end as ${phase}`, () => hasEnded(this.status));
    assert.equal(this.status.phase, phase, this.status.conditions?.at(-1)?.message);
  }

  /** A change of `shards` is tracked by Component, and has no pods to get wrong. */
  #trackedTheRealPods() {
    const byPod = this.plan.components.filter(({ before, after }) => before.shards === after.shards);
    const real = byPod.flatMap((each) => [...each.create, ...each.delete].map(({ name }) => name));
    return isDeepStrictEqual(trackedPods(this.status), real.sort());
  }

  #until(what, probe) {
    return this.stage.until(this.view, `and ${this.name} ${what}`, probe);
  }
}
