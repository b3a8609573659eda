/** What is the same on every machine: the npm package, the page and the chart. They are built already. */
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { temporaryFolder } from "../sandbox/process.ts";
import { NOTICES, crateNotices } from "./notices.ts";
import { DIST, ROOT, VERSION, run, tarOf } from "./release.ts";

function copy(names: readonly string[], folder: string): void {
  for (const name of names) cpSync(join(ROOT, name), join(folder, name), { recursive: true });
}

export function packPortable(): void {
  const notices = crateNotices("wasm32-unknown-unknown", ["--no-default-features", "--features", "wasm"]);

  const npmStage = temporaryFolder();
  copy(["package.json", "README.md", "LICENSE", "pkg"], npmStage);
  writeFileSync(join(npmStage, "pkg", NOTICES), notices);
  run("npm", ["pkg", "delete", "scripts", "devDependencies"], npmStage);
  run("npm", ["pack", "--loglevel", "warn", "--pack-destination", DIST], npmStage);

  const page = `podplan-${VERSION}-page`;
  const tar = tarOf((stage) => {
    cpSync(join(ROOT, "www/dist"), join(stage, page), { recursive: true });
    copy(["LICENSE"], join(stage, page));
    writeFileSync(join(stage, page, NOTICES), notices);
  });
  writeFileSync(join(DIST, `${page}.tar.gz`), gzipSync(tar));

  // Helm and npm give their files the same name.
  const chartStage = temporaryFolder();
  run("helm", ["package", "deploy/chart", "--destination", chartStage]);
  cpSync(join(chartStage, `podplan-${VERSION}.tgz`), join(DIST, `podplan-${VERSION}-chart.tgz`));
}
