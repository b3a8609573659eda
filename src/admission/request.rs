//! The review of an OpsRequest.

use serde_json::Value;

use super::review::name_of;
use super::state::{Surroundings, as_change, at_rest, remove, set_phase};
use super::verdict::Examination;
use super::{Reference, Review, State};
use crate::Options;
use crate::api::{Cluster, Kind, OpsRequest, Phase, QUEUE_CAPACITY};
use crate::diagnostic::wording::{listed, quoted};
use crate::diagnostic::{Code, Diagnostic, Severity, has_errors};
use crate::plan::Plan;

/// Whether the write creates a scaling request or changes what one asks for. The CRD stops a change
/// of `horizontalScaling`, but not its removal followed by another list.
pub(super) fn sets_a_scale(review: &Review) -> bool {
    if review.object["spec"]["type"] != OpsRequest::SCALING {
        return false;
    }
    if review.old_object.is_null() {
        return true;
    }
    let (old, new) = (OpsRequest::read(&review.old_object, None), OpsRequest::read(&review.object, None));
    let is_over = new.cancel || old.phase.is_some_and(Phase::is_terminal);
    !is_over && (old.entries != new.entries || old.cluster != new.cluster)
}

pub(super) fn examine(review: &Review, state: &dyn State, options: Options) -> Examination {
    if let Some(phase @ (Phase::Creating | Phase::Running | Phase::Cancelling)) =
        review.old_object["status"]["phase"].as_str().and_then(Phase::named)
    {
        let message = format!(
            "request {} is {}, so what it scales cannot change",
            quoted(review.name()),
            phase.as_str()
        );
        let help = "Let it end or cancel it, and create another request.";
        let refusal = Diagnostic::new(Code::REQUEST_ALREADY_STARTED, message, help);
        return Examination {
            diagnostics: vec![refusal.at(None, "spec.horizontalScaling")],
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
    // A request that names no Cluster at all will never find one.
    if request.cluster.is_empty() {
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
    let mut cluster = cluster.clone();
    let mut plan = surroundings.plan_now(&cluster, change);
    let mut advice = Vec::new();

    let wrong_phase =
        find(&plan, Code::CLUSTER_PHASE_NOT_ALLOWED).filter(|_| request.precondition_deadline_seconds > 0);
    let waits_for_phase = wrong_phase.is_some();
    if let Some(wrong_phase) = wrong_phase {
        let seconds = request.precondition_deadline_seconds;
        let help = format!("The request waits up to {seconds} s for another phase, and fails after that.");
        advice.push(Diagnostic::new(wrong_phase.code, &wrong_phase.message, help));
        set_phase(&mut cluster, "Running");
        plan = surroundings.plan_now(&cluster, change);
    }

    let is_queued = takes_its_turn(request) && is_busy(&view);
    let ahead = if takes_its_turn(request) { unapplied(&view, surroundings) } else { Vec::new() };
    if !ahead.is_empty() && find(&plan, Code::QUEUE_FULL).is_none() {
        let start = if is_queued { at_rest(&cluster) } else { cluster };
        let changes = ahead.iter().map(|earlier| as_change(earlier)).chain([change.clone()]);
        let later = surroundings.plan([start].into_iter().chain(changes));
        let names: Vec<_> = ahead.iter().map(|earlier| name_of(earlier)).collect();
        plan = weigh(plan, later, &listed(&names), &mut advice);
    }

    let mut findings = Examination { advice, ..Examination::from(plan) };
    if waits_for_phase || is_queued {
        findings.excuse(|code| code == Code::BACKUP_NOT_FOUND || code == Code::BACKUP_NOT_COMPLETED);
    }
    // A Cluster that KubeBlocks has not seen yet may have come in one apply with its definitions.
    if view.phase.is_none() {
        findings.excuse(|code| code == Code::DEFINITION_NOT_FOUND);
    }
    findings
}

fn find(plan: &Plan, code: Code) -> Option<&Diagnostic> {
    plan.diagnostics.iter().find(|diagnostic| diagnostic.code == code)
}

fn is_busy(cluster: &Cluster) -> bool {
    cluster.queue.iter().flatten().any(|entry| !entry.queues_by_itself)
}

fn takes_its_turn(request: &OpsRequest) -> bool {
    !request.force || request.enqueue_on_force
}

/// The scaling requests that have yet to write to the Cluster, in the order in which they will.
fn unapplied<'s>(cluster: &Cluster, surroundings: &'s Surroundings) -> Vec<&'s Value> {
    let is_unapplied = |stored: &&Value| {
        let request = OpsRequest::read(stored, None);
        let is_at_snapshot = || cluster.at_snapshot(&request).components() == cluster.components();
        request.is_scaling && !request.cancel && request.phase != Some(Phase::Cancelling) && is_at_snapshot()
    };
    let mut requests: Vec<_> =
        surroundings.requests.iter().map(|request| &**request).filter(is_unapplied).collect();
    let place =
        |request: &Value| cluster.queue.iter().flatten().position(|entry| entry.name == name_of(request));
    requests.sort_by_key(|request| place(request).unwrap_or(usize::MAX));
    requests.truncate(QUEUE_CAPACITY);
    requests
}

/// Joins the plan for today with the plan for after the requests ahead. Those may fail or be
/// cancelled, so only what both refuse is refused.
fn weigh(mut now: Plan, mut later: Plan, ahead: &str, advice: &mut Vec<Diagnostic>) -> Plan {
    let say_when = |diagnostic: &mut Diagnostic, when: &str| {
        diagnostic.message = format!("{when} {ahead}: {}", diagnostic.message);
    };
    match (has_errors(&now.diagnostics), has_errors(&later.diagnostics)) {
        (true, true) => now,
        (true, false) => {
            for mut refusal in now.diagnostics.into_iter().filter(Diagnostic::is_error) {
                say_when(&mut refusal, "unless it is checked after");
                refusal.help = format!(
                    "KubeBlocks checks counts while a request waits; to be safe, create this one after {ahead}."
                );
                advice.push(refusal);
            }
            later
        }
        (false, _) => {
            later.diagnostics.retain(|found| {
                found.severity != Severity::Note
                    && now.diagnostics.iter().all(|known| known.message != found.message)
            });
            for mut diagnostic in later.diagnostics {
                say_when(&mut diagnostic, "after");
                if diagnostic.is_error() { &mut *advice } else { &mut now.diagnostics }.push(diagnostic);
            }
            now
        }
    }
}
