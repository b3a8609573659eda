// The page against the command's JSON, for every example and every recording.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { formatQuantity, plan } from "podplan";
import { vectors } from "../package/native.ts";
import { folderWith, PODPLAN_BIN, ROOT } from "../package/support.ts";
import { readPanels } from "./panels.ts";
import { example, EXAMPLES } from "./site.ts";
import { pageTest } from "./support.ts";

const BATCH = 50;
const cwd = folderWith({});

function* cases() {
  for (const id of Object.keys(EXAMPLES)) yield { id, ...example(id), release: "", deleted: id === "deleted-cluster" && "trial" };
  for (const file of readdirSync(join(ROOT, "tests/data/recordings"))) {
    for (const { id, release, kind, state, change } of vectors(`recordings/${file.replace(".jsonl.gz", "")}`)) {
      const deleted = kind === "delete" && change.metadata.name;
      const text = state.map((object) => JSON.stringify(object)).join("\n---\n");
      yield { id, release, state: text, change: deleted ? "" : JSON.stringify(change), deleted };
    }
  }
}

async function commandOn(batch) {
  const reports = [];
  for (const { state, change, release, deleted } of batch) {
    writeFileSync(join(cwd, "state.yaml"), state);
    writeFileSync(join(cwd, "change.yaml"), change);
    const args = ["plan", "-o", "json", "-f", "state.yaml", ...(deleted ? ["--delete", deleted] : ["-f", "change.yaml"])];
    if (release) args.push("--release", release);
    const output = await new Promise((done) => execFile(resolve(PODPLAN_BIN), args, { cwd }, (_, stdout) => done(stdout)));
    reports.push(JSON.parse(output));
  }
  return reports;
}

const listIn = ({ components }, select) => components.flatMap(select);
const namesIn = (planned, list) => listIn(planned, (each) => each[list].map(({ name }) => name)).sort();
const comeAndGo = (come, go) => [come > 0 && `+${come}`, go > 0 && `−${go}`].filter(Boolean).join(" ");
const signed = (quantity) => (quantity === "0" ? "±0" : `+${formatQuantity(quantity)}`.replace("+-", "−"));

function assertBar({ verdict, figures }, { plans: [{ ok, totals, diagnostics }], diagnostics: own }) {
  const hazards = [...own, ...diagnostics].filter(({ severity }) => severity === "warning").length;
  assert.equal(verdict.replace(/s$/, ""), ok ? `Accepted${hazards > 0 ? `, with ${hazards} hazard` : ""}` : "Refused");
  const { Pods, ...others } = figures;
  const [, before, after, moves] = /^(\d+) → (\d+)(.*)$/.exec(Pods);
  assert.deepEqual([after - before, moves], [totals.podsCreated - totals.podsDeleted, comeAndGo(totals.podsCreated, totals.podsDeleted)]);
  assert.deepEqual(others, {
    ...(totals.podsRestarted > 0 && { Restarts: String(totals.podsRestarted) }),
    Disks: (comeAndGo(totals.volumesCreated, totals.volumesDeleted) || "±0") + (totals.volumesResized > 0 ? `${totals.volumesResized} resized` : ""),
    CPU: signed(totals.capacity.cpu),
    Memory: signed(totals.capacity.memory),
    Storage: signed(totals.capacity.storage),
  });
}

const CLAIMS = { delete: "deleted", keep: "retained", reuse: "reused", resize: "resized", create: "created" };
const sizeOf = ({ size, from, to }) => (to ? [from, to] : size ? [size] : []).map((each) => formatQuantity(each)).join(" → ");

function assertTiles(tiles, planned) {
  const named = new Map(tiles.filter((tile) => !tile.includes("???")).map((tile) => [tile.split(", ")[0], tile]));
  for (const [list, fate] of Object.entries({ create: "created", delete: "deleted", restart: "restarted" })) {
    const drawn = [...named].filter(([, tile]) => tile.split(", ")[1] === fate).map(([name]) => name);
    assert.deepEqual({ [fate]: drawn.sort() }, { [fate]: namesIn(planned, list) });
  }
  for (const { name, wave } of listIn(planned, ({ restart }) => restart)) assert.match(named.get(name), RegExp(`, wave ${wave}\\b`));
  const goes = new Set(namesIn(planned, "delete"));
  for (const claim of listIn(planned, ({ volumes }) => volumes.delete).filter(({ pod }) => goes.has(pod)))
    assert.match(named.get(claim.pod), RegExp(`disk ${sizeOf(claim)} deleted|deleted \\+\\d`));
}

function assertLists({ disks, fields, backups }, planned) {
  const claims = Object.entries(CLAIMS).flatMap(([list, word]) =>
    listIn(planned, ({ volumes }) => volumes[list]).map((claim) => [claim.name, sizeOf(claim), word].filter(Boolean).join(" ")),
  );
  assert.deepEqual(disks.filter((line) => !line.includes("unnamed")), claims);
  const count = (word) => disks.filter((line) => line.endsWith(word)).reduce((sum, line) => sum + (line.includes("unnamed") ? parseInt(line) : 1), 0);
  const { volumesCreated, volumesDeleted, volumesKept, volumesResized } = planned.totals;
  assert.deepEqual(["created", "deleted", "retained", "resized"].map(count), [volumesCreated, volumesDeleted, volumesKept, volumesResized]);
  assert.deepEqual(fields.map((line) => line.split(" ")[0]), planned.changed.filter(({ effect }) => effect !== "scale").map(({ path }) => path));
  assert.deepEqual(backups, [...planned.backups.delete.map((name) => `${name} deleted`), ...planned.backups.keep.map((name) => `${name} kept`)]);
}

/** Whatever is offered, when planned in the change's place, moves the same pods and deletes the same disks. */
function assertExport(exported, planned, { state, change, release }) {
  if (!planned.ok || planned.kind === "delete") return assert.deepEqual(Object.values(exported), [null, null]);
  if (planned.kind !== "edit") assert.equal(exported.Request, change);
  const effectOf = (each) => [...["create", "delete", "restart"].map((list) => namesIn(each, list)), each.totals.volumesDeleted];
  for (const text of [exported["Cluster patch"], planned.kind === "edit" && exported.Request].filter(Boolean))
    assert.deepEqual(effectOf(plan([state, text], { release: release || undefined }).plans[0]), effectOf(planned), text);
}

function faultIn(each, reading, report) {
  const [[planned], [tab]] = [report.plans, reading.tabs];
  const found = [report, ...report.plans].flatMap(({ diagnostics }) => diagnostics);
  try {
    assert.equal(report.plans.length, 1);
    assert.deepEqual(reading.findings.toSorted(), found.map(({ code }) => code).sort());
    assertBar(reading, report);
    assertTiles(tab.tiles, planned);
    assertLists(tab, planned);
    assertExport(tab.exported, planned, each);
    return [];
  } catch (error) {
    return [`${each.id}: ${error.message}`];
  }
}

pageTest("tiles, bar, lists and export agree with the command for every example and recording", async ({ page }) => {
  // tsx names functions through a helper, which the page lacks.
  await page.evaluate("globalThis.__name = (named) => named");
  const [all, faults] = [[...cases()], []];
  assert.ok(all.length > 2600);
  const read = (start) => page.evaluate(readPanels, all.slice(start, start + BATCH));
  // The page reads the next batch while this one is checked.
  for (let start = 0, next = read(0); start < all.length; start += BATCH) {
    const readings = await next;
    next = start + BATCH < all.length && read(start + BATCH);
    const batch = all.slice(start, start + BATCH);
    const reports = await commandOn(batch);
    faults.push(...batch.flatMap((each, index) => faultIn(each, readings[index], reports[index])));
  }
  assert.ok(faults.length === 0, `${faults.length} disagree:\n${faults.slice(0, 20).join("\n")}`);
});
