import { fromStored, toStored } from "./format.ts";
import { withoutSecrets } from "./secrets.ts";
import type { Workspace } from "./workspace.ts";

/** Each workspace has a key of its own, so that tabs at work on different ones never meet. */
const PREFIX = "podplan.workspace.";
const TAB_KEY = "podplan.tab";
/** The first release had one workspace, without a name, under the same key in both kinds of storage. */
const FIRST_RELEASE = { id: "v1", name: "Saved work", editedAt: 1 };

/** A workspace under its name. */
export interface Saved {
  readonly id: string;
  readonly name: string;
  /** The time of its last edit, which also tells its versions apart; 0 if it is still as it was opened. */
  readonly editedAt: number;
  readonly workspace: Workspace;
  /** What Undo has taken back, so that Redo brings it back after a reload too. */
  readonly undone?: Workspace;
}

/** What a tab shows. */
export interface Shown extends Saved {
  /** `editedAt` of the saved version that this goes on from. While the two differ, there is something to save. */
  readonly basedOn: number | undefined;
}

function serialize({ workspace, undone, ...about }: Saved | Shown, clean = (whole: Workspace) => whole): string {
  return JSON.stringify({ ...about, ...toStored(clean(workspace)), undone: undone && toStored(clean(undone)) });
}

function deserialize(json: string | null): Shown {
  const stored = { ...FIRST_RELEASE, ...JSON.parse(json ?? "") };
  return {
    id: String(stored.id),
    name: String(stored.name),
    editedAt: Number(stored.editedAt),
    basedOn: stored.basedOn,
    workspace: fromStored(stored),
    undone: stored.undone && fromStored(stored.undone),
  };
}

/** Storage may be full, switched off or damaged. */
function attempt<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

export const load = (id: string): Saved | undefined =>
  attempt(() => ({ ...deserialize(localStorage.getItem(PREFIX + id)), id }));

export function loadAll(): Saved[] {
  const keys = attempt(() => Object.keys(localStorage)) ?? [];
  return keys.flatMap((key) => (key.startsWith(PREFIX) && load(key.slice(PREFIX.length))) || []);
}

/** Returns false if the browser refused. What outlasts the tab holds no Secret's values. */
export function save({ id, name, editedAt, workspace, undone }: Saved): boolean {
  const json = serialize({ id, name, editedAt, workspace, undone }, withoutSecrets);
  return attempt(() => (localStorage.setItem(PREFIX + id, json), true)) ?? false;
}

export const erase = (id: string): void => attempt(() => localStorage.removeItem(PREFIX + id));

export const loadShown = (): Shown | undefined => attempt(() => deserialize(sessionStorage.getItem(TAB_KEY)));

/** What this tab showed under the first release, which another tab may have replaced in lasting storage. */
export const loadFirstReleaseTab = (): Saved | undefined =>
  attempt(() => deserialize(sessionStorage.getItem(PREFIX + FIRST_RELEASE.id)));

/** Leaves nothing of what the tab showed before, even if the browser refuses this. */
export function saveShown(shown: Shown): void {
  attempt(() => {
    for (const key of [TAB_KEY, PREFIX + FIRST_RELEASE.id]) sessionStorage.removeItem(key);
    sessionStorage.setItem(TAB_KEY, serialize(shown));
  });
}
