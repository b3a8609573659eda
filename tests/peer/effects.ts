// What a request does, in one form for the plan and for what really happened.

const COMPONENT = 'apps.kubeblocks.io/component-name';

const names = (list) => list.map(({ name }) => name).sort();

/** The scaling fields of each component and sharding, as a plan's `before` and `after` give them. */
export function countsOf({ spec }) {
  const targets = [...(spec.componentSpecs ?? []), ...(spec.shardings ?? [])];
  return Object.fromEntries(
    targets.map((target) => {
      const { replicas, instances = [], offlineInstances = [] } = target.template ?? target;
      const sizes = instances.map(({ name, replicas = 1 }) => ({ name, replicas }));
      return [target.name, { replicas, instances: sizes, offlineInstances, ...(target.template && { shards: target.shards }) }];
    }),
  );
}

/** The effects of a plan on `cluster`. A refusal has no components, and so none. */
export function plannedEffects(cluster, { components }) {
  const all = (select) => components.flatMap(select);
  const sum = (select) => all(select).reduce((total, count) => total + count, 0);
  return {
    spec: { ...countsOf(cluster), ...Object.fromEntries(components.map(({ name, after }) => [name, after])) },
    podsCreated: names(all((each) => each.create)),
    podsDeleted: names(all((each) => each.delete)),
    claimsCreated: names(all((each) => each.volumes.create)),
    claimsDeleted: names(all((each) => each.volumes.delete)),
    shardsDeleted: all((each) => each.shardChanges?.deletedNames ?? []).sort(),
    totals: {
      shards: sum((each) => each.shardChanges?.created ?? 0),
      pods: sum((each) => each.totals.podsCreated),
      claims: sum((each) => each.totals.volumesCreated),
    },
  };
}

/** The effects that the watches saw, so a pod that came and went again would count. */
export function observedEffects(cluster, history) {
  const seen = (wanted, kind) =>
    history.filter(({ change, object }) => change === wanted && object.kind === kind).map(({ object }) => object.metadata);
  const [shards, pods, claims] = ['Component', 'Pod', 'PersistentVolumeClaim'].map((kind) => seen('ADDED', kind));
  // A new shard's name is random, so its pods and claims can only be counted.
  const nameable = ({ labels }) => !shards.some((shard) => shard.labels[COMPONENT] === labels[COMPONENT]);
  return {
    spec: countsOf(cluster),
    podsCreated: names(pods.filter(nameable)),
    podsDeleted: names(seen('DELETED', 'Pod')),
    claimsCreated: names(claims.filter(nameable)),
    claimsDeleted: names(seen('DELETED', 'PersistentVolumeClaim')),
    shardsDeleted: names(seen('DELETED', 'Component')),
    totals: { shards: shards.length, pods: pods.length, claims: claims.length },
  };
}

/** How often the scaling fields of `cluster` changed in the history that followed it. */
export function timesScaled(cluster, history) {
  const versions = [cluster, ...history.map(({ object }) => object).filter(({ kind }) => kind === 'Cluster')];
  const counts = versions.map((version) => JSON.stringify(countsOf(version)));
  return counts.slice(1).filter((each, index) => each !== counts[index]).length;
}

/** The pods that a request's controller reported progress for. */
export function trackedPods({ components = {} }) {
  const keys = Object.values(components).flatMap(({ progressDetails = [] }) => progressDetails.map(({ objectKey }) => objectKey));
  return keys.filter((key) => key.startsWith('Pod/')).map((key) => key.slice('Pod/'.length)).sort();
}
