//! Cancelling a request that is under way, which writes its snapshot back.

use super::derive::derive_for;
use crate::api::{Component, OpsRequest};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic};
use crate::plan::Counts;
use crate::plan::assess::{Accepted, Wanted, assess};
use crate::plan::context::{Context, Refusal, errors_in, refuse_if_any};
use crate::plan::effect::Transition;
use crate::plan::hazards::overlaps_running_request::overlooked;
use crate::plan::hazards::{Cause, Origin};
use crate::plan::operations::feasibility::impossible_pods;

const CANCEL: &str = "spec.cancel";

pub(super) fn plan(context: &Context, request: &OpsRequest) -> Result<Accepted, Refusal> {
    refuse_if_any(errors_in(&request.faults))?;
    let name = quoted(&request.meta.name);
    if let Some(entry) = request.entries.iter().find(|entry| entry.shards.is_some()) {
        let message = format!(
            "request {name} changes the shards of {}, so KubeBlocks ignores the cancel and carries on",
            quoted(&entry.component)
        );
        let help = "Let it finish, then send a request for the shard count that you want. Removed shards do not come back.";
        return Err(vec![Diagnostic::new(Code::CANCEL_NOT_SUPPORTED, message, help).at(None, CANCEL)]);
    }
    let mut restored: Vec<(&Component, Component)> = Vec::new();
    let (mut errors, mut hazards) = (Vec::new(), Vec::new());
    for entry in &request.entries {
        let Some(current) = context.cluster.component(&entry.component) else { continue };
        refuse_if_any(errors_in(&current.faults))?;
        context.budget.spend_on(current)?;
        let Some(snapshot) = request.snapshot(&entry.component).filter(|snapshot| snapshot.shape.is_some())
        else {
            let message = format!("request {name} has no snapshot of {} to go back to", current.title());
            let help = "Give the request as the API server holds it, with `status.lastConfiguration`.";
            errors.push(Diagnostic::new(Code::CANCEL_NOT_SUPPORTED, message, help).at(None, CANCEL));
            continue;
        };
        let after = snapshot.restoring(current);
        let faults = impossible_pods(context, Some(current), &after);
        errors.extend(faults.into_iter().map(|fault| fault.at(None, CANCEL)));
        hazards.extend(surprise(context, request, current, &after));
        restored.push((current, after));
    }
    refuse_if_any(errors)?;
    let transitions: Vec<_> =
        restored.iter().map(|(current, after)| Transition::kept(current, after)).collect();
    let causes = vec![Cause::Rollback; transitions.len()];
    let mut accepted = assess(context, Origin::Rollback(request), (&transitions, &causes), None)?;
    accepted.wanted = Wanted::Counts(restored.into_iter().map(|(_, after)| after).collect());
    accepted.diagnostics.retain(|found| found.code != Code::NO_CHANGE || hazards.is_empty());
    accepted.diagnostics.extend(hazards);
    Ok(accepted)
}

/// The two cases in which KubeBlocks' rollback does something other than undo the request.
fn surprise(
    context: &Context,
    request: &OpsRequest,
    current: &Component,
    snapshot: &Component,
) -> Option<Diagnostic> {
    let entry = request.entry(&current.name)?;
    let [now, then] = [current, snapshot].map(Counts::from);
    let target = Counts::from(&derive_for(context.release.name, context.cluster, snapshot, entry).ok()?);
    let (message, help) = if now == then && now != target && entry.backup().is_some() {
        (
            format!(
                "{} is still being restored, and when cancelled then, KubeBlocks scales it out all the same",
                current.title()
            ),
            "Let the restore finish and scale in afterwards, or delete the request and its Restores.",
        )
    } else if now != then && now != target {
        (
            format!(
                "{} has changed since the request scaled it, and the rollback undoes that change too",
                current.title()
            ),
            "Let the request finish, then send one for the size that you want.",
        )
    } else {
        return None;
    };
    Some(overlooked(message, help).at(None, CANCEL))
}
