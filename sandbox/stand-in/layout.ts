import { randomInt } from "node:crypto";
import { plan } from "podplan";
import type { KubeObject } from "../kinds.ts";
import {
  COMPONENT,
  type Cluster,
  type ComponentSpec,
  INSTANCE,
  SHARDING,
  SHARD_TEMPLATE,
} from "./objects.ts";

export interface WantedPod {
  name: string;
  template: string;
  ordinal: number;
  claims: { name: string; template: string; size: string }[];
}

/** A component, or one shard. */
export interface WantedWorkload {
  name: string;
  /** The component or sharding in the Cluster. */
  part: string;
  isShard: boolean;
  labels: Record<string, string>;
  spec: ComponentSpec;
  pods: WantedPod[];
}

const UNKNOWN_ID = "???";

function shardId(): string {
  const alphabet = "bcdfghjklmnpqrstvwxz2456789";
  return Array.from({ length: UNKNOWN_ID.length }, () => alphabet[randomInt(alphabet.length)]).join("");
}

/**
 * The workloads and pods that a Cluster should have. All naming is podplan's own: the Cluster is put
 * to the planner as an edit of one that has the shards which exist now.
 */
export function layoutOf(cluster: Cluster, components: KubeObject[], sets: KubeObject[]): WantedWorkload[] {
  const { name: clusterName, namespace } = cluster.metadata;
  const { componentSpecs = [], shardings = [] } = cluster.spec ?? {};
  const edited = { ...cluster, metadata: { name: clusterName, namespace }, status: undefined };
  const withPresentShards = shardings.map((sharding) => {
    const present = components.filter(({ metadata }) => metadata.labels?.[SHARDING] === sharding.name).length;
    return { ...sharding, shards: present || sharding.shards };
  });
  const present = { ...cluster, spec: { ...cluster.spec, shardings: withPresentShards } };
  const isResharding = shardings.some(({ shards }, index) => shards !== withPresentShards[index]?.shards);
  const objects = isResharding ? [present, edited] : [cluster];
  const report = plan([...objects, ...components, ...sets], { podMap: true });
  const map = isResharding ? report.plans[0]?.map : report.present?.[0];
  if (!map) {
    const problems = [...report.diagnostics, ...report.plans.flatMap(({ diagnostics }) => diagnostics)];
    throw new Error(`its pods cannot be named: ${problems[0]?.message}`);
  }

  return map.components.flatMap(({ name: part, workloads }) => {
    const sharding = shardings.find(({ name }) => name === part);
    const staying = workloads.filter(({ fate }) => fate !== "deleted");
    return staying
      .flatMap((workload) => Array.from({ length: workload.count }, () => workload))
      .map(({ name: pattern, shardTemplate, groups }) => {
        const id = shardId();
        const named = (text: string) => text.replace(UNKNOWN_ID, id);
        const name = named(pattern);
        const labels = {
          "app.kubernetes.io/managed-by": "kubeblocks",
          [INSTANCE]: clusterName,
          [COMPONENT]: name.slice(clusterName.length + 1),
          ...(sharding && { [SHARDING]: part, [SHARD_TEMPLATE]: shardTemplate }),
        };
        const spec = {
          ...(sharding?.template ?? componentSpecs.find((each) => each.name === part)),
          ...sharding?.shardTemplates?.find((each) => each.name === shardTemplate),
        };
        const pods = groups.flatMap(({ template, prefix, runs, disks }) =>
          runs
            .filter(({ fate }) => fate === "kept" || fate === "created")
            .flatMap(({ first, last }) =>
              Array.from({ length: last - first + 1 }, (_, index) => first + index),
            )
            .map((ordinal) => ({
              name: named(prefix) + ordinal,
              template,
              ordinal,
              claims: disks.map((disk) => ({
                name: named(disk.prefix) + ordinal,
                template: disk.name,
                size: disk.size ?? "1Gi",
              })),
            })),
        );
        return { name, part, isShard: sharding !== undefined, labels, spec, pods };
      });
  });
}
