import { releases } from "podplan";
import { useMemo } from "preact/hooks";
import type { WorkspaceActions } from "./use-workspace.ts";
import type { Workspace } from "./workspace.ts";

const MODES = [
  { isDiff: false, label: "Plan", title: "A present state, and changes to it" },
  { isDiff: true, label: "Diff", title: "Two versions of the same manifests, as before and after a commit" },
];

/** How the two texts are read, and for which release. */
export function Settings({ workspace, onChoose }: { workspace: Workspace; onChoose: WorkspaceActions["choose"] }) {
  const { release = "" } = workspace;
  // A link may name a release in another way, or one that is later than this page.
  const choices = useMemo(() => [...new Set([...releases().toReversed(), release])].filter(Boolean), [release]);
  return (
    <section class="bar settings" aria-label="Settings">
      <div class="segments" role="group" aria-label="Mode">
        {MODES.map(({ isDiff, label, title }) => (
          <button
            key={label}
            type="button"
            title={title}
            aria-pressed={isDiff === Boolean(workspace.isDiff)}
            // In a diff, a Cluster is deleted by leaving it out.
            onClick={() => onChoose(isDiff ? { isDiff, delete: undefined } : { isDiff })}
          >
            {label}
          </button>
        ))}
      </div>
      <label class="muted">
        KubeBlocks
        <select
          class="button"
          aria-label="KubeBlocks release"
          value={release}
          onChange={({ currentTarget }) => onChoose({ release: currentTarget.value || undefined })}
        >
          <option value="">From the manifests</option>
          {choices.map((name) => (
            <option key={name} value={name}>
              {name}
            </option>
          ))}
        </select>
      </label>
    </section>
  );
}
