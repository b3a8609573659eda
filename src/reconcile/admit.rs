//! From `Pending` to `Creating`: the request's own checks, its turn in the queue, the Cluster's phase.

use super::dependencies::{self, Dependencies};
use super::pass::{Pass, Problem, Target};
use super::status::Condition;
use super::turn::{has_turn, wait};
use super::{apply, ending, planning};
use crate::api::object::{annotation, later, parse_time, seconds, stamp};
use crate::api::{ACCEPTING_PHASES, Phase, keys};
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

fn cluster_is_up(pass: &mut Pass, target: &Target) -> bool {
    if pass.request.force {
        return true;
    }
    let phase = target.cluster.phase.as_deref().unwrap_or_default();
    let is_up = ACCEPTING_PHASES.contains(&phase);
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
