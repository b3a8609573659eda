//! The pods that come and go, each with its reason, and the capacity that they request.

use super::{Action, Transition, Workload};
use crate::api::{Quantity, WorkloadSpec};
use crate::instances::{Group, Layout};
use crate::plan::{Fate, PodChange, Reason};

pub(super) fn created(
    transition: Transition,
    workload: &Workload,
    group: &Group,
) -> impl Iterator<Item = PodChange> {
    let (before, after) = (&workload.before.layout, &workload.after.layout);
    let usual = match [before, after].map(|layout| layout.group(&group.template).map(|group| group.wanted)) {
        _ if workload.fate == Fate::Created => Reason::NewComponent,
        _ if transition.stopped().0 => Reason::Started,
        [None, _] => Reason::NewTemplate,
        [had, has] if has > had => Reason::LowestFreeOrdinal,
        _ => Reason::Replacement,
    };
    let was_offline = before.offline_with_stem(workload.created.stem(group));
    group.ordinals.iter().map(move |ordinal| {
        change(
            &workload.created,
            group,
            ordinal,
            if was_offline.contains(ordinal) { Reason::BroughtOnline } else { usual },
        )
    })
}

pub(super) fn deleted(
    transition: Transition,
    workload: &Workload,
    group: &Group,
) -> impl Iterator<Item = PodChange> {
    let (before, after) = (&workload.before.layout, &workload.after.layout);
    let usual = match [before, after].map(|layout| layout.group(&group.template)) {
        _ if matches!(transition.action, Some(Action::DeleteCluster { .. })) => Reason::ClusterDeleted,
        _ if transition.after.is_none() => Reason::ComponentRemoved,
        _ if workload.fate == Fate::Deleted => Reason::ShardRemoved,
        _ if transition.stopped().1 => Reason::Stopped,
        [Some(had), Some(has)] if had.declared != has.declared || before.is_flat() != after.is_flat() => {
            Reason::Renumbered
        }
        [Some(had), Some(has)] if has.wanted < had.wanted => Reason::HighestOrdinal,
        [_, Some(_)] if after.is_flat() => Reason::Renumbered,
        [_, Some(_)] => Reason::Displaced,
        [_, None] => Reason::TemplateRemoved,
    };
    let is_offline = after.offline_with_stem(workload.deleted.stem(group));
    group.ordinals.iter().map(move |ordinal| {
        let mut pod = change(
            &workload.deleted,
            group,
            ordinal,
            if is_offline.contains(ordinal) { Reason::TakenOffline } else { usual },
        );
        pod.role = workload.facts.role(&pod.name).map(|role| role.name.clone());
        pod
    })
}

fn change(layout: &Layout, group: &Group, ordinal: i64, reason: Reason) -> PodChange {
    let (name, template) = (layout.name(group, ordinal), group.template.clone());
    PodChange { name, template, ordinal, reason, why: reason.explain(), role: None }
}

/// The CPU and memory that all these pods request.
pub(super) fn requested(spec: &WorkloadSpec, layout: &Layout) -> [Quantity; 2] {
    let templates = spec.shape.templates.iter().map(|template| (&*template.name, Some(&template.resources)));
    let (mut sum, mut others) = ([Quantity::default(); 2], layout.len());
    for (name, overrides) in templates.chain([("", None)]) {
        let pods =
            if name.is_empty() { others } else { layout.group(name).map_or(0, |group| group.ordinals.len()) };
        let each = spec.resources.requested(overrides);
        others -= pods;
        sum = [0, 1].map(|key| if pods == 0 { sum[key] } else { sum[key] + each[key] * pods });
    }
    sum
}

pub(super) fn has_unreadable_resources(spec: &WorkloadSpec) -> bool {
    spec.resources.is_unreadable
        || spec.shape.templates.iter().any(|template| template.resources.is_unreadable)
}
