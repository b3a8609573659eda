use super::{Assessment, Origin};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Remedy};

hazard!(
    GITOPS_MANAGED = "gitops-managed",
    check,
    r#"
summary: The request changes a Cluster that Argo CD or Flux would set back.
details: |
  A request rewrites the Cluster's spec, and the next sync undoes that, deleting any new pods. Change the Cluster
  in Git instead; `podplan suggest --as patch` writes the patch.
sample:
  component: {}
  cluster: {metadata: {annotations: {argocd.argoproj.io/tracking-id: "demo:apps.kubeblocks.io/Cluster:default/demo"}}}
  scale: {scaleOut: {replicaChanges: 1}}
miss: {scale: null, edit: {replicas: 4}}
"#
);

fn check(change: &Assessment, found: &mut Vec<Diagnostic>) {
    let cluster = change.context.cluster;
    let (Origin::Request(request), Some(tool)) = (change.origin, cluster.managed_by) else { return };
    if change.effects.iter().any(|effect| effect.transition.changes_spec()) {
        let message = format!(
            "{tool} manages Cluster {}, so its next sync undoes this request",
            quoted(&cluster.meta.name)
        );
        let help = "Make the change in Git instead: `podplan suggest --as patch` writes the edit.";
        found.push(
            Diagnostic::new(Code::GITOPS_MANAGED, message, help)
                .at(None, request.cluster_path)
                .with_remedy(Remedy::EditCluster),
        );
    }
}
