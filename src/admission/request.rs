//! The review of an OpsRequest.
//!
//! What time may put right only warns, even under `--deny warnings`: a Cluster or definition that may
//! come in the same apply, a phase that `preConditionDeadlineSeconds` waits for, a Backup that a waiting
//! request needs, and a refusal that holds now or after the requests ahead, but not both.

use serde_json::Value;

use super::review::name_of;
use super::state::{Surroundings, remove};
use super::verdict::Examination;
use super::{Reference, Review, State};
use crate::Options;
use crate::api::{Cluster, Kind, OpsRequest, Phase, blockers};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic};
use crate::plan::is_same;

/// Whether the write creates a request or changes what one asks for. The CRD stops a change
/// of most lists, but not its removal followed by another list.
pub(super) fn asks_anew(review: &Review) -> bool {
    if review.old_object.is_null() {
        return true;
    }
    let (old, new) = (OpsRequest::read(&review.old_object, None), OpsRequest::read(&review.object, None));
    let is_over = new.cancel || old.phase.is_some_and(Phase::is_terminal);
    let has_same_list = match new.is_scaling {
        true => old.entries == new.entries,
        false => is_same("", old.list_of(&review.old_object), new.list_of(&review.object)),
    };
    !(is_over || (has_same_list && old.cluster == new.cluster))
}

pub(super) fn examine(review: &Review, state: &dyn State, options: Options) -> Examination {
    if let Some(phase @ (Phase::Creating | Phase::Running | Phase::Cancelling)) =
        review.old_object["status"]["phase"].as_str().and_then(Phase::named)
    {
        let message = format!(
            "request {} is {}, so what it asks for cannot change",
            quoted(review.name()),
            phase.as_str()
        );
        let help = "Let it end or cancel it, and create another request.";
        let refusal = Diagnostic::new(Code::REQUEST_ALREADY_STARTED, message, help);
        return Examination {
            diagnostics: vec![refusal.at(None, OpsRequest::read(&review.object, None).list_path())],
            ..Examination::default()
        };
    }
    let mut change = review.object.clone();
    remove(&mut change, "", "status");
    let request = OpsRequest::read(&change, None);
    let reference = Reference::new(Kind::Cluster, &review.namespace, &request.cluster);
    let cluster = state.get(&reference);
    let subjects: Vec<&Value> = cluster.as_deref().into_iter().chain([&change]).collect();
    let mut surroundings =
        Surroundings::gather(state, &review.namespace, &request.cluster, &subjects, options);
    surroundings.requests.retain(|stored| name_of(stored) != review.name());

    let mut findings = match &cluster {
        Some(cluster) => on_cluster(&request, &change, cluster, &surroundings),
        None => without_cluster(
            &request,
            &change,
            &surroundings,
            state.is_complete(Kind::Cluster, &review.namespace),
        ),
    };
    let is_doubtful = |named: &Reference| {
        named.kind == Kind::Backup || (!named.name.is_empty() && state.get(named).is_none())
    };
    findings.grounds =
        [reference].into_iter().chain(surroundings.named.into_iter().filter(is_doubtful)).collect();
    findings.lacks_cluster = cluster.is_none();
    findings
}

fn without_cluster(
    request: &OpsRequest,
    change: &Value,
    surroundings: &Surroundings,
    is_absent: bool,
) -> Examination {
    let mut findings = Examination::from(surroundings.plan([change.clone()]));
    // A request that names no Cluster at all will never find one, and a Restore creates its own.
    if request.cluster.is_empty() || request.request_type == "Restore" {
        return findings;
    }
    findings.diagnostics.retain(|diagnostic| diagnostic.code != Code::CLUSTER_NOT_FOUND);
    let name = quoted(&request.cluster);
    findings.advice.push(if is_absent {
        let help =
            "Create the Cluster first, or correct the name; KubeBlocks fails a request that finds none.";
        Diagnostic::new(
            Code::CLUSTER_NOT_FOUND,
            format!("there is no Cluster {name} yet, so the request is not checked"),
            help,
        )
    } else {
        let help = "Let the webhook list and watch Clusters in this namespace.";
        Diagnostic::new(
            Code::UNCHECKED,
            format!("the webhook cannot read Cluster {name}, so the request is not checked"),
            help,
        )
    });
    findings
}

fn on_cluster(
    request: &OpsRequest,
    change: &Value,
    cluster: &Value,
    surroundings: &Surroundings,
) -> Examination {
    let view = Cluster::read(cluster, None);
    let mut findings = Examination::from(surroundings.plan_now(cluster, change));
    let mut found = findings.diagnostics.iter().chain(&findings.advice);
    let waits = found.any(|found| {
        found.code == Code::WAITS_IN_QUEUE
            || (found.code == Code::CLUSTER_PHASE_NOT_ALLOWED && request.precondition_deadline_seconds > 0)
    });
    if waits || !blockers(view.queue.as_deref().unwrap_or_default(), request).is_empty() {
        findings.excuse(|code| code == Code::BACKUP_NOT_FOUND || code == Code::BACKUP_NOT_COMPLETED);
    }
    // A Cluster that KubeBlocks has not seen yet may have come in one apply with its definitions.
    if view.phase.is_none() {
        findings.excuse(|code| code == Code::DEFINITION_NOT_FOUND);
    }
    findings
}
