import { redact } from "podplan";
import { markAsExcerpt } from "../share/excerpt.ts";
import { fromFragment, type LinkError } from "../share/link.ts";
import type { Notice } from "../ui/notice.tsx";
import type { Desk } from "./desk.ts";
import { filesOf, type Workspace } from "./workspace.ts";

/**
 * Opens the link in the address bar, if there is one, as a new workspace. The link would go stale there
 * with the first edit, so it is taken out, but not before it is saved: until then a reload needs it.
 */
export async function followLink(desk: Desk): Promise<Notice | undefined> {
  const fragment = location.hash.slice(1);
  if (!fragment) return undefined;
  const takeOut = () => history.replaceState(null, "", location.pathname + location.search);
  try {
    const workspace = markAsExcerpt(await fromFragment(fragment));
    desk.openNew(nameOf(workspace), workspace);
    desk.save();
    if (desk.isAllSaved) takeOut();
    return { tone: "note", text: "Opened a shared plan as a new workspace.", help: "Your own are under Workspaces." };
  } catch (error) {
    takeOut();
    return { tone: "error", text: `${(error as LinkError).message} Your work is unchanged.` };
  }
}

function nameOf(workspace: Workspace): string {
  const cluster = redact(filesOf(workspace)).kept.find((title) => title.startsWith("Cluster/"));
  return `Shared ${cluster?.slice("Cluster/".length) ?? "plan"}`;
}
