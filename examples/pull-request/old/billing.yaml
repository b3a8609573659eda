apiVersion: apps.kubeblocks.io/v1
kind: Cluster
metadata:
  name: billing
  namespace: prod
spec:
  terminationPolicy: Delete
  componentSpecs:
    - name: postgresql
      componentDef: postgresql
      serviceVersion: 16.4.0
      replicas: 3
      volumeClaimTemplates:
        - name: data
          spec:
            accessModes: [ReadWriteOnce]
            resources:
              requests:
                storage: 20Gi
