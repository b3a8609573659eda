import type { ObservedPod } from "podplan";
import type { ComponentChildren } from "preact";
import { LIVE_STATES, liveKey } from "../timeline/frame.ts";
import { Icon, type IconName } from "../ui/icon.tsx";
import { formatCount, Unseen } from "../ui/words.tsx";
import type { Cell } from "./fold.ts";
import { disksOf, type FateCounts, ordinalIn, type Pod, podId, type ShownFate, shownFate } from "./pods.ts";
import type { MapView } from "./view.ts";

export const FATE_ICONS: Readonly<Record<ShownFate, IconName>> = {
  kept: "equal",
  created: "plus",
  deleted: "minus",
  offline: "offline",
  restarted: "redo",
  missing: "note",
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
    return (
      <button type="button" class={`tile folded fate-${cell.fate}`} tabIndex={tabIndex} onClick={onUnfold}>
        <span class="tile-name">
          <Unseen>Unfold {pod.group.prefix}</Unseen>
          {cell.first} to {cell.last}
        </span>
        <Line class="tile-fate" icon={FATE_ICONS[cell.fate]}>
          {formatCount(cell.counts[cell.fate])} {cell.fate}
        </Line>
        {describeCounts({ ...cell.counts, [cell.fate]: 0 }).map((count) => (
          <Line>and {count}</Line>
        ))}
        <FoldRestarts cell={cell} pod={pod} view={view} />
        <FoldMissing cell={cell} pod={pod} />
        <FoldProgress cell={cell} pod={pod} view={view} />
      </button>
    );
  }

  const id = podId(pod);
  const isSelected = view.selected !== undefined && podId(view.selected) === id;
  const isFlagged = view.index.flagged.has(pod.name);
  const live = view.playback?.frame?.tiles.get(liveKey(pod.name, pod.workload.named ? undefined : pod.workload.fate));
  const waits = view.playback?.frame !== undefined && !live && pod.fate === "created";
  const wave = view.index.restarts.get(pod.name)?.wave;
  const state = waits ? "absent" : live?.state;
  const condition = state
    ? LIVE_STATES[state]
    : observed?.ready === undefined
      ? undefined
      : readiness(observed.ready);
  const disks = disksOf(pod, view.index);
  const fate = shownFate(pod, view.index);
  const clusterPrefix = pod.name.slice(0, view.cluster.length + 1);
  return (
    <button
      type="button"
      class={`tile fate-${fate}`}
      data-live={state}
      tabIndex={tabIndex}
      title={pod.name}
      aria-pressed={isSelected}
      onClick={() => view.select(isSelected ? undefined : id)}
    >
      <span class="tile-name">
        <Unseen>{clusterPrefix}</Unseen>
        {pod.name.slice(clusterPrefix.length)}
      </span>
      <Line class="tile-fate" icon={FATE_ICONS[fate]}>
        {fate}
      </Line>
      {wave !== undefined && <Line class="tile-line tile-wave">wave {wave}</Line>}
      {fate === "kept" && !pod.workload.named && view.index.withUnnamedRestarts.has(pod.component.name) && (
        <Line class="tile-line tile-wave">may restart</Line>
      )}
      {view.scaler?.keeps(pod) && pod.fate === "kept" && <Line class="tile-line chosen">by your choice</Line>}
      {view.index.successors.has(pod.name) && (
        <Line class="tile-line chosen" icon="leader">
          takes the lead
        </Line>
      )}
      {observed?.role && (
        <Line
          class={observed.leader ? "tile-line leader" : "tile-line"}
          icon={observed.leader ? "leader" : "member"}
        >
          <span>{observed.role}</span>
        </Line>
      )}
      {condition && (
        <Line>
          <Condition word={condition} />
        </Line>
      )}
      {disks.length > 0 && (
        <Line class="tile-line tile-disks" icon="disk">
          {disks.slice(0, DRAWN_DISKS).map((disk, position) => (
            <span class={disk.fate && `disk-${disk.fate}`}>
              <Unseen>{position > 0 && ", "}disk </Unseen>
              {disk.size ?? "?"}
              {disk.fate && (disk.fate === fate ? <Unseen> {fate}</Unseen> : ` ${disk.fate}`)}
            </span>
          ))}
          {disks.length > DRAWN_DISKS && <span> +{disks.length - DRAWN_DISKS}</span>}
        </Line>
      )}
      {live?.progress && <Line class={`tile-progress phase-${live.progress}`}>{live.progress}</Line>}
      {isFlagged && (
        <Line class="tile-flag" icon="warning">
          <Unseen>named in a hazard or an error</Unseen>
        </Line>
      )}
    </button>
  );
}

/** One fact of a tile. Read aloud, the facts make a list after the pod's name. */
function Line({
  class: className = "tile-line",
  icon,
  children,
}: {
  class?: string;
  icon?: IconName;
  children: ComponentChildren;
}) {
  return (
    <span class={className}>
      <Unseen>, </Unseen>
      {icon && <Icon name={icon} />}
      {children}
    </span>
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

function FoldRestarts({ cell, pod, view }: Pick<TileProps, "cell" | "pod" | "view">) {
  let count = 0;
  for (const name of view.index.restarts.keys()) {
    const ordinal = ordinalIn(pod.group, name);
    if (ordinal !== undefined && cell.first <= ordinal && ordinal <= cell.last) count++;
  }
  return count > 0 ? <Line icon={FATE_ICONS.restarted}>{formatCount(count)} of them restarted</Line> : null;
}

function FoldMissing({ cell, pod }: Pick<TileProps, "cell" | "pod">) {
  const overlaps = pod.group.missing.map(({ first, last }) => Math.min(last, cell.last) - Math.max(first, cell.first) + 1);
  const count = overlaps.reduce((sum, overlap) => sum + Math.max(overlap, 0), 0);
  return count > 0 ? <Line icon={FATE_ICONS.missing}>{formatCount(count)} of them missing</Line> : null;
}

function FoldProgress({ cell, pod, view }: Pick<TileProps, "cell" | "pod" | "view">) {
  const pods = view.playback?.frame?.pods;
  const changed = cell.counts.created + cell.counts.deleted;
  if (!pods || changed !== cell.last - cell.first + 1 || !pod.workload.named) return null;
  let done = 0;
  for (let ordinal = cell.first; ordinal <= cell.last; ordinal++) {
    if (pods.get(`${pod.group.prefix}${ordinal}`)?.progress === "Succeed") done++;
  }
  return <Line class="tile-progress">{formatCount(done)} done</Line>;
}
