import type { Simulation } from "podplan";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Condition } from "../map/tile.tsx";
import { Icon, IconButton } from "../ui/icon.tsx";
import { Paged } from "../ui/paged.tsx";
import { Prose } from "../ui/words.tsx";
import { type Frame, LIVE_STATES } from "./frame.ts";
import type { Playback } from "./use-playback.ts";
import { WhatIf } from "./what-if.tsx";

/** The controls, always there, and what has happened so far once they are used. */
export function Timeline({ playback }: { playback: Playback }) {
  const { isAvailable, simulation, frame, position, last, isPlaying } = playback;
  const play = useRef<HTMLButtonElement>(null);
  const close = () => {
    play.current?.focus();
    playback.close();
  };
  return (
    <section class="timeline" aria-label="Timeline">
      <div class="bar">
        <h2>Timeline</h2>
        <button
          ref={play}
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
            {isAvailable ? ["Watch it run", <span>, fail a pod or cancel midway</span>] : "Needs a plan to run"}
          </span>
        )}
        {simulation && <IconButton icon="close" label="Close the timeline" onClick={close} />}
      </div>
      {simulation && frame && <WhatIf playback={playback} simulation={simulation} frame={frame} />}
      {simulation && (
        <div class="timeline-body">
          {frame && <Status frame={frame} />}
          <Log simulation={simulation} position={position} />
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

/** What the simulation has to say that the plan's own findings do not. */
const REMARKS = ["not-simulated", "simulation-too-large", "request-stalls"];

function Log({ simulation: { timeline, diagnostics }, position }: { simulation: Simulation; position: number }) {
  const steps = timeline.slice(0, position + 1);
  const remarks = steps.length < timeline.length ? [] : diagnostics.filter(({ code }) => REMARKS.includes(code));
  const log = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => void log.current?.scrollTo(0, log.current.scrollHeight), [steps.length, timeline]);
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
      {remarks.slice(0, 3).map(({ severity, message }) => (
        <p class={`callout tone-${severity}`}>
          <Prose text={message} />
        </p>
      ))}
      {timeline.length + remarks.length === 0 && <p class="muted">Nothing happens: the change is refused.</p>}
    </div>
  );
}
