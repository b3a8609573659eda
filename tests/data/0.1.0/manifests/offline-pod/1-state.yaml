# MySQL with one primary and three secondaries.
apiVersion: apps.kubeblocks.io/v1
kind: Cluster
metadata:
  name: shop
  namespace: prod
spec:
  terminationPolicy: Delete
  componentSpecs:
    - name: mysql
      componentDef: mysql-8.4
      replicas: 4
      resources:
        requests: {cpu: "1", memory: 2Gi}
        limits: {cpu: "1", memory: 2Gi}
      volumeClaimTemplates:
        - name: data
          spec:
            accessModes: [ReadWriteOnce]
            resources:
              requests: {storage: 20Gi}
status:
  phase: Running
---
apiVersion: apps.kubeblocks.io/v1
kind: ComponentDefinition
metadata:
  name: mysql-8.4
spec:
  replicasLimit: {minReplicas: 1, maxReplicas: 16}
  roles:
    - {name: primary, updatePriority: 2, isExclusive: true}
    - {name: secondary, updatePriority: 1}
  runtime:
    containers:
      - {name: mysql, image: "mysql:8.4"}
---
apiVersion: v1
kind: Pod
metadata:
  name: shop-mysql-0
  namespace: prod
  labels:
    app.kubernetes.io/managed-by: kubeblocks
    app.kubernetes.io/instance: shop
    apps.kubeblocks.io/component-name: mysql
    kubeblocks.io/role: primary
spec:
  containers:
    - {name: mysql, image: "mysql:8.4"}
status:
  phase: Running
  conditions:
    - {type: Ready, status: "True"}
---
apiVersion: v1
kind: Pod
metadata:
  name: shop-mysql-1
  namespace: prod
  labels:
    app.kubernetes.io/managed-by: kubeblocks
    app.kubernetes.io/instance: shop
    apps.kubeblocks.io/component-name: mysql
    kubeblocks.io/role: secondary
spec:
  containers:
    - {name: mysql, image: "mysql:8.4"}
status:
  phase: Running
  conditions:
    - {type: Ready, status: "True"}
---
apiVersion: v1
kind: Pod
metadata:
  name: shop-mysql-2
  namespace: prod
  labels:
    app.kubernetes.io/managed-by: kubeblocks
    app.kubernetes.io/instance: shop
    apps.kubeblocks.io/component-name: mysql
    kubeblocks.io/role: secondary
spec:
  containers:
    - {name: mysql, image: "mysql:8.4"}
status:
  phase: Running
  conditions:
    - {type: Ready, status: "True"}
---
apiVersion: v1
kind: Pod
metadata:
  name: shop-mysql-3
  namespace: prod
  labels:
    app.kubernetes.io/managed-by: kubeblocks
    app.kubernetes.io/instance: shop
    apps.kubeblocks.io/component-name: mysql
    kubeblocks.io/role: secondary
spec:
  containers:
    - {name: mysql, image: "mysql:8.4"}
status:
  phase: Running
  conditions:
    - {type: Ready, status: "True"}
