use super::{Assessment, Origin};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic};

hazard!(
    NO_CHANGE = "no-change",
    check,
    r#"
summary: Nothing changes.
details: |
  The change is accepted and leaves the spec, the pods and the disks as they are. Look for a
  misspelt field, or for a total that is already reached.
sample:
  component: {}
  scale: {scaleOut: {replicaChanges: 0}}
miss: {scale: {scaleOut: {replicaChanges: 1}}}
"#
);

fn check(change: &Assessment, found: &mut Vec<Diagnostic>) {
    if !change.is_idle() {
        return;
    }
    let cluster = quoted(&change.context.cluster.meta.name);
    let (message, help, path) = match change.origin {
        Origin::Request(request) => (
            format!("the request changes nothing in Cluster {cluster}"),
            "There is no need to send it. If it was meant to change something, check its field names and values.",
            request.list_path(),
        ),
        Origin::Rollback(request) => (
            format!(
                "the Cluster is as request {} found it, so there is nothing to roll back",
                quoted(&request.meta.name)
            ),
            "The request just ends as Cancelled.",
            "spec.cancel".to_owned(),
        ),
        Origin::Edit => (
            format!("the edit leaves the spec of Cluster {cluster} as it is"),
            "If it was meant to change something, check which file is the edited one.",
            "spec".to_owned(),
        ),
        Origin::Creation | Origin::Deletion => return,
    };
    found.push(Diagnostic::new(Code::NO_CHANGE, message, help).at(None, path));
}
