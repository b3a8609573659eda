import { type Plan, renderMarkdown } from "podplan";
import { useMemo, useState } from "preact/hooks";
import type { Scene } from "../result/scene.ts";
import type { Outcome } from "../result/use-outcome.ts";
import type { Scaler } from "../scale/scaler.ts";
import { CopyButton } from "../ui/copy-button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Icon } from "../ui/icon.tsx";
import { Prose } from "../ui/words.tsx";
import { FILE_NAMES, filesOf, type Workspace } from "../workspace/workspace.ts";
import { isExcerpt } from "./excerpt.ts";

interface ExportProps {
  outcome: Outcome;
  scene: Scene | undefined;
  scaler: Scaler | undefined;
  onClose(): void;
}

interface Format {
  readonly title: string;
  readonly file: string;
  readonly use: string;
  /** Why this must not be used as it is, when made from what a link holds. */
  caution?(workspace: Workspace): string | false;
  /** The text, or why there is none. */
  write(props: ExportProps): { text: string } | { lack: string };
}

/** The counts, pods and capacity that a plan ends with, in a form to compare. */
function effectOf({ components }: Plan): string {
  const effects = components.map(({ name, after, create, delete: gone, totals }) => {
    const names = [
      after.offlineInstances.toSorted(),
      ...[create, gone].map((pods) => pods.map((pod) => pod.name)),
    ];
    return JSON.stringify([name, after.replicas, after.shards, names, totals]);
  });
  return effects.sort().join();
}

/** A patch holds the lists of components alone, so it cannot stand for every change. */
function fitsInPatch({ type, changed }: Plan): boolean {
  if (type === "HorizontalScaling") return true;
  const isInLists = changed.every(({ path }) => /^spec\.(componentSpecs|shardings|shardingSpecs)\b/.test(path));
  return isInLists && (type === null || (changed.length > 0 && type !== "RebuildInstance"));
}

const FORMATS: readonly Format[] = [
  {
    title: "Request",
    file: "request.yaml",
    use: "Submit it with `kubectl create -f request.yaml`.",
    caution: ({ change }) =>
      isExcerpt(change) &&
      "This request came in a link, which leaves out whatever no plan reads, such as a new template's environment.",
    write({ outcome, scene, scaler }) {
      if (scene?.plan?.kind !== "edit") {
        return scene?.plan?.source?.file === FILE_NAMES.change
          ? { text: outcome.workspace.change }
          : { lack: "The change editor holds no request." };
      }
      const { request, plan } = scaler?.suggest() ?? {};
      return request && plan && effectOf(plan) === effectOf(scene.plan)
        ? { text: `# The counts and pod names of the edit, and nothing else that it changes.\n${request}` }
        : { lack: "No request has the effect of this edit. Use the Cluster patch." };
    },
  },
  {
    title: "Cluster patch",
    file: "patch.yaml",
    use: "A merge patch, for Git or `kubectl patch cluster NAME --type merge --patch-file patch.yaml`. It holds whole lists of components, so make it from an up-to-date Cluster.",
    caution: ({ state, change }) =>
      [state, change].some(isExcerpt) &&
      "Do not apply this patch: it is made from a link, and would erase the fields that the link left out. Paste the full manifests first.",
    write({ scene }) {
      if (!scene?.plan?.patch) return { lack: "There is no accepted change to write as a patch." };
      return fitsInPatch(scene.plan)
        ? { text: scene.plan.patch }
        : { lack: "A patch of the components would not make this change. Apply the change as it is written." };
    },
  },
  {
    title: "Markdown plan",
    file: "plan.md",
    use: "For a pull request, beside the link from Share.",
    write: ({ outcome }) => ({ text: renderMarkdown(filesOf(outcome.workspace)).markdown }),
  },
];

function download(name: string, text: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}

export function ExportDialog(props: ExportProps) {
  const { outcome, scene, onClose } = props;
  const [format, setFormat] = useState(FORMATS[scene?.plan?.kind === "edit" ? 1 : 0]!);
  const result = useMemo(() => {
    if (outcome.isBroken) return { lack: "Fix the text first: the picture is of an earlier version of it." };
    return outcome.report?.plans.length ? format.write(props) : { lack: "There is no change to export yet." };
  }, [format, outcome]);
  const caution = format.caution?.(outcome.workspace);

  return (
    <Dialog title="Export" onClose={onClose}>
      <div class="segments" role="group" aria-label="Format">
        {FORMATS.map((each) => (
          <button
            key={each.file}
            type="button"
            aria-pressed={each === format}
            onClick={() => setFormat(each)}
          >
            {each.title}
          </button>
        ))}
      </div>
      {"text" in result ? (
        <>
          {caution && (
            <p class="callout tone-warning" role="alert">
              {caution}
            </p>
          )}
          <textarea
            class="output"
            aria-label={format.title}
            readOnly
            rows={16}
            wrap="off"
            value={result.text}
          />
          <p class="muted">
            <Prose text={format.use} />
          </p>
          <div class="dialog-actions">
            <CopyButton text={result.text} label="Copy" />
            <button type="button" class="button" onClick={() => download(format.file, result.text)}>
              <Icon name="download" />
              Download
            </button>
          </div>
        </>
      ) : (
        <p class="callout tone-note">{result.lack}</p>
      )}
    </Dialog>
  );
}
