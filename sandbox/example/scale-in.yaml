apiVersion: operations.kubeblocks.io/v1alpha1
kind: OpsRequest
metadata:
  name: drop-one
spec:
  clusterName: shop
  type: HorizontalScaling
  horizontalScaling:
    - componentName: mysql
      scaleIn:
        replicaChanges: 1
