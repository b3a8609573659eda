// Pull requests, rendered by the real helm and kustomize.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { after, test } from "node:test";
import { Repository } from "./repository.ts";

const repository = new Repository();
after(() => repository.remove());

const HELM = ["--render", "helm template shop chart"];
const KUSTOMIZE = ["--render", "kustomize build overlays/prod", "--render", "kustomize build overlays/staging"];
const [VALUES, BASE, PROD] = ["chart/values.yaml", "base/shop.yaml", "overlays/prod/kustomization.yaml"];
const COUNTS = { podsCreated: "+", podsDeleted: "-", podsRestarted: "~", volumesDeleted: "disks -", volumesResized: "disks ~" };

function check(changes, flags) {
  repository.branch(changes);
  const args = ["diff", "--base", "main", "--deny", "warnings", "-o", "json", ...flags];
  const { status, stdout, stderr } = spawnSync("podplan", args, { ...repository, encoding: "utf8" });
  assert.equal(repository.git("status", "--porcelain", "--ignored"), "");
  assert.notEqual(stdout, "", stderr);
  return { status, ...JSON.parse(stdout) };
}

function line({ kind, namespace, cluster, renamedTo, totals, diagnostics }) {
  const counts = Object.entries(COUNTS).filter(([key]) => totals[key] > 0).map(([key, sign]) => sign + totals[key]);
  const worst = diagnostics.find(({ severity }) => severity === "error")?.code;
  return [kind, [namespace, cluster].filter(Boolean).join("/"), renamedTo && `as ${renamedTo}`, ...counts, worst].filter(Boolean).join(" ");
}

const CASES = [
  ["more replicas", HELM, { [VALUES]: ["replicas: 3", "replicas: 5"] }, 0, ["edit shop +2"]],
  ["fewer replicas", HELM, { [VALUES]: ["replicas: 3", "replicas: 2"] }, 1, ["edit shop -1 disks -1 deletes-volumes"]],
  ["CPU", HELM, { [VALUES]: ["cpu: 1", "cpu: 2"] }, 1, ["edit shop ~3 restarts-pods"]],
  ["an older version", HELM, { [VALUES]: ["16.4.0", "14.8.0"] }, 1, ["edit shop ~3 downgrades-version"]],
  ["a larger disk", HELM, { [VALUES]: ["20Gi", "30Gi"] }, 0, ["edit shop disks ~3"]],
  ["a smaller disk", HELM, { [VALUES]: ["20Gi", "10Gi"] }, 1, ["edit shop volume-shrinks"]],
  ["a rename", HELM, { [VALUES]: ["name: shop", "name: store"] }, 1, ["delete shop as store -3 disks -3 deletes-cluster", "create store +3"]],
  ["a deleted file", HELM, { "chart/templates/cluster.yaml": null }, 1, ["delete shop -3 disks -3 deletes-cluster"]],
  ["a comment", HELM, { [VALUES]: ["cpu: 1", "# One is enough.\ncpu: 1000m"] }, 0, []],
  ["more replicas", KUSTOMIZE, { [PROD]: ["value: 3", "value: 4"] }, 0, ["edit prod/shop +1"]],
  ["fewer replicas", KUSTOMIZE, { [PROD]: ["value: 3", "value: 2"] }, 1, ["edit prod/shop -1 disks -1 deletes-volumes"]],
  ["CPU", KUSTOMIZE, { [BASE]: ["cpu: 1", "cpu: 2"] }, 1, ["edit prod/shop ~3 restarts-pods", "edit staging/shop ~2 restarts-pods"]],
  ["a newer version", KUSTOMIZE, { [BASE]: ["16.4.0", "16.9.0"] }, 1, ["edit prod/shop ~3 restarts-pods", "edit staging/shop ~2 restarts-pods"]],
  ["a larger disk", KUSTOMIZE, { [BASE]: ["20Gi", "30Gi"] }, 0, ["edit prod/shop disks ~3", "edit staging/shop disks ~2"]],
  ["a rename", KUSTOMIZE, { [PROD]: ["resources:", "namePrefix: eu-\nresources:"] }, 1, ["delete prod/shop as prod/eu-shop -3 disks -3 deletes-cluster", "create prod/eu-shop +3"]],
  ["a deleted file", KUSTOMIZE, { [BASE]: null, "base/kustomization.yaml": "configMapGenerator: [{name: other}]\n" }, 1, ["delete prod/shop -3 disks -3 deletes-cluster", "delete staging/shop -2 disks -2 deletes-cluster"]],
  ["a base that the overlays override", KUSTOMIZE, { [BASE]: ["replicas: 2", "replicas: 1"] }, 0, []],
  ["a comment", KUSTOMIZE, { [BASE]: ["spec:", "# Reviewed.\nspec:"] }, 0, []],
];

for (const [title, flags, changes, status, plans] of CASES) {
  test(`${flags[1].split(" ")[0]}: ${title}`, () => {
    const report = check(changes, flags);
    assert.deepEqual([report.status, report.plans.map(line), report.diagnostics], [status, plans, []]);
  });
}

test("a broken template is exit 2 with the renderer's message, and no deletion", () => {
  for (const [changes, flags, message] of [
    [{ "chart/templates/cluster.yaml": [".Values.cpu }}", ".Values.cpu | nope }}"] }, HELM, /function "nope" not defined/],
    [{ [BASE]: null }, KUSTOMIZE, /shop\.yaml/],
    [{ [PROD]: ["value: 3", "value: 1"] }, [], /is a source for Helm or Kustomize/],
  ]) {
    const { status, plans, diagnostics } = check(changes, flags);
    assert.deepEqual([status, plans], [2, []]);
    assert.match(diagnostics[0].message, message);
  }
});
