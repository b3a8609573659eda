//! A request's turn: the Cluster's queue and phase, and what the requests ahead will have done by then.

use super::{Request, RequestType, Stage, scaling};
use crate::api::{Kind, OpsRequest, Phase, QUEUE_CAPACITY, QueueEntry, blockers};
use crate::diagnostic::wording::{listed, quoted};
use crate::diagnostic::{Code, Diagnostic};
use crate::input::Input;
use crate::plan::context::{Context, Refusal, World};
use crate::plan::standing::Standing;

/// The hazards that can follow from what the requests ahead leave.
pub(in crate::plan) const HAZARDS_OF_A_QUEUE: [Code; 4] =
    [Code::DELETES_LEADER, Code::LOSES_QUORUM, Code::NO_FAULT_TOLERANCE, Code::DELETES_ALL_DATA];

/// The entries before a request's own, or all if it has none yet.
pub(super) fn queue_ahead<'c>(context: &Context<'c>, request: &OpsRequest) -> &'c [QueueEntry] {
    let queue = context.cluster.queue.as_deref().unwrap_or_default();
    &queue[..queue.iter().position(|entry| entry.name == request.meta.name).unwrap_or(queue.len())]
}

/// The unfinished requests that a new one waits for, in the order in which they run.
#[derive(Default)]
pub(in crate::plan) struct Ahead {
    /// Each name, and its document if it was supplied.
    requests: Vec<(String, Option<usize>)>,
    /// Whether the Cluster's queue holds any of them. If not, no controller has got to them yet.
    is_queued: bool,
}

impl Ahead {
    pub fn of(context: &Context, request: &OpsRequest) -> Self {
        let kind = RequestType::of(request);
        if !request.takes_its_turn() || kind.name.is_empty() {
            return Self::default();
        }
        let stored = || context.objects.unfinished_requests(&context.cluster.meta.name, context.namespace);
        let has_ended = |name: &str| {
            let phase =
                context.objects.stored_request(name, context.namespace).and_then(|stored| stored.phase);
            phase.is_some_and(Phase::is_terminal)
        };
        let queue = queue_ahead(context, request);
        let queued = match kind.shares_queue {
            true => blockers(queue, request),
            false => queue.iter().filter(|entry| entry.request_type == kind.name).collect(),
        };
        let document_of =
            |name: &str| stored().find(|other| other.meta.name == name).and_then(|other| other.meta.document);
        let queued = queued.into_iter().filter(|entry| !has_ended(&entry.name));
        let mut requests: Vec<_> =
            queued.map(|entry| (entry.name.clone(), document_of(&entry.name))).collect();
        let is_queued = !requests.is_empty();

        let is_in_queue = |name: &str| context.cluster.queue.iter().flatten().any(|entry| entry.name == name);
        let will_block = |other: &&OpsRequest| {
            let theirs = RequestType::of(other);
            let blocks = if kind.shares_queue { theirs.shares_queue } else { theirs.name == kind.name };
            blocks
                && other.meta.name != request.meta.name
                && !is_in_queue(&other.meta.name)
                && !context.memory.ended_requests.contains(&other.meta.name)
                && !(other.is_stored && other.phase.is_none() && request.is_stored)
        };
        let mut unseen: Vec<_> = stored().filter(will_block).collect();
        context.budget.observe(unseen.len());
        unseen.sort_by_cached_key(|other| other.created.clone());
        unseen
            .sort_by_cached_key(|other| usize::from(other.phase.is_none_or(|phase| phase == Phase::Pending)));
        requests.extend(
            unseen
                .into_iter()
                .take(QUEUE_CAPACITY)
                .map(|other| (other.meta.name.clone(), other.meta.document)),
        );
        Self { requests, is_queued }
    }

    pub fn is_empty(&self) -> bool {
        self.requests.is_empty()
    }

    pub fn names(&self) -> String {
        listed(&self.requests.iter().map(|(name, _)| name).collect::<Vec<_>>())
    }

    /// The Cluster once they are done. One that KubeBlocks would fail changes nothing.
    pub fn carry_out<'a>(&self, world: World<'_>, input: &'a Input, standing: &Standing<'a>) -> Standing<'a> {
        let mut later = standing.clone();
        later.memory.has_waited = true;
        for (name, document) in &self.requests {
            let view = input
                .objects()
                .unfinished_requests(&standing.first.meta.name, standing.first.meta.namespace.as_deref())
                .find(|request| document.is_some() && request.meta.document == *document);
            let Some(view) = view.filter(|_| later.memory.ended_requests.insert(name.clone())) else {
                continue;
            };
            let request = Request { view, object: input.object(*document) };
            if !view.is_scaling {
                later.write_out();
            }
            let context = world.on(&later, view.meta.namespace.as_deref());
            let (kind, is_cancelled) =
                (RequestType::of(view), view.cancel || view.phase == Some(Phase::Cancelling));
            let planner = match view.phase {
                None | Some(Phase::Pending) => (!is_cancelled).then_some(kind.plan),
                _ if is_cancelled && kind.roll_back.is_some() => kind.roll_back,
                // The others' writes can be made twice, and a scale's has been made once the Cluster has left its snapshot.
                _ if view.is_scaling => scaling::is_unapplied(context.cluster, view).then_some(kind.plan),
                phase => (phase == Some(Phase::Creating)).then_some(kind.plan),
            };
            if let Some(Ok(mut accepted)) = planner.map(|plan| plan(&context, request, Stage::Alone)) {
                let plans = std::mem::take(&mut accepted.components);
                later.advance(accepted, &plans, request.object);
            }
        }
        later.write_out();
        later.come_to_rest();
        later
    }

    pub fn doubt_missing(&self, context: &Context) {
        let is_missing = |(name, document): &&(String, Option<usize>)| {
            document.is_none() && !context.memory.ended_requests.contains(name)
        };
        for (name, _) in self.requests.iter().filter(is_missing) {
            context.lacks(
                Kind::OpsRequest,
                &format!("OpsRequest {}", quoted(name)),
                "what a request ahead changes",
                &HAZARDS_OF_A_QUEUE,
            );
        }
    }

    pub fn note(&self, request: &OpsRequest) -> Diagnostic {
        let whose = if self.requests.len() == 1 { "its" } else { "their" };
        let message =
            format!("the request would wait behind {}; this plan is for {whose} result", self.names());
        let help = "Plan it again when its turn is near. If the first request in the queue fails, this one is cancelled.";
        Diagnostic::new(Code::WAITS_IN_QUEUE, message, help).at(None, request.cluster_path)
    }
}

pub(super) enum Refused {
    /// The request waits a while for this to change.
    ForNow(Diagnostic),
    ForGood(Diagnostic),
}

/// Why the Cluster does not take the request now, to start it or to let it wait.
pub(super) fn refusal(context: &Context, request: &OpsRequest, ahead: &Ahead) -> Option<Refused> {
    let cluster = context.cluster;
    if cluster.queue.is_none() {
        context.doubt("the queue (its annotation on the Cluster cannot be read)".into(), &[]);
    }
    if queue_ahead(context, request).len() >= QUEUE_CAPACITY {
        let message = format!(
            "Cluster {} already has {QUEUE_CAPACITY} requests in its queue",
            quoted(&cluster.meta.name)
        );
        let help = "Wait for some to finish, or delete those that are stuck.";
        return Some(Refused::ForGood(
            Diagnostic::new(Code::QUEUE_FULL, message, help).at(None, request.cluster_path),
        ));
    }
    // A Start that no controller has seen yet is about to change the phase.
    let may_change = ahead.is_queued || (!ahead.is_empty() && cluster.phase.as_deref() == Some("Stopped"));
    let refusal = wrong_phase(context, request).filter(|_| !may_change)?;
    Some(if request.precondition_deadline_seconds > 0 {
        Refused::ForNow(refusal)
    } else {
        Refused::ForGood(refusal)
    })
}

/// Whether the Cluster takes it once those ahead are done.
pub(super) fn admit_later(context: &Context, request: &OpsRequest) -> Result<(), Refusal> {
    wrong_phase(context, request).map_or(Ok(()), |refusal| Err(vec![refusal]))
}

fn wrong_phase(context: &Context, request: &OpsRequest) -> Option<Diagnostic> {
    let (cluster, phases) = (context.cluster, RequestType::of(request).phases);
    let Some(phase) = cluster.phase.as_deref() else {
        if !phases.is_empty() {
            context.lacks(Kind::Cluster, "Cluster status", "phase", &[]);
        }
        return None;
    };
    let (last, others) = phases.split_last().filter(|_| !request.force && !phases.contains(&phase))?;
    let message = format!(
        "Cluster {} is {}, and takes such a request only while {} or {last}",
        quoted(&cluster.meta.name),
        quoted(phase),
        others.join(", ")
    );
    let help = match (phase, request.precondition_deadline_seconds) {
        (_, seconds @ 1..) => {
            format!("The request waits up to {seconds} s for another phase, and fails after that.")
        }
        ("Stopped" | "Stopping", _) => "Start it first.".to_owned(),
        _ => "Wait for that, let the request wait with `preConditionDeadlineSeconds`, or set `force: true`."
            .to_owned(),
    };
    Some(Diagnostic::new(Code::CLUSTER_PHASE_NOT_ALLOWED, message, help).at(None, request.cluster_path))
}
