/** The webhook's peak memory under the costliest reviews: each alone, and then all at once. */
import { Sandbox, kubeBlocksCrds } from "../sandbox/index.ts";
import { LOADS, peakMemory, storeDefinition, storeHeavyState } from "../tests/cluster/webhook-loads.ts";
import { Webhook } from "../tests/cluster/webhook-support.ts";

/** With the large ones, nearly as many calls as the webhook takes connections. */
const SMALL_CALLS = 230;
const ROUNDS = 3;

const sandbox = await Sandbox.start({ crds: kubeBlocksCrds() });

async function measure(title: string, bodies: readonly string[], rounds = 1): Promise<void> {
  const webhook = await Webhook.start(sandbox);
  const send = async (body: string) => {
    const { status, text } = await webhook.call("/validate", { body }).catch(() => ({ status: 0, text: "" }));
    return status === 200 ? (/"(?:message":|warnings":\[)"([a-z-]+):/.exec(text)?.[1] ?? "allowed") : String(status);
  };
  const answers = new Set<string>();
  for (let round = 0; round < rounds; round++) {
    for (const answer of await Promise.all(bodies.map(send))) answers.add(answer);
  }
  console.log(`| ${title} | ${(peakMemory(webhook.process) / 1e6).toFixed(0)} MB | ${[...answers].join(", ")} |`);
  await webhook.process.stop();
}

try {
  console.log("| Reviews | Peak memory | Answers |\n|---|--:|---|");
  await measure("None, and nothing stored", []);
  await storeDefinition(sandbox);
  await storeHeavyState(sandbox);
  await measure("None", []);
  const bodies = Object.entries(LOADS).map(([title, make]) => ({ title, body: make() }));
  for (const { title, body } of bodies) await measure(title, [body]);
  const small = Array<string>(SMALL_CALLS).fill(" ".repeat(128 * 1024));
  await measure("All at once", [...bodies.map(({ body }) => body), ...small], ROUNDS);
} finally {
  await sandbox.stop();
}
