import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { PODPLAN_BIN, ROOT, projectWithTarball, run, scaleIn } from "./support.ts";

const body = `
const report = podplan.plan(${JSON.stringify(scaleIn)});
const names = Object.keys(podplan).filter((name) => !["default", "initSync"].includes(name)).sort();
podplan.init().then(() => console.log(JSON.stringify({ deleted: report.plans[0].components[0].delete[0].name, names })));
`;

const typed = `
type IsAny<T> = 0 extends 1 & T ? true : false;
const report: podplan.Report = podplan.plan("kind: Cluster", { deny: ["warnings"] });
podplan.plan([{ kind: "Cluster", spec: { replicas: 1 } }]);
podplan.plan([{ name: "cluster.yaml", text: "kind: Cluster" }]);
export const pod: string | undefined = report.plans[0]?.components[0]?.delete[0]?.name;
export const line: number | undefined = report.diagnostics[0]?.source?.line;
export const request: string | null | undefined = report.plans[0]?.request;
export const known: IsAny<ReturnType<typeof podplan.plan>> = false;
export const ready: Promise<void> = podplan.init();
const [planned] = podplan.plan("", { release: "1.0", features: ["in-place-resize"], voters: ["db"], delete: "shop" }).plans;
export const wave: number | undefined = planned?.components[0]?.restart[0]?.wave;
export const size: string = podplan.formatQuantity(planned?.components[0]?.volumes.resize[0]?.to ?? "0");
export const release: string | undefined = planned?.release.name;
export const effect: podplan.FieldEffect | undefined = planned?.changed[0]?.effect;
export const played: podplan.Plan[] = podplan.simulate("", { release: "main", delete: ["shop"] }).plans;
podplan.suggest("", { replicas: 2, release: "0.9" });
export const spare: number | undefined = podplan.audit("", { voters: ["db"] }).components[0]?.quorum?.survives;
podplan.convert("", { release: "1.0" });
export const code: podplan.Code | undefined = report.diagnostics[0]?.code;
export const losesLeader = report.diagnostics.some(({ code }) => code === "deletes-leader");
// @ts-expect-error a misspelt code
report.diagnostics.some(({ code }) => code === "delete-leader");
// @ts-expect-error a number is no input
podplan.plan(3);
// @ts-expect-error a misspelt option
podplan.plan("", { denny: [] });
// @ts-expect-error a misspelt field
report.planz;
`;

const project = await projectWithTarball({
  "use.mjs": `import * as podplan from "podplan";${body}`,
  "use.cjs": `const podplan = require("podplan");${body}`,
  "typed.mts": `import * as podplan from "podplan";${typed}`,
  "element.mts": `import "podplan/element";
    const element = document.createElement("podplan-plan");
    element.manifests = [{ name: "cluster.yaml", text: "kind: Cluster" }];
    element.addEventListener("podplan-request", ({ detail }) => (element.report = detail.report));
    // @ts-expect-error a misspelt property
    element.manifest = "";`,
  "typed.cts": `import podplan = require("podplan");${typed}`,
});
const installed = join(project, "node_modules/podplan");
const files = readdirSync(installed, { recursive: true, encoding: "utf8" });

test("import and require both plan with no set-up call, and export the same names", async () => {
  const imported = JSON.parse(await run("node", ["use.mjs"], { cwd: project }));
  // As on releases of Node 20 that cannot require an ES module.
  const required = JSON.parse(await run("node", ["--no-experimental-require-module", "use.cjs"], { cwd: project }));
  assert.equal(imported.deleted, "shop-mysql-2");
  assert.deepEqual(required, imported);
});

test("the package holds one .wasm, the licence, and no dependencies", () => {
  assert.equal(files.filter((name) => name.endsWith(".wasm")).length, 1);
  assert.ok(files.includes("LICENSE"));
  assert.deepEqual(readdirSync(join(project, "node_modules")).sort(), [".package-lock.json", "podplan"]);
});

test("the .wasm is at most 650 KB gzip", () => {
  const { length } = gzipSync(readFileSync(join(installed, "pkg/wasm/podplan_bg.wasm")));
  assert.ok(length <= 650_000, `${length} bytes`);
});

test("the .wasm names no folder of the machine that built it", () => {
  const wasm = readFileSync(join(installed, "pkg/wasm/podplan_bg.wasm"));
  assert.deepEqual([ROOT, "/registry/src/"].filter((folder) => wasm.includes(folder)), []);
});

test("the package and the crate have one version", () => {
  const { version } = JSON.parse(readFileSync(join(installed, "package.json"), "utf8"));
  assert.equal(/^version = "(.*)"/m.exec(readFileSync(join(ROOT, "Cargo.toml"), "utf8"))?.[1], version);
});

test("no type is `any`", () => {
  const declarations = files.filter((name) => /\.d\.c?ts$/.test(name));
  assert.ok(declarations.length > 0);
  for (const name of declarations) {
    const code = readFileSync(join(installed, name), "utf8").replaceAll(/\/\*[^]*?\*\/|"[^"\n]*"/g, "");
    assert.deepEqual(code.match(/.*\bany\b.*/g), null, name);
  }
});

for (const [module, resolution, ...sources] of [
  ["node16", "node16", "typed.mts", "typed.cts"],
  ["esnext", "bundler", "typed.mts"],
]) {
  test(`a strict consumer type-checks under ${resolution} resolution, without the DOM's or Node's types`, async () => {
    const flags = `--noEmit --strict --exactOptionalPropertyTypes --skipLibCheck false --lib es2022 --module ${module} --moduleResolution ${resolution}`;
    const output = await run(join(ROOT, "node_modules/.bin/tsc"), [...flags.split(" "), ...sources], { cwd: project });
    assert.equal(output, "");
  });
}

test("the element is typed, and a server without a DOM can import it", async () => {
  const flags = "--noEmit --strict --exactOptionalPropertyTypes --lib es2022,dom --module node16";
  assert.equal(await run(join(ROOT, "node_modules/.bin/tsc"), [...flags.split(" "), "element.mts"], { cwd: project }), "");
  const script = 'import("podplan/element").then((module) => console.log(Object.keys(module).join()))';
  assert.equal(await run("node", ["-e", script], { cwd: project }), "PodplanPlan\n");
});

test("the type of a code is the command's list of codes, and is no part of the .wasm", async () => {
  const declarations = readFileSync(join(installed, "pkg/wasm/podplan.d.ts"), "utf8");
  const union = /^export type Code =([^;]*);/m.exec(declarations)[1];
  const explained = (await run(PODPLAN_BIN, ["explain"])).match(/(?<=^  )[\w-]+(?= +(error|warning|note) )/gm);
  assert.deepEqual(union.match(/[\w-]+/g).sort(), explained.sort());
  assert.ok(!readFileSync(join(installed, "pkg/wasm/podplan_bg.wasm")).includes("export type Code"));
});

test("no two types share a name, which TypeScript would silently merge", () => {
  const declarations = readFileSync(join(installed, "pkg/wasm/podplan.d.ts"), "utf8");
  const names = [...declarations.matchAll(/^export (?:interface|type) (\w+)/gm)].map((match) => match[1]);
  assert.ok(names.includes("Report"));
  assert.deepEqual(names.filter((name, index) => names.indexOf(name) !== index), []);
});
