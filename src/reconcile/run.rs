//! `Running` and `Cancelling`: following the pods until the request can end.

use super::pass::{Pass, Problem, Target};
use super::status::{Condition, StatusEdit};
use super::{Resource, ending, restore};
use crate::api::object::{later, parse_time, seconds, time};
use crate::api::{ACCEPTING_PHASES, OpsRequest, Phase, QueueEntry};
use crate::diagnostic::wording::{listed, quoted};
use crate::progress::applied::Mark;
use crate::progress::{ComponentChange, Outcome, Progress, Tracker, changes};

/// Beyond this many, a stale cache would have been caught out already.
const MOST_CONFIRMED_WORKLOADS: usize = 32;

/// Records that the counts are written, and with that the first progress.
pub(super) fn enter(pass: &mut Pass, target: &Target) {
    let mut status = pass.status();
    status.enter(Phase::Running);
    let mark = target.mark(pass.uid());
    let generation = mark.and_then(Mark::generation).or(target.object["metadata"]["generation"].as_i64());
    status.set(&["clusterGeneration"], generation.unwrap_or(0));
    let changes = changes(&pass.object, &pass.request, &target.cluster, mark);
    // Whatever cannot be read is reported by the next pass.
    if let Ok(progress) = changes.and_then(|changes| track(pass, target, &changes)) {
        status.set_progress(&progress);
    }
    pass.save(status);
}

pub(super) fn run(pass: &mut Pass, target: &Target) -> Result<(), Problem> {
    let is_cancelling = pass.request.phase == Some(Phase::Cancelling);
    let mark = target.mark(pass.uid());
    let changes = match changes(&pass.object, &pass.request, &target.cluster, mark) {
        Ok(changes) => changes,
        Err(_) if is_cancelling => Vec::new(),
        Err(why) => {
            let why = format!("It cannot be followed: {why}. The Cluster's spec stays as it is.");
            ending::fail(pass, target, Condition::FAILED, why);
            return Ok(());
        }
    };
    let progress = track(pass, target, &changes);
    let status = |pass: &Pass| {
        let mut status = pass.status();
        let known = status.value["clusterGeneration"].as_i64();
        if let Some(generation) = mark.and_then(Mark::generation).max(known).filter(|_| !is_cancelling) {
            status.set(&["clusterGeneration"], generation);
        }
        if let Ok(progress) = &progress {
            status.set_progress(progress);
        }
        if is_cancelling {
            restore::note_leftovers(pass, target, &changes, &mut status);
        }
        status
    };
    let has_restores_left = is_cancelling && restore::delete_unused(pass);
    if let Some(progress) = progress.as_ref().ok().filter(|progress| progress.is_over() && !has_restores_left)
    {
        let status = status(pass);
        if progress.failed.is_empty() && holds_for_the_next(pass, target, progress) {
            pass.save(status);
        } else {
            conclude(pass, target, status, &changes, progress);
        }
        return Ok(());
    }
    if ending::time_out(pass, target, status) {
        return Ok(());
    }
    let mut status = status(pass);
    if let Some(wake) = progress?.wake {
        pass.is_due(wake);
    }
    let waiting: Vec<&ComponentChange> = changes.iter().filter(|change| !change.is_applied).collect();
    if is_cancelling || waiting.is_empty() {
        pass.save(status);
        return Ok(());
    }
    match restore::advance(pass, target, &waiting, &mut status)? {
        Ok(next) => {
            pass.save(status);
            restore::carry_out(pass, target, next);
        }
        Err(why) => ending::end_confirmed(pass, target, status, (Phase::Failed, Condition::FAILED), why),
    }
    Ok(())
}

fn track(pass: &Pass, target: &Target, changes: &[ComponentChange]) -> Result<Progress, Problem> {
    let tracker = Tracker {
        request: &pass.object,
        cluster_object: &target.object,
        cluster: &target.cluster,
        mark: target.mark(pass.uid()),
        workloads: pass,
        now: pass.now,
        failure_grace: pass.settings.failure_grace,
    };
    tracker.track(changes)
}

/// KubeBlocks fails a request of another type whose turn comes while the Cluster is still `Updating`,
/// and cancels all behind it. So with one waiting, a request ends only once the Cluster has caught up
/// with its pods, or the grace has passed.
fn holds_for_the_next(pass: &mut Pass, target: &Target, progress: &Progress) -> bool {
    let is_other = |entry: &QueueEntry| {
        entry.is_waiting && !entry.queues_by_itself && entry.request_type != OpsRequest::SCALING
    };
    let generation = target.object["metadata"]["generation"].as_i64();
    let is_behind =
        target.object["status"]["observedGeneration"].as_i64().is_some_and(|seen| Some(seen) < generation);
    let is_up = ACCEPTING_PHASES.contains(&target.cluster.phase.as_deref().unwrap_or_default());
    if (is_up && !is_behind) || !target.queue.iter().any(is_other) {
        return false;
    }
    let details = progress.components.iter().flat_map(|component| &component.details);
    let ends = details.filter_map(|detail| parse_time(detail.end_time.as_deref()?));
    let starts = ["startTimestamp", "cancelTimestamp"].map(|key| time(&pass.object["status"][key]));
    let last = ends.chain(starts.into_iter().flatten()).max();
    last.is_some_and(|last| !pass.is_due(later(last, seconds(pass.settings.updating_grace))))
}

fn conclude(
    pass: &mut Pass,
    target: &Target,
    mut status: StatusEdit,
    changes: &[ComponentChange],
    progress: &Progress,
) {
    for name in progress.workloads.iter().take(MOST_CONFIRMED_WORKLOADS) {
        let key = pass.key_of(Resource::InstanceSet, name);
        let seen = pass.get(&key);
        pass.confirm(&key, seen.as_deref());
    }
    let cluster = quoted(&target.key.name);
    let (outcome, is_rollback) = (progress.outcome(), pass.request.phase == Some(Phase::Cancelling));
    let news = match outcome {
        Outcome::Done if is_rollback => "The request is cancelled.".to_owned(),
        Outcome::Done => format!("Cluster {cluster} is scaled."),
        Outcome::Failed => format!("{} failed to start.", listed(&progress.failed)),
        Outcome::Overtaken => format!(
            "Cluster {cluster} has been changed since, so what was awaited of {} will not happen.",
            listed(&progress.overtaken)
        ),
    };
    const SPEC_STAYS: &str = "The Cluster's spec stays as it is.";
    let (condition, notes) = match (outcome, is_rollback) {
        (Outcome::Done, false) => (Condition::SUCCEEDED, Vec::new()),
        (Outcome::Failed, false) => (Condition::FAILED, vec![SPEC_STAYS]),
        (Outcome::Overtaken, false) => (Condition::ABORTED, vec![SPEC_STAYS]),
        (Outcome::Done, true) => (Condition::ROLLED_BACK, restore::leftovers(changes, &status)),
        (_, true) => (Condition::ROLLBACK_FAILED, Vec::new()),
    };
    let (ending, message) =
        ((outcome.phase(is_rollback), condition), [vec![&*news], notes].concat().join(" "));
    if ending.0 == Phase::Succeed && target.mark(pass.uid()).is_some() {
        status.enter(Phase::Succeed);
        status.report(ending.1, message);
        ending::end(pass, target, status, Phase::Succeed);
    } else {
        ending::end_confirmed(pass, target, status, ending, message);
    }
}
