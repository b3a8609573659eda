import type { Diagnostic, Severity, Source } from "podplan";
import { Icon } from "../ui/icon.tsx";
import { Paged } from "../ui/paged.tsx";
import { formatCount, Prose, Unseen } from "../ui/words.tsx";
import { sideOfFile } from "../workspace/workspace.ts";
import type { Outcome } from "./use-outcome.ts";

const HEADINGS: readonly (readonly [Severity, string])[] = [
  ["error", "Errors"],
  ["warning", "Hazards"],
  ["note", "Notes"],
];

/** Every diagnostic, the gravest first. */
export function Findings({ outcome, onReveal }: { outcome: Outcome; onReveal(source: Source): void }) {
  const { diagnostics, report, isBroken } = outcome;
  const isHarmless = !isBroken && diagnostics.every(({ severity }) => severity === "note");
  return (
    <>
      {isHarmless && (
        <section aria-label="Hazards">
          <h2 class="rail-heading">Hazards</h2>
          <p class="all-clear muted">
            {report?.plans.length ? "None found." : "They appear here once there is a change."}
          </p>
        </section>
      )}
      {HEADINGS.map(([severity, heading]) => {
        const found = diagnostics.filter((diagnostic) => diagnostic.severity === severity);
        return (
          found.length > 0 && (
            <section key={severity} aria-label={heading}>
              <h2 class="rail-heading">
                {heading} <span class="count">{formatCount(found.length)}</span>
              </h2>
              <Paged items={found} first={20} class="findings">
                {(diagnostic) => <Finding diagnostic={diagnostic} onReveal={onReveal} />}
              </Paged>
            </section>
          )
        );
      })}
    </>
  );
}

function Finding({ diagnostic, onReveal }: { diagnostic: Diagnostic; onReveal(source: Source): void }) {
  const { severity, code, message, help, source } = diagnostic;
  const side = source && sideOfFile(source.file);
  // The whole card is the mouse's target, unless its text is being selected; the button is the keyboard's.
  const onClick = (event: MouseEvent) => {
    if (source && (event.target instanceof HTMLButtonElement || getSelection()?.isCollapsed !== false))
      onReveal(source);
  };
  return (
    <li class={`finding tone-${severity}`} onClick={onClick}>
      <div class="finding-head">
        <Icon name={severity} />
        <span class="finding-code">{code}</span>
        {side && (
          <button type="button" class="link">
            <Unseen>Go to </Unseen>
            {side}:{source.line}
          </button>
        )}
      </div>
      <p>
        <Prose text={message} />
      </p>
      {help && (
        <p class="muted">
          <Prose text={help} />
        </p>
      )}
    </li>
  );
}
