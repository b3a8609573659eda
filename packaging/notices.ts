/** The licences of the crates that are compiled into the command and the .wasm. */
import { readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { ROOT, run } from "./release.ts";

export const NOTICES = "THIRD-PARTY-LICENSES.txt";
const LICENCE_FILE = /^(licen[cs]e|copying|copyright|notice|unlicense)/i;
const RULE = `\n${"=".repeat(80)}\n`;

interface Crate {
  name: string;
  version: string;
  license: string | null;
  repository: string | null;
  manifest_path: string;
}

function cratesIn(target: string, features: readonly string[]): Crate[] {
  const cargo = (...args: string[]): string => run("cargo", [...args, "--locked", ...features]).toString();
  const tree = cargo("tree", "--target", target, "--edges", "normal,no-proc-macro", "--prefix", "none");
  const linked = new Set(tree.split("\n").slice(1).map((line) => line.split(" ", 2).join(" ")));
  const { packages } = JSON.parse(cargo("metadata", "--format-version", "1", "--filter-platform", target)) as { packages: Crate[] };
  return packages.filter(({ name, version }) => linked.has(`${name} v${version}`));
}

function licenceTexts({ manifest_path }: Crate): string[] {
  const folder = dirname(manifest_path);
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && LICENCE_FILE.test(entry.name))
    .map(({ name }) => readFileSync(join(folder, name), "utf8").trim());
}

/** Every crate with its licence and source, then each licence's text once, under the crates that carry it. */
export function crateNotices(target: string, features: readonly string[] = []): string {
  const crates = cratesIn(target, features);
  const holders = new Map<string, string[]>();
  for (const crate of crates) {
    for (const text of licenceTexts(crate)) holders.set(text, [...(holders.get(text) ?? []), crate.name]);
  }
  const list = crates.map(({ name, version, license, repository }) => `${name} ${version}: ${[license, repository].filter(Boolean).join(", ")}`);
  const opening = `podplan includes Rust's standard library (MIT OR Apache-2.0) and these crates.\n\n${list.join("\n")}\n`;
  return [opening, ...[...holders].map(([text, names]) => `${names.join(", ")}\n\n${text}\n`)].join(RULE);
}

export function glibcNotice(): string {
  const library = run("getconf", ["GNU_LIBC_VERSION"]).toString().trim();
  const relinking = "To link it with another version, run `make dist` in podplan's source on a machine that has that one.";
  const licence = readFileSync(join(ROOT, "packaging/LGPL-2.1.txt"), "utf8");
  return `${RULE}The command is linked with the GNU C Library (${library}), https://www.gnu.org/software/libc/.\n${relinking}\n\n${licence}`;
}
