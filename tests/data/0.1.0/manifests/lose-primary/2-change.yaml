# Remove one replica by count. KubeBlocks picks the highest ordinal, whatever its role.
apiVersion: operations.kubeblocks.io/v1alpha1
kind: OpsRequest
metadata:
  name: shrink
  namespace: prod
spec:
  clusterName: billing
  type: HorizontalScaling
  horizontalScaling:
    - componentName: pg
      scaleIn:
        replicaChanges: 1
