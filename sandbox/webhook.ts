/** Starts `podplan webhook` beside a sandbox, with a certificate made for the occasion. */
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync } from "node:fs";
import type { OutgoingHttpHeaders } from "node:http";
import { type Agent, request } from "node:https";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { API_VERSIONS } from "./kinds.ts";
import type { Process } from "./process.ts";
import type { RunOptions, Sandbox } from "./sandbox.ts";
import { waitFor } from "./wait.ts";

export interface Certificate {
  certFile: string;
  keyFile: string;
  pem: string;
}

/** A self-signed certificate for 127.0.0.1. */
export function makeCertificate(parent: string): Certificate {
  const folder = mkdtempSync(join(parent, "tls-"));
  const [certFile, keyFile] = [join(folder, "tls.crt"), join(folder, "tls.key")];
  const request =
    "req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=podplan -addext subjectAltName=IP:127.0.0.1";
  execFileSync("openssl", [...request.split(" "), "-out", certFile, "-keyout", keyFile], { stdio: "pipe" });
  return { certFile, keyFile, pem: readFileSync(certFile, "utf8") };
}

export interface Call {
  body?: string;
  headers?: OutgoingHttpHeaders;
  ca?: string;
  servername?: string;
  agent?: Agent;
}

export class Webhook {
  #port = 0;

  private constructor(
    readonly process: Process,
    readonly certificate: Certificate,
    readonly servername: string,
  ) {}

  /** `servername` is the name in the certificate, if that is not the loopback address. */
  static async start(
    sandbox: Sandbox,
    args: readonly string[] = [],
    options: RunOptions & { certificate?: Certificate; servername?: string; probe?: string } = {},
  ): Promise<Webhook> {
    const { certificate = makeCertificate(sandbox.folder), servername = "", probe = "/readyz" } = options;
    const files = ["--tls-cert", certificate.certFile, "--tls-key", certificate.keyFile];
    const process = sandbox.startPodplan(["webhook", "--listen=127.0.0.1:0", ...files, ...args], options);
    const webhook = new Webhook(process, certificate, servername);
    await process.waitUntil(
      probe,
      async () => webhook.port > 0 && (await webhook.call(probe)).status === 200,
    );
    return webhook;
  }

  get port(): number {
    this.#port ||= Number(/address\W+127\.0\.0\.1:(\d+)/.exec(this.process.stderr)?.[1] ?? 0);
    return this.#port;
  }

  /** A GET, or a POST if there is a body. Without an agent, each call is a new connection. */
  call(path: string, { body, ...settings }: Call = {}): Promise<{ status: number; text: string }> {
    const target = { host: "127.0.0.1", port: this.port, path, method: body === undefined ? "GET" : "POST" };
    const trust = { ca: this.certificate.pem, servername: this.servername, agent: false };
    return new Promise((resolve, reject) => {
      request({ ...target, ...trust, ...settings }, (response) => {
        text(response).then((text) => resolve({ status: response.statusCode ?? 0, text }), reject);
      })
        .on("error", reject)
        .end(body);
    });
  }

  /** Has the API server send it every write to a Cluster or a request, and fail if it cannot. */
  async register(sandbox: Sandbox, requestVersion: string = API_VERSIONS.OpsRequest): Promise<void> {
    await sandbox.client.delete("ValidatingWebhookConfiguration", "", "podplan-test");
    const clientConfig = {
      url: `https://127.0.0.1:${String(this.port)}/validate`,
      caBundle: Buffer.from(this.certificate.pem).toString("base64"),
    };
    const rule = {
      apiGroups: ["apps.kubeblocks.io", "operations.kubeblocks.io"],
      apiVersions: ["*"],
      resources: ["clusters", "clusters/status", "opsrequests", "opsrequests/status"],
      operations: ["*"],
    };
    const settings = { admissionReviewVersions: ["v1"], sideEffects: "None", timeoutSeconds: 30 };
    await sandbox.client.create({
      apiVersion: API_VERSIONS.ValidatingWebhookConfiguration,
      kind: "ValidatingWebhookConfiguration",
      metadata: { name: "podplan-test" },
      webhooks: [
        { name: "scaling.podplan.io", failurePolicy: "Fail", clientConfig, rules: [rule], ...settings },
      ],
    });
    await this.isCalled(sandbox, requestVersion);
  }

  /** Waits until the API server has taken up a registration that leads here. */
  async isCalled(sandbox: Sandbox, apiVersion: string = API_VERSIONS.OpsRequest): Promise<void> {
    const metadata = { name: "registration-probe", namespace: "default" };
    const spec = { clusterName: "registration-probe", type: "HorizontalScaling" };
    await waitFor("the API server to call the webhook", async () => {
      const probe = { apiVersion, kind: "OpsRequest", metadata, spec };
      await sandbox.client.create(probe, { dryRun: "All" }).catch(() => undefined);
      return this.process.stderr.includes(metadata.name);
    });
  }
}
