import { markAsExcerpt } from "../share/excerpt.ts";
import { fromFragment, type LinkError } from "../share/link.ts";
import type { Notice } from "../ui/notice.tsx";
import { clustersIn } from "./clusters.ts";
import type { Desk } from "./desk.ts";

export const takeOutLink = (): void => history.replaceState(null, "", location.pathname + location.search);

/**
 * Opens the link in the address bar, if there is one, as a new workspace. The link would go stale there
 * with the first edit, so it is taken out, but not before it is saved: until then a reload needs it.
 */
export async function followLink(desk: Desk): Promise<Notice | undefined> {
  const fragment = location.hash.slice(1);
  if (!fragment) return undefined;
  try {
    const workspace = markAsExcerpt(await fromFragment(fragment));
    desk.openNew(`Shared ${clustersIn(workspace.state)[0]?.cluster ?? "plan"}`, workspace);
    desk.save();
    if (desk.isAllSaved) takeOutLink();
    return { tone: "note", text: "Opened a shared plan as a new workspace.", help: "Your own are under Workspaces." };
  } catch (error) {
    takeOutLink();
    return { tone: "error", text: `${(error as LinkError).message} Your work is unchanged.` };
  }
}
