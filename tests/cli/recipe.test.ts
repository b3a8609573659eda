import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { parse } from "yaml";
import { PODPLAN_BIN, ROOT } from "../../sandbox/index.ts";

const read = (path) => readFileSync(join(ROOT, "examples", path), "utf8");
const job = parse(read("ci/github-actions.yml")).jobs.plan;
const cluster = read("manifests/lose-primary/1-state.yaml");

/** Runs the workflow's last two steps on a branch that writes these files, with a `gh` that prints. */
function runOnBranch(context, files, base: object = { "clusters/prod/billing db.yaml": cluster }) {
  const cwd = mkdtempSync(join(tmpdir(), "podplan-recipe-"));
  context.after(() => rmSync(cwd, { recursive: true }));
  const env = {
    PATH: `${cwd}/bin:${dirname(PODPLAN_BIN)}:${process.env.PATH}`,
    GIT_CONFIG_GLOBAL: "/dev/null",
    GITHUB_STEP_SUMMARY: join(cwd, "summary.md"),
    ...job.env,
    BASE: "main",
  };
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args], { cwd, env });
  const commit = (written) => {
    for (const [path, text] of Object.entries(written)) {
      mkdirSync(dirname(join(cwd, path)), { recursive: true });
      writeFileSync(join(cwd, path), text, { mode: 0o755 });
    }
    git("add", ".");
    git("commit", "-m", "Change");
  };
  git("init", "-b", "main");
  cpSync(join(ROOT, "examples/ci"), join(cwd, "ci"), { recursive: true });
  commit({ ...base, "bin/gh": "#!/bin/sh\ncat plan.md\n" });
  git("switch", "-qc", "change");
  commit(files);
  const [comment, annotate] = job.steps
    .slice(-2)
    .map((step) => spawnSync("bash", ["-ec", step.run], { cwd, env, encoding: "utf8" }));
  assert.equal(comment.status, 0, comment.stderr);
  assert.doesNotMatch(readdirSync(cwd).join(), /base-/);
  return { comment: comment.stdout, annotations: annotate.stdout, status: annotate.status };
}

test("an edit of a Cluster is planned against the base branch", (context) => {
  const { comment, status } = runOnBranch(context, {
    "clusters/prod/billing db.yaml": cluster.replace("replicas: 3", "replicas: 4"),
  });
  assert.match(comment, /^\+ billing-pg-3 /m);
  assert.match(comment, /Present state: `base-[0-9a-f]+\/clusters\/prod\/billing db.yaml:2`/);
  assert.equal(status, 0);
});

test("a request with a denied hazard is commented on, annotated and fails", (context) => {
  const { comment, annotations, status } = runOnBranch(context, {
    "requests/shrink.yaml": read("manifests/lose-primary/2-change.yaml"),
  });
  assert.match(comment, /Denied by policy/);
  assert.match(annotations, /^::error file=requests\/shrink.yaml,.*title=deletes-leader::/m);
  assert.equal(status, 1);
});

test("a branch that scales nothing passes", (context) => {
  const added = runOnBranch(context, { "clusters/shop.yaml": read("manifests/scale-out/1-state.yaml") });
  assert.deepEqual(added, { comment: "", annotations: "", status: 0 });
  const withPolicy = (policy) =>
    runOnBranch(context, {
      "clusters/prod/billing db.yaml": cluster.replace("terminationPolicy: Delete", `terminationPolicy: ${policy}`),
    });
  const [safer, weaker] = ["DoNotTerminate", "WipeOut"].map(withPolicy);
  assert.deepEqual([safer.status, weaker.status], [0, 0]);
  assert.doesNotMatch(safer.annotations, /^::(error|warning)/m);
  assert.match(weaker.annotations, /^::warning .*title=weakens-protection/m);
});

test("the pull request that adds the first Cluster passes", (context) => {
  const first = { "clusters/shop.yaml": read("manifests/scale-out/1-state.yaml") };
  assert.equal(runOnBranch(context, first, {}).status, 0);
  const scaled = { ...first, "requests/grow.yaml": read("manifests/scale-out/2-change.yaml") };
  for (const base of [{}, { "clusters/.gitkeep": "" }]) {
    const { comment, status } = runOnBranch(context, scaled, base);
    assert.match(comment, /^\+ shop-mysql-3 /m);
    assert.equal(status, 0);
  }
});
