import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Dialog } from "../ui/dialog.tsx";
import { Icon, IconButton } from "../ui/icon.tsx";
import type { Listed } from "./desk.ts";
import { BLANK } from "./examples.ts";
import type { WorkspaceStore } from "./use-workspace.ts";

const LONGEST_NAME = 80;
const times = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "short" });

interface Entry extends Listed {
  /** Set once it is deleted. */
  restore?(): void;
}

/** Opens, renames and deletes workspaces. One that is deleted can be restored until this is closed. */
export function WorkspacesDialog({ store, onClose }: { store: WorkspaceStore; onClose(): void }) {
  const { actions } = store;
  const [deleted, setDeleted] = useState<readonly Entry[]>([]);
  const list = useRef<HTMLUListElement>(null);
  const close = () => list.current?.closest("dialog")?.close();

  // Rows keep their places, so that no other Delete slides under the pointer.
  const order = useRef(new Set<string>()).current;
  const byId = new Map<string, Entry>([...store.list(), ...deleted].map((each) => [each.id, each]));
  for (const id of byId.keys()) order.add(id);

  return (
    <Dialog title="Workspaces" onClose={onClose}>
      <p class="muted">
        Kept in this browser only, without the values of Secrets. Links and examples open as new ones.
      </p>
      <ul ref={list} class="workspace-list">
        {[...order].flatMap((id) => byId.get(id) ?? []).map((each) => (
          <Row
            key={each.id}
            listed={each}
            onOpen={() => {
              close();
              actions.open(each.id);
            }}
            onRename={(name) => actions.rename(each.id, name)}
            onToggle={() => {
              if (each.restore) {
                each.restore();
                setDeleted(deleted.filter((other) => other !== each));
              } else setDeleted([...deleted, { ...each, restore: actions.delete(each.id) }]);
            }}
          />
        ))}
      </ul>
      <div class="dialog-actions">
        <button
          type="button"
          class="button"
          onClick={() => {
            close();
            actions.openExample(BLANK);
          }}
        >
          <Icon name="plus" />
          New workspace
        </button>
      </div>
    </Dialog>
  );
}

function describe({ editedAt, isShown, isRefused, workspace }: Listed): string {
  return [
    isShown && "Open now",
    editedAt === 0 && "Not edited",
    // Work of the first release has a place in the order, but no time.
    editedAt > 1 && `Edited ${times.format(editedAt)}`,
    workspace.release && `KubeBlocks ${workspace.release}`,
    isRefused && "Not saved",
  ]
    .filter(Boolean)
    .join(" · ");
}

interface RowProps {
  listed: Entry;
  onOpen(): void;
  onRename(name: string): void;
  /** Deletes it, or restores it. */
  onToggle(): void;
}

function Row({ listed, onOpen, onRename, onToggle }: RowProps) {
  const { name } = listed;
  const isDeleted = listed.restore !== undefined;
  const [isRenaming, setRenaming] = useState(false);
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    input.current?.focus();
    input.current?.select();
  }, [isRenaming]);

  const finishRenaming = () => {
    const typed = input.current?.value.trim();
    setRenaming(false);
    if (typed && typed !== name) onRename(typed);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.isComposing || (event.key !== "Enter" && event.key !== "Escape")) return;
    event.preventDefault();
    if (event.key === "Escape") input.current!.value = name;
    (input.current!.nextElementSibling as HTMLElement).focus();
  };

  return (
    <li>
      {isRenaming ? (
        <input
          ref={input}
          type="text"
          class="output"
          aria-label="Name"
          maxLength={LONGEST_NAME}
          defaultValue={name}
          onBlur={finishRenaming}
          onKeyDown={onKeyDown}
        />
      ) : (
        <button
          type="button"
          class="workspace-title"
          aria-current={listed.isShown && !isDeleted}
          disabled={isDeleted}
          onClick={onOpen}
        >
          <strong>{isDeleted ? <s>{name}</s> : name}</strong>
          <span class="muted">{isDeleted ? "Deleted" : describe(listed)}</span>
        </button>
      )}
      <IconButton icon="rename" label={`Rename ${name}`} disabled={isDeleted} onClick={() => setRenaming(true)} />
      <IconButton
        icon={isDeleted ? "undo" : "bin"}
        label={`${isDeleted ? "Restore" : "Delete"} ${name}`}
        onClick={onToggle}
      />
    </li>
  );
}
