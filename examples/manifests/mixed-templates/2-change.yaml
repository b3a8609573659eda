# Grow `large` by one, and add a template for reporting with more CPU and memory.
apiVersion: operations.kubeblocks.io/v1alpha1
kind: OpsRequest
metadata:
  name: add-reporting
  namespace: prod
spec:
  clusterName: orders
  type: HorizontalScaling
  horizontalScaling:
    - componentName: pg
      scaleOut:
        instances:
          - name: large
            replicaChanges: 1
        newInstances:
          - name: reporting
            replicas: 1
            ordinals: {}  # KubeBlocks 1.0 never starts the request without this
            resources:
              requests: {cpu: "8", memory: 32Gi}
              limits: {cpu: "8", memory: 32Gi}
