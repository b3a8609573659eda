/**
 * `podplan plan` against `kubectl create --dry-run=server` of the same request on a loopback API server,
 * each as a whole process. It takes KubeBlocks' published MySQL example and CRDs where they are present.
 */
import { join } from "node:path";
import { tool } from "../../sandbox/control-plane.ts";
import { PODPLAN_BIN, ROOT, Sandbox, kubeBlocksCrds } from "../../sandbox/index.ts";

const ROUNDS = 9;

const crds = kubeBlocksCrds();
const example = crds ? join(crds, "../examples/mysql") : join(ROOT, "examples/manifests/scale-out");
const state = join(example, crds ? "cluster.yaml" : "1-state.yaml");
const change = join(example, crds ? "scale-out.yaml" : "2-change.yaml");
const dryRun = [tool("kubectl"), "create", "--dry-run=server", "-f", change];
const contenders = [
  { name: "podplan plan", runs: 200, command: [PODPLAN_BIN, "plan", "-f", state, "-f", change] },
  { name: "kubectl create --dry-run=server", runs: 10, command: dryRun },
  { name: "the same with --validate=false", runs: 10, command: [...dryRun, "--validate=false"] },
].map((contender) => ({ ...contender, times: [] as number[] }));

/** Milliseconds for one run. A shell repeats it, so that Node's cost of starting a process is left out. */
async function time(sandbox: Sandbox, command: string[], runs: number): Promise<number> {
  const loop = `TIMEFORMAT=%R; time for ((run = 0; run < ${runs}; run++)); do "$@" >/dev/null || exit; done`;
  const shell = sandbox.spawn("bash", ["-c", loop, "bash", ...command], { env: { LC_ALL: "C" } });
  const { status, stderr } = await shell.exited;
  if (status !== 0) throw new Error(`${command.join(" ")}: ${stderr}`);
  return (Number(stderr.trim().split("\n").at(-1)) * 1000) / runs;
}

function median(times: number[]): number {
  return times.toSorted((one, other) => one - other)[times.length >> 1] ?? NaN;
}

const sandbox = await Sandbox.start({ crds });
try {
  await Promise.all(["demo", "prod"].map((namespace) => sandbox.createNamespace(namespace)));
  // This fills kubectl's discovery cache.
  for (const { command } of contenders) await time(sandbox, command, 3);
  for (let round = 0; round < ROUNDS; round++) {
    for (const { command, runs, times } of contenders) times.push(await time(sandbox, command, runs));
  }
} finally {
  await sandbox.stop();
}

const ours = median(contenders[0]?.times ?? []);
console.log(`${crds ? "KubeBlocks' MySQL example" : "The scale-out example"}, median of ${ROUNDS} rounds\n`);
console.log("| Command | Time | Against podplan |\n|---|--:|--:|");
for (const { name, times } of contenders) {
  console.log(`| ${name} | ${median(times).toFixed(2)} ms | ${(median(times) / ours).toFixed(1)}× |`);
}
