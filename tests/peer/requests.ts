// Seeded HorizontalScaling requests. Each is drawn from the Cluster as the earlier ones left it, so that names, gaps, retained
// claims and assigned ordinals have a history.

import { range, targetsOf, untemplated } from './clusters.ts';
import { isAlpha, racesOverTemplates } from './release.ts';
import { draw, situationOf } from './chance.ts';

const IGNORE_BAD_NAMES = { 'apps.kubeblocks.io/ignore-strict-horizontal-scale-validation': 'true' };
/** Past this size a component only shrinks, to keep the run cheap. */
export const CROWDED = 5;

const canLoseTwo = (spec) => (racesOverTemplates ? untemplated(spec) : spec.replicas) > 2;

// A move gives the fields of an entry, or something false where the component offers it nothing to work on.
const growing = [
  ({ replicas }) => isAlpha && { replicas: replicas + 1 },
  ({ pick }) => ({ scaleOut: { replicaChanges: pick([1, 1, 2]) } }),
  ({ template }) => template && { scaleOut: { instances: [{ name: template.name, replicaChanges: 1 }] } },
  ({ template }) => template && { scaleOut: { replicaChanges: 2, instances: [{ name: template.name, replicaChanges: 1 }] } },
  ({ step }) => ({ scaleOut: { newInstances: [{ name: `new${step}`, replicas: 1 }] } }),
  ({ step }) => ({ scaleOut: { newInstances: [{ name: `new${step}`, ordinals: range(20 + step * 3, 22 + step * 3) }] } }),
  ({ offline }) => offline && { scaleOut: { offlineInstancesToOnline: [offline] } },
  ({ offline }) => offline && { scaleOut: { offlineInstancesToOnline: [offline] } },
  ({ offline }) => offline && { scaleOut: { replicaChanges: 1, offlineInstancesToOnline: [offline] } },
];

const shrinking = [
  ({ replicas }) => isAlpha && { replicas: replicas - 1 },
  ({ pick, spec }) => ({ scaleIn: { replicaChanges: canLoseTwo(spec) ? pick([1, 1, 2]) : 1 } }),
  ({ template }) => template && { scaleIn: { instances: [{ name: template.name, replicaChanges: 1 }] } },
  ({ pod }) => pod && { scaleIn: { onlineInstancesToOffline: [pod] } },
  ({ pod }) => pod && { scaleIn: { onlineInstancesToOffline: [pod] } },
  ({ pod, spec }) => pod && canLoseTwo(spec) && { scaleIn: { replicaChanges: 2, onlineInstancesToOffline: [pod] } },
  ({ pod }) => pod && { scaleIn: { onlineInstancesToOffline: [pod] }, scaleOut: { replicaChanges: 1 } },
  ({ pod, offline }) =>
    pod && offline && { scaleIn: { onlineInstancesToOffline: [pod] }, scaleOut: { offlineInstancesToOnline: [offline] } },
  ({ template }) =>
    template && { scaleIn: { replicaChanges: 1 }, scaleOut: { instances: [{ name: template.name, replicaChanges: 1 }] } },
  ({ pod, prefix }) =>
    pod && { scaleIn: { onlineInstancesToOffline: [pod, `${prefix}-77`] }, annotations: IGNORE_BAD_NAMES },
];

const resharding = [
  ({ shards }) => shards < 4 && { shards: shards + 1 },
  ({ shards }) => shards > 2 && { shards: shards - 1 },
  ({ shards }) => shards > 2 && { shards: 2 },
];

const mistaken = [
  () => ({ componentName: 'missing', scaleOut: { replicaChanges: 1 } }),
  () => ({ scaleOut: { instances: [{ name: 'missing', replicaChanges: 1 }] } }),
  // Before 1.0 the manager sets to work on every one of these pods.
  () => !isAlpha && { scaleOut: { replicaChanges: 20000 } },
  () => ({ scaleOut: { replicaChanges: 0 } }),
  () => ({ shards: 5000 }),
  ({ replicas }) => ({ scaleIn: { replicaChanges: replicas } }),
  ({ prefix }) => ({ scaleIn: { onlineInstancesToOffline: [`${prefix}-77`] } }),
  ({ prefix }) => ({ scaleOut: { offlineInstancesToOnline: [`${prefix}-77`] } }),
  ({ pod }) => pod && { scaleIn: { onlineInstancesToOffline: [pod, pod] } },
  ({ pod }) => pod && { scaleIn: { replicaChanges: 0, onlineInstancesToOffline: [pod] } },
  ({ pod }) => pod && { scaleIn: { onlineInstancesToOffline: [pod] }, scaleOut: { offlineInstancesToOnline: [pod] } },
  ({ offline }) => offline && { scaleOut: { offlineInstancesToOnline: [offline, offline] } },
  ({ template }) => template && { scaleOut: { newInstances: [{ name: template.name }] } },
  ({ template }) => template && { scaleIn: { instances: [{ name: template.name, replicaChanges: 9 }] } },
  ({ template }) => template && { scaleOut: { replicaChanges: 1, instances: [{ name: template.name, replicaChanges: 2 }] } },
];

function entryFor(scene, target) {
  const situation = situationOf(scene, target);
  const { replicas, shards } = situation;
  const grow = replicas * (shards ?? 1) < CROWDED ? growing : shrinking;
  const shrink = replicas > 1 ? shrinking : grow;
  const kinds = [grow, grow, shrink, shrink, shrink, mistaken, ...(shards ? Array(4).fill(resharding) : [])];
  return { componentName: target.name, ...draw(kinds, situation) };
}

export function seededScale(scene) {
  const targets = targetsOf(scene.spec);
  const moves = scene.pick([targets, [scene.pick(targets)]]).map((target) => entryFor(scene, target));
  const entries = new Map(moves.map((move) => [move.componentName, { ...move, annotations: undefined }]));
  const annotations = moves.find((move) => move.annotations)?.annotations;
  return scene.request({ horizontalScaling: [...entries.values()], annotations });
}
