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

/**
 * `<podplan-plan>`, which importing this module defines. It loads the planner itself. Every property
 * but `report` is also an attribute. Each change by hand sends `podplan-request`, which bubbles.
 *
 * It follows the `color-scheme` of the page. To theme it, set `--podplan-NAME` on it or an ancestor:
 * - backgrounds and shadows: `surface`, `canvas`, `raised`, `hover`, `shade`
 * - text and borders: `text`, `muted`, `faint`, `line`, `line-strong`
 * - what the user has chosen: `accent`, `accent-soft`, `on-accent`
 * - what comes, is a hazard, and goes: `good`, `warning`, `error`, and each with `-soft`
 * - fonts: `sans`, `mono`
 */
export class PodplanPlan extends HTMLElement {
  /**
   * The present state, with or without a change, in any form that `plan` takes. New manifests of the
   * same Cluster keep what the user has scaled.
   */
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
