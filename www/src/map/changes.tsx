import type { ComponentPlan } from "podplan";
import { Icon } from "../ui/icon.tsx";
import { Paged } from "../ui/paged.tsx";
import { plural } from "../ui/words.tsx";
import { describeRestart } from "./pods.ts";
import { FATE_ICONS } from "./tile.tsx";

/** What the lists of pods do not show. */
function remarksOn({ totals, restart, switchover, availability }: ComponentPlan): string[] {
  const unnamed = totals.podsRestarted - restart.length;
  const isInterrupted = totals.podsRestarted > 0 && availability;
  return [
    unnamed > 0 && `Restarted in shards whose names are not known: ${plural(unnamed, "pod")}.`,
    switchover && `${switchover.from ?? "The leader"} switches over to ${switchover.to ?? "another pod"}.`,
    isInterrupted && `Serving at the worst moment: ${plural(availability.fewestServing, "pod")}.`,
  ].filter((remark) => typeof remark === "string");
}

/** The pods of a component that go, come and restart, each with the planner's reason. */
export function Changes({ planned }: { planned: ComponentPlan }) {
  const pods = [
    ...planned.delete.map(({ name, why }) => ({ name, why, fate: "deleted" as const })),
    ...planned.create.map(({ name, why }) => ({ name, why, fate: "created" as const })),
    ...planned.restart.map((pod) => ({
      name: pod.name,
      why: describeRestart(pod),
      fate: "restarted" as const,
    })),
  ];
  const remarks = remarksOn(planned);
  return (
    <>
      {pods.length > 0 && (
        <Paged items={pods} first={5} class="changes">
          {({ name, why, fate }) => (
            <li class={`fate-${fate}`}>
              <Icon name={FATE_ICONS[fate]} />
              <span class="name">{name}</span> <span class="change-fate">{fate}</span>{" "}
              <span class="muted">{why}</span>
            </li>
          )}
        </Paged>
      )}
      {remarks.length > 0 && <p class="changes muted">{remarks.join(" ")}</p>}
    </>
  );
}
