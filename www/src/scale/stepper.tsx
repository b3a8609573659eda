import { IconButton } from "../ui/icon.tsx";
import { formatCount } from "../ui/words.tsx";

interface StepperProps {
  label?: string;
  /** What is counted, in full, such as `replicas of mysql`. */
  subject: string;
  before: number;
  after: number;
  /** Undefined if the count cannot be changed here. */
  onChange: ((count: number) => void) | undefined;
}

/** A count before and after the change, with the means to step or type the latter. */
export function Stepper({ label, subject, before, after, onChange }: StepperProps) {
  // The field goes back to the plan's count, which changes only if the new one can be reached.
  const commit = (input: HTMLInputElement) => {
    const typed = input.value.trim().replaceAll(",", "");
    input.value = formatCount(after);
    if (/^\d{1,9}$/.test(typed) && Number(typed) !== after) onChange?.(Number(typed));
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const step = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (event.key === "Enter") commit(event.currentTarget as HTMLInputElement);
    if (!step) return;
    event.preventDefault();
    if (after + step >= 0) onChange?.(after + step);
  };
  return (
    <div class="stepper" role="group" aria-label={subject}>
      {label && <span class="muted">{label}</span>}
      <span class="before">{formatCount(before)} →</span>
      <span class="stepper-control" data-changed={before !== after || undefined}>
        <IconButton
          icon="minus"
          label={`Fewer ${subject}`}
          disabled={!onChange || after <= 0}
          onClick={() => onChange?.(after - 1)}
        />
        <input
          type="text"
          inputMode="numeric"
          aria-label={`Number of ${subject}`}
          style={{ width: `${formatCount(after).length + 2}ch` }}
          value={formatCount(after)}
          readOnly={!onChange}
          onBlur={({ currentTarget }) => commit(currentTarget)}
          onKeyDown={onKeyDown}
        />
        <IconButton
          icon="plus"
          label={`More ${subject}`}
          disabled={!onChange}
          onClick={() => onChange?.(after + 1)}
        />
      </span>
    </div>
  );
}
