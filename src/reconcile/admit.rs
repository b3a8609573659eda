//! From `Pending` to `Creating`: the request's own checks, its turn in the queue, the Cluster's phase.

use super::dependencies::{self, Dependencies};
use super::pass::{Pass, Problem, Target};
use super::status::{Condition, Status};
use super::{Resource, apply, ending, keys, planning};
use crate::api::object::{annotation, later, parse_time, seconds, stamp};
use crate::api::{OpsRequest, Phase, QUEUE_CAPACITY, QueueEntry};
use crate::derived::PhaseSets;
use crate::diagnostic::Code;
use crate::diagnostic::wording::quoted;

pub(super) fn admit(pass: &mut Pass, target: &Target) -> Result<(), Problem> {
    if let Some(refusal) = planning::check_request(pass, target) {
        ending::fail(pass, target, Condition::INVALID, refusal);
        return Ok(());
    }
    match dependencies::check(pass) {
        Dependencies::Met => {}
        Dependencies::Unfinished(name) => {
            wait(pass, format!("Waiting for request {} to succeed.", quoted(&name)));
            // From inside the queue it could block the very request that it waits for.
            ending::leave_queue(pass, target, &[]);
            return Ok(());
        }
        Dependencies::Unsuccessful => {
            let mut status = pass.status();
            status.enter(Phase::Cancelled);
            ending::end(pass, target, status, Phase::Cancelled);
            return Ok(());
        }
        Dependencies::Impossible(why) => {
            ending::fail(pass, target, Condition::INVALID, why);
            return Ok(());
        }
    }
    if has_turn(pass, target) && cluster_is_up(pass, target) {
        return apply::start(pass, target);
    }
    Ok(())
}

/// Whether the request's entry in the queue is active. If not, does what brings that about.
pub(super) fn has_turn(pass: &mut Pass, target: &Target) -> bool {
    let place = target.place_of(&pass.key.name);
    if place.is_some_and(|place| !target.queue[place].is_waiting) {
        return true;
    }
    let ahead = place.unwrap_or(target.queue.len());
    let skips_queue = pass.request.force && !pass.request.enqueue_on_force;
    let is_blocked = !skips_queue
        && target
            .queue
            .iter()
            .enumerate()
            .any(|(index, entry)| !entry.queues_by_itself && (index < ahead || !entry.is_waiting));
    let mut queue = target.queue.clone();
    match place {
        Some(place) => queue[place].is_waiting = is_blocked,
        // A failure cancels those who were waiting behind it, and this request was not.
        None if first_has_failed(pass, target) => return false,
        None if queue.len() >= QUEUE_CAPACITY => {
            let cluster = quoted(&target.key.name);
            let why = format!(
                "{}: Cluster {cluster} already has {QUEUE_CAPACITY} requests in its queue",
                Code::QUEUE_FULL
            );
            ending::fail(pass, target, Condition::INVALID, why);
            return false;
        }
        None => queue.push(QueueEntry {
            name: pass.key.name.clone(),
            request_type: OpsRequest::SCALING.to_owned(),
            is_waiting: is_blocked,
            ..QueueEntry::default()
        }),
    }
    // Only a request that is known to wait is stored as `Pending`.
    if place.is_some() {
        wait(pass, format!("Waiting for its turn in the queue of Cluster {}.", quoted(&target.key.name)));
    }
    if queue != target.queue {
        pass.patch_cluster(target, &target.with_queue(&queue));
    }
    false
}

fn first_has_failed(pass: &Pass, target: &Target) -> bool {
    let first = target.queue.first().and_then(|first| pass.find(Resource::OpsRequest, &first.name));
    first.is_some_and(|first| {
        first["status"]["phase"] == "Failed" && first["spec"]["clusterName"] == target.key.name
    })
}

fn cluster_is_up(pass: &mut Pass, target: &Target) -> bool {
    if pass.request.force {
        return true;
    }
    let phase = target.cluster.phase.as_deref().unwrap_or_default();
    let is_up = PhaseSets::V1.cluster_up.contains(&phase);
    let mut patience = pass.request.precondition_deadline_seconds;
    // The request before it may have succeeded a moment before the Cluster's phase says so.
    if phase == "Updating" && pass.request.phase == Some(Phase::Pending) {
        patience = patience.max(seconds(pass.settings.updating_grace));
    }
    let cluster = quoted(&target.key.name);
    if patience > 0 {
        let object = pass.object.clone();
        let Some(since) = parse_time(annotation(&object, keys::QUEUE_END)) else {
            pass.annotate(pass.key, &object, keys::QUEUE_END, &stamp(pass.now));
            return false;
        };
        if !is_up && !pass.is_due(later(since, patience)) {
            wait(pass, format!("Waiting for Cluster {cluster} to be Running, Abnormal or Failed."));
            return false;
        }
    }
    if !is_up {
        let advice = if pass.request.precondition_deadline_seconds > 0 { "Raise" } else { "Set" };
        let why = format!(
            "{}: Cluster {cluster} is {}, and takes a request only while Running, Abnormal or Failed. \
             {advice} `preConditionDeadlineSeconds` to wait for that, or set `force`.",
            Code::CLUSTER_PHASE_NOT_ALLOWED,
            if phase.is_empty() { "without a phase" } else { phase },
        );
        ending::fail(pass, target, Condition::INVALID, why);
    }
    is_up
}

fn wait(pass: &mut Pass, why: String) {
    if pass.is_pending() {
        let mut status = Status::of(pass.key, &pass.object, pass.now);
        status.wait(why);
        pass.save(status);
    }
}
