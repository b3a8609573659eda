import type { Fate, ObservedPod } from "podplan";
import { LIVE_STATES } from "../timeline/frame.ts";
import { Icon, type IconName } from "../ui/icon.tsx";
import { formatCount, plural } from "../ui/words.tsx";
import type { Cell } from "./fold.ts";
import { disksOf, type FateCounts, type Pod, podId } from "./pods.ts";
import type { MapView } from "./view.ts";

export const FATE_ICONS: Readonly<Record<Fate, IconName>> = {
  kept: "equal",
  created: "plus",
  deleted: "minus",
  offline: "offline",
};

const DRAWN_DISKS = 2;

/** `3 kept, 1 deleted`. */
export function describeCounts(counts: FateCounts): string[] {
  return Object.entries(counts).flatMap(([fate, count]) =>
    count > 0 ? [`${formatCount(count)} ${fate}`] : [],
  );
}

export const readiness = (ready: boolean): string => (ready ? "ready" : "not ready");

interface TileProps {
  cell: Cell;
  /** The cell's first pod. */
  pod: Pod;
  observed: ObservedPod | undefined;
  view: MapView;
  isTabStop: boolean;
  onUnfold(): void;
}

/** A pod or a fold. Both are the same button, so that the focus stays when a fold opens. */
export function Tile({ cell, pod, observed, view, isTabStop, onUnfold }: TileProps) {
  const tabIndex = isTabStop ? 0 : -1;
  if (cell.size > 1) {
    const counts = describeCounts(cell.counts);
    return (
      <button
        type="button"
        class={`tile folded fate-${cell.fate}`}
        tabIndex={tabIndex}
        aria-label={`${pod.name} to ${cell.last}: ${counts.join(", ")}. Unfold`}
        onClick={onUnfold}
      >
        <span class="tile-fate">
          <Icon name={FATE_ICONS[cell.fate]} />
          {counts.length > 1 ? plural(cell.size, "name") : counts[0]}
        </span>
        <span class="tile-name">
          {cell.first} … {cell.last}
        </span>
        {counts.length > 1 && counts.map((count) => <span class="tile-line">{count}</span>)}
        <FoldProgress cell={cell} pod={pod} view={view} />
      </button>
    );
  }

  const id = podId(pod);
  const isSelected = view.selected !== undefined && podId(view.selected) === id;
  const isFlagged = view.index.flagged.has(pod.name);
  const live = view.playback.frame?.pods.get(pod.name);
  const waits = view.playback.frame !== undefined && !live && pod.fate === "created";
  const state = waits ? "absent" : live?.state;
  const condition = state
    ? LIVE_STATES[state]
    : observed?.ready === undefined
      ? undefined
      : readiness(observed.ready);
  const disks = disksOf(pod, view.index);
  const label = [
    pod.name,
    pod.fate,
    observed?.role,
    condition,
    live?.progress,
    ...disks.map(({ size, fate }) => ["disk", size, fate].filter(Boolean).join(" ")),
    isFlagged && "named in a hazard or an error",
  ];
  return (
    <button
      type="button"
      class={`tile fate-${pod.fate}`}
      data-live={state}
      tabIndex={tabIndex}
      title={pod.name}
      aria-label={label.filter(Boolean).join(", ")}
      aria-pressed={isSelected}
      onClick={() => view.select(isSelected ? undefined : id)}
    >
      <span class="tile-fate">
        <Icon name={FATE_ICONS[pod.fate]} />
        {pod.fate}
        {isFlagged && (
          <span class="tile-flag">
            <Icon name="warning" />
          </span>
        )}
      </span>
      <span class="tile-name">
        <span class="tile-prefix">{pod.group.prefix.slice(view.cluster.length + 1)}</span>
        {pod.ordinal}
      </span>
      {observed?.role && (
        <span class={observed.leader ? "tile-line leader" : "tile-line"}>
          <Icon name={observed.leader ? "leader" : "member"} />
          <span>{observed.role}</span>
        </span>
      )}
      {condition && (
        <span class="tile-line">
          <Condition word={condition} />
        </span>
      )}
      {disks.length > 0 && (
        <span class="tile-line tile-disks">
          <Icon name="disk" />
          {disks.slice(0, DRAWN_DISKS).map(({ size, fate }) => (
            <span class={fate && `disk-${fate}`}>{size ?? "disk"}</span>
          ))}
          {disks.length > DRAWN_DISKS && `+${disks.length - DRAWN_DISKS}`}
        </span>
      )}
      {live?.progress && <span class={`tile-progress phase-${live.progress}`}>{live.progress}</span>}
    </button>
  );
}

/** Readiness, as a word with a mark whose shape differs too. */
export function Condition({ word }: { word: string }) {
  return (
    <span class="condition" data-condition={word}>
      {word}
    </span>
  );
}

function FoldProgress({ cell, pod, view }: Pick<TileProps, "cell" | "pod" | "view">) {
  const pods = view.playback.frame?.pods;
  const changed = cell.counts.created + cell.counts.deleted;
  if (!pods || changed !== cell.last - cell.first + 1 || !pod.workload.named) return null;
  let done = 0;
  for (let ordinal = cell.first; ordinal <= cell.last; ordinal++) {
    if (pods.get(`${pod.group.prefix}${ordinal}`)?.progress === "Succeed") done++;
  }
  return <span class="tile-progress">{formatCount(done)} done</span>;
}
