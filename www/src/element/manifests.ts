import { type Input, redact } from "podplan";
import { addressOf } from "../map/deletion.tsx";
import { reportOf } from "../result/report.ts";
import { pieceAt, splice, split } from "../scale/documents.ts";

/** Any form of the package's input as one text. */
export function textOf(input: Input | null | undefined): string {
  if (!input || typeof input === "string") return input ?? "";
  if (Array.isArray(input)) return input.map(textOf).join("\n---\n");
  const { kind, items, text } = input as Record<string, unknown>;
  if (kind === "List" && Array.isArray(items)) return textOf(items);
  if (!kind && typeof text === "string") return text;
  const values = Object.values(input);
  return !kind && values.every((value) => typeof value === "string") ? textOf(values) : JSON.stringify(input);
}

/** Sets apart the documents that the planner takes for changes, since scaling by hand rewrites those. */
export function splitManifests(text: string) {
  const { plans, present = [] } = reportOf({ state: text, change: "" });
  const pieces = split(text);
  const changes = plans
    .flatMap(({ source }) => (source && pieceAt(pieces, source)) || [])
    // A List that holds other objects too stays whole.
    .filter((piece) => redact(piece.text).kept.length === 1);
  return {
    state: splice(pieces, changes, []),
    change: splice(changes, [], []),
    clusters: present.map(addressOf).join(),
  };
}
