//! `Creating`: the snapshot, the last checks, and the one write that changes the Cluster.

use super::counts::{take_snapshot, write_counts};
use super::pass::{Pass, Problem, Target};
use super::status::{Condition, StatusEdit};
use super::{Resource, ending, failover, planning, run, turn};
use crate::api::{OpsRequest, Phase};
use crate::diagnostic::wording::quoted;
use crate::progress::{ComponentChange, changes, has_own_snapshot};

/// Admits a request whose turn has come. Its counts follow in the same step if all is well.
pub(super) fn start(pass: &mut Pass, target: &Target) -> Result<(), Problem> {
    let mut status = pass.status();
    status.enter(Phase::Creating);
    status.report(Condition::VALIDATED, "The request passed its checks.".to_owned());
    let request = take_snapshot(pass, target, &mut status, |_| true);
    pass.save(status);
    // A refusal is reached again, and recorded, by the next pass.
    if let Ok(aborts) = planning::check_change(pass, target, &request)? {
        write(pass, target, &request, &aborts)?;
    }
    Ok(())
}

/// Goes on with a request that is `Creating`, whoever began it and wherever they stopped.
pub(super) fn resume(pass: &mut Pass, target: &Target) -> Result<(), Problem> {
    let changes = changes(&pass.object, &pass.request, &target.cluster, target.mark(pass.uid()));
    if target.mark(pass.uid()).is_some() {
        run::enter(pass, target);
        return Ok(());
    }
    if let Ok(changes) = &changes {
        let is_applied = changes.iter().any(|change| change.is_applied);
        // A new snapshot could apply the request twice, so it is followed if it is at its goal, or else failed.
        if is_applied || may_have_lost_its_mark(pass, target, changes) {
            if is_applied || changes.iter().all(|change| change.restores || change.is_at_goal()) {
                pass.confirm_cluster(target);
                run::enter(pass, target);
            } else {
                fail_without_mark(pass, target);
            }
            return Ok(());
        }
    }
    if ending::time_out(pass, target, |pass| pass.status()) || !turn::has_turn(pass, target) {
        return Ok(());
    }
    if let Some(refusal) = planning::check_request(pass, target) {
        ending::fail(pass, target, Condition::INVALID, refusal);
        return Ok(());
    }
    let mut request = pass.request.clone();
    let mut status = pass.status();
    if !changes.is_ok_and(|changes| changes.iter().all(ComponentChange::is_at_start)) {
        // A stale Cluster may look moved too, and may lack a mark that is there by now.
        pass.confirm_cluster(target);
        request = take_snapshot(pass, target, &mut status, |_| true);
    }
    match planning::check_change(pass, target, &request)? {
        Ok(aborts) => {
            pass.save(status);
            write(pass, target, &request, &aborts)?;
        }
        Err(refusal) => ending::fail(pass, target, Condition::FAILED, refusal),
    }
    Ok(())
}

/// Whatever dropped the request's queue entry, as `kubectl replace` does, would have dropped its mark too.
fn may_have_lost_its_mark(pass: &Pass, target: &Target, changes: &[ComponentChange]) -> bool {
    has_own_snapshot(&pass.object)
        && target.place_of(&pass.key.name).is_none()
        && changes.iter().any(|change| !change.restores && !change.is_at_start())
}

fn fail_without_mark(pass: &mut Pass, target: &Target) {
    let why = format!(
        "Cluster {} lost its annotations and has other counts now, so whether this request was applied is \
         unknown. Check the counts before making it again.",
        quoted(&target.key.name)
    );
    ending::fail(pass, target, Condition::FAILED, why);
}

fn write(pass: &mut Pass, target: &Target, request: &OpsRequest, aborts: &[String]) -> Result<(), Problem> {
    let changes = changes(&pass.object, request, &target.cluster, None)?;
    confirm_earlier_requests(pass, target);
    failover::switch_off(pass);
    for name in aborts {
        abort(pass, name);
    }
    let at_once: Vec<&ComponentChange> = changes.iter().filter(|change| !change.restores).collect();
    write_counts(pass, target, &at_once);
    Ok(())
}

/// A conflict with a request that runs beside this one must not be missed through a stale view of it.
fn confirm_earlier_requests(pass: &mut Pass, target: &Target) {
    for entry in
        target.queue.iter().take_while(|entry| entry.name != pass.key.name).filter(|entry| !entry.is_waiting)
    {
        let key = pass.key_of(Resource::OpsRequest, &entry.name);
        let seen = pass.get(&key);
        pass.confirm(&key, seen.as_deref());
    }
}

/// The aborted request leaves the queue by a pass of its own.
fn abort(pass: &mut Pass, name: &str) {
    let key = pass.key_of(Resource::OpsRequest, name);
    let Some(earlier) = pass.get(&key) else { return };
    let mut status = StatusEdit::of(&key, &earlier, pass.now);
    status.enter(Phase::Aborted);
    let why = format!("Request {} has replaced it. Nothing is rolled back.", quoted(&pass.key.name));
    status.report(Condition::ABORTED, why);
    pass.save(status);
}
