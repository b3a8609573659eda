import type { FieldEffect, Plan } from "podplan";
import type { ComponentChildren } from "preact";
import { Icon, type IconName } from "../ui/icon.tsx";
import { Paged } from "../ui/paged.tsx";
import { formatCount, formatSize } from "../ui/words.tsx";

/** What may become of a claim, the gravest first. */
const CLAIM_FATES = [
  { list: "delete", word: "deleted", icon: "minus" },
  { list: "keep", word: "retained", icon: "equal" },
  { list: "reuse", word: "reused", icon: "undo" },
  { list: "resize", word: "resized", icon: "disk" },
  { list: "create", word: "created", icon: "plus" },
] as const satisfies readonly { list: string; word: string; icon: IconName }[];

const FIELD_EFFECTS: Readonly<Record<FieldEffect, string>> = {
  none: "touches no running pod",
  "in-place": "changes pods while they run",
  volumes: "bears on disks",
  scale: "pods come or go",
  restart: "restarts containers",
  recreate: "takes new pods",
  unjudged: "effect unknown",
};

/** Every claim that a plan touches. */
export function claimsOf(plan: Plan | undefined) {
  return CLAIM_FATES.flatMap(({ list, word, icon }) =>
    (plan?.components ?? []).flatMap(({ volumes }) =>
      volumes[list].map((claim) => ({
        name: claim.name,
        word,
        icon,
        size: "to" in claim ? [claim.from, claim.to].map(formatSize).join(" → ") : formatSize(claim.size),
      })),
    ),
  );
}

/** The fields, claims and Backups that a plan touches, and the requests that it aborts. */
export function Consequences({ plan, isStale }: { plan: Plan; isStale: boolean }) {
  const className = isStale ? "stale" : "";
  // The map shows the counts.
  const fields = plan.changed.filter(({ effect }) => effect !== "scale");
  return (
    <>
      {plan.aborts.length > 0 && (
        <section aria-label="Aborts" class={className}>
          <h2 class="rail-heading">Aborts</h2>
          <p class="all-clear">{plan.aborts.join(", ")}</p>
        </section>
      )}
      <List title="Fields" items={fields} class={className}>
        {({ path, effect }) => (
          <li class="changed-field">
            <span class="name">{path}</span> <span class="muted">{FIELD_EFFECTS[effect]}</span>
          </li>
        )}
      </List>
      <List title="Disks" items={claimsOf(plan)} class={`disks ${className}`}>
        {({ name, size, word, icon }) => (
          <li class={`claim-${word}`}>
            <Icon name={icon} />
            <span class="name">{name}</span> <span class="muted">{size}</span>{" "}
            <span class="claim-fate">{word}</span>
          </li>
        )}
      </List>
      <List title="Backups" items={plan.backups.delete} class={className}>
        {(name) => (
          <li class="claim-deleted">
            <Icon name="minus" />
            <span class="name">{name}</span> <span class="claim-fate">deleted</span>
          </li>
        )}
      </List>
    </>
  );
}

function List<T>(props: {
  title: string;
  items: readonly T[];
  class: string;
  children(item: T): ComponentChildren;
}) {
  if (props.items.length === 0) return null;
  return (
    <section aria-label={props.title} class={props.class}>
      <h2 class="rail-heading">
        {props.title} <span class="count">{formatCount(props.items.length)}</span>
      </h2>
      <Paged items={props.items} first={8} class="claims">
        {props.children}
      </Paged>
    </section>
  );
}
