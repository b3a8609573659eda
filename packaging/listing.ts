/** What describes the other files of dist/: the krew manifest and the checksums. */
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { NOTICES } from "./notices.ts";
import { DESCRIPTION, DIST, VERSION, archiveOf, programOn, sha256 } from "./release.ts";

const SUMS = "SHA256SUMS";
const sumOf = (name: string): string => sha256(readFileSync(join(DIST, name)));

function krewManifest(address: string | undefined): string {
  const platforms = readdirSync(DIST).flatMap((name) => {
    const [, os, arch] = /-(linux|darwin|windows)-(\w+)\.tar\.gz$/.exec(name) ?? [];
    if (!os || !arch) return [];
    return {
      selector: { matchLabels: { os, arch } },
      uri: address ? `${address.replace(/\/$/, "")}/${name}` : name,
      sha256: sumOf(name),
      files: [programOn(os), "LICENSE", NOTICES].map((file) => ({ from: `${archiveOf(os, arch)}/${file}`, to: "." })),
      bin: programOn(os),
    };
  });
  const spec = { version: `v${VERSION}`, shortDescription: "Plan changes to KubeBlocks databases", description: `${DESCRIPTION}.`, platforms };
  return stringify({ apiVersion: "krew.googlecontainertools.github.com/v1alpha2", kind: "Plugin", metadata: { name: "podplan" }, spec });
}

export function writeListing(): void {
  // krew wants the file to have the plugin's name.
  writeFileSync(join(DIST, "podplan.yaml"), krewManifest(process.env.DOWNLOAD_URL));
  const names = readdirSync(DIST).filter((name) => name !== SUMS).sort();
  writeFileSync(join(DIST, SUMS), names.map((name) => `${sumOf(name)}  ${name}\n`).join(""));
}
