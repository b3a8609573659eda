// A file of recordings: gzipped JSON, one change a line.

import { readFileSync, writeFileSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';

export const load = (path) => gunzipSync(readFileSync(path)).toString().trimEnd().split('\n').map((line) => JSON.parse(line));

export const save = (path, recordings) => writeFileSync(path, gzipSync(recordings.map((each) => `${JSON.stringify(each)}\n`).join('')));
