//! Ending a request, and what is left to do afterwards.
//!
//! The phase is written first and the queue is left last. In between, the entry keeps the next request
//! waiting, and tells a restarted controller that there is tidying left to do.

use super::dependencies::wake_dependents;
use super::pass::{Pass, Target};
use super::status::{Condition, StatusEdit};
use super::{Resource, failover, restore};
use crate::api::Phase;
use crate::diagnostic::wording::{counted, listed, quoted};
use crate::progress::applied::{Mark, write_marks};
use crate::progress::changes;

const UNCHANGED: &str = "The Cluster's spec was not changed.";

/// Writes a status that has entered the terminal `phase`, and tidies up.
pub(super) fn end(pass: &mut Pass, target: &Target, status: StatusEdit, phase: Phase) {
    failover::switch_on(pass, &target.queue);
    pass.save(status);
    leave(pass, target, Some(phase));
}

pub(super) fn fail(pass: &mut Pass, target: &Target, condition: Condition, why: String) {
    let status = pass.status();
    end_confirmed(pass, target, status, (Phase::Failed, condition), why);
}

/// Ends the request, provided that what was seen of its Cluster, and what was not found, is so.
pub(super) fn end_confirmed(
    pass: &mut Pass,
    target: &Target,
    mut status: StatusEdit,
    (phase, condition): (Phase, Condition),
    why: String,
) {
    pass.confirm_cluster(target);
    pass.confirm_absences();
    status.enter(phase);
    status.report(condition, why);
    end(pass, target, status, phase);
}

/// Aborts the request if its time is up, and says whether it did.
pub(super) fn time_out(pass: &mut Pass, target: &Target, status: impl FnOnce(&Pass) -> StatusEdit) -> bool {
    let Some(timed_out) = timeout_message(pass) else { return false };
    let mark = target.mark(pass.uid());
    let is_written = changes(&pass.object, &pass.request, &target.cluster, mark)
        .map_or(mark.is_some(), |changes| changes.iter().any(|change| change.is_applied));
    let aftermath = match (pass.request.phase, is_written) {
        (Some(Phase::Cancelling), _) => "The Cluster's spec stays rolled back.",
        (_, true) => "The Cluster's spec keeps the change, since undoing it could delete volumes.",
        (_, false) => UNCHANGED,
    };
    let status = status(pass);
    end_confirmed(
        pass,
        target,
        status,
        (Phase::Aborted, Condition::ABORTED),
        format!("{timed_out} {aftermath}"),
    );
    true
}

/// Aborts the request if its time is up, when its Cluster's annotations cannot be read.
pub(super) fn time_out_blind(pass: &mut Pass) {
    if let Some(timed_out) = timeout_message(pass) {
        let mut status = pass.status();
        status.enter(Phase::Aborted);
        status.report(Condition::ABORTED, format!("{timed_out} The Cluster's spec stays as it is."));
        failover::switch_on(pass, &[]);
        pass.save(status);
    }
}

fn timeout_message(pass: &mut Pass) -> Option<String> {
    let deadline = pass.deadline("startTimestamp", "timeoutSeconds").filter(|_| !pass.is_pending())?;
    let seconds = pass.object["spec"]["timeoutSeconds"].as_i64()?;
    pass.is_due(deadline)
        .then(|| format!("It did not finish within its timeout of {}.", counted(seconds, "second")))
}

/// Whatever is left to do for a request that has ended or is being deleted.
pub(super) fn tidy(pass: &mut Pass, target: &Target, phase: Option<Phase>) {
    if phase == Some(Phase::Cancelled) {
        restore::delete_unused(pass);
    }
    if let (Some(Phase::Failed | Phase::Aborted), Some(mark)) = (phase, target.mark(pass.uid())) {
        own_up_to_late_write(pass, mark);
    }
    if target.place_of(&pass.key.name).is_some() || target.mark(pass.uid()).is_some() {
        failover::switch_on(pass, &target.queue);
        leave(pass, target, phase);
    }
}

/// A write that was given up on can arrive between an ending and leaving the queue. Writing to the
/// Cluster first would defeat it, but then no request could time out while such writes are failing.
fn own_up_to_late_write(pass: &mut Pass, mark: &Mark) {
    let Some(generation) = mark.generation() else { return };
    let components: Vec<String> = mark.components().map(str::to_owned).collect();
    let is_known = pass.object["status"]["clusterGeneration"].as_i64() >= Some(generation);
    if is_known || components.is_empty() || mark.is_rolled_back() {
        return;
    }
    let news = format!(
        "Its counts for {} reached the Cluster all the same, and are not rolled back.",
        listed(&components)
    );
    let mut status = pass.status();
    status.set(&["clusterGeneration"], generation);
    status.correct_ending(UNCHANGED, "AppliedLate", news);
    pass.save(status);
}

fn leave(pass: &mut Pass, target: &Target, phase: Option<Phase>) {
    let mut cancelled = Vec::new();
    if phase == Some(Phase::Failed) && target.place_of(&pass.key.name) == Some(0) {
        for entry in target.queue[1..].iter().filter(|entry| entry.is_waiting) {
            cancel_waiting(pass, &entry.name);
            cancelled.push(entry.name.as_str());
        }
    }
    leave_queue(pass, target, &cancelled);
}

fn cancel_waiting(pass: &mut Pass, name: &str) {
    let key = pass.key_of(Resource::OpsRequest, name);
    match pass.get(&key) {
        None => pass.confirm(&key, None),
        // One that is further on has only lost its entry, and takes a new one.
        Some(waiting) if matches!(Phase::of(&waiting), None | Some(Phase::Pending)) => {
            let mut status = StatusEdit::of(&key, &waiting, pass.now);
            status.enter(Phase::Cancelled);
            let why =
                format!("Request {}, which was ahead of it in the queue, failed.", quoted(&pass.key.name));
            status.set_condition(Condition::CANCELLED_IN_QUEUE, &why);
            pass.save(status);
        }
        Some(_) => {}
    }
}

/// Removes the request's entry and mark from a Cluster, and the entries of `others`.
pub(super) fn leave_queue(pass: &mut Pass, target: &Target, others: &[&str]) {
    let (mut queue, mut marks) = (target.queue.clone(), target.marks.clone());
    queue.retain(|entry| entry.name != pass.key.name && !others.contains(&entry.name.as_str()));
    marks.retain(|mark| mark.name() != pass.key.name);
    if queue.len() != target.queue.len() || marks.len() != target.marks.len() {
        let mut edited = target.with_queue(&queue);
        write_marks(&mut edited, &marks);
        pass.patch_cluster(target, &edited);
    }
}

/// Wakes dependents, and deletes the request once it has outlived its time to live.
pub(super) fn after_the_end(pass: &mut Pass) {
    wake_dependents(pass);
    let has_succeeded = pass.request.phase == Some(Phase::Succeed);
    let ttl = if has_succeeded { "ttlSecondsAfterSucceed" } else { "ttlSecondsAfterUnsuccessfulCompletion" };
    if pass.deadline("completionTimestamp", ttl).is_some_and(|deadline| pass.is_due(deadline)) {
        let object = pass.object.clone();
        pass.delete(pass.key.clone(), &object);
    }
}
