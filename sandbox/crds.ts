import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { API_VERSIONS, type KindName, type KubeObject } from "./kinds.ts";

const SHARED = fileURLToPath(new URL("../../shared/kubeblocks/", import.meta.url));

/**
 * The folder of KubeBlocks' own CRDs beside the checkout, or `undefined` where it is absent.
 * Under CI its absence is an error, so that nothing is skipped unnoticed.
 */
export function kubeBlocksCrds(folder: "crds" | "crds-1.0" | "crds-0.9" | "crds-0.7" = "crds"): string | undefined {
  const path = SHARED + folder;
  if (existsSync(path)) return path;
  if (process.env["CI"]) throw new Error(`KubeBlocks' CRDs are not at ${path}`);
  return undefined;
}

interface Definition {
  kind: KindName;
  scope?: "Cluster";
  shortNames?: string[];
  /** What `kubectl get` shows, as a heading and its path. */
  columns?: Record<string, string>;
}

const PHASE = { Status: ".status.phase" };

const DEFINITIONS: Definition[] = [
  { kind: "Cluster", columns: PHASE },
  { kind: "Component", shortNames: ["cmp"], columns: PHASE },
  { kind: "ComponentDefinition", scope: "Cluster", shortNames: ["cmpd"] },
  { kind: "ClusterDefinition", scope: "Cluster", shortNames: ["cd"] },
  { kind: "ComponentVersion", scope: "Cluster", shortNames: ["cmpv"] },
  { kind: "ShardingDefinition", scope: "Cluster", shortNames: ["sdd"] },
  { kind: "InstanceSet", shortNames: ["its"] },
  {
    kind: "OpsRequest",
    shortNames: ["ops"],
    columns: { Type: ".spec.type", Cluster: ".spec.clusterName", ...PHASE, Progress: ".status.progress" },
  },
  { kind: "Backup", columns: PHASE },
  { kind: "Restore", columns: PHASE },
];

/** CRDs with KubeBlocks' names and status subresources, which accept any field. */
export function minimalCrds(): KubeObject[] {
  return DEFINITIONS.map(({ kind, scope = "Namespaced", shortNames = [], columns = {} }) => {
    const [group = "", version] = API_VERSIONS[kind].split("/");
    const plural = `${kind.toLowerCase()}s`;
    const printed = Object.entries(columns).map(([name, jsonPath]) => ({ name, jsonPath, type: "string" }));
    const age = { name: "Age", jsonPath: ".metadata.creationTimestamp", type: "date" };
    return {
      apiVersion: API_VERSIONS.CustomResourceDefinition,
      kind: "CustomResourceDefinition",
      metadata: { name: `${plural}.${group}` },
      spec: {
        group,
        scope,
        names: { kind, plural, shortNames },
        versions: [
          {
            name: version,
            served: true,
            storage: true,
            subresources: { status: {} },
            additionalPrinterColumns: [...printed, age],
            schema: { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } },
          },
        ],
      },
    };
  });
}
