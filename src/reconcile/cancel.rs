//! Cancelling a request that is past `Pending`.

use serde_json::Value;

use super::pass::{Pass, Target};
use super::status::Condition;
use super::{counts, restore};
use crate::api::{self, Phase};
use crate::diagnostic::wording::quoted;
use crate::progress::applied::Mark;
use crate::progress::{ComponentChange, changes};

/// Acts on `cancel`, and says whether that is all for this pass.
///
/// The request first records that the cancel stands, so that it cannot succeed with a rollback in flight
/// if `cancel` is cleared. The rollback is then written to the Cluster, with a mark, even if there is
/// nothing to roll back: that defeats an apply in flight. The phase comes last.
pub(super) fn handle(pass: &mut Pass, target: &Target) -> bool {
    if !matches!(pass.request.phase, Some(Phase::Creating | Phase::Running)) {
        return false;
    }
    let mark = target.mark(pass.uid());
    let is_accepted = Condition::CANCEL_ACCEPTED.is_set_on(&pass.object);
    if !pass.request.cancel && !is_accepted && !mark.is_some_and(Mark::is_rolled_back) {
        return false;
    }
    if pass.request.entries.iter().any(|entry| entry.shards.is_some()) {
        let why =
            "A change of the shard count cannot be cancelled once it has begun, so the request goes on.";
        return decline(pass, target, Condition::CANCEL_UNSUPPORTED, why.to_owned());
    }
    let changes = changes(&pass.object, &pass.request, &target.cluster, mark);
    if mark.is_some_and(Mark::is_rolled_back) {
        enter(pass, target, &changes.unwrap_or_default());
        return true;
    }
    let changes = match changes {
        Ok(changes) => changes,
        Err(_) if mark.is_none() && pass.request.phase == Some(Phase::Creating) => Vec::new(),
        Err(why) => {
            return decline(
                pass,
                target,
                Condition::CANCEL_REFUSED,
                format!("It cannot be rolled back: {why}."),
            );
        }
    };
    let applied: Vec<&ComponentChange> = changes.iter().filter(|change| change.is_applied).collect();
    // Without a mark, the old counts may be KubeBlocks' own rollback, cut short.
    let has_moved =
        |change: &&&ComponentChange| !(change.is_at_goal() || (mark.is_none() && change.is_at_start()));
    if let Some(moved) = applied.iter().find(has_moved) {
        let why = format!(
            "Component {} has been changed since this request scaled it, and a rollback would undo that too. \
             The request goes on.",
            quoted(moved.name())
        );
        return decline(pass, target, Condition::CANCEL_REFUSED, why);
    }
    let mut mark = mark.cloned().unwrap_or_else(|| Mark::new(&pass.key.name, pass.uid()));
    let mut edited = Value::clone(&target.object);
    for change in applied {
        // Only the counts go back, so that other edits to a template stay.
        api::write_shape(&mut edited, change.name(), &change.from.spec.shape, &Value::Null);
        if !mark.has(change.name()) {
            mark.add(change.name());
        }
        counts::record_ordinals(pass, target, change, &mut mark);
    }
    mark.set_rolled_back();
    let mut status = pass.status();
    status.set_condition(Condition::CANCEL_ACCEPTED, "The request will be rolled back.");
    pass.save(status);
    pass.patch_cluster(target, &target.with_mark(edited, mark));
    true
}

fn enter(pass: &mut Pass, target: &Target, changes: &[ComponentChange]) {
    let mut status = pass.status();
    status.enter(Phase::Cancelling);
    status.remove_condition(Condition::CANCEL_ACCEPTED);
    status.clear_details();
    let message = if changes.iter().any(|change| change.is_applied) {
        "The old counts are back in the Cluster's spec. Data that was deleted does not return."
    } else {
        "The Cluster's spec had not been changed."
    };
    status.report(Condition::CANCELLING, message.to_owned());
    restore::note_leftovers(pass, target, changes, &mut status);
    pass.confirm_absences();
    pass.save(status);
}

/// Says once why the request goes on regardless.
fn decline(pass: &mut Pass, target: &Target, condition: Condition, why: String) -> bool {
    let mut status = pass.status();
    status.report(condition, why);
    let is_news = !status.events.is_empty();
    if is_news {
        pass.confirm_cluster(target);
        pass.save(status);
    }
    is_news
}
