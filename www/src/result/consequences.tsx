import type { FieldEffect, Plan } from "podplan";
import type { ComponentChildren } from "preact";
import { Icon } from "../ui/icon.tsx";
import { Paged } from "../ui/paged.tsx";
import { formatCount, formatSize, plural } from "../ui/words.tsx";

/** What may become of a claim, the gravest first. */
const CLAIM_FATES = [
  { list: "delete", total: "volumesDeleted", word: "deleted", icon: "minus" },
  { list: "keep", total: "volumesKept", word: "retained", icon: "equal" },
  { list: "reuse", total: undefined, word: "reused", icon: "undo" },
  { list: "resize", total: "volumesResized", word: "resized", icon: "disk" },
  { list: "create", total: "volumesCreated", word: "created", icon: "plus" },
] as const;

const FIELD_EFFECTS: Readonly<Record<FieldEffect, string>> = {
  none: "touches no running pod",
  "in-place": "changes pods while they run",
  volumes: "bears on disks",
  scale: "pods come or go",
  restart: "restarts containers",
  recreate: "takes new pods",
  unjudged: "effect unknown",
};

/** Every claim that a plan touches. Those of shards without known names are one entry, with the sharding's name. */
export function claimsOf(plan: Plan | undefined) {
  return CLAIM_FATES.flatMap(({ list, total, word, icon }) =>
    (plan?.components ?? []).flatMap(({ name, volumes, totals }) => {
      const named = volumes[list].map((claim) => ({
        name: claim.name,
        pod: "pod" in claim ? claim.pod : "",
        size: "to" in claim ? [claim.from, claim.to].map(formatSize).join(" → ") : formatSize(claim.size),
        unnamed: 0,
      }));
      const unnamed = total ? totals[total] - named.length : 0;
      const all = unnamed > 0 ? [...named, { name, pod: "", size: undefined, unnamed }] : named;
      return all.map((claim) => ({ ...claim, word, icon }));
    }),
  );
}

/** The fields, claims and Backups that a plan touches, and the requests that it aborts. */
export function Consequences({ plan, isStale }: { plan: Plan; isStale: boolean }) {
  const className = isStale ? "stale" : "";
  // The map shows the counts.
  const fields = plan.changed.filter(({ effect }) => effect !== "scale");
  const backups = [plan.backups.delete, plan.backups.keep].flatMap((names, index) => names.map((name) => ({ name, goes: index === 0 })));
  const claims = claimsOf(plan);
  const count = claims.reduce((sum, { unnamed }) => sum + (unnamed || 1), 0);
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
            <span class="name">{path.split(/(?<=\.)/).map((step) => [step, <wbr />])}</span> <span class="muted">{FIELD_EFFECTS[effect]}</span>
          </li>
        )}
      </List>
      <List title="Disks" items={claims} count={count} class={className}>
        {({ name, size, unnamed, word, icon }) => (
          <li class={`claim-${word}`}>
            <Icon name={icon} />
            <span class="name">{unnamed ? `${plural(unnamed, "disk")} in unnamed shards of ${name}` : name}</span>{" "}
            <span class="muted">{size}</span>{" "}
            <span class="claim-fate">{word}</span>
          </li>
        )}
      </List>
      <List title="Backups" items={backups} class={className}>
        {({ name, goes }) => (
          <li class={goes ? "claim-deleted" : "claim-retained"}>
            <Icon name={goes ? "minus" : "equal"} />
            <span class="name">{name}</span> <span class="claim-fate">{goes ? "deleted" : "kept"}</span>
          </li>
        )}
      </List>
    </>
  );
}

function List<T>(props: {
  title: string;
  items: readonly T[];
  count?: number;
  class: string;
  children(item: T): ComponentChildren;
}) {
  if (props.items.length === 0) return null;
  return (
    <section aria-label={props.title} class={props.class}>
      <h2 class="rail-heading">
        {props.title} <span class="count">{formatCount(props.count ?? props.items.length)}</span>
      </h2>
      <Paged items={props.items} first={8} class="claims">
        {props.children}
      </Paged>
    </section>
  );
}
