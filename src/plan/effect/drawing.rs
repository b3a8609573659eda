//! Draws the pod map.

use super::Transition;
use super::workloads::{self, Workload};
use crate::instances::{Group, GroupClaim, Layout, OrdinalSet, claims};
use crate::plan::budget::Budget;
use crate::plan::context::{Context, Refusal};
use crate::plan::{
    ClusterMap, ComponentMap, Counts, Disk, ExistingClaims, Fate, GroupMap, ObservedPod, Run, Storage,
    WorkloadMap,
};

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
        let map = draw_workload(context, &workload);
        let parts: usize = map.groups.iter().map(|group| 2 + group.runs.len() + group.disks.len()).sum();
        context.budget.spend(parts as i64, Budget::NAME_COST)?;
        drawn.push(map);
    }
    let [cpu, memory] = component.spec.resources.requested(None);
    let storage =
        component.spec.claims.iter().map(|claim| Storage { name: claim.name.clone(), size: claim.size });
    Ok(ComponentMap {
        name: component.name.clone(),
        fate: transition.fate(),
        counts: Counts::from(component),
        workloads: drawn,
        cpu,
        memory,
        storage: storage.collect(),
        offline_shards: component
            .sharding
            .as_ref()
            .map(|sharding| sharding.offline.clone())
            .unwrap_or_default(),
        serving: None,
    })
}

fn draw_workload(context: &Context, workload: &Workload) -> WorkloadMap {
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
        let kept = group.ordinals.without(&created);
        let parts = [
            (&kept, Fate::Kept),
            (&created, Fate::Created),
            (&deleted, Fate::Deleted),
            (&offline, Fate::Offline),
        ];
        let missing = runs_of(&missing(context, workload, group, &kept), Fate::Kept).collect();
        groups.push(GroupMap { missing, ..draw_group(context, workload, after, group, &parts) });
    }
    for group in workload.deleted.groups() {
        if after.layout.group(&group.template).is_none() || is_renamed(group) {
            groups.push(draw_group(context, workload, before, group, &[(&group.ordinals, Fate::Deleted)]));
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

fn runs_of(ordinals: &OrdinalSet, fate: Fate) -> impl Iterator<Item = Run> {
    ordinals.runs().iter().map(move |&(first, last)| Run { first, last, fate })
}

fn draw_group(
    context: &Context,
    workload: &Workload,
    pods: &workloads::Pods,
    group: &Group,
    parts: &[(&OrdinalSet, Fate)],
) -> GroupMap {
    let mut runs: Vec<Run> = parts.iter().flat_map(|&(ordinals, fate)| runs_of(ordinals, fate)).collect();
    runs.sort_by_cached_key(|run| run.first);
    let disks = claims(&pods.spec, &pods.layout, group).into_iter();
    GroupMap {
        template: group.template.clone(),
        prefix: pods.layout.prefix(group),
        runs,
        disks: disks
            .map(|claim| Disk {
                existing: existing(context, workload, group, &claim),
                name: claim.template.name.clone(),
                prefix: claim.prefix,
                size: claim.template.size,
            })
            .collect(),
        missing: Vec::new(),
    }
}

/// Those of the `kept` pods of which nothing is known, where that is telling.
fn missing(context: &Context, workload: &Workload, group: &Group, kept: &OrdinalSet) -> OrdinalSet {
    let (facts, pods) = (&workload.facts, &workload.after.layout);
    if !facts.has_supplied_pods || facts.others_are_ready {
        return OrdinalSet::EMPTY;
    }
    let known = facts.pods.keys().chain(&context.memory.touched_pods).filter_map(|pod| pods.split(pod));
    let own = known.filter(|(stem, _)| *stem == pods.stem(group));
    kept.without(&own.map(|(_, ordinal)| (ordinal, ordinal)).collect())
}

/// A claim has the size that it is supplied with, or else that of the template as it was.
fn existing(
    context: &Context,
    workload: &Workload,
    group: &Group,
    claim: &GroupClaim,
) -> Vec<ExistingClaims> {
    let before = &workload.before;
    let Some(group) = before.layout.group(&group.template).filter(|_| workload.is_named) else {
        return Vec::new();
    };
    let earlier = claims(&before.spec, &before.layout, group);
    let usual = earlier.iter().find(|earlier| earlier.prefix == claim.prefix).unwrap_or(claim).template.size;
    let mut found = Vec::new();
    for supplied in context.objects.claims_with_stem(claim.stem(), context.namespace) {
        let is_current = !supplied.is_being_deleted && !context.memory.claims.contains_key(&supplied.name);
        let size = context.memory.sizes.get(&supplied.name).copied().or(supplied.size.filter(|_| is_current));
        if let Some((size, ordinal)) = size.filter(|_| size != usual).zip(claim.ordinal_of(&supplied.name)) {
            found.push(ExistingClaims { first: ordinal, last: ordinal, size });
        }
    }
    if let Some(size) = usual.filter(|_| usual != claim.template.size) {
        found.extend(group.ordinals.runs().iter().map(|&(first, last)| ExistingClaims { first, last, size }));
    }
    found
}
