//! The phase and conditions of Clusters and the progress of requests, as the operator's next pass
//! would write them.

mod availability;
mod cluster;
mod phase;
mod pod_age;
mod pod_details;
mod report;
mod request;

pub use StatusOptions as Options;
pub use jiff::Timestamp;
pub use phase::{aggregate_legacy_phase, aggregate_phase, sharding_phase};
pub use report::{Basis, ClusterStatus, Condition, PartStatus, RequestComponent, RequestStatus, Status};

use crate::api::{ApiVersion, Kind, cluster_of};
use crate::derived::name_of;
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Severity, has_errors};
use crate::input::Input;
use crate::progress::Supplied;

/// What a status depends on beyond the objects and the time.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct StatusOptions {
    /// The Clusters, each with its requests, and the requests to show; all, if empty.
    pub names: Vec<String>,
    /// Kinds of which the input holds all that exist, as when read from a live cluster. An absent
    /// object of such a kind is absent, instead of unchecked.
    pub complete: Vec<Kind>,
}

/// Works out the status of every Cluster and request in the input at the time `now`.
///
/// ```
/// use podplan::status::{Timestamp, status};
///
/// let input = podplan::Input::from_text(
///     "{apiVersion: apps.kubeblocks.io/v1, kind: Cluster, metadata: {name: shop},
///       status: {components: {mysql: {phase: Running}, proxy: {phase: Failed}}}}",
/// );
/// assert_eq!(status(&input, Timestamp::UNIX_EPOCH, &Default::default()).clusters[0].phase, "Abnormal");
/// ```
pub fn status(input: &Input, now: Timestamp, options: &StatusOptions) -> Status {
    let mut status = Status { version: 1, diagnostics: input.diagnostics().to_vec(), ..Status::default() };
    if !input.is_readable() {
        return status;
    }
    let objects = || input.documents().iter().map(|document| &document.value);
    let supplied: Supplied = objects().collect();
    let catalog = &supplied.0;
    let requests = request::Requests { catalog, supplied: &supplied, now, options };
    let is_wanted =
        |name: &str| options.names.is_empty() || options.names.iter().any(|wanted| wanted == name);
    for (document, object) in objects().enumerate() {
        let remark = match Kind::of(object) {
            Some(Kind::Cluster) if is_wanted(name_of(object)) => {
                let mut cluster = ClusterStatus::stored(object);
                let remark = match ApiVersion::of(object) {
                    ApiVersion::Older => cluster.pass_legacy(object, catalog),
                    ApiVersion::Current => {
                        cluster.pass(object, catalog, options.complete.contains(&Kind::Component))
                    }
                };
                status.clusters.push(cluster);
                remark
            }
            Some(Kind::OpsRequest) if is_wanted(name_of(object)) || is_wanted(cluster_of(object)) => {
                let mut request = RequestStatus::stored(object);
                let remark = requests.pass(object, &mut request).err().map(|remark| *remark);
                status.requests.push(request);
                remark
            }
            _ => None,
        };
        status.diagnostics.extend(remark.map(|remark| Diagnostic { document: Some(document), ..remark }));
    }
    status.diagnostics.extend(absence(&status, options));
    input.locate(&mut status.diagnostics);
    status.ok = !has_errors(&status.diagnostics);
    status
}

/// An empty answer must not pass for a healthy one, unless the cluster itself is empty.
fn absence(status: &Status, options: &StatusOptions) -> Option<Diagnostic> {
    let is_shown = |name: &String| {
        status.clusters.iter().any(|cluster| cluster.name == *name)
            || status.requests.iter().any(|request| request.name == *name || request.cluster == *name)
    };
    let message = match options.names.iter().find(|name| !is_shown(name)) {
        Some(name) => format!("the input holds no Cluster or OpsRequest named {}", quoted(name)),
        None if status.clusters.is_empty() && status.requests.is_empty() => {
            "the input holds no Cluster or OpsRequest".to_owned()
        }
        None => return None,
    };
    let help = "Give them as `kubectl get clusters,opsrequests -o yaml` prints them.";
    let is_live = !options.complete.is_empty();
    let severity = if is_live && options.names.is_empty() { Severity::Note } else { Severity::Error };
    Some(Diagnostic::new(Code::EMPTY_INPUT, message, help).with_severity(severity))
}
