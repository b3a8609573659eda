// The Clusters that counts are changed on: every way of naming pods, crossed with every way of keeping disks.

import { SHARDINGS, isAlpha, typeOf } from './release.ts';

export const NAMESPACE = 'default';
export const QUEUE = 'kubeblocks.io/ops-request';
/** KubeBlocks sets this label on every request that it takes. */
export const TAKEN = 'operations.kubeblocks.io/ops-type';

export function claim(name, { storage = '1Gi', storageClassName, ...extra } = {}) {
  return { name, ...extra, spec: { accessModes: ['ReadWriteOnce'], storageClassName, resources: { requests: { storage } } } };
}

export function cluster(name, { shardings, clusterDef, ...spec }) {
  const renamed = { [SHARDINGS]: shardings, [isAlpha ? 'clusterDefinitionRef' : 'clusterDef']: clusterDef };
  return { ...typeOf('Cluster'), metadata: { name, namespace: NAMESPACE }, spec: { terminationPolicy: 'Delete', ...renamed, ...spec } };
}

export function request(name, clusterName, horizontalScaling, { annotations, ...spec } = {}) {
  return {
    ...typeOf('OpsRequest'),
    metadata: { name, namespace: NAMESPACE, annotations },
    spec: { clusterName, type: 'HorizontalScaling', horizontalScaling, ...spec },
  };
}

/** The components and shardings of a Cluster's spec, in either API. */
export const targetsOf = (spec) => [...(spec.componentSpecs ?? []), ...(spec.shardings ?? spec.shardingSpecs ?? [])];

/** How many of a component's pods belong to no named template. */
export const untemplated = ({ replicas, instances = [] }) => instances.reduce((left, each) => left - (each.replicas ?? 1), replicas);

const data = { volumeClaimTemplates: [claim('data')] };
export const component = (name, fields) => ({ name, componentDef: 'plain', ...data, ...fields });
export const db = (fields) => ({ componentSpecs: [component('db', fields)] });
export const part = (fields, template) => ({
  shardings: [{ name: 'part', ...fields, template: component('part', { replicas: 1, ...template }) }],
});
export const retention = (whenScaled, whenDeleted) => ({ persistentVolumeClaimRetentionPolicy: { whenScaled, whenDeleted } });

export const range = (start, end) => ({ ranges: [{ start, end }] });

const storages = [
  () => ({ volumeClaimTemplates: [claim('data')] }),
  () => ({ volumeClaimTemplates: [claim('data')], ...retention('Retain') }),
  () => ({ volumeClaimTemplates: [claim('data'), claim('log')] }),
  () => ({ volumeClaimTemplates: [claim('data')], ...retention('Delete', 'Retain') }),
  (name) => ({ volumeClaimTemplates: [claim('data', { persistentVolumeClaimName: `disk-${name}` })] }),
];

const one = (fields) => (name, common) => ({
  componentSpecs: [{ name: 'db', ...common, ...fields(`${name}-db`) }],
});

const sharded = (sharding, template) => (_name, common) => ({
  shardings: [
    {
      name: 'part',
      ...sharding,
      template: {
        name: 'part',
        ...common,
        // A fixed claim name would be the same in every shard.
        volumeClaimTemplates: common.volumeClaimTemplates.map(({ name }) => claim(name)),
        ...template,
      },
    },
  ],
});

const shapes = {
  plain: one(() => ({ replicas: 3 })),
  templates: one(() => ({
    replicas: 4,
    instances: [{ name: 'big', replicas: 2, volumeClaimTemplates: [claim('cache')] }, { name: 'az-1' }],
  })),
  flat: one(() => ({ replicas: 3, flatInstanceOrdinal: true, instances: [{ name: 'big', replicas: 1 }] })),
  shards: sharded({ shards: 2, shardingDef: 'few-shards' }, { componentDef: 'plain', replicas: 1 }),
  gaps: one((pod) => ({ componentDef: 'ordered', replicas: 2, offlineInstances: [`${pod}-1`, `${pod}-5`] })),
  ordinals: one(() => ({ replicas: 2, ordinals: { ...range(1, 3), discrete: [9, 10, 11] } })),
  overrides: sharded(
    { shards: 2, shardTemplates: [{ name: 'hot', shards: 1, replicas: 2 }] },
    { replicas: 1 },
  ),
  limited: one(() => ({ componentDef: 'limited', replicas: 3 })),
  ranges: one(() => ({ replicas: 3, instances: [{ name: 'big', replicas: 2, ordinals: range(8, 12) }] })),
  pair: (name, common) => ({
    componentSpecs: [
      { name: 'db', replicas: 2, ...common },
      { name: 'db-proxy', componentDef: 'optional', replicas: 1 },
    ],
  }),
  flatranges: one(() => ({
    replicas: 3,
    flatInstanceOrdinal: true,
    instances: [{ name: 'big', replicas: 1, ordinals: range(2, 5) }],
  })),
  // Before 1.0 a member with a role leaves through its sidecar, which does not run here.
  voting: one(() => ({ componentDef: isAlpha ? 'ordered' : 'voting', replicas: 3 })),
  shardpods: sharded({ shards: 2 }, { replicas: 2, instances: [{ name: 'big', replicas: 1 }] }),
};

/** The Cluster of that index. The numbers of shapes and storages share no factor, so each pairing comes up. */
export function generatedCluster(index) {
  const [shape, build] = Object.entries(shapes)[index % Object.keys(shapes).length];
  const name = `${shape}${index}`;
  const componentDef = Math.floor(index / Object.keys(shapes).length) % 2 ? 'ordered' : 'plain';
  return cluster(name, build(name, { componentDef, ...storages[index % storages.length](name) }));
}
