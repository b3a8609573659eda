//! A later version of a Cluster, planned against the present one.

use super::assess::{Accepted, errors_in, no_change, refuse_if_any, stalls};
use super::context::{Context, Refusal};
use super::hazards::Cause;
use super::request::bounds;
use super::workloads::Transition;
use crate::api::{Cluster, Component, ShardTemplate};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Severity, has_errors};
use crate::instances::shard_sets;

pub(super) fn plan<'a>(context: &Context<'a>, edited: &'a Cluster) -> Result<Accepted, Refusal> {
    let ([present, edited], mut found) = with_stored_defaults(context.cluster, edited);
    let (present, edited) = (&present, &edited);
    refuse_if_any([errors_in(&present.faults), errors_in(&edited.faults)].concat())?;
    let transitions = pair_up(present, edited);
    found.extend(edited.faults.iter().cloned());
    for transition in &transitions {
        context.budget.spend_on(transition.latest)?;
        let mut faults = transition.after.map_or_else(Vec::new, |after| after.faults.clone());
        faults.extend(transition.before.map_or_else(Vec::new, |before| errors_in(&before.faults)));
        if let Some(after) = transition.after.filter(|_| !has_errors(&faults)) {
            check(context, transition.before, after, &mut found);
        }
        found.extend(faults);
        if transition.after.is_none() && (present.has_topology || edited.has_topology) {
            found.push(may_come_back(transition.latest));
        }
    }
    if has_errors(&found) {
        return Err(found);
    }
    let mut accepted = Accepted::assess(context, &transitions, &|_| Cause::Edit)?;
    accepted.components.retain(|plan| plan.changes_anything());
    accepted.diagnostics.extend(found);
    let mut is_idle = !accepted.changes_anything();
    for transition in &transitions {
        if transition
            .before
            .zip(transition.after)
            .is_some_and(|(before, after)| has_other_claims(before, after))
        {
            is_idle = false;
            context.assume(format!(
                "what the changed claim templates of {} do to pods that stay",
                quoted(&transition.latest.name)
            ));
        }
    }
    accepted.after = transitions
        .iter()
        .filter_map(|transition| transition.after)
        .filter(|after| after.sharding.is_some())
        .cloned()
        .collect();
    if is_idle {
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

/// The API server gives a shard template without `replicas` one replica. Where an edit touches a
/// sharding's shard templates, both versions are read so; otherwise they inherit, as for a request.
fn with_stored_defaults(present: &Cluster, edited: &Cluster) -> ([Cluster; 2], Vec<Diagnostic>) {
    let (mut versions, mut notes) = ([present.clone(), edited.clone()], Vec::new());
    for after in edited.components() {
        let before = present.component(&after.name);
        if before.map_or(&[][..], shard_templates) == shard_templates(after) {
            continue;
        }
        for (cluster, component) in versions.iter_mut().zip([before, Some(after)]) {
            let Some(mut component) = component.cloned() else { continue };
            for template in component.sharding.iter_mut().flat_map(|sharding| &mut sharding.templates) {
                template.replicas.get_or_insert(1);
            }
            cluster.set_component(component);
        }
        for (index, template) in shard_templates(after).iter().enumerate() {
            if template.replicas.is_none() && template.shards > 0 {
                let message = format!(
                    "shard template {} has no `replicas`, so the API server stores 1",
                    quoted(&template.name)
                );
                let note =
                    Diagnostic::new(Code::MISSING_FIELD, message, "Add `replicas`; it is not inherited.");
                notes.push(note.with_severity(Severity::Note).at(None, shard_template_path(after, index)));
            }
        }
    }
    (versions, notes)
}

fn shard_templates(component: &Component) -> &[ShardTemplate] {
    component.sharding.as_ref().map_or(&[], |sharding| &sharding.templates)
}

fn shard_template_path(component: &Component, index: usize) -> String {
    format!("{}.shardTemplates[{index}]", component.path)
}

/// Only the ClusterDefinition tells whether a part may be left out, so the plan shows the removal.
fn may_come_back(removed: &Component) -> Diagnostic {
    let message =
        format!("not checked: whether the topology puts {} back, with a count of 0", removed.title());
    let help = "It does, unless the part is made from a topology's `template`. The pods then stay if limits forbid 0, or else go with their disks, retained or not. To run none, set `stop: true`.";
    Diagnostic::new(Code::UNCHECKED, message, help).at(None, "spec")
}

/// Whether the claim templates of a component, or of a template that it keeps, differ.
fn has_other_claims(before: &Component, after: &Component) -> bool {
    let (had, has) = (shard_sets(before, &[]), shard_sets(after, &[]));
    before.spec.claims != after.spec.claims
        || after
            .spec
            .shape
            .templates
            .iter()
            .any(|has| before.spec.shape.template(&has.name).is_some_and(|had| had.claims != has.claims))
        || has.iter().any(|has| {
            had.iter().any(|had| had.template == has.template && had.spec.claims != has.spec.claims)
        })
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
    let (had, has) = (before.map(|before| before.spec.shape.replicas), after.spec.shape.replicas);
    let mut resized = Vec::from_iter((had != Some(has)).then(|| (had, has, after.spec_path("replicas"))));
    for (index, template) in shard_templates(after).iter().enumerate() {
        let earlier = before.map_or(&[][..], shard_templates).iter();
        let earlier =
            earlier.filter(|earlier| earlier.shards > 0).find(|earlier| earlier.name == template.name);
        let own = earlier.and_then(|earlier| earlier.replicas);
        if let Some(has) = template.replicas.filter(|has| template.shards > 0 && own != Some(*has)) {
            resized.push((own.or(had), has, shard_template_path(after, index) + ".replicas"));
        }
    }
    if let Some((.., first_path)) = resized.first() {
        match bounds(context, is_legacy, after, false) {
            Ok(bounds) => {
                for (had, has, path) in resized {
                    found.extend(
                        bounds
                            .check_replicas(after, Some(had.unwrap_or(0)), has, has)
                            .map(|fault| fault.at(None, path)),
                    );
                }
            }
            Err(missing) => found.push(missing.at(None, first_path)),
        }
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
