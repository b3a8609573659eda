// Requests that chance would seldom draw. Each runs on a Cluster of its own, called by its key.

import { claim, cluster, range } from './clusters.ts';

const data = { volumeClaimTemplates: [claim('data')] };
export const db = (fields) => ({ componentSpecs: [{ name: 'db', componentDef: 'plain', ...data, ...fields }] });
export const part = (fields, template) => ({
  shardings: [{ name: 'part', ...fields, template: { name: 'part', componentDef: 'plain', replicas: 1, ...data, ...template } }],
});
const onDb = (...moves) => moves.map((move) => [{ componentName: 'db', ...move }]);
const onPart = (...moves) => moves.map((move) => [{ componentName: 'part', ...move }]);
const grow = (replicaChanges) => ({ scaleOut: { replicaChanges } });
const shrink = (replicaChanges) => ({ scaleIn: { replicaChanges } });
const offline = (...names) => ({ scaleIn: { onlineInstancesToOffline: names } });
const online = (...names) => ({ scaleOut: { offlineInstancesToOnline: names } });
const add = (template) => ({ scaleOut: { newInstances: [template] } });
const retain = { persistentVolumeClaimRetentionPolicy: { whenScaled: 'Retain' } };
const flat = { flatInstanceOrdinal: true };
const hot = (fields) => ({ shardTemplates: [{ name: 'hot', shards: 1, ...fields }] });

const corners = {
  'zero-retained': { spec: db({ componentDef: 'optional', replicas: 2, ...retain }), steps: onDb(shrink(2), grow(1)) },
  'zero-deleted': { spec: db({ componentDef: 'optional', replicas: 1 }), steps: onDb(shrink(1)) },
  'two-digits': {
    spec: db({ replicas: 3, ordinals: range(0, 1), instances: [{ name: 'big', replicas: 2, ordinals: range(9, 10) }] }),
    steps: onDb({ scaleIn: { instances: [{ name: 'big', replicaChanges: 1 }] } }),
  },
  'own-prefix': {
    spec: db({ replicas: 2, instances: [{ name: 'big', volumeClaimTemplates: [claim('data', { persistentVolumeClaimName: 'own' })] }] }),
    steps: onDb(offline('own-prefix-db-big-0'), online('own-prefix-db-big-0')),
  },
  phantom: { spec: db({ replicas: 2, ordinals: range(5, 8) }), steps: onDb(offline('phantom-db-0')) },
  'flat-phantom': {
    spec: db({ replicas: 3, ...flat, instances: [{ name: 'big', replicas: 2 }] }),
    steps: onDb(offline('flat-phantom-db-big-0')),
  },
  'flat-takeover': { spec: db({ replicas: 2, ...flat }), steps: onDb(add({ name: 'big', ordinals: { discrete: [1] } }), shrink(1)) },
  'flat-handover': {
    spec: db({ replicas: 2, ...flat, instances: [{ name: 'big' }] }),
    steps: onDb({ scaleIn: { instances: [{ name: 'big', replicaChanges: 1 }] }, ...grow(1) }, grow(1)),
  },
  'flat-overlap': {
    spec: db({ replicas: 2, ...flat, instances: [{ name: 'big', ordinals: range(5, 6) }] }),
    steps: onDb(add({ name: 'small', ordinals: range(6, 7) })),
  },
  exhausted: { spec: db({ replicas: 2, ordinals: range(0, 1) }), steps: onDb(grow(1)) },
  'big-exhausted': {
    spec: db({ replicas: 2, instances: [{ name: 'big', ordinals: { discrete: [4] } }] }),
    steps: onDb({ scaleOut: { instances: [{ name: 'big', replicaChanges: 1 }] } }),
  },
  inverted: { spec: db({ replicas: 1 }), steps: onDb(add({ name: 'big', ordinals: range(5, 3) })) },
  'few-shards': { spec: part({ shards: 2, shardingDef: 'few-shards' }), steps: onPart({ shards: 1 }, { shards: 5 }, { shards: 2 }) },
  'hot-only': { spec: part({ shards: 2, ...hot({ replicas: 2 }) }), steps: onPart({ shards: 1 }, grow(1)) },
  'hot-too-many': { spec: part({ shards: 2, ...hot({ shards: 2 }) }), steps: onPart({ shards: 1 }) },
  'hot-too-small': { spec: part({ shards: 2, ...hot() }), steps: onPart(add({ name: 'big', replicas: 2 })) },
  'shard-retained': { spec: part({ shards: 2 }, { replicas: 2, ...retain }), steps: onPart(shrink(1), { shards: 1 }) },
  'flat-shards': { spec: part({ shards: 2 }, { ...flat, replicas: 2, instances: [{ name: 'big' }] }), steps: onPart(grow(1), { shards: 3 }) },
  'half-wrong': {
    spec: { componentSpecs: ['db', 'proxy'].map((name) => ({ name, componentDef: 'plain', replicas: 2, ...data })) },
    steps: [[{ componentName: 'proxy', ...online('half-wrong-proxy-77') }, { componentName: 'db', ...shrink(1) }]],
  },
  'half-sharded': {
    spec: { ...db({ replicas: 1 }), ...part({ shards: 2 }) },
    steps: [[{ componentName: 'db', ...online('half-sharded-db-77') }, { componentName: 'part', shards: 1 }]],
  },
};

export const CORNERS = Object.entries(corners).map(([name, { spec, steps }]) => ({ cluster: cluster(name, spec), steps }));
