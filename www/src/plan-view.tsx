import type { ClusterMap, Source } from "podplan";
import type { ComponentChildren } from "preact";
import { PodMap } from "./map/pod-map.tsx";
import { Consequences } from "./result/consequences.tsx";
import { Findings } from "./result/findings.tsx";
import type { Scene } from "./result/scene.ts";
import { SceneTabs } from "./result/scene-tabs.tsx";
import type { Outcome } from "./result/use-outcome.ts";
import type { usePanels } from "./result/use-panels.ts";
import { Verdict } from "./result/verdict.tsx";
import { Timeline } from "./timeline/timeline.tsx";

interface PlanViewProps {
  outcome: Outcome;
  panels: ReturnType<typeof usePanels>;
  /** Why there are no changes by hand, if there are none whatever the plan. */
  readOnly?: string;
  hasTimeline: boolean;
  /** Goes to a place in the texts, where they are shown. */
  onReveal?(source: Source): void;
  /** Further controls for the pod map's bar. */
  controls?(map: ClusterMap): ComponentChildren;
  /** What stands in the pod map's place while there is none. */
  withoutMap(scene: Scene | undefined): ComponentChildren;
}

/** The verdict, the findings and the pod map, as both the page and `<podplan-plan>` show them. */
export function PlanView({ outcome, panels, readOnly, hasTimeline, onReveal, controls, withoutMap }: PlanViewProps) {
  const { shown, ending, scenes, scene, chooseScene } = panels;
  const scaler = readOnly ?? panels.scaler;
  const playback = hasTimeline ? panels.playback : undefined;
  return (
    <>
      <Verdict outcome={shown} scene={scene} ending={ending} />
      <div class="rail" role="group" aria-label="Findings" tabIndex={0}>
        <Findings
          outcome={shown}
          onReveal={onReveal}
          scene={scene}
          scaler={typeof scaler === "string" ? undefined : scaler}
        />
        {scene?.plan && <Consequences plan={scene.plan} isStale={outcome.isBroken} />}
      </div>
      <div class="stage">
        {scenes.length > 1 && <SceneTabs scenes={scenes} current={scene} onChoose={chooseScene} />}
        {scene?.map ? (
          <PodMap scene={scene} map={scene.map} isStale={outcome.isBroken} scaler={scaler} playback={playback}>
            {controls?.(scene.map)}
          </PodMap>
        ) : (
          withoutMap(scene)
        )}
        {playback && <Timeline playback={playback} />}
      </div>
    </>
  );
}
