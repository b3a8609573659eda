import type { Source } from "podplan";
import type { RefObject } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Editor } from "./editor/editor.ts";
import { KubectlDialog } from "./editor/kubectl-dialog.tsx";
import { EditorPane } from "./editor/pane.tsx";
import { Header } from "./header.tsx";
import { DeletionToggle } from "./map/deletion.tsx";
import { PodMap } from "./map/pod-map.tsx";
import { Consequences } from "./result/consequences.tsx";
import { Findings } from "./result/findings.tsx";
import { SceneTabs } from "./result/scene-tabs.tsx";
import { useOutcome } from "./result/use-outcome.ts";
import { usePanels } from "./result/use-panels.ts";
import { Verdict } from "./result/verdict.tsx";
import { ExportDialog } from "./share/export-dialog.tsx";
import { ShareDialog } from "./share/share-dialog.tsx";
import { Timeline } from "./timeline/timeline.tsx";
import { Icon } from "./ui/icon.tsx";
import { type Notice, NoticeBar } from "./ui/notice.tsx";
import type { Desk } from "./workspace/desk.ts";
import { useWindowEvents } from "./workspace/use-window-events.ts";
import { useWorkspace, type WorkspaceStore } from "./workspace/use-workspace.ts";
import { type Side, sideOfFile } from "./workspace/workspace.ts";
import { WorkspacesDialog } from "./workspace/workspaces-dialog.tsx";

type Editors = Record<Side, RefObject<Editor | null>>;
type DialogName = "share" | "export" | "kubectl" | "workspaces";

export function App({ desk, opening }: { desk: Desk; opening: Notice | undefined }) {
  const [notice, notify] = useState(opening);
  const [dialog, setDialog] = useState<DialogName | undefined>(undefined);
  const editors: Editors = { state: useRef(null), change: useRef(null) };
  const store = useWorkspace(desk, notify);
  useWindowEvents(store.actions, notify);

  return (
    <>
      <Header
        store={store}
        onOpen={setDialog}
        onSkip={(place) =>
          (place === "map" ? document.getElementById("pod-map") : editors[place].current)?.focus()
        }
      />
      {/* The key keeps one workspace's picture, choices and editor history out of the next. */}
      <Workbench key={store.key} {...{ store, editors, notify, dialog, setDialog }} />
      <NoticeBar notice={notice} onDismiss={() => notify(undefined)} />
      {dialog === "workspaces" && <WorkspacesDialog store={store} onClose={() => setDialog(undefined)} />}
    </>
  );
}

interface WorkbenchProps {
  store: WorkspaceStore;
  editors: Editors;
  notify(notice?: Notice): void;
  dialog: DialogName | undefined;
  setDialog(dialog: DialogName | undefined): void;
}

/** One workspace: its texts, and all that the planner says of them. */
function Workbench({ store, editors, notify, dialog, setDialog }: WorkbenchProps) {
  const { workspace, actions } = store;
  const outcome = useOutcome(workspace);
  const { shown, ending, scenes, scene, plannedScene, chooseScene, scaler, playback } = usePanels(outcome, actions, notify);

  const reveal = (source: Source) => editors[sideOfFile(source.file) ?? "state"].current?.reveal(source);
  const closeDialog = () => setDialog(undefined);
  const pane = {
    actions,
    notify,
    diagnostics: outcome.workspace === workspace ? outcome.diagnostics : undefined,
  };

  return (
    <>
      <main class="workbench">
        <Verdict outcome={shown} scene={scene} ending={ending} />
        <div class="rail" role="group" aria-label="Findings" tabIndex={0}>
          <Findings outcome={shown} onReveal={reveal} scene={scene} scaler={typeof scaler === "string" ? undefined : scaler} />
          {scene?.plan && <Consequences plan={scene.plan} isStale={outcome.isBroken} />}
        </div>
        <div class="stage">
          {scenes.length > 1 && <SceneTabs scenes={scenes} current={scene} onChoose={chooseScene} />}
          {scene?.map ? (
            <PodMap
              scene={scene}
              map={scene.map}
              isStale={outcome.isBroken}
              scaler={scaler}
              playback={playback}
            >
              <DeletionToggle map={scene.map} deleted={workspace.delete} onChange={(name) => actions.choose({ delete: name })} />
            </PodMap>
          ) : (
            <Welcome onKubectl={() => setDialog("kubectl")} />
          )}
          <Timeline playback={playback} />
        </div>
        <div class="editors">
          <EditorPane side="state" text={workspace.state} editor={editors.state} {...pane}>
            <button type="button" class="button quiet" onClick={() => setDialog("kubectl")}>
              <Icon name="terminal" />
              From kubectl
            </button>
          </EditorPane>
          <EditorPane side="change" text={workspace.change} editor={editors.change} {...pane} />
        </div>
      </main>
      {dialog === "share" && <ShareDialog workspace={workspace} onClose={closeDialog} />}
      {dialog === "export" && (
        <ExportDialog
          outcome={outcome}
          scene={plannedScene}
          onClose={closeDialog}
        />
      )}
      {dialog === "kubectl" && (
        <KubectlDialog
          cluster={scene?.map?.cluster}
          namespace={scene?.map?.namespace ?? undefined}
          onClose={closeDialog}
        />
      )}
    </>
  );
}

function Welcome({ onKubectl }: { onKubectl(): void }) {
  return (
    <section id="pod-map" class="canvas welcome" aria-label="Pod map" tabIndex={-1}>
      <h2>No Cluster to draw</h2>
      <p class="muted">
        Paste, open or drop a KubeBlocks Cluster as the present state. It stays in this browser: nothing is
        sent anywhere.
      </p>
      <button type="button" class="button" onClick={onKubectl}>
        <Icon name="terminal" />
        Export a live Cluster
      </button>
    </section>
  );
}
