use serde_json::Value;

use super::{Assessment, Origin};
use crate::api::is_recreated_by_sync;
use crate::diagnostic::wording::{counted, quoted};
use crate::diagnostic::{Code, Diagnostic};

hazard!(
    DELETES_CLUSTER = "deletes-cluster",
    check,
    r#"
summary: A Cluster is deleted, renamed or moved.
details: |
  Its pods go. Its claims follow `persistentVolumeClaimRetentionPolicy.whenDeleted`, and its Backups the
  `terminationPolicy`. `DoNotTerminate` refuses the deletion. A new name or namespace makes a new, empty Cluster, and
  so does a sync with Argo CD's options `Force=true,Replace=true`.
sample:
  component: {}
  run: podplan plan -f sample.yaml --delete demo
miss: {edit: {stop: true}, run: podplan plan -f sample.yaml}
"#
);

/// That applying this manifest is no edit.
pub(in crate::plan) fn by_sync(manifest: &Value) -> Option<Diagnostic> {
    let message = "with `Force=true,Replace=true`, Argo CD deletes the Cluster and creates it again";
    let hazard = || Diagnostic::new(Code::DELETES_CLUSTER, message, "Remove those sync options.");
    is_recreated_by_sync(manifest).then(|| hazard().at(None, "metadata.annotations"))
}

fn check(change: &Assessment, found: &mut Vec<Diagnostic>) {
    if matches!(change.origin, Origin::Deletion) {
        let pods =
            change.effects.iter().map(|effect| effect.plan.totals.pods_deleted).fold(0, i64::saturating_add);
        let (name, pods) = (quoted(&change.context.cluster.meta.name), counted(pods, "pod"));
        let (message, help) = match &change.context.memory.successor {
            Some(successor) => (
                format!(
                    "Cluster {name} is renamed to {}: it is deleted, with its {pods}, and the new one starts empty",
                    quoted(successor)
                ),
                "Keep its name and namespace. To move the data, restore a Backup into the new Cluster before the old one goes.",
            ),
            None => (
                format!("Cluster {name} is deleted, with its {pods}"),
                "To run no pod and keep everything, send a Stop request instead.",
            ),
        };
        found.push(Diagnostic::new(Code::DELETES_CLUSTER, message, help).at(None, "metadata.name"));
    }
}
