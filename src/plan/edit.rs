//! A later version of a Cluster, planned against the present one.

use super::assess::{Accepted, errors_in, no_change, refuse_if_any, stalls};
use super::context::{Context, Refusal};
use super::hazards::Cause;
use super::request::bounds;
use super::workloads::Transition;
use crate::api::{Cluster, Component};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Severity, has_errors};

pub(super) fn plan<'a>(context: &Context<'a>, edited: &'a Cluster) -> Result<Accepted, Refusal> {
    let present = context.cluster;
    refuse_if_any([errors_in(&present.faults), errors_in(&edited.faults)].concat())?;
    let transitions = pair_up(present, edited);
    let mut found = edited.faults.clone();
    for transition in &transitions {
        context.budget.spend_on(transition.latest)?;
        let mut faults = transition.after.map_or_else(Vec::new, |after| after.faults.clone());
        faults.extend(transition.before.map_or_else(Vec::new, |before| errors_in(&before.faults)));
        if let Some(after) = transition.after.filter(|_| !has_errors(&faults)) {
            check(context, transition.before, after, &mut found);
        }
        found.extend(faults);
    }
    if has_errors(&found) {
        return Err(found);
    }
    let mut accepted = Accepted::assess(context, &transitions, &|_| Cause::Edit)?;
    accepted.components.retain(|plan| plan.changes_anything());
    accepted.diagnostics.extend(found);
    if !accepted.changes_anything() {
        let message =
            format!("the edit changes no count, pod or claim of Cluster {}", quoted(&present.meta.name));
        accepted.diagnostics.push(no_change(
            message,
            "If it was meant to scale, check which file is the edited one.",
            "spec",
        ));
    }
    Ok(accepted)
}

/// The components that differ, in the edit's order, then those that it removes.
fn pair_up<'a>(present: &'a Cluster, edited: &'a Cluster) -> Vec<Transition<'a>> {
    let counterpart = |cluster: &'a Cluster, component: &Component| {
        cluster
            .component(&component.name)
            .filter(|other| other.sharding.is_some() == component.sharding.is_some())
    };
    let messages = |component: &'a Component| component.faults.iter().map(|fault| &fault.message);
    let mut transitions = Vec::new();
    for after in edited.components() {
        match counterpart(present, after) {
            None => transitions.push(Transition::created(after)),
            Some(before) => {
                let is_alike = before.spec == after.spec
                    && before.sharding == after.sharding
                    && before.is_stopped == after.is_stopped;
                if !is_alike || !messages(before).eq(messages(after)) {
                    transitions.push(Transition::kept(before, after));
                }
            }
        }
    }
    let removed = present.components().iter().filter(|before| counterpart(edited, before).is_none());
    transitions.extend(removed.map(|before| Transition::deleted(before)));
    transitions
}

fn check<'a>(
    context: &Context<'a>,
    before: Option<&'a Component>,
    after: &'a Component,
    found: &mut Vec<Diagnostic>,
) {
    let is_legacy = context.cluster.is_legacy;
    let replicas = after.spec.shape.replicas;
    if before.is_none_or(|before| before.spec.shape.replicas != replicas) {
        let absent = Component { spec: Default::default(), ..after.clone() };
        let fault = match bounds(context, is_legacy, after, false) {
            Ok(bounds) => bounds.check_replicas(before.unwrap_or(&absent), replicas, replicas),
            Err(missing) => Some(*missing),
        };
        found.extend(fault.map(|fault| fault.at(None, after.spec_path("replicas"))));
    }
    if let Some(shards) = after.shards().filter(|shards| before.and_then(Component::shards) != Some(*shards))
    {
        let fault = match bounds(context, is_legacy, after, true) {
            // Without a declared limit only the schema bounds an edit, and it allows 0.
            Ok(bounds) if bounds.definition.is_none() && shards == 0 => None,
            Ok(bounds) => bounds.check_shards(after, shards),
            Err(missing) => Some(*missing),
        };
        found.extend(fault.map(|fault| fault.at(None, format!("{}.shards", after.path))));
    }
    for fault in stalls(context, &context.cluster.workload_name(&after.name), before, after) {
        // Outside flat mode such a range is taken as empty, and only later requests fail over it.
        let is_tolerated = fault.code == Code::INVERTED_ORDINAL_RANGE && !after.spec.is_flat;
        found.push(if is_tolerated { fault.with_severity(Severity::Warning) } else { fault });
    }
}
