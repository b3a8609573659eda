import type { CancelResult, Controller, Simulation } from "podplan";
import { useMemo, useState } from "preact/hooks";
import { Icon } from "../ui/icon.tsx";
import { once } from "../ui/once.ts";
import type { Frame } from "./frame.ts";
import type { Playback } from "./use-playback.ts";

const OFFERED_PODS = 100;

const CANCELS: Readonly<Record<CancelResult, string>> = {
  accepted: "Cancelled after step",
  declined: "Cancel declined at step",
  "too-late": "Cancel too late at step",
};

const CONTROLLERS: readonly (readonly [Controller, string])[] = [
  ["kubeblocks", "KubeBlocks"],
  ["podplan", "podplan's controller"],
];

interface WhatIfProps {
  playback: Playback;
  simulation: Simulation;
  frame: Frame;
}

/** What can be made to go otherwise. Each control keeps its size, so that none moves under the pointer. */
export function WhatIf({ playback, simulation, frame }: WhatIfProps) {
  const { cancelAt } = playback;
  const { cancel } = simulation;
  const { canCancel } = frame.step;
  return (
    <div class="what-if" role="group" aria-label="What if">
      <button
        type="button"
        class="button cancel"
        aria-pressed={cancel !== undefined}
        aria-disabled={!cancel && !canCancel}
        onClick={once(() => (cancel ? playback.doNotCancel() : canCancel && playback.cancelHere()))}
      >
        {cancel ? `${CANCELS[cancel]} ${(cancelAt ?? 0) + 1}` : "Cancel here"}
        {cancel && <Icon name="close" />}
      </button>
      <Failures playback={playback} simulation={simulation} />
      {simulation.controllersDiffer ? (
        <div class="segments player" role="group" aria-label="Played as">
          {CONTROLLERS.map(([controller, name]) => (
            <button
              key={controller}
              type="button"
              aria-pressed={controller === playback.controller}
              onClick={() => playback.chooseController(controller)}
            >
              {name}
            </button>
          ))}
        </div>
      ) : (
        <span class="player muted">
          Plays {simulation.timeline.some(({ actor }) => actor === "controller") ? "podplan's controller" : "KubeBlocks"}
        </span>
      )}
    </div>
  );
}

/** Choosing a pod does nothing by itself, since the arrow keys choose as they pass. */
function Failures({ playback: { failing, toggleFailure }, simulation }: Omit<WhatIfProps, "frame">) {
  const [chosen, choose] = useState<string | undefined>(undefined);
  const started = useMemo(
    () => simulation.timeline.flatMap(({ pods }) => pods.filter(({ state }) => state === "starting")),
    [simulation],
  );
  const offered = [...new Set([...started.slice(0, OFFERED_PODS).map(({ name }) => name), ...failing])];
  const pod = offered.find((name) => name === chosen) ?? failing[0] ?? offered[0];
  if (pod === undefined) return null;
  return (
    <>
      <select class="button" aria-label="Pod to fail" value={pod} onChange={({ currentTarget }) => choose(currentTarget.value)}>
        {offered.map((name) => (
          <option key={name} value={name}>
            {failing.includes(name) ? `${name} (fails)` : name}
          </option>
        ))}
      </select>
      <button
        type="button"
        class="button"
        aria-pressed={failing.includes(pod)}
        onClick={() => {
          choose(pod);
          toggleFailure(pod);
        }}
      >
        This pod fails
      </button>
    </>
  );
}
