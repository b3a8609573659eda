import { Icon, IconButton } from "./ui/icon.tsx";
import { ThemeButton } from "./ui/theme.tsx";
import { ExampleMenu } from "./workspace/example-menu.tsx";
import type { WorkspaceStore } from "./workspace/use-workspace.ts";
import type { Side } from "./workspace/workspace.ts";

interface HeaderProps {
  store: WorkspaceStore;
  onOpen(dialog: "share" | "export" | "workspaces"): void;
  onSkip(place: Side | "map"): void;
}

export function Header({
  store: { name, workspace, canUndo, canRedo, isSaved, actions },
  onOpen,
  onSkip,
}: HeaderProps) {
  return (
    <header class="header">
      {/* Buttons rather than links, since the address's fragment is for shared plans. */}
      <button type="button" class="button skip" onClick={() => onSkip("map")}>
        Skip to the pod map
      </button>
      <button type="button" class="button skip" onClick={() => onSkip("change")}>
        Skip to the change editor
      </button>
      <h1>
        <img src="icon.svg" alt="" width={18} height={18} />
        <span>podplan</span>
      </h1>
      <ExampleMenu workspace={workspace} onChoose={actions.openExample} />
      <button
        type="button"
        class="button shrinks workspaces"
        title="Switch, rename or delete workspaces"
        onClick={() => onOpen("workspaces")}
      >
        <Icon name="stack" />
        <span>
          Workspaces <span class="muted">{name}</span>
        </span>
      </button>
      <span class="tagline muted" role="status">
        {isSaved ? (
          "Runs in your browser. Nothing is sent anywhere."
        ) : (
          <span class="badge tone-warning">Not saved: browser storage is full or off</span>
        )}
      </span>
      <IconButton icon="undo" label="Undo" disabled={!canUndo} onClick={actions.undo} />
      <IconButton icon="redo" label="Redo" disabled={!canRedo} onClick={actions.redo} />
      <ThemeButton />
      <button type="button" class="button shrinks" onClick={() => onOpen("export")}>
        <Icon name="download" />
        <span>Export</span>
      </button>
      <button type="button" class="button primary shrinks" onClick={() => onOpen("share")}>
        <Icon name="link" />
        <span>Share</span>
      </button>
    </header>
  );
}
