# The Cluster as Git still has it, from before the expansion. A claim cannot shrink.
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
              requests: {storage: 50Gi}
