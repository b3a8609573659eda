// WebAssembly has 32-bit sizes and UTF-16 strings at its edge, so the vectors are varied with the
// numbers and characters on which it could part from the binary. PODPLAN_SEED tries other cases.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as podplan from "podplan";
import { stringify } from "yaml";
import { native, vectors } from "./native.ts";

const SEED = Number(process.env.PODPLAN_SEED ?? 1);
const NUMBERS = [-1, 0, 1, 2, 3, 7, 100, 2 ** 31 - 1, 2 ** 31, -(2 ** 31), 2 ** 32 + 1, 2 ** 53, 1e21, 1.5];
const OTHERS = [null, true, "", "3", "é", "数据库-0", "🐘-1", "a-4294967297", "a-007", [], {}];
const MARKS = ["\t", "\r\n", "🐘", "{{ x }}", ": ", "- ", "'", '"', "[", "&a ", "*a", "#", "\n---\n", "\ufeff"];

function randomSource(seed) {
  let state = seed;
  const below = (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
  return { below, pick: (items) => items[below(items.length)] };
}

const fieldsOf = (holder) =>
  Object.entries(holder).flatMap(([key, value]) => [
    { holder, key, value },
    ...(value && typeof value === "object" ? fieldsOf(value) : []),
  ]);

const cases = vectors("plan");

function variedFile({ below, pick }) {
  const objects = structuredClone(pick(cases).objects);
  const fields = objects.flatMap(fieldsOf);
  const numbers = fields.filter(({ value }) => typeof value === "number");
  for (let changes = 1 + below(2); changes > 0; changes--) {
    const changesNumber = numbers.length > 0 && below(3) > 0;
    const { holder, key } = pick(changesNumber ? numbers : fields);
    holder[key] = structuredClone(pick(changesNumber ? NUMBERS : OTHERS));
  }
  const characters = Array.from(objects.map((object) => stringify(object)).join("---\n"));
  if (below(5) === 0) characters.splice(below(characters.length), 0, pick(MARKS));
  return { name: "varied.yaml", text: characters.join("") };
}

const CALLS = [
  ["plan", undefined, []],
  ["plan", { each: true, deny: ["warnings"] }, ["--each", "--deny", "warnings"]],
  ["suggest", { replicas: 2 }, ["--replicas", "2"]],
  ["validate", undefined, []],
];

for (const [index, [command, options, flags]] of CALLS.entries()) {
  test(`${[command, ...flags].join(" ")} answers varied input as the binary does (seed ${SEED})`, () => {
    const random = randomSource(SEED * CALLS.length + index);
    const verdicts = new Set();
    for (let round = 0; round < 400; round++) {
      const file = variedFile(random);
      const answer = podplan[command]([file], options);
      assert.deepEqual({ file, answer }, { file, answer: native(command, file, flags) });
      verdicts.add(answer.ok);
    }
    assert.equal(verdicts.size, 2, "the cases should be both accepted and refused");
  });
}

test("decimals mean in the .wasm what they do to the binary", () => {
  const numbers = ["3.", ".3e1", "+30e-1", "0.1", "1e400", "4.9e-324", "0.30000000000000004", "1_0.0", "1e", "-.", "1.2.3", "0x1.8"];
  for (const replicas of numbers.flatMap((number) => [number, `"${number}"`])) {
    const text = `{apiVersion: apps.kubeblocks.io/v1, kind: Cluster, metadata: {name: shop},
      spec: {terminationPolicy: Delete, componentSpecs: [{name: db, replicas: ${replicas}}]}}`;
    const file = { name: "decimal.yaml", text };
    assert.deepEqual(podplan.suggest([file], { replicas: 2 }), native("suggest", file, ["--replicas", "2"]), replicas);
  }
});
