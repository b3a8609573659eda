import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { constants, tmpdir } from "node:os";
import { join } from "node:path";
import { type WaitOptions, waitFor } from "./wait.ts";

const children = new Set<ChildProcess>();
const folders = new Set<string>();

process.on("exit", () => {
  for (const child of children) child.kill("SIGKILL");
  for (const folder of folders) removeFolder(folder);
});
// A signal's default action would skip the handler above.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
  process.on(signal, () => process.exit(128 + constants.signals[signal]));
}

/** A private folder that is removed when this process ends, at the latest. */
export function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "podplan-sandbox-"));
  folders.add(folder);
  return folder;
}

export function removeFolder(folder: string): void {
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  folders.delete(folder);
}

/** A loopback port that was free a moment ago. */
export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

export interface ProcessOptions {
  /** Added to this process's environment; `undefined` removes a variable. */
  env?: NodeJS.ProcessEnv;
  cwd?: string;
  /** Standard input, which is closed afterwards. */
  input?: string;
  onOutput?: (text: string) => void;
}

export interface Outcome {
  /** `null` when a signal ended the process or it could not start. */
  status: number | null;
  stdout: string;
  stderr: string;
}

const KEPT_OUTPUT = 32_000_000;

/** A child process that cannot outlive this one. */
export class Process {
  stdout = "";
  stderr = "";
  running = true;
  readonly exited: Promise<Outcome>;
  readonly #child: ChildProcess;

  constructor(
    readonly command: string,
    args: readonly string[],
    { env, cwd, input, onOutput }: ProcessOptions = {},
  ) {
    const child = spawn(command, args, { env: { ...process.env, ...env }, cwd });
    this.#child = child;
    children.add(child);
    for (const stream of ["stdout", "stderr"] as const) {
      child[stream].setEncoding("utf8").on("data", (text: string) => {
        if (this[stream].length > KEPT_OUTPUT) this[stream] = this[stream].slice(-KEPT_OUTPUT / 2);
        this[stream] += text;
        onOutput?.(text);
      });
    }
    // A program may exit without reading its input.
    child.stdin.on("error", () => undefined).end(input);
    child.on("error", (error) => (this.stderr += `cannot run ${command}: ${error.message}\n`));
    this.exited = new Promise((resolve) => {
      child.on("close", (status) => {
        this.running = false;
        children.delete(child);
        resolve({
          status: child.pid === undefined ? null : status,
          stdout: this.stdout,
          stderr: this.stderr,
        });
      });
    });
  }

  get pid(): number | undefined {
    return this.#child.pid;
  }

  get output(): string {
    return this.stdout + this.stderr;
  }

  signal(signal: NodeJS.Signals): void {
    this.#child.kill(signal);
  }

  stop(signal: NodeJS.Signals = "SIGTERM"): Promise<Outcome> {
    this.signal(signal);
    return this.exited;
  }

  /** Like `waitFor`, but gives up with the process's last words as soon as it exits. */
  async waitUntil(
    what: string,
    probe: () => boolean | Promise<boolean>,
    options?: WaitOptions,
  ): Promise<void> {
    let reached = false as boolean;
    const settled = async () => {
      const { running } = this;
      reached = await Promise.resolve()
        .then(probe)
        .catch(() => false);
      return reached || !running;
    };
    await waitFor(what, settled, options).catch(() => undefined);
    if (reached) return;
    const fate = this.running ? "timed out" : "exited";
    throw new Error(`${this.command} ${fate} before ${what}:\n${this.output.slice(-4000)}`);
  }

  waitForOutput(pattern: RegExp, options?: WaitOptions): Promise<void> {
    return this.waitUntil(`printing ${String(pattern)}`, () => pattern.test(this.output), options);
  }
}
