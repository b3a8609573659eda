import type { ClusterMap } from "podplan";
import type { ComponentChildren } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import type { Scene } from "../result/scene.ts";
import type { Scaler } from "../scale/scaler.ts";
import type { Playback } from "../timeline/use-playback.ts";
import { arrowKeys } from "../ui/arrow-keys.ts";
import { Icon } from "../ui/icon.tsx";
import { ComponentCard } from "./component-card.tsx";
import { findPod, indexPlan } from "./pods.ts";
import type { MapView } from "./view.ts";

const moveAmongTiles = arrowKeys(".tile");

interface PodMapProps {
  scene: Scene;
  map: ClusterMap;
  isStale: boolean;
  /** A scaler, or the reason why there is none. */
  scaler: Scaler | string;
  playback?: Playback;
  /** Further controls for the bar. */
  children?: ComponentChildren;
}

/** Every component of a Cluster, and what the change does to its pods. */
export function PodMap({ scene: { plan, previous }, map, isStale, scaler, playback, children }: PodMapProps) {
  const [selectedId, select] = useState<string | undefined>(undefined);
  const index = useMemo(() => indexPlan(plan), [plan]);
  const selected = selectedId === undefined ? undefined : findPod(map, selectedId);
  const view: MapView = {
    cluster: map.cluster,
    index,
    selected,
    select,
    scaler: typeof scaler === "string" ? undefined : scaler,
    playback,
  };

  const onKeyDown = (event: KeyboardEvent) => {
    moveAmongTiles(event);
    if (event.key !== "Escape") return;
    (event.currentTarget as Element).querySelector<HTMLElement>('.tile[aria-pressed="true"]')?.focus();
    select(undefined);
  };

  // Changed components come first, but none moves while the user is at work in the map.
  const section = useRef<HTMLElement>(null);
  const order = useRef(new Set<string>());
  const leading = useMemo(() => {
    if (!section.current?.matches(":focus-within"))
      order.current = new Set(plan?.components.map(({ name }) => name));
    return order.current;
  }, [plan]);
  const components = map.components.toSorted(
    (a, b) => Number(leading.has(b.name)) - Number(leading.has(a.name)),
  );

  return (
    <section ref={section} id="pod-map" class="map" aria-label="Pod map" tabIndex={-1} data-stale={isStale || undefined}>
      <div class="bar">
        <h2>
          <span class="muted">{map.namespace && `${map.namespace} / `}</span>
          {map.cluster}
        </h2>
        {isStale && (
          <span class="badge tone-warning">
            <Icon name="clock" />
            Stale
          </span>
        )}
        {!isStale && plan?.ok === false && <span class="badge">Unchanged</span>}
        <FindPod map={map} onFound={select} />
        {children}
      </div>
      <div class={isStale ? "canvas stale" : "canvas"} onKeyDown={onKeyDown}>
        {components.map((component) => (
          <ComponentCard
            key={component.name}
            component={component}
            previous={previous?.components.find(({ name }) => name === component.name)}
            planned={plan?.components.find(({ name }) => name === component.name)}
            view={view}
          />
        ))}
        {!selected && !playback?.simulation && (
          <p class="hint muted">
            {typeof scaler === "string"
              ? scaler
              : "Select a pod to see why it comes or goes, or to remove, replace or bring it back."}
          </p>
        )}
      </div>
    </section>
  );
}

/** Reaches a pod by name, however deep in a fold it is. The Cluster's name may be left off. */
function FindPod({ map, onFound }: { map: ClusterMap; onFound(id: string): void }) {
  const onKeyDown = ({ key, currentTarget }: KeyboardEvent) => {
    const input = currentTarget as HTMLInputElement;
    if (key !== "Enter") return;
    const name = input.value.trim();
    const pod = findPod(map, name) ?? findPod(map, `${map.cluster}-${name}`);
    input.setCustomValidity(pod ? "" : "No pod in this plan has that name.");
    if (pod) onFound(pod.name);
    else input.reportValidity();
  };
  return (
    <label class="find">
      <Icon name="search" />
      <input
        type="search"
        placeholder="Find a pod"
        aria-label="Find a pod by name"
        spellcheck={false}
        autocapitalize="off"
        onInput={({ currentTarget }) => currentTarget.setCustomValidity("")}
        onKeyDown={onKeyDown}
      />
    </label>
  );
}
