// The Clusters that requests are tried on: every way of naming pods, crossed with every way of keeping disks.

export const NAMESPACE = 'default';
export const QUEUE = 'kubeblocks.io/ops-request';
/** KubeBlocks sets this label on every request that it takes. */
export const TAKEN = 'operations.kubeblocks.io/ops-type';

export function claim(name, extra = {}) {
  return { name, ...extra, spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } } };
}

export function cluster(name, spec) {
  return {
    apiVersion: 'apps.kubeblocks.io/v1',
    kind: 'Cluster',
    metadata: { name, namespace: NAMESPACE },
    spec: { terminationPolicy: 'Delete', ...spec },
  };
}

export function request(name, clusterName, horizontalScaling, { annotations, ...spec } = {}) {
  return {
    apiVersion: 'operations.kubeblocks.io/v1alpha1',
    kind: 'OpsRequest',
    metadata: { name, namespace: NAMESPACE, annotations },
    spec: { clusterName, type: 'HorizontalScaling', horizontalScaling, ...spec },
  };
}

/**
 * Lets a request wait for the Cluster's phase, which trails its pods and may turn to Updating for a moment after
 * the last request. The wait is stamped as begun, because KubeBlocks cannot stamp every request itself.
 */
export function patient({ metadata, spec, ...type }) {
  const annotations = { ...metadata.annotations, 'operations.kubeblocks.io/queue-end-time': new Date().toISOString() };
  return { ...type, metadata: { ...metadata, annotations }, spec: { ...spec, preConditionDeadlineSeconds: 120 } };
}

export const range = (start, end) => ({ ranges: [{ start, end }] });

const storages = [
  () => ({ volumeClaimTemplates: [claim('data')] }),
  () => ({ volumeClaimTemplates: [claim('data')], persistentVolumeClaimRetentionPolicy: { whenScaled: 'Retain' } }),
  () => ({ volumeClaimTemplates: [claim('data'), claim('log')] }),
  () => ({ volumeClaimTemplates: [claim('data')], persistentVolumeClaimRetentionPolicy: { whenDeleted: 'Retain' } }),
  (name) => ({ volumeClaimTemplates: [claim('data', { persistentVolumeClaimName: `disk-${name}` })] }),
];

const one = (fields) => (name, storage) => ({
  componentSpecs: [{ name: 'db', componentDef: 'plain', ...storage, ...fields(`${name}-db`) }],
});

const sharded = (sharding, template) => (_name, storage) => ({
  shardings: [
    {
      name: 'part',
      ...sharding,
      template: {
        name: 'part',
        componentDef: 'plain',
        ...storage,
        // A fixed claim name would be the same in every shard.
        volumeClaimTemplates: storage.volumeClaimTemplates.map(({ name }) => claim(name)),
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
  shards: sharded({ shards: 2, shardingDef: 'few-shards' }, { replicas: 1 }),
  gaps: one((pod) => ({ componentDef: 'ordered', replicas: 2, offlineInstances: [`${pod}-1`, `${pod}-5`] })),
  ordinals: one(() => ({ replicas: 2, ordinals: { ...range(1, 3), discrete: [9, 10, 11] } })),
  overrides: sharded(
    { shards: 2, shardTemplates: [{ name: 'hot', shards: 1, replicas: 2 }] },
    { replicas: 1 },
  ),
  limited: one(() => ({ componentDef: 'limited', replicas: 3 })),
  ranges: one(() => ({ replicas: 3, instances: [{ name: 'big', replicas: 2, ordinals: range(8, 12) }] })),
  pair: (name, storage) => ({
    componentSpecs: [
      { name: 'db', componentDef: 'plain', replicas: 2, ...storage },
      { name: 'db-proxy', componentDef: 'optional', replicas: 1 },
    ],
  }),
  flatranges: one(() => ({
    replicas: 3,
    flatInstanceOrdinal: true,
    instances: [{ name: 'big', replicas: 1, ordinals: range(2, 5) }],
  })),
  voting: one(() => ({ componentDef: 'voting', replicas: 3 })),
  shardpods: sharded({ shards: 2 }, { replicas: 2, instances: [{ name: 'big', replicas: 1 }] }),
};

/** The Cluster of that index. The numbers of shapes and storages share no factor, so each pairing comes up. */
export function generatedCluster(index) {
  const [shape, build] = Object.entries(shapes)[index % Object.keys(shapes).length];
  const name = `${shape}${index}`;
  return cluster(name, build(name, storages[index % storages.length](name)));
}
