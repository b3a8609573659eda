# PostgreSQL as it runs, managed by Argo CD.
apiVersion: apps.kubeblocks.io/v1
kind: Cluster
metadata:
  name: maps
  namespace: prod
  annotations:
    argocd.argoproj.io/tracking-id: "maps:apps.kubeblocks.io/Cluster:prod/maps"
spec:
  terminationPolicy: Delete
  componentSpecs:
    - name: pg
      componentDef: postgresql-16
      replicas: 3
      resources:
        requests: {cpu: "2", memory: 4Gi}
        limits: {cpu: "2", memory: 4Gi}
      volumeClaimTemplates:
        - name: data
          spec:
            accessModes: [ReadWriteOnce]
            resources:
              requests: {storage: 200Gi}
status:
  phase: Running
---
apiVersion: apps.kubeblocks.io/v1
kind: ComponentDefinition
metadata:
  name: postgresql-16
spec:
  replicasLimit: {minReplicas: 1, maxReplicas: 16}
  roles:
    - {name: primary, updatePriority: 2, isExclusive: true}
    - {name: secondary, updatePriority: 1}
  runtime:
    containers:
      - {name: postgres, image: "postgres:16"}
---
apiVersion: v1
kind: Pod
metadata:
  name: maps-pg-0
  namespace: prod
  labels:
    app.kubernetes.io/managed-by: kubeblocks
    app.kubernetes.io/instance: maps
    apps.kubeblocks.io/component-name: pg
    kubeblocks.io/role: primary
spec:
  containers:
    - {name: postgres, image: "postgres:16"}
status:
  phase: Running
  conditions:
    - {type: Ready, status: "True"}
---
apiVersion: v1
kind: Pod
metadata:
  name: maps-pg-1
  namespace: prod
  labels:
    app.kubernetes.io/managed-by: kubeblocks
    app.kubernetes.io/instance: maps
    apps.kubeblocks.io/component-name: pg
    kubeblocks.io/role: secondary
spec:
  containers:
    - {name: postgres, image: "postgres:16"}
status:
  phase: Running
  conditions:
    - {type: Ready, status: "True"}
---
apiVersion: v1
kind: Pod
metadata:
  name: maps-pg-2
  namespace: prod
  labels:
    app.kubernetes.io/managed-by: kubeblocks
    app.kubernetes.io/instance: maps
    apps.kubeblocks.io/component-name: pg
    kubeblocks.io/role: secondary
spec:
  containers:
    - {name: postgres, image: "postgres:16"}
status:
  phase: Running
  conditions:
    - {type: Ready, status: "True"}
