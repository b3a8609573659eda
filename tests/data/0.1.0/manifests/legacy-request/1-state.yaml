# MySQL under KubeBlocks 0.9.
apiVersion: apps.kubeblocks.io/v1alpha1
kind: Cluster
metadata:
  name: blog
  namespace: prod
spec:
  clusterDefinitionRef: mysql
  terminationPolicy: Delete
  componentSpecs:
    - name: mysql
      componentDefRef: mysql
      replicas: 2
      resources:
        requests: {cpu: 500m, memory: 1Gi}
        limits: {cpu: 500m, memory: 1Gi}
      volumeClaimTemplates:
        - name: data
          spec:
            accessModes: [ReadWriteOnce]
            resources:
              requests: {storage: 10Gi}
status:
  phase: Running
---
apiVersion: v1
kind: Pod
metadata:
  name: blog-mysql-0
  namespace: prod
  labels:
    app.kubernetes.io/managed-by: kubeblocks
    app.kubernetes.io/instance: blog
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
  name: blog-mysql-1
  namespace: prod
  labels:
    app.kubernetes.io/managed-by: kubeblocks
    app.kubernetes.io/instance: blog
    apps.kubeblocks.io/component-name: mysql
    kubeblocks.io/role: secondary
spec:
  containers:
    - {name: mysql, image: "mysql:8.4"}
status:
  phase: Running
  conditions:
    - {type: Ready, status: "True"}
