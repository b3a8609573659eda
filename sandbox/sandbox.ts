import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { Client, ignoring } from "./client.ts";
import { ControlPlane, type ControlPlaneOptions, tool } from "./control-plane.ts";
import { minimalCrds } from "./crds.ts";
import type { KubeObject } from "./kinds.ts";
import { type Outcome, Process, type ProcessOptions, removeFolder, temporaryFolder } from "./process.ts";
import { waitFor } from "./wait.ts";

/** The root of the checkout. */
export const ROOT = fileURLToPath(new URL("..", import.meta.url));

export const PODPLAN_BIN = resolve(process.env["PODPLAN_BIN"] ?? join(ROOT, "target/release/podplan"));

export interface SandboxOptions extends ControlPlaneOptions {
  /** `"minimal"` (also when undefined), `"none"`, or a file or folder of CRDs such as `kubeBlocksCrds()`. */
  crds?: string | undefined;
}

export interface RunOptions extends ProcessOptions {
  /** The administrator's by default; see `serviceAccountKubeconfig`. */
  kubeconfig?: string;
  /** The words that start podplan, if not the built one. */
  program?: readonly [string, ...string[]];
}

export interface AuditEvent {
  verb: string;
  stage: string;
  requestURI: string;
  userAgent?: string;
  user: { username: string };
  objectRef?: { resource: string; subresource?: string; namespace?: string; name?: string };
  responseStatus?: { code: number };
  requestReceivedTimestamp: string;
  stageTimestamp: string;
}

type Crd = KubeObject<{
  group: string;
  names: { kind: string };
  versions: { name: string; served: boolean }[];
}>;

/** A throwaway Kubernetes API server. Every program started through it is given its kubeconfig. */
export class Sandbox {
  readonly url: string;
  /** A private folder, removed by `stop`. */
  readonly folder: string;
  /** The administrator's client. */
  readonly client: Client;
  /** The path of the administrator's kubeconfig, whose one context is `sandbox`. */
  readonly kubeconfig: string;
  readonly #processes: Process[] = [];

  private constructor(readonly controlPlane: ControlPlane) {
    this.url = controlPlane.url;
    this.folder = controlPlane.folder;
    this.client = new Client(this.url, controlPlane.ca, controlPlane.adminToken);
    this.kubeconfig = this.writeKubeconfig("admin", controlPlane.adminToken);
  }

  static async start({ crds = "minimal", ...options }: SandboxOptions = {}): Promise<Sandbox> {
    const controlPlane = new ControlPlane(temporaryFolder());
    try {
      await controlPlane.start(options);
      const sandbox = new Sandbox(controlPlane);
      await sandbox.createNamespace("default");
      if (crds !== "none") await sandbox.installCrds(crds);
      return sandbox;
    } catch (error) {
      await controlPlane.stop();
      throw error;
    }
  }

  /** Installs `"minimal"` or a file or folder of CRDs, and waits until they are served. */
  async installCrds(source: string): Promise<void> {
    if (source === "minimal") await Promise.all(minimalCrds().map((crd) => this.client.create(crd)));
    else await this.kubectl(["create", "--validate=false", "-f", source]);
    for (const { metadata, spec } of await this.client.list<Crd>("CustomResourceDefinition")) {
      for (const { name } of spec?.versions.filter((version) => version.served) ?? []) {
        const kind = { apiVersion: `${spec?.group ?? ""}/${name}`, kind: spec?.names.kind ?? "" };
        await waitFor(`${metadata.name} to be served`, () => this.client.list(kind, "", { limit: "1" }));
      }
    }
  }

  async createNamespace(name: string): Promise<string> {
    await this.client
      .create({ apiVersion: "v1", kind: "Namespace", metadata: { name } })
      .catch(ignoring(409));
    return name;
  }

  /** Writes a kubeconfig for a token and returns its path. `server` can name a proxy of the test's own. */
  writeKubeconfig(name: string, token: string, { namespace = "default", server = this.url } = {}): string {
    const authority = Buffer.from(this.controlPlane.ca).toString("base64");
    const config = {
      apiVersion: "v1",
      kind: "Config",
      clusters: [{ name: "sandbox", cluster: { server, "certificate-authority-data": authority } }],
      users: [{ name, user: { token } }],
      contexts: [{ name: "sandbox", context: { cluster: "sandbox", user: name, namespace } }],
      "current-context": "sandbox",
    };
    const path = join(this.folder, `${name}.kubeconfig`);
    writeFileSync(path, JSON.stringify(config, null, 2), { mode: 0o600 });
    return path;
  }

  /** A kubeconfig with only the rights of this service account, which is created if absent. */
  async serviceAccountKubeconfig(namespace: string, name: string): Promise<string> {
    const account = { apiVersion: "v1", kind: "ServiceAccount", metadata: { namespace, name } };
    await this.client.create(account).catch(ignoring(409));
    const token = await this.kubectl(["create", "token", name, "-n", namespace, "--duration=720h"]);
    return this.writeKubeconfig(`${namespace}.${name}`, token.trim(), { namespace });
  }

  /** Starts any program with `KUBECONFIG` set to the sandbox and no in-cluster settings. */
  spawn(command: string, args: readonly string[], options: RunOptions = {}): Process {
    const env = {
      KUBECONFIG: options.kubeconfig ?? this.kubeconfig,
      KUBECACHEDIR: join(this.folder, "kubectl-cache"),
      KUBERNETES_SERVICE_HOST: undefined,
      KUBERNETES_SERVICE_PORT: undefined,
      HTTPS_PROXY: undefined,
      https_proxy: undefined,
      ...options.env,
    };
    const started = new Process(command, args, { ...options, env });
    this.#processes.push(started);
    return started;
  }

  /** Runs kubectl and returns its output; a failure throws. */
  async kubectl(args: readonly string[], options?: RunOptions): Promise<string> {
    const { status, stdout, stderr } = await this.tryKubectl(args, options);
    if (status !== 0) throw new Error(`kubectl ${args.join(" ")}: ${stderr}`);
    return stdout;
  }

  tryKubectl(args: readonly string[], options?: RunOptions): Promise<Outcome> {
    return this.spawn(tool("kubectl"), args, options).exited;
  }

  /** Runs podplan to its end. */
  podplan(args: readonly string[], options?: RunOptions): Promise<Outcome> {
    return this.startPodplan(args, options).exited;
  }

  startPodplan(args: readonly string[], options?: RunOptions): Process {
    const [program, ...leading] = options?.program ?? [PODPLAN_BIN];
    return this.spawn(program, [...leading, ...args], options);
  }

  /** Kills the API server and starts it again on the same port and data. */
  async restartApiServer(): Promise<void> {
    await this.controlPlane.stopApiServer();
    await this.controlPlane.startApiServer();
  }

  /** Every request answered so far. Needs the `audit` option. */
  auditEvents(): AuditEvent[] {
    const lines = readFileSync(this.controlPlane.auditLog, "utf8").split("\n");
    return lines.slice(0, -1).map((line) => JSON.parse(line) as AuditEvent);
  }

  /** Ends every process and watch, and removes the folder. */
  async stop(): Promise<void> {
    this.client.close();
    await Promise.all(this.#processes.map((started) => started.stop("SIGKILL")));
    await this.controlPlane.stop();
    removeFolder(this.folder);
  }
}
