# What a user of `--live` needs for a plan with nothing unchecked. Only the Cluster is indispensable.
# The last two rules are only for `apply`, `cancel` and `--watch`. A step of `apply` that edits the Cluster
# also needs `patch` on clusters.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: podplan-user
rules:
  - apiGroups: [apps.kubeblocks.io]
    resources: [clusters, components, clusterdefinitions, componentdefinitions, componentversions, shardingdefinitions]
    verbs: [get, list]
  - apiGroups: [workloads.kubeblocks.io]
    resources: [instancesets]
    verbs: [list]
  - apiGroups: [dataprotection.kubeblocks.io]
    resources: [backups]
    verbs: [get, list]
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [list]
  - apiGroups: [""]
    resources: [pods, persistentvolumeclaims]
    verbs: [list]
  - apiGroups: [""]
    resources: [persistentvolumes]
    verbs: [get]
  - apiGroups: [storage.k8s.io]
    resources: [storageclasses]
    verbs: [list]
  - apiGroups: [operations.kubeblocks.io, apps.kubeblocks.io]
    resources: [opsrequests]
    verbs: [get, list]
  - apiGroups: [operations.kubeblocks.io, apps.kubeblocks.io]
    resources: [opsrequests]
    verbs: [watch, create, patch]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, create, patch, delete]
