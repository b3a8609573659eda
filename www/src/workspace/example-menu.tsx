import { useId, useRef } from "preact/hooks";
import { arrowKeys } from "../ui/arrow-keys.ts";
import { Icon } from "../ui/icon.tsx";
import { BLANK, type Example, EXAMPLES } from "./examples.ts";
import { isSameWorkspace, type Workspace } from "./workspace.ts";

export function ExampleMenu({
  workspace,
  onChoose,
}: {
  workspace: Workspace;
  onChoose(example: Example): void;
}) {
  const id = useId();
  const menu = useRef<HTMLDivElement>(null);
  const current = EXAMPLES.find((example) => isSameWorkspace(example.workspace, workspace));
  return (
    <>
      <button type="button" class="button examples" popovertarget={id}>
        Examples
        <Icon name="chevron" />
      </button>
      <div
        ref={menu}
        id={id}
        popover="auto"
        class="menu"
        role="group"
        aria-label="Examples"
        onKeyDown={arrowKeys("button")}
      >
        {[...EXAMPLES, BLANK].map((example) => (
          <button
            key={example.title}
            type="button"
            aria-current={example === current}
            autofocus={example === (current ?? EXAMPLES[0])}
            onClick={() => {
              menu.current?.hidePopover();
              onChoose(example);
            }}
          >
            <strong>{example === BLANK ? "Start empty" : example.title}</strong>
            <span class="muted">{example.summary}</span>
            {example === current && <Icon name="check" />}
          </button>
        ))}
      </div>
    </>
  );
}
