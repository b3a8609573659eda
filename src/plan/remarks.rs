//! What is worth saying of how a change is written, whatever its verdict.

use super::Options;
use super::assess::Accepted;
use super::context::Refusal;
use super::hazards::unjudged_change;
use super::operations::is_planned_type;
use super::standing::{Change, Present, Standing};
use crate::api::{Cluster, Kind, Objects, OpsRequest};
use crate::diagnostic::wording::{did_you_mean, joined, quoted};
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::input::Input;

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
pub(super) fn on_ambiguity(present: &Present, change: Change) -> Option<Diagnostic> {
    let (name, namespace) = change.cluster();
    present.is_ambiguous(name, namespace).then(|| {
        let what = format!("which of several Clusters {} is meant; the first is taken", quoted(name));
        Diagnostic::unchecked(what, "Give the change a namespace.").at(None, "metadata")
    })
}

/// That the plan is not for quite the release that was named.
pub(super) fn on_release(options: &Options, standing: &Standing) -> Option<Diagnostic> {
    let release = standing.release.name;
    let message = match options.release.filter(|asked| *asked != release) {
        Some(asked) => format!(
            "KubeBlocks {asked} leaves this Cluster to the older operator, so the plan is for {release}"
        ),
        None if release.is_known() => return None,
        None => format!(
            "podplan does not know KubeBlocks {release}, and plans as for {}",
            release.newest_of_minor()
        ),
    };
    let note = Diagnostic::new(
        Code::RELEASE_DEPENDENT,
        message,
        "Check the release, or name another with `--release`.",
    );
    Some(note.with_severity(Severity::Note).at(standing.first.meta.document, "apiVersion"))
}

/// A misspelt name among the voters would leave the real ones unjudged.
pub(super) fn on_voters(present: &Present, options: &Options, diagnostics: &mut Vec<Diagnostic>) {
    let names = || {
        present
            .clusters
            .iter()
            .flat_map(|standing| standing.first.components())
            .map(|component| &*component.name)
    };
    for voter in options.voters.iter().filter(|voter| !voter.is_empty() && names().all(|name| name != *voter))
    {
        let message = format!("no Cluster has a component {} to count as voters", quoted(voter));
        diagnostics.push(Diagnostic::new(
            Code::INVALID_OPTION,
            message,
            format!("{}Name a component or sharding.", did_you_mean(voter, names())),
        ));
    }
}

/// The outcome of a change whose Cluster is not in the input. With `searches`, it looks for a near name.
pub(super) fn on_lost_cluster(
    present: &Present,
    options: &Options,
    change: Change,
    searches: bool,
) -> Result<Accepted, Refusal> {
    let (cluster, namespace) = change.cluster();
    let request = match change {
        Change::Request(request) | Change::Rollback(request, _) => Some(request),
        _ => None,
    };
    // A Restore creates its Cluster.
    if let Some(other) =
        request.filter(|request| !request.is_scaling && !is_planned_type(&request.request_type))
    {
        let unjudged = unjudged_change::of(&format!("a request of type {}", quoted(&other.request_type)));
        return Ok(Accepted { diagnostics: vec![unjudged.at(None, "spec.type")], ..Accepted::default() });
    }
    let given = &present.clusters[..if searches { present.clusters.len() } else { 0 }];
    let names = || given.iter().map(|standing| standing.first.meta.name.as_str());
    let name = quoted(cluster);
    let (message, help) = match present.cluster_named(cluster, None) {
        _ if cluster.is_empty() => {
            ("the request names no Cluster".to_owned(), "Add `spec.clusterName`.".to_owned())
        }
        Some(Cluster { meta, .. }) => (
            format!("there is no Cluster {name} in namespace {}", quoted(namespace.unwrap_or_default())),
            format!(
                "There is one in {}. A request acts only in its own namespace.",
                quoted(meta.namespace.as_deref().unwrap_or_default())
            ),
        ),
        None if options.complete.contains(&Kind::Cluster) => (
            format!("Cluster {name} does not exist"),
            format!("{}Check the name and the namespace.", did_you_mean(cluster, names())),
        ),
        None if given.is_empty() => (
            format!("the input has no Cluster {name}"),
            "Give its manifest too, as `kubectl get cluster NAME -o yaml` prints it, or plan with `--live`."
                .to_owned(),
        ),
        None => (
            format!("the input has no Cluster {name}"),
            format!("{}It has {}.", did_you_mean(cluster, names()), joined(names().map(quoted), given.len())),
        ),
    };
    let path = request.map_or("", |request| request.cluster_path);
    let missing = Diagnostic::new(Code::CLUSTER_NOT_FOUND, message, help).at(None, path);
    // A name that could not be read is the cause, and the missing Cluster only its symptom.
    let of_clusters = given.iter().take(100).flat_map(|standing| &standing.first.faults);
    let causes = request.iter().flat_map(|request| &request.faults).chain(of_clusters).filter(|fault| {
        fault.is_error()
            && [path, "metadata.name", "metadata.namespace", "metadata", "spec"]
                .contains(&fault.path.as_str())
    });
    Err(causes.cloned().chain([missing]).collect())
}

/// Unsent requests that have scaling entries under another `type`.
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

/// Says why there is no change to plan. A pod map of the present state needs none.
pub(super) fn on_absence(input: &Input, options: &Options, diagnostics: &mut Vec<Diagnostic>) {
    let has_cluster = !input.objects().clusters().is_empty();
    let severity = if options.pod_map && has_cluster { Severity::Note } else { Severity::Error };
    let mut empty_files =
        diagnostics.iter_mut().filter(|diagnostic| diagnostic.code == Code::EMPTY_INPUT).peekable();
    if empty_files.peek().is_some() {
        return empty_files.for_each(|empty| empty.severity = severity);
    }
    let stored = input.objects().requests().iter().find(|request| request.phase.is_some());
    let title = |cluster: &Cluster| quoted(&cluster.meta.title());
    let clusters = input.objects().clusters();
    let (message, help, document) = match (stored, clusters.first()) {
        (Some(request), _) => (
            format!(
                "there is no change to plan: request {} has a `status.phase`, so it counts as present state",
                quoted(&request.meta.name)
            ),
            "Remove its `status` to plan it as a new request, or set `spec.cancel: true` on a running one to plan its rollback.",
            request.meta.document,
        ),
        (_, Some(cluster)) => (
            format!(
                "there is no change to plan: the input has one version of Cluster {}",
                joined(clusters.iter().map(title), clusters.len())
            ),
            "Add an OpsRequest, or an edited copy of the Cluster with the same name and namespace.",
            cluster.meta.document,
        ),
        _ => (
            "the input holds no KubeBlocks Cluster and no OpsRequest".to_owned(),
            "Give a Cluster, and a request or an edited copy of the Cluster.",
            (!input.documents().is_empty()).then_some(0),
        ),
    };
    diagnostics
        .push(Diagnostic::new(Code::NOTHING_TO_PLAN, message, help).at(document, "").with_severity(severity));
}
