- code: backup-namespace-not-allowed
  summary: The controller will not restore a Backup from another namespace than the Cluster's.
  details: |
    Nothing later checks that whoever made the request may read the data in that namespace, so the
    controller refuses unless it was started with that namespace in `--backup-namespaces`. Ask its
    operator to list it, or copy the Backup into the Cluster's namespace.
  sample:
    run: podplan controller --mode exclusive
  testedIn: tests/reconcile/restore.rs
