# In the API of 0.7 to 0.9, `replicas` is the new total. `podplan convert` rewrites it in today's form.
apiVersion: apps.kubeblocks.io/v1alpha1
kind: OpsRequest
metadata:
  name: four-replicas
  namespace: prod
spec:
  clusterRef: blog
  type: HorizontalScaling
  horizontalScaling:
    - componentName: mysql
      replicas: 4
