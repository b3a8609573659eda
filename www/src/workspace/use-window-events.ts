import { useLayoutEffect } from "preact/hooks";
import type { Notice } from "../ui/notice.tsx";
import type { WorkspaceActions } from "./use-workspace.ts";

/** Undo and redo from anywhere outside a text field, and a guard against files dropped beside the editors. */
export function useWindowEvents(actions: WorkspaceActions, notify: (notice: Notice) => void): void {
  useLayoutEffect(() => {
    const listening = new AbortController();
    const options = { signal: listening.signal };

    const onKeyDown = (event: KeyboardEvent) => {
      const key = event.key?.toLowerCase();
      const hasOwnUndo = (event.target as Element).closest(".editor, .find, dialog");
      if (!(event.ctrlKey || event.metaKey) || hasOwnUndo || (key !== "z" && key !== "y")) return;
      event.preventDefault();
      if (key === "y" || event.shiftKey) actions.redo();
      else actions.undo();
    };

    // Left alone, the browser would leave the page to show the file.
    const onStrayFiles = (event: DragEvent) => {
      if (event.defaultPrevented || !event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      if (event.type === "drop")
        notify({ tone: "note", text: "Drop files on one of the editors." });
    };

    addEventListener("keydown", onKeyDown, options);
    addEventListener("dragover", onStrayFiles, options);
    addEventListener("drop", onStrayFiles, options);
    return () => listening.abort();
  }, [actions, notify]);
}
