// The steps of the GitHub Action and of the GitLab job, run against a loopback forge.
import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { after, test } from "node:test";
import { parse } from "yaml";
import { PODPLAN_BIN, ROOT } from "../../sandbox/index.ts";
import { SOMEONE, TOKEN, startForge } from "./forge.ts";
import { Repository } from "./repository.ts";

const read = (...path) => readFileSync(join(...path), "utf8");
const action = parse(read(ROOT, "action.yml"));
const gitlab = parse(read(ROOT, "examples/ci/gitlab-ci.yml")).podplan;
const repository = new Repository();
after(() => repository.remove());

const RENDER = "kustomize build overlays/prod";
const replicas = (count) => ({ "overlays/prod/kustomization.yaml": ["value: 3", `value: ${count}`] });
const bash = (script, cwd, env) =>
  new Promise((resolve) => {
    execFile("bash", ["-eo", "pipefail", "-c", script], { cwd, env }, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, log: stdout + stderr }),
    );
  });

/** Does what a runner does with a composite action, in a checkout of one commit. The cache is always cold. */
async function onGitHub(forge, inputs = {}, { PATH } = repository.env) {
  const temp = mkdtempSync(join(repository.home, "runner-"));
  const cwd = join(temp, "checkout");
  repository.git("clone", "-q", "--depth=1", `file://${repository.cwd}`, cwd);
  const context = { github: { token: TOKEN, event: { pull_request: { number: 7, base: { ref: "main" } } } }, steps: {}, inputs: {} };
  const term = (text) => /^'(.*)'$/.exec(text)?.[1] ?? text.split(".").reduce((value, key) => value?.[key], context) ?? "";
  const holds = (text) => text.split(" == ").map(term).reduce((one, other) => one === other);
  const evaluate = (text) => text.split(" || ").map((part) => part.split(" && ").map(holds).reduce((a, b) => a && b)).find(Boolean) ?? "";
  const filled = (text = "") => text.replaceAll(/\$\{\{ (.*?) \}\}/g, (_, expression) => evaluate(expression));
  for (const [name, input] of Object.entries(action.inputs)) context.inputs[name] = { render: RENDER, ...inputs }[name] ?? filled(input.default);

  const files = { GITHUB_OUTPUT: join(temp, "output"), GITHUB_PATH: join(temp, "path"), GITHUB_STEP_SUMMARY: join(temp, "summary") };
  Object.values(files).forEach((file) => writeFileSync(file, ""));
  const runner = { GITHUB_ACTION_PATH: ROOT, GITHUB_API_URL: forge.url, GITHUB_REPOSITORY: "team/repo", RUNNER_TEMP: temp, RUNNER_OS: "Linux", RUNNER_ARCH: "X64" };
  const job = { status: 0, log: "", context };
  for (const step of action.runs.steps.filter(({ run }) => run)) {
    if (job.status !== 0 || (step.if && !evaluate(step.if))) continue;
    const own = Object.fromEntries(Object.entries(step.env ?? {}).map(([name, value]) => [name, filled(value)]));
    const path = read(files.GITHUB_PATH).replaceAll("\n", ":") + PATH;
    const { status, log } = await bash(filled(step.run), cwd, { ...repository.env, ...runner, ...files, ...own, PATH: path });
    Object.assign(job, { status, log: job.log + log });
    context.steps[step.id] = { outputs: Object.fromEntries(read(files.GITHUB_OUTPUT).split("\n").map((line) => line.split("="))) };
  }
  return { ...job, summary: read(files.GITHUB_STEP_SUMMARY) };
}

const onGitLab = (forge, { deny = "warnings", render = RENDER } = {}) =>
  bash(gitlab.script.join("\n"), repository.cwd, {
    ...repository.env,
    ...gitlab.variables,
    PODPLAN_RENDER: render,
    PODPLAN_TOKEN: TOKEN,
    CI_API_V4_URL: forge.url,
    CI_JOB_NAME_SLUG: "podplan",
    CI_MERGE_REQUEST_PROJECT_ID: "3",
    CI_MERGE_REQUEST_IID: "7",
    CI_MERGE_REQUEST_DIFF_BASE_SHA: repository.git("merge-base", "main", "HEAD"),
    CI_MERGE_REQUEST_LABELS: deny ? "bug" : "bug,podplan-accepted",
  });

for (const [name, run] of Object.entries({ GitHub: onGitHub, GitLab: onGitLab })) {
  test(`${name} keeps one comment up to date, and fails on a hazard`, async (t) => {
    const planted = { body: "<!-- podplan: podplan -->\nLooks fine.", ...SOMEONE };
    const forge = await startForge(t, Array.from({ length: 150 }, (_, index) => ({ id: index + 1, ...planted })));
    const push = async (changes, inputs) => {
      repository.branch(changes);
      const { status, log } = await run(forge, inputs);
      assert.ok(!log.includes(TOKEN) && !log.includes("could not be written"), log);
      return [status, ...forge.own().map(({ body }) => body.split("\n")[1])];
    };
    assert.deepEqual(await push({ "README.md": "Words" }), [0]);
    assert.deepEqual(await push(replicas(2)), [1, "### ❌ 1 change: 1 denied."]);
    assert.match(forge.own()[0].body, /\| `prod\/shop` \| `replicas` \| 1 deleted \| 1 deleted \| `deletes-volumes` \|/);
    assert.deepEqual(await push(replicas(2), { deny: "" }), [0, "### ⚠️ 1 change: 1 accepted with warnings."]);
    assert.deepEqual(await push({ "base/shop.yaml": null }), [2, "### ❌ The two sides could not be compared."]);
    const unchanged = "### ✅ No Cluster is created, edited or deleted. 1 Cluster is unchanged.";
    assert.deepEqual(await push({ "README.md": "Words" }, { render: `! env | grep ${TOKEN.slice(0, -1)}[n] && ${RENDER}` }), [0, unchanged]);
    assert.ok(forge.comments.slice(0, 150).every(({ body }) => body === planted.body));
  });

  test(`${name} gives its verdict where it may not comment`, async (t) => {
    const forge = Object.assign(await startForge(t), { isReadOnly: true });
    for (const [count, expected] of [[4, 0], [2, 1]]) {
      repository.branch(replicas(count));
      const { status, log } = await run(forge);
      assert.equal(status, expected, log);
      assert.match(log, /The comment could not be written/);
    }
  });
}

test("the action annotates plain files, sums up, and keeps each named check apart", async (t) => {
  const forge = await startForge(t);
  repository.branch({ "clusters/shop.yaml": ["replicas: 3", "replicas: 2"], "more $(files)/empty.yaml": "" });
  const plain = { render: "", paths: "clusters\n  more $(files)\n", deny: "deletes-leader, deletes-volumes", flags: "-n\n prod", name: "a --> b" };
  const { status, log, summary } = await onGitHub(forge, plain);
  assert.equal(status, 1, log);
  assert.match(log, /^::error file=clusters\/shop.yaml,line=11,.*title=deletes-volumes::/m);
  assert.match(summary, /`prod\/shop`/);
  await onGitHub(forge, { base: "nope" });
  await onGitHub(forge, { ...plain, name: "silent", comment: "false" });
  assert.deepEqual(forge.own().map(({ body }) => body.split("\n", 2)), [
    ["<!-- podplan: a%20--%3E%20b -->", "### ❌ 1 change: 1 denied."],
    ["<!-- podplan: podplan -->", "### ❌ podplan could not run. The job's log says why."],
  ]);
});

const withoutPodplan = process.env.PATH.split(":").filter((folder) => !existsSync(join(folder, "podplan")));

test("the action installs podplan from its own source if the runner has none", async (t) => {
  const bin = mkdtempSync(join(repository.home, "bin-"));
  // Compiling is the install tests' to check.
  const cargo = `#!/bin/bash\n[ "$1 $3 $4" = "install --path ." ] && [ -f Cargo.lock ] && mkdir -p "$6/bin" && ln -s "$PODPLAN" "$6/bin"\n`;
  writeFileSync(join(bin, "cargo"), cargo.replace("$PODPLAN", PODPLAN_BIN), { mode: 0o755 });
  repository.branch(replicas(4));
  const { status, log, summary, context } = await onGitHub(await startForge(t), {}, { PATH: [bin, ...withoutPodplan].join(":") });
  assert.equal(status, 0, log);
  assert.match(context.steps.find.outputs.key, /^podplan-Linux-X64-[0-9a-f]{40}$/);
  assert.match(summary, /^\+ shop-pg-3 /m);
});

test("the action takes podplan from an archive instead, unless that is missing or has another sum", async (t) => {
  cpSync(PODPLAN_BIN, join(repository.home, "podplan-release/podplan"));
  const archive = execFileSync("tar", ["-czf", "-", "podplan-release"], { cwd: repository.home, maxBuffer: Infinity });
  const server = createServer(({ url }, response) => (url === "/podplan.tar.gz" ? response.end(archive) : response.writeHead(404).end()));
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  const [forge, sum] = [await startForge(t), createHash("sha256").update(archive).digest("hex")];
  const job = (name, sha256) => onGitHub(forge, { archive: `http://127.0.0.1:${server.address().port}/${name}`, sha256 }, { PATH: withoutPodplan.join(":") });

  repository.branch(replicas(4));
  for (const sha256 of ["", sum, ` ${sum.toUpperCase()}\n`]) {
    const { status, log, summary, context } = await job("podplan.tar.gz", sha256);
    assert.deepEqual([status, context.steps.find.outputs.key], [0, undefined], log);
    assert.match(summary, /^\+ shop-pg-3 /m);
  }
  for (const [name, sha256, cause] of [["podplan.tar.gz", "0".repeat(64), `SHA-256 is ${sum}`], ["gone.tar.gz", "", "404"]]) {
    const { status, log, summary } = await job(name, sha256);
    assert.ok(status !== 0 && log.includes(cause) && summary === "", log);
  }
});

test("actionlint passes the workflows and the action, and shellcheck their scripts", () => {
  const cwd = mkdtempSync(join(repository.home, "lint-"));
  mkdirSync(join(cwd, ".github/workflows"), { recursive: true });
  execFileSync("git", ["init", "-q"], { cwd });
  cpSync(join(ROOT, "action.yml"), join(cwd, "action.yml"));
  const workflow = read(ROOT, "examples/ci/github-actions.yml");
  // actionlint reads only the inputs and outputs of an action, so its steps are checked as a workflow's.
  const inputs = Object.fromEntries(Object.keys(action.inputs).map((name) => [name, { type: "string" }]));
  const job = (steps) => ({ "runs-on": "ubuntu-latest", steps });
  const workflows = {
    release: read(ROOT, ".github/workflows/release.yml"),
    example: workflow,
    local: workflow.replace("OWNER/podplan@COMMIT", "./"),
    steps: JSON.stringify({ on: { workflow_call: { inputs } }, jobs: { action: job(action.runs.steps), gitlab: job([{ run: gitlab.script.join("\n") }]) } }),
  };
  for (const [name, text] of Object.entries(workflows)) writeFileSync(join(cwd, `.github/workflows/${name}.yml`), text);
  execFileSync("actionlint", { cwd, stdio: "inherit" });
  const scripts = readdirSync(join(ROOT, "action")).map((name) => `action/${name}`);
  execFileSync("shellcheck", [...scripts, "examples/ci/plan-changes.sh"], { cwd: ROOT, stdio: "inherit" });
});
