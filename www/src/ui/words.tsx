import { formatQuantity } from "podplan";
import type { ComponentChildren } from "preact";

const SHORT_NAME = /^[\w.-]{1,30}$/;

const numbers = new Intl.NumberFormat("en");

export const formatCount = (count: number): string => numbers.format(count);

/** A disk's size, if it is known. */
export const formatSize = (size: string | null): string | undefined => (size ? formatQuantity(size) : undefined);

/** `1 pod`, `1,200 pods`. */
export const plural = (count: number, noun: string): string =>
  `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

/** A sentence from the planner, which writes for a terminal: in lower case, with code in backticks. */
export function Prose({ text }: { text: string }) {
  const parts = text
    .replace(/^[a-z]+(?= )/, (word) => word.charAt(0).toUpperCase() + word.slice(1))
    .split(/`([^`]*)`/);
  return <>{parts.map((part, index) => (index % 2 ? <Code text={part} /> : part))}</>;
}

/** A short name stays whole; a long field path may break after its dots. */
function Code({ text }: { text: string }) {
  if (SHORT_NAME.test(text)) return <code class="unbroken">{text}</code>;
  return <code>{text.split(/(?<=\.)/).map((step) => [step, <wbr />])}</code>;
}

/** Words for screen readers, of what others see from a place, a mark or a colour. */
export function Unseen({ children }: { children: ComponentChildren }) {
  return <span class="unseen">{children}</span>;
}
