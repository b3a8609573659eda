import type { Source } from "podplan";
import { type Document, isMap, isScalar, isSeq, parseDocument, stringify, type YAMLMap } from "yaml";

/** One YAML document of a text. */
export interface Piece {
  /** The `---` before it, as written. */
  readonly marker: string;
  readonly text: string;
  /** The line on which `text` starts. */
  readonly line: number;
}

export function split(text: string): Piece[] {
  const parts = ["", ...text.split(/^(---(?:[ \t]*\r?\n|[ \t]+))/m)];
  const pieces: Piece[] = [];
  const breaks = (part: string) => part.split("\n").length - 1;
  for (let index = 0, line = 1; index < parts.length; index += 2) {
    const [marker = "", body = ""] = parts.slice(index, index + 2);
    line += breaks(marker);
    pieces.push({ marker, text: body, line });
    line += breaks(body);
  }
  return pieces;
}

export const pieceAt = (pieces: readonly Piece[], { line }: Source): Piece | undefined =>
  pieces.findLast((piece) => piece.line <= line);

/** The text with `documents` where the first of `old` stood, or else at its end. */
export function splice(pieces: readonly Piece[], old: readonly Piece[], documents: readonly string[]): string {
  const added = documents.map((text, index) => ({ text, marker: (index === 0 && old[0]?.marker) || "" }));
  const all = pieces.flatMap((piece) => (piece === old[0] ? added : old.includes(piece) ? [] : [piece]));
  return [...all, ...(old.length > 0 ? [] : added)]
    .filter(({ text }) => text.trim())
    .reduce((joined, { marker, text }) => {
      const ending = joined && !joined.endsWith("\n") ? "\n" : "";
      return joined + ending + (marker || (joined && "---\n")) + text;
    }, "");
}

/** As kubectl reads it. */
const read = (text: string) => parseDocument(text, { version: "1.1", uniqueKeys: false });

/** The object that starts at a place: the document itself, or an item of a List. */
function objectAt(document: Document, piece: Piece, { line, column }: Source): YAMLMap | undefined {
  const items = document.get("items");
  const offset = piece.text.split("\n", line - piece.line).reduce((sum, each) => sum + each.length + 1, column);
  const objects: unknown[] = isSeq(items) ? items.items : [document.contents];
  const found = objects.findLast((object) => isMap(object) && (object.range?.[0] ?? 0) <= offset);
  return isMap(found) && document.errors.length === 0 ? found : undefined;
}

/** The text of the one object that starts at a place; undefined if it cannot be told from its neighbours. */
export function excerpt(text: string, source: Source): string | undefined {
  const piece = pieceAt(split(text), source);
  if (!piece) return undefined;
  const document = read(piece.text);
  const object = objectAt(document, piece, source);
  return object === document.contents ? piece.text : object && stringify(object.toJS(document), { version: "1.1" });
}

const STYLES = [true, false].flatMap((indentSeq) =>
  [false, true].map((flowCollectionPadding) => ({ indentSeq, flowCollectionPadding })),
);

/** The piece with its object made equal to `wanted`. Lines that need no change stay as they were typed. */
export function revise(piece: Piece, source: Source, wanted: string): string | undefined {
  const [document, model] = [read(piece.text), read(wanted)];
  const object = objectAt(document, piece, source);
  if (!object) return undefined;

  const lines = piece.text.split("\n");
  const typed = new Map([...lines.map((line) => [loosely(line), line] as const), ...lines.map((line) => [line, line] as const)]);
  const asTyped = (line: string) => typed.get(line) ?? typed.get(loosely(line));
  const write = (style: object) => document.toString({ ...style, lineWidth: object.flow ? 100 : 0 }).split("\n");
  const fit = (style: object) => write(style).filter((line) => asTyped(line)).length;
  const style = STYLES.toSorted((a, b) => fit(b) - fit(a))[0]!;

  const valueOf = (node: unknown, of: Document) => JSON.stringify((node as YAMLMap | null)?.toJS(of));
  const align = (node: unknown, other: unknown): unknown => {
    if (valueOf(node, document) === valueOf(other, model)) return node;
    if (isScalar(node) && isScalar(other))
      return Object.assign(other, { anchor: node.anchor, comment: node.comment, commentBefore: node.commentBefore });
    if (isSeq(node) && isSeq(other)) {
      const left = [...node.items];
      node.items = other.items.map((item) => {
        const index = left.findIndex((old) => nameOf(old) === nameOf(item));
        return index < 0 ? item : align(left.splice(index, 1)[0], item);
      });
    } else if (isMap(node) && isMap(other)) {
      node.items = node.items.filter(({ key }) => other.has(key));
      for (const pair of node.items) pair.value = align(pair.value, other.get(pair.key, true));
      node.items.push(...other.items.filter(({ key }) => !node.has(key)));
    } else return other;
    return node;
  };
  try {
    align(object, model.contents);
    return write(style).map((line) => asTyped(line) ?? line).join("\n");
  } catch {
    // An alias has lost its anchor.
    return undefined;
  }
}

/** A line without the spacing that writing it again would change. */
const loosely = (line: string) => (/["']/.test(line) ? line : line.replace(/(?<=\S) +/g, " ")).replace(/\r$/, "");

const nameOf = (item: unknown): unknown =>
  isMap(item) ? (item.get("name") ?? item.get("componentName")) : isScalar(item) && item.value;
