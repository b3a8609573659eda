import { useMemo } from "preact/hooks";
import { useScaler, type Writer } from "../scale/use-scaler.ts";
import { usePlayback } from "../timeline/use-playback.ts";
import type { Notice } from "../ui/notice.tsx";
import { type Scene, scenesOf } from "./scene.ts";
import type { Outcome } from "./use-outcome.ts";
import { useScene } from "./use-scene.ts";

/** What all panels show, from one source: the plan or, while the timeline is open, what happens in it. */
export function usePanels(outcome: Outcome, writer: Writer, notify: (notice: Notice) => void) {
  const playback = usePlayback(outcome);
  const shown = playback.outcome;
  const planned = useMemo(() => scenesOf(outcome.report), [outcome.report]);
  const scenes = useMemo(() => (shown === outcome ? planned : scenesOf(shown.report)), [planned, shown]);
  const { scene: chosen, choose, follow } = useScene(planned);
  const scene = scenes[playback.frame?.step.change ?? -1] ?? scenes.find(({ id }) => id === chosen?.id) ?? chosen;

  const write: Writer["write"] = (side, text) => {
    follow();
    writer.write(side, text);
  };
  const scaler = useScaler(outcome, scene, { write }, notify);
  const { ending, cancel } = playback.simulation ?? {};

  return {
    shown,
    ending,
    scenes,
    scene,
    /** The same scene as it is planned, whatever happens in the timeline. */
    plannedScene: planned.find(({ id }) => id === scene?.id) ?? chosen,
    chooseScene(next: Scene) {
      playback.goToChange(scenes.indexOf(next));
      choose(next);
    },
    scaler: cancel === "accepted" ? "Close the timeline to go on by hand." : scaler,
    playback,
  };
}
