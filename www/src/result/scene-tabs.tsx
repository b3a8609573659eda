import { Icon } from "../ui/icon.tsx";
import type { Scene } from "./scene.ts";

/** Chooses among several changes or Clusters. */
export function SceneTabs({
  scenes,
  current,
  onChoose,
}: {
  scenes: readonly Scene[];
  current: Scene | undefined;
  onChoose(scene: Scene): void;
}) {
  return (
    <div class="scenes segments" role="group" aria-label="Changes and Clusters">
      {scenes.map((scene) => (
        <button key={scene.id} type="button" aria-pressed={scene === current} onClick={() => onChoose(scene)}>
          {scene.title}
          {scene.plan?.ok === false && (
            <span class="goes">
              <Icon name="error" /> refused
            </span>
          )}
        </button>
      ))}
    </div>
  );
}
