import type { Fate, Run } from "podplan";
import { type FateCounts, noPods } from "./pods.ts";

/** A group of up to this many is drawn pod by pod. */
const SMALL_GROUP = 12;
/** In a larger one, so is a run of changed pods of up to this many; a longer run shows its ends. */
const SHORT_RUN = 4;
const MOST_SINGLED_OUT = 12;
/** Past this many cells a fold may mix changed pods with others, which bounds the drawing. */
const MOST_PURE_CELLS = 32;

/** One tile: a pod, or a fold of several. */
export interface Cell {
  readonly first: number;
  last: number;
  size: number;
  readonly counts: FateCounts;
  /** The fate that marks the tile: a change, if any of its pods has one. */
  fate: Fate;
}

const GRAVITY: readonly Fate[] = ["offline", "kept", "created", "deleted"];

const isChange = (fate: Fate) => fate === "created" || fate === "deleted";
const sizeOf = ({ first, last }: Run) => last - first + 1;
const ordinalsOf = (run: Run, most: number) =>
  Array.from({ length: Math.min(sizeOf(run), most) }, (_, index) => run.first + index);

/** The first few ordinals that a fold holds, to draw when it is opened. */
export function unfold(runs: readonly Run[], { first, last }: Cell): number[] {
  const inside = runs.filter((run) => run.last >= first && run.first <= last).slice(0, SMALL_GROUP);
  return inside
    .flatMap((run) =>
      ordinalsOf({ ...run, first: Math.max(run.first, first), last: Math.min(run.last, last) }, SMALL_GROUP),
    )
    .slice(0, SMALL_GROUP);
}

function worthDrawing(runs: readonly Run[]): number[] {
  if (runs.reduce((size, run) => size + sizeOf(run), 0) <= SMALL_GROUP)
    return runs.flatMap((run) => ordinalsOf(run, SMALL_GROUP));
  const offline = runs.filter(({ fate }) => fate === "offline");
  const notable = [
    ...runs.filter(({ fate }) => isChange(fate)),
    ...(offline.length <= SHORT_RUN ? offline : []),
  ].slice(0, MOST_SINGLED_OUT);
  return notable
    .flatMap((run) => (sizeOf(run) <= SHORT_RUN ? ordinalsOf(run, SHORT_RUN) : [run.first, run.last]))
    .slice(0, MOST_SINGLED_OUT);
}

/** The tiles of a group: pods that change or are `pinned` stand alone, and the rest fold between them. */
export function fold(runs: readonly Run[], pinned: readonly number[]): Cell[] {
  const alone = [...new Set([...worthDrawing(runs), ...pinned])].sort((a, b) => a - b);
  const cells: Cell[] = [];
  let open: Cell | undefined;

  const add = (first: number, last: number, fate: Fate) => {
    if (first > last) return;
    const fits =
      open &&
      (open.fate === fate || !(isChange(open.fate) || isChange(fate)) || cells.length >= MOST_PURE_CELLS);
    if (!open || !fits) cells.push((open = { first, last, size: 0, counts: noPods(), fate }));
    open.last = last;
    open.size += last - first + 1;
    open.counts[fate] += last - first + 1;
    if (GRAVITY.indexOf(fate) > GRAVITY.indexOf(open.fate)) open.fate = fate;
  };

  let next = 0;
  for (const { first, last, fate } of runs) {
    let from = first;
    for (let ordinal = alone[next]; ordinal !== undefined && ordinal <= last; ordinal = alone[++next]) {
      if (ordinal < first) continue;
      add(from, ordinal - 1, fate);
      open = undefined;
      add(ordinal, ordinal, fate);
      open = undefined;
      from = ordinal + 1;
    }
    add(from, last, fate);
  }
  return cells;
}
