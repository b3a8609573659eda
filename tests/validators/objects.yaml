apiVersion: apps.kubeblocks.io/v1alpha1
kind: Cluster
metadata: {name: old, generation: 1}
spec:
  clusterDefinitionRef: mysql
  terminationPolicy: Halt
  storage: {size: 1Gi}
  componentSpecs:
    - name: db
      componentDefRef: mysql
      replicas: 2
      enabledLogs: [slow]
      resources: {requests: {cpu: 1}, limits: {cpu: 2}}
      serviceRefs: [{name: etcd, cluster: east}]
      volumeClaimTemplates: [{name: data, spec: {storageClassName: fast}}]
status:
  observedGeneration: 1
  phase: Abnormal
  components:
    db: {phase: Abnormal, message: {Pod/old-db-1: stuck}, consensusSetStatus: {leader: {pod: old-db-0}}}
---
apiVersion: apps.kubeblocks.io/v1
kind: Cluster
metadata: {name: new, labels: {team: shop}}
spec:
  clusterDef: mysql
  topology: wide
  terminationPolicy: Delete
  componentSpecs:
    - {name: db, replicas: 2, instances: [{name: big, ordinals: {ranges: [{start: 0, end: 3}]}}]}
  shardings:
    - {name: part, shards: 2, template: {replicas: 1}, shardTemplates: [{name: big, shards: 1}]}
status:
  conditions: [{type: Ready, status: "True"}]
  shardings: {part: {phase: Running, observedGeneration: 1}}
---
apiVersion: apps.kubeblocks.io/v1
kind: ClusterDefinition
metadata: {name: mysql}
spec:
  componentDefs: [{name: mysql, workloadType: Stateful, logConfigs: [{name: slow}]}]
  topologies: [{name: wide, components: [{name: db, compDef: mysql}], shardings: [{name: part}]}]
---
apiVersion: apps.kubeblocks.io/v1alpha1
kind: OpsRequest
metadata: {name: grow}
spec: {clusterRef: old, type: HorizontalScaling, horizontalScaling: [{componentName: db, replicas: 2}]}
status:
  phase: Running
  startTimestamp: "2024-01-01T00:00:00Z"
  lastConfiguration: {components: {db: {replicas: 1, targetResources: {pods: [old-db-0]}}}}
  components:
    db: {lastFailedTime: "2024-01-01T00:00:00Z", progressDetails: [{objectKey: Pod/old-db-1, status: Processing}]}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: old-db}
spec: {minReadySeconds: 5}
---
apiVersion: v1
kind: Pod
metadata:
  name: old-db-1
  creationTimestamp: "2024-01-01T00:00:00Z"
  labels: {app.kubernetes.io/instance: old, apps.kubeblocks.io/component-name: db}
status: {conditions: [{type: Ready, status: "True", lastTransitionTime: "2024-01-01T00:00:00Z"}]}
