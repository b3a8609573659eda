import type { Plan, Suggestion } from "podplan";
import { useRef } from "preact/hooks";
import type { Scene } from "../result/scene.ts";
import type { Outcome } from "../result/use-outcome.ts";
import { EXCERPT_MARK, isExcerpt } from "../share/excerpt.ts";
import type { Notice } from "../ui/notice.tsx";
import type { WorkspaceActions } from "../workspace/use-workspace.ts";
import { FILE_NAMES } from "../workspace/workspace.ts";
import { Scaler } from "./scaler.ts";

/** Pods that stop, start or are rebuilt come and go for reasons that no scale can continue from. */
function movesPodsOtherwise({ type, components }: Plan): boolean {
  const pods = components.flatMap((component) => [...component.create, ...component.delete]);
  return type === "RebuildInstance" || pods.some(({ reason }) => reason === "stopped" || reason === "started");
}

/** The scaler for a scene, which writes into the change editor, or else the reason why there is none. */
export function useScaler(
  outcome: Outcome,
  scene: Scene | undefined,
  actions: WorkspaceActions,
  notify: (notice: Notice) => void,
): Scaler | string {
  const written = useRef(new Set([""]));
  const plans = outcome.report?.plans ?? [];
  if (outcome.isBroken || !scene?.present) return "This is the last good picture. Fix the text to update it.";
  if (plans.some((plan) => plan !== scene.plan))
    return "Scaling by hand rewrites the change, so it is off while there is another one.";
  if (scene.plan?.source?.file === FILE_NAMES.state)
    return "To scale by hand, move the change from the present state to the change editor.";
  if (scene.plan?.clusterSource?.file === FILE_NAMES.change || !outcome.workspace.state.trim()) {
    return "To scale by hand, move the Cluster from the change editor to the present state.";
  }
  if (scene.plan && movesPodsOtherwise(scene.plan))
    return "Scaling by hand is off while the change stops, starts or rebuilds pods.";

  return new Scaler(outcome.workspace, scene.present, scene.plan, (suggestion: Suggestion | undefined) => {
    if (suggestion && !suggestion.ok) {
      const fault = suggestion.diagnostics.find(({ severity }) => severity === "error");
      return notify({ tone: "error", text: fault?.message ?? "No change reaches that.", help: fault?.help });
    }
    const mark = isExcerpt(outcome.workspace.state) ? EXCERPT_MARK : "";
    const text = suggestion ? (suggestion.request ?? mark + (suggestion.editedCluster ?? "")) : "";
    const needsEdit = suggestion?.diagnostics.find(({ code }) => code === "needs-cluster-edit");
    const replacesOwnText = !written.current.has(outcome.workspace.change);
    written.current.add(text);
    actions.write("change", text);

    if (needsEdit)
      notify({
        tone: "note",
        text: needsEdit.message,
        help: "The change is now an edit of the Cluster; Export has its patch.",
      });
    else if (replacesOwnText)
      notify({
        tone: "note",
        text: "Rewrote the change from its counts, pods and templates alone.",
        help: "Undo brings your text back.",
      });
  });
}
