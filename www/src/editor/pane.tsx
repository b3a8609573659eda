import type { Diagnostic } from "podplan";
import type { ComponentChildren, RefObject } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Icon } from "../ui/icon.tsx";
import type { Notice } from "../ui/notice.tsx";
import type { WorkspaceActions } from "../workspace/use-workspace.ts";
import { FILE_NAMES, type Side } from "../workspace/workspace.ts";
import { Editor } from "./editor.ts";
import { readFiles } from "./files.ts";

const WORDS = {
  plan: {
    state: { title: "Present state", noun: "present state", hint: "Paste or drop a Cluster, with its pods." },
    change: { title: "Change", noun: "change", hint: "Paste an OpsRequest or the edited Cluster." },
  },
  diff: {
    state: { title: "Before", noun: "earlier version", hint: "Paste or drop all the manifests as they were." },
    change: { title: "After", noun: "later version", hint: "Paste or drop them all as they are to be." },
  },
} as const;

interface PaneProps {
  side: Side;
  isDiff: boolean;
  text: string;
  /** Those of both editors; undefined while the plan is behind the text. */
  diagnostics: readonly Diagnostic[] | undefined;
  editor: RefObject<Editor | null>;
  actions: WorkspaceActions;
  notify(notice: Notice): void;
  /** More buttons for the pane's head. */
  children?: ComponentChildren;
}

/** One editor, with the ways to get files into it. */
export function EditorPane({ side, isDiff, text, diagnostics, editor, actions, notify, children }: PaneProps) {
  const host = useRef<HTMLDivElement>(null);
  const picker = useRef<HTMLInputElement>(null);
  const [isDropTarget, setDropTarget] = useState(false);
  const { title, noun, hint } = WORDS[isDiff ? "diff" : "plan"][side];

  useLayoutEffect(() => {
    const created = new Editor(host.current!, {
      label: title,
      hint,
      text,
      onType: (typed, isPasted) => (isPasted ? actions.write : actions.type)(side, typed),
    });
    editor.current = created;
    return () => created.destroy();
  }, [title]);
  useLayoutEffect(() => editor.current?.show(text), [text]);
  // Underlining makes the editor lay the page out, so it waits until the picture is painted.
  useEffect(() => {
    if (diagnostics)
      editor.current?.underline(diagnostics.filter(({ source }) => source?.file === FILE_NAMES[side]));
  }, [diagnostics]);

  const open = async (files: FileList | null | undefined) => {
    if (!files?.length) return;
    try {
      actions.write(side, await readFiles([...files]));
    } catch (error) {
      notify({ tone: "error", text: `${(error as Error).message} Your work is unchanged.` });
    }
  };

  const onDragOver = (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    setDropTarget(true);
  };

  const onDrop = (event: DragEvent) => {
    setDropTarget(false);
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    void open(event.dataTransfer.files);
  };

  return (
    <section
      class={`pane pane-${side}`}
      aria-label={`${title} editor`}
      onDragOver={onDragOver}
      onDragLeave={() => setDropTarget(false)}
      onDrop={onDrop}
    >
      <div class="bar">
        <h2>{title}</h2>
        {children}
        <button
          type="button"
          class="button quiet"
          aria-label={`Open files as the ${noun}`}
          onClick={() => picker.current?.click()}
        >
          <Icon name="open" />
          Open
        </button>
        <input
          ref={picker}
          type="file"
          multiple
          hidden
          onChange={({ currentTarget }) => {
            void open(currentTarget.files);
            // Lets the same file be chosen again after it has changed on disk.
            currentTarget.value = "";
          }}
        />
      </div>
      <div key={title} ref={host} class="editor" />
      {isDropTarget && <div class="drop-hint">Drop to open as the {noun}</div>}
    </section>
  );
}
