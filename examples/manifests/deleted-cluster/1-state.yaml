# PostgreSQL with two Backups. Under WipeOut, deleting it takes the one that is not retained.
apiVersion: apps.kubeblocks.io/v1
kind: Cluster
metadata:
  name: trial
  namespace: prod
spec:
  terminationPolicy: WipeOut
  componentSpecs:
    - name: pg
      componentDef: postgresql-16
      replicas: 2
      resources:
        requests: {cpu: "2", memory: 8Gi}
        limits: {cpu: "2", memory: 8Gi}
      volumeClaimTemplates:
        - name: data
          spec:
            accessModes: [ReadWriteOnce]
            resources:
              requests: {storage: 50Gi}
status:
  phase: Running
---
apiVersion: dataprotection.kubeblocks.io/v1alpha1
kind: Backup
metadata:
  name: trial-nightly
  namespace: prod
  labels:
    app.kubernetes.io/instance: trial
spec:
  backupPolicyName: trial-pg-backup-policy
  backupMethod: pg-basebackup
  deletionPolicy: Delete
status:
  phase: Completed
---
apiVersion: dataprotection.kubeblocks.io/v1alpha1
kind: Backup
metadata:
  name: trial-year-end
  namespace: prod
  labels:
    app.kubernetes.io/instance: trial
spec:
  backupPolicyName: trial-pg-backup-policy
  backupMethod: pg-basebackup
  deletionPolicy: Retain
status:
  phase: Completed
