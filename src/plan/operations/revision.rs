//! From a whole new version of the Cluster to its plan, whether an edit or a request wrote it.

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use super::feasibility::{self, shard_templates};
use crate::api::{Cluster, Component, Topology};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Severity, has_errors};
use crate::input::{is_redacted, redact_object};
use crate::plan::assess::{Accepted, Wanted, assess};
use crate::plan::budget::Budget;
use crate::plan::context::{Context, Refusal, errors_in, refuse_if_any};
use crate::plan::effect::{Action, Transition};
use crate::plan::fields::{self, Bearing, Difference, counterpart};
use crate::plan::hazards::{Cause, Origin, Revision};
use crate::validate::schema::{store, with_defaults};

/// What a request asks of one component beyond the spec, and the field that asks.
pub(super) type Asked = IndexMap<String, (String, Option<Action>)>;

pub(super) struct Version<'v> {
    pub cluster: Cluster,
    /// As it is stored, and as it was written.
    pub object: Value,
    pub written: Option<&'v Value>,
    /// The paths of the fields that this release drops.
    pub dropped: &'v [String],
}

pub(super) fn plan(
    context: &Context,
    origin: Origin,
    mut version: Version,
    asked: &Asked,
) -> Result<Accepted, Refusal> {
    context.budget.spend(context.cluster.components().len() as i64, 64 * Budget::NAME_COST)?;
    let mut found = follow_topology(context, &mut version.cluster, false)?;
    let ([present, wanted], notes) = with_stored_defaults(context.cluster, &version.cluster);
    found.extend(notes);
    let (objects, differences, is_partial) = compare(context, &version, [&present, &wanted]);
    let objects = objects.each_ref();

    let touched: IndexSet<&str> =
        differences.iter().filter_map(|difference| difference.component.as_deref()).collect();
    let touches_all = differences.iter().any(|difference| {
        difference.component.is_none() && matches!(difference.bearing, Bearing::Pods | Bearing::PodSpec)
    });
    let mut transitions = Vec::new();
    for after in wanted.components() {
        let transition = counterpart(&present, after)
            .map_or(Transition::created(after), |before| Transition::kept(before, after));
        let messages = |component: &'_ Component| {
            component.faults.iter().map(|fault| fault.message.clone()).collect::<Vec<_>>()
        };
        let has_new_faults =
            transition.both().is_some_and(|(before, after)| messages(before) != messages(after));
        if touches_all || has_new_faults || touched.contains(&*after.name) || asked.contains_key(&after.name)
        {
            let action = asked.get(&after.name).and_then(|(_, action)| action.as_ref());
            transitions.push(Transition { objects: Some(objects), action, ..transition });
        }
    }
    let removed = present.components().iter().filter(|before| counterpart(&wanted, before).is_none());
    transitions.extend(removed.map(|before| Transition::deleted(before)));

    let cause = |transition: &Transition| {
        asked.get(&transition.latest.name).map_or(Cause::Edit, |(path, _)| Cause::Field(path))
    };
    let causes: Vec<_> = transitions.iter().map(cause).collect();
    for (transition, cause) in transitions.iter().zip(&causes) {
        context.budget.spend_on(transition.latest)?;
        let faults = check(context, transition).into_iter();
        found.extend(
            faults.map(|fault| if let Cause::Field(path) = cause { fault.at(None, *path) } else { fault }),
        );
    }
    found.retain(|fault| !context.options.overlooked.contains(&fault.code));
    if has_errors(&found) {
        return Err(found);
    }
    let revision = Revision {
        objects,

        differences: &differences,
        is_partial: is_partial || !version.dropped.is_empty(),
    };
    let mut accepted = assess(context, origin, (&transitions, &causes), Some(&revision))?;
    accepted.components.retain(|plan| plan.changes_anything() || asked.contains_key(&plan.name));
    accepted.diagnostics.extend(found);
    accepted.wanted = Wanted::Cluster(Box::new(wanted), version.object);
    Ok(accepted)
}

/// The two objects in a form in which they can be compared, how they differ, and whether one hides more.
fn compare(
    context: &Context,
    version: &Version,
    views: [&Cluster; 2],
) -> ([Value; 2], Vec<Difference>, bool) {
    let given = [context.object, version.written.unwrap_or(&version.object)];
    let is_partial = is_redacted(given[0]) != is_redacted(given[1]);
    if is_partial {
        let codes = [Code::RESTARTS_PODS, Code::CAUSES_DOWNTIME, Code::UNJUDGED_CHANGE];
        context.doubt(
            "changes to the fields that the snapshot hides, such as `env` (needs the whole Cluster)".into(),
            &codes,
        );
    }
    let written = given.map(|object| {
        with_defaults(is_partial.then(|| redact_object(object)).flatten().as_ref().unwrap_or(object), None)
    });
    let stored =
        written.each_ref().map(|object| store(object, None, context.release.name).object.into_owned());
    let mut differences = fields::differences(stored.each_ref(), views);
    // What the API server of every known release prunes may be a field of a later one.
    let known: IndexSet<String> = differences.iter().map(|difference| difference.path.clone()).collect();
    let is_news = |difference: &Difference| {
        !known.contains(&difference.path)
            && !version
                .dropped
                .iter()
                .any(|path| path.starts_with(&difference.path) || difference.path.starts_with(path))
    };
    let pruned = fields::differences(written.each_ref(), views).into_iter().filter(is_news);
    differences.extend(pruned.map(|difference| Difference { bearing: Bearing::Unknown, ..difference }));
    (stored, differences, is_partial)
}

fn check<'a>(context: &Context<'a>, transition: &Transition<'a>) -> Vec<Diagnostic> {
    let mut found = transition.after.map_or_else(Vec::new, |after| after.faults.clone());
    found.extend(transition.before.map_or_else(Vec::new, |before| errors_in(&before.faults)));
    if transition.after.is_none()
        && context.cluster.has_topology
        && context.objects.topology_of(context.cluster).is_none()
    {
        found.push(may_come_back(transition.latest));
    }
    let Some(after) = transition.after.filter(|_| !has_errors(&found)) else { return found };
    found.extend(check_spec(context, transition.before, after));
    found
}

/// Why KubeBlocks would not carry a component's new spec out.
pub(in crate::plan) fn check_spec<'a>(
    context: &Context<'a>,
    before: Option<&'a Component>,
    after: &'a Component,
) -> Vec<Diagnostic> {
    let mut found = feasibility::outside_limits(context, before, after);
    let is_missing = found.iter().any(|fault| fault.code == Code::DEFINITION_NOT_FOUND);
    found.extend(feasibility::unknown_engine(context, before, after).filter(|_| !is_missing));
    let has_other_pods = before.is_none_or(|before| {
        (&before.spec, &before.sharding, before.is_stopped)
            != (&after.spec, &after.sharding, after.is_stopped)
    });
    for fault in
        has_other_pods.then(|| feasibility::impossible_pods(context, before, after)).into_iter().flatten()
    {
        // Outside flat mode such a range is taken as empty, and only later requests fail over it.
        let is_tolerated = fault.code == Code::INVERTED_ORDINAL_RANGE && !after.spec.is_flat;
        found.push(if is_tolerated { fault.with_severity(Severity::Warning) } else { fault });
    }
    found
}

/// Gives each part its definition, and puts back those that the topology has and the version leaves out.
pub(super) fn follow_topology(
    context: &Context,
    cluster: &mut Cluster,
    is_new: bool,
) -> Result<Vec<Diagnostic>, Refusal> {
    let Some(topology) = context.objects.topology_of(cluster) else {
        let Some(topologies) = cluster.definition.as_ref().and_then(|name| context.objects.topologies(name))
        else {
            return Ok(Vec::new());
        };
        let is_chosen = is_new || cluster.topology != context.cluster.topology;
        let fault = (is_chosen && !context.rules().serves_old_api).then(|| {
            Topology::unknown(
                cluster.definition.as_deref().unwrap_or_default(),
                cluster.topology.as_deref(),
                topologies,
            )
        });
        return refuse_if_any(Vec::from_iter(fault.map(|fault| fault.at(None, "spec.topology"))))
            .map(|()| Vec::new());
    };
    cluster.follow(topology);
    let is_stranger =
        |part: &&std::sync::Arc<Component>| topology.part(&part.name, part.sharding.is_some()).is_none();
    let is_added = |part: &&std::sync::Arc<Component>| is_new || counterpart(context.cluster, part).is_none();
    let strangers = cluster.components().iter().filter(is_stranger).filter(is_added);
    refuse_if_any(
        strangers
            .map(|part| {
                topology.lacks(&part.name, part.sharding.is_some()).at(None, format!("{}.name", part.path))
            })
            .collect(),
    )?;
    let mut notes = Vec::new();
    for before in context.cluster.components() {
        let is_fixed =
            topology.part(&before.name, before.sharding.is_some()).is_some_and(|part| !part.is_template);
        if is_fixed && cluster.component(&before.name).is_none() {
            let message = format!(
                "topology {} puts {} back, with a count of 0 and no retention policy",
                quoted(&topology.name),
                before.title()
            );
            let note = Diagnostic::new(
                Code::MISSING_FIELD,
                message,
                "To run none of its pods and keep the disks, list it with `stop: true`.",
            );
            notes.extend(before.index.map(|_| note.with_severity(Severity::Note).at(None, "spec")));
            cluster.add_component(before.blank());
        }
    }
    Ok(notes)
}

/// Only the ClusterDefinition tells whether a part may be left out, so the plan shows the removal.
fn may_come_back(removed: &Component) -> Diagnostic {
    let what = format!("whether the topology puts {} back, with a count of 0", removed.title());
    let help = "It does, unless the part is made from a topology's `template`; supply the ClusterDefinition. To run no pod, set `stop: true`.";
    Diagnostic::unchecked(what, help).at(None, "spec")
}

/// The API server gives a shard template without `replicas` one replica. Where a change touches a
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
                notes.push(
                    note.with_severity(Severity::Note)
                        .at(None, format!("{}.shardTemplates[{index}]", after.path)),
                );
            }
        }
    }
    (versions, notes)
}
