import { deserialize, serialize, type Workspace } from "./workspace.ts";

const KEY = "podplan.workspace.v1";

/**
 * `tab` holds what this tab shows, so that several tabs each survive a reload. `browser` holds the
 * work last edited in any tab, which merely looking at a link or an example does not replace.
 */
export type Place = "tab" | "browser";

const storageOf = (place: Place): Storage => (place === "tab" ? sessionStorage : localStorage);

/** What was saved, if storage is allowed and what it holds is whole. */
export function load(place: Place): Workspace | undefined {
  try {
    return deserialize(storageOf(place).getItem(KEY) ?? "");
  } catch {
    return undefined;
  }
}

/** Returns false if the browser refused, being full or set to keep nothing. */
export function save(place: Place, workspace: Workspace): boolean {
  try {
    storageOf(place).setItem(KEY, serialize(workspace));
    return true;
  } catch {
    return false;
  }
}
