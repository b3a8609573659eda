import type { Workspace } from "./workspace.ts";

export const NEWEST_VERSION = 2;

/**
 * A workspace as links and browser storage hold it. Version 2 adds `release`, `delete` and `diff`. It is written only
 * for a workspace that has them, which a page that knows only version 1 would plan wrongly.
 */
export function toStored({ state, change, release, delete: deleted, isDiff }: Workspace) {
  return { version: release || deleted || isDiff ? 2 : 1, state, change, release, delete: deleted, diff: isDiff || undefined };
}

const isOptionalText = (value: unknown) => value === undefined || typeof value === "string";

/** Reads either version, and throws at anything else. */
export function fromStored(stored: unknown): Workspace {
  const { version, state, change, release, delete: deleted, diff } = stored as Record<string, unknown>;
  if (typeof state === "string" && typeof change === "string") {
    if (version === 1) return { state, change };
    if (version === 2 && isOptionalText(release) && isOptionalText(deleted))
      return { state, change, release, delete: deleted, isDiff: diff === true };
  }
  throw new TypeError("not a workspace");
}
