// Plans a scale-in and, if it would delete the primary, prints a request that keeps it.
//
//   make package
//   node examples/safe-scale-in.mjs [STATE.yaml REQUEST.yaml]
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { plan, suggest } from "podplan";

const example = (name) => fileURLToPath(new URL(`manifests/lose-primary/${name}`, import.meta.url));
const read = (name) => ({ name, text: readFileSync(name, "utf8") });
const state = read(process.argv[2] ?? example("1-state.yaml"));
const request = read(process.argv[3] ?? example("2-change.yaml"));

function print(diagnostics) {
  for (const { severity, code, message } of diagnostics) console.log(`${severity}[${code}]: ${message}`);
}

const report = plan([state, request]);
print(report.diagnostics);

for (const { components, diagnostics } of report.plans) {
  for (const component of components) {
    for (const pod of component.create) console.log(`+ ${pod.name}`);
    for (const pod of component.delete) console.log(`- ${pod.name}`);
  }
  print(diagnostics);

  if (diagnostics.some(({ code }) => code === "deletes-leader")) {
    const goals = components.map(({ name, after }) => ({ component: name, replicas: after.replicas, keepLeader: true }));
    const safer = suggest([state], goals);
    print(safer.diagnostics);
    if (safer.ok) console.log(`\nThis reaches the same count and keeps the primary:\n\n${safer.text}`);
  }
}

process.exitCode = report.ok ? 0 : 1;
