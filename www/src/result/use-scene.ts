import { useRef, useState } from "preact/hooks";
import type { Scene } from "./scene.ts";

/**
 * The scene to show. It is the chosen one until another appears, since that is what the user has just made.
 * After `follow()`, the next report shows the last scene of the same Cluster.
 */
export function useScene(scenes: readonly Scene[]) {
  const [, redraw] = useState({});
  const last = useRef({ scenes, scene: scenes.find(({ map }) => map) ?? scenes[0], follows: false });
  const { current } = last;

  if (current.scenes !== scenes) {
    const known = new Set(current.scenes.map(({ id }) => id));
    const { cluster, namespace } = current.scene?.present ?? {};
    const isSameCluster = ({ present }: Scene) => present?.cluster === cluster && present?.namespace === namespace;
    const scene =
      (current.follows ? scenes.findLast(isSameCluster) : scenes.find(({ id, map }) => map && !known.has(id))) ??
      scenes.find(({ id }) => id === current.scene?.id) ??
      scenes.find(({ map }) => map) ??
      scenes[0];
    last.current = { scenes, scene, follows: false };
  }

  return {
    scene: last.current.scene,
    choose({ id }: Scene) {
      last.current.scene = scenes.find((scene) => scene.id === id) ?? last.current.scene;
      redraw({});
    },
    follow() {
      last.current.follows = true;
    },
  };
}
