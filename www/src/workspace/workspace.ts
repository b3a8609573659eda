/** The two texts that everything on the page is computed from. */
export interface Workspace {
  readonly state: string;
  readonly change: string;
}

export type Side = keyof Workspace;

/** The names that the planner knows the texts by, and puts into positions. */
export const FILE_NAMES: Readonly<Record<Side, string>> = { state: "state.yaml", change: "change.yaml" };

export const SIDE_TITLES: Readonly<Record<Side, string>> = { state: "Present state", change: "Change" };

const SIDES: readonly Side[] = ["state", "change"];

export function sideOfFile(file: string): Side | undefined {
  return SIDES.find((side) => FILE_NAMES[side] === file);
}

/** The planner's input. An editor with nothing but comments is no file, rather than an empty one to warn about. */
export function filesOf(workspace: Workspace): { name: string; text: string }[] {
  return SIDES.filter((side) => /^[ \t]*[^#\s]/m.test(workspace[side])).map((side) => ({
    name: FILE_NAMES[side],
    text: workspace[side],
  }));
}

export function isSameWorkspace(a: Workspace, b: Workspace): boolean {
  return a.state === b.state && a.change === b.change;
}

/** The stored form, shared by links and browser storage. Every later release must read version 1. */
export function serialize({ state, change }: Workspace): string {
  return JSON.stringify({ version: 1, state, change });
}

/** Reads what `serialize` wrote, and throws at anything else. */
export function deserialize(json: string): Workspace {
  const { version, state, change } = JSON.parse(json) as Record<string, unknown>;
  if (version !== 1 || typeof state !== "string" || typeof change !== "string") {
    throw new TypeError("not a version 1 workspace");
  }
  return { state, change };
}
