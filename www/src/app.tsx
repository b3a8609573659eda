import { useRef, useState } from "preact/hooks";
import { Header } from "./header.tsx";
import { type Notice, NoticeBar } from "./ui/notice.tsx";
import { type DialogName, type Editors, Workbench } from "./workbench.tsx";
import type { Desk } from "./workspace/desk.ts";
import { useWindowEvents } from "./workspace/use-window-events.ts";
import { useWorkspace } from "./workspace/use-workspace.ts";
import { WorkspacesDialog } from "./workspace/workspaces-dialog.tsx";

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
