//! The deletion of a Cluster, and the Backups that go with it or with a component.

use crate::api::{Backup, Kind, text};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::plan::assess::{Accepted, assess};
use crate::plan::context::{Context, Refusal, errors_in, refuse_if_any};
use crate::plan::effect::{Action, Effect, Transition};
use crate::plan::hazards::{Cause, Origin};
use crate::plan::{Backups, Fate};

fn policy<'c>(context: &Context<'c>) -> &'c str {
    text(&context.object["spec"]["terminationPolicy"])
}

pub(in crate::plan) fn plan(context: &Context) -> Result<Accepted, Refusal> {
    let cluster = context.cluster;
    refuse_if_any(errors_in(&cluster.faults))?;
    let (policy, name) = (policy(context), quoted(&cluster.meta.name));
    let mut found = Vec::new();
    if policy == "DoNotTerminate" || (policy == "Halt" && !context.rules().halts) {
        let message = format!(
            "Cluster {name} has `terminationPolicy: {policy}`, so it would stay Deleting with all of its pods"
        );
        let help = "If it is meant to go, change the policy first, and plan the deletion again.";
        let refusal = Diagnostic::new(Code::DELETION_REFUSED, message, help)
            .with_severity(Severity::Error)
            .at(None, "spec.terminationPolicy");
        found.push(if policy == "Halt" { context.stall_of_release(refusal) } else { refusal });
        refuse_if_any(errors_in(&found))?;
    } else if policy.is_empty() {
        context.doubt(
            format!("the `terminationPolicy` of {name} (it has none, and `Delete` is taken)"),
            &[Code::DELETES_BACKUPS],
        );
    }
    let action = Action::DeleteCluster { keeps_claims: policy == "Halt" };
    let mut transitions = Vec::new();
    for component in cluster.components() {
        refuse_if_any(errors_in(&component.faults))?;
        context.budget.spend_on(component)?;
        transitions.push(Transition { action: Some(&action), ..Transition::deleted(component) });
    }
    let mut accepted =
        assess(context, Origin::Deletion, (&transitions, &vec![Cause::Deletion; transitions.len()]), None)?;
    accepted.diagnostics.extend(found);
    Ok(accepted)
}

/// Whether a deletion takes even the Backups that completed.
pub(in crate::plan) fn wipes_out(context: &Context) -> bool {
    policy(context) == "WipeOut"
}

pub(in crate::plan) fn backups(context: &Context, origin: Origin, effects: &[Effect]) -> Backups {
    let (rule, is_deletion) = (context.rules().backups, matches!(origin, Origin::Deletion));
    let removed = effects
        .iter()
        .flat_map(Effect::named)
        .filter(|workload| workload.fate == Fate::Deleted && rule.go_with_component);
    let removed: Vec<&str> =
        removed.filter_map(|workload| workload.name.get(context.cluster.meta.name.len() + 1..)).collect();
    let mut backups = Backups::default();
    if !is_deletion && removed.is_empty() {
        return backups;
    }
    let halts = is_deletion && policy(context) == "Halt";
    let goes = |backup: &Backup| {
        let is_protected = if rule.protects_by_policy { backup.is_retained } else { backup.is_protected };
        let is_swept = wipes_out(context)
            || (rule.protects_by_policy && backup.phase == "Failed" && !backup.is_continuous);
        !halts
            && ((is_deletion && is_swept && !is_protected)
                || backup.component.as_deref().is_some_and(|own| removed.contains(&own)))
    };
    let supplied = context.objects.backups_of(&context.cluster.meta.name, context.namespace);
    if supplied.is_empty()
        && !context.knows_own_backups()
        && !halts
        && (!removed.is_empty() || wipes_out(context))
    {
        context.lacks(Kind::Backup, "its Backups", "which Backups go", &[Code::DELETES_BACKUPS]);
    }
    for backup in supplied {
        match goes(backup) {
            true => backups.delete.push(backup.name.clone()),
            false => backups.keep.extend(is_deletion.then(|| backup.name.clone())),
        }
    }
    backups
}
