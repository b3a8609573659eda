export const KUBERNETES_NAME = /^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$/;

/**
 * A shell command that writes to `state.yaml` every kind that a plan reads. Only the Cluster must be readable:
 * an older release lacks some kinds, and a user may lack the right to others. Both names must match
 * `KUBERNETES_NAME`, which leaves nothing for a shell or a selector to interpret.
 */
export function exportCommand(cluster: string, namespace: string): string {
  return `(
  get() { kubectl get -n ${namespace} "$@"; }
  cluster() { get clusters.apps.kubeblocks.io ${cluster} "$@"; }
  parts() { get -l app.kubernetes.io/instance=${cluster} "$@"; }
  add() { echo ---; "$@" -o yaml || true; }
  named() {
    set -- "$1" $(tr ' ' '\\n' | grep '^[a-z0-9][a-z0-9.-]*$' | sort -u)
    [ $# = 1 ] || add get --ignore-not-found "$@"
  }
  cluster -o yaml --show-managed-fields || exit
  for kind in pods pvc instancesets components.apps.kubeblocks.io \\
    opsrequests backups.dataprotection.kubeblocks.io; do add parts $kind; done
  for kind in shardingdefinitions componentversions storageclasses; do add get $kind; done
  cluster -o jsonpath='{.spec.clusterDef} {.spec.clusterDefinitionRef}' | named clusterdefinitions
  { cluster -o jsonpath='{..componentDef} {..compDef} '
    parts components.apps.kubeblocks.io -o jsonpath='{..compDef}'; } | named componentdefinitions
  parts pvc -o jsonpath='{..volumeName}' | named persistentvolumes
) > state.yaml`;
}
