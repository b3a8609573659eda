import type { Plan } from "podplan";
import { useMemo } from "preact/hooks";
import { changesOnlySpec, concerns, type Scene } from "../result/scene.ts";
import type { Outcome } from "../result/use-outcome.ts";
import type { Notice } from "../ui/notice.tsx";
import { FILE_NAMES } from "../workspace/workspace.ts";
import { type Amendment, write } from "./amendment.ts";
import { choicesIn } from "./choices.ts";
import { pieceAt, splice, split } from "./documents.ts";
import { Scaler } from "./scaler.ts";

type Planned = Pick<Outcome, "workspace" | "report" | "isBroken">;

/** Takes the new text of the change. */
export interface Writer {
  write(side: "change", text: string): void;
}

/** Why a typed change cannot be gone on from, if it cannot. */
function obstacleIn(plan: Plan): string | undefined {
  const pods = plan.components.flatMap((component) => [...component.create, ...component.delete]);
  if (plan.kind === "delete") return "Changes by hand are off while the Cluster is to be deleted.";
  if (plan.source?.file !== FILE_NAMES.change)
    return "To go on by hand, move the change from the present state to the change editor.";
  if (plan.clusterSource?.file === FILE_NAMES.change)
    return "To go on by hand, move the Cluster from the change editor to the present state.";
  if (plan.kind === "rollback") return "Changes by hand are off while a request is being cancelled.";
  if (pods.some(({ reason }) => reason === "stopped" || reason === "started"))
    return "Changes by hand are off while the change stops or starts pods.";
  if (plan.ok && plan.type && plan.type !== "Switchover" && !changesOnlySpec(plan))
    return `Changes by hand would lose this ${plan.type} request. Clear it first.`;
  return undefined;
}

/**
 * The scaler for a scene, or else the reason why there is none. `memory` has the amendment behind each
 * text that a scaler wrote, so Undo brings back the choices with the text.
 */
export function scalerFor(
  { workspace, report, isBroken }: Planned,
  scene: Scene | undefined,
  memory: Map<string, Amendment>,
  writer: Writer,
  notify: (notice: Notice) => void,
): Scaler | string {
  const present = scene?.present;
  if (isBroken || !report) return "This is the last good picture. Fix the text to update it.";
  if (!present || !workspace.state.trim()) return "To go on by hand, put the Cluster in the present state.";
  const plans = report.plans.filter((plan) => concerns(plan, present));
  const obstacle = plans.map(obstacleIn).find(Boolean);
  if (obstacle) return obstacle;

  const pieces = split(workspace.change);
  const pieceOf = ({ source }: Plan) => (source?.file === FILE_NAMES.change && pieceAt(pieces, source)) || [];
  const own = plans.flatMap(pieceOf);
  const keyOf = (documents: readonly string[]) => [present.namespace, present.cluster, ...documents.map((text) => text.trim())].join("\0");
  // An editor that the user empties is a fresh start.
  if (own.length > 0) memory.delete(keyOf([]));
  const remembered = memory.get(keyOf(own.map(({ text }) => text)));
  if (!remembered && plans.length > 1) return "Changes by hand are off while this Cluster has several typed changes.";
  if (report.plans.flatMap(pieceOf).filter((piece) => own.includes(piece)).length > own.length)
    return "To go on by hand, give each change a document of its own.";
  if (!scene.isLast) return "To go on by hand, choose this Cluster's last step.";

  const [plan, piece] = [plans[0], own[0]];
  const amendment = remembered ?? { typed: plan && piece && { plan, piece }, choices: choicesIn(plan) };
  return new Scaler(scene, amendment, (choices) => {
    const next = { ...amendment, choices };
    const { documents, notice } = write(next, { workspace, present, pieces, own });
    if (documents) {
      memory.set(keyOf(documents), next);
      writer.write("change", splice(pieces, own, documents));
    }
    if (notice) notify(notice);
  });
}

/** The same with a memory, which lasts as long as the present state. */
export function useScaler(planned: Planned, scene: Scene | undefined, writer: Writer, notify: (notice: Notice) => void) {
  const memory = useMemo(() => new Map<string, Amendment>(), [planned.workspace.state]);
  return scalerFor(planned, scene, memory, writer, notify);
}
