// Text stays text: podplan's YAML beside kubectl's reading of it, and a server's words on the way out.
import assert from "node:assert/strict";
import { execFile, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { promisify } from "node:util";
import { PODPLAN_BIN } from "../../sandbox/index.ts";
import { grow } from "./controller-scenario.ts";
import { cluster, manifests, request } from "./live-support.ts";

const BREAKS = ["\n", "\r", "\u0085", "\u2028", "\u2029", "\v", "\f"];
const FORGERY = `no${BREAKS.map((each) => `${each}::error::forged`).join("")}\nAccepted\u001b[2J ##[error]x`;

const folder = mkdtempSync(join(tmpdir(), "podplan-text-"));
const kubeconfig = join(folder, "kubeconfig");
const server = createServer((_, response) => {
  const status = { kind: "Status", apiVersion: "v1", status: "Failure", code: 400, message: FORGERY };
  response.writeHead(400, { "content-type": "application/json" }).end(JSON.stringify(status));
});

before(async () => {
  await once(server.listen(0, "127.0.0.1"), "listening");
  const config = {
    apiVersion: "v1",
    kind: "Config",
    "current-context": "own",
    clusters: [{ name: "own", cluster: { server: `http://127.0.0.1:${server.address().port}` } }],
    contexts: [{ name: "own", context: { cluster: "own", user: "own" } }],
    users: [{ name: "own", user: {} }],
  };
  writeFileSync(kubeconfig, JSON.stringify(config));
});
after(() => {
  server.close();
  rmSync(folder, { recursive: true });
});

const env = { PATH: process.env.PATH, KUBECONFIG: kubeconfig };

function run(command, args, input) {
  const { status, stdout, stderr } = spawnSync(command, args, { input, env, encoding: "utf8", maxBuffer: 1e8 });
  assert.equal(status, 0, stderr);
  return stdout;
}

/** The one object that kubectl finds in a text. */
function readByKubectl(text) {
  return JSON.parse(run("kubectl", ["label", "--local", "-o", "json", "-f", "-", "read=yes"], text));
}

/** Every text of up to four of the characters that numbers are made of, and some longer ones. */
function lookAlikes() {
  let texts = [""];
  for (let round = 0; round < 4; round++) {
    texts = ["", ...texts.flatMap((start) => "018bBxoe_+-.".split("").map((last) => start + last))];
  }
  const words = "y n yes No ON off null Null true FALSE 0b-101 0b+1_0 -0b-1 0x1p-2 1_000.5 .1_0e1 8.0.30 20Gi";
  return [...texts, ...words.split(" "), "2026-1-2", "2026-01-02T03:04:05Z", "12:30:45", "1e999"];
}

const withArgs = (args) =>
  request("add", { scaleOut: { newInstances: [{ name: "big", env: [{ name: "A", args }] }] } });
const argsOf = (object) => object.spec.horizontalScaling[0].scaleOut.newInstances[0].env[0].args;
const convert = (text, ...flags) => run(PODPLAN_BIN, ["convert", "-f", "-", ...flags], text);

test("kubectl reads each string that podplan writes as that string", () => {
  const special = ["~", "<<", "=", ".inf", ".NaN", "0xFFFFFFFFFFFFFFFF", "\ufeff", "\u007f", "##[x]"];
  const texts = [...lookAlikes(), ...special, ...BREAKS.map((each) => `a${each}b: c`)];
  const args = { values: texts, keys: Object.fromEntries(texts.map((text, index) => [text, index])) };
  assert.deepEqual(argsOf(readByKubectl(convert(manifests(cluster("shop"), withArgs(args))))), args);
});

test("podplan reads each bare scalar as kubectl does", () => {
  const texts = lookAlikes().filter((text) => text !== "-");
  const list = `[${texts.map((text) => `{v: ${text} }`).join(",\n")}]`;
  const text = manifests(withArgs("LIST")).replace('"LIST"', list);
  const ours = argsOf(JSON.parse(convert(manifests(cluster("shop")) + text, "-o", "json")).requests[0].object);
  const theirs = argsOf(readByKubectl(`# Not JSON\n${text.slice("---\n".length)}`));
  assert.deepEqual(
    texts.filter((_, index) => ours[index].v !== theirs[index].v),
    [],
  );
});

test("no name ends the comment of a patch", () => {
  for (const each of BREAKS) {
    const name = `a${each}injected: {b: c}${each}#`;
    const present = manifests(cluster("shop", { instances: [{ name, replicas: 1 }] }));
    const patch = run(PODPLAN_BIN, ["suggest", "-f", "-", "--as=patch", "--template", `${name}=2`], present);
    assert.match(patch, /^# .*injected/);
    assert.deepEqual(Object.keys(readByKubectl(patch)), ["apiVersion", "kind", "metadata", "spec"]);
  }
});

test("a server's error forges no line", async () => {
  const file = join(folder, "request.yaml");
  writeFileSync(file, manifests(request("add", grow(1))));
  for (const args of [
    ["plan", "--live", "-f", file],
    ["plan", "--live", "-f", file, "-o", "github"],
    ["apply", "-y", "-f", file],
    ["snapshot", "shop"],
  ]) {
    const { stdout, stderr } = await promisify(execFile)(PODPLAN_BIN, args, { env }).catch((error) => error);
    const text = stdout + stderr;
    assert.match(text, /forged/);
    assert.doesNotMatch(text, /^\s*::error::forged|^Accepted/m);
    assert.ok([...BREAKS.slice(1), "\u001b"].every((each) => !text.includes(each)), text);
    assert.ok(!stderr.includes("##["), stderr);
  }
});
