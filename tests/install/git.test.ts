import assert from "node:assert/strict";
import { cpSync, existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { PODPLAN_BIN, ROOT, asText, folderWith, pods, run, scaleIn } from "../package/support.ts";

/** The URL of a repository whose one commit is the work tree as it stands. */
async function commitWorkTree() {
  const cwd = folderWith({});
  const git = (...args) => run("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args], { cwd });
  await git("init", "--quiet");
  await git("--work-tree", ROOT, "add", "--all");
  await git("commit", "--quiet", "--no-gpg-sign", "--message", "Work tree");
  return pathToFileURL(cwd).href;
}

/** A target folder that starts with the checkout's compiled dependencies, and leaves its own alone. */
async function warmTarget(profile) {
  const [folder, built] = [folderWith({}), join(dirname(dirname(PODPLAN_BIN)), profile)];
  const filter = (path) => basename(path) !== "incremental";
  if (existsSync(built)) cpSync(built, join(folder, profile), { recursive: true, preserveTimestamps: true, filter });
  return folder;
}

const url = await commitWorkTree();

test("cargo installs from a git URL a binary that plans", async () => {
  const cwd = folderWith({ "shop.yaml": asText(scaleIn) });
  const env = { CARGO_TARGET_DIR: await warmTarget("release") };
  const unoptimised = ["--config", "profile.release.package.podplan.opt-level=0"];
  await run("cargo", ["install", "--locked", "--git", url, "--root", cwd, ...unoptimised], { cwd, env });
  const report = JSON.parse(await run(join(cwd, "bin/podplan"), ["plan", "-f", "shop.yaml", "-o", "json"], { cwd }));
  assert.deepEqual(pods(report, "delete"), ["shop-mysql-2"]);
});

test("npm installs from a git URL a package that plans, with its element", async () => {
  const cwd = folderWith({
    "package.json": '{"private": true}',
    "use.mjs": `import "podplan/element"; import { plan } from "podplan"; console.log(JSON.stringify(plan(${JSON.stringify(scaleIn)})));`,
  });
  // Unoptimised, as above: the other suites test what the optimisers make of it.
  const env = { CARGO_TARGET_DIR: await warmTarget("debug"), MAKEFLAGS: "PACKAGE_FLAGS=--dev", CARGO_INCREMENTAL: "0" };
  await run("npm", ["install", "--prefer-offline", `git+${url}`], { cwd, env });
  assert.deepEqual(pods(JSON.parse(await run("node", ["use.mjs"], { cwd })), "delete"), ["shop-mysql-2"]);
});
