//! What is worth saying of how a change is written, whatever its verdict.

use super::present::{Change, Present};
use crate::api::{Cluster, Objects, OpsRequest};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Severity};

/// Each of these is looked up in the text, so a flood of them is cut short.
const MOST_IGNORED: usize = 100;

/// About a request and the components that it names. `is_repeat` is whether an earlier change took its name.
pub(super) fn on_request(
    objects: &Objects,
    cluster: &Cluster,
    request: &OpsRequest,
    is_repeat: bool,
) -> Vec<Diagnostic> {
    let components = request.entries.iter().filter_map(|entry| cluster.component(&entry.component));
    let of_cluster = components.flat_map(|component| &component.faults).chain(&cluster.faults);
    let mut remarks: Vec<_> = of_cluster.filter(|fault| !fault.is_error()).cloned().collect();
    let stored = objects.stored_request(&request.meta.name, request.meta.namespace.as_deref());
    let state = stored
        .and_then(|stored| stored.phase)
        .map(|phase| ["exists already and is ", phase.as_str()].concat());
    if let Some(state) = state.or_else(|| is_repeat.then(|| "comes earlier".into())) {
        let message =
            format!("a request {} {state}; this is planned as a further one", quoted(&request.meta.name),);
        let help = "Give it another name, or it cannot be created.";
        remarks.push(Diagnostic::new(Code::REQUEST_EXISTS, message, help).at(None, "metadata.name"));
    }
    if request.is_legacy != cluster.is_legacy {
        let (message, help) = if request.is_legacy {
            (
                "KubeBlocks 1.x, which the Cluster is written for, does not serve this `apiVersion`",
                "`podplan convert` rewrites it in today's form.",
            )
        } else {
            (
                "KubeBlocks before 1.0, which the Cluster is written for, does not serve this `apiVersion`",
                "Upgrade KubeBlocks first, or give the request the Cluster's `apiVersion`.",
            )
        };
        let mismatch = Diagnostic::new(Code::RELEASE_DEPENDENT, message, help);
        remarks.push(mismatch.with_severity(Severity::Note).at(None, "apiVersion"));
    }
    remarks
}

/// That a change without a namespace could be meant for several Clusters.
pub(super) fn on_ambiguity(present: &Present, change: &Change) -> Option<Diagnostic> {
    let (name, meta) = match *change {
        Change::Request(request) | Change::Rollback(request, _) => (&request.cluster, &request.meta),
        Change::Edit(edited, _) => (&edited.meta.name, &edited.meta),
    };
    present.is_ambiguous(name, meta.namespace.as_deref()).then(|| {
        let message =
            format!("not checked: which of several Clusters {} is meant; the first is taken", quoted(name));
        Diagnostic::new(Code::UNCHECKED, message, "Give the change a `metadata.namespace`.")
            .at(None, "metadata")
    })
}

/// Unsent requests that have scaling entries under another `type`, and so are no change.
pub(super) fn on_other_types(objects: &Objects, diagnostics: &mut Vec<Diagnostic>) {
    let is_ignored =
        |request: &&OpsRequest| !request.is_scaling && request.phase.is_none() && !request.entries.is_empty();
    for request in objects.requests().iter().filter(is_ignored).take(MOST_IGNORED) {
        let message = format!(
            "this request's `type` is {}, so its `horizontalScaling` is ignored",
            quoted(&request.request_type)
        );
        let ignored = Diagnostic::new(Code::OBJECT_IGNORED, message, "Did you mean `HorizontalScaling`?");
        diagnostics.push(ignored.at(request.meta.document, "spec.type"));
    }
}
