import { simulate } from "podplan";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { Outcome } from "../result/use-outcome.ts";
import { filesOf } from "../workspace/workspace.ts";
import { frameAt } from "./frame.ts";

const STEP_MS = 800;

/** An open timeline. It belongs to one outcome, so any edit closes it. */
interface Session {
  readonly outcome: Outcome;
  readonly position: number;
  readonly isPlaying: boolean;
  readonly failing: readonly string[];
  readonly cancelAt: number | undefined;
}

const NONE_FAILING: readonly string[] = [];

/** Runs `simulate()` once the timeline is opened, never while typing, and keeps the place in it. */
export function usePlayback(outcome: Outcome) {
  const [latest, setSession] = useState<Session | undefined>(undefined);
  const session = latest?.outcome === outcome ? latest : undefined;
  const { failing = NONE_FAILING, cancelAt } = session ?? {};

  const simulation = useMemo(
    () => session && simulate(filesOf(outcome.workspace), { failPods: [...failing], cancelAt }),
    [session?.outcome, failing, cancelAt],
  );
  const last = (simulation?.timeline.length ?? 0) - 1;
  const position = Math.max(0, Math.min(session?.position ?? 0, last));
  const frame = useMemo(() => simulation && frameAt(simulation.timeline, position), [simulation, position]);
  const isPlaying = session !== undefined && session.isPlaying && position < last;

  const update = (change: Partial<Session>) =>
    setSession({ outcome, position, isPlaying, failing, cancelAt, ...change });

  useEffect(() => {
    if (!isPlaying) return;
    const timer = setTimeout(() => setSession((old) => old && { ...old, position: position + 1 }), STEP_MS);
    return () => clearTimeout(timer);
  }, [isPlaying, position, simulation]);

  return {
    isAvailable: !outcome.isBroken && Boolean(outcome.report?.plans.length),
    simulation,
    frame,
    position,
    last,
    isPlaying,
    failing,
    cancelAt,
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
