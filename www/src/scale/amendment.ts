import { type ClusterMap, type Goal, type Plan, suggest, type SuggestedStep } from "podplan";
import { EXCERPT_MARK, isExcerpt } from "../share/excerpt.ts";
import type { Notice } from "../ui/notice.tsx";
import { filesOf, type Workspace } from "../workspace/workspace.ts";
import { type Choices, goalOf, isIdle, scaleIn } from "./choices.ts";
import { type Piece, revise, splice } from "./documents.ts";

/** A Cluster's change as it was typed, and what has been chosen on top of it since. */
export interface Amendment {
  readonly typed: { readonly piece: Piece; readonly plan: Plan } | undefined;
  readonly choices: Choices;
}

/** A Cluster, and the documents of the change editor that are its changes. */
export interface Subject {
  readonly workspace: Workspace;
  readonly present: ClusterMap;
  readonly pieces: readonly Piece[];
  readonly own: readonly Piece[];
}

function goalsOf({ typed, choices: { components, keepDisks, as } }: Amendment, present: ClusterMap): Goal[] {
  return present.components.flatMap((component) => {
    const { scale, ...others } = components.get(component.name) ?? {};
    // A scale that changes nothing is left out, unless the typed change has to be written anew for it.
    const matters = as || keepDisks || typed?.plan.ok === false || !isIdle(scaleIn(typed?.plan, component), component);
    const goal = goalOf({ ...others, scale: scale && (matters || !isIdle(scale, component)) ? scale : undefined });
    const asksAnything = Object.values(goal).some((value) => value !== undefined);
    return asksAnything ? [{ ...goal, component: component.name, keepDisks }] : [];
  });
}

const changesNothing = ({ plan }: SuggestedStep) => plan.diagnostics.some(({ code }) => code === "no-change");

/** The documents that say an amendment. Without any list of them, the notice says why there are none. */
export function write(amendment: Amendment, subject: Subject): { documents?: string[]; notice?: Notice } {
  const { typed, choices } = amendment;
  const { workspace, present } = subject;
  const asTyped = typed ? [typed.piece.text] : [];
  const typedStays = typed?.plan.type === "Switchover" ? [] : asTyped;
  const goals = goalsOf(amendment, present);
  const [first, ...others] = goals;
  if (!first) return { documents: typedStays };

  const files = filesOf({ ...workspace, change: splice(subject.pieces, subject.own, asTyped) });
  const where = { cluster: present.cluster, namespace: present.namespace ?? undefined, release: workspace.release };
  const { ok, steps, diagnostics } = suggest(files, [{ ...first, ...where, as: choices.as, amend: true }, ...others]);
  if (!ok) {
    const fault = diagnostics.find(({ severity }) => severity === "error");
    // Advice about flags is for the command.
    const help = fault?.help.includes("`--") ? undefined : fault?.help;
    return { notice: { tone: "error", text: fault?.message ?? "No change reaches that.", help } };
  }

  const heir = steps.findLast(({ plan }) => plan.type === typed?.plan.type);
  const needed = steps.filter((step) => !changesNothing(step) || (step === heir && step.form === "patch"));
  const documents = needed.map((step) => {
    const revised = step === heir && typed?.plan.source && revise(typed.piece, typed.plan.source, step.text);
    return revised || (step.form === "patch" && isExcerpt(workspace.state) ? EXCERPT_MARK : "") + step.text;
  });
  const onlySwitches = goals.every(({ replicas, cpu, memory, storage }) => (replicas ?? cpu ?? memory ?? storage) === undefined);
  if (onlySwitches) documents.push(...typedStays);

  const dropped = diagnostics.find(({ code, severity }) => code === "object-ignored" && severity === "warning");
  const needsEdit = diagnostics.find(({ code }) => code === "needs-cluster-edit");
  const isReplaced = typedStays.length > 0 && !onlySwitches && !(heir && needed.includes(heir));
  const text = [
    documents.length === 0 && isReplaced && "No change is left.",
    documents.length > 1 && `This takes ${documents.length} steps. Let each finish before the next.`,
    needed.some((step) => step === steps.at(-1) && step !== heir && step.form === "patch") && "The change is now an edit of the Cluster.",
    dropped && documents.length > 0 && sentence(dropped.message),
  ].filter(Boolean).join(" ");
  const help = [needsEdit && sentence(needsEdit.message), isReplaced && "Undo brings your text back."].filter(Boolean).join(" ");
  if (!text && !isReplaced) return { documents };
  return { documents, notice: { tone: dropped ? "warning" : "note", text: text || "This is now another change.", help } };
}

const sentence = (message: string) => `${message.charAt(0).toUpperCase()}${message.slice(1)}.`;
