# Everything that `podplan controller` needs. Observe mode needs only the rules that read.
apiVersion: v1
kind: Namespace
metadata:
  name: podplan-system
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: podplan
  namespace: podplan-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: podplan-controller
rules:
  - apiGroups: [operations.kubeblocks.io]
    resources: [opsrequests]
    verbs: [get, list, watch, patch, delete]
  - apiGroups: [operations.kubeblocks.io]
    resources: [opsrequests/status]
    verbs: [patch]
  # To make a request the owner of its Restores, where the API server enforces that.
  - apiGroups: [operations.kubeblocks.io]
    resources: [opsrequests/finalizers]
    verbs: [update]
  - apiGroups: [apps.kubeblocks.io]
    resources: [clusters]
    verbs: [get, list, watch, patch]
  - apiGroups: [apps.kubeblocks.io]
    resources: [components, clusterdefinitions, componentdefinitions, componentversions, shardingdefinitions]
    verbs: [get, list, watch]
  - apiGroups: [workloads.kubeblocks.io]
    resources: [instancesets]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [pods]
    verbs: [get, list, watch]
  - apiGroups: [dataprotection.kubeblocks.io]
    resources: [backups]
    verbs: [get]
  - apiGroups: [dataprotection.kubeblocks.io]
    resources: [restores]
    verbs: [get, list, watch, create, delete]
  - apiGroups: [""]
    resources: [events]
    verbs: [create, patch]
  # Only for requests with the annotation operations.kubeblocks.io/disable-ha.
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: podplan-controller
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: podplan-controller
subjects:
  - kind: ServiceAccount
    name: podplan
    namespace: podplan-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: podplan-leader-election
  namespace: podplan-system
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, create, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: podplan-leader-election
  namespace: podplan-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: podplan-leader-election
subjects:
  - kind: ServiceAccount
    name: podplan
    namespace: podplan-system
