import assert from "node:assert/strict";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import * as podplan from "podplan";
import { asText, cluster, pods, request, scaleIn } from "./support.ts";

const { plan } = podplan;
const text = asText(scaleIn);
const files = scaleIn.map((object) => ({ name: `${object.kind}.json`, text: JSON.stringify(object) }));

const FORMS = {
  text,
  objects: scaleIn,
  "a List": { apiVersion: "v1", kind: "List", items: scaleIn },
  "a list of files": files,
  "files by name": Object.fromEntries(files.map(({ name, text }) => [name, text])),
  "a mixed list": [cluster, files[1]],
  "objects of another realm": runInNewContext(`(${JSON.stringify(scaleIn)})`),
  "objects with dates and undefined fields": [
    { ...cluster, metadata: { ...cluster.metadata, creationTimestamp: new Date(0), labels: undefined } },
    scaleIn[1],
  ],
  "text with a lone surrogate": `# \ud800\n${text}`,
};

for (const [form, input] of Object.entries(FORMS)) {
  test(`plans from ${form}`, () => {
    assert.deepEqual(pods(plan(input), "delete"), ["shop-mysql-2"]);
  });
}

test("a refusal is a report, whose position counts UTF-16 units", () => {
  const line = JSON.stringify(request("🐘", { componentName: "mysq", scaleIn: { replicaChanges: 1 } }));
  const report = plan([cluster, { name: "ops.json", text: line }]);
  const { code, source } = report.plans[0].diagnostics[0];
  assert.deepEqual([report.ok, code, source.file], [false, "unknown-component", "ops.json"]);
  assert.equal(line.slice(source.column - 1, source.endColumn - 1), '"mysq"');
});

test("options deny and allow hazards, and a misspelt one is refused", () => {
  const idle = [cluster, request("idle", { scaleOut: { replicaChanges: 0 } })];
  const codes = (options) => plan(idle, options).plans[0].diagnostics.map(({ code }) => code);
  assert.deepEqual([plan(idle).ok, plan(idle, { deny: ["no-change"] }).ok], [true, false]);
  assert.ok(codes().includes("no-change") && !codes({ allow: ["no-change"] }).includes("no-change"));
  assert.equal(plan(idle, { denny: [] }).diagnostics[0].code, "invalid-option");
});

function nested(depth) {
  let value = {};
  while (depth-- > 0) value = { value };
  return value;
}

const cyclic = { ...cluster };
cyclic.self = cyclic;
const revoked = Proxy.revocable([], {});
revoked.revoke();
const refuse = () => {
  throw new Error("no");
};
const aliasBomb = Array.from({ length: 30 }, (_, level) => `a${level + 1}: &a${level + 1} [*a${level}, *a${level}]`);

const UNUSABLE = {
  undefined: undefined,
  null: null,
  "a number": 3,
  "a symbol": Symbol("x"),
  "a function": refuse,
  "a BigInt": [{ ...cluster, size: 1n }],
  "an object with a lone surrogate": [{ ...cluster, note: "\ud800" }, scaleIn[1]],
  bytes: Buffer.from(text),
  "a Map": new Map([["shop.yaml", text]]),
  "a Promise": Promise.resolve(text),
  "a cyclic object": [cyclic],
  "a throwing getter": [Object.defineProperty({ ...cluster }, "spec", { get: refuse, enumerable: true })],
  "a throwing toJSON": [{ toJSON: refuse }],
  "a revoked proxy": revoked.proxy,
  "malformed text": "kind: [unclosed",
  "objects nested past the limit": [nested(200)],
  "objects nested past the engine's stack": [nested(100_000)],
  "text nested past the limit": "[".repeat(100_000),
  "an alias bomb": ["a0: &a0 x", ...aliasBomb].join("\n"),
  "text past the size limit": "#".repeat(64 * 2 ** 20 + 1),
  "the longest array": Object.assign([], { length: 2 ** 32 - 1 }),
};

const expected = plan(scaleIn);
const functions = Object.entries(podplan).filter(([name]) => !/^(default$|init|__)/.test(name));

for (const [what, value] of Object.entries(UNUSABLE)) {
  test(`${what} is reported by plan, and no function throws or is harmed by it`, () => {
    const { ok, diagnostics } = plan(value);
    assert.equal(ok, false);
    assert.ok(diagnostics.some(({ severity, message, help }) => severity === "error" && message && help));
    for (const [name, call] of functions) {
      assert.doesNotThrow(() => call(value), name);
      assert.doesNotThrow(() => call(scaleIn, value, value), name);
    }
    assert.deepEqual(plan(scaleIn), expected);
  });
}

test("a getter that calls back into the module is served", () => {
  const get = () => (plan(scaleIn).ok ? cluster.spec : undefined);
  const calling = Object.defineProperty({ ...cluster }, "spec", { get, enumerable: true });
  assert.deepEqual(plan([calling, scaleIn[1]]), expected);
});

test("exceptions in a caller's values use up neither stack nor memory", () => {
  const { memory, __wbindgen_externrefs: references } = podplan.initSync();
  const throwing = [{ toJSON: refuse }];
  plan(throwing, throwing);
  const before = [memory.buffer.byteLength, references.length];
  for (let call = 0; call < 20_000; call++) plan(throwing, throwing);
  assert.deepEqual([memory.buffer.byteLength, references.length], before);
  assert.deepEqual(plan(scaleIn), expected);
});
