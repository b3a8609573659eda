/** Input past each stated limit, for the test of the refusals and the benchmark of their speed. */
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PODPLAN_BIN } from "../../sandbox/index.ts";

const MOST = 2_147_483_647;
const MIB = 1024 * 1024;

/** Lifts the default maximum of replicas, which would refuse most cases before they reach podplan's limits. */
const UNLIMITED = JSON.stringify({
  apiVersion: "apps.kubeblocks.io/v1",
  kind: "ComponentDefinition",
  metadata: { name: "unlimited" },
  spec: { replicasLimit: { minReplicas: 1, maxReplicas: MOST } },
});

export interface LimitCase {
  name: string;
  /** The deciding error; absent if the change is planned. */
  code?: string;
  status: number;
  /** The text of `input.yaml`. */
  text: () => string;
  /** The size to pad that file to. */
  size?: number;
  /** A command whose output is the input instead. */
  pipe?: string;
  command?: "plan" | "status";
}

interface Diagnosed {
  diagnostics: { severity: string; code: string }[];
}

function cluster(spec: object): string {
  return `${JSON.stringify({ apiVersion: "apps.kubeblocks.io/v1", kind: "Cluster", metadata: { name: "demo" }, spec })}\n---\n`;
}

function component(fields: object = {}): string {
  return cluster({ componentSpecs: [{ name: "db", componentDef: "unlimited", replicas: 3, ...fields }] });
}

function sharding(shards: number, replicas: number): string {
  return cluster({ shardings: [{ name: "db", shards, template: { name: "db", replicas } }] });
}

function request(entry: object): string {
  const spec = {
    clusterName: "demo",
    type: "HorizontalScaling",
    horizontalScaling: [{ componentName: "db", ...entry }],
  };
  return JSON.stringify({
    apiVersion: "operations.kubeblocks.io/v1alpha1",
    kind: "OpsRequest",
    metadata: { name: "scale" },
    spec,
  });
}

function bomb(first: string, next: (aliases: string) => string): string {
  const levels = Array.from(
    { length: 30 },
    (_, level) => `a${level + 1}: &a${level + 1} ${next(`*a${level}, `.repeat(10))}`,
  );
  return [`a0: &a0 ${first}`, ...levels].join("\n");
}

/** A running scale-in, and its InstanceSet with this status. */
function scalingIn(status: object): string {
  const running = {
    ...JSON.parse(request({ scaleIn: { replicaChanges: 1 } })),
    status: { phase: "Running", lastConfiguration: { components: { db: { replicas: 4 } } } },
  };
  const instanceSet = { apiVersion: "workloads.kubeblocks.io/v1", kind: "InstanceSet", metadata: { name: "demo-db" }, status };
  return `${component()}${JSON.stringify(running)}\n---\n${JSON.stringify(instanceSet)}`;
}

/** A zstd frame with a window of 2 to the power of `windowLog` bytes, as a revision map. */
function revisions(windowLog: number, blocks: Buffer[]): object {
  const frame = Buffer.concat([Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, (windowLog - 10) << 3]), ...blocks]);
  return { currentRevisions: { zstd: frame.toString("base64") } };
}

/** Blocks that each repeat one byte 131,072 times. */
const FOUR_GIB = Array<Buffer>(32_768).fill(Buffer.from([0x02, 0x00, 0x10, 0x20]));

function rawBlock(text: string, isLast = false): Buffer {
  const header = Buffer.alloc(3);
  header.writeUIntLE((text.length << 3) + Number(isLast), 0, 3);
  return Buffer.concat([header, Buffer.from(text)]);
}

const tinyValues = (bytes: number) => `[${"1,".repeat(bytes / 2)}1]`;

const unfollowed = (name: string, status: () => object): LimitCase => ({
  name,
  code: "progress-unknown",
  status: 1,
  command: "status",
  text: () => scalingIn(status()),
});
const unreadable = (name: string, code: string, text: () => string): LimitCase => ({
  name,
  code,
  status: 2,
  text,
});
const refused = (name: string, code: string, text: () => string): LimitCase => ({
  name,
  code,
  status: 1,
  text,
});
const planned = (name: string, text: () => string): LimitCase => ({ name, status: 0, text });
const everyOrdinal = { ranges: [{ start: 0, end: MOST }] };
const addOne = request({ scaleOut: { replicaChanges: 1 } });

export const LIMIT_CASES: LimitCase[] = [
  unreadable("an alias bomb", "too-many-aliases", () => bomb("[x]", (aliases) => `[${aliases}]`)),
  unreadable("a bomb of merges", "too-many-aliases", () =>
    bomb("{x: 1}", (aliases) => `{<<: [{y: [${aliases}]}]}`),
  ),
  unreadable(
    "aliases of a long text",
    "too-many-aliases",
    () => `a: &a ${"x".repeat(MIB)}\nb: [${"*a, ".repeat(100_000)}]`,
  ),
  unreadable("deep flow nesting", "nesting-too-deep", () => "[".repeat(10 * MIB)),
  unreadable("deep block nesting", "nesting-too-deep", () => "- ".repeat(5 * MIB)),
  unreadable("deep JSON", "nesting-too-deep", () => '{"a":'.repeat(MIB) + "1" + "}".repeat(MIB)),
  { ...unreadable("a file of 256 MiB and a byte", "input-too-large", () => ""), size: 256 * MIB + 1 },
  { ...unreadable("a file of 4 GiB", "input-too-large", () => ""), size: 4096 * MIB },
  { ...unreadable("endless standard input", "input-too-large", () => ""), pipe: "yes" },
  unreadable("255 MiB of tiny values", "input-too-large", () => `a: [${"1,".repeat(127.5 * MIB)}]`),
  unreadable("252 MiB of tiny mappings", "input-too-large", () => "- a: 1\n".repeat(36 * MIB)),
  unreadable("the same behind an anchor", "input-too-large", () => `- &a b\n${"- a: 1\n".repeat(36 * MIB)}`),
  unreadable("255 MiB of empty mappings", "input-too-large", () => "- {}\n".repeat(51 * MIB)),
  unreadable("255 MiB of tiny JSON", "input-too-large", () => `{"a": [${'{"a":1},'.repeat(31.875 * MIB)}1]}`),
  refused(
    "a request for 2,147,483,647 more replicas",
    "above-max-replicas",
    () => component() + request({ scaleOut: { replicaChanges: MOST } }),
  ),
  refused(
    "a request up to 2,147,483,647 replicas",
    "plan-too-large",
    () => component() + request({ scaleOut: { replicaChanges: MOST - 3 } }),
  ),
  refused(
    "a request for 2,147,483,647 shards",
    "shards-out-of-range",
    () => sharding(3, 2) + request({ shards: MOST }),
  ),
  refused(
    "an edit to 2,147,483,647 replicas",
    "plan-too-large",
    () => component() + component({ replicas: MOST }),
  ),
  refused(
    "an edit from 2,147,483,647 replicas",
    "plan-too-large",
    () => component({ replicas: MOST }) + component(),
  ),
  refused(
    "an edit to 2,147,483,647 flat replicas",
    "plan-too-large",
    () => component({ flatInstanceOrdinal: true }) + component({ flatInstanceOrdinal: true, replicas: MOST }),
  ),
  planned(
    "one of 2,147,483,647 replicas removed",
    () => component({ replicas: MOST }) + request({ scaleIn: { replicaChanges: 1 } }),
  ),
  planned("a range of 2,147,483,647 ordinals", () => component({ ordinals: everyOrdinal }) + addOne),
  planned(
    "a range of 2,147,483,647 flat ordinals",
    () => component({ ordinals: everyOrdinal, flatInstanceOrdinal: true }) + addOne,
  ),
  planned("a plan of 1,000,000 pods", () => component() + component({ replicas: 1_000_003 })),
  unfollowed("a revision map that unpacks to 4 GiB", () => revisions(21, FOUR_GIB)),
  unfollowed("the same with a window of 128 MiB", () => revisions(27, FOUR_GIB)),
  unfollowed("a revision map of 15 MiB of tiny lists", () =>
    revisions(21, [rawBlock("["), ...Array<Buffer>(120).fill(rawBlock("[1],".repeat(32_768))), rawBlock("1]", true)]),
  ),
  unfollowed("60 MiB of tiny values in a condition", () => ({
    conditions: [{ type: "InstanceReady", status: "False", message: tinyValues(60 * MIB) }],
  })),
];

/** Runs a case in 1 GiB of address space. The report of a planned one, which may be huge, is not kept. */
export function runCapped({ text, size, pipe, code, command = "plan" }: LimitCase) {
  const folder = mkdtempSync(join(tmpdir(), "podplan-limits-"));
  try {
    const file = join(folder, "input.yaml");
    writeFileSync(file, `${text()}\n---\n${UNLIMITED}`);
    if (size) truncateSync(file, size);
    const call = pipe ? `${pipe} | "$0" ${command} -o json -f -` : `"$0" ${command} -o json -f "$1"`;
    const started = performance.now();
    const { status, stdout, stderr } = spawnSync(
      "sh",
      ["-c", `ulimit -v 1048576 && ${call}`, PODPLAN_BIN, file],
      {
        encoding: "utf8",
        stdio: ["ignore", code ? "pipe" : "ignore", "pipe"],
      },
    );
    const milliseconds = performance.now() - started;
    const report = stdout ? (JSON.parse(stdout) as Diagnosed & { plans?: Diagnosed[] }) : undefined;
    const diagnostics = report ? [report, ...(report.plans ?? [])].flatMap((part) => part.diagnostics) : [];
    return {
      status,
      stderr,
      milliseconds,
      code: diagnostics.find(({ severity }) => severity === "error")?.code,
    };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
