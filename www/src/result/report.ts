import { type Diagnostic, diff, plan, type Report } from "podplan";
import { findingsLeftOut } from "../share/excerpt.ts";
import { filesOf, optionsOf, versionsOf, type Workspace } from "../workspace/workspace.ts";

/** What the planner says of a workspace, with what it said of the parts that a link left out. */
export function reportOf(workspace: Workspace): Report {
  const report = planOrExplain(workspace);
  const leftOut = findingsLeftOut(workspace);
  const ok = report.ok && leftOut.every(({ severity }) => severity !== "error");
  return { ...report, ok, diagnostics: [...leftOut, ...report.diagnostics] };
}

/** The text is saved, so a crash over it would otherwise take the page down again at every reload. */
function planOrExplain(workspace: Workspace): Report {
  try {
    const options = { ...optionsOf(workspace), podMap: true };
    return workspace.isDiff ? diff(...versionsOf(workspace), options) : plan(filesOf(workspace), options);
  } catch (error) {
    const fault: Diagnostic = {
      severity: "error",
      // The page's own code: the planner cannot report that it has stopped.
      code: "planner-stopped" as string as Diagnostic["code"],
      message: `the planner stopped: ${String(error)}`,
      help: "This is a fault in podplan, or the browser ran out of memory. Your text is unchanged.",
      path: "",
      pods: [],
    };
    return { version: 1, ok: false, diagnostics: [fault], plans: [] };
  }
}
