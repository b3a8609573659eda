export interface OwnerReference {
  apiVersion: string;
  kind: string;
  name: string;
  uid: string;
  controller?: boolean;
}

export interface Metadata {
  name: string;
  namespace?: string;
  uid?: string;
  resourceVersion?: string;
  generation?: number;
  creationTimestamp?: string;
  deletionTimestamp?: string;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  finalizers?: string[];
  ownerReferences?: OwnerReference[];
}

export type Fields = Record<string, unknown>;

export interface KubeObject<Spec = Fields, Status = Fields> {
  apiVersion: string;
  kind: string;
  metadata: Metadata;
  spec?: Spec;
  status?: Status;
  [field: string]: unknown;
}

export type AnyObject = KubeObject<unknown, unknown>;

/** The API version that a bare kind name stands for. */
export const API_VERSIONS = {
  Cluster: "apps.kubeblocks.io/v1",
  Component: "apps.kubeblocks.io/v1",
  ComponentDefinition: "apps.kubeblocks.io/v1",
  ClusterDefinition: "apps.kubeblocks.io/v1",
  ComponentVersion: "apps.kubeblocks.io/v1",
  ShardingDefinition: "apps.kubeblocks.io/v1",
  InstanceSet: "workloads.kubeblocks.io/v1",
  OpsRequest: "operations.kubeblocks.io/v1alpha1",
  Backup: "dataprotection.kubeblocks.io/v1alpha1",
  Restore: "dataprotection.kubeblocks.io/v1alpha1",
  ConfigMap: "v1",
  Event: "v1",
  Namespace: "v1",
  PersistentVolumeClaim: "v1",
  Pod: "v1",
  Secret: "v1",
  Service: "v1",
  ServiceAccount: "v1",
  Lease: "coordination.k8s.io/v1",
  CustomResourceDefinition: "apiextensions.k8s.io/v1",
  ClusterRole: "rbac.authorization.k8s.io/v1",
  ClusterRoleBinding: "rbac.authorization.k8s.io/v1",
  Role: "rbac.authorization.k8s.io/v1",
  RoleBinding: "rbac.authorization.k8s.io/v1",
  ValidatingAdmissionPolicy: "admissionregistration.k8s.io/v1",
  ValidatingAdmissionPolicyBinding: "admissionregistration.k8s.io/v1",
  ValidatingWebhookConfiguration: "admissionregistration.k8s.io/v1",
} as const;

export type KindName = keyof typeof API_VERSIONS;

/** A known kind by name, or any kind with its API version (so any object will do). */
export type Kind = KindName | { apiVersion: string; kind: string };

export function typeOf(kind: Kind): { apiVersion: string; kind: string } {
  return typeof kind === "string"
    ? { apiVersion: API_VERSIONS[kind], kind }
    : { apiVersion: kind.apiVersion, kind: kind.kind };
}
