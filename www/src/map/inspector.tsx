import { useLayoutEffect, useRef } from "preact/hooks";
import { Icon, IconButton } from "../ui/icon.tsx";
import { once } from "../ui/once.ts";
import { Prose } from "../ui/words.tsx";
import { describeRestart, disksOf, isMissing, type PlanIndex, type Pod, shownFate } from "./pods.ts";
import { Condition, FATE_ICONS, readiness } from "./tile.tsx";
import type { MapView } from "./view.ts";

/** The planner's reason or, for a pod that it cannot name, what the map shows. */
function explain(pod: Pod, index: PlanIndex): string {
  const { name, fate, workload, component } = pod;
  const restart = index.restarts.get(name);
  if (restart) return `It keeps its name and restarts: ${describeRestart(restart)}.`;
  if (isMissing(pod))
    return "The spec has this pod, but the Pods in the present state do not. The plan takes it to be there and to stay.";
  if (fate === "kept")
    return !workload.named && index.withUnnamedRestarts.has(component.name)
      ? "Pods of these shards restart. Add the shards' Components to the present state to see which, and in what order."
      : "It stays, and no restart is planned for it.";
  if (fate === "offline") return "Its name is in `offlineInstances`, so no pod has it.";
  const verb = fate === "created" ? "comes" : "goes";
  const reason = index.reasons.get(name);
  if (reason) return `Why it ${verb}: ${reason}.`;
  if (workload.fate === "created")
    return "It comes with a new shard, whose name is random and not known in advance.";
  const cause = workload.fate === fate ? "with its shard" : "in each of these shards";
  return `It ${verb} ${cause}. Add the shards' Components to the present state to see their names.`;
}

/** The selected pod: why it comes or goes, and what can be done with it. */
export function Inspector({ pod, view }: { pod: Pod; view: MapView }) {
  const { index, playback, scaler } = view;
  const panel = useRef<HTMLElement>(null);
  const observed = pod.workload.observed.find(({ name }) => name === pod.name);
  const hazards = index.diagnostics.filter(({ pods }) => pods.includes(pod.name));
  const disks = disksOf(pod, index);
  const shown = shownFate(pod, index);
  const tile = () => panel.current?.parentElement?.querySelector<HTMLElement>('.tile[aria-pressed="true"]');

  useLayoutEffect(() => void tile()?.scrollIntoView({ block: "nearest" }), [pod.name]);

  // Whatever is pressed here may vanish with the next plan; the pod's tile is the place to go on from.
  const fromTile = (action: () => void) => () => {
    tile()?.focus({ preventScroll: true });
    action();
  };

  return (
    <section ref={panel} class="inspector" aria-label="Selected pod">
      <div class="inspector-head">
        <h4 class="name">{pod.name}</h4>
        <span class={`badge fate-${shown}`}>
          <Icon name={FATE_ICONS[shown]} />
          {shown}
        </span>
        <IconButton
          icon="close"
          label="Close the pod's details"
          onClick={fromTile(() => view.select(undefined))}
        />
      </div>
      <p role="status">
        <Prose text={explain(pod, index)} />
      </p>
      <dl class="facts">
        {pod.group.template && (
          <div>
            <dt>Template</dt>
            <dd>{pod.group.template}</dd>
          </div>
        )}
        {observed?.role && (
          <div>
            <dt>Role</dt>
            <dd>{observed.leader ? `${observed.role} (leads)` : observed.role}</dd>
          </div>
        )}
        {observed?.ready !== undefined && (
          <div>
            <dt>Now</dt>
            <dd>
              <Condition word={readiness(observed.ready)} />
            </dd>
          </div>
        )}
        {disks.map(({ name, size, fate }) => (
          <div key={name}>
            <dt>Disk</dt>
            <dd class={fate && `claim-${fate}`}>
              <span class="name">{name}</span> {size} <span class="claim-fate">{fate}</span>
            </dd>
          </div>
        ))}
        {hazards.length > 0 && (
          <div>
            <dt>Named in</dt>
            <dd class="flagged">{[...new Set(hazards.map(({ code }) => code))].join(", ")}</dd>
          </div>
        )}
      </dl>
      <div class="inspector-actions">
        {scaler?.actionsFor(pod).map(({ label, run }) => (
          <button key={label} type="button" class="button" onClick={once(fromTile(run))}>
            {label}
          </button>
        ))}
        {playback?.isAvailable && (shown === "created" || shown === "restarted") && pod.workload.named && (
          <button
            type="button"
            class="button"
            aria-pressed={playback.failing.includes(pod.name)}
            onClick={once(fromTile(() => {
              // The timeline needs the room.
              view.select(undefined);
              playback.toggleFailure(pod.name);
            }))}
          >
            <Icon name="play" />
            This pod fails
          </button>
        )}
      </div>
    </section>
  );
}
