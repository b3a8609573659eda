/** How long the page's own reader takes to refuse the largest bomb that fits in a share link. */
import assert from "node:assert/strict";
import { buffer } from "node:stream/consumers";
import { Readable } from "node:stream";
import { createDeflate } from "node:zlib";
import { fromFragment } from "../../www/src/share/link.ts";

const MEGABYTES = 380;

const spaces = Readable.from(Array<Buffer>(MEGABYTES).fill(Buffer.alloc(1_000_000, " ")));
const fragment = `v1.${(await buffer(spaces.pipe(createDeflate()))).toString("base64url")}`;
const started = performance.now();
await assert.rejects(fromFragment(fragment), /unpacks to more than/);
console.log(`| a share link that unpacks to ${MEGABYTES} MB | refused | ${(performance.now() - started).toFixed(0)} ms |`);
