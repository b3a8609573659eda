# Redis Cluster with four shards, each a primary and a secondary.
apiVersion: apps.kubeblocks.io/v1
kind: Cluster
metadata:
  name: cache
  namespace: prod
spec:
  terminationPolicy: Delete
  shardings:
    - name: shard
      shards: 4
      template:
        name: redis
        componentDef: redis-cluster-7
        replicas: 2
        resources:
          requests: {cpu: 500m, memory: 4Gi}
          limits: {cpu: 500m, memory: 4Gi}
        volumeClaimTemplates:
          - name: data
            spec:
              accessModes: [ReadWriteOnce]
              resources:
                requests: {storage: 10Gi}
status:
  phase: Running
---
apiVersion: apps.kubeblocks.io/v1
kind: ComponentDefinition
metadata:
  name: redis-cluster-7
spec:
  replicasLimit: {minReplicas: 1, maxReplicas: 16}
  roles:
    - {name: primary, updatePriority: 2, isExclusive: true}
    - {name: secondary, updatePriority: 1}
  runtime:
    containers:
      - {name: redis, image: "redis:7.2"}
---
apiVersion: apps.kubeblocks.io/v1
kind: Component
metadata:
  name: cache-shard-7kq
  namespace: prod
  labels:
    app.kubernetes.io/managed-by: kubeblocks
    app.kubernetes.io/instance: cache
    apps.kubeblocks.io/component-name: shard-7kq
    apps.kubeblocks.io/sharding-name: shard
spec:
  compDef: redis-cluster-7
  replicas: 2
---
apiVersion: apps.kubeblocks.io/v1
kind: Component
metadata:
  name: cache-shard-b2x
  namespace: prod
  labels:
    app.kubernetes.io/managed-by: kubeblocks
    app.kubernetes.io/instance: cache
    apps.kubeblocks.io/component-name: shard-b2x
    apps.kubeblocks.io/sharding-name: shard
spec:
  compDef: redis-cluster-7
  replicas: 2
---
apiVersion: apps.kubeblocks.io/v1
kind: Component
metadata:
  name: cache-shard-m9d
  namespace: prod
  labels:
    app.kubernetes.io/managed-by: kubeblocks
    app.kubernetes.io/instance: cache
    apps.kubeblocks.io/component-name: shard-m9d
    apps.kubeblocks.io/sharding-name: shard
spec:
  compDef: redis-cluster-7
  replicas: 2
---
apiVersion: apps.kubeblocks.io/v1
kind: Component
metadata:
  name: cache-shard-t4w
  namespace: prod
  labels:
    app.kubernetes.io/managed-by: kubeblocks
    app.kubernetes.io/instance: cache
    apps.kubeblocks.io/component-name: shard-t4w
    apps.kubeblocks.io/sharding-name: shard
spec:
  compDef: redis-cluster-7
  replicas: 2
---
apiVersion: v1
kind: Pod
metadata:
  name: cache-shard-7kq-0
  namespace: prod
  labels:
    app.kubernetes.io/managed-by: kubeblocks
    app.kubernetes.io/instance: cache
    apps.kubeblocks.io/component-name: shard-7kq
    apps.kubeblocks.io/sharding-name: shard
    kubeblocks.io/role: primary
spec:
  containers:
    - {name: redis, image: "redis:7.2"}
status:
  phase: Running
  conditions:
    - {type: Ready, status: "True"}
---
apiVersion: v1
kind: Pod
metadata:
  name: cache-shard-7kq-1
  namespace: prod
  labels:
    app.kubernetes.io/managed-by: kubeblocks
    app.kubernetes.io/instance: cache
    apps.kubeblocks.io/component-name: shard-7kq
    apps.kubeblocks.io/sharding-name: shard
    kubeblocks.io/role: secondary
spec:
  containers:
    - {name: redis, image: "redis:7.2"}
status:
  phase: Running
  conditions:
    - {type: Ready, status: "True"}
---
apiVersion: v1
kind: Pod
metadata:
  name: cache-shard-b2x-0
  namespace: prod
  labels:
    app.kubernetes.io/managed-by: kubeblocks
    app.kubernetes.io/instance: cache
    apps.kubeblocks.io/component-name: shard-b2x
    apps.kubeblocks.io/sharding-name: shard
    kubeblocks.io/role: primary
spec:
  containers:
    - {name: redis, image: "redis:7.2"}
status:
  phase: Running
  conditions:
    - {type: Ready, status: "True"}
---
apiVersion: v1
kind: Pod
metadata:
  name: cache-shard-b2x-1
  namespace: prod
  labels:
    app.kubernetes.io/managed-by: kubeblocks
    app.kubernetes.io/instance: cache
    apps.kubeblocks.io/component-name: shard-b2x
    apps.kubeblocks.io/sharding-name: shard
    kubeblocks.io/role: secondary
spec:
  containers:
    - {name: redis, image: "redis:7.2"}
status:
  phase: Running
  conditions:
    - {type: Ready, status: "True"}
---
apiVersion: v1
kind: Pod
metadata:
  name: cache-shard-m9d-0
  namespace: prod
  labels:
    app.kubernetes.io/managed-by: kubeblocks
    app.kubernetes.io/instance: cache
    apps.kubeblocks.io/component-name: shard-m9d
    apps.kubeblocks.io/sharding-name: shard
    kubeblocks.io/role: primary
spec:
  containers:
    - {name: redis, image: "redis:7.2"}
status:
  phase: Running
  conditions:
    - {type: Ready, status: "True"}
---
apiVersion: v1
kind: Pod
metadata:
  name: cache-shard-m9d-1
  namespace: prod
  labels:
    app.kubernetes.io/managed-by: kubeblocks
    app.kubernetes.io/instance: cache
    apps.kubeblocks.io/component-name: shard-m9d
    apps.kubeblocks.io/sharding-name: shard
    kubeblocks.io/role: secondary
spec:
  containers:
    - {name: redis, image: "redis:7.2"}
status:
  phase: Running
  conditions:
    - {type: Ready, status: "True"}
---
apiVersion: v1
kind: Pod
metadata:
  name: cache-shard-t4w-0
  namespace: prod
  labels:
    app.kubernetes.io/managed-by: kubeblocks
    app.kubernetes.io/instance: cache
    apps.kubeblocks.io/component-name: shard-t4w
    apps.kubeblocks.io/sharding-name: shard
    kubeblocks.io/role: primary
spec:
  containers:
    - {name: redis, image: "redis:7.2"}
status:
  phase: Running
  conditions:
    - {type: Ready, status: "True"}
---
apiVersion: v1
kind: Pod
metadata:
  name: cache-shard-t4w-1
  namespace: prod
  labels:
    app.kubernetes.io/managed-by: kubeblocks
    app.kubernetes.io/instance: cache
    apps.kubeblocks.io/component-name: shard-t4w
    apps.kubeblocks.io/sharding-name: shard
    kubeblocks.io/role: secondary
spec:
  containers:
    - {name: redis, image: "redis:7.2"}
status:
  phase: Running
  conditions:
    - {type: Ready, status: "True"}
