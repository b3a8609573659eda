# Add two replicas. `replicaChanges` is the number to add, not the new total.
apiVersion: operations.kubeblocks.io/v1alpha1
kind: OpsRequest
metadata:
  name: add-two
  namespace: prod
spec:
  clusterName: shop
  type: HorizontalScaling
  horizontalScaling:
    - componentName: mysql
      scaleOut:
        replicaChanges: 2
