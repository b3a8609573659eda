import { type Diagnostic, redact, type Report } from "podplan";
import { reportOf } from "../result/report.ts";
import { filesOf, type Side, sideOfFile, versionsOf, type Workspace } from "../workspace/workspace.ts";
import { asComment } from "./excerpt.ts";

/** A message that quotes a field's path and nothing else. Any other may quote what the link leaves out. */
const ABOUT_A_KEY = /^`([a-z][a-z_-]{0,39}(\[\d+\])*(\.|(?=`)))+` [^`\n]*$/i;

/** What of a workspace may be shared, or else why that cannot be told. */
export function shareable(workspace: Workspace) {
  const files = filesOf(workspace);
  // Only with both versions of a Cluster at hand can the hidden fields in which they differ be marked.
  const whole = files.length > 0 ? redact(files) : undefined;
  const [stateFiles] = versionsOf(workspace);
  const inState = stateFiles.length > 0 ? redact(stateFiles).kept.length : 0;
  const documents = whole?.documents ?? [];
  // A version without Clusters is still a version, unlike one that is yet to be pasted.
  const join = (kept: string[], side: Side) => kept.join("---\n") || (workspace.isDiff && workspace[side] ? "# No Clusters\n" : "");
  const [state, change] = [join(documents.slice(0, inState), "state"), join(documents.slice(inState), "change")];

  const lost = lostFindings(reportOf(workspace), reportOf({ ...workspace, state, change })).map(withheld);
  const notesOn = (side: Side) =>
    lost
      .filter(({ source }) => (sideOfFile(source?.file ?? "") ?? "change") === side)
      .map(asComment)
      .join("");
  return {
    isReadable: whole?.ok ?? true,
    fault: whole?.diagnostics.find(({ severity }) => severity === "error"),
    workspace: { ...workspace, state: notesOn("state") + state, change: notesOn("change") + change },
    kept: whole?.kept ?? [],
    leftOut: whole?.leftOut ?? [],
  };
}

/** What makes the whole text's verdict worse than its excerpt's, such as a misspelt or a repeated key. */
function lostFindings(whole: Report, excerpt: Report): Diagnostic[] {
  const all = ({ diagnostics, plans }: Report) => [...diagnostics, ...plans.flatMap((plan) => plan.diagnostics)];
  const refusals = ({ plans }: Report) => plans.filter(({ ok }) => !ok).length;
  const losesRefusal = (!whole.ok && excerpt.ok) || refusals(whole) > refusals(excerpt);
  const graves = all(whole).filter(({ severity }) => severity === "warning" || (severity === "error" && losesRefusal));

  // A finding that is still made may be worded otherwise, since hidden fields have placeholders.
  const remaining = all(excerpt);
  const isLost = (isSame: (a: Diagnostic, b: Diagnostic) => boolean) => (finding: Diagnostic) => {
    const at = remaining.findIndex((other) => other.code === finding.code && isSame(other, finding));
    if (at >= 0) remaining.splice(at, 1);
    return at < 0;
  };
  return graves.filter(isLost((a, b) => a.message === b.message)).filter(isLost(() => true));
}

function withheld(finding: Diagnostic): Diagnostic {
  if (["unknown-field", "duplicate-key"].includes(finding.code) && ABOUT_A_KEY.test(finding.message)) return finding;
  const message = "the sender's manifests have this, in a part that the link leaves out";
  return { ...finding, message, help: "Ask for the full manifests." };
}
