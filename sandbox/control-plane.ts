import { generateKeyPairSync, randomUUID } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "./client.ts";
import { Process, freePort } from "./process.ts";

/** A program from `KUBEBUILDER_ASSETS` if it is there, else from the PATH. */
export function tool(name: string): string {
  const assets = process.env["KUBEBUILDER_ASSETS"];
  return assets && existsSync(join(assets, name)) ? join(assets, name) : name;
}

export interface ControlPlaneOptions {
  /** Record every request's metadata, for `Sandbox.auditEvents`. */
  audit?: boolean;
  /** Give claims the finalizer that only a running kube-controller-manager takes off again. */
  protectClaims?: boolean;
  apiServerArgs?: string[];
}

const AUDIT_POLICY = {
  apiVersion: "audit.k8s.io/v1",
  kind: "Policy",
  omitStages: ["RequestReceived"],
  rules: [{ level: "None", users: ["system:apiserver"] }, { level: "Metadata" }],
};

/** A real etcd and kube-apiserver on loopback, with their files in one folder. */
export class ControlPlane {
  readonly adminToken = randomUUID();
  readonly auditLog: string;
  url = "";
  ca = "";
  #etcd: Process | undefined;
  #apiServer: Process | undefined;
  #apiServerArgs: string[] = [];

  constructor(readonly folder: string) {
    this.auditLog = join(folder, "audit.jsonl");
  }

  async start({ audit = false, protectClaims = false, apiServerArgs = [] }: ControlPlaneOptions): Promise<void> {
    const etcd = await this.#startEtcd();
    const port = String(await freePort());
    this.url = `https://127.0.0.1:${port}`;
    const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
    const key = this.#write("service-accounts.key", privateKey.export({ type: "sec1", format: "pem" }));
    this.#apiServerArgs = [
      `--etcd-servers=${etcd}`,
      "--bind-address=127.0.0.1",
      "--advertise-address=127.0.0.1",
      `--secure-port=${port}`,
      `--cert-dir=${this.folder}`,
      "--endpoint-reconciler-type=none",
      "--service-cluster-ip-range=10.0.0.0/16",
      "--authorization-mode=RBAC",
      `--token-auth-file=${this.#write("tokens.csv", `${this.adminToken},admin,admin,system:masters\n`)}`,
      `--service-account-issuer=${this.url}`,
      `--service-account-key-file=${key}`,
      `--service-account-signing-key-file=${key}`,
      // No controller manager runs, to make default service accounts or to release claims.
      `--disable-admission-plugins=ServiceAccount${protectClaims ? "" : ",StorageObjectInUseProtection"}`,
      // Off by default but on in some distributions; the documented RBAC must hold there too.
      "--enable-admission-plugins=OwnerReferencesPermissionEnforcement",
      "--enable-priority-and-fairness=false",
      ...apiServerArgs,
    ];
    if (audit) {
      const policy = this.#write("audit-policy.json", JSON.stringify(AUDIT_POLICY));
      this.#apiServerArgs.push(`--audit-policy-file=${policy}`, `--audit-log-path=${this.auditLog}`);
      this.#apiServerArgs.push("--audit-log-maxsize=10000");
    }
    await this.startApiServer();
  }

  /** Starts the API server, again on the same port and data after `stopApiServer`. */
  async startApiServer(): Promise<void> {
    const server = new Process(tool("kube-apiserver"), this.#apiServerArgs);
    this.#apiServer = server;
    await server.waitUntil("becoming ready", async () => {
      // The server writes this file as it starts; it holds the certificate and its authority.
      this.ca = readFileSync(join(this.folder, "apiserver.crt"), "utf8");
      const client = new Client(this.url, this.ca, this.adminToken);
      try {
        return (await client.request("GET", "/readyz")).status === 200;
      } finally {
        client.close();
      }
    });
  }

  async stopApiServer(): Promise<void> {
    await this.#apiServer?.stop("SIGKILL");
  }

  async stop(): Promise<void> {
    await this.stopApiServer();
    await this.#etcd?.stop("SIGKILL");
  }

  async #startEtcd(): Promise<string> {
    const clients = `http://127.0.0.1:${String(await freePort())}`;
    const peers = `http://127.0.0.1:${String(await freePort())}`;
    this.#etcd = new Process(tool("etcd"), [
      `--data-dir=${join(this.folder, "etcd")}`,
      `--listen-client-urls=${clients}`,
      `--advertise-client-urls=${clients}`,
      `--listen-peer-urls=${peers}`,
      `--initial-advertise-peer-urls=${peers}`,
      `--initial-cluster=default=${peers}`,
      "--unsafe-no-fsync",
    ]);
    await this.#etcd.waitUntil("becoming healthy", async () => (await fetch(`${clients}/health`)).ok);
    return clients;
  }

  #write(name: string, content: string | Buffer): string {
    const path = join(this.folder, name);
    writeFileSync(path, content, { mode: 0o600 });
    return path;
  }
}
