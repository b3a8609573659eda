import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Notice } from "../ui/notice.tsx";
import { redo, replace, type, undo } from "./history.ts";
import { type Opening, takeLink } from "./opening.ts";
import { save } from "./storage.ts";
import type { Side, Workspace } from "./workspace.ts";

const SAVE_DELAY_MS = 300;

export interface WorkspaceActions {
  /** Records typing. */
  type(side: Side, text: string): void;
  /** Replaces one text, as a step of its own. */
  write(side: Side, text: string): void;
  /** Shows an example or a link, which is not yet the user's own work. */
  visit(workspace: Workspace): void;
  undo(): void;
  redo(): void;
}

/** The workspace with its history, kept in storage and following links pasted into the address bar. */
export function useWorkspace(opening: Opening, notify: (notice?: Notice) => void) {
  const [history, setHistory] = useState(opening.history);
  const isEdited = useRef(false);

  const actions = useMemo((): WorkspaceActions => {
    const edit = (update: Parameters<typeof setHistory>[0]) => {
      isEdited.current = true;
      notify(undefined);
      setHistory(update);
    };
    return {
      type: (side, text) => edit((old) => type(old, side, text, performance.now())),
      write: (side, text) => edit((old) => replace(old, { ...old.present, [side]: text })),
      undo: () => edit(undo),
      redo: () => edit(redo),
      visit(workspace) {
        isEdited.current = false;
        notify(undefined);
        setHistory((old) => replace(old, workspace));
      },
    };
  }, [notify]);

  useLayoutEffect(() => {
    const follow = async () => {
      const { workspace, notice } = await takeLink();
      if (workspace) actions.visit(workspace);
      if (notice) notify(notice);
    };
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, [actions, notify]);

  const isSaved = useSaving(history.present, isEdited.current);
  return {
    workspace: history.present,
    canUndo: history.past.length > 0,
    canRedo: history.future.length > 0,
    isSaved,
    actions,
  };
}

/** Saves after a pause, and at once when the page is left. Returns whether the last attempt worked. */
function useSaving(workspace: Workspace, isEdited: boolean): boolean {
  const [isSaved, setSaved] = useState(true);
  const unsavedEdit = useRef<Workspace | undefined>(undefined);

  useLayoutEffect(() => {
    if (isEdited) unsavedEdit.current = workspace;
    const flush = () => {
      const results = [save("tab", workspace), !unsavedEdit.current || save("browser", unsavedEdit.current)];
      unsavedEdit.current = undefined;
      setSaved(results.every(Boolean));
    };
    const timer = setTimeout(flush, SAVE_DELAY_MS);
    addEventListener("pagehide", flush);
    return () => {
      clearTimeout(timer);
      removeEventListener("pagehide", flush);
    };
  }, [workspace, isEdited]);

  return isSaved;
}
