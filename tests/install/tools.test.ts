import assert from "node:assert/strict";
import { chmodSync, existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Process } from "../../sandbox/index.ts";
import { ROOT, folderWith, run } from "../package/support.ts";

const BASICS = ["bash", "make", "dirname", "find", "grep", "sed", "sort", "rm", "mkdir", "chmod"];
const basics = (await run("bash", ["-c", `type -P ${BASICS.join(" ")}`])).trim().split("\n");

const SUITABLE = { etcd: "echo 3.5.21", "kube-apiserver": "echo v1.33.0", kubectl: "echo v1.33.0", helm: "echo v3.18.0" };

/** Stands in for an installer: logs the package, and leaves a tool named after the prefix. */
const INSTALLER = `
while [ "$1" != --prefix ]; do shift; done
tool=$2/bin/\${2##*/}
mkdir -p "$2/bin" && echo 'echo 99.0.0' > "$tool" && chmod +x "$tool"
echo "\${!#}" >> "$PODPLAN_TOOLS.log"`;

function folderOfScripts(scripts) {
  const files = Object.entries(scripts).map(([name, body]) => [name, `#!${basics[0]}\n${body}\n`]);
  const folder = folderWith(Object.fromEntries(files));
  for (const name of Object.keys(scripts)) chmodSync(join(folder, name), 0o755);
  return folder;
}

/** A machine whose PATH holds only the basics and the given scripts. */
function machine(scripts, settings = {}) {
  const PATH = folderOfScripts(scripts);
  basics.forEach((path, index) => symlinkSync(path, join(PATH, BASICS[index])));
  const PODPLAN_TOOLS = join(folderWith({}), "my tools");
  const env = { PATH, PODPLAN_TOOLS, MAKEFLAGS: "", KUBEBUILDER_ASSETS: "", CHROMIUM: "", ...settings };
  const log = `${PODPLAN_TOOLS}.log`;
  return {
    make: (...args) => new Process("make", ["--no-print-directory", ...args], { cwd: ROOT, env }).exited,
    installed: () => (existsSync(log) ? readFileSync(log, "utf8").trim().split("\n") : []),
  };
}

test("suitable tools on PATH are used as they are", async () => {
  const { make, installed } = machine({ ...SUITABLE, micromamba: INSTALLER });
  assert.deepEqual(await make("tools-cluster"), { status: 0, stdout: "", stderr: "" });
  assert.deepEqual(installed(), []);
});

for (const installer of ["micromamba", "mamba", "conda"]) {
  test(`${installer} installs pinned tools for those too old or broken, and a second run reuses them`, async () => {
    const { make, installed } = machine({ ...SUITABLE, etcd: "echo 3.3.27", helm: "exit 1", [installer]: INSTALLER });
    assert.equal((await make("tools-cluster")).status, 0);
    assert.deepEqual(await make("tools-cluster"), { status: 0, stdout: "", stderr: "" });
    assert.match(installed().join(" "), /^etcd=[\d.]+ kubernetes-helm=[\d.]+$/);
  });
}

test("KUBEBUILDER_ASSETS comes before PATH", async () => {
  const scripts = { etcd: "echo 3.3.27", micromamba: INSTALLER };
  const { make, installed } = machine(scripts, { KUBEBUILDER_ASSETS: folderOfScripts(SUITABLE) });
  assert.equal((await make("tools-cluster")).status, 0);
  assert.deepEqual(installed(), []);
});

for (const target of ["run", "test"]) {
  test(`with no installer, make ${target} says in one line what to install`, async () => {
    const { status, stdout, stderr } = await machine({}).make(target);
    const lines = (stdout + stderr).trim().split("\n");
    assert.notEqual(status, 0);
    assert.match(lines.filter((line) => !line.startsWith("make")).join("\n"), /^podplan: install micromamba, mamba or conda.*rust.*$/);
  });
}

test("make run asks for neither the Kubernetes tools nor a browser", async () => {
  const { stdout } = await machine({}).make("--dry-run", "--always-make", "run");
  const groups = [...stdout.matchAll(/^scripts\/tools\.sh (\w+)/gm)].map((match) => match[1]);
  assert.deepEqual(groups.sort(), ["node", "rust", "wasm"]);
});

test("CHROMIUM names the browser, and a wrong one is reported", async () => {
  assert.equal((await machine({ browser: "" }, { CHROMIUM: "browser" }).make("tools-browser")).status, 0);
  const { status, stderr } = await machine({ chromium: "" }, { CHROMIUM: "browser" }).make("tools-browser");
  assert.notEqual(status, 0);
  assert.match(stderr, /found no browser; .* set CHROMIUM/);
});
