import { useState } from "preact/hooks";

interface FieldProps {
  label: string;
  value: string;
  /** What a valid text looks like, and what to say of any other. */
  format?: { pattern: RegExp; advice: string };
  isNumeric?: boolean;
  /** Undefined if the value cannot be changed here. */
  onCommit: ((text: string) => void) | undefined;
  onStep?(step: number): void;
}

/** A value of the plan, to type over. Enter or leaving commits, and Escape does not; then it shows the plan's again. */
export function Field({ label, value, format, isNumeric, onCommit, onStep }: FieldProps) {
  const [typed, setTyped] = useState<string | undefined>(undefined);
  const text = typed?.trim() ?? value;
  const isValid = text !== "" && (format?.pattern.test(text) ?? true);

  const finish = (input: HTMLInputElement, commits: boolean) => {
    input.setCustomValidity("");
    setTyped(undefined);
    if (commits && isValid && text !== value) onCommit?.(text);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const input = event.currentTarget as HTMLInputElement;
    const step = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (step && onStep) {
      event.preventDefault();
      finish(input, false);
      onStep(step);
    } else if (event.key === "Escape" && typed !== undefined) {
      event.stopPropagation();
      finish(input, false);
    } else if (event.key === "Enter" && !isValid && format) {
      input.setCustomValidity(format.advice);
      input.reportValidity();
    } else if (event.key === "Enter") finish(input, true);
  };
  return (
    <input
      type="text"
      inputMode={isNumeric ? "numeric" : "text"}
      aria-label={label}
      aria-invalid={!isValid && typed !== undefined}
      spellcheck={false}
      autocapitalize="off"
      style={{ width: `${Math.max(value.length, typed?.length ?? 0, 2) + 2}ch` }}
      value={typed ?? value}
      readOnly={!onCommit}
      onInput={({ currentTarget }) => {
        currentTarget.setCustomValidity("");
        setTyped(currentTarget.value);
      }}
      onBlur={({ currentTarget }) => finish(currentTarget, true)}
      onKeyDown={onKeyDown}
    />
  );
}
