// Changes of counts that chance would seldom draw. Each series is a Cluster's spec and then its steps.

import { claim, component, db, part, range, retention } from './clusters.ts';
import { isAlpha, racesOverTemplates } from './release.ts';
import { add, edit, editCluster, editSharding, grow, growClaim, offline, online, remove, scale, shrink, sicken, submit } from './steps.ts';

const retain = retention('Retain');
const flat = { flatInstanceOrdinal: true };
const hot = (fields) => ({ shardTemplates: [{ name: 'hot', shards: 1, ...fields }] });
const big = (fields) => ({ instances: [{ name: 'big', ...fields }] });
const ofBig = { instances: [{ name: 'big', replicaChanges: 1 }] };
const gaps = (...ordinals) => ({ offlineInstances: ordinals.map((ordinal) => `$-db-${ordinal}`) });
const optional = (fields) => db({ componentDef: 'optional', ...fields });
const limited = db({ componentDef: 'limited', replicas: 2 });
const force = { force: true };
const shards = (count) => () => ({ shards: count });
const topology = (name, spec) => ({ clusterDef: 'layouts', topology: name, ...spec });
const unnamed = (name, replicas) => component(name, { componentDef: undefined, replicas });

export const REQUEST_CORNERS = {
  'zero-retained': [optional({ replicas: 2, ...retain }), scale(shrink(2)), scale(grow(1))],
  'zero-deleted': [optional({ replicas: 1 }), scale(shrink(1)), scale(grow(1))],
  'two-digits': [db({ replicas: 3, ...big({ replicas: 2, ordinals: range(9, 10) }) }), scale({ scaleIn: ofBig })],
  'own-prefix': [
    db({ replicas: 2, ...big({ volumeClaimTemplates: [claim('data', { persistentVolumeClaimName: 'own' })] }) }),
    scale(offline('$-db-big-0')),
    scale(online('$-db-big-0')),
  ],
  'online-far': [db({ replicas: 1, ...gaps(1, 2, 7) }), scale(online('$-db-7')), scale(online('$-db-2')), scale(online('$-db-1'))],
  'online-both': [db({ replicas: 2, ...gaps(0, 5) }), scale(online('$-db-0', '$-db-5'))],
  'online-next': [db({ replicas: 2, ...gaps(2, 3) }), scale(online('$-db-3', '$-db-2'))],
  'online-counted': [db({ replicas: 1, ...gaps(4) }), scale({ scaleOut: { replicaChanges: 1, offlineInstancesToOnline: ['$-db-4'] } })],
  'online-big': [
    db({ replicas: 2, ...big(), offlineInstances: ['$-db-big-0', '$-db-big-4', '$-db-big-2'] }),
    scale(online('$-db-big-4')),
    scale(online('$-db-big-0')),
  ],
  'online-and-in': [db({ replicas: 3, ...gaps(1, 4) }), scale({ ...shrink(1), ...online('$-db-4') }), scale({ ...shrink(1), ...online('$-db-1') })],
  'offline-twice': [db({ replicas: 2, ...gaps(1) }), scale(offline('$-db-1')), scale(online('$-db-0')), scale(offline('$-db-9'))],
  'new-template': [db({ replicas: 1 }), scale(add({ name: 'big', ordinals: range(3, 4) })), scale(add({ name: 'small' }))],
  limits: [limited, scale(shrink(1)), scale(grow(3)), scale(grow(2))],
  'limit-above': [limited, scale(grow(3))],
  phantom: [db({ replicas: 2, ordinals: range(5, 8) }), scale(offline('$-db-0'))],
  'flat-phantom': [db({ replicas: 3, ...flat, ...big({ replicas: 2 }) }), scale(offline('$-db-big-0'))],
  'flat-takeover': [db({ replicas: 2, ...flat }), scale(add({ name: 'big', ordinals: { discrete: [1] } })), scale(shrink(1))],
  'flat-handover': [db({ replicas: 2, ...flat, ...big() }), scale({ scaleIn: ofBig, ...grow(1) }), scale(grow(1))],
  'flat-overlap': [db({ replicas: 2, ...flat, ...big({ ordinals: range(5, 6) }) }), scale(add({ name: 'small', ordinals: range(6, 7) }))],
  exhausted: [db({ replicas: 2, ordinals: range(0, 1) }), scale(grow(1))],
  'big-exhausted': [db({ replicas: 2, ...big({ ordinals: { discrete: [4] } }) }), scale({ scaleOut: ofBig })],
  inverted: [db({ replicas: 1 }), scale(add({ name: 'big', ordinals: range(5, 3) }))],
  'few-shards': [part({ shards: 2, shardingDef: 'few-shards' }), scale({ shards: 1 }), scale({ shards: 5 }), scale({ shards: 2 })],
  resharded: [part({ shards: 2 }), scale({ shards: 3 }), scale({ shards: 1 }), scale({ shards: 2, ...grow(1) })],
  'hot-only': [part({ shards: 2, ...hot({ replicas: 2 }) }), scale({ shards: 1 }), scale(grow(1))],
  'hot-too-many': [part({ shards: 2, ...hot({ shards: 2 }) }), scale({ shards: 1 })],
  'hot-too-small': [part({ shards: 2, ...hot() }), scale(add({ name: 'big', replicas: 2 }))],
  'shard-retained': [part({ shards: 2 }, { replicas: 2, ...retain }), scale(shrink(1)), scale({ shards: 1 })],
  'flat-shards': [part({ shards: 2 }, { ...flat, replicas: 2, ...big() }), scale(grow(1)), scale({ shards: 3 })],
  'half-wrong': [
    { componentSpecs: ['db', 'proxy'].map((name) => component(name, { replicas: 2 })) },
    submit({ horizontalScaling: [{ componentName: 'proxy', ...online('$-proxy-77') }, { componentName: 'db', ...shrink(1) }] }),
  ],
  'half-sharded': [
    { ...db({ replicas: 1 }), ...part({ shards: 2 }) },
    submit({ horizontalScaling: [{ componentName: 'db', ...online('$-db-77') }, { componentName: 'part', shards: 1 }] }),
  ],
  'topology-default': [{ clusterDef: 'layouts', componentSpecs: [unnamed('db', 2)] }, scale(grow(1)), scale(shrink(2))],
  ...(!isAlpha && {
    'topology-shards': [topology('sharded', part({ shards: 2 }, { componentDef: undefined })), scale({ shards: 1 }), scale({ shards: 3 })],
  }),
};

/** Each way of changing the count of three pods, one of which is unready. */
const unready = ['plain', 'ordered'].flatMap((componentDef) =>
  Object.entries({
    'first-out': [0, edit({ replicas: 4 })],
    'last-out': [2, edit({ replicas: 4 })],
    'first-in': [0, edit({ replicas: 2 })],
    'middle-in': [1, edit({ replicas: 1 })],
    'last-in': [2, edit({ replicas: 2 })],
    offline: [1, scale(offline('$-db-1')), scale(offline('$-db-1'), force)],
  }).map(([name, [ordinal, ...steps]]) => [`sick-${componentDef}-${name}`, [db({ componentDef, replicas: 3 }), sicken(`$-db-${ordinal}`), ...steps]]),
);

const ordered = (fields) => db({ componentDef: 'ordered', ...fields });
/** Several pods come and go in one edit. */
const swaps = {
  'swap-drop-one': [ordered({ replicas: 2, ...big() }), edit({ instances: [] })],
  'swap-drop-two': [ordered({ replicas: 3, ...big({ replicas: 2 }) }), edit({ instances: [] }), edit(big({ replicas: 2 }))],
  'swap-drop-parallel': [db({ replicas: 3, ...big({ replicas: 2 }) }), edit({ instances: [] })],
  'swap-drop-fewer': [ordered({ replicas: 3, ...big({ replicas: 2 }) }), edit({ replicas: 1, instances: [] })],
  'swap-emptied': [ordered({ replicas: 3, ...big({ replicas: 2 }) }), edit(big({ replicas: 0 }))],
  'swap-no-default': [ordered({ replicas: 2 }), edit(big({ replicas: 2 }))],
  'swap-add-two': [ordered({ replicas: 3 }), edit(big({ replicas: 2 }))],
  'swap-renamed': [ordered({ replicas: 3, ...big({ replicas: 2 }) }), edit(big({ name: 'large', replicas: 2 }))],
  'swap-offline-two': [ordered({ replicas: 3 }), edit(gaps(0, 1)), edit(gaps())],
};

export const OTHER_CORNERS = {
  'edit-offline': [db({ replicas: 2 }), edit(gaps(1)), edit(gaps()), edit({ replicas: 1, ...gaps(0) })],
  'edit-template': [db({ replicas: 2 }), edit(big()), edit(big({ replicas: 2 })), edit(big({ replicas: 0 })), edit({ instances: [] })],
  'edit-no-template': [db({ replicas: 2, ...big({ volumeClaimTemplates: [claim('cache')] }) }), edit({ instances: [] }), edit(big())],
  'edit-template-gone': [db({ replicas: 2, ...big() }), edit({ replicas: 1, instances: [] })],
  'edit-template-kept': [db({ replicas: 2, ...big(), ...retain }), edit({ instances: [] })],
  'edit-template-name': [db({ replicas: 2, ...big() }), edit(big({ name: 'large' }))],
  'edit-template-dash': [db({ replicas: 1 }), edit({ replicas: 2, ...big({ name: 'az-1' }) })],
  'edit-template-over': [db({ replicas: 2, ...big() }), edit(big({ replicas: 3 })), edit({ replicas: 3 })],
  'edit-big-ordinals': [db({ replicas: 2, ...big() }), edit(big({ ordinals: range(3, 4) })), edit(big({ ordinals: { discrete: [4] } }))],
  'edit-ordinals': [db({ replicas: 2 }), edit({ ordinals: range(1, 4) })],
  'edit-flat': [db({ replicas: 3, ...flat, ...big() }), edit(big({ replicas: 2 }))],
  'edit-to-flat': [db({ replicas: 2, ...big() }), edit(flat)],
  'edit-retain': [db({ replicas: 3 }), edit({ replicas: 2, ...retain }), edit({ replicas: 1, ...retention('Delete') }), edit({ replicas: 3 })],
  'edit-zero': [optional({ replicas: 2 }), edit({ replicas: 0 }), edit({ replicas: 1 }), edit({ replicas: 2 })],
  'edit-zero-retained': [optional({ replicas: 2 }), edit({ replicas: 0, ...retain }), edit({ replicas: 1 })],
  'edit-zero-unlimited': [db({ replicas: 2 }), edit({ replicas: 0 }), edit({ replicas: 1 })],
  'edit-zero-diskless': [optional({ replicas: 1, volumeClaimTemplates: undefined }), edit({ replicas: 0 }), edit({ replicas: 1 })],
  'edit-limits': [limited, edit({ replicas: 5 }), edit({ replicas: 3 }), edit({ replicas: 1 }), edit({ replicas: 2 })],
  'edit-shard-offline': [part({ shards: 3 }), editSharding(([first]) => ({ shards: 2, offline: [first] }))],
  'edit-shard-swapped': [part({ shards: 2 }), editSharding(([first]) => ({ offline: [first] }))],
  'edit-shard-adopted': [part({ shards: 2 }), editSharding(([first]) => hot({ replicas: 2, shardIDs: [first.slice(-3)] }))],
  'edit-shard-retain': [part({ shards: 3 }), editSharding(shards(2), retention('Retain', 'Retain')), editSharding(shards(1), retention('Delete', 'Delete'))],
  'edit-shard-limits': [part({ shards: 2, shardingDef: 'few-shards' }), editSharding(shards(1)), editSharding(shards(3))],
  // This makes the manager of 0.9 panic.
  ...(!isAlpha && { 'edit-no-shards': [part({ shards: 1 }), editSharding(shards(0)), editSharding(shards(1))] }),
  'edit-components': [
    db({ replicas: 1 }),
    editCluster({ componentSpecs: [component('db', { replicas: 1 }), component('proxy', { replicas: 1 })] }),
    editCluster({ componentSpecs: [component('db', { replicas: 1 }), component('gate', { replicas: 1 })] }),
    editCluster(db({ replicas: 2 })),
  ],
  'edit-topology': [
    topology('proxied', { componentSpecs: [unnamed('db', 2), unnamed('proxy', 1)] }),
    edit({ replicas: 3 }),
    editCluster({ componentSpecs: [unnamed('db', 3)] }),
    edit({ replicas: 5 }),
  ],
  'stopped-fewer': [db({ replicas: 3 }), edit({ stop: true }), scale(shrink(1)), edit({ replicas: 2 }), edit({ stop: false }), edit({ replicas: 3 })],
  'started-fewer': [db({ replicas: 3 }), edit({ stop: true }), edit({ stop: false, replicas: 1 }), edit({ replicas: 3 })],
  'started-ordered': [db({ componentDef: 'ordered', replicas: 3 }), edit({ stop: true }), edit({ stop: false, replicas: 2 })],
  'started-offline': [db({ replicas: 2 }), edit({ stop: true }), edit({ stop: false, ...gaps(0) })],
  'started-more': [db({ replicas: 1 }), edit({ stop: true, replicas: 2 }), edit({ stop: false, replicas: 3 })],
  'stopping-fewer': [db({ replicas: 3 }), edit({ stop: true, replicas: 2 }), edit({ stop: false })],
  'stopped-shards': [part({ shards: 2 }), edit({ stop: true }), editSharding(shards(1)), edit({ stop: false })],
  'oversized-out': [db({ replicas: 2 }), growClaim('data-$-db-0'), edit({ replicas: 3 })],
  'oversized-in': [db({ replicas: 2 }), growClaim('data-$-db-0'), scale(shrink(1))],
  'oversized-leaves': [db({ replicas: 2 }), growClaim('data-$-db-1'), edit({ replicas: 1 })],
  'oversized-retained': [db({ replicas: 2, ...retain }), edit({ replicas: 1 }), growClaim('data-$-db-1'), edit({ replicas: 2 })],
  'deleted-retained': [db({ replicas: 2, ...retention('Delete', 'Retain') }), remove],
  'deleted-left-over': [db({ replicas: 2, ...retain }), edit({ replicas: 1 }), remove],
  'deleted-all-retained': [db({ replicas: 2, ...retention('Retain', 'Retain') }), edit({ replicas: 1 }), remove],
  ...(isAlpha && { total: [optional({ replicas: 2 }), scale({ replicas: 3 }), scale({ replicas: 0 }), scale({ replicas: 1 })] }),
  ...(!racesOverTemplates && swaps),
  ...Object.fromEntries(unready),
};
