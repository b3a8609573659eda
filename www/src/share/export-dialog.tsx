import { useMemo, useState } from "preact/hooks";
import type { Scene } from "../result/scene.ts";
import type { Outcome } from "../result/use-outcome.ts";
import { CopyButton } from "../ui/copy-button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Icon } from "../ui/icon.tsx";
import { Prose } from "../ui/words.tsx";
import { FORMATS } from "./formats.ts";

interface ExportProps {
  outcome: Outcome;
  scene: Scene | undefined;
  onClose(): void;
}

function download(name: string, text: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}

export function ExportDialog({ outcome, scene, onClose }: ExportProps) {
  const [format, setFormat] = useState(FORMATS[outcome.workspace.isDiff ? 2 : ({ edit: 1, delete: 2 }[String(scene?.plan?.kind)] ?? 0)]!);
  const result = useMemo(() => {
    if (outcome.isBroken) return { lack: "Fix the text first: the picture is of an earlier version of it." };
    return outcome.report?.plans.length ? format.write(outcome, scene) : { lack: "There is no change to export yet." };
  }, [format, outcome, scene]);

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
          {result.cautions.filter(Boolean).map((caution) => (
            <p class="callout tone-warning" role="alert">
              <Prose text={String(caution)} />
            </p>
          ))}
          <textarea
            class="output"
            aria-label={format.title}
            readOnly
            rows={16}
            wrap="off"
            value={result.text}
          />
          <p class="muted">
            <Prose text={result.use} />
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
        <p class="callout tone-note">
          <Prose text={result.lack} />
        </p>
      )}
    </Dialog>
  );
}
