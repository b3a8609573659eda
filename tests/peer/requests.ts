// Seeded requests. Each is drawn from the Cluster as the earlier ones left it, so that names, gaps, retained
// claims and assigned ordinals have a history.

import { createHash } from 'node:crypto';
import { range, request } from './clusters.ts';

const IGNORE_BAD_NAMES = { 'apps.kubeblocks.io/ignore-strict-horizontal-scale-validation': 'true' };
/** Past this size a component only shrinks, to keep the run cheap. */
const CROWDED = 6;

function picker(seed) {
  let draws = 0;
  return (list) => list[createHash('sha256').update(`${seed}/${draws++}`).digest().readUInt32BE() % list.length];
}

// A move gives the fields of an entry, or something false where the component offers it nothing to work on.
const growing = [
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
  ({ pick, replicas }) => ({ scaleIn: { replicaChanges: replicas > 2 ? pick([1, 1, 2]) : 1 } }),
  ({ template }) => template && { scaleIn: { instances: [{ name: template.name, replicaChanges: 1 }] } },
  ({ pod }) => pod && { scaleIn: { onlineInstancesToOffline: [pod] } },
  ({ pod }) => pod && { scaleIn: { onlineInstancesToOffline: [pod] } },
  ({ pod, replicas }) => pod && replicas > 2 && { scaleIn: { replicaChanges: 2, onlineInstancesToOffline: [pod] } },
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
  () => ({ scaleOut: { replicaChanges: 20000 } }),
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

function entryFor(target, cluster, pods, step, pick) {
  const spec = target.template ?? target;
  const own = pods.filter((pod) => pod.metadata.labels['apps.kubeblocks.io/component-name'] === target.name);
  const situation = {
    pick,
    step,
    prefix: `${cluster.metadata.name}-${target.name}`,
    replicas: spec.replicas,
    shards: target.shards,
    pod: pick(own.map((pod) => pod.metadata.name).sort()),
    offline: pick(spec.offlineInstances ?? []),
    template: pick(spec.instances ?? []),
  };
  const grow = spec.replicas * (target.shards ?? 1) < CROWDED ? growing : shrinking;
  const shrink = spec.replicas > 1 ? shrinking : grow;
  const kinds = [grow, grow, shrink, shrink, shrink, mistaken, ...(target.shards ? Array(4).fill(resharding) : [])];
  for (;;) {
    const move = pick(pick(kinds))(situation);
    if (move) return { componentName: target.name, ...move };
  }
}

/** The request of that step. The same seed, Cluster and pods always give the same one. */
export function generatedRequest(seed, step, cluster, pods) {
  const { name } = cluster.metadata;
  const pick = picker(`${seed}/${name}/${step}`);
  const targets = [...(cluster.spec.componentSpecs ?? []), ...(cluster.spec.shardings ?? [])];
  const moves = pick([targets, [pick(targets)]]).map((target) => entryFor(target, cluster, pods, step, pick));
  const entries = new Map(moves.map((move) => [move.componentName, { ...move, annotations: undefined }]));
  const annotations = moves.find((move) => move.annotations)?.annotations;
  return request(`${name}-step${step}`, name, [...entries.values()], { annotations });
}
