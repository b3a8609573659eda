import { useEffect, useState } from "preact/hooks";
import { Icon } from "./icon.tsx";

const CONFIRMATION_MS = 2000;

export function CopyButton({ text, label }: { text: string; label: string }) {
  const [outcome, setOutcome] = useState<{ text: string; copied: boolean }>();
  const copied = outcome?.text === text ? outcome.copied : undefined;

  useEffect(() => {
    if (!outcome?.copied) return;
    const timer = setTimeout(() => setOutcome(undefined), CONFIRMATION_MS);
    return () => clearTimeout(timer);
  }, [outcome]);

  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome({ text, copied: true });
    } catch {
      setOutcome({ text, copied: false });
    }
  };

  return (
    <>
      <span class="copy-outcome" role="status">
        {copied === true && "Copied"}
        {copied === false && "The browser refused. Select the text and copy it."}
      </span>
      <button type="button" class="button primary" onClick={copy}>
        <Icon name={copied ? "check" : "copy"} />
        {label}
      </button>
    </>
  );
}
