// The engines that the peer suite's Clusters run. No image is ever pulled.

const container = { name: 'db', image: 'registry.example/db:1' };

function engine(name, spec = {}) {
  return {
    apiVersion: 'apps.kubeblocks.io/v1',
    kind: 'ComponentDefinition',
    metadata: { name },
    spec: {
      serviceVersion: '1.0.0',
      runtime: { containers: [container] },
      podManagementPolicy: 'Parallel',
      ...spec,
    },
  };
}

export const definitions = [
  engine('plain'),
  engine('ordered', { podManagementPolicy: 'OrderedReady' }),
  engine('limited', { replicasLimit: { minReplicas: 2, maxReplicas: 4 } }),
  engine('optional', { replicasLimit: { minReplicas: 0, maxReplicas: 8 } }),
  engine('voting', {
    roles: [
      { name: 'leader', updatePriority: 2, participatesInQuorum: true },
      { name: 'follower', updatePriority: 1, participatesInQuorum: true },
    ],
    lifecycleActions: { roleProbe: { exec: { command: ['/bin/role'] } } },
  }),
  engine('leaving', { lifecycleActions: { memberLeave: { exec: { command: ['/bin/leave'] } } } }),
  {
    apiVersion: 'apps.kubeblocks.io/v1',
    kind: 'ShardingDefinition',
    metadata: { name: 'few-shards' },
    spec: {
      template: { compDef: 'plain' },
      shardsLimit: { minShards: 2, maxShards: 4 },
      provisionStrategy: 'Parallel',
      updateStrategy: 'Parallel',
    },
  },
];
