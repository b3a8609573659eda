# Go down to three shards. The one whose name sorts last goes, not the newest.
apiVersion: operations.kubeblocks.io/v1alpha1
kind: OpsRequest
metadata:
  name: three-shards
  namespace: prod
spec:
  clusterName: cache
  type: HorizontalScaling
  horizontalScaling:
    - componentName: shard
      shards: 3
