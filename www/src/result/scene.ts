import type { ClusterMap, Plan, Report } from "podplan";

/** One picture: a change, or a Cluster that no change concerns. */
export interface Scene {
  readonly title: string;
  readonly plan: Plan | undefined;
  /** The Cluster before any change; undefined if a request names one that is not there. */
  readonly present: ClusterMap | undefined;
  /** What to draw: the plan's map or, for a refusal, the present one. */
  readonly map: ClusterMap | undefined;
}

export function scenesOf(report: Report | undefined): Scene[] {
  const clusters = report?.present ?? [];
  const changes = (report?.plans ?? []).map((plan): Scene => {
    const named = clusters.filter(({ cluster }) => cluster === plan.cluster);
    const present = named.find(({ namespace }) => namespace === plan.namespace) ?? named[0];
    return { title: titleOf(plan), plan, present, map: plan.map ?? present };
  });
  const untouched = clusters.filter((cluster) => !changes.some(({ present }) => present === cluster));
  return [
    ...changes,
    ...untouched.map((map) => ({ title: `Cluster ${map.cluster}`, plan: undefined, present: map, map })),
  ];
}

function titleOf({ kind, type, request, cluster }: Plan): string {
  if (kind === "edit") return `Edit of ${cluster}`;
  const noun = type && type !== "HorizontalScaling" ? `${type} request` : "Request";
  return `${kind === "rollback" ? "Rollback of" : noun} ${request ?? ""}`.trim();
}
