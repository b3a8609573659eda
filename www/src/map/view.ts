import type { Scaler } from "../scale/scaler.ts";
import type { Playback } from "../timeline/use-playback.ts";
import type { PlanIndex, Pod } from "./pods.ts";

/** What every part of the map needs to draw itself and to answer the user. */
export interface MapView {
  readonly cluster: string;
  readonly index: PlanIndex;
  readonly selected: Pod | undefined;
  select(id: string | undefined): void;
  /** Undefined where scaling by hand is not possible. */
  readonly scaler: Scaler | undefined;
  /** Undefined where there is no timeline. */
  readonly playback: Playback | undefined;
}
