import { BLANK, type Example, EXAMPLES, FIRST_EXAMPLE } from "./examples.ts";
import type { History } from "./history.ts";
import { erase, load, loadAll, loadFirstReleaseTab, loadShown, save, type Saved, saveShown, type Shown } from "./storage.ts";
import { isSameWorkspace, type Workspace } from "./workspace.ts";

/** A workspace that this tab has opened. Each has its own history, so Undo never leads into another. */
export interface Draft extends Omit<Shown, "workspace" | "undone"> {
  readonly history: History;
  /** Changes only when other texts take the editors' place. */
  readonly opening: object;
}

export interface Listed extends Saved {
  readonly isShown: boolean;
  readonly isRefused: boolean;
}

const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

const hasUnsavedWork = ({ editedAt, basedOn }: Draft) => editedAt !== basedOn;

function draftOf({ id, name, editedAt, workspace, undone }: Saved, basedOn: number | undefined): Draft {
  const history = { past: [], present: workspace, future: undone ? [undone] : [] };
  return { id, name, editedAt, basedOn, history, opening: {} };
}

function recordOf({ id, name, editedAt, basedOn, history }: Draft): Shown {
  return { id, name, editedAt, basedOn, workspace: history.present, undone: history.future.at(-1) };
}

/** The browser's workspaces, and the one that this tab shows. Nothing but an edit or a deletion changes one. */
export class Desk {
  readonly #drafts = new Map<string, Draft>();
  #shownId = "";
  /** Those with work that storage would not take. They stay in this tab until it is closed. */
  readonly #refused = new Set<string>();

  /** Goes back to what this tab showed, or else to the work that was edited last. */
  constructor() {
    const [shown, older] = [loadShown(), loadFirstReleaseTab()];
    if (shown) this.#show(draftOf(shown, shown.basedOn));
    else if (older) this.openNew(older.name, older.workspace);
    else this.#showLatest(FIRST_EXAMPLE);
  }

  get shown(): Draft {
    return this.#drafts.get(this.#shownId)!;
  }

  get isAllSaved(): boolean {
    return this.#refused.size === 0;
  }

  /** Every workspace, the last edited first. */
  list(): Listed[] {
    const drafts = [...this.#drafts.values()].filter((draft) => draft === this.shown || hasUnsavedWork(draft));
    const byId = new Map([...loadAll(), ...drafts.map(recordOf)].map((saved) => [saved.id, saved]));
    return [...byId.values()]
      .map((saved) => ({ ...saved, isShown: saved.id === this.#shownId, isRefused: this.#refused.has(saved.id) }))
      .sort((a, b) => b.editedAt - a.editedAt || a.name.localeCompare(b.name));
  }

  edit(update: (history: History) => History): void {
    const { history, editedAt } = this.shown;
    const next = update(history);
    if (next !== history) this.#show({ ...this.shown, history: next, editedAt: Math.max(Date.now(), editedAt + 1) });
  }

  open(id: string): void {
    const [draft, saved] = [this.#drafts.get(id), load(id)];
    const isCurrent = draft && (!saved || hasUnsavedWork(draft) || draft.editedAt === saved.editedAt);
    if (isCurrent) this.#show(draft);
    else if (saved) this.#show(draftOf(saved, saved.editedAt));
  }

  /** An example or an empty workspace can be had again, so it is saved only once it is edited. */
  openNew(name: string, workspace: Workspace): void {
    const isSame = (other: Workspace) => isSameWorkspace(other, workspace);
    const isBuiltIn = [BLANK, ...EXAMPLES].some((example) => isSame(example.workspace));
    const twin = isBuiltIn ? undefined : loadAll().find((saved) => isSame(saved.workspace));
    if (twin) return this.#show(draftOf(twin, twin.editedAt));
    const id = newId();
    this.#show(draftOf({ id, name: this.#freeName(name), editedAt: 0, workspace }, isBuiltIn ? 0 : undefined));
  }

  rename(id: string, wanted: string): void {
    const name = this.#freeName(wanted, id);
    const [draft, saved] = [this.#drafts.get(id), load(id)];
    if (saved) save({ ...saved, name });
    if (draft) this.#drafts.set(id, { ...draft, name, basedOn: saved && draft.basedOn });
  }

  /** Returns a way to bring it back, for as long as the caller holds on to that. */
  delete(id: string): () => void {
    const saved = load(id);
    const draft = this.#drafts.get(id);
    const latest = draft && (!saved || draft.editedAt >= saved.editedAt) ? draft : saved && draftOf(saved, 0);
    erase(id);
    this.#drafts.delete(id);
    this.#refused.delete(id);
    if (id === this.#shownId) this.#showLatest(BLANK);
    return () => void (latest && this.#drafts.set(id, { ...latest, basedOn: undefined }));
  }

  /**
   * Saves whatever has changed. Work on a version that another tab has since replaced is saved beside
   * that tab's, and then its new name is returned.
   */
  save(): string | undefined {
    let copyName: string | undefined;
    for (const draft of [...this.#drafts.values()].filter(hasUnsavedWork)) {
      const saved = load(draft.id);
      const isOvertaken = saved !== undefined && saved.editedAt !== draft.basedOn;
      const id = isOvertaken ? newId() : draft.id;
      const name = isOvertaken ? (copyName = this.#freeName(draft.name)) : (saved?.name ?? draft.name);
      const isSaved = save(recordOf({ ...draft, id, name }));
      this.#drafts.delete(draft.id);
      this.#refused.delete(draft.id);
      this.#drafts.set(id, { ...draft, id, name, basedOn: isSaved ? draft.editedAt : draft.basedOn });
      if (!isSaved) this.#refused.add(id);
      if (draft.id === this.#shownId) this.#shownId = id;
    }
    saveShown(recordOf(this.shown));
    return copyName;
  }

  #show(draft: Draft): void {
    this.#drafts.set(draft.id, draft);
    this.#shownId = draft.id;
  }

  #showLatest(otherwise: Example): void {
    const [latest] = this.list();
    if (latest) this.open(latest.id);
    else this.openNew(otherwise.title, otherwise.workspace);
  }

  #freeName(name: string, ownId?: string): string {
    const others = [...loadAll(), ...[...this.#drafts.values()].filter(hasUnsavedWork)];
    const taken = new Set(others.filter(({ id }) => id !== ownId).map((other) => other.name));
    let free = name;
    for (let number = 2; taken.has(free); number++) free = `${name} (${number})`;
    return free;
  }
}
