// Plays series of changes, many Clusters at a time, and collects their recordings.

import { seededChange, variedCluster } from './changes.ts';
import { cluster, generatedCluster } from './clusters.ts';
import { OTHER_CORNERS, REQUEST_CORNERS } from './corners.ts';
import { seededRecount } from './edits.ts';
import { seededScale } from './requests.ts';
import { FOLLOWING_CORNERS } from './following.ts';
import { ROLLOUT_CORNERS } from './rollouts.ts';
import { Scene } from './scene.ts';
import { remove } from './steps.ts';

/** A pattern of Cluster names, to repeat a few. */
export const ONLY = process.env.PEER_ONLY && new RegExp(`^(${process.env.PEER_ONLY})$`);
const CLUSTERS_AT_ONCE = 32;

const written = (group, table) =>
  Object.entries(table).map(([name, [spec, ...steps]]) => ({
    group,
    cluster: cluster(name, JSON.parse(JSON.stringify(spec).replaceAll('$', name))),
    steps,
    needsEveryField: true,
  }));

/** A seeded step. An edit that stalls is set back, which is a change worth recording too. */
const recovering = (step) => async (scene) => {
  const { spec } = scene;
  await step(scene);
  if (scene.last.kind === 'edit' && !scene.last.observed.cameToRest) await scene.edit((stalled) => Object.assign(stalled, spec));
};

const seeded = (group, count, clusterAt, steps) =>
  Array.from({ length: count }, (_, index) => ({ group, cluster: clusterAt(index), steps: steps.map(recovering), endsWhenStuck: true }));

const scaleOrEdit = (scene) => scene.pick([seededScale, seededScale, seededRecount, seededRecount])(scene);

export const SERIES = {
  /** HorizontalScaling requests alone, which podplan's controller can carry out as well. */
  requests: [...written('scale', REQUEST_CORNERS), ...seeded('scale', 39, generatedCluster, Array(6).fill(seededScale))],
  counts: [
    ...written('scale', REQUEST_CORNERS),
    ...written('more', OTHER_CORNERS),
    ...seeded('scale', 26, generatedCluster, Array(6).fill(scaleOrEdit)),
  ],
  changes: [...written('roll', ROLLOUT_CORNERS), ...seeded('mix', 48, variedCluster, [...Array(7).fill(seededChange), remove])],
  following: written('roll', FOLLOWING_CORNERS),
};

async function play(stage, { group, cluster, steps, needsEveryField, endsWhenStuck }, onRecording) {
  if (needsEveryField && !(await stage.accepts(cluster))) return;
  const view = await stage.launch(cluster);
  await stage.untilStill(view, () => view.settled);
  const scene = new Scene(stage, view, group, onRecording);
  for (const step of steps) {
    await step(scene);
    if (scene.isOver || (endsWhenStuck && !view.settled)) break;
  }
  if (view.cluster && (scene.isOver || !view.settled)) await stage.discard(view);
}

/** Returns the recordings, in the order of their ids, and the errors of the series that broke off. */
export async function runCampaign(stage, series, onRecording = () => {}) {
  const recordings = [];
  const errors = [];
  const keep = (recording, view) => {
    recordings.push(recording);
    onRecording(recording, view);
  };
  const queue = series.filter(({ cluster }) => !ONLY || ONLY.test(cluster.metadata.name)).values();
  const worker = async () => {
    for (const each of queue) await play(stage, each, keep).catch(({ message }) => errors.push(`${each.cluster.metadata.name}: ${message}`));
  };
  await Promise.all(Array.from({ length: CLUSTERS_AT_ONCE }, worker));
  return { recordings: recordings.sort((a, b) => a.id.localeCompare(b.id)), errors };
}
