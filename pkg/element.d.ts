import type { Input, Report } from "./web.js";

/** What the user's scaling has come to. */
export interface RequestDetail {
  /** The change as YAML: an OpsRequest, several to apply in order, or the edited Cluster. Empty if there is none. */
  text: string;
  /** The same as objects, with the defaults that an API server sets. */
  objects: Record<string, unknown>[];
  /** Its plan. */
  report: Report;
}

/** `<podplan-plan>`, which importing this module defines. It loads the planner itself. */
export class PodplanPlan extends HTMLElement {
  /** The present state, with or without a change, in any form that `plan` takes. */
  manifests: Input | undefined;
  /** The change, in place of one among the manifests. Setting it drops what the user has scaled. */
  get change(): string;
  set change(change: Input | undefined);
  /** A finished report to show instead, best made with `podMap`. It cannot be scaled. */
  report: Report | undefined;
  /** The release of KubeBlocks to plan for, such as `1.0`. */
  release: string | undefined;
  /** Turns scaling by hand off. */
  readOnly: boolean;
  /** Adds the timeline that plays the change. */
  timeline: boolean;
}

declare global {
  interface HTMLElementTagNameMap {
    "podplan-plan": PodplanPlan;
  }
  interface GlobalEventHandlersEventMap {
    "podplan-request": CustomEvent<RequestDetail>;
  }
}
