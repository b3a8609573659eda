import type { NamedFile } from "podplan";

/** The two texts and the choices that everything on the page is computed from. */
export interface Workspace {
  readonly state: string;
  readonly change: string;
  /** The release of KubeBlocks to plan for. Without it the planner takes one from the manifests. */
  readonly release?: string;
  /** A Cluster to delete after the other changes, as `NAME` or `NAMESPACE/NAME`. */
  readonly delete?: string;
  /** Whether the texts are two versions of the same manifests, to be compared. */
  readonly isDiff?: boolean;
}

export type Side = "state" | "change";

export const SIDES: readonly Side[] = ["state", "change"];

/** The names that the planner knows the texts by, and puts into positions. */
export const FILE_NAMES: Readonly<Record<Side, string>> = { state: "state.yaml", change: "change.yaml" };

export function sideOfFile(file: string): Side | undefined {
  return SIDES.find((side) => FILE_NAMES[side] === file);
}

/** The planner's input. An editor with nothing but comments is no file, rather than an empty one to warn about. */
export function filesOf(workspace: Workspace): NamedFile[] {
  return SIDES.filter((side) => /^[ \t]*[^#\s]/m.test(workspace[side])).map((side) => ({
    name: FILE_NAMES[side],
    text: workspace[side],
    remember: side === "state",
  }));
}

/** The two sides of a diff. */
export const versionsOf = (workspace: Workspace) =>
  [filesOf({ ...workspace, change: "" }), filesOf({ ...workspace, state: "" })] as const;

/** What every call of the planner over a workspace must pass on among its options. */
export function optionsOf({ release, delete: deleted }: Workspace): { release?: string; delete?: string } {
  return deleted ? { release, delete: deleted } : { release };
}

export function isSameWorkspace(a: Workspace, b: Workspace): boolean {
  return a.state === b.state && a.change === b.change && a.release === b.release && a.delete === b.delete && !a.isDiff === !b.isDiff;
}
