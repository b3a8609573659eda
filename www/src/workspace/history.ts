import { isSameWorkspace, type Side, type Workspace } from "./workspace.ts";

const MAX_STEPS = 100;
const TYPING_PAUSE_MS = 1500;

/** Undo and redo over both texts, whatever changed them. */
export interface History {
  readonly past: readonly Workspace[];
  readonly present: Workspace;
  readonly future: readonly Workspace[];
  /** The latest keystroke, if that is what made `present`. */
  readonly typing?: { readonly side: Side; readonly time: number };
}

export function replace(history: History, next: Workspace): History {
  if (isSameWorkspace(history.present, next)) return history;
  return { past: [...history.past, history.present].slice(-MAX_STEPS), present: next, future: [] };
}

/** Typing without a pause in one editor is one step. */
export function type(history: History, side: Side, text: string, time: number): History {
  const present = { ...history.present, [side]: text };
  const continues = history.typing?.side === side && time - history.typing.time < TYPING_PAUSE_MS;
  return { ...(continues ? { ...history, present } : replace(history, present)), typing: { side, time } };
}

export function undo(history: History): History {
  const present = history.past.at(-1);
  return present
    ? { past: history.past.slice(0, -1), present, future: [history.present, ...history.future] }
    : history;
}

export function redo(history: History): History {
  const [present, ...future] = history.future;
  return present ? { past: [...history.past, history.present], present, future } : history;
}
