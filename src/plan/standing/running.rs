//! The pods and shards that are really there, where the supplied objects show others than the spec.

use std::borrow::Cow;

use indexmap::IndexSet;

use crate::api::{Component, Pod, Shard, WorkloadSpec};
use crate::instances::{Assignment, Layout, claims};
use crate::plan::context::Context;

/// The supplied Pods whose names a workload's groups could have.
pub(in crate::plan) fn supplied<'a>(context: &Context<'a>, layout: &Layout) -> Vec<&'a Pod> {
    if !context.objects.has_pods() {
        return Vec::new();
    }
    let groups = layout.groups().iter().take(if layout.is_flat() { 1 } else { usize::MAX });
    let named = groups.flat_map(|group| {
        let prefix = layout.prefix(group);
        context.objects.pods(&prefix[..prefix.len() - 1], context.namespace)
    });
    named.filter(|pod| pod.workload.as_ref().is_none_or(|workload| workload == layout.workload())).collect()
}

/// Whether a status shows that KubeBlocks has yet to bring the present spec to a workload's pods.
pub(in crate::plan) fn is_behind(context: &Context, component: &str, workload: &str) -> bool {
    let handed = || context.objects.handed(&context.cluster.meta.name, component, context.namespace);
    !context.memory.is_settled(component)
        && (context.cluster.is_behind
            || context.objects.instance_set(workload, context.namespace).is_some_and(|set| set.is_behind)
            || handed().iter().any(|handed| handed.is_behind))
}

/// A workload's pods, if they are not the `expected` ones.
///
/// Only its InstanceSet can show that a pod is missing, since a list of Pods may be partial. Even then a pod
/// that is not `wanted` counts while it may have a claim: it can be back at any time, and take the claim along.
pub(in crate::plan) fn pods(
    context: &Context,
    spec: &WorkloadSpec,
    held: &Assignment,
    expected: &Layout,
    wanted: &Layout,
) -> Option<Layout> {
    let workload = expected.workload();
    let set = context.objects.instance_set(workload, context.namespace);
    let listed = set.and_then(|set| set.pods.as_deref());
    let supplied = supplied(context, expected);
    if set.is_none() && supplied.is_empty() {
        return None;
    }
    context.budget.observe(supplied.len() + listed.map_or(0, <[_]>::len));
    let leaving: IndexSet<&str> =
        supplied.iter().filter(|pod| pod.is_being_deleted).map(|pod| &*pod.name).collect();
    let names = supplied.iter().map(|pod| &pod.name).chain(listed.into_iter().flatten()).map(String::as_str);
    let seen: Vec<&str> = names.filter(|name| !leaving.contains(name) || expected.contains(name)).collect();

    let told = set.and_then(|set| set.replicas).filter(|replicas| *replicas != expected.len());
    let mut pods = match told {
        Some(0) => expected.emptied(),
        Some(replicas) if listed.is_none() || replicas < expected.len() => {
            let mut spec = spec.clone();
            spec.shape.replicas = replicas;
            Layout::real(workload, &spec, held)
        }
        _ => expected.clone(),
    };
    // A pod that the InstanceSet was never told to have cannot be back.
    let possible = if told.is_some_and(|replicas| replicas > 0) {
        expected.shared_with(&pods)
    } else {
        expected.clone()
    };
    let has_claims =
        !spec.claims.is_empty() || spec.shape.templates.iter().any(|template| !template.claims.is_empty());
    if listed.is_some() {
        let unproven = has_claims && !context.knows_claims_of(workload);
        pods.keep(&if unproven { expected.without(wanted) } else { Layout::default() });
    }
    pods.add(seen);
    let missing = possible.without(wanted).without(&pods);
    for group in missing.groups() {
        for claim in claims(spec, &missing, group) {
            let existing = context.objects.claims_with_stem(claim.stem(), context.namespace);
            let ordinals = existing.iter().filter_map(|existing| claim.ordinal_of(&existing.name));
            let owners: Vec<_> = ordinals
                .filter(|ordinal| group.ordinals.contains(*ordinal))
                .map(|ordinal| missing.name(group, ordinal))
                .collect();
            pods.add(owners.iter().map(String::as_str));
        }
    }
    (!pods.has_same_pods(expected)).then_some(pods)
}

/// The sharding with room for all the shards that it really has.
pub(in crate::plan) fn with_every_shard<'c>(
    context: &Context,
    component: &'c Component,
    supplied: &[Shard],
) -> Cow<'c, Component> {
    let Some(sharding) = component.sharding.as_ref().filter(|_| !context.memory.is_settled(&component.name))
    else {
        return Cow::Borrowed(component);
    };
    let is_there = |shard: &&Shard| !shard.is_being_deleted && !sharding.offline.contains(&shard.name);
    let count = supplied.iter().filter(is_there).count() as i64;
    let mut standing = Cow::Borrowed(component);
    if count > sharding.shards && sharding.templates.is_empty() {
        standing.to_mut().sharding.iter_mut().for_each(|sharding| sharding.shards = count);
    }
    standing
}
