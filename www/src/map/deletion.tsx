import type { ClusterMap } from "podplan";

interface DeletionProps {
  map: ClusterMap;
  /** The Cluster whose deletion is being planned, as the planner's option names it. */
  deleted: string | undefined;
  onChange(deleted: string | undefined): void;
}

export const addressOf = ({ namespace, cluster }: ClusterMap): string => (namespace ? `${namespace}/${cluster}` : cluster);

/** Adds the Cluster's deletion to the plan, which no manifest can ask for, or takes it out. */
export function DeletionToggle({ map, deleted, onChange }: DeletionProps) {
  const isOn = deleted !== undefined;
  return (
    <button
      type="button"
      class="button quiet"
      aria-pressed={isOn}
      title={`Plan the deletion of Cluster ${deleted ?? addressOf(map)}`}
      onClick={() => onChange(isOn ? undefined : addressOf(map))}
    >
      If deleted
    </button>
  );
}
