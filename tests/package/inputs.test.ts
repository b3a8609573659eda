import assert from "node:assert/strict";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import * as podplan from "podplan";
import { stringify } from "yaml";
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
  "instances of a client's classes": scaleIn.map((object) => Object.assign(Object.create({ describe() {} }), object)),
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

const withReplicas = (replicas) => ({ ...cluster, spec: { componentSpecs: [{ name: "mysql", replicas }] } });
const errors = (answer) => answer.diagnostics.map(({ code, message }) => `${code}: ${message}`).join("\n");
const TWO_SIDED = ["diff", "renderDiffMarkdown"];
const readers = [
  ...functions.filter(([name]) => !["phaseSets", "releases", "formatQuantity", ...TWO_SIDED].includes(name)),
  ...TWO_SIDED.flatMap((name) => [
    [`${name}'s old side`, (input, options) => podplan[name](input, scaleIn, options)],
    [`${name}'s new side`, (input, options) => podplan[name](scaleIn, input, options)],
  ]),
];

const NOT_DATA = [
  [Promise.resolve(3), /a Promise; await it/],
  [runInNewContext("Promise.resolve(3)"), /a Promise; await it/],
  [runInNewContext("new (class { then() {} toJSON() { return {}; } })"), /a Promise; await it/],
  [new Map([["deny", ["warnings"]]]), /instance of Map/],
  [new Set(["warnings"]), /instance of Set/],
  [[1].values(), /instance of Array Iterator/],
  [new Error("failed"), /instance of Error/],
  [Buffer.from(text), /bytes; decode them/],
  [new Date(Number.NaN), /an invalid Date/],
  [Number.NaN, /is NaN/],
  [Number.POSITIVE_INFINITY, /is infinite/],
  [Number.NEGATIVE_INFINITY, /is infinite/],
  [refuse, /a function/],
  [Symbol("x"), /a symbol/],
  [3n, /a bigint/],
];

test("what JSON would lose is an error wherever it stands in the input, for every function", () => {
  for (const [value, problem] of NOT_DATA) {
    for (const input of [value, [...scaleIn, value], [cluster, withReplicas(value)], { kind: "List", items: [value] }]) {
      for (const [name, call] of readers) {
        const answer = call(input, name === "suggest" ? { replicas: 2 } : undefined);
        assert.equal(answer.ok, false, name);
        assert.match(errors(answer), /^unreadable-input/, name);
        assert.match(errors(answer), problem, name);
      }
    }
  }
  assert.match(errors(plan([cluster, withReplicas(Number.NaN)])), /`\[1\]\.spec\.componentSpecs\[0\]\.replicas` is NaN/);
});

test("options that are not plain data are an error, for every function", () => {
  class Policy {
    get deny() {
      return ["warnings"];
    }
  }
  const inherited = [new Policy(), Object.create({ deny: ["warnings"] }), true, "warnings"];
  const wrong = NOT_DATA.flatMap(([value]) => [value, { deny: value }, { replicas: value }, { now: value }]);
  for (const options of [...wrong, ...inherited]) {
    for (const [name, call] of readers.filter(([each]) => each !== "redact")) {
      const answer = call(scaleIn, options);
      assert.equal(answer.ok, false, name);
      assert.match(errors(answer), /^invalid-option/, name);
    }
  }
});

test("a wrong option is named, and null or undefined is the default", () => {
  assert.match(errors(plan(scaleIn, { deny: "warnings" })), /`deny`: invalid type: string "warnings", expected a sequence/);
  assert.match(errors(plan(scaleIn, { denny: [] })), /unknown field `denny`, expected one of .*`deny`/);
  assert.deepEqual(plan(scaleIn, { deny: null, allow: undefined }), expected);
  for (const options of [runInNewContext("({})"), Object.create(null)]) {
    assert.equal(plan([cluster, cluster], Object.assign(options, { deny: ["nonsense"] })).ok, false);
    assert.deepEqual(plan(scaleIn, Object.assign(options, { deny: [] })), expected);
  }
});

test("a panic reaches the caller with its message, each time, and later calls answer", (context) => {
  for (let round = 0; round < 3; round++) {
    const parse = context.mock.method(JSON, "parse", refuse);
    assert.throws(() => plan(scaleIn), { name: "RuntimeError", message: /panicked at src.*\nan answer is valid JSON/ });
    parse.mock.restore();
    assert.deepEqual(plan(scaleIn), expected);
  }
});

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

test("quantities are rounded for people, and other text is left alone", () => {
  const written = ["2362232012800m", "-2362232012800m", "1500m", "50Gi", "0", "many"].map(podplan.formatQuantity);
  assert.deepEqual(written, ["2.2Gi", "-2.2Gi", "1500m", "50Gi", "0", "many"]);
  const edges = ["10291Ki", "10292Ki", "1048575Ki", "12345", "12345678n", "-123456789n", "9223372036854775807"].map(podplan.formatQuantity);
  assert.deepEqual(edges, ["10.0Mi", "10.1Mi", "1024.0Mi", "12.3k", "12345678n", "-0.1", "9.2E"]);
});

test("a remembered file gives the same answers, whatever changes around it or in it", () => {
  const [three, five] = [3, 5].map((replicas) => `kind: Cluster\n${stringify({ ...cluster, spec: { componentSpecs: [{ name: "mysql", replicas }] } })}`);
  const states = [three, three, three, five, five, five, "a: [", "a: [", "a: [", three];
  states.forEach((text, index) => {
    const change = request("scale", { scaleIn: { replicaChanges: 1 + (index % 3) } });
    for (const name of index === 5 ? ["a.yaml", "b.yaml"] : ["a.yaml"]) {
      assert.deepEqual(plan([{ name, text, remember: true }, change]), plan([{ name, text }, change]));
    }
  });
  const second = { name: "a.yaml", text: three, remember: true };
  assert.deepEqual(pods(plan([scaleIn[1], second]), "delete"), ["shop-mysql-2"]);
});
