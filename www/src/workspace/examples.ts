import type { Workspace } from "./workspace.ts";

export interface Example {
  readonly title: string;
  readonly summary: string;
  readonly workspace: Workspace;
}

const manifests = import.meta.glob<string>("../../../examples/manifests/*/*.yaml", {
  query: "?raw",
  import: "default",
  eager: true,
});

function example(folder: string, title: string, summary: string, choices?: Partial<Workspace>): Example {
  const read = (file: string) => manifests[`../../../examples/manifests/${folder}/${file}`] ?? "";
  return { title, summary, workspace: { state: read("1-state.yaml"), change: read("2-change.yaml"), ...choices } };
}

export const BLANK: Example = {
  title: "Untitled",
  summary: "Bring your own manifests",
  workspace: { state: "", change: "" },
};

export const FIRST_EXAMPLE = example("offline-pod", "Offline a middle pod", "Its disk is deleted with it");

export const EXAMPLES: readonly Example[] = [
  example("scale-out", "Plain scale-out", "Two more replicas, and nothing to fear"),
  FIRST_EXAMPLE,
  example("mixed-templates", "Mixed templates", "Grow one template and add another"),
  example("lose-primary", "Losing the primary", "A scale-in by count ignores roles"),
  example("rolling-restart", "A rolling restart", "More CPU and memory take new pods"),
  example("shrunk-disk", "A shrunk disk", "Git is behind an expansion"),
  example("deleted-cluster", "A deleted Cluster", "Which disks and Backups go with it", { delete: "prod/trial" }),
  example("sharded-redis", "Sharded Redis", "Which of four shards goes"),
  example("flat-ordinals", "Flat ordinals", "A request that may never finish"),
  example("gitops-edit", "A GitOps edit", "An edited Cluster instead of a request"),
  example("legacy-request", "A 0.9 request", "The older API, with a total of replicas"),
];
