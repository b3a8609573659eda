apiVersion: apps.kubeblocks.io/v1
kind: ComponentDefinition
metadata:
  name: mysql-8
spec:
  runtime:
    containers:
      - name: main
        image: registry.example/stand-in:1
  roles:
    - name: primary
      updatePriority: 2
      isExclusive: true
    - name: secondary
      updatePriority: 1
---
apiVersion: apps.kubeblocks.io/v1
kind: Cluster
metadata:
  name: shop
spec:
  terminationPolicy: Delete
  componentSpecs:
    - name: mysql
      componentDef: mysql-8
      replicas: 3
      volumeClaimTemplates:
        - name: data
          spec:
            accessModes: [ReadWriteOnce]
            resources:
              requests:
                storage: 20Gi
