import type { Source } from "podplan";
import type { RefObject } from "preact";
import type { Editor } from "./editor/editor.ts";
import { KubectlDialog } from "./editor/kubectl-dialog.tsx";
import { EditorPane } from "./editor/pane.tsx";
import { DeletionToggle } from "./map/deletion.tsx";
import { PlanView } from "./plan-view.tsx";
import type { Scene } from "./result/scene.ts";
import { useOutcome } from "./result/use-outcome.ts";
import { usePanels } from "./result/use-panels.ts";
import { ExportDialog } from "./share/export-dialog.tsx";
import { ShareDialog } from "./share/share-dialog.tsx";
import { Icon } from "./ui/icon.tsx";
import type { Notice } from "./ui/notice.tsx";
import { Settings } from "./workspace/settings.tsx";
import type { WorkspaceStore } from "./workspace/use-workspace.ts";
import { type Side, sideOfFile } from "./workspace/workspace.ts";

export type Editors = Record<Side, RefObject<Editor | null>>;
export type DialogName = "share" | "export" | "kubectl" | "workspaces";

interface WorkbenchProps {
  store: WorkspaceStore;
  editors: Editors;
  notify(notice?: Notice): void;
  dialog: DialogName | undefined;
  setDialog(dialog: DialogName | undefined): void;
}

/** One workspace: its texts, and all that the planner says of them. */
export function Workbench({ store: { workspace, actions }, editors, notify, dialog, setDialog }: WorkbenchProps) {
  const outcome = useOutcome(workspace);
  const panels = usePanels(outcome, actions, notify);
  const { isDiff = false } = workspace;
  const subject = panels.scene?.map ?? panels.scene?.plan;
  const reveal = (source: Source) => editors[sideOfFile(source.file) ?? "state"].current?.reveal(source);
  const closeDialog = () => setDialog(undefined);
  const pane = {
    isDiff,
    actions,
    notify,
    diagnostics: outcome.workspace === workspace ? outcome.diagnostics : undefined,
  };

  return (
    <main class="workbench">
      <PlanView
        outcome={outcome}
        panels={panels}
        readOnly={isDiff ? "This is a comparison of two versions. To change it, edit the later one." : undefined}
        hasTimeline={!isDiff}
        onReveal={reveal}
        controls={(map) =>
          !isDiff && (
            <DeletionToggle map={map} deleted={workspace.delete} onChange={(name) => actions.choose({ delete: name })} />
          )
        }
        withoutMap={(scene) => <Welcome scene={scene} isDiff={isDiff} onKubectl={() => setDialog("kubectl")} />}
      />
      <div class="editors">
        <Settings workspace={workspace} onChoose={actions.choose} />
        <EditorPane side="state" text={workspace.state} editor={editors.state} {...pane}>
          <button type="button" class="button quiet" onClick={() => setDialog("kubectl")}>
            <Icon name="terminal" />
            From kubectl
          </button>
        </EditorPane>
        <EditorPane side="change" text={workspace.change} editor={editors.change} {...pane} />
      </div>
      {dialog === "share" && <ShareDialog workspace={workspace} onClose={closeDialog} />}
      {dialog === "export" && <ExportDialog outcome={outcome} scene={panels.plannedScene} onClose={closeDialog} />}
      {dialog === "kubectl" && (
        <KubectlDialog cluster={subject?.cluster} namespace={subject?.namespace ?? undefined} onClose={closeDialog} />
      )}
    </main>
  );
}

function Welcome({ scene, isDiff, onKubectl }: { scene: Scene | undefined; isDiff: boolean; onKubectl(): void }) {
  const missing = scene?.plan?.cluster;
  return (
    <section id="pod-map" class="canvas welcome" aria-label="Pod map" tabIndex={-1}>
      <h2>{missing ? `The present state has no Cluster ${missing} for this change` : "No Cluster to draw"}</h2>
      <p class="muted">
        Paste, open or drop {isDiff ? "both versions of your manifests" : "a KubeBlocks Cluster as the present state"}.
        All stays in this browser: nothing is sent anywhere.
      </p>
      <button type="button" class="button" onClick={onKubectl}>
        <Icon name="terminal" />
        Export a live Cluster
      </button>
    </section>
  );
}
