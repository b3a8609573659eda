import type { Workspace } from "../workspace/workspace.ts";

export const EXCERPT_MARK = "# From a shared link: only the fields that a plan reads. Not for applying.\n";

/** Heads both texts with a comment, which stays with them through edits, reloads and copies. */
export function markAsExcerpt(workspace: Workspace): Workspace {
  const { state, change } = workspace;
  return { ...workspace, state: state && EXCERPT_MARK + state, change: change && EXCERPT_MARK + change };
}

export const isExcerpt = (text: string): boolean => text.includes(EXCERPT_MARK);
