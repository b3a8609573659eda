import { join } from "node:path";
import type { Process } from "./process.ts";
import { ROOT, type RunOptions, type Sandbox } from "./sandbox.ts";

/** The user that `controllerKubeconfig` stands for, as the audit log names it. */
export const CONTROLLER_USER = "system:serviceaccount:podplan-system:podplan";

const kubeconfigs = new WeakMap<Sandbox, Promise<string>>();

/** Installs deploy/rbac.yaml, once, and returns a kubeconfig with those rights and no others. */
export function controllerKubeconfig(sandbox: Sandbox): Promise<string> {
  const install = async () => {
    await sandbox.kubectl(["apply", "--validate=false", "-f", join(ROOT, "deploy/rbac.yaml")]);
    return sandbox.serviceAccountKubeconfig("podplan-system", "podplan");
  };
  const kubeconfig = kubeconfigs.get(sandbox) ?? install();
  kubeconfigs.set(sandbox, kubeconfig);
  return kubeconfig;
}

export interface Controller {
  process: Process;
  /** Where it serves /healthz, /readyz and /metrics. */
  url: string;
}

/**
 * Starts `podplan controller` under the documented RBAC, in exclusive mode unless `args` name
 * another, and waits until it is ready.
 */
export async function startController(
  sandbox: Sandbox,
  args: readonly string[] = [],
  options: RunOptions = {},
): Promise<Controller> {
  const kubeconfig = options.kubeconfig ?? (await controllerKubeconfig(sandbox));
  const mode = args.some((arg) => arg.startsWith("--mode")) ? [] : ["--mode=exclusive"];
  const command = ["controller", "--kubeconfig", kubeconfig, "--listen=127.0.0.1:0", ...mode, ...args];
  const process = sandbox.startPodplan(command, { ...options, kubeconfig });
  const url = () => `http://${/address\W+(127\.0\.0\.1:\d+)/.exec(process.stderr)?.[1] ?? ""}`;
  await process.waitUntil("becoming ready", async () => (await fetch(`${url()}/readyz`)).ok);
  return { process, url: url() };
}
