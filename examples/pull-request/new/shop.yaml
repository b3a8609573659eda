apiVersion: apps.kubeblocks.io/v1
kind: Cluster
metadata:
  name: shop
  namespace: prod
spec:
  terminationPolicy: Delete
  componentSpecs:
    - name: mysql
      componentDef: mysql
      serviceVersion: 8.0.35
      replicas: 3
      labels:
        team: checkout
      volumeClaimTemplates:
        - name: data
          spec:
            accessModes: [ReadWriteOnce]
            resources:
              requests:
                storage: 20Gi
