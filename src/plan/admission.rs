//! Whether the Cluster can take a request now: its queue and its phase.

use super::context::{Context, Refusal};
use crate::api::{ACCEPTING_PHASES, Kind, OpsRequest, QUEUE_CAPACITY, QueueEntry, blockers};
use crate::diagnostic::wording::{listed, quoted};
use crate::diagnostic::{Code, Diagnostic};

/// The entries ahead of a request: those before its own, or all if it has none yet.
pub(super) fn queue_ahead<'c>(context: &Context<'c>, request: &OpsRequest) -> &'c [QueueEntry] {
    let queue = context.cluster.queue.as_deref().unwrap_or_default();
    &queue[..queue.iter().position(|entry| entry.name == request.meta.name).unwrap_or(queue.len())]
}

/// The note that the request would wait, or nothing if it starts at once.
pub(super) fn admit(context: &Context, request: &OpsRequest) -> Result<Option<Diagnostic>, Refusal> {
    let cluster = context.cluster;
    let refuse = |code, message: String, help: &str| {
        Err(vec![Diagnostic::new(code, message, help).at(None, request.cluster_path)])
    };
    if cluster.queue.is_none() {
        context.assume("the queue (its annotation on the Cluster cannot be read)".into());
    }
    let ahead = queue_ahead(context, request);
    if ahead.len() >= QUEUE_CAPACITY {
        let message = format!(
            "Cluster {} already has {QUEUE_CAPACITY} requests in its queue",
            quoted(&cluster.meta.name)
        );
        return refuse(Code::QUEUE_FULL, message, "Wait for some to finish, or delete those that are stuck.");
    }
    if request.takes_its_turn() {
        let has_ended = |entry: &QueueEntry| {
            let stored = context.objects.stored_request(&entry.name, context.namespace);
            stored.and_then(|stored| stored.phase).is_some_and(|phase| phase.is_terminal())
        };
        let blocking = blockers(ahead, request).into_iter().filter(|entry| !has_ended(entry));
        let blocking: Vec<&str> = blocking.map(|entry| entry.name.as_str()).collect();
        if !blocking.is_empty() {
            // A request that is being cancelled holds the queue until its rollback is done.
            let is_ending = blocking.iter().all(|name| context.memory.ended_requests.contains(*name));
            let names = listed(&blocking);
            let message = if is_ending {
                format!(
                    "the request would wait for the change above that ends {names}; this plan is for its result"
                )
            } else {
                format!(
                    "the request would wait behind {names}; this plan is for the Cluster as it stands now"
                )
            };
            let help = "Plan it again when its turn is near. If the first request in the queue fails, this one is cancelled.";
            return Ok(Some(
                Diagnostic::new(Code::WAITS_IN_QUEUE, message, help).at(None, request.cluster_path),
            ));
        }
    }
    match cluster.phase.as_deref() {
        None => context.lacks(Kind::Cluster, "Cluster status", "phase"),
        Some(phase) if ACCEPTING_PHASES.contains(&phase) => {}
        Some(_) if request.force => {}
        Some(phase) => {
            let message = format!(
                "Cluster {} is {}, and takes a request only while Running, Abnormal or Failed",
                quoted(&cluster.meta.name),
                quoted(phase)
            );
            let help = match (phase, request.precondition_deadline_seconds) {
                ("Stopped" | "Stopping", _) => "Start it first.".to_owned(),
                (_, 1..) => format!("The request waits {} seconds for that, then fails.", request.precondition_deadline_seconds),
                _ => "Wait for that, let the request wait with `preConditionDeadlineSeconds`, or set `force: true`.".to_owned(),
            };
            return refuse(Code::CLUSTER_PHASE_NOT_ALLOWED, message, &help);
        }
    }
    Ok(None)
}

/// KubeBlocks starts a deadline by writing the whole request back, and the API server rejects that if
/// an entry comes out changed.
pub(super) fn stuck_deadline(request: &OpsRequest) -> Option<Diagnostic> {
    let field = request
        .rewritten_field
        .as_ref()
        .filter(|_| request.precondition_deadline_seconds != 0 && !request.is_legacy)?;
    let message = format!(
        "with a deadline, KubeBlocks leaves the request Pending for ever and blocks the queue, because it cannot store {} as it is written",
        quoted(field)
    );
    let help = "Remove `preConditionDeadlineSeconds`. Or give each new template `ordinals: {}`, drop empty lists, and write quantities as canonical strings such as \"500m\".";
    Some(Diagnostic::new(Code::MAY_NEVER_FINISH, message, help).at(None, "spec.preConditionDeadlineSeconds"))
}

/// Even a forced request cannot scale a stopped Cluster.
pub(super) fn check_running(context: &Context, request: &OpsRequest) -> Result<(), Refusal> {
    let Some(phase @ ("Stopped" | "Stopping")) = context.cluster.phase.as_deref() else { return Ok(()) };
    let message = format!("Cluster {} is {phase}", quoted(&context.cluster.meta.name));
    Err(vec![
        Diagnostic::new(Code::CLUSTER_STOPPED, message, "Start it first; `force` does not help.")
            .at(None, request.cluster_path),
    ])
}
