// examples/ci/plan-changes.sh, on a branch.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT } from "../../sandbox/index.ts";
import { Repository } from "./repository.ts";

const read = (path) => readFileSync(join(ROOT, "examples", path), "utf8");
const cluster = read("manifests/lose-primary/1-state.yaml");
const POLICY = ["--deny", "deletes-leader,loses-quorum,may-never-finish,unknown-offline-instance"];

function runOnBranch(context, files, base: object = { "clusters/prod/billing db.yaml": cluster }) {
  const repository = new Repository({ ...base, "README.md": "" });
  context.after(() => repository.remove());
  repository.branch(files);
  const [comment, annotate] = ["markdown", "github"].map((format) =>
    spawnSync(join(ROOT, "examples/ci/plan-changes.sh"), ["main", ...POLICY, "-o", format], { ...repository, encoding: "utf8" }),
  );
  assert.equal(comment.status, annotate.status, comment.stderr);
  assert.doesNotMatch(readdirSync(repository.cwd).join(), /base-/);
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
