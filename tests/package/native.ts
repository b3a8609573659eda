import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { gunzipSync } from "node:zlib";
import { PODPLAN_BIN, ROOT, folderWith } from "./support.ts";

const cwd = folderWith({});

/** The binary's answer for one named file, as JSON. */
export function native(command, { name, text }, flags = []) {
  writeFileSync(join(cwd, name), text);
  const args = [command, "-f", name, "-o", "json", ...flags];
  const { stdout, stderr, error } = spawnSync(resolve(PODPLAN_BIN), args, { cwd, encoding: "utf8", maxBuffer: 2 ** 29 });
  if (!stdout) throw error ?? new Error(`podplan ${args.join(" ")} printed no answer: ${stderr}\n${text}`);
  return JSON.parse(stdout);
}

/** The cases of `tests/data/<name>.jsonl.gz`. */
export function vectors(name) {
  const text = gunzipSync(readFileSync(join(ROOT, `tests/data/${name}.jsonl.gz`))).toString();
  return text.trim().split("\n").map((line) => JSON.parse(line));
}
