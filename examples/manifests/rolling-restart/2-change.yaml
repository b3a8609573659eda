# The same Cluster with twice the CPU and memory. Every pod has to be made again.
apiVersion: apps.kubeblocks.io/v1
kind: Cluster
metadata:
  name: ledger
  namespace: prod
spec:
  terminationPolicy: Delete
  componentSpecs:
    - name: pg
      componentDef: postgresql-16
      replicas: 3
      resources:
        requests: {cpu: "4", memory: 16Gi}
        limits: {cpu: "4", memory: 16Gi}
      volumeClaimTemplates:
        - name: data
          spec:
            accessModes: [ReadWriteOnce]
            resources:
              requests: {storage: 50Gi}
