/** `status` and `audit` over 1,000 Clusters in a real API server, which adds the `managedFields`. */
import assert from "node:assert/strict";
import { type KubeObject, PODPLAN_BIN, Sandbox } from "../../sandbox/index.ts";
import { forEach } from "../controller/fleet.ts";
import { TIMED, megabytes, row, seconds, usageIn } from "./usage.ts";
import { items } from "./workload.ts";

const sandbox = await Sandbox.start();
try {
  const texts = items({ clusters: 1000, hasWorkloads: true }, (object) => JSON.stringify(object));
  const namespaces = new Set(texts.map((text) => (JSON.parse(text) as KubeObject).metadata.namespace ?? ""));
  await forEach([...namespaces], (namespace) => sandbox.createNamespace(namespace));
  await forEach(texts, (text) => {
    const object = JSON.parse(text) as KubeObject;
    const metadata = { ...object.metadata, resourceVersion: "" };
    return sandbox.client.createWithStatus({ ...object, metadata });
  });
  console.log("| Command | CPU time | Peak memory |\n|---|--:|--:|");
  for (const [command, answer] of [["status", /Cluster team-49\/db-00999/], ["audit", /1000 components/]] as const) {
    const [time, ...flags] = TIMED;
    const usage = usageIn(await sandbox.spawn(time, [...flags, PODPLAN_BIN, command, "--live", "-A"]).exited);
    assert.match(usage.output, answer);
    row(`\`${command} --live -A\``, seconds(usage), megabytes(usage.megabytes));
  }
} finally {
  await sandbox.stop();
}
