import type { Fields, KubeObject } from "../kinds.ts";

export const INSTANCE = "app.kubernetes.io/instance";
export const COMPONENT = "apps.kubeblocks.io/component-name";
export const SHARDING = "apps.kubeblocks.io/sharding-name";
export const SHARD_TEMPLATE = "apps.kubeblocks.io/shard-template";
export const ROLE = "kubeblocks.io/role";

export interface ComponentSpec extends Fields {
  name?: string;
  componentDef?: string;
  flatInstanceOrdinal?: boolean;
  persistentVolumeClaimRetentionPolicy?: { whenScaled?: string; whenDeleted?: string };
}

export interface Sharding {
  name: string;
  shards: number;
  template: ComponentSpec;
  shardTemplates?: ComponentSpec[];
}

export interface Condition {
  type: string;
  status: string;
  reason: string;
  message: string;
  lastTransitionTime: string;
}

export interface Role {
  name: string;
  updatePriority?: number;
}

export type Cluster = KubeObject<{ componentSpecs?: ComponentSpec[]; shardings?: Sharding[] }>;
export type Definition = KubeObject<{ roles?: Role[] }>;
export type Workload = KubeObject<Fields, { conditions?: Condition[] } & Fields>;
export type Pod = KubeObject<Fields, { phase?: string }>;
export type Restore = KubeObject<
  {
    prepareDataConfig?: {
      volumeClaimsTemplate?: {
        startingIndex?: number;
        templates: { metadata: { name: string; labels?: Record<string, string> }; volumeClaimSpec: Fields }[];
      };
    };
  },
  { phase?: string }
>;

export function timestamp(): string {
  return new Date().toISOString().replace(/\.\d+/, "");
}

export function pick(source: Fields, names: readonly string[]): Fields {
  return Object.fromEntries(Object.entries(source).filter(([name]) => names.includes(name)));
}
