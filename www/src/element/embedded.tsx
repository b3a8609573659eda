import type { Report } from "podplan";
import { useMemo, useState } from "preact/hooks";
import { Changes } from "../map/changes.tsx";
import { PlanView } from "../plan-view.tsx";
import type { Scene } from "../result/scene.ts";
import { outcomeOfReport, useOutcome } from "../result/use-outcome.ts";
import { usePanels } from "../result/use-panels.ts";
import { type Notice, NoticeBar } from "../ui/notice.tsx";
import type { Workspace } from "../workspace/workspace.ts";

interface EmbeddedProps {
  workspace: Workspace;
  /** A finished report, to show in place of the workspace's. */
  report: Report | undefined;
  isReadOnly: boolean;
  hasTimeline: boolean;
  onScale(change: string): void;
}

/** What `<podplan-plan>` holds. */
export function Embedded({ workspace, report, isReadOnly, hasTimeline, onScale }: EmbeddedProps) {
  const [refusal, setRefusal] = useState<Notice | undefined>(undefined);
  const planned = useOutcome(workspace);
  const given = useMemo(() => report && outcomeOfReport(report), [report]);
  const outcome = given ?? planned;
  const write = (_side: string, change: string) => {
    setRefusal(undefined);
    onScale(change);
  };
  // Notes speak of the page's editors.
  const panels = usePanels(outcome, { write }, (notice) => notice.tone !== "note" && setRefusal(notice));
  return (
    <div class="embedded">
      <PlanView
        outcome={outcome}
        panels={panels}
        readOnly={given || isReadOnly ? "Select a pod to see why it comes or goes." : undefined}
        hasTimeline={hasTimeline && !given}
        withoutMap={(scene) => <PodLists scene={scene} />}
      />
      <NoticeBar notice={refusal} onDismiss={() => setRefusal(undefined)} />
    </div>
  );
}

/** A report that was made without pod maps still names the pods that change. */
function PodLists({ scene }: { scene: Scene | undefined }) {
  if (!scene?.plan?.components.length) return null;
  return (
    <section class="canvas" aria-label="Pods that change">
      {scene.plan.components.map((planned) => (
        <section key={planned.name} class="component" aria-label={planned.name}>
          <h3 class="component-head name">{planned.name}</h3>
          <Changes planned={planned} />
        </section>
      ))}
    </section>
  );
}
