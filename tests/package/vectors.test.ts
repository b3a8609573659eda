import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { plan } from "podplan";
import { native, vectors } from "./native.ts";
import { ROOT, asText, pods } from "./support.ts";

const cases = vectors("plan");

/** A plan in the form of a vector's `expect`, with the fields that the vector states. */
function asExpected({ ok, diagnostics, aborts, components }, expect) {
  if (!ok) return { ok, code: diagnostics[0].code };
  const named = (list) => list.map(({ name, template }) => ({ name, template }));
  return {
    ok,
    ...(aborts.length > 0 && { aborts }),
    components: components.map((component, index) => ({
      name: component.name,
      ...component.after,
      ...(expect.components?.[index]?.create && { create: named(component.create), delete: named(component.delete) }),
    })),
  };
}

// A release's `source` is a word, and stays.
const isPosition = (key, value) => ["source", "clusterSource"].includes(key) && typeof value === "object";
const withoutPositions = (report) =>
  JSON.parse(JSON.stringify(report, (key, value) => (isPosition(key, value) ? undefined : value)));

test("all 1,500 vectors give their expected plan for main from plain objects", () => {
  assert.equal(cases.length, 1500);
  for (const { id, objects, expect } of cases) {
    assert.deepEqual({ id, ...asExpected(plan(objects, { release: "main" }).plans.at(-1), expect) }, { id, ...expect });
  }
});

test("all 1,500 vectors give the binary's report, from text and from objects", () => {
  for (const { id, objects } of cases) {
    const file = { name: `${id}.yaml`, text: asText(objects) };
    const report = native("plan", file);
    assert.deepEqual({ id, ...plan([file]) }, { id, ...report });
    assert.deepEqual({ id, ...plan(objects) }, { id, ...withoutPositions(report) });
  }
});

test("all 26 reported situations give their verdict, pods and hazards, as in the binary", () => {
  const folder = join(ROOT, "tests/data/reports");
  const names = readdirSync(folder).filter((name) => name.endsWith(".yaml"));
  assert.equal(names.length, 26);
  for (const name of names) {
    const file = { name, text: readFileSync(join(folder, name), "utf8") };
    const expect = JSON.parse(readFileSync(join(folder, name.replace(".yaml", ".expect.json")), "utf8"));
    const report = plan([file]);
    assert.deepEqual(report, native("plan", file));
    assert.equal(report.ok, expect.ok, name);
    if (!expect.ok) continue;

    const warnings = [report, ...report.plans]
      .flatMap(({ diagnostics }) => diagnostics)
      .filter(({ severity }) => severity === "warning")
      .map(({ code }) => code);
    // The hazards listed are the least expected; none listed means no warning at all.
    const hazards = expect.hazards.length === 0 ? warnings : expect.hazards.filter((code) => warnings.includes(code));
    const found = { ok: true, create: pods(report, "create"), delete: pods(report, "delete"), hazards };
    assert.deepEqual({ name, ...found }, { name, ...expect });
  }
});
