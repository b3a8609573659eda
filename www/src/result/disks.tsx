import type { Plan, Volumes } from "podplan";
import { Icon, type IconName } from "../ui/icon.tsx";
import { Paged } from "../ui/paged.tsx";
import { formatCount } from "../ui/words.tsx";

/** What may become of a claim, the gravest first. */
export const CLAIM_FATES: readonly { list: keyof Volumes; word: string; icon: IconName }[] = [
  { list: "delete", word: "deleted", icon: "minus" },
  { list: "keep", word: "retained", icon: "equal" },
  { list: "reuse", word: "reused", icon: "undo" },
  { list: "create", word: "created", icon: "plus" },
];

/** The claims that a plan touches, and the requests that it aborts. */
export function Consequences({ plan, isStale }: { plan: Plan; isStale: boolean }) {
  const claims = CLAIM_FATES.flatMap((fate) =>
    plan.components.flatMap(({ volumes }) => volumes[fate.list].map((volume) => ({ fate, volume }))),
  );
  const className = isStale ? "stale" : "";
  return (
    <>
      {plan.aborts.length > 0 && (
        <section aria-label="Aborts" class={className}>
          <h2 class="rail-heading">Aborts</h2>
          <p class="all-clear">{plan.aborts.join(", ")}</p>
        </section>
      )}
      {claims.length > 0 && (
        <section aria-label="Disks" class={`disks ${className}`}>
          <h2 class="rail-heading">
            Disks <span class="count">{formatCount(claims.length)}</span>
          </h2>
          <Paged items={claims} first={8} class="claims">
            {({ fate, volume }) => (
              <li class={`claim-${fate.word}`}>
                <Icon name={fate.icon} />
                <span class="name">{volume.name}</span> <span class="muted">{volume.size}</span>{" "}
                <span class="claim-fate">{fate.word}</span>
              </li>
            )}
          </Paged>
        </section>
      )}
    </>
  );
}
