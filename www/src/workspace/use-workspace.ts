import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { addressOf } from "../map/deletion.tsx";
import type { Notice } from "../ui/notice.tsx";
import { clustersIn, displacesExample } from "./clusters.ts";
import type { Desk } from "./desk.ts";
import { type Example, EXAMPLES } from "./examples.ts";
import { followLink, takeOutLink } from "./follow-link.ts";
import { type History, redo, replace, type, undo } from "./history.ts";
import type { Side, Workspace } from "./workspace.ts";

const SAVE_DELAY_MS = 300;

const REFUSED: Notice = {
  tone: "warning",
  text: "This work is not saved: the browser's storage is too small for it, or off.",
  help: "It lasts until this tab is closed. Delete other workspaces to make room, or keep the texts as files.",
};

export interface WorkspaceActions {
  /** Records typing. */
  type(side: Side, text: string): void;
  /** Replaces one text, as a step of its own. */
  write(side: Side, text: string): void;
  /** Changes the release or the mode, as a step of its own. */
  choose(choices: Omit<Workspace, Side>): void;
  undo(): void;
  redo(): void;
  openExample(example: Example): void;
  open(id: string): void;
  rename(id: string, name: string): void;
  /** Returns a way to bring it back. */
  delete(id: string): () => void;
}

export type WorkspaceStore = ReturnType<typeof useWorkspace>;

/** The desk as the page's state: drawn after each change, saved after a pause and when the page is left. */
export function useWorkspace(desk: Desk, notify: (notice?: Notice) => void) {
  const [, redraw] = useState({});

  const { actions, listen } = useMemo(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const save = () => {
      clearTimeout(timer);
      const wasAllSaved = desk.isAllSaved;
      const copy = desk.save();
      if (copy) notify({ tone: "note", text: `Another tab changed this workspace, so yours is now “${copy}”.` });
      if (wasAllSaved && !desk.isAllSaved) notify(REFUSED);
      if (copy || wasAllSaved !== desk.isAllSaved) redraw({});
    };
    const edit = (update: (history: History) => History) => {
      desk.edit(update);
      // A link that could not be saved is still in the address bar, and is no longer what is shown.
      if (location.hash) takeOutLink();
      notify(undefined);
      redraw({});
      clearTimeout(timer);
      timer = setTimeout(save, SAVE_DELAY_MS);
    };
    const rearrange = <T>(change: () => T): T => {
      const result = change();
      notify(undefined);
      redraw({});
      save();
      return result;
    };
    const set = (fields: Partial<Workspace>) => edit((old) => replace(old, { ...old.present, ...fields }));

    const actions: WorkspaceActions = {
      type: (side, text) => edit((old) => type(old, side, text, performance.now())),
      write(side, text) {
        const { id, name, history } = desk.shown;
        const cluster = side === "state" && displacesExample(history.present, text);
        const deleted = history.present.delete;
        const isGone = side === "state" && deleted && !clustersIn(text).map(addressOf).includes(deleted);
        if (!cluster) return set({ [side]: text, ...(isGone && { delete: undefined }) });
        set({ state: text, change: "", delete: undefined });
        if (EXAMPLES.some(({ title }) => name.startsWith(title))) desk.rename(id, cluster);
        notify({ tone: "note", text: "Cleared the example's change, which was for another Cluster." });
      },
      choose: set,
      undo: () => edit(undo),
      redo: () => edit(redo),
      openExample: ({ title, workspace }) => rearrange(() => desk.openNew(title, workspace)),
      open: (id) => rearrange(() => desk.open(id)),
      rename: (id, name) => rearrange(() => desk.rename(id, name)),
      delete(id) {
        const restore = rearrange(() => desk.delete(id));
        return () => rearrange(restore);
      },
    };

    const listen = (options: AddEventListenerOptions) => {
      save();
      const onLink = async () => {
        notify(await followLink(desk));
        redraw({});
      };
      const onLeaving = (event: Event) => {
        save();
        if (!desk.isAllSaved) event.preventDefault();
      };
      addEventListener("hashchange", onLink, options);
      addEventListener("beforeunload", onLeaving, options);
      // A phone may end a hidden page without a word.
      document.addEventListener("visibilitychange", save, options);
      addEventListener("storage", () => redraw({}), options);
    };
    return { actions, listen };
  }, [desk, notify]);

  useLayoutEffect(() => {
    const listening = new AbortController();
    listen({ signal: listening.signal });
    return () => listening.abort();
  }, [listen]);

  const { name, opening, history: { past, present, future } } = desk.shown;
  return {
    /** Differs for each workspace that is opened. */
    key: opening,
    name,
    workspace: present,
    canUndo: past.length > 0,
    canRedo: future.length > 0,
    isSaved: desk.isAllSaved,
    list: () => desk.list(),
    actions,
  };
}
