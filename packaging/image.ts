/** The container image, as an OCI archive: the static command from its archive, and nothing under it. */
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { NOTICES } from "./notices.ts";
import { ARCH, DESCRIPTION, DIST, VERSION, archiveOf, run, sha256, tarOf } from "./release.ts";

/** The chart's defaults. */
const [NAME, USER] = [`podplan:${VERSION}`, "65532:65532"];
const FILES = { "usr/local/bin": ["podplan"], "usr/share/doc/podplan": ["LICENSE", NOTICES] };
const PLATFORM = { os: "linux", architecture: ARCH };

interface Descriptor {
  mediaType: string;
  digest: string;
  size: number;
}

const typeOf = (kind: string): string => `application/vnd.oci.image.${kind}`;
const json = (value: unknown): Buffer => Buffer.from(JSON.stringify(value));
const pathOf = ({ digest }: Descriptor): string => `blobs/${digest.replace(":", "/")}`;

function fillFileSystem(root: string): void {
  const archive = archiveOf("linux", ARCH);
  for (const [folder, files] of Object.entries(FILES)) {
    mkdirSync(join(root, folder), { recursive: true });
    const members = files.map((file) => `${archive}/${file}`);
    run("tar", ["-xzf", `${archive}.tar.gz`, "--strip-components=1", "-C", join(root, folder), ...members], DIST);
  }
}

function fillLayout(folder: string): void {
  mkdirSync(join(folder, "blobs/sha256"), { recursive: true });
  const blob = (kind: string, bytes: Buffer): Descriptor => {
    const descriptor = { mediaType: typeOf(kind), digest: `sha256:${sha256(bytes)}`, size: bytes.length };
    writeFileSync(join(folder, pathOf(descriptor)), bytes);
    return descriptor;
  };
  const files = tarOf(fillFileSystem);
  const layer = blob("layer.v1.tar+gzip", gzipSync(files));
  const Labels = {
    "org.opencontainers.image.title": "podplan",
    "org.opencontainers.image.description": DESCRIPTION,
    "org.opencontainers.image.version": VERSION,
  };
  const config = blob("config.v1+json", json({
    ...PLATFORM,
    config: { User: USER, Entrypoint: ["/usr/local/bin/podplan"], Env: ["PATH=/usr/local/bin"], Labels },
    rootfs: { type: "layers", diff_ids: [`sha256:${sha256(files)}`] },
  }));
  const manifest = blob("manifest.v1+json", json({ schemaVersion: 2, mediaType: typeOf("manifest.v1+json"), config, layers: [layer] }));
  // containerd reads the first, and wants the name as Kubernetes spells it out.
  const annotations = { "io.containerd.image.name": `docker.io/library/${NAME}`, "org.opencontainers.image.ref.name": VERSION };
  const indexes = {
    "oci-layout": { imageLayoutVersion: "1.0.0" },
    "index.json": { schemaVersion: 2, mediaType: typeOf("index.v1+json"), manifests: [{ ...manifest, platform: PLATFORM, annotations }] },
    // For `docker load` and `crane push`, which read an archive by this older index.
    "manifest.json": [{ Config: pathOf(config), RepoTags: [NAME], Layers: [pathOf(layer)] }],
  };
  for (const [name, index] of Object.entries(indexes)) writeFileSync(join(folder, name), json(index));
}

export function packImage(): void {
  writeFileSync(join(DIST, `podplan-${VERSION}-image-${ARCH}.oci.tar`), tarOf(fillLayout));
}
