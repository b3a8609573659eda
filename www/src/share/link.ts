import { fromStored, NEWEST_VERSION, toStored } from "../workspace/format.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** The longest fragment, in characters, and the most bytes that it may unpack to. */
export const MAX_FRAGMENT = 500_000;
export const MAX_UNPACKED = 8_000_000;

// Unlike raw deflate this carries a checksum, so a changed character is noticed.
const FORMAT = "deflate";
// Deflate expands about a thousandfold at most, so small pieces bound what one step can allocate.
const PIECE_BYTES = 1024;

/** Why a link cannot be made or opened, as a sentence for the user. */
export class LinkError extends Error {}

const count = (value: number) => value.toLocaleString("en");

/** The version, as in `v1.`, and the workspace as JSON, deflated, in URL-safe base64. */
export async function toFragment(workspace: Workspace): Promise<string> {
  const stored = toStored(workspace);
  const json = new Blob([JSON.stringify(stored)]);
  if (json.size > MAX_UNPACKED) {
    throw new LinkError(
      `This is too large for a link: ${count(json.size)} bytes, and the limit is ${count(MAX_UNPACKED)}.`,
    );
  }
  const packed = new Uint8Array(
    await new Response(json.stream().pipeThrough(new CompressionStream(FORMAT))).arrayBuffer(),
  );
  const base64 = btoa(Array.from(packed, (byte) => String.fromCharCode(byte)).join(""));
  const fragment = `v${stored.version}.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
  if (fragment.length > MAX_FRAGMENT) {
    throw new LinkError(
      `This is too large for a link: ${count(fragment.length)} characters, and the limit is ${count(MAX_FRAGMENT)}.`,
    );
  }
  return fragment;
}

/** Reads a fragment, without its `#`. Throws only `LinkError`. */
export async function fromFragment(fragment: string): Promise<Workspace> {
  if (fragment.length > MAX_FRAGMENT) {
    throw new LinkError(`This link is too large: the limit is ${count(MAX_FRAGMENT)} characters.`);
  }
  const [, version, base64 = ""] = /^v([1-9]\d{0,3})\.(.*)/.exec(fragment) ?? [];
  if (Number(version) > NEWEST_VERSION) {
    throw new LinkError(
      `This link was made by a newer podplan (format ${version}). Open it with a newer copy of this page.`,
    );
  }
  try {
    const binary = atob(base64.replaceAll("-", "+").replaceAll("_", "/"));
    return fromStored(JSON.parse(await unpack(Uint8Array.from(binary, (character) => character.charCodeAt(0)))));
  } catch (cause) {
    if (cause instanceof LinkError) throw cause;
    throw new LinkError("This link is damaged: it may have been cut short when it was copied.", { cause });
  }
}

async function unpack(packed: Uint8Array<ArrayBuffer>): Promise<string> {
  let offset = 0;
  const pieces = new ReadableStream<BufferSource>({
    pull: (output) =>
      offset < packed.length
        ? output.enqueue(packed.subarray(offset, (offset += PIECE_BYTES)))
        : output.close(),
  });
  const reader = pieces.pipeThrough(new DecompressionStream(FORMAT)).getReader();
  const chunks: BlobPart[] = [];
  let size = 0;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    size += next.value.length;
    if (size > MAX_UNPACKED) {
      await reader.cancel();
      throw new LinkError(`This link is too large: it unpacks to more than ${count(MAX_UNPACKED)} bytes.`);
    }
    chunks.push(next.value);
  }
  return new Blob(chunks).text();
}
