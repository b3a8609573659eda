# Two slips for `podplan validate` to find.
apiVersion: apps.kubeblocks.io/v1
kind: Cluster
metadata: {name: shop}
spec:
  terminationPolicy: Delete
  componentSpecs:
    - name: mysql
      componentDef: mysql-8.0
      replica: 3
      resources: {limits: {cpu: 0.5}}
