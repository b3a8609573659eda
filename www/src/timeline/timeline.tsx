import type { Simulation, TimelineStep } from "podplan";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { Condition } from "../map/tile.tsx";
import { Icon, IconButton } from "../ui/icon.tsx";
import { Paged } from "../ui/paged.tsx";
import { Prose } from "../ui/words.tsx";
import { type Frame, LIVE_STATES } from "./frame.ts";
import type { Playback } from "./use-playback.ts";

const OFFERED_PODS = 100;

/** The controls, always there, and what has happened so far once they are used. */
export function Timeline({ playback }: { playback: Playback }) {
  const { isAvailable, simulation, frame, position, last, isPlaying } = playback;
  return (
    <section class="timeline" aria-label="Timeline">
      <div class="bar">
        <h2>Timeline</h2>
        <button
          type="button"
          class="button play"
          aria-disabled={!isAvailable}
          onClick={() => isAvailable && (isPlaying ? playback.pause() : playback.play())}
        >
          <Icon name={isPlaying ? "pause" : "play"} />
          {isPlaying ? "Pause" : "Play"}
        </button>
        <IconButton
          icon="previous"
          label="Previous step"
          disabled={!frame || position === 0}
          onClick={() => playback.goTo(position - 1)}
        />
        <IconButton
          icon="next"
          label="Next step"
          disabled={!isAvailable || (simulation !== undefined && position >= last)}
          onClick={() => playback.goTo(simulation ? position + 1 : 0)}
        />
        {frame ? (
          <>
            <input
              type="range"
              aria-label="Step"
              aria-valuetext={`${position + 1} of ${last + 1}: ${frame.step.summary}`}
              min={0}
              max={last}
              value={position}
              onInput={({ currentTarget }) => playback.goTo(currentTarget.valueAsNumber)}
            />
            <span class="position muted">
              {position + 1} / {last + 1}
            </span>
          </>
        ) : (
          <span class="invitation muted">
            {isAvailable ? "Watch it run, fail a pod or cancel midway" : "Needs a plan to run"}
          </span>
        )}
        {simulation && <IconButton icon="close" label="Close the timeline" onClick={playback.close} />}
      </div>
      {simulation && (
        <div class="timeline-body">
          {frame && <Status frame={frame} />}
          {frame && <Log steps={simulation.timeline.slice(0, position + 1)} />}
          <Remarks simulation={simulation} isOver={position >= last} />
          {frame && <WhatIf playback={playback} simulation={simulation} frame={frame} />}
        </div>
      )}
    </section>
  );
}

function Status({ frame: { step, phases, pods } }: { frame: Frame }) {
  return (
    <div class="status" role="group" aria-label="State at this step" tabIndex={0}>
      <dl>
        <dt>Cluster</dt>
        <dd>
          <span class={`badge phase-${step.clusterPhase}`}>{step.clusterPhase}</span>
        </dd>
        {step.requests.map(({ name, phase, progress }) => (
          <>
            <dt>
              Request <span class="name">{name}</span> <span class="progress">{progress}</span>
            </dt>
            <dd class="phases">
              {phases
                .get(name)
                ?.slice(0, -1)
                .map((earlier) => (
                  <span class="muted">{earlier} › </span>
                ))}
              <span class={`badge phase-${phase}`}>{phase}</span>
            </dd>
          </>
        ))}
      </dl>
      {pods.size > 0 && (
        <Paged items={[...pods.values()]} first={12} class="progress-list">
          {({ name, state, progress }) => (
            <li>
              <span class="name">{name}</span> <Condition word={LIVE_STATES[state]} />{" "}
              <span class={`phase-${progress}`}>{progress}</span>
            </li>
          )}
        </Paged>
      )}
    </div>
  );
}

function Log({ steps }: { steps: readonly TimelineStep[] }) {
  const log = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => void log.current?.scrollTo(0, log.current.scrollHeight), [steps.length]);
  return (
    <div ref={log} class="log" role="log" aria-label="Steps and events" tabIndex={0}>
      <ol>
        {steps.map(({ step, time, summary, events }) => (
          <li key={step}>
            <span class="time">{time}s</span>
            <p>
              <Prose text={summary} />
            </p>
            {events.map(({ type, reason, message }) => (
              <p class={`event event-${type}`}>
                {type === "Warning" && <Icon name="warning" />}
                <strong>{reason}</strong> <Prose text={message} />
              </p>
            ))}
          </li>
        ))}
      </ol>
    </div>
  );
}

/** Omissions and errors at once; what the simulation found out, only when it has been watched to the end. */
function Remarks({ simulation, isOver }: { simulation: Simulation; isOver: boolean }) {
  const remarks = simulation.diagnostics.filter(
    ({ severity }) => severity === "error" || (isOver && severity === "warning"),
  );
  const omissions = simulation.diagnostics.filter(({ code }) => code === "not-simulated");
  return (
    <>
      {[...new Set([...omissions, ...remarks])].slice(0, 3).map(({ severity, message }) => (
        <p class={`callout tone-${severity}`}>
          <Prose text={message} />
        </p>
      ))}
    </>
  );
}

function WhatIf({
  playback,
  simulation,
  frame,
}: {
  playback: Playback;
  simulation: Simulation;
  frame: Frame;
}) {
  const { failing, cancelAt } = playback;
  const newPods = useMemo(
    () => [
      ...new Set(
        simulation.timeline.flatMap(({ pods }) =>
          pods.filter(({ state }) => state === "starting").map(({ name }) => name),
        ),
      ),
    ],
    [simulation],
  );
  const offered = newPods.filter((name) => !failing.includes(name)).slice(0, OFFERED_PODS);
  const scales = simulation.plans.filter(({ type }) => type === "HorizontalScaling");
  const canCancel = scales.length > 0 && frame.step.requests.length > 0 && playback.position < playback.last;
  const isCancelled = cancelAt !== undefined;
  return (
    <div class="what-if" role="group" aria-label="What if">
      <span class="muted">What if</span>
      <button
        type="button"
        class="button"
        aria-pressed={isCancelled}
        aria-disabled={!isCancelled && !canCancel}
        onClick={() => (isCancelled ? playback.doNotCancel() : canCancel && playback.cancelHere())}
      >
        {isCancelled ? `Cancelled after step ${cancelAt + 1}` : "Cancel here"}
        {isCancelled && <Icon name="close" />}
      </button>
      {newPods.length > 0 && (
        <select
          class="button"
          aria-label="Make a pod fail"
          value=""
          onChange={({ currentTarget }) => playback.toggleFailure(currentTarget.value)}
        >
          <option value="" disabled>
            This pod fails…
          </option>
          {offered.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      )}
      {failing.map((name) => (
        <button
          key={name}
          type="button"
          class="button"
          aria-pressed
          onClick={() => playback.toggleFailure(name)}
        >
          <span>{name} fails</span>
          <Icon name="close" />
        </button>
      ))}
    </div>
  );
}
