# Take a pod in the middle offline. Despite the word, its disk is deleted with it.
apiVersion: operations.kubeblocks.io/v1alpha1
kind: OpsRequest
metadata:
  name: drop-1
  namespace: prod
spec:
  clusterName: shop
  type: HorizontalScaling
  horizontalScaling:
    - componentName: mysql
      scaleIn:
        onlineInstancesToOffline:
          - shop-mysql-1
