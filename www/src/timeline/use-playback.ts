import { type Controller, type Simulation, simulate } from "podplan";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { Outcome } from "../result/use-outcome.ts";
import { filesOf, optionsOf } from "../workspace/workspace.ts";
import { frameAt } from "./frame.ts";

const STEP_MS = 800;

/** An open timeline. It belongs to one outcome, so any edit closes it. */
interface Session {
  readonly outcome: Outcome;
  readonly position: number;
  readonly isPlaying: boolean;
  readonly failing: readonly string[];
  readonly cancelAt: number | undefined;
  readonly controller: Controller;
}

const NONE_FAILING: readonly string[] = [];

/** The outcome with the plans of what the simulation did, where that is not what was planned. */
function asPlayed(outcome: Outcome, { outcome: played }: Simulation): Outcome {
  if (!played || !outcome.report) return outcome;
  const planned = new Set(outcome.report.plans.flatMap(({ diagnostics }) => diagnostics));
  const ofText = outcome.diagnostics.filter((found) => !planned.has(found));
  const diagnostics = [...ofText, ...played.plans.flatMap((plan) => plan.diagnostics)];
  return { ...outcome, diagnostics, report: { ...played, present: outcome.report.present } };
}

/** Runs `simulate()` once the timeline is opened, never while typing, and keeps the place in it. */
export function usePlayback(outcome: Outcome) {
  const [latest, setSession] = useState<Session | undefined>(undefined);
  const session = latest?.outcome === outcome ? latest : undefined;
  const { failing = NONE_FAILING, cancelAt, controller = "kubeblocks" } = session ?? {};

  const simulation = useMemo(() => {
    const options = { ...optionsOf(outcome.workspace), failPods: [...failing], cancelAt, controller, podMap: true };
    return session && simulate(filesOf(outcome.workspace), options);
  }, [session?.outcome, failing, cancelAt, controller]);
  const played = useMemo(() => (simulation ? asPlayed(outcome, simulation) : outcome), [outcome, simulation]);
  const last = (simulation?.timeline.length ?? 0) - 1;
  const position = Math.max(0, Math.min(session?.position ?? 0, last));
  const frame = useMemo(() => simulation && frameAt(simulation.timeline, position), [simulation, position]);
  const isPlaying = session !== undefined && session.isPlaying && position < last;

  const update = (change: Partial<Session>) =>
    setSession({ outcome, position, isPlaying, failing, cancelAt, controller, ...change });

  useEffect(() => {
    if (!isPlaying) return;
    const timer = setTimeout(() => setSession((old) => old && { ...old, position: position + 1 }), STEP_MS);
    return () => clearTimeout(timer);
  }, [isPlaying, position, simulation]);

  return {
    isAvailable: !outcome.isBroken && Boolean(outcome.report?.plans.length),
    simulation,
    /** What the other panels show. */
    outcome: played,
    frame,
    position,
    last,
    isPlaying,
    failing,
    cancelAt,
    controller,
    chooseController: (chosen: Controller) => update({ controller: chosen, cancelAt: undefined, position: 0, isPlaying: true }),
    /** Goes to the start of a change, or closes the timeline if it has no step of it. */
    goToChange(index: number) {
      const start = simulation?.timeline.findIndex(({ change }) => change === index) ?? -1;
      if (start < 0) setSession(undefined);
      else update({ position: start, isPlaying: false });
    },
    play: () => update({ isPlaying: true, position: position < last ? position : 0 }),
    pause: () => update({ isPlaying: false }),
    goTo: (to: number) => update({ position: to, isPlaying: false }),
    close: () => setSession(undefined),
    cancelHere: () => update({ cancelAt: frame?.step.step, isPlaying: true }),
    doNotCancel: () => update({ cancelAt: undefined }),
    toggleFailure(pod: string) {
      const others = failing.filter((name) => name !== pod);
      update({
        failing: others.length < failing.length ? others : [...others, pod],
        position: 0,
        isPlaying: true,
      });
    },
  };
}

export type Playback = ReturnType<typeof usePlayback>;
