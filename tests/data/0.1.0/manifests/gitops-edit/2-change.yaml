# The Cluster as edited in Git: one pod is listed as offline, but `replicas` is still 3,
# so another pod takes its place.
apiVersion: apps.kubeblocks.io/v1
kind: Cluster
metadata:
  name: maps
  namespace: prod
spec:
  terminationPolicy: Delete
  componentSpecs:
    - name: pg
      componentDef: postgresql-16
      replicas: 3
      offlineInstances:
        - maps-pg-1
      resources:
        requests: {cpu: "2", memory: 4Gi}
        limits: {cpu: "2", memory: 4Gi}
      volumeClaimTemplates:
        - name: data
          spec:
            accessModes: [ReadWriteOnce]
            resources:
              requests: {storage: 200Gi}
