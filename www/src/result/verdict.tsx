import { type ClusterMap, type Ending, formatQuantity, type Plan, type Report, type Totals } from "podplan";
import type { ComponentChildren } from "preact";
import { countPods } from "../map/pods.ts";
import { Icon, type IconName } from "../ui/icon.tsx";
import { formatCount, plural } from "../ui/words.tsx";
import { type Scene, titleOf } from "./scene.ts";
import type { Outcome } from "./use-outcome.ts";

interface Judgement {
  readonly tone: "accepted" | "warning" | "error" | "note";
  readonly headline: string;
  readonly detail: string;
}

type Judged = Pick<Outcome, "report" | "diagnostics" | "isBroken">;

const ENDINGS: Readonly<Partial<Record<Ending, string>>> = {
  cancelled: "Ends cancelled",
  failed: "Ends in failure",
  waiting: "May never finish",
};

function judge({ report, diagnostics, isBroken }: Judged, ending: Ending): Judgement {
  if (isBroken)
    return {
      tone: "error",
      headline: "Cannot plan this text",
      detail: report ? "Showing the last good plan" : "Fix the error to see the pods",
    };
  if (!report)
    return { tone: "note", headline: "Nothing to plan yet", detail: "Start with the present state" };
  const { plans, unchanged } = report;
  const others = unchanged === undefined ? "" : `${plural(unchanged, "Cluster")} unchanged`;
  if (plans.length === 0 && others) return { tone: "note", headline: "No Cluster changes", detail: others };
  if (plans.length === 0)
    return {
      tone: "note",
      headline: "No change yet",
      detail: "Select a pod, or step a count",
    };

  const refused = plans.filter(({ ok }) => !ok).length;
  const subject = plans.length > 1 ? `Total of ${plural(plans.length, "change")}` : titleOf(plans[0]!);
  const detail = others ? `${subject}${plans.length > 1 ? ", worst first" : ""} · ${others}` : subject;
  if (refused > 0)
    return {
      tone: "error",
      headline: refused < plans.length ? `${refused} of ${plans.length} refused` : "Refused",
      detail,
    };
  const hazards = diagnostics.filter(({ severity }) => severity === "warning").length;
  const headline = (ENDINGS[ending] ?? "Accepted") + (hazards > 0 ? `, with ${plural(hazards, "hazard")}` : "");
  if (ending === "failed" || ending === "waiting") return { tone: "error", headline, detail };
  if (hazards > 0) return { tone: "warning", headline, detail };
  return { tone: ending === "cancelled" ? "note" : "accepted", headline, detail };
}

function releaseOf({ release: { name, source } }: Plan): string {
  return `KubeBlocks ${name}${source === "assumed" ? ", assumed" : ""}`;
}

interface VerdictProps {
  outcome: Judged;
  scene: Scene | undefined;
  /** How the open timeline ends. */
  ending?: Ending;
}

/** The answer in one line: the verdict, and how much comes and goes in all the changes together. */
export function Verdict({ outcome, scene, ending = "finished" }: VerdictProps) {
  const { tone, headline, detail } = judge(outcome, ending);
  const { report } = outcome;
  const releases = new Set(report?.plans.map(releaseOf));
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
            {releases.size > 0 && !outcome.isBroken && ` · ${[...releases].join("; ")}`}
          </p>
        </div>
      </div>
      {report && scene?.map && (
        <Figures before={podsBefore(report, scene.map)} totals={report.totals} isStale={outcome.isBroken} />
      )}
    </section>
  );
}

/** The pods of the Clusters that change, as the first change to each finds them; or else those on the screen. */
function podsBefore({ plans }: Report, shown: ClusterMap): number {
  const accepted = plans.flatMap(({ ok, map }) => (ok && map) || []);
  const first = new Map(accepted.toReversed().map((map) => [`${map.namespace}/${map.cluster}`, map]));
  const components = (first.size > 0 ? [...first.values()] : [shown]).flatMap((map) => map.components);
  const { kept, deleted } = countPods(components.flatMap(({ workloads }) => workloads));
  return kept + deleted;
}

function Figures({ before, totals, isStale }: { before: number; totals: Totals | undefined; isStale: boolean }) {
  const { podsCreated: created = 0, podsDeleted: deleted = 0 } = totals ?? {};
  const { podsRestarted: restarted = 0, volumesResized: resized = 0 } = totals ?? {};
  return (
    <dl class={isStale ? "figures stale" : "figures"}>
      <Figure label="Pods">
        <BeforeAfter before={before} after={before + created - deleted} />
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
