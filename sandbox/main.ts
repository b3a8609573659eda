/**
 * `make sandbox`: a real API server, the controller and the stand-in, until Ctrl-C. With `WEBHOOK_FLAGS`
 * set, even to nothing, also the webhook.
 */
import { dirname, join } from "node:path";
import { tool } from "./control-plane.ts";
import { CONTROLLER_USER, PODPLAN_BIN, ROOT, Sandbox, startController, waitFor } from "./index.ts";
import { StandIn } from "./stand-in/index.ts";
import { Webhook } from "./webhook.ts";

function shellWord(text: string): string {
  return /^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

// Ctrl-C is how a sandbox is meant to end, so make should not report an error.
process.prependListener("SIGINT", () => process.exit(0));

console.log("Starting etcd and kube-apiserver on loopback…");
const sandbox = await Sandbox.start();
await sandbox.kubectl(["apply", "--validate=false", "-f", join(ROOT, "sandbox/example/cluster.yaml")]);

let isShowingLogs = false;
const show = (source: string, text: string) => {
  if (isShowingLogs) console.log(text.trimEnd().replace(/^/gm, `[${source}] `));
};
await StandIn.start(sandbox, { delayMs: 1500, log: (line) => show("stand-in", line) });
const controller = await startController(sandbox, ["--log-format=text", ...process.argv.slice(2)], {
  onOutput: (text) => show("podplan", text),
});
await waitFor("the example Cluster", async () => {
  const { status } = await sandbox.client.get("Cluster", "default", "shop");
  return status?.["phase"] === "Running";
});

const webhookFlags = process.env["WEBHOOK_FLAGS"]?.split(/\s+/).filter(Boolean);
if (webhookFlags) {
  const flags = ["--log-format=text", `--operator=${CONTROLLER_USER}`, ...webhookFlags];
  const webhook = await Webhook.start(sandbox, flags, { onOutput: (text) => show("webhook", text) });
  await webhook.register(sandbox);
}

// make may have put podplan and kubectl in folders that another terminal's PATH lacks.
const { stdout: kubectlPath } = await sandbox.spawn("sh", ["-c", 'command -v "$0"', tool("kubectl")]).exited;
const path = [shellWord(dirname(PODPLAN_BIN)), '"$PATH"', shellWord(dirname(kubectlPath.trim()))].join(":");

console.log(`
The sandbox is ready, with the Cluster "shop" and its three pods.

  API server  ${sandbox.url} (a real kube-apiserver and etcd)
  controller  ${controller.url}/metrics
  STAND-IN    plays KubeBlocks' workload and restore controllers; no database runs

In another terminal, try:

  export KUBECONFIG=${shellWord(sandbox.kubeconfig)}
  export PATH=${path}
  kubectl create -f ${shellWord(join(ROOT, "sandbox/example/scale-out.yaml"))}
  kubectl wait ops/add-two --for=jsonpath={.status.phase}=Succeed --timeout=5m
  kubectl get ops,pods,pvc

Ctrl-C stops everything and removes its files.
`);
isShowingLogs = true;

await controller.process.exited;
console.error("The controller has stopped, so the sandbox stops too.");
process.exit(1);
