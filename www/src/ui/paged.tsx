import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { formatCount } from "./words.tsx";

const PAGE = 50;

interface PagedProps<T> {
  items: readonly T[];
  /** How many to show at first. */
  first: number;
  class: string;
  children(item: T): ComponentChildren;
}

/** A list that draws only its start until asked for more, however long it is. */
export function Paged<T>({ items, first, class: className, children }: PagedProps<T>) {
  const [limit, setLimit] = useState(first);
  return (
    <ul class={className}>
      {items.slice(0, limit).map(children)}
      {items.length > limit && (
        <li class="more">
          <button type="button" class="link" onClick={() => setLimit(limit + PAGE)}>
            Show more ({formatCount(items.length - limit)} left)
          </button>
        </li>
      )}
    </ul>
  );
}
