import { markAsExcerpt } from "../share/excerpt.ts";
import { fromFragment, type LinkError } from "../share/link.ts";
import type { Notice } from "../ui/notice.tsx";
import { FIRST_EXAMPLE } from "./examples.ts";
import { type History, replace, startHistory } from "./history.ts";
import { load } from "./storage.ts";
import type { Workspace } from "./workspace.ts";

/** What the page starts with. */
export interface Opening {
  readonly history: History;
  readonly notice?: Notice;
}

/** Takes the link out of the address bar, where it would go stale with the first edit, and reads it. */
export async function takeLink(): Promise<{ workspace?: Workspace; notice?: Notice }> {
  const fragment = location.hash.slice(1);
  if (!fragment) return {};
  history.replaceState(null, "", location.pathname + location.search);
  try {
    const workspace = markAsExcerpt(await fromFragment(fragment));
    return {
      workspace,
      notice: { tone: "note", text: "Opened a shared plan. Undo goes back to what you had." },
    };
  } catch (error) {
    return { notice: { tone: "error", text: `${(error as LinkError).message} Your work is unchanged.` } };
  }
}

/** A link wins over this tab's work, and that over the browser's. Undo reaches those that lost. */
export async function openWorkspace(): Promise<Opening> {
  const link = await takeLink();
  const [oldest = FIRST_EXAMPLE.workspace, ...newer] = [load("browser"), load("tab")].filter(
    (saved) => saved !== undefined,
  );
  const layers = link.workspace ? [...newer, link.workspace] : newer;
  return { history: layers.reduce(replace, startHistory(oldest)), notice: link.notice };
}
