# PostgreSQL whose disks were expanded to 120Gi by a request.
apiVersion: apps.kubeblocks.io/v1
kind: Cluster
metadata:
  name: archive
  namespace: prod
spec:
  terminationPolicy: Delete
  componentSpecs:
    - name: pg
      componentDef: postgresql-16
      replicas: 2
      resources:
        requests: {cpu: "2", memory: 8Gi}
        limits: {cpu: "2", memory: 8Gi}
      volumeClaimTemplates:
        - name: data
          spec:
            accessModes: [ReadWriteOnce]
            resources:
              requests: {storage: 120Gi}
status:
  phase: Running
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-archive-pg-0
  namespace: prod
  labels:
    app.kubernetes.io/managed-by: kubeblocks
    app.kubernetes.io/instance: archive
    apps.kubeblocks.io/component-name: pg
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 120Gi}
status:
  phase: Bound
  capacity: {storage: 120Gi}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-archive-pg-1
  namespace: prod
  labels:
    app.kubernetes.io/managed-by: kubeblocks
    app.kubernetes.io/instance: archive
    apps.kubeblocks.io/component-name: pg
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 120Gi}
status:
  phase: Bound
  capacity: {storage: 120Gi}
