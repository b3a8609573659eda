import type { Diagnostic, Report } from "podplan";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { filesOf, type Workspace } from "../workspace/workspace.ts";
import { reportOf } from "./report.ts";

/** Text that takes longer than this to plan is planned when typing pauses, not at each key. */
const SLOW_PLAN_MS = 150;
const LARGE_TEXT = 500_000;
const PAUSE_MS = 250;

/** What the planner makes of a workspace. */
export interface Outcome {
  readonly workspace: Workspace;
  /** The report's own diagnostics, then each plan's. */
  readonly diagnostics: readonly Diagnostic[];
  /** Whether the text gives no picture. */
  readonly isBroken: boolean;
  /** This text's report or, while it is broken, the last good one. */
  readonly report: Report | undefined;
  readonly milliseconds: number;
}

function outcomeOf(workspace: Workspace, lastGood: Report | undefined): Outcome {
  const files = filesOf(workspace);
  // Half a diff would read as the deletion of every Cluster.
  const lacksVersion = workspace.isDiff && !(workspace.state.trim() && workspace.change.trim());
  if (files.length === 0 || lacksVersion)
    return { workspace, diagnostics: [], isBroken: false, report: undefined, milliseconds: 0 };

  const start = performance.now();
  const report = reportOf(workspace);
  const milliseconds = performance.now() - start;

  const hasCluster = Boolean(report.present?.length);
  // A Cluster without a change is no fault here: it is where scaling by hand starts.
  const own = report.diagnostics.filter(
    ({ code }) => !(code === "nothing-to-plan" && hasCluster && files.length === 1),
  );
  const isBroken = (!hasCluster && !workspace.isDiff) || own.some(({ severity }) => severity === "error");
  const diagnostics = [...own, ...report.plans.flatMap((each) => each.diagnostics)];
  return { workspace, diagnostics, isBroken, report: isBroken ? lastGood : report, milliseconds };
}

/** The outcome of a report that was made elsewhere, from texts that are not at hand. */
export function outcomeOfReport(report: Report): Outcome {
  const diagnostics = [...report.diagnostics, ...report.plans.flatMap((each) => each.diagnostics)];
  const isBroken = report.diagnostics.some(({ severity }) => severity === "error");
  const workspace = { state: "", change: "" };
  return { workspace, diagnostics, isBroken, report: isBroken ? undefined : report, milliseconds: 0 };
}

/** Plans the workspace. For very large texts the outcome may briefly be that of an earlier one. */
export function useOutcome(workspace: Workspace): Outcome {
  const last = useRef<Outcome | undefined>(undefined);
  const [paused, setPaused] = useState(workspace);
  const previous = last.current;
  const waits =
    previous !== undefined &&
    previous.milliseconds > SLOW_PLAN_MS &&
    workspace.state.length + workspace.change.length > LARGE_TEXT &&
    paused !== workspace;

  useEffect(() => {
    if (!waits) return;
    const timer = setTimeout(() => setPaused(workspace), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [workspace, waits]);

  const planned = waits ? previous.workspace : workspace;
  last.current = useMemo(() => outcomeOf(planned, previous?.report), [planned]);
  return last.current;
}
