/**
 * Admission latency at a steady rate, with 1,000 Clusters in a real API server. Reviews go straight to
 * the webhook over kept-alive HTTPS, as an API server sends them, and each is timed from when it was
 * due, so that a stall counts against the reviews behind it too.
 */
import { readFileSync } from "node:fs";
import { Agent } from "node:https";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { API_VERSIONS, type KubeObject, Sandbox } from "../sandbox/index.ts";
import { Webhook, reviewOf } from "../tests/cluster/webhook-support.ts";

const { values } = parseArgs({
  options: {
    clusters: { type: "string", default: "1000" },
    rate: { type: "string", default: "200" },
    seconds: { type: "string", default: "30" },
  },
});
const [clusters, rate, seconds] = [Number(values.clusters), Number(values.rate), Number(values.seconds)];
const WARM_UP_SECONDS = 2;
const WRITERS = 8;
const TARGET_MS = 10;

function object(kind: keyof typeof API_VERSIONS, name: string, fields: object, labels = {}): KubeObject {
  return {
    apiVersion: API_VERSIONS[kind],
    kind,
    metadata: { name, namespace: "default", labels },
    ...fields,
  };
}

const claim = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "20Gi" } } };

function cluster(name: string, replicas: number): KubeObject {
  const db = {
    name: "db",
    componentDef: "mysql",
    replicas,
    volumeClaimTemplates: [{ name: "data", spec: claim }],
  };
  return object("Cluster", name, { spec: { componentSpecs: [db] }, status: { phase: "Running" } });
}

/** A Cluster with three pods and their claims. */
function database(name: string): KubeObject[] {
  const labels = { "app.kubernetes.io/instance": name, "app.kubernetes.io/managed-by": "kubeblocks" };
  const members = ["primary", "secondary", "secondary"].flatMap((role, ordinal) => {
    const pod = `${name}-db-${String(ordinal)}`;
    const spec = { containers: [{ name: "main", image: "db" }] };
    return [
      object("Pod", pod, { spec }, { ...labels, "kubeblocks.io/role": role }),
      object("PersistentVolumeClaim", `data-${pod}`, { spec: claim }, labels),
    ];
  });
  return [cluster(name, 3), ...members];
}

function request(clusterName: string, entry: object): string {
  const horizontalScaling = [{ componentName: "db", ...entry }];
  return reviewOf(
    object("OpsRequest", "scale", { spec: { clusterName, type: "HorizontalScaling", horizontalScaling } }),
  );
}

/** Every kind is planned; none takes the short way of a write that scales nothing. */
const MIX: { name: string; answer: RegExp; body: (cluster: string) => string }[] = [
  {
    name: "scale-out",
    answer: /"allowed":true/,
    body: (name) => request(name, { scaleOut: { replicaChanges: 1 } }),
  },
  {
    name: "hazards",
    answer: /"allowed":true.*deletes-leader/,
    body: (name) => request(name, { scaleIn: { onlineInstancesToOffline: [`${name}-db-0`] } }),
  },
  {
    name: "refusal",
    answer: /"allowed":false.*below-min/,
    body: (name) => request(name, { scaleIn: { replicaChanges: 3 } }),
  },
  {
    name: "Cluster edit",
    answer: /"allowed":true.*deletes-volumes/,
    body: (name) => reviewOf(cluster(name, 2), cluster(name, 3)),
  },
];

async function fill(sandbox: Sandbox): Promise<void> {
  const roles = [
    { name: "primary", updatePriority: 2 },
    { name: "secondary", updatePriority: 1 },
  ];
  await sandbox.client.create({
    ...object("ComponentDefinition", "", { spec: { roles } }),
    metadata: { name: "mysql" },
  });
  const objects = Array.from({ length: clusters }, (_, index) => database(`shop-${String(index)}`)).flat();
  const write = async () => {
    for (let next = objects.pop(); next; next = objects.pop()) await sandbox.client.createWithStatus(next);
  };
  await Promise.all(Array.from({ length: WRITERS }, write));
}

async function measure(
  webhook: Webhook,
  duration: number,
  agent: Agent,
): Promise<{ name: string; ms: number }[]> {
  const start = performance.now();
  const calls = [];
  for (let index = 0; index < rate * duration; index++) {
    const kind = MIX[index % MIX.length];
    if (!kind) continue;
    const body = kind.body(`shop-${String(Math.floor(index / MIX.length) % clusters)}`);
    const due = start + (index * 1000) / rate;
    if (due > performance.now()) await sleep(due - performance.now());
    // A timer may fire a little early.
    const sent = Math.min(due, performance.now());
    const timed = webhook.call("/validate", { body, agent }).then(({ text }) => {
      if (!kind.answer.test(text)) throw new Error(`wrong answer to a ${kind.name}: ${text}`);
      return { name: kind.name, ms: performance.now() - sent };
    });
    calls.push(timed);
  }
  return Promise.all(calls);
}

function summary(samples: { ms: number }[]) {
  const sorted = samples.map(({ ms }) => ms).sort((a, b) => a - b);
  const at = (share: number) => Number((sorted[Math.ceil(share * sorted.length) - 1] ?? NaN).toFixed(2));
  return { reviews: sorted.length, "p50 ms": at(0.5), "p99 ms": at(0.99), "max ms": at(1) };
}

const sandbox = await Sandbox.start();
const agent = new Agent({ keepAlive: true });
try {
  await fill(sandbox);
  const webhook = await Webhook.start(sandbox);
  await measure(webhook, WARM_UP_SECONDS, agent);
  const samples = await measure(webhook, seconds, agent);
  console.log(
    `Admission: ${values.rate} reviews a second for ${values.seconds} s, with ${values.clusters} Clusters of 3 pods`,
  );
  const kinds = MIX.map(
    ({ name }) => [name, summary(samples.filter((sample) => sample.name === name))] as const,
  );
  console.table({ ...Object.fromEntries(kinds), all: summary(samples) });
  const isMet = summary(samples)["p99 ms"] < TARGET_MS;
  console.log(`Target, under ${String(TARGET_MS)} ms at the 99th percentile: ${isMet ? "met" : "MISSED"}`);
  if (process.platform === "linux") {
    const peak = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${String(webhook.process.pid)}/status`, "utf8"));
    console.log(`The webhook's peak memory: ${((Number(peak?.[1]) * 1024) / 1e6).toFixed(0)} MB`);
  }
} finally {
  agent.destroy();
  await sandbox.stop();
}
