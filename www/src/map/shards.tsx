import type { ComponentMap, WorkloadMap } from "podplan";
import { useState } from "preact/hooks";
import { Icon } from "../ui/icon.tsx";
import { formatCount, plural } from "../ui/words.tsx";
import { noPods, workloadId } from "./pods.ts";
import { describeCounts, FATE_ICONS } from "./tile.tsx";
import type { MapView } from "./view.ts";
import { Workload } from "./workload.tsx";

const SHARDS_AT_ONCE = 8;

/** A sharding's shards. Of many, those that come or go are drawn first, and the rest are counted. */
export function Shards({ component, view }: { component: ComponentMap; view: MapView }) {
  const [limit, setLimit] = useState(SHARDS_AT_ONCE);
  const { workloads } = component;
  const changed = workloads.filter(({ fate }) => fate !== "kept");
  const kept = workloads.filter(({ fate }) => fate === "kept");
  const chosen = new Set(
    [...changed.slice(0, Math.max(limit - kept.length, limit - 2)), ...kept].slice(0, limit),
  );
  const isDrawn = (workload: WorkloadMap) => chosen.has(workload) || workload === view.selected?.workload;

  const hidden = noPods();
  for (const workload of workloads) hidden[workload.fate] += isDrawn(workload) ? 0 : workload.count;
  const rest = describeCounts(hidden).join(", ");

  return (
    <div class="shards">
      {workloads.filter(isDrawn).map((workload, position) => (
        <div
          key={workloadId(workload)}
          class={`shard shard-${workload.fate}`}
          role="group"
          aria-label={`${shardTitle(workload)}, ${workload.fate}`}
        >
          <div class="group-head">
            <span class={workload.named ? "name" : undefined}>{shardTitle(workload)}</span>
            {workload.count > 1 && <span class="muted">each with</span>}
            {workload.shardTemplate && <span class="badge">{workload.shardTemplate}</span>}
            {workload.fate !== "kept" && (
              <span class={`badge fate-${workload.fate}`}>
                <Icon name={FATE_ICONS[workload.fate]} />
                {workload.fate}
              </span>
            )}
          </div>
          <Workload workload={workload} component={component} view={view} isEntry={position === 0} />
        </div>
      ))}
      {rest && (
        <button type="button" class="button more-shards" onClick={() => setLimit(limit + SHARDS_AT_ONCE)}>
          More shards: {rest}
        </button>
      )}
    </div>
  );
}

function shardTitle({ name, named, count, fate }: WorkloadMap): string {
  if (named) return name;
  return fate === "created"
    ? `${formatCount(count)} new ${count === 1 ? "shard" : "shards"}`
    : plural(count, "shard");
}
