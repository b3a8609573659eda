/** A fleet as `kubectl get -A` prints it: Clusters of three full-size Pods each. */
import { stringify } from "yaml";

/** They stand for a Cluster's name and its namespace in one Cluster's text, which is then repeated. */
const [NAME, NAMESPACE] = ["db-XXXXX", "team-YY"];
const TIME = "2025-03-01T09:30:00Z";
const UID = "6f1c2a34-9b7d-4e58-a0c1-3d5e7f9b2c46";
const CONTAINERS = ["mysql", "exporter", "kbagent", "config-manager"];
const STORAGE = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "20Gi" } } };
const RESOURCES = { limits: { cpu: "1", memory: "2Gi" }, requests: { cpu: "500m", memory: "2Gi" } };

export interface Shape {
  clusters: number;
  managedFields?: boolean;
  replicas?: number;
  /** Only the Clusters, as Helm would print them. */
  isRendered?: boolean;
  /** With each Cluster's Component, InstanceSet and claims, as a live cluster has them. */
  hasWorkloads?: boolean;
}

const range = (count: number) => Array.from({ length: count }, (_, index) => index);
const isMapping = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function cluster(replicas: number) {
  const mysql = { name: "mysql", componentDef: "mysql-8.0", serviceVersion: "8.0.35", replicas, resources: RESOURCES };
  const condition = (type: string) => ({ type, status: "True", reason: type, message: `${NAME}: ${type}`, lastTransitionTime: TIME });
  return {
    apiVersion: "apps.kubeblocks.io/v1",
    kind: "Cluster",
    metadata: {
      ...identity(NAME),
      generation: 1,
      annotations: { "kubeblocks.io/crd-api-version": "apps.kubeblocks.io/v1" },
      finalizers: ["cluster.kubeblocks.io/finalizer"],
    },
    spec: { terminationPolicy: "Delete", componentSpecs: [{ ...mysql, volumeClaimTemplates: [{ name: "data", spec: STORAGE }] }] },
    status: {
      phase: "Running",
      observedGeneration: 1,
      components: { mysql: { phase: "Running" } },
      conditions: ["ProvisioningStarted", "ApplyResources", "Ready"].map(condition),
    },
  };
}

function identity(name: string) {
  return { name, namespace: NAMESPACE, uid: UID, resourceVersion: "48213377", creationTimestamp: TIME };
}

function container(name: string, index: number) {
  const field = (fieldPath: string) => ({ valueFrom: { fieldRef: { apiVersion: "v1", fieldPath } } });
  const secret = (key: string) => ({ valueFrom: { secretKeyRef: { key, name: `${NAME}-mysql-account-root` } } });
  const sources = [field("metadata.name"), field("metadata.namespace"), field("status.podIP"), secret("username"), secret("password")];
  return {
    name,
    image: `registry.example/databases/${name}:8.0.35`,
    imagePullPolicy: "IfNotPresent",
    command: ["/bin/bash", "-c", `/scripts/${name}-entrypoint.sh`],
    env: range(10).map((number) => ({
      name: `KB_SETTING_${index}_${number}`,
      ...(sources[number] ?? { value: `${NAME}-mysql-headless.${NAMESPACE}.svc.cluster.local` }),
    })),
    envFrom: [{ configMapRef: { name: `${NAME}-mysql-env`, optional: false } }],
    ports: [{ name, containerPort: 3306 + index, protocol: "TCP" }],
    resources: RESOURCES,
    terminationMessagePath: "/dev/termination-log",
    terminationMessagePolicy: "File",
    volumeMounts: ["data", "scripts", "config"].map((volume) => ({ name: volume, mountPath: `/var/lib/${volume}` })),
  };
}

function pod(ordinal: number) {
  const name = `${NAME}-mysql-${ordinal}`;
  const owner = { apiVersion: "workloads.kubeblocks.io/v1", kind: "InstanceSet", name: `${NAME}-mysql`, uid: UID, controller: true };
  const labels = {
    "app.kubernetes.io/component": "mysql-8.0",
    "app.kubernetes.io/instance": NAME,
    "app.kubernetes.io/managed-by": "kubeblocks",
    "apps.kubeblocks.io/component-name": "mysql",
    "apps.kubeblocks.io/pod-name": name,
    "controller-revision-hash": "7c9d8f6b54",
    "kubeblocks.io/role": ordinal === 0 ? "primary" : "secondary",
    "workloads.kubeblocks.io/instance": `${NAME}-mysql`,
    "workloads.kubeblocks.io/managed-by": "InstanceSet",
  };
  const toleration = (key: string) => ({ key: `node.kubernetes.io/${key}`, operator: "Exists", effect: "NoExecute", tolerationSeconds: 300 });
  const running = (container: string) => ({
    name: container,
    containerID: `containerd://${"5d41402abc4b2a76".repeat(4)}`,
    image: `registry.example/databases/${container}:8.0.35`,
    imageID: `registry.example/databases/${container}@sha256:${"b9719d911017c592".repeat(4)}`,
    lastState: {},
    ready: true,
    restartCount: 0,
    started: true,
    state: { running: { startedAt: TIME } },
  });
  const conditions = ["PodReadyToStartContainers", "Initialized", "Ready", "ContainersReady", "PodScheduled"];
  return {
    apiVersion: "v1",
    kind: "Pod",
    metadata: { ...identity(name), labels, ownerReferences: [owner] },
    spec: {
      containers: CONTAINERS.map(container),
      dnsPolicy: "ClusterFirst",
      hostname: name,
      nodeName: `node-${ordinal}`,
      restartPolicy: "Always",
      schedulerName: "default-scheduler",
      subdomain: `${NAME}-mysql-headless`,
      terminationGracePeriodSeconds: 30,
      tolerations: ["not-ready", "unreachable"].map(toleration),
      volumes: [
        { name: "data", persistentVolumeClaim: { claimName: `data-${name}` } },
        ...["scripts", "config"].map((volume) => ({ name: volume, configMap: { name: `${NAME}-${volume}`, defaultMode: 365 } })),
      ],
    },
    status: {
      phase: "Running",
      conditions: conditions.map((type) => ({ type, status: "True", lastProbeTime: null, lastTransitionTime: TIME })),
      containerStatuses: CONTAINERS.map(running),
      hostIP: "10.0.3.17",
      podIP: "10.244.3.81",
      qosClass: "Burstable",
      startTime: TIME,
    },
  };
}

/** What KubeBlocks makes for a Cluster besides its Pods. */
function workloads() {
  const { metadata: { labels }, spec } = pod(0);
  const owned = (name: string) => ({ ...identity(name), labels });
  const pods = range(3).map((ordinal) => `${NAME}-mysql-${ordinal}`);
  const { spec: { componentSpecs: [mysql] }, status: { conditions } } = cluster(3);
  const component = { spec: { ...mysql, compDef: "mysql-8.0" }, status: { phase: "Running", conditions } };
  const instanceSet = {
    spec: { replicas: 3, selector: { matchLabels: labels }, template: { metadata: { labels }, spec } },
    status: { replicas: 3, conditions, currentRevisions: Object.fromEntries(pods.map((name) => [name, "7c9d8f6b54"])) },
  };
  const claim = { spec: STORAGE, status: { phase: "Bound", capacity: STORAGE.resources.requests } };
  return [
    { apiVersion: "apps.kubeblocks.io/v1", kind: "Component", metadata: owned(`${NAME}-mysql`), ...component },
    { apiVersion: "workloads.kubeblocks.io/v1", kind: "InstanceSet", metadata: owned(`${NAME}-mysql`), ...instanceSet },
    ...pods.map((name) => ({ apiVersion: "v1", kind: "PersistentVolumeClaim", metadata: owned(`data-${name}`), ...claim })),
  ];
}

/** The set of a value's fields, as server-side apply writes it. */
function fieldSet(value: unknown): object {
  if (isMapping(value)) return Object.fromEntries(Object.entries(value).map(([key, field]) => [`f:${key}`, fieldSet(field)]));
  const named = Array.isArray(value) ? value.filter(isMapping).filter((item) => "name" in item) : [];
  return Object.fromEntries(named.map((item) => [`k:${JSON.stringify({ name: item["name"] })}`, { ".": {}, ...fieldSet(item) }]));
}

function managed<T extends { apiVersion: string; metadata: object; spec: object; status: object }>(object: T): T {
  const { apiVersion, metadata, spec, status } = object;
  const entry = (manager: string, fields: object) => {
    return { apiVersion, fieldsType: "FieldsV1", fieldsV1: fieldSet(fields), manager, operation: "Update", time: TIME };
  };
  return { ...object, metadata: { ...metadata, managedFields: [entry("manager", { metadata, spec }), entry("kubelet", { status })] } };
}

function sorted(value: unknown): unknown {
  if (!isMapping(value)) return Array.isArray(value) ? value.map(sorted) : value;
  return Object.fromEntries(Object.keys(value).sort().map((key) => [key, sorted(value[key])]));
}

/** Each Cluster's text and then each one's Pods', where `write` gives that of one object. */
export function items(shape: Shape, write: (object: unknown) => string): string[] {
  const { clusters, managedFields, replicas = 3 } = shape;
  const text = (object: Parameters<typeof managed>[0]) => write(sorted(managedFields ? managed(object) : object));
  const repeat = (texts: string[]) =>
    range(clusters).flatMap((index) => {
      const [name, namespace] = [`db-${String(index).padStart(5, "0")}`, `team-${String(index % 50).padStart(2, "0")}`];
      return texts.map((each) => each.replaceAll(NAME, name).replaceAll(NAMESPACE, namespace));
    });
  if (shape.isRendered) {
    return repeat([write({ ...cluster(replicas), metadata: { name: NAME, namespace: NAMESPACE }, status: undefined })]);
  }
  const parts = [...range(3).map(pod), ...(shape.hasWorkloads ? workloads() : [])];
  return [...repeat([text(cluster(replicas))]), ...repeat(parts.map(text))];
}

export function asCompactJson(shape: Shape): string {
  return `{"apiVersion":"v1","items":[${items(shape, (object) => JSON.stringify(object)).join(",")}],"kind":"List"}`;
}

export function asJson(shape: Shape): string {
  const all = items(shape, (object) => JSON.stringify(object, null, 4).replaceAll(/^/gm, " ".repeat(8)));
  return `{\n    "apiVersion": "v1",\n    "items": [\n${all.join(",\n")}\n    ],\n    "kind": "List",\n    "metadata": {\n        "resourceVersion": ""\n    }\n}\n`;
}

export function asYaml(shape: Shape): string {
  const all = items(shape, (object) => stringify([object], { aliasDuplicateObjects: false, indentSeq: false, lineWidth: 0, version: "1.1" }));
  return `apiVersion: v1\nitems:\n${all.join("")}kind: List\nmetadata:\n  resourceVersion: ""\n`;
}

/** Removes a replica of the first Cluster. */
export const REQUEST = JSON.stringify({
  apiVersion: "operations.kubeblocks.io/v1alpha1",
  kind: "OpsRequest",
  metadata: { name: "shrink", namespace: "team-00" },
  spec: { clusterName: "db-00000", type: "HorizontalScaling", horizontalScaling: [{ componentName: "mysql", scaleIn: { replicaChanges: 1 } }] },
});
