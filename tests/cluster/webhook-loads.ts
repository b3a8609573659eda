// Reviews that cost the most memory for their size, for the webhook's tests and its benchmark.
import { readFileSync } from "node:fs";
import type { Sandbox } from "../../sandbox/index.ts";
import { cluster, component, grow, object, request } from "./objects.ts";
import { reviewOf } from "./webhook-support.ts";

const NAMESPACE = "heavy";
const BODY_LIMIT = 7 * 1024 * 1024;
/** Just under the keys and values that the webhook parses. */
const WEIGHT = 49_000;

const times = <T>(count: number, make: (index: number) => T) =>
  Array.from({ length: Math.floor(count) }, (_, index) => make(index));
const nested = (depth: number, wrap: (inner: unknown) => unknown): unknown =>
  depth === 0 ? 0 : wrap(nested(depth - 1, wrap));
const ask = (entry: object, spec = {}) => request("big", entry, spec, { namespace: NAMESPACE });
const withSpec = (spec: object) => ({ ...cluster(NAMESPACE), spec });
const edit = (fields: object, before = {}) => reviewOf(cluster(NAMESPACE, fields), cluster(NAMESPACE, before));
const editSpec = (spec: object) => reviewOf(withSpec(spec), cluster(NAMESPACE));

/** Fills a review up to the body limit with text, which the planner has to copy. */
function padded(review: string) {
  const padding = `"padding":"${"x".repeat(BODY_LIMIT - review.length - 20)}",`;
  return review.replace('"object":{', `"object":{${padding}`);
}

export async function storeDefinition(sandbox: Sandbox) {
  const runtime = { containers: [{ name: "main", image: "db" }] };
  const roles = [
    { name: "primary", updatePriority: 2 },
    { name: "secondary", updatePriority: 1 },
  ];
  await sandbox.client.create(object("ComponentDefinition", { name: "mysql-8" }, { spec: { runtime, roles } }));
}

/** The Cluster that the reviews are of, and more waiting requests than one review may read. */
export async function storeHeavyState(sandbox: Sandbox) {
  await sandbox.createNamespace(NAMESPACE);
  await sandbox.client.createWithStatus({ ...cluster(NAMESPACE), status: { phase: "Running" } });
  for (const [clusterName, count] of [
    ["shop", 3],
    ["crowded", 4],
  ] as const) {
    for (const index of times(count, Number)) {
      const scaleOut = { offlineInstancesToOnline: times(WEIGHT, (pod) => `p${pod}`) };
      const metadata = { name: `${clusterName}-${index}`, namespace: NAMESPACE };
      await sandbox.client.create(object("OpsRequest", metadata, { spec: ask({ scaleOut }, { clusterName }).spec }));
    }
  }
}

/** A request that an API server takes, of 2.9 MB. */
export const largeRequest = () =>
  ask(grow(1, { newInstances: [{ name: "big", schedulingPolicy: { tolerations: times(960_000, () => ({})) } }] }));

export const LOADS = {
  "A request of 2.9 MB": () => reviewOf(largeRequest()),
  "An edit of 6.9 MB, all numbers": () => {
    const numbers = times(1_725_000, () => 0);
    return edit({ replicas: 2, numbers }, { numbers });
  },
  "Nested lists": () => padded(edit({ replicas: 2, deep: times(WEIGHT / 101, () => nested(100, (each) => [each])) })),
  "Nested mappings": () =>
    padded(reviewOf(ask(grow(1), { deep: times(WEIGHT / 201, () => nested(100, (each) => ({ "": each }))) }))),
  "Components, each with a fault": () => padded(editSpec({ componentSpecs: times(WEIGHT / 2, () => ({})) })),
  "New components": () =>
    padded(editSpec({ componentSpecs: times(WEIGHT / 3, (index) => ({ name: `c${index}` })) })),
  "Values, each a fault": () => padded(edit({ replicas: 2, volumeClaimTemplates: times(WEIGHT, () => 0) })),
  "Entries, each a fault": () => padded(reviewOf(ask({}, { horizontalScaling: times(WEIGHT, () => 0) }))),
  "Offline names": () =>
    padded(edit({ offlineInstances: times(WEIGHT, (index) => `shop-db-${index}`) })),
  "A name of 3 MB": () => {
    const instances = times(2_000, (index) => ({ name: `t${index}`, replicas: 0 }));
    return editSpec({ componentSpecs: [component({ name: "n".repeat(3e6), instances })] });
  },
  "The largest plan": () => padded(edit({ replicas: 3 }, { replicas: 55_000 })),
  "A plan of 1,000,000 pods": () => edit({ replicas: 3 }, { replicas: 1_000_000 }),
};

export const requestBehindTooMany = () => reviewOf(ask(grow(1), { clusterName: "crowded" }));

/** The most resident memory that a process has had, in bytes. */
export function peakMemory({ pid }: { pid: number | undefined }) {
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) * 1024;
}
