/** How long the command takes over input at or past each stated limit, in 1 GiB of address space. */
import { execFileSync } from "node:child_process";
import { LIMIT_CASES, runCapped } from "../../tests/cli/limit-cases.ts";

console.log("| Input | Answer | Time |\n|---|---|--:|");
for (const limit of LIMIT_CASES) {
  const { status, code, milliseconds, stderr } = runCapped(limit);
  if (status !== limit.status || code !== limit.code) {
    throw new Error(`${limit.name} gave ${code ?? "no error"} and status ${status}: ${stderr}`);
  }
  console.log(`| ${limit.name} | ${code ? `\`${code}\`` : "planned"} | ${milliseconds.toFixed(0)} ms |`);
}

// Node reserves more address space than that, so its cap is on the memory that it may write to.
const script = 'ulimit -d 1048576 && exec "$0" --import tsx benches/cli/link-bomb.ts';
process.stdout.write(execFileSync("sh", ["-c", script, process.execPath]));
