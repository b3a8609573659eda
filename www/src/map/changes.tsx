import type { ComponentPlan } from "podplan";
import { Icon } from "../ui/icon.tsx";
import { Paged } from "../ui/paged.tsx";
import { FATE_ICONS } from "./tile.tsx";

/** The pods of a component that go and come, each with the planner's reason. */
export function Changes({ planned }: { planned: ComponentPlan }) {
  const pods = [
    ...planned.delete.map((pod) => ({ pod, fate: "deleted" as const })),
    ...planned.create.map((pod) => ({ pod, fate: "created" as const })),
  ];
  if (pods.length === 0) return null;
  return (
    <Paged items={pods} first={5} class="changes">
      {({ pod, fate }) => (
        <li class={`fate-${fate}`}>
          <Icon name={FATE_ICONS[fate]} />
          <span class="name">{pod.name}</span> <span class="change-fate">{fate}</span>{" "}
          <span class="muted">{pod.why}</span>
        </li>
      )}
    </Paged>
  );
}
