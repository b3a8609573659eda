/** Reading an export of 1,000 Clusters beside other tools, and what ten times the Clusters costs. */
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PODPLAN_BIN } from "../../sandbox/index.ts";
import { type Usage, medians, megabytes, row, run, seconds, times } from "./usage.ts";
import { REQUEST, asCompactJson, asJson, asYaml } from "./workload.ts";

const folder = mkdtempSync(join(tmpdir(), "podplan-fleet-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

function saved(name: string, text: string): string {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

/** Runs a command that must end by printing this. */
const answering = (answer: RegExp, ...command: string[]) => (): Usage => {
  const usage = run(...command);
  assert.match(usage.output, answer);
  return usage;
};

const request = saved("request.json", REQUEST);
const plan = (file: string) => answering(/1 pod and 1 disk to delete/, PODPLAN_BIN, "plan", "-f", file, "-f", request);
const sizeOf = (file: string) => statSync(file).size / 1e6;
const memory = (usage: Usage, file: string) => `${megabytes(usage.megabytes)}, ${times(usage.megabytes / sizeOf(file))}`;
const [PLAIN, MANAGED] = [{ clusters: 1000 }, { clusters: 1000, managedFields: true }];

/** Prints the CPU time of the call alone, without Node's start or the reading of the file. */
const PARSE = `const text = fs.readFileSync(process.argv[1], "utf8"), start = process.cpuUsage();
  JSON.parse(text);
  const { user, system } = process.cpuUsage(start);
  console.log((user + system) / 1e6);`;

console.log("| JSON | Size | `podplan plan` | Node, in all | `JSON.parse` alone | jq | Peak memory |\n|---|--:|--:|--:|--:|--:|--:|");
for (const [title, write] of [
  ["As kubectl prints it", () => asJson(PLAIN)],
  ["With `managedFields`", () => asJson(MANAGED)],
  ["Without spaces", () => asCompactJson(PLAIN)],
] as const) {
  const file = saved("fleet.json", write());
  const { podplan, node, jq } = medians(5, {
    podplan: plan(file),
    node: () => run(process.execPath, "-e", PARSE, file),
    jq: answering(/4000/, "jq", ".items | length", file),
  });
  const parse = { ...node, seconds: Number(node.output) };
  row(title, megabytes(sizeOf(file)), ...[podplan, node, parse, jq].map(seconds), memory(podplan, file));
}

console.log("\n| YAML | Size | `podplan plan` | kubeconform | Faster by | Peak memory |\n|---|--:|--:|--:|--:|--:|");
for (const [title, shape] of [["As kubectl prints it", PLAIN], ["With `managedFields`", MANAGED]] as const) {
  const file = saved("fleet.yaml", asYaml(shape));
  const noSchemas = ["-schema-location", join(folder, "{{.ResourceKind}}.json"), "-ignore-missing-schemas"];
  const { podplan } = medians(5, { podplan: plan(file) });
  const kubeconform = answering(/Skipped: 4000/, "kubeconform", ...noSchemas, "-summary", file)();
  row(title, megabytes(sizeOf(file)), seconds(podplan), seconds(kubeconform), times(kubeconform.seconds / podplan.seconds), memory(podplan, file));
}

function audit(clusters: number) {
  const file = saved(`audit-${clusters}.json`, asCompactJson({ clusters }));
  return answering(new RegExp(`${clusters} components`), PODPLAN_BIN, "audit", "-f", file);
}

function diff(clusters: number) {
  const sides = [3, 4].map((replicas) => saved(`diff-${clusters}-${replicas}.yaml`, asYaml({ clusters, replicas, isRendered: true })));
  return answering(/./, PODPLAN_BIN, "diff", ...sides);
}

console.log("\n| Command | Clusters | CPU time | Growth | Peak memory | Growth |\n|---|--:|--:|--:|--:|--:|");
for (const [title, command, clusters] of [["`audit`", audit, 800], ["`diff`, with every Cluster scaled", diff, 1000]] as const) {
  const { few, many } = medians(5, { few: command(clusters), many: command(10 * clusters) });
  row(
    title,
    `${clusters} → ${10 * clusters}`,
    `${seconds(few)} → ${seconds(many)}`,
    times(many.seconds / few.seconds),
    `${megabytes(few.megabytes)} → ${megabytes(many.megabytes)}`,
    times(many.megabytes / few.megabytes),
  );
}
