import type { ClusterMap, Plan, Report } from "podplan";

/** One picture: a change, or a Cluster that no change concerns. */
export interface Scene {
  /** Tells it from the other scenes, and finds it again in the next report. */
  readonly id: string;
  readonly title: string;
  readonly plan: Plan | undefined;
  /** The Cluster before any change; undefined if a request names one that is not there. */
  readonly present: ClusterMap | undefined;
  /** The picture of the accepted change before this one, or else the present one. */
  readonly previous: ClusterMap | undefined;
  /** What to draw: the plan's map or, for a refusal, the Cluster as it finds it. */
  readonly map: ClusterMap | undefined;
  /** Whether no later change concerns its Cluster. */
  readonly isLast: boolean;
}

export const concerns = (plan: Plan, { cluster, namespace }: ClusterMap): boolean =>
  plan.cluster === cluster && (namespace === null || plan.namespace === namespace);

/** Whether a patch of the Cluster's spec does all that the change does. */
export function changesOnlySpec({ kind, type, changed }: Plan): boolean {
  if (type === "HorizontalScaling") return kind === "request";
  const isInSpec = changed.every(({ path }) => path.startsWith("spec."));
  return isInSpec && (kind === "edit" || (changed.length > 0 && type !== "RebuildInstance"));
}

/** The changes in the report's order, then the other Clusters. */
export function scenesOf(report: Report | undefined): Scene[] {
  const { present: clusters = [], plans = [] } = report ?? {};
  const presents = plans.map((plan) => clusters.find((map) => concerns(plan, map)));
  const latest = new Map<ClusterMap | undefined, ClusterMap>();
  const seen = new Map<string, number>();
  const idOf = (...parts: unknown[]) => {
    const id = parts.join("/");
    seen.set(id, (seen.get(id) ?? 0) + 1);
    return `${id}/${seen.get(id)}`;
  };

  const changes = plans.map((plan, index): Scene => {
    const present = presents[index];
    const previous = latest.get(present) ?? present;
    if (plan.ok && plan.map && present) latest.set(present, plan.map);
    const title = titleOf(plan);
    const isLast = presents.lastIndexOf(present) === index;
    const map = plan.map ?? plan.unchangedMap ?? present;
    return { id: idOf(plan.namespace, plan.cluster, title), title, plan, present, previous, map, isLast };
  });
  const hasNamesakes = new Set(clusters.map(({ cluster }) => cluster)).size < clusters.length;
  // A diff only counts the Clusters that stay as they are, unless all do.
  const isListed = report?.unchanged === undefined || plans.length === 0;
  const untouched = clusters.filter((map) => isListed && !presents.includes(map));
  return [
    ...changes,
    ...untouched.map((map) => ({
      id: idOf(map.namespace, map.cluster),
      title: `Cluster ${hasNamesakes ? `${map.namespace}/` : ""}${map.cluster}`,
      plan: undefined,
      present: map,
      previous: map,
      map,
      isLast: true,
    })),
  ];
}

export function titleOf({ kind, type, request, cluster }: Plan): string {
  const ofCluster = { edit: "Edit", create: "Creation", delete: "Deletion", request: "", rollback: "" }[kind];
  if (ofCluster) return `${ofCluster} of ${cluster}`;
  const noun = type && type !== "HorizontalScaling" ? `${type} request` : "Request";
  return `${kind === "rollback" ? "Rollback of" : noun} ${request ?? ""}`.trim();
}
