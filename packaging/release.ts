/** What the steps of `make dist` share. */
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import manifest from "../package.json" with { type: "json" };
import { temporaryFolder } from "../sandbox/process.ts";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));
export const DIST = join(ROOT, "dist");
export const { version: VERSION, description: DESCRIPTION } = manifest;

/** This machine, in the words of Go, which krew and container images use. */
export const OS: string = process.platform === "win32" ? "windows" : process.platform;
export const ARCH: string = process.arch === "x64" ? "amd64" : process.arch;

export const programOn = (os: string): string => (os === "windows" ? "podplan.exe" : "podplan");
/** The name of the command's archive, and of the one folder in it. */
export const archiveOf = (os: string, arch: string): string => `podplan-${VERSION}-${os}-${arch}`;

export const sha256 = (bytes: Buffer): string => createHash("sha256").update(bytes).digest("hex");

export function run(program: string, args: readonly string[], cwd: string = ROOT): Buffer {
  return execFileSync(program, args, { cwd, maxBuffer: Infinity, stdio: ["ignore", "pipe", "inherit"] });
}

/** Lets `fill` write into a new folder, and returns that folder as a tar file. */
export function tarOf(fill: (folder: string) => void): Buffer {
  const folder = temporaryFolder();
  fill(folder);
  // The builder's user and umask mean nothing to whoever unpacks it. The flags are those of GNU tar.
  const neutral = OS === "linux" ? ["--owner=0", "--group=0", "--numeric-owner", "--mode=go=rX", "--sort=name"] : [];
  return run("tar", [...neutral, "-cf", "-", ...readdirSync(folder)], folder);
}
