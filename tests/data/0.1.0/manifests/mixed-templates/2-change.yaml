# Grow `large` by one, and add a template for reporting with a bigger disk.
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
            resources:
              requests: {cpu: "8", memory: 32Gi}
              limits: {cpu: "8", memory: 32Gi}
            volumeClaimTemplates:
              - name: data
                spec:
                  accessModes: [ReadWriteOnce]
                  resources:
                    requests: {storage: 500Gi}
