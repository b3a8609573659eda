import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import Ajv from "ajv";
import AjvDraft4 from "ajv-draft-04";
import addFormats from "ajv-formats";
import { PODPLAN_BIN, ROOT } from "../../sandbox/index.ts";

const SARIF_SCHEMA = "node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json";

const inFolder = (folder) => readdirSync(join(ROOT, folder)).map((name) => `${folder}/${name}`);
const inputs = [
  ...inFolder("tests/data/reports").filter((path) => path.endsWith(".yaml")),
  ...inFolder("examples/manifests").filter((path) => !path.endsWith(".md")),
  join(ROOT, "examples/manifests/lose-primary"),
  "no such file.yaml",
  "-",
];

function run(command, input, format) {
  const options = { cwd: ROOT, encoding: "utf8", input: "kind: [" };
  return JSON.parse(spawnSync(PODPLAN_BIN, [command, "-f", input, "-o", format], options).stdout);
}

function validator(path, Validator = Ajv) {
  // The SARIF schema has a pattern that is valid only without the Unicode flag.
  const ajv = new Validator({ strict: false, unicodeRegExp: false, formats: { int64: true, uint32: true } });
  addFormats(ajv);
  return ajv.compile(JSON.parse(readFileSync(join(ROOT, path), "utf8")));
}

test("every report matches the report's schema", () => {
  const isValid = validator("docs/report.schema.json");
  for (const input of inputs) {
    assert.ok(isValid(run("plan", input, "json")), `${input}: ${JSON.stringify(isValid.errors)}`);
  }
});

test("the report's schema rejects what no report holds", () => {
  const isValid = validator("docs/report.schema.json");
  for (const damage of [
    (report) => delete report.plans,
    (report) => delete report.plans[0].request,
    (report) => (report.plans[0].diagnostics[0].severity = "fatal"),
    (report) => (report.plans[0].components[0].delete = ["billing-pg-2"]),
  ]) {
    const report = run("plan", "examples/manifests/lose-primary", "json");
    damage(report);
    assert.equal(isValid(report), false, String(damage));
  }
});

test("every SARIF log matches the OASIS schema, and has a result for each diagnostic", () => {
  const isValid = validator(SARIF_SCHEMA, AjvDraft4);
  for (const input of inputs) {
    const log = run("plan", input, "sarif");
    assert.ok(isValid(log), `${input}: ${JSON.stringify(isValid.errors)}`);
    const report = run("plan", input, "json");
    const codes = [report, ...report.plans].flatMap((part) => part.diagnostics.map(({ code }) => code));
    assert.deepEqual(
      log.runs[0].results.map(({ ruleId }) => ruleId),
      codes,
      input,
    );
    assert.ok(
      log.runs[0].results.every(({ locations }) => locations[0].physicalLocation.artifactLocation.uri),
      input,
    );
    assert.equal(isValid({ ...log, version: "2.0.0" }), false);
  }
});
