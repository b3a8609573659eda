// Objects for the tests of the live commands, the webhook and the chart.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { PODPLAN_BIN, ROOT, waitFor } from "../../sandbox/index.ts";
import { object } from "./objects.ts";

export { cluster, request } from "./objects.ts";

export const LEGACY = "apps.kubeblocks.io/v1alpha1";

// With a leading `---`, because some releases of kubectl take text that starts with `{` for plain JSON.
export const manifests = (...objects) => objects.map((each) => `---\n${JSON.stringify(each)}\n`).join("");

export function save(sandbox, ...objects) {
  const file = join(mkdtempSync(join(sandbox.folder, "manifests-")), "objects.yaml");
  writeFileSync(file, manifests(...objects));
  return file;
}

/** An example in that language on a page of the manual, counting from 1. */
export function example(page, language, number = 1) {
  return readFileSync(join(ROOT, "docs", page), "utf8")
    .split(`\`\`\`${language}\n`)[number]
    .split("```")[0];
}

/** The rights that the manual gives a user of the live commands. */
export const USER_RULES = parse(readFileSync(join(ROOT, "deploy/user-rbac.yaml"), "utf8")).rules;

/** A kubeconfig for a new service account with these rules, in every namespace. */
export async function userWith(sandbox, name, rules) {
  await sandbox.client.create(object("ClusterRole", { name }, { rules }));
  const roleRef = { apiGroup: "rbac.authorization.k8s.io", kind: "ClusterRole", name };
  const subjects = [{ kind: "ServiceAccount", name, namespace: "default" }];
  await sandbox.client.create(object("ClusterRoleBinding", { name }, { roleRef, subjects }));
  return sandbox.serviceAccountKubeconfig("default", name);
}

/** The Deployment of KubeBlocks' chart, with that image tag. Nothing runs it. */
export async function installOperator(sandbox, tag, name = "kubeblocks") {
  const labels = { "app.kubernetes.io/name": "kubeblocks", "app.kubernetes.io/component": "apps" };
  const containers = [{ name: "manager", image: `registry.example/apecloud/kubeblocks:${tag}` }];
  const spec = { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: { containers } } };
  const metadata = { namespace: await sandbox.createNamespace("kb-system"), name, labels };
  await sandbox.client.create({ apiVersion: "apps/v1", kind: "Deployment", metadata, spec });
}

/** Runs podplan on a pseudo-terminal, through util-linux's `script`. */
export function onTerminal(t, sandbox, args) {
  const quoted = [PODPLAN_BIN, ...args, "--kubeconfig", sandbox.kubeconfig].map(
    (word) => `'${word.replaceAll("'", `'\\''`)}'`,
  );
  const command = `stty cols 120 rows 40; exec ${quoted.join(" ")}`;
  const env = {
    ...process.env,
    TERM: "xterm",
    SHELL: "/bin/sh",
    HTTPS_PROXY: undefined,
    https_proxy: undefined,
  };
  const child = spawn("script", ["-qefc", command, "/dev/null"], { env });
  t.after(() => child.kill());
  const terminal = {
    screen: "",
    status: once(child, "close").then(([status]) => status),
    type: (keys) => child.stdin.write(keys),
    async shows(pattern) {
      await waitFor(String(pattern), () => pattern.test(terminal.screen) || child.stdout.closed).catch(
        () => {},
      );
      if (!pattern.test(terminal.screen)) throw new Error(`${pattern} is not in:\n${terminal.screen}`);
    },
  };
  child.stdout.setEncoding("utf8").on("data", (text) => (terminal.screen += text));
  return terminal;
}
