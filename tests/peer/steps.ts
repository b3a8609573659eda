// The words in which series are written. A step is a function of the scene, and `$` in a name is the Cluster's.

import { targetsOf } from './clusters.ts';

const expand = (scene, value) => JSON.parse(JSON.stringify(value).replaceAll('$', scene.name));

export const submit = (spec) => (scene) => scene.request(expand(scene, spec));

/** A request of any type for the first component or sharding, whose entries lie in `field`. */
export const ask = (type, field, entry, rest) => (scene) =>
  submit({ type, [field]: [{ componentName: targetsOf(scene.spec)[0].name, ...entry }], ...rest })(scene);

export const scale = (entry, rest) => ask('HorizontalScaling', 'horizontalScaling', entry, rest);
export const grow = (replicaChanges) => ({ scaleOut: { replicaChanges } });
export const shrink = (replicaChanges) => ({ scaleIn: { replicaChanges } });
export const offline = (...names) => ({ scaleIn: { onlineInstancesToOffline: names } });
export const online = (...names) => ({ scaleOut: { offlineInstancesToOnline: names } });
export const add = (template) => ({ scaleOut: { newInstances: [template] } });

/** Sets fields of the first component, or of the first sharding's template. */
export const edit = (fields) => (scene) =>
  scene.edit((spec) => {
    const [target] = targetsOf(spec);
    Object.assign(target.template ?? target, expand(scene, fields));
  });

/** Sets fields of the first sharding and of its template. `fields` is given the shards' names, in order. */
export const editSharding = (fields, template) => (scene) =>
  scene.edit((spec) => {
    const [sharding] = targetsOf(spec);
    Object.assign(sharding, fields(scene.view.all('Component').map(({ metadata }) => metadata.name).sort()));
    Object.assign(sharding.template, template);
  });

export const editCluster = (fields) => (scene) => scene.edit((spec) => Object.assign(spec, fields));
export const remove = (scene) => scene.delete();
export const sicken = (pod) => (scene) => scene.sicken(expand(scene, pod));
export const growClaim = (claim) => (scene) => scene.growClaim(expand(scene, claim), '5Gi');
