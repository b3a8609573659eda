import type { Diagnostic, Severity, Source } from "podplan";
import type { Action, Scaler } from "../scale/scaler.ts";
import { Icon } from "../ui/icon.tsx";
import { once } from "../ui/once.ts";
import { Paged } from "../ui/paged.tsx";
import { formatCount, Prose, Unseen } from "../ui/words.tsx";
import { sideOfFile } from "../workspace/workspace.ts";
import { type Scene, titleOf } from "./scene.ts";
import type { Outcome } from "./use-outcome.ts";

const HEADINGS: readonly (readonly [Severity, string])[] = [
  ["error", "Errors"],
  ["warning", "Hazards"],
  ["note", "Notes"],
];

interface FindingsProps {
  outcome: Pick<Outcome, "diagnostics" | "report" | "isBroken">;
  onReveal?(source: Source): void;
  /** With a scaler, the hazards of this scene get their remedies. */
  scene?: Scene;
  scaler?: Scaler;
}

/** Every diagnostic, the gravest first. Among several changes, each says whose it is. */
export function Findings({ outcome, onReveal, scene, scaler }: FindingsProps) {
  const { diagnostics, report, isBroken } = outcome;
  const plans = report?.plans ?? [];
  const owners = new Map(plans.flatMap((plan) => plan.diagnostics.map((found) => [found, plan] as const)));
  const finding = (diagnostic: Diagnostic) => {
    const plan = owners.get(diagnostic);
    const remedies = plan && plan === scene?.plan ? scaler?.remediesFor(diagnostic) : undefined;
    const owner = plan && plans.length > 1 ? titleOf(plan) : undefined;
    return <Finding {...{ diagnostic, owner, remedies, onReveal }} isDiff={report?.unchanged !== undefined} />;
  };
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
                {finding}
              </Paged>
            </section>
          )
        );
      })}
    </>
  );
}

interface FindingProps extends Pick<FindingsProps, "onReveal"> {
  diagnostic: Diagnostic;
  owner: string | undefined;
  isDiff: boolean;
  /** Undefined if nothing can be done by hand. */
  remedies: readonly Action[] | undefined;
}

/** The planner's advice is for a terminal. Here a button, or else the map, does what its command would. */
function withoutCommand(help: string, hasButton: boolean): string {
  return hasButton
    ? help.replace(/(:|\.) `podplan suggest[^`]*`[^.]*\./, ".")
    : help.replace(/(\. )?`podplan suggest[^`]*`/, (_, stop) => (stop ? ". The pod map" : "the pod map"));
}

function Finding({ diagnostic, owner, isDiff, remedies, onReveal }: FindingProps) {
  const { severity, code, message, source } = diagnostic;
  const help = remedies ? withoutCommand(diagnostic.help, remedies.length > 0) : diagnostic.help;
  const side = onReveal && source && sideOfFile(source.file);
  // The whole card is the mouse's target, unless its text is being selected; the button is the keyboard's.
  const onClick = (event: MouseEvent) => {
    if (source && (event.target instanceof HTMLButtonElement || getSelection()?.isCollapsed !== false))
      onReveal?.(source);
  };
  return (
    <li class={`finding tone-${severity}`} onClick={onClick}>
      <div class="finding-head">
        <Icon name={severity} />
        <span class="finding-code">{code}</span>
        {side && (
          <button type="button" class="link">
            <Unseen>Go to </Unseen>
            {isDiff ? { state: "before", change: "after" }[side] : side}:{source.line}
          </button>
        )}
      </div>
      {owner && <p class="finding-owner">{owner}</p>}
      <p>
        <Prose text={message} />
      </p>
      {help && (
        <p class="muted">
          <Prose text={help} />{" "}
          {remedies?.map(({ label, run }) => (
            <button key={label} type="button" class="button remedy" onClick={once(run)}>
              {label}
            </button>
          ))}
        </p>
      )}
    </li>
  );
}
