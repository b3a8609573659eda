# Grow `large` by one. The new pod is events-mysql-3, but KubeBlocks waits for another name.
apiVersion: operations.kubeblocks.io/v1alpha1
kind: OpsRequest
metadata:
  name: add-large
  namespace: prod
spec:
  clusterName: events
  type: HorizontalScaling
  horizontalScaling:
    - componentName: mysql
      scaleOut:
        instances:
          - name: large
            replicaChanges: 1
