use super::{Assessment, Origin};
use crate::diagnostic::wording::{counted, listed, quoted};
use crate::diagnostic::{Code, Diagnostic};
use crate::plan::operations::deletion::wipes_out;

hazard!(
    DELETES_BACKUPS = "deletes-backups",
    check,
    r#"
summary: A deletion takes Backups with it.
details: |
  Under `terminationPolicy: WipeOut` the Cluster's Backups go too, bar those with `deletionPolicy: Retain`. KubeBlocks
  0.9 also deletes the Backups that carry the labels of a component that goes.
sample:
  component: {}
  cluster: {spec: {terminationPolicy: WipeOut}}
  run: podplan plan -f sample.yaml --delete demo
miss: {cluster: {spec: {terminationPolicy: Delete}}}
"#
);

fn check(change: &Assessment, found: &mut Vec<Diagnostic>) {
    let (context, backups) = (change.context, change.backups);
    let is_deletion = matches!(change.origin, Origin::Deletion);
    let supplied = context.objects.backups_of(&context.cluster.meta.name, context.namespace);
    let is_lost =
        |name: &&String| supplied.iter().all(|backup| backup.name != **name || backup.phase != "Failed");
    let lost: Vec<_> = backups.delete.iter().filter(is_lost).collect();
    let cluster = quoted(&context.cluster.meta.name);
    let message = if !lost.is_empty() {
        format!(
            "{} of Cluster {cluster} would go too: {}",
            counted(lost.len() as i64, "Backup"),
            listed(&lost)
        )
    } else if is_deletion && wipes_out(context) && supplied.is_empty() && !context.knows_own_backups() {
        format!("`WipeOut` deletes any Backups that Cluster {cluster} has")
    } else {
        return;
    };
    let help = if is_deletion && wipes_out(context) && !context.rules().backups.go_with_component {
        "To keep them, first set `terminationPolicy: Delete`."
    } else {
        "This release deletes the Backups that carry a component's labels along with it. Copy them elsewhere first."
    };
    found.push(
        Diagnostic::new(Code::DELETES_BACKUPS, message, help)
            .at(None, if is_deletion { "spec.terminationPolicy" } else { "spec" }),
    );
}
