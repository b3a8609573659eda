import { IconButton } from "../ui/icon.tsx";
import { formatCount } from "../ui/words.tsx";
import { Field } from "./field.tsx";

const COUNT = { pattern: /^(\d{1,9}|[1-9]\d{0,2}(,\d{3}){1,2})$/, advice: "Type a whole number." };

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
        <Field
          label={`Number of ${subject}`}
          value={formatCount(after)}
          format={COUNT}
          isNumeric
          onCommit={onChange && ((text) => onChange(Number(text.replaceAll(",", ""))))}
          onStep={(step) => after + step >= 0 && onChange?.(after + step)}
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
