//! The review of a Cluster edit.

use super::state::Surroundings;
use super::verdict::Examination;
use super::{Reference, Review, State};
use crate::api::{Cluster, Component, Kind, OpsRequest, Ordinals, Phase, WorkloadSpec};
use crate::diagnostic::Code;
use crate::plan::{Counts, derive_for};
use crate::{Options, Release};

/// Requests of these types make KubeBlocks change replicas in ways that podplan does not predict.
const RESIZING_TYPES: [&str; 3] = ["Stop", "Start", "RebuildInstance"];

/// Whether the write can add, remove or rename a pod. Stopping and starting do not count.
pub(super) fn changes_a_scale(review: &Review) -> bool {
    !review.old_object.is_null() && review.object["spec"] != review.old_object["spec"] && {
        let (old, new) = (Cluster::read(&review.old_object, None), Cluster::read(&review.object, None));
        !rescaled(&old, &new).is_empty()
    }
}

pub(super) fn examine(review: &Review, state: &dyn State, options: Options) -> Examination {
    let (old, new) = (Cluster::read(&review.old_object, None), Cluster::read(&review.object, None));
    let subjects = [&review.old_object, &review.object];
    let surroundings = Surroundings::gather(state, &review.namespace, review.name(), &subjects, options);

    let requests: Vec<_> =
        surroundings.requests.iter().map(|stored| OpsRequest::read(stored, None)).collect();
    let is_asked_for = |name: &&str| {
        new.component(name)
            .is_some_and(|written| requests.iter().any(|request| asks_for(request, &old, written)))
    };
    if rescaled(&old, &new).iter().all(is_asked_for) {
        return Examination::default();
    }

    let mut findings = Examination::from(surroundings.plan_now(&review.old_object, &review.object));
    // KubeBlocks waits for a Cluster's definitions.
    findings.excuse(|code| code == Code::DEFINITION_NOT_FOUND);
    let active = || old.queue.iter().flatten().filter(|entry| !entry.is_waiting);
    if active().any(|entry| RESIZING_TYPES.contains(&entry.request_type.as_str())) {
        findings.excuse(|_| true);
    }
    findings.grounds =
        active().map(|entry| Reference::new(Kind::OpsRequest, &review.namespace, &entry.name)).collect();
    findings
}

/// Whether carrying a stored request out, or rolling it back, writes this component. The request may
/// come from a cache, and so be any number of phases behind.
fn asks_for(request: &OpsRequest, cluster: &Cluster, written: &Component) -> bool {
    let (Some(entry), Some(present)) = (request.entry(&written.name), cluster.component(&written.name))
    else {
        return false;
    };
    let is_written = |component: &Component| Counts::from(component) == Counts::from(written);
    // Whichever release carries it out, the write is not the user's.
    let leads_there = |base: &Component| {
        Release::NEWEST
            .iter()
            .any(|release| derive_for(*release, cluster, base, entry).is_ok_and(|target| is_written(&target)))
    };
    let recorded = request.snapshot(&written.name).map(|snapshot| snapshot.restoring(present));
    let is_rolling_back = request.cancel || request.phase == Some(Phase::Cancelling);
    let may_take_snapshot = !matches!(request.phase, Some(Phase::Running | Phase::Cancelling));
    request.is_scaling
        && has_same_naming(present, written)
        && (recorded
            .is_some_and(|recorded| leads_there(&recorded) || (is_rolling_back && is_written(&recorded)))
            || (may_take_snapshot && leads_there(present)))
}

/// The components and shardings that are added, removed, or given other pods.
fn rescaled<'c>(old: &'c Cluster, new: &'c Cluster) -> Vec<&'c str> {
    let is_same = |old: &Component, new: &Component| {
        Counts::from(old) == Counts::from(new) && has_same_naming(old, new)
    };
    let changed =
        new.components().iter().filter(|new| !old.component(&new.name).is_some_and(|old| is_same(old, new)));
    let removed = old.components().iter().filter(|old| new.component(&old.name).is_none());
    changed.chain(removed).map(|component| component.name.as_str()).collect()
}

/// Whether two versions agree in all that decides pod names and that no request can change.
fn has_same_naming(old: &Component, new: &Component) -> bool {
    let has_same_shards = match (&old.sharding, &new.sharding) {
        (None, None) => true,
        (Some(before), Some(after)) => {
            // Laid over nothing, a shard template shows only what it overrides.
            let nothing = WorkloadSpec::default();
            before.offline == after.offline
                && before.templates.len() == after.templates.len()
                && before.templates.iter().zip(&after.templates).all(|(before, after)| {
                    let (old, new) = (before.overriding(&nothing), after.overriding(&nothing));
                    (&before.name, before.shards, &before.shard_ids)
                        == (&after.name, after.shards, &after.shard_ids)
                        && before.replicas == after.replicas
                        && template_sizes(&old).eq(template_sizes(&new))
                        && has_same_ordinals(&old, &new)
                })
        }
        _ => false,
    };
    has_same_shards && has_same_ordinals(&old.spec, &new.spec)
}

fn template_sizes(spec: &WorkloadSpec) -> impl Iterator<Item = (&str, i64)> {
    spec.shape.templates.iter().map(|template| (&*template.name, template.replicas))
}

fn has_same_ordinals(old: &WorkloadSpec, new: &WorkloadSpec) -> bool {
    let keeps = |name: &str, ordinals: &Ordinals| {
        new.shape.template(name).is_none_or(|new| new.ordinals == *ordinals)
    };
    (old.is_flat, &old.ordinals) == (new.is_flat, &new.ordinals)
        && old.shape.templates.iter().all(|template| keeps(&template.name, &template.ordinals))
}
