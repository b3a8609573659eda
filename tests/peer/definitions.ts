// The engines that the peer suite's Clusters run, and the classes of their disks. No image is ever pulled.

import { isAlpha, typeOf } from './release.ts';

export const VERSIONS = ['1.0.0', '1.1.0', '2.0.0'];

const image = (version) => `registry.example/db:${version}`;
const container = {
  name: 'db',
  image: image(VERSIONS[0]),
  ports: [{ name: 'db', containerPort: 5000 }],
  volumeMounts: [{ name: 'data', mountPath: '/data' }],
};

function definition(kind, name, spec) {
  const type = typeOf(kind);
  // A manager passes over definitions that do not name its API version.
  return { ...type, metadata: { name, annotations: { 'kubeblocks.io/crd-api-version': type.apiVersion } }, spec };
}

const engine = (name, spec) =>
  definition('ComponentDefinition', name, {
    serviceVersion: VERSIONS[0],
    runtime: { containers: [container] },
    volumes: [{ name: 'data' }],
    podManagementPolicy: 'Parallel',
    ...spec,
  });

const roles = isAlpha
  ? {
      roles: ['leader', 'follower'].map((name) => ({ name, serviceable: true, votable: true, writable: name === 'leader' })),
      lifecycleActions: { roleProbe: { builtinHandler: 'etcd' } },
    }
  : {
      roles: ['leader', 'follower'].map((name, index) => ({ name, updatePriority: 2 - index, participatesInQuorum: true })),
      lifecycleActions: { roleProbe: { exec: { command: ['/bin/role'] } } },
    };

// A Cluster's `componentDef` is a prefix, so no name begins another.
const engines = [
  engine('plain'),
  engine('ordered', { podManagementPolicy: 'OrderedReady' }),
  engine('limited', { replicasLimit: { minReplicas: 2, maxReplicas: 4 } }),
  engine('optional', { replicasLimit: { minReplicas: 0, maxReplicas: 8 } }),
  engine('voting', { ...roles, podManagementPolicy: 'OrderedReady' }),
  engine('brisk', { ...roles, updateStrategy: 'BestEffortParallel' }),
  engine('wide', { ...roles, updateStrategy: 'Parallel' }),
  engine('recreating', { podUpdatePolicy: 'ReCreate', podUpgradePolicy: 'ReCreate' }),
  ...(isAlpha ? [] : [engine('leaving', { lifecycleActions: { memberLeave: { exec: { command: ['/bin/leave'] } } } })]),
];

export const WITH_ROLES = engines.filter(({ spec }) => spec.roles).map(({ metadata }) => metadata.name);

const fewShards = definition('ShardingDefinition', 'few-shards', {
  template: { compDef: 'plain' },
  shardsLimit: { minShards: 2, maxShards: 4 },
  provisionStrategy: 'Parallel',
  updateStrategy: 'Parallel',
});

export const definitions = [
  ...engines,
  definition('ComponentVersion', 'versions', {
    compatibilityRules: [{ compDefs: engines.map(({ metadata }) => metadata.name), releases: VERSIONS }],
    releases: VERSIONS.map((name) => ({ name, serviceVersion: name, images: { db: image(name) } })),
  }),
  ...(isAlpha ? [] : [fewShards]),
  definition('ClusterDefinition', 'layouts', {
    topologies: [
      { name: 'single', default: true, components: [{ name: 'db', compDef: 'limit' }] },
      { name: 'proxied', components: [{ name: 'db', compDef: 'limited' }, { name: 'proxy', compDef: 'optional' }] },
      ...(isAlpha ? [] : [{ name: 'sharded', shardings: [{ name: 'part', shardingDef: 'few-shards' }] }]),
    ],
  }),
];

export const storageClasses = ['standard', 'fast', 'fixed'].map((name) => ({
  apiVersion: 'storage.k8s.io/v1',
  kind: 'StorageClass',
  metadata: { name, annotations: name === 'standard' ? { 'storageclass.kubernetes.io/is-default-class': 'true' } : {} },
  provisioner: 'none.example',
  allowVolumeExpansion: name !== 'fixed',
}));
