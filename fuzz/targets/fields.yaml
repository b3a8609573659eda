# A scale-out under way and a forced scale-in, so that every field which fields.rs varies is read.
apiVersion: apps.kubeblocks.io/v1
kind: Cluster
metadata:
  name: shop
  namespace: prod
  annotations:
    kubeblocks.io/ops-request: '[{"name":"grow","type":"HorizontalScaling"}]'
    podplan.io/applied: ""
spec:
  terminationPolicy: Delete
  componentSpecs:
    - { name: db, componentDef: db-1, replicas: 3, offlineInstances: [shop-db-1] }
status: { phase: Updating }
---
apiVersion: apps.kubeblocks.io/v1
kind: ComponentDefinition
metadata: { name: db-1.0.0 }
---
apiVersion: workloads.kubeblocks.io/v1
kind: InstanceSet
metadata:
  name: shop-db
  namespace: prod
  labels: { app.kubernetes.io/instance: shop, apps.kubeblocks.io/component-name: db }
status:
  currentRevisions: { zstd: "KLUv/QRY9QAAwHsic2hvcC1kYi0wIjoiYSIsMiI6ImEifQEAp5hLCSm0bw==" }
  conditions:
    - { type: InstanceFailure, status: "True", message: '["shop-db-2"]', lastTransitionTime: "2024-01-31T12:00:00Z" }
---
apiVersion: operations.kubeblocks.io/v1alpha1
kind: OpsRequest
metadata: { name: grow, namespace: prod }
spec:
  clusterName: shop
  type: HorizontalScaling
  horizontalScaling:
    - { componentName: db, scaleOut: { replicaChanges: 1 } }
status:
  phase: Running
  startTimestamp: "2024-01-31T12:00:00Z"
  lastConfiguration:
    components:
      db: { replicas: 2, offlineInstances: [shop-db-1] }
---
apiVersion: operations.kubeblocks.io/v1alpha1
kind: OpsRequest
metadata: { name: shrink, namespace: prod }
spec:
  clusterName: shop
  type: HorizontalScaling
  force: true
  horizontalScaling:
    - { componentName: db, scaleIn: { onlineInstancesToOffline: [shop-db-0] } }
