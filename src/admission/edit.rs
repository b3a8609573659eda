//! The review of a Cluster edit.

use serde_json::Value;

use super::state::{Surroundings, as_change, at_rest};
use super::verdict::Findings;
use super::{Reference, Review, State};
use crate::api::{
    Cluster, Component, Kind, OpsRequest, Ordinals, Phase, WorkloadSpec, restore_snapshot, write_shards,
};
use crate::diagnostic::Code;
use crate::plan::Counts;

/// Requests of these types make KubeBlocks change replicas in ways that podplan does not predict.
const RESIZING_TYPES: [&str; 3] = ["Stop", "Start", "RebuildInstance"];

/// Whether the write can add, remove or rename a pod. Stopping and starting do not count.
pub(super) fn changes_a_scale(review: &Review) -> bool {
    !review.old_object.is_null() && review.object["spec"] != review.old_object["spec"] && {
        let (old, new) = (Cluster::read(&review.old_object, None), Cluster::read(&review.object, None));
        !rescaled(&old, &new).is_empty()
    }
}

pub(super) fn examine(review: &Review, state: &dyn State) -> Findings {
    let (old, new) = (Cluster::read(&review.old_object, None), Cluster::read(&review.object, None));
    let subjects = [&review.old_object, &review.object];
    let surroundings = Surroundings::gather(state, &review.namespace, review.name(), &subjects);

    let asked: Vec<_> = surroundings
        .requests
        .iter()
        .map(|stored| Asked::by(stored, &review.old_object, &surroundings))
        .collect();
    let is_asked_for = |name: &&str| match (old.component(name), new.component(name)) {
        (Some(old), Some(new)) => has_same_naming(old, new) && asked.iter().any(|asked| asked.leads_to(new)),
        _ => false,
    };
    if rescaled(&old, &new).iter().all(is_asked_for) {
        return Findings::default();
    }

    let mut findings = Findings::from(surroundings.plan_now(&review.old_object, &review.object));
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

/// What a stored request has the operator write.
struct Asked {
    request: OpsRequest,
    /// The counts of its components once it is applied; empty if podplan refuses it.
    targets: Vec<(String, Counts)>,
}

impl Asked {
    fn by(stored: &Value, cluster: &Value, surroundings: &Surroundings) -> Self {
        let request = OpsRequest::read(stored, None);
        let mut base = at_rest(cluster);
        for snapshot in &request.snapshots {
            let name = &snapshot.component;
            restore_snapshot(&mut base, name, &stored["status"]["lastConfiguration"]["components"][name]);
            if let Some(shards) = snapshot.shards {
                write_shards(&mut base, name, shards);
            }
        }
        let components = surroundings.plan([base, as_change(stored)]).components;
        Self { request, targets: components.into_iter().map(|plan| (plan.name, plan.after)).collect() }
    }

    fn leads_to(&self, component: &Component) -> bool {
        let request = &self.request;
        if !request.is_scaling || request.entry(&component.name).is_none() {
            return false;
        }
        let counts = Counts::from(component);
        let is_rolling_back = request.cancel || request.phase == Some(Phase::Cancelling);
        let restores =
            |snapshot: &crate::api::Snapshot| Counts::from(&snapshot.restoring(component)) == counts;
        // Once such a request has started, denying its write would only block the queue.
        let is_unpredictable =
            self.targets.is_empty() && matches!(request.phase, Some(Phase::Creating | Phase::Running));
        is_unpredictable
            || self.targets.iter().any(|(name, target)| *name == component.name && *target == counts)
            || (is_rolling_back && request.snapshot(&component.name).is_some_and(restores))
    }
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
