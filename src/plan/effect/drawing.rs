//! Draws the pod map.

use super::Transition;
use super::workloads::{self, Workload};
use crate::instances::{Group, Layout, OrdinalSet, claims};
use crate::plan::budget::Budget;
use crate::plan::context::{Context, Refusal};
use crate::plan::{ClusterMap, ComponentMap, Counts, Disk, Fate, GroupMap, ObservedPod, Run, WorkloadMap};

/// The map of the whole Cluster, in which components that `changed` lacks stay as they are.
pub(in crate::plan) fn draw(context: &Context, changed: &[Transition]) -> Result<ClusterMap, Refusal> {
    let cluster = context.cluster;
    let mut transitions: Vec<_> =
        cluster.components().iter().map(|component| Transition::kept(component, component)).collect();
    for transition in changed {
        match transition.before.and_then(|before| cluster.position(&before.name)) {
            Some(position) => transitions[position] = *transition,
            None => transitions.push(*transition),
        }
    }
    let components = transitions.into_iter().map(|transition| draw_component(context, transition));
    Ok(ClusterMap {
        cluster: cluster.meta.name.clone(),
        namespace: context.namespace.map(str::to_owned),
        components: components.collect::<Result<_, _>>()?,
    })
}

fn draw_component(context: &Context, transition: Transition) -> Result<ComponentMap, Refusal> {
    let component = transition.latest;
    context.budget.spend_on(component)?;
    let mut drawn = Vec::new();
    for mut workload in workloads::of(context, transition)? {
        workload.observe(context, component);
        let map = draw_workload(&workload);
        let parts: usize = map.groups.iter().map(|group| 2 + group.runs.len() + group.disks.len()).sum();
        context.budget.spend(parts as i64, Budget::NAME_COST)?;
        drawn.push(map);
    }
    Ok(ComponentMap {
        name: component.name.clone(),
        fate: transition.fate(),
        counts: Counts::from(component),
        workloads: drawn,
    })
}

fn draw_workload(workload: &Workload) -> WorkloadMap {
    let Workload { before, after, facts, .. } = workload;
    let mut groups = Vec::new();
    let changed = |pods: &Layout, group: &Group| {
        pods.group(&group.template).map(|group| group.ordinals.clone()).unwrap_or_default()
    };
    let is_renamed = |group: &Group| before.layout.stem(group) != after.layout.stem(group);
    for group in after.layout.groups() {
        let created = changed(&workload.created, group);
        let deleted = if is_renamed(group) { OrdinalSet::EMPTY } else { changed(&workload.deleted, group) };
        let offline = group.offline.without(&workload.deleted.ordinals_with_stem(after.layout.stem(group)));
        let parts = [
            (&group.ordinals.without(&created), Fate::Kept),
            (&created, Fate::Created),
            (&deleted, Fate::Deleted),
            (&offline, Fate::Offline),
        ];
        groups.push(draw_group(after, group, &parts));
    }
    for group in workload.deleted.groups() {
        if after.layout.group(&group.template).is_none() || is_renamed(group) {
            groups.push(draw_group(before, group, &[(&group.ordinals, Fate::Deleted)]));
        }
    }
    let observed = facts.pods.iter().map(|(name, pod)| ObservedPod {
        name: name.clone(),
        role: pod.role.as_ref().map(|role| role.name.clone()),
        leader: pod.role.as_ref().is_some_and(|role| role.leads),
        ready: facts.is_ready(name),
    });
    WorkloadMap {
        name: workload.name.clone(),
        named: workload.is_named,
        count: workload.count,
        shard_template: workload.shard_template.clone(),
        fate: workload.fate,
        groups,
        observed: observed.collect(),
    }
}

fn draw_group(pods: &workloads::Pods, group: &Group, parts: &[(&OrdinalSet, Fate)]) -> GroupMap {
    let runs = parts.iter().flat_map(|&(ordinals, fate)| {
        ordinals.runs().iter().map(move |&(first, last)| Run { first, last, fate })
    });
    let mut runs: Vec<Run> = runs.collect();
    runs.sort_by_cached_key(|run| run.first);
    let disks = claims(&pods.spec, &pods.layout, group).into_iter();
    GroupMap {
        template: group.template.clone(),
        prefix: pods.layout.prefix(group),
        runs,
        disks: disks
            .map(|claim| Disk {
                name: claim.template.name.clone(),
                prefix: claim.prefix,
                size: claim.template.size,
            })
            .collect(),
    }
}
