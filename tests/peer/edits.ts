// Seeded edits of counts. A move alters a copy of the spec, and gives something false where it finds nothing to alter.

import { draw, situationOf } from './chance.ts';
import { range, retention, targetsOf, untemplated } from './clusters.ts';
import { racesOverTemplates } from './release.ts';
import { CROWDED } from './requests.ts';

const POLICIES = ['Retain', 'Delete'];
const hasSpare = (spec) => untemplated(spec) > (racesOverTemplates ? 1 : 0);
const isCrowded = ({ spec, shards }) => spec.replicas * (shards ?? 1) >= CROWDED;
const append = (spec, field, item) => (spec[field] = [...(spec[field] ?? []), item]);

export const recounting = [
  (at) => !isCrowded(at) && (at.spec.replicas += 1),
  ({ spec }) => spec.replicas > 1 && hasSpare(spec) && (spec.replicas -= 1),
];

const naming = [
  ({ spec, pod }) => pod && append(spec, 'offlineInstances', pod),
  ({ spec, pod }) => pod && spec.replicas > 1 && hasSpare(spec) && (spec.replicas -= 1) && append(spec, 'offlineInstances', pod),
  ({ spec, offline }) => offline && (spec.offlineInstances = spec.offlineInstances.filter((name) => name !== offline)),
  ({ spec, has, pick }) => has('ordinals') && (spec.ordinals = range(pick([0, 1, 2]), 9)),
];

const templating = [
  ({ spec, step }) => hasSpare(spec) && append(spec, 'instances', { name: `t${step}n${spec.instances?.length ?? 0}`, replicas: 1 }),
  ({ spec, template }) => template && hasSpare(spec) && (template.replicas += 1),
  ({ template }) => template?.replicas > 0 && Object.assign(template, { replicas: template.replicas - 1 }),
  ({ spec, template }) => template && !(racesOverTemplates && template.replicas) && (spec.instances = spec.instances.filter((each) => each !== template)),
];

export const retaining = [
  ({ spec, has, pick }) => has('persistentVolumeClaimRetentionPolicy') && Object.assign(spec, retention(pick(POLICIES), pick(POLICIES))),
];

const resharding = [
  (at) => at.shards < 4 && (at.target.shards += 1),
  ({ target, shards }) => shards > 2 && (target.shards -= 1),
  ({ target, shards, shard, has }) => shards > 1 && has('shardings.offline') && append(target, 'offline', shard),
];

/** One edit with a move drawn from each of these lists of kinds, each on a component or sharding picked anew. */
export function seededEdit(scene, lists) {
  return scene.edit((spec) => {
    for (const kinds of lists) draw(kinds, { ...situationOf(scene, scene.pick(targetsOf(spec))), cluster: spec });
  });
}

const KINDS = [recounting, recounting, naming, naming, templating, retaining, resharding, resharding];

export const seededRecount = (scene) => seededEdit(scene, Array(scene.pick([1, 1, 2])).fill(KINDS));
