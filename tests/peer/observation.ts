// What a change did, read from the objects before and after it and from what the watches saw in between.

import { targetsOf } from './clusters.ts';
import { ROLE, componentOf, sizeOf } from './mirror.ts';

const nameOf = ({ metadata }) => metadata.name;
const unique = (names) => [...new Set(names)];
const imagesOf = ({ spec }) => `${spec.containers.map(({ image }) => image)}`;

/** The scaling fields of each component and sharding, as a plan's `before` and `after` give them. */
export function countsOf(spec) {
  return Object.fromEntries(
    targetsOf(spec).map((target) => {
      const { replicas, instances = [], offlineInstances = [] } = target.template ?? target;
      const sizes = instances.map(({ name, replicas = 1 }) => ({ name, replicas }));
      return [target.name, { replicas, instances: sizes, offlineInstances, ...(target.template && { shards: target.shards }) }];
    }),
  );
}

/** How often the scaling fields of `cluster` changed in the history that followed it. */
export function timesScaled(cluster, history) {
  const versions = [cluster, ...history.map(({ object }) => object).filter(({ kind }) => kind === 'Cluster')];
  const counts = versions.map(({ spec }) => JSON.stringify(countsOf(spec)));
  return counts.slice(1).filter((each, index) => each !== counts[index]).length;
}

/** The pods that a request's controller reported progress for. */
export function trackedPods({ components = {} } = {}) {
  const keys = Object.values(components).flatMap(({ progressDetails = [] }) => progressDetails.map(({ objectKey }) => objectKey));
  return keys.filter((key) => key?.startsWith('Pod/')).map((key) => key.slice('Pod/'.length)).sort();
}

/** The fate of the objects of one kind. `remade` ones kept their name, and `passing` ones came and went again. */
function fates(kind, before, after, history) {
  const byName = (objects) => new Map(objects.filter((object) => object.kind === kind).map((object) => [nameOf(object), object]));
  const [old, now] = [byName(before), byName(after)];
  const events = history.filter(({ object }) => object.kind === kind);
  const ended = events.filter(({ change, object }) => change === 'DELETED' || object.metadata.deletionTimestamp).map(({ object }) => object);
  const isOld = (object) => old.get(nameOf(object))?.metadata.uid === object.metadata.uid;
  const isNew = (name) => !old.has(name);
  return {
    created: [...now.values()].filter((object) => isNew(nameOf(object))),
    deleted: [...old.keys()].filter((name) => !now.has(name)).sort(),
    remade: unique(ended.filter(isOld).map(nameOf)).filter((name) => now.has(name) && !isOld(now.get(name))),
    passing: unique(ended.filter((object) => !isOld(object)).map(nameOf)).sort(),
    /** The survivors in which `read` gives something new, in the order seen. */
    changedIn(read) {
      const changed = events.map(({ object }) => object).filter((object) => isOld(object) && read(object) !== read(old.get(nameOf(object))));
      return unique(changed.map(nameOf)).map((name) => now.get(name)).filter((object) => object && isOld(object));
    },
  };
}

const isShard = ({ metadata }) => 'apps.kubeblocks.io/sharding-name' in metadata.labels;

export function observe(before, after, history) {
  const [components, pods, claims] = ['Component', 'Pod', 'PersistentVolumeClaim'].map((kind) => fates(kind, before, after, history));
  // A new shard's name is random, so its pods and claims can only be counted.
  const newShards = components.created.filter(isShard).map(componentOf);
  const inNewShard = (object) => newShards.includes(componentOf(object));
  const nameable = (objects) => objects.filter((object) => !inNewShard(object)).map(nameOf).sort();
  const oldShards = before.filter((object) => object.kind === 'Component' && isShard(object)).map(nameOf);
  return {
    pods: {
      created: nameable(pods.created),
      deleted: pods.deleted,
      recreated: pods.remade,
      newImageInPlace: pods.changedIn(imagesOf).map(nameOf),
    },
    claims: {
      created: nameable(claims.created),
      deleted: [...claims.deleted, ...claims.remade].sort(),
      resized: Object.fromEntries(claims.changedIn(sizeOf).map((claim) => [nameOf(claim), sizeOf(claim)]).sort()),
    },
    shards: {
      created: newShards.length,
      deleted: components.deleted.filter((name) => oldShards.includes(name)),
      podsCreated: pods.created.filter(inNewShard).length,
      claimsCreated: claims.created.filter(inNewShard).length,
    },
    passing: [...pods.passing, ...claims.passing],
  };
}

/** Whether one workload updated its pods one at a time, with its roles where they were. */
export function isOrdered(before, after, { pods }) {
  const workloads = after.filter(({ kind }) => kind === 'InstanceSet');
  const leaders = before.filter(({ metadata }) => metadata.labels?.[ROLE] === 'leader').map(nameOf);
  if (workloads.length !== 1 || leaders.some((name) => pods.deleted.includes(name))) return false;
  const { memberUpdateStrategy = 'Serial', instanceUpdateStrategy, updateStrategy } = workloads[0].spec;
  const { maxUnavailable } = (instanceUpdateStrategy ?? updateStrategy)?.rollingUpdate ?? {};
  return memberUpdateStrategy === 'Serial' && (maxUnavailable ?? 1) === 1 && !(pods.recreated.length && pods.newImageInPlace.length);
}
