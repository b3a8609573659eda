/** The command's archive for this machine. */
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { NOTICES, crateNotices, glibcNotice } from "./notices.ts";
import { ARCH, DIST, OS, ROOT, archiveOf, programOn, run, tarOf } from "./release.ts";

/** The name under which each shell looks for its script. */
const COMPLETIONS = { bash: "podplan.bash", zsh: "_podplan", fish: "podplan.fish", powershell: "_podplan.ps1", elvish: "podplan.elv" };

/** Only the last step differs from `cargo build --release`, so the two share everything else. */
function compileTo(program: string): void {
  const build = ["--release", "--locked", "--bin", "podplan"];
  const linking = OS === "linux" ? ["-C", "target-feature=+crt-static"] : [];
  const messages = run("cargo", ["rustc", ...build, "--message-format=json-render-diagnostics", "--", ...linking]).toString();
  const artifacts = messages.trim().split("\n").map((line) => JSON.parse(line) as { executable?: string | null });
  copyFileSync(artifacts.findLast(({ executable }) => executable)!.executable!, program);
  // Cargo has one place for both, where the ordinary build belongs.
  run("cargo", ["build", ...build]);
}

export function packCommand(): void {
  const name = archiveOf(OS, ARCH);
  const tar = tarOf((stage) => {
    const folder = join(stage, name);
    const program = join(folder, programOn(OS));
    mkdirSync(join(folder, "completions"), { recursive: true });
    compileTo(program);
    for (const [shell, file] of Object.entries(COMPLETIONS)) {
      writeFileSync(join(folder, "completions", file), run(program, ["completions", shell]));
    }
    copyFileSync(join(ROOT, "LICENSE"), join(folder, "LICENSE"));
    const host = run("rustc", ["--print", "host-tuple"]).toString().trim();
    writeFileSync(join(folder, NOTICES), crateNotices(host) + (OS === "linux" ? glibcNotice() : ""));
  });
  writeFileSync(join(DIST, `${name}.tar.gz`), gzipSync(tar));
}
