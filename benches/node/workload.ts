/** The objects that the Node benchmarks plan. */

const TEMPLATES = 10;
const WORKLOAD = "bench-db";

export const SIZES = [3, 100, 1000, 16_384];

/** Above 3 replicas, ten templates of an eleventh each, and offline names dealt over all groups, one in 20 ordinals. */
export function cluster(replicas: number, offline = Math.floor(replicas / 20), name = "bench"): object {
  const templates = Array.from({ length: replicas > 3 ? TEMPLATES : 0 }, (_, index) => `t${index}`);
  const prefixes = [`${name}-db`, ...templates.map((template) => `${name}-db-${template}`)];
  return clusterOf(name, {
    replicas,
    instances: templates.map((name) => ({ name, replicas: Math.floor(replicas / (TEMPLATES + 1)) })),
    offlineInstances: Array.from({ length: offline }, (_, index) => {
      return `${prefixes[index % prefixes.length]}-${20 * Math.floor(index / prefixes.length) + 1}`;
    }),
  });
}

function clusterOf(name: string, component: object): object {
  return {
    apiVersion: "apps.kubeblocks.io/v1",
    kind: "Cluster",
    metadata: { name, namespace: "default" },
    spec: { terminationPolicy: "Delete", componentSpecs: [{ name: "db", ...component }] },
    status: { phase: "Running" },
  };
}

export const BY_COUNT = { replicaChanges: 1 };
export const BY_NAME = { onlineInstancesToOffline: [`${WORKLOAD}-0`] };

export function request(scaleIn: object, name = "scale", clusterName = "bench"): object {
  return {
    apiVersion: "operations.kubeblocks.io/v1alpha1",
    kind: "OpsRequest",
    metadata: { name, namespace: "default" },
    spec: { clusterName, type: "HorizontalScaling", horizontalScaling: [{ componentName: "db", scaleIn }] },
  };
}

/** A Cluster without templates, and each of its pods. */
export function clusterWithPods(replicas: number): object[] {
  return [clusterOf("bench", { replicas }), ...Array.from({ length: replicas }, (_, ordinal) => pod(ordinal))];
}

function pod(ordinal: number): object {
  const labels = {
    "app.kubernetes.io/managed-by": "kubeblocks",
    "app.kubernetes.io/instance": "bench",
    "apps.kubeblocks.io/component-name": "db",
    "kubeblocks.io/role": ordinal === 0 ? "primary" : "secondary",
  };
  return {
    apiVersion: "v1",
    kind: "Pod",
    metadata: { name: `${WORKLOAD}-${ordinal}`, namespace: "default", labels },
    status: { phase: "Running", conditions: [{ type: "Ready", status: "True" }] },
  };
}
