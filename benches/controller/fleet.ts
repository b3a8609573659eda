// The Clusters of the load benchmark, and a workload controller that does the least that a scale-out needs.

import { API_VERSIONS, type Client, type KubeObject } from '../../sandbox/index.ts';

export const NAMESPACE = 'default';
export const REPLICAS = 2;
const CALLS_AT_ONCE = 16;

export type Cluster = KubeObject<{ componentSpecs: { replicas: number }[] }>;

const podSpec = { containers: [{ name: 'db', image: 'registry.example/db:1' }] };

const labelsOf = (cluster: string) => ({
  'app.kubernetes.io/managed-by': 'kubeblocks',
  'app.kubernetes.io/instance': cluster,
  'apps.kubeblocks.io/component-name': 'db',
});

function object(kind: keyof typeof API_VERSIONS, cluster: string, name: string, spec: KubeObject['spec'] = {}): KubeObject {
  return { apiVersion: API_VERSIONS[kind], kind, metadata: { name, namespace: NAMESPACE, labels: labelsOf(cluster) }, spec };
}

const podOf = (cluster: string, ordinal: number) => object('Pod', cluster, `${cluster}-db-${ordinal}`, podSpec);

function workloadStatus(cluster: string, replicas: number, unready: string[]) {
  const pods = Array.from({ length: replicas }, (_, ordinal) => `${cluster}-db-${ordinal}`);
  const conditions = ['InstanceReady', 'InstanceAvailable'].map((type) => ({
    type,
    status: unready.length ? 'False' : 'True',
    reason: unready.length ? 'NotReady' : 'Ready',
    message: unready.length ? JSON.stringify(unready) : '',
    lastTransitionTime: new Date().toISOString(),
  }));
  return { replicas, currentRevisions: Object.fromEntries(pods.map((pod) => [pod, 'r1'])), conditions };
}

export async function forEach(names: string[], work: (name: string) => Promise<unknown>): Promise<void> {
  const queue = names.values();
  const worker = async () => {
    for (const name of queue) await work(name);
  };
  await Promise.all(Array.from({ length: CALLS_AT_ONCE }, worker));
}

export async function createFleet(client: Client, names: string[]): Promise<void> {
  await client.create({
    apiVersion: API_VERSIONS.ComponentDefinition,
    kind: 'ComponentDefinition',
    metadata: { name: 'db' },
    spec: { runtime: podSpec },
  });
  await forEach(names, async (name) => {
    const componentSpecs = [{ name: 'db', componentDef: 'db', replicas: REPLICAS }];
    await client.createWithStatus({
      ...object('Cluster', name, name, { terminationPolicy: 'Delete', componentSpecs }),
      status: { phase: 'Running', components: { db: { phase: 'Running' } } },
    });
    await client.create(object('Component', name, `${name}-db`, { compDef: 'db', replicas: REPLICAS }));
    const workload = { replicas: REPLICAS, selector: { matchLabels: labelsOf(name) }, template: { spec: podSpec } };
    await client.createWithStatus({
      ...object('InstanceSet', name, `${name}-db`, workload),
      status: workloadStatus(name, REPLICAS, []),
    });
    for (let ordinal = 0; ordinal < REPLICAS; ordinal++) await client.create(podOf(name, ordinal));
  });
}

export function submitRequest(client: Client, name: string): Promise<unknown> {
  const horizontalScaling = [{ componentName: 'db', scaleOut: { replicaChanges: 1 } }];
  return client.create({
    apiVersion: API_VERSIONS.OpsRequest,
    kind: 'OpsRequest',
    metadata: { name, namespace: NAMESPACE },
    spec: { clusterName: name, type: 'HorizontalScaling', horizontalScaling },
  });
}

/** The new pod appears unready, and then becomes ready. */
export async function addPod(client: Client, name: string): Promise<void> {
  const pod = await client.create(podOf(name, REPLICAS));
  for (const unready of [[pod.metadata.name], []]) {
    await client.patchStatus('InstanceSet', NAMESPACE, `${name}-db`, workloadStatus(name, REPLICAS + 1, unready));
  }
}
