import type { Serving } from "podplan";
import { formatCount, Unseen } from "../ui/words.tsx";

/** Past this many, neighbouring waves share a bar, which shows the worst of them. */
const MOST_BARS = 8;

function stagesOf({ before, scaling, waves, after }: Serving): { label: string; count: number }[] {
  const size = Math.ceil(waves.length / MOST_BARS);
  const bars = Array.from({ length: Math.ceil(waves.length / size) }, (_, bar) => {
    const part = waves.slice(bar * size, (bar + 1) * size);
    const first = bar * size + 1;
    const label = part.length > 1 ? `${first}–${first + part.length - 1}` : `wave ${first}`;
    return { label, count: Math.min(...part) };
  });
  const scales = scaling !== before || after !== before ? [{ label: "scaling", count: scaling }] : [];
  return [{ label: "before", count: before }, ...scales, ...bars, { label: "after", count: after }];
}

/** How many pods serve at each stage of a rollout. */
export function ServingStrip({ serving, isSharded }: { serving: Serving; isSharded: boolean }) {
  const title = isSharded ? "Pods serving in the worst shard" : "Pods serving";
  const most = Math.max(serving.before, serving.after, 1);
  const stages = stagesOf(serving);
  const toneOf = (count: number) => (count === 0 ? "error" : count < Math.min(serving.before, serving.after) ? "warning" : "accepted");
  return (
    <div class="serving" role="group" aria-label={title}>
      <span class="muted">{title}</span>
      <ol>
        {stages.map(({ label, count }) => (
          <li key={label} class={`tone-${toneOf(count)}`}>
            <span class="muted">{label}</span>
            <Unseen>: </Unseen>
            <span class="serving-bar">
              <strong>{formatCount(count)}</strong>
              <span style={{ height: `${(100 * count) / most}%` }} />
            </span>
          </li>
        ))}
      </ol>
    </div>
  );
}
