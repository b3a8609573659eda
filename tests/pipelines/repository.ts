// A Git repository with a Helm chart, Kustomize overlays and plain manifests, and branches of it.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { PODPLAN_BIN } from "../../sandbox/index.ts";

export const cluster = (name, replicas, version, cpu, disk) => `apiVersion: apps.kubeblocks.io/v1
kind: Cluster
metadata:
  name: ${name}
spec:
  terminationPolicy: Delete
  componentSpecs:
    - name: pg
      componentDef: postgresql
      serviceVersion: ${version}
      replicas: ${replicas}
      resources: {limits: {cpu: ${cpu}, memory: 2Gi}}
      volumeClaimTemplates:
        - name: data
          spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: ${disk}}}}
`;

const overlay = (namespace, replicas) => `namespace: ${namespace}
resources: [../../base]
patches:
  - target: {kind: Cluster}
    patch: |
      - {op: replace, path: /spec/componentSpecs/0/replicas, value: ${replicas}}
`;

export const FILES = {
  "chart/Chart.yaml": "apiVersion: v2\nname: shop\nversion: 1.0.0\n",
  "chart/values.yaml": "name: shop\nreplicas: 3\nversion: 16.4.0\ncpu: 1\ndisk: 20Gi\n",
  "chart/templates/cluster.yaml": cluster(...["name", "replicas", "version", "cpu", "disk"].map((key) => `{{ .Values.${key} }}`)),
  "chart/templates/secret.yaml": "apiVersion: v1\nkind: Secret\nmetadata: {name: password}\nstringData: {password: {{ randAlpha 16 }}}\n",
  "base/kustomization.yaml": "resources:\n  - shop.yaml\n",
  "base/shop.yaml": cluster("shop", 2, "16.4.0", 1, "20Gi"),
  "overlays/prod/kustomization.yaml": overlay("prod", 3),
  "overlays/staging/kustomization.yaml": overlay("staging", 2),
  "clusters/shop.yaml": cluster("shop", 3, "16.4.0", 1, "20Gi"),
};

export class Repository {
  home = mkdtempSync(join(tmpdir(), "podplan-pipeline-"));
  cwd = join(this.home, "repository");
  env = { PATH: `${dirname(PODPLAN_BIN)}:${process.env.PATH}`, HOME: this.home, KUBECONFIG: "/dev/null" };

  constructor(files = FILES) {
    mkdirSync(this.cwd);
    this.git("init", "-qb", "main");
    this.commit(files);
  }

  git(...args) {
    const options = { cwd: this.cwd, env: this.env, encoding: "utf8" };
    return execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args], options).trim();
  }

  /** Each value is a file's text, a pair to replace in it, or null to delete it. */
  commit(changes) {
    for (const [name, change] of Object.entries(changes)) {
      const path = join(this.cwd, name);
      mkdirSync(dirname(path), { recursive: true });
      if (change === null) rmSync(path);
      else writeFileSync(path, Array.isArray(change) ? readFileSync(path, "utf8").replace(...change) : change);
    }
    this.git("add", ".");
    this.git("commit", "-qm", "Change");
  }

  branch(changes) {
    this.git("switch", "-qC", "change", "main");
    this.commit(changes);
  }

  remove() {
    rmSync(this.home, { recursive: true });
  }
}
