// What running KubeBlocks managers did, against the plans of the WebAssembly build.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { plan } from "podplan";
import { vectors } from "./native.ts";
import { ROOT } from "./support.ts";

const stems = (folder, ending) =>
  readdirSync(join(ROOT, "tests/data", folder)).flatMap((name) => (name.endsWith(ending) ? [`${folder}/${name.slice(0, -ending.length)}`] : []));
const namesIn = ({ components }, select) => components.flatMap(select).map(({ name }) => name);

function planOf({ release, kind, state, change }) {
  const report = kind === "delete" ? plan(state, { release, delete: change.metadata.name }) : plan([...state, change], { release });
  return report.plans.at(-1);
}

function assertAgrees({ id, kind, observed, ordered }, planned) {
  if (!observed.stored || observed.request === "Failed") return assert.ok(!planned.ok, `${id} failed, and is accepted`);
  const mayHang = planned.diagnostics.some(({ code }) => code === "may-never-finish");
  // A stopped component takes an edit up only when it is started, which is no hang.
  const isPutOff = kind === "edit" && observed.cluster === "Stopped";
  if (!observed.cameToRest && !isPutOff) return assert.ok(!planned.ok || mayHang, `${id} hung, with no warning`);

  const { pods, claims } = observed;
  const inOrder = (names) => (ordered ? names : names.toSorted());
  const restarted = (how) => namesIn(planned, ({ restart }) => restart.filter((pod) => pod.how === how));
  const sorted = (select) => namesIn(planned, select).sort();
  const pairs = {
    ok: [planned.ok, true],
    created: [sorted((each) => each.create), pods.created.toSorted()],
    deleted: [sorted((each) => each.delete), pods.deleted.toSorted()],
    recreated: [restarted("recreate"), pods.recreated].map(inOrder),
    newImage: [restarted("in-place"), pods.newImageInPlace].map(inOrder),
    // A claim that was made again under its name is recorded only as deleted.
    newClaims: [sorted((each) => each.volumes.create), claims.created.toSorted()].map((names) => names.filter((name) => !claims.deleted.includes(name))),
    deletedClaims: [sorted((each) => each.volumes.delete), claims.deleted.toSorted()],
    resized: [Object.fromEntries(planned.components.flatMap((each) => each.volumes.resize).map(({ name, to }) => [name, to])), claims.resized],
  };
  for (const [list, [said, seen]] of Object.entries(pairs)) assert.deepEqual({ id, [list]: said }, { id, [list]: seen });
}

for (const file of stems("recordings", ".jsonl.gz")) {
  test(`every change in ${file} agrees with its plan`, () => {
    const recordings = vectors(file);
    assert.ok(recordings.length > 0);
    for (const recording of recordings) assertAgrees(recording, planOf(recording));
  });
}

test("every case meets its expectation", () => {
  const cases = stems("cases", ".yaml");
  assert.ok(cases.length >= 14);
  for (const name of cases) {
    const read = (ending) => readFileSync(join(ROOT, "tests/data", name + ending), "utf8");
    const { release, codes, ...expected } = JSON.parse(read(".expect.json"));
    const report = plan(read(".yaml"), { release });
    const sorted = (select) => namesIn(report.plans.at(-1), select).sort();
    const found = {
      ok: report.ok,
      create: sorted((each) => each.create),
      delete: sorted((each) => each.delete),
      disksDeleted: sorted((each) => each.volumes.delete),
    };
    assert.deepEqual({ name, ...found }, { name, ...found, ...expected });
    if (!codes) continue;
    const said = [report, ...report.plans].flatMap(({ diagnostics }) => diagnostics).filter(({ severity }) => severity !== "note").map(({ code }) => code);
    // The codes listed are the least expected; none listed means none at all.
    assert.deepEqual({ name, codes: codes.length > 0 ? codes.filter((code) => said.includes(code)) : said }, { name, codes });
  }
});
