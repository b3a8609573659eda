import { type Plan, plan as planOf, renderDiffMarkdown, renderMarkdown, suggest } from "podplan";
import { changesOnlySpec, concerns, type Scene, titleOf } from "../result/scene.ts";
import type { Outcome } from "../result/use-outcome.ts";
import { goalOf, isIdle, scaleIn } from "../scale/choices.ts";
import { excerpt } from "../scale/documents.ts";
import { filesOf, optionsOf, sideOfFile, versionsOf, type Workspace } from "../workspace/workspace.ts";
import { findingsLeftOut, isExcerpt } from "./excerpt.ts";

/** A text, how to use it and what to know first; or why there is none. */
type Export = { text: string; use: string; cautions: (string | false)[] } | { lack: string };

export interface Format {
  readonly title: string;
  readonly file: string;
  write(outcome: Outcome, scene: Scene | undefined): Export;
}

/** The counts, pods and capacity that a plan ends with, in a form to compare. */
function effectOf({ components }: Plan): string {
  const effects = components.map(({ name, after, create, delete: gone, totals }) => {
    const names = [after.offlineInstances.toSorted(), ...[create, gone].map((pods) => pods.map((pod) => pod.name))];
    return JSON.stringify([name, after.replicas, after.shards, names, totals]);
  });
  return effects.sort().join();
}

/** The request that has an edit's effect if it is sent now, and its own plan. */
function requestFor(workspace: Workspace, { present, map }: Scene, plan: Plan) {
  const goals = (present?.components ?? []).flatMap((before) => {
    const after = map?.components.find(({ name }) => name === before.name) ?? before;
    const scale = scaleIn(plan, before);
    const resized = after.storage.filter(({ name, size }) => before.storage.some((had) => had.name === name && had.size !== size));
    const goal = goalOf({
      scale: isIdle(scale, before) ? undefined : scale,
      cpu: after.cpu === before.cpu ? undefined : after.cpu,
      memory: after.memory === before.memory ? undefined : after.memory,
      storage: Object.fromEntries(resized.map(({ name, size }) => [name, size ?? ""])),
    });
    const where = { cluster: plan.cluster, namespace: plan.namespace ?? undefined, release: workspace.release };
    const isChanged = plan.components.some(({ name }) => name === before.name);
    return isChanged ? [{ ...goal, ...where, component: before.name, oneStep: true }] : [];
  });
  const text = suggest(filesOf(workspace), goals).request;
  const own = text && planOf([workspace.state, text], { release: workspace.release }).plans.at(-1);
  return own && own.ok && effectOf(own) === effectOf(plan) ? { text, own } : undefined;
}

/** A word that a shell takes as it is. */
const quoted = (word: string) => (/^\w[\w.-]*$/.test(word) ? word : `'${word.replace(/['`]/g, "")}'`);

const releaseWarnings = ({ diagnostics }: Plan): string[] =>
  diagnostics.filter(({ code }) => code === "release-dependent" || code === "field-not-in-release").map(({ message }) => `${message}.`);

/** A format that holds the change on the screen, and only if that is accepted. */
function ofChange(write: (workspace: Workspace, scene: Scene, plan: Plan, earlier: Plan[]) => Export): Format["write"] {
  return ({ workspace, report }, scene) => {
    const { plan, present } = scene ?? {};
    if (workspace.isDiff) return { lack: "The later version is what you apply. The Markdown plan says what it does." };
    if (!scene || !plan) return { lack: `${scene?.title ?? "This Cluster"} has no change. Choose the tab of one that has.` };
    if (!plan.ok) return { lack: `${titleOf(plan)} is refused, so there is nothing to apply: ${plan.diagnostics[0]?.message}.` };
    if (plan.kind === "delete") return { lack: "A deletion is neither a request nor a patch. The Markdown plan says what it takes." };
    const before = report?.plans.slice(0, report.plans.indexOf(plan)) ?? [];
    const result = write(workspace, scene, plan, before.filter((other) => other.ok && present && concerns(other, present)));
    if ("lack" in result) return result;
    const { name, source } = plan.release;
    const release = ` It is planned for KubeBlocks ${name}${source === "assumed" ? ", which is only assumed" : ""}.`;
    return { ...result, use: result.use + release, cautions: [...result.cautions, ...releaseWarnings(plan)] };
  };
}

const request = ofChange((workspace, scene, plan, earlier) => {
  const side = sideOfFile(plan.source?.file ?? "");
  const cautions = [
    isExcerpt(workspace.change) &&
      "This request came in a link, which leaves out whatever no plan reads, such as a new template's environment.",
    earlier.length > 0 && `It is planned on the result of ${earlier.map(titleOf).join(", ")}. Let that finish first.`,
  ];
  const use = plan.kind === "rollback" ? "Apply it with `kubectl apply -f request.yaml`." : "Submit it with `kubectl create -f request.yaml`.";
  if (plan.kind !== "edit") {
    const text = side && plan.source && excerpt(workspace[side], plan.source);
    return text ? { text, use, cautions } : { lack: "Give the request a document of its own to export it." };
  }
  const found = earlier.length === 0 && requestFor(workspace, scene, plan);
  if (!found) return { lack: "No request has the effect of this edit. Use the Cluster patch." };
  const known = new Set(plan.diagnostics.map(({ code }) => code));
  const news = found.own.diagnostics.filter(({ severity, code }) => severity === "warning" && !known.has(code));
  const text = `# The counts, pods and sizes of the edit, and nothing else that it changes.\n${found.text}`;
  return { text, use, cautions: [...cautions, ...news.map(({ message }) => `${message}.`)] };
});

const patch = ofChange(({ state, change }, _, plan, earlier) => {
  if (!plan.patch || !changesOnlySpec(plan))
    return { lack: "A patch of the Cluster would not make this change. Apply the change as it is written." };
  const namespace = plan.namespace ? ` -n ${quoted(plan.namespace)}` : "";
  const command = `kubectl patch clusters.apps.kubeblocks.io ${quoted(plan.cluster)}${namespace} --type merge --patch-file patch.yaml`;
  return {
    text: plan.patch,
    use: `A merge patch, for Git or \`${command}\`. It holds whole lists of components, so make it from an up-to-date Cluster.`,
    cautions: [
      [state, change].some(isExcerpt) &&
        "Do not apply this patch: it is made from a link, and would erase the fields that the link left out. Paste the full manifests first.",
      earlier.length > 0 && `It is planned on the result of ${earlier.map(titleOf).join(", ")}, and holds that too. Let that finish first.`,
    ],
  };
});

function markdown({ workspace }: Outcome): Export {
  const options = optionsOf(workspace);
  const rendered = workspace.isDiff ? renderDiffMarkdown(...versionsOf(workspace), options) : renderMarkdown(filesOf(workspace), options);
  const leftOut = findingsLeftOut(workspace).map(({ code }) => `\`${code}\``);
  const preface = leftOut.length > 0 ? `> **This is the plan of an excerpt. The full manifests also have ${leftOut.join(", ")}.**\n\n` : "";
  return { text: preface + rendered.markdown, use: "For a pull request, beside the link from Share.", cautions: [] };
}

export const FORMATS: readonly Format[] = [
  { title: "Request", file: "request.yaml", write: request },
  { title: "Cluster patch", file: "patch.yaml", write: patch },
  { title: "Markdown plan", file: "plan.md", write: markdown },
];
