// `validate`, `status` and `derive` through WebAssembly.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { derive, phaseSets, status, validate } from "podplan";
import { native, vectors } from "../package/native.ts";

const file = { name: "objects.yaml", text: readFileSync(new URL("../validators/objects.yaml", import.meta.url), "utf8") };

test("all 1,146 vectors give their phase, components and conditions", () => {
  const cases = vectors("cluster-phase");
  assert.equal(cases.length, 1146);
  for (const { id, objects, expect } of cases) {
    const [{ phase, components, conditions }] = status(objects).clusters;
    assert.deepEqual({ id, phase, components: Object.keys(components), conditions }, { id, ...expect });
  }
});

test("status gives the binary's answer, for a time given as text, a Date or a number", () => {
  const now = "2024-01-01T00:00:10Z";
  const expected = native("status", file, ["--now", now]);
  assert.equal(expected.requests[0].recheckAfterSeconds, 20);
  for (const time of [now, new Date(now), Date.parse(now)]) assert.deepEqual(status([file], { now: time }), expected);
  assert.equal(status([file]).requests[0].phase, "Failed", "the clock is long past the failure");
  assert.equal(status([file], { now: "soon" }).diagnostics[0].code, "invalid-option");
});

test("validate gives the binary's answer, with each option", () => {
  const refused = { ...file, text: file.text.replace("  clusterDefinitionRef: mysql\n", "") };
  assert.deepEqual(validate([refused]), native("validate", refused));
  const strict = validate([refused], { release: "0.7", defaults: true, each: true });
  assert.deepEqual(strict, native("validate", refused, ["--release", "0.7", "--defaults", "--each"]));
  assert.deepEqual([validate([refused]).ok, strict.ok], [true, false]);
  assert.equal(validate([file], { release: "0.6" }).diagnostics[0].code, "invalid-option");
});

test("derive and phaseSets give the values that follow from a Cluster", () => {
  const [{ isUp, lifecycle, components }] = derive([file], { defaultStorageClass: "slow" }).clusters;
  const [{ minAvailable, claimNames, claims, roles }] = components;
  assert.deepEqual(
    [isUp, lifecycle.isStatusUpdating, minAvailable, claimNames, claims[0].spec, roles[0].pod],
    [true, true, 1, ["data-old-db-0", "data-old-db-1"], { storageClassName: "fast" }, "old-db-0"],
  );
  assert.deepEqual(phaseSets().v1.componentTerminal, ["Running", "Stopped", "Failed"]);
});
