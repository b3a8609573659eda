// `podplan validate` against the dry run of a real API server, with the CRDs of each release.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { parse, parseAllDocuments } from "yaml";
import { PODPLAN_BIN, Sandbox, kubeBlocksCrds } from "../../sandbox/index.ts";
import { COMBINATIONS, casesOf, metadataCases } from "./validate-cases.ts";

const FOLDERS = { 0.7: "crds-0.7", 0.9: "crds-0.9", "1.0": "crds-1.0", main: "crds" };
const PARALLEL_REQUESTS = 4;
const skip = !kubeBlocksCrds() && "../shared is absent";

function crdFiles(release) {
  const folder = kubeBlocksCrds(FOLDERS[release]);
  return readdirSync(folder)
    .filter((name) => /_(clusters|opsrequests)\.yaml$/.test(name))
    .map((name) => join(folder, name));
}

/** Mutations of both kinds of a release, as `{title, object, old}`. */
function mutated(release) {
  return crdFiles(release).flatMap((file) => {
    const { group, names, versions } = parse(readFileSync(file, "utf8")).spec;
    const version = versions.find(({ storage }) => storage);
    const schema = version.schema.openAPIV3Schema.properties.spec;
    const combinations = COMBINATIONS[names.kind].map((spec) => ({ title: JSON.stringify(spec), spec }));
    // These bring their own names, which must not meet again as updates of one another.
    const metadata = release === "0.7" || names.kind !== "Cluster" ? [] : metadataCases(schema);
    return [...casesOf(schema), ...metadata, ...combinations].map((each, index) => {
      const object = (spec) => ({
        apiVersion: `${group}/${version.name}`,
        kind: names.kind,
        metadata: { name: `case-${release}-${index}`, ...each.metadata },
        spec,
      });
      return { title: `${names.kind} ${each.title}`, object: object(each.spec), old: each.old && object(each.old) };
    });
  });
}

/** KubeBlocks' published manifests of one generation of the API. */
function published(isLegacy) {
  const folder = join(kubeBlocksCrds(), "../examples");
  return readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(".yaml"))
    .flatMap((title) => {
      const documents = parseAllDocuments(readFileSync(join(folder, title), "utf8"), { uniqueKeys: false, version: "1.1" });
      return documents.map((document) => ({ title, object: document.toJS(), isPublished: true }));
    })
    .filter(({ object }) => ["Cluster", "OpsRequest"].includes(object?.kind))
    .filter(({ object }) => (object.apiVersion === "apps.kubeblocks.io/v1alpha1") === isLegacy)
    .map((each, index) => ({ ...each, object: { ...each.object, metadata: { name: `published-${index}` } } }));
}

/** The reply to each case; none if it is skipped, or an update whose old object the server refuses. */
async function askServer(release, cases) {
  const sandbox = await Sandbox.start({ crds: "none" });
  try {
    for (const file of crdFiles(release)) await sandbox.installCrds(file);
    const { client } = sandbox;
    const dryRun = { dryRun: "All" };
    // A busy server times requests out, which is no verdict.
    const send = async (method, path, options, tries = 5) => {
      const reply = await client.request(method, path, options);
      const isBusy = reply.status === 429 || reply.status >= 500;
      return isBusy && tries > 1 ? send(method, path, options, tries - 1) : reply;
    };
    const ask = async ({ object, old, skippedBy }) => {
      if (skippedBy === release) return undefined;
      const path = await client.path(object, "default");
      if (!old) return send("POST", path, { body: object, query: dryRun });
      const ownPath = `${path}/${old.metadata.name}`;
      const created = await send("POST", path, { body: old });
      if (created.status === 422) return undefined;
      const stored = created.status === 201 ? created : await send("GET", ownPath);
      return send("PUT", ownPath, { body: { ...object, metadata: stored.body.metadata }, query: dryRun });
    };
    const replies = [];
    const waiting = cases.entries();
    const work = async () => {
      for (const [index, each] of waiting) replies[index] = await ask(each);
    };
    await Promise.all(Array.from({ length: PARALLEL_REQUESTS }, work));
    for (const reply of replies.filter(Boolean)) assert.ok([200, 201, 400, 422].includes(reply.status), reply.body.message);
    return replies;
  } finally {
    await sandbox.stop();
  }
}

/** podplan's verdict on each case, with its diagnostics. */
async function askPodplan(cases, flags) {
  const items = cases.flatMap(({ object, old }) => (old ? [old, object] : [object]));
  const args = ["validate", "-f", "-", "-o", "json", "--defaults", ...flags];
  const printed = await new Promise((resolve) => {
    execFile(PODPLAN_BIN, args, { maxBuffer: 2 ** 29 }, (_, stdout) => resolve(stdout)).stdin.end(
      JSON.stringify({ kind: "List", items }),
    );
  });
  const { objects, diagnostics } = JSON.parse(printed);
  assert.equal(objects.length, items.length);
  let next = 0;
  return cases.map(({ old }) => {
    next += old ? 2 : 1;
    const verdict = objects[next - 1];
    return { ...verdict, diagnostics: verdict.findings.map((index) => diagnostics[index]) };
  });
}

const isAccepted = (reply) => reply.status < 300;
const withoutNulls = (value) => JSON.parse(JSON.stringify(value ?? {}, (_, each) => each ?? undefined));
const said = (verdict) => verdict.diagnostics.map(({ message }) => message).join("; ");

function disagreement(each, reply, verdict) {
  if (isAccepted(reply) !== verdict.admitted) return `the server: ${reply.body.message ?? "stored"}; podplan: ${said(verdict)}`;
  if (!verdict.admitted) return verdict.ok && "refused, yet ok";
  if (each.isPublished && !verdict.ok) return `published, yet refused: ${said(verdict)}`;
  const unknown = verdict.diagnostics.filter(({ code }) => code === "unknown-field");
  const dropped = reply.warnings.filter((warning) => warning.includes("unknown field"));
  // Where a CRD keeps any field, podplan still warns of one that nothing reads.
  const isKept = ({ path }) => path.match(/\w+/g).reduce((value, key) => value?.[key], reply.body) !== undefined;
  if (unknown.filter((field) => !isKept(field)).length !== dropped.length) {
    return `the server: ${dropped.join("; ")}; podplan: ${said(verdict)}`;
  }
  const [theirs, ours] = [reply.body.spec, verdict.withDefaults.spec].map(withoutNulls);
  return unknown.length === 0 && !isDeepStrictEqual(theirs, ours) && `defaults: ${JSON.stringify([theirs, ours])}`;
}

function assertAgreement(context, cases, replies, judge) {
  const asked = cases.map((each, index) => ({ each, index })).filter(({ index }) => replies[index]);
  const faults = asked.flatMap(({ each, index }) => {
    const fault = judge(each, index);
    return fault ? [`${each.title}: ${fault.slice(0, 600)}`] : [];
  });
  assert.equal(faults.slice(0, 30).join("\n"), "");
  const count = (isUpdate, accepted) =>
    asked.filter(({ each, index }) => Boolean(each.old) === isUpdate && isAccepted(replies[index]) === accepted).length;
  const counts = [count(false, true), count(false, false), count(true, true), count(true, false)];
  context.diagnostic(`creates stored and refused, then updates: ${counts.join(", ")}`);
  assert.ok(counts.every((each) => each >= 20), "every kind of verdict is exercised");
}

for (const release of ["1.0", "main"]) {
  test(`verdicts, unknown fields and defaults are those of the API server for KubeBlocks ${release}`, { skip }, async (context) => {
    // 1.0 shares most rules with `main`, so it is asked about a share of the creates only.
    const own = mutated(release).filter(({ old }, index) => release === "main" || old || index % 3 === 0);
    const cases = [...own, ...published(false)];
    const [replies, verdicts, assumed] = await Promise.all([
      askServer(release, cases),
      askPodplan(cases, ["--release", release]),
      askPodplan(cases, []),
    ]);
    assertAgreement(context, cases, replies, (each, index) => {
      const isWronglyRefused = isAccepted(replies[index]) && replies[index].warnings.length === 0 && !assumed[index].admitted;
      return (
        disagreement(each, replies[index], verdicts[index]) ||
        (isWronglyRefused && `refused without --release: ${said(assumed[index])}`)
      );
    });
  });
}

test("the older API", { skip }, async (context) => {
  // 0.7 lacks most of 0.9's fields, so it is asked about a share of those cases only.
  const ofNewer = mutated("0.9").map((each, index) => ({ ...each, skippedBy: index % 5 > 0 && "0.7" }));
  const cases = [...mutated("0.7"), ...ofNewer, ...published(true)];
  const replies = {};
  for (const release of ["0.7", "0.9"]) {
    await context.test(`--release ${release} gives the verdicts of that release`, async (inner) => {
      replies[release] = await askServer(release, cases);
      const verdicts = await askPodplan(cases, ["--release", release]);
      assertAgreement(inner, cases, replies[release], (each, index) =>
        disagreement(each, replies[release][index], verdicts[index]),
      );
    });
  }
  await context.test("what both refuse is an error, and what one refuses is a warning", async (inner) => {
    const verdicts = await askPodplan(cases, []);
    const ofBoth = replies["0.7"].map((reply, index) => replies["0.9"][index] && reply);
    assertAgreement(inner, cases, ofBoth, (_, index) => {
      const refusals = ["0.7", "0.9"].filter((release) => !isAccepted(replies[release][index])).length;
      const { ok, diagnostics } = verdicts[index];
      const warns = diagnostics.some(({ code }) => code === "release-dependent");
      const agrees = refusals === 2 ? !ok : ok && warns === (refusals === 1);
      return !agrees && `${refusals} refuse it; podplan: ${said(verdicts[index])}`;
    });
  });
});
