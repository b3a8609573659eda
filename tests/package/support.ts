import assert from "node:assert/strict";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { PODPLAN_BIN, Process, ROOT } from "../../sandbox/index.ts";
import { temporaryFolder } from "../../sandbox/process.ts";

export { PODPLAN_BIN, ROOT };

export const cluster = {
  apiVersion: "apps.kubeblocks.io/v1",
  kind: "Cluster",
  metadata: { name: "shop", namespace: "prod" },
  spec: { terminationPolicy: "Delete", componentSpecs: [{ name: "mysql", replicas: 3 }] },
  status: { phase: "Running" },
};

export function request(name, entry) {
  return {
    apiVersion: "operations.kubeblocks.io/v1alpha1",
    kind: "OpsRequest",
    metadata: { name, namespace: "prod" },
    spec: { clusterName: "shop", type: "HorizontalScaling", horizontalScaling: [{ componentName: "mysql", ...entry }] },
  };
}

/** Deletes shop-mysql-2. */
export const scaleIn = [cluster, request("drop-1", { scaleIn: { replicaChanges: 1 } })];

export const asText = (objects) => objects.map((object) => JSON.stringify(object)).join("\n---\n");

export const pods = (report, list) =>
  report.plans.flatMap((plan) => plan.components.flatMap((component) => component[list].map((pod) => pod.name)));

/** A temporary folder that holds the given files. */
export function folderWith(files) {
  const folder = temporaryFolder();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

/** Runs a command that must succeed, and returns what it printed. */
export async function run(command, args, options) {
  const { status, stdout, stderr } = await new Process(command, args, options).exited;
  assert.equal(status, 0, `${command} ${args.join(" ")}\n${stdout}\n${stderr}`);
  return stdout;
}

/** A project outside the checkout, with the packed package installed in it. */
export async function projectWithTarball(files) {
  const cwd = folderWith({ "package.json": '{"private": true}', ...files });
  await run("npm", ["pack", "--ignore-scripts", "--pack-destination", cwd], { cwd: ROOT });
  const tarball = readdirSync(cwd).find((name) => name.endsWith(".tgz"));
  await run("npm", ["install", "--offline", `./${tarball}`], { cwd });
  return cwd;
}
