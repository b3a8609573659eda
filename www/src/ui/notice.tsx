import { Icon, IconButton } from "./icon.tsx";
import { Prose } from "./words.tsx";

/** A message about something that the user just did. */
export interface Notice {
  readonly tone: "note" | "warning" | "error";
  readonly text: string;
  /** What to do instead. */
  readonly help?: string;
}

export function NoticeBar({ notice, onDismiss }: { notice: Notice | undefined; onDismiss(): void }) {
  return (
    <div class="notices" role="status" aria-label="Messages">
      {notice && (
        <div class={`notice tone-${notice.tone}`}>
          <Icon name={notice.tone} />
          <p>
            <Prose text={notice.text} />
            <span class="muted">
              <Prose text={notice.help ?? ""} />
            </span>
          </p>
          <IconButton icon="close" label="Dismiss" onClick={onDismiss} />
        </div>
      )}
    </div>
  );
}
