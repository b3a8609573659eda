import type { ComponentMap, GroupMap, ObservedPod, WorkloadMap } from "podplan";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { fold, unfold } from "./fold.ts";
import { ordinalIn } from "./pods.ts";
import { Tile } from "./tile.tsx";
import type { MapView } from "./view.ts";

/** How many leading, unready or failing pods of a group are kept out of its folds. */
const MOST_NOTABLE = 6;

interface WorkloadProps {
  workload: WorkloadMap;
  component: ComponentMap;
  view: MapView;
  /** Whether Tab enters the component's tiles here, when none of them is selected. */
  isEntry: boolean;
  /** The control for a template's size, where it belongs beside the pods. */
  stepperFor?(template: string): ComponentChildren;
}

/** The pods of a component or of a shard, by template. */
export function Workload({ workload, component, view, isEntry, stepperFor }: WorkloadProps) {
  const observed = new Map(workload.observed.map((pod) => [pod.name, pod]));
  const notable = [
    ...(view.playback?.failing ?? []),
    ...workload.groups.flatMap(({ prefix, missing }) => missing.slice(0, 2).map(({ first }) => `${prefix}${first}`)),
    ...workload.observed.filter(({ leader }) => leader).map(({ name }) => name),
    ...workload.observed.filter(({ ready }) => ready === false).map(({ name }) => name),
  ];
  const hasTemplates = workload.groups.some(({ template }) => template);
  const entry = isEntry && workload.groups.find(({ runs }) => runs.length > 0);
  return (
    <div class="groups">
      {workload.groups.map((group) => {
        const title = group.template ? `Template ${group.template}` : "Default template";
        const pods = (
          <Tiles {...{ group, workload, component, view, observed, notable }} isEntry={group === entry} />
        );
        return hasTemplates ? (
          <div key={group.template} class="group template" role="group" aria-label={title}>
            <div class="group-head">
              <span>
                <span class="name">{group.template}</span>{" "}
                <span class="muted">{group.template ? "template" : "Default template"}</span>
              </span>
              {group.template && stepperFor?.(group.template)}
            </div>
            {pods}
          </div>
        ) : (
          <div key="" class="group">
            {pods}
          </div>
        );
      })}
    </div>
  );
}

interface TilesProps extends WorkloadProps {
  group: GroupMap;
  observed: ReadonlyMap<string, ObservedPod>;
  notable: readonly string[];
}

function Tiles({ group, workload, component, view, observed, notable, isEntry }: TilesProps) {
  const [unfolded, setUnfolded] = useState<readonly number[]>([]);
  const selected = view.selected?.group === group ? [view.selected.ordinal] : [];
  const pinned = notable.flatMap((name) => ordinalIn(group, name) ?? []).slice(0, MOST_NOTABLE);
  const cells = fold(group.runs, [...selected, ...pinned, ...unfolded]);
  if (cells.length === 0) return <p class="no-pods muted">No pods</p>;

  const tabStop =
    view.selected?.component === component ? selected[0] : isEntry ? cells[0]?.first : undefined;
  return (
    <div class="tiles">
      {cells.map((cell) => {
        const name = `${group.prefix}${cell.first}`;
        return (
          <Tile
            key={cell.first}
            cell={cell}
            pod={{ name, ordinal: cell.first, fate: cell.fate, group, workload, component }}
            observed={observed.get(name)}
            view={view}
            isTabStop={cell.first === tabStop}
            onUnfold={() => setUnfolded([...unfolded, ...unfold(group.runs, cell)])}
          />
        );
      })}
    </div>
  );
}
