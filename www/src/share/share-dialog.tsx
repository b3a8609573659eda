import { useEffect, useMemo, useState } from "preact/hooks";
import { CopyButton } from "../ui/copy-button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { formatCount, plural, Prose } from "../ui/words.tsx";
import type { Workspace } from "../workspace/workspace.ts";
import { type LinkError, toFragment } from "./link.ts";
import { shareable } from "./shareable.ts";

const GITHUB_COMMENT_LIMIT = 65_536;
const LISTED_NAMES = 3;

export function ShareDialog({ workspace, onClose }: { workspace: Workspace; onClose(): void }) {
  const shared = useMemo(() => shareable(workspace), [workspace]);
  return (
    <Dialog title="Share this plan" onClose={onClose}>
      {shared.isReadable ? (
        <>
          <Link workspace={shared.workspace} />
          <div class="holdings">
            <section aria-label="In the link">
              <h3>In the link</h3>
              <Objects titles={shared.kept} />
              <p class="muted">Only the fields that a plan reads: names, counts, sizes, roles and phases.</p>
            </section>
            <section aria-label="Left out">
              <h3>Left out</h3>
              <Objects titles={shared.leftOut} />
              <p class="muted">
                Always: Secrets, other kinds, environment values, comments and every field that no plan reads.
                Of such a field the link shows only whether it changes, and that a hazard concerns it.
              </p>
            </section>
          </div>
          <details>
            <summary>Show exactly what the link holds</summary>
            <textarea
              class="output"
              aria-label="What the link holds"
              readOnly
              rows={10}
              wrap="off"
              value={[shared.workspace.state, shared.workspace.change].filter(Boolean).join("---\n")}
            />
          </details>
        </>
      ) : (
        <p class="callout tone-error" role="alert">
          Fix the text first: until it can be read, podplan cannot tell what to leave out.{" "}
          <Prose text={shared.fault?.message ?? ""} />
        </p>
      )}
    </Dialog>
  );
}

function Link({ workspace }: { workspace: Workspace }) {
  const [link, setLink] = useState("");
  const [failure, setFailure] = useState("");
  useEffect(() => {
    toFragment(workspace).then(
      (fragment) => setLink(`${location.origin}${location.pathname}#${fragment}`),
      (error: LinkError) => setFailure(`${error.message} Export the Markdown plan instead.`),
    );
  }, [workspace]);

  if (failure) {
    return (
      <p class="callout tone-error" role="alert">
        {failure}
      </p>
    );
  }
  return (
    <>
      <p>
        The manifests travel inside the link, after the #, which browsers send to no server. Anyone who has
        the link can read them.
      </p>
      <input
        type="text"
        class="output"
        aria-label="Link"
        readOnly
        value={link}
        onFocus={(event) => event.currentTarget.select()}
      />
      <div class="dialog-actions">
        <span class="muted">
          {link && plural(link.length, "character")}
          {link.length > GITHUB_COMMENT_LIMIT && ", too long for a GitHub comment"}
        </span>
        {link && <CopyButton text={link} label="Copy link" />}
      </div>
    </>
  );
}

/** `Kind/name` titles, one line for each kind. */
function Objects({ titles }: { titles: readonly string[] }) {
  const kinds = new Map<string, string[]>();
  for (const title of titles) {
    const [kind = "", ...name] = title.split("/");
    if (!kinds.has(kind)) kinds.set(kind, []);
    kinds.get(kind)?.push(name.join("/"));
  }
  return (
    <ul>
      {[...kinds].map(([kind, names]) => (
        <li key={kind}>
          <strong>{kind}</strong> {names.slice(0, LISTED_NAMES).join(", ")}
          {names.length > LISTED_NAMES && ` and ${formatCount(names.length - LISTED_NAMES)} more`}
        </li>
      ))}
    </ul>
  );
}
