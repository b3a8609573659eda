import { reportOf } from "../result/report.ts";
import { EXAMPLES } from "./examples.ts";
import type { Workspace } from "./workspace.ts";

/** The Clusters that a text has. */
export const clustersIn = (state: string) => reportOf({ state, change: "" }).present ?? [];

/**
 * The name of the Cluster that a new present state brings in place of an example's, if the change is
 * still that example's. Such a change is not the user's, and could only be refused.
 */
export function displacesExample({ change, isDiff }: Workspace, state: string): string | undefined {
  const example = EXAMPLES.find(({ workspace }) => workspace.change === change);
  if (!example || !change || isDiff) return undefined;
  const [ofExample, pasted] = [clustersIn(example.workspace.state), clustersIn(state)];
  const isStillThere = pasted.some(({ cluster }) => ofExample.some((own) => own.cluster === cluster));
  return isStillThere ? undefined : pasted[0]?.cluster;
}
