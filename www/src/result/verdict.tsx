import { type ClusterMap, formatQuantity, type Plan, type Totals } from "podplan";
import type { ComponentChildren } from "preact";
import { countPods } from "../map/pods.ts";
import { Icon, type IconName } from "../ui/icon.tsx";
import { formatCount, plural } from "../ui/words.tsx";
import type { Scene } from "./scene.ts";
import type { Outcome } from "./use-outcome.ts";

interface Judgement {
  readonly tone: "accepted" | "warning" | "error" | "note";
  readonly headline: string;
  readonly detail: string;
}

function judge({ report, diagnostics, isBroken }: Outcome, scene: Scene | undefined): Judgement {
  if (isBroken)
    return {
      tone: "error",
      headline: "Cannot plan this text",
      detail: report ? "Showing the last good plan" : "Fix the error to see the pods",
    };
  if (!report)
    return { tone: "note", headline: "Nothing to plan yet", detail: "Start with the present state" };
  const { plans } = report;
  if (plans.length === 0)
    return {
      tone: "note",
      headline: "No change yet",
      detail: "Select a pod, step a count or paste a request",
    };

  const refused = plans.filter(({ ok }) => !ok).length;
  const detail = plans.length > 1 ? `${plural(plans.length, "change")}, in order` : (scene?.title ?? "");
  if (refused > 0)
    return {
      tone: "error",
      headline: refused < plans.length ? `${refused} of ${plans.length} refused` : "Refused",
      detail,
    };
  const hazards = diagnostics.filter(({ severity }) => severity === "warning").length;
  if (hazards > 0)
    return { tone: "warning", headline: `Accepted, with ${plural(hazards, "hazard")}`, detail };
  return { tone: "accepted", headline: "Accepted", detail };
}

function releaseOf({ release: { name, source } }: Plan): string {
  return `KubeBlocks ${name}${source === "assumed" ? ", assumed" : ""}`;
}

/** The answer in one line: the verdict, and how much comes and goes. */
export function Verdict({ outcome, scene }: { outcome: Outcome; scene: Scene | undefined }) {
  const { tone, headline, detail } = judge(outcome, scene);
  return (
    <section class="summary" aria-label="Verdict">
      <div class={`verdict tone-${tone}`} role="status">
        <span class="verdict-mark">
          <Icon name={tone satisfies IconName} />
        </span>
        <div>
          <h2>{headline}</h2>
          <p class="muted">
            {detail}
            {scene?.plan && !outcome.isBroken && ` · ${releaseOf(scene.plan)}`}
          </p>
        </div>
      </div>
      {scene?.map && (
        <Figures map={scene.map} totals={scene.plan?.map && scene.plan.totals} isStale={outcome.isBroken} />
      )}
    </section>
  );
}

function Figures({
  map,
  totals,
  isStale,
}: {
  map: ClusterMap;
  totals: Totals | undefined;
  isStale: boolean;
}) {
  const { kept, created, deleted } = countPods(map.components.flatMap(({ workloads }) => workloads));
  const { podsRestarted: restarted = 0, volumesResized: resized = 0 } = totals ?? {};
  return (
    <dl class={isStale ? "figures stale" : "figures"}>
      <Figure label="Pods">
        <BeforeAfter before={kept + deleted} after={kept + created} />
        {created + deleted > 0 && (
          <small>
            <ComeAndGo created={created} deleted={deleted} />
          </small>
        )}
      </Figure>
      {restarted > 0 && <Figure label="Restarts">{formatCount(restarted)}</Figure>}
      <Figure label="Disks">
        <ComeAndGo created={totals?.volumesCreated ?? 0} deleted={totals?.volumesDeleted ?? 0} />
        {resized > 0 && <small>{formatCount(resized)} resized</small>}
      </Figure>
      <Figure label="CPU">{signed(totals?.capacity.cpu)}</Figure>
      <Figure label="Memory">{signed(totals?.capacity.memory)}</Figure>
      <Figure label="Storage">{signed(totals?.capacity.storage)}</Figure>
    </dl>
  );
}

function Figure({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    <div>
      <dt>{label}</dt>
      <dd>{children}</dd>
    </div>
  );
}

function BeforeAfter({ before, after }: { before: number; after: number }) {
  return (
    <span>
      <span class="before">{formatCount(before)} → </span>
      {formatCount(after)}
    </span>
  );
}

const NO_CHANGE = <span class="before">±0</span>;

function ComeAndGo({ created, deleted }: { created: number; deleted: number }) {
  if (created + deleted === 0) return NO_CHANGE;
  return (
    <span>
      {created > 0 && <span class="comes">+{formatCount(created)}</span>}
      {created > 0 && deleted > 0 && " "}
      {deleted > 0 && <span class="goes">−{formatCount(deleted)}</span>}
    </span>
  );
}

function signed(quantity = "0"): ComponentChildren {
  if (quantity === "0") return NO_CHANGE;
  const rounded = formatQuantity(quantity);
  return rounded.startsWith("-") ? `−${rounded.slice(1)}` : `+${rounded}`;
}
