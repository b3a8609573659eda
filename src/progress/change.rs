//! What a started request does to each component, worked out again from its snapshot.

use std::sync::Arc;

use serde_json::Value;

use super::Workloads;
use super::applied::Mark;
pub(crate) use crate::api::keys::{RESTORED, RESTORING};
use crate::api::object::{condition, label, text};
use crate::api::{Cluster, Component, InstanceSet, OpsRequest, Phase, Shard, WorkloadSpec, keys};
use crate::diagnostic::wording::quoted;
use crate::instances::{Assignment, Layout, PodName, shard_sets};
use crate::plan::{MAX_LISTED_PODS, derive};

/// How the message of the `HorizontalScaling` condition starts when podplan took the snapshot. It is
/// written with the snapshot and read back, so it must never change.
pub(crate) const OWN_SNAPSHOT: &str = "podplan is scaling Cluster";

/// One entry of a request.
#[derive(Debug)]
pub(crate) struct ComponentChange {
    /// The component at the snapshot.
    pub from: Component,
    /// The component as the request leaves it.
    pub to: Component,
    /// The component as it is, unless it has left the Cluster.
    pub present: Option<Component>,
    /// Whether its counts wait for a restore.
    pub restores: bool,
    /// Whether its counts have been written.
    pub is_applied: bool,
    sets_shards: bool,
}

/// The same for one workload: a component, or one shard.
pub(crate) struct WorkloadChange {
    /// The name of its InstanceSet.
    pub name: String,
    /// The component, or `<sharding>-<id>`.
    pub component: String,
    pub from: WorkloadSpec,
    pub to: WorkloadSpec,
    pub present: Option<WorkloadSpec>,
}

/// The request's entries, in its order.
///
/// # Errors
/// An entry has no snapshot, as when the list was replaced after the start.
pub(crate) fn changes(
    object: &Value,
    request: &OpsRequest,
    cluster: &Cluster,
    mark: Option<&Mark>,
) -> Result<Vec<ComponentChange>, String> {
    if request.entries.is_empty() {
        return Err("`spec.horizontalScaling` is empty".to_owned());
    }
    let mut changes = Vec::new();
    for entry in &request.entries {
        let sets_shards = entry.shards.is_some();
        let snapshot = request
            .snapshot(&entry.component)
            .filter(|snapshot| if sets_shards { snapshot.shards.is_some() } else { snapshot.shape.is_some() })
            .ok_or_else(|| {
                format!("`status.lastConfiguration` has no record of {}", quoted(&entry.component))
            })?;
        let present = cluster.component(&entry.component).cloned();
        let gone = || Component {
            name: entry.component.clone(),
            sharding: sets_shards.then(Default::default),
            ..Component::default()
        };
        let from = snapshot.restoring(&present.clone().unwrap_or_else(gone));
        let to = derive(cluster, &from, entry).map_err(|fault| fault.message)?;
        let restores = entry.backup().is_some();
        changes.push(ComponentChange { from, to, present, restores, is_applied: false, sets_shards });
    }
    find_applied(&mut changes, object, request.phase, mark);
    Ok(changes)
}

/// Whether it was podplan that took the request's snapshot.
pub(crate) fn has_own_snapshot(request: &Value) -> bool {
    text(&condition(request, "HorizontalScaling")["message"]).starts_with(OWN_SNAPSHOT)
}

/// podplan's writes leave a mark. KubeBlocks' leave none, so only for a request whose snapshot it took
/// do counts that are at the goal count as written.
fn find_applied(changes: &mut [ComponentChange], object: &Value, phase: Option<Phase>, mark: Option<&Mark>) {
    let is_foreign = !has_own_snapshot(object);
    let is_past_creating = !matches!(phase, None | Some(Phase::Pending | Phase::Creating));
    let at_once = || changes.iter().filter(|change| !change.restores);
    let was_written = is_past_creating
        || (is_foreign
            && at_once().all(ComponentChange::is_at_goal)
            && !at_once().all(ComponentChange::is_at_start));
    for change in changes {
        change.is_applied = match mark {
            Some(mark) if mark.has(change.name()) => true,
            Some(mark) if mark.is_rolled_back() => false,
            _ if change.restores => {
                object["status"]["components"][change.name()]["message"] == RESTORED
                    || (is_foreign && is_past_creating && change.is_at_goal() && !change.is_at_start())
            }
            _ => was_written,
        };
    }
}

impl ComponentChange {
    pub fn name(&self) -> &str {
        &self.from.name
    }

    /// The shard counts before and after, if it is those that change.
    pub fn shard_counts(&self) -> Option<(i64, i64)> {
        self.from.shards().zip(self.to.shards()).filter(|_| self.sets_shards)
    }

    pub fn is_at_start(&self) -> bool {
        self.has_counts_of(&self.from)
    }

    pub fn is_at_goal(&self) -> bool {
        self.has_counts_of(&self.to)
    }

    /// Compares only what a request writes. The rest of a template is others' to edit.
    fn has_counts_of(&self, other: &Component) -> bool {
        let Some(present) = &self.present else { return false };
        if self.sets_shards {
            return present.shards() == other.shards();
        }
        let (ours, theirs) = (&present.spec.shape, &other.spec.shape);
        ours.replicas == theirs.replicas
            && ours.offline == theirs.offline
            && ours.templates.len() == theirs.templates.len()
            && ours
                .templates
                .iter()
                .zip(&theirs.templates)
                .all(|(one, other)| one.name == other.name && one.replicas == other.replicas)
    }

    pub fn is_stopped(&self) -> bool {
        self.present.as_ref().is_some_and(|present| present.is_stopped)
    }

    /// The workloads whose pods it changes.
    pub fn workloads(&self, cluster: &Cluster, found: &dyn Workloads) -> Vec<WorkloadChange> {
        let workload = |name: String, effective: &dyn Fn(&WorkloadSpec) -> WorkloadSpec| WorkloadChange {
            component: name.get(cluster.meta.name.len() + 1..).unwrap_or_default().to_owned(),
            name,
            from: effective(&self.from.spec),
            to: effective(&self.to.spec),
            present: self.present.as_ref().map(|present| effective(&present.spec)),
        };
        let Some(sharding) = &self.to.sharding else {
            return vec![workload(cluster.workload_name(self.name()), &WorkloadSpec::clone)];
        };
        if self.sets_shards {
            return Vec::new();
        }
        let shards: Vec<Shard> =
            shards_of(found, self.name()).iter().map(|shard| Shard::read(shard)).collect();
        let mut workloads = Vec::new();
        for set in shard_sets(&self.to, &shards) {
            let template = sharding.templates.iter().find(|template| template.name == set.template);
            let effective = |spec: &WorkloadSpec| {
                template.map_or_else(|| spec.clone(), |template| template.overriding(spec))
            };
            workloads.extend(set.named.into_iter().map(|name| workload(name, &effective)));
        }
        workloads
    }

    /// For a component whose counts are not written yet: its pods once they are, and the new ones.
    pub fn new_pods(
        &self,
        cluster: &Cluster,
        found: &dyn Workloads,
    ) -> Result<(Layout, Vec<PodName>), String> {
        let name = cluster.workload_name(self.name());
        let assigned = self.to.spec.is_flat.then(|| assignment(found.instance_set(&name).as_deref()));
        let assigned = assigned.unwrap_or_default();
        let [before, after] =
            [&self.from, &self.to].map(|component| Layout::real(&name, &component.spec, &assigned));
        let new = listed_pods(&after.without(&before), 0)?;
        Ok((after, new))
    }
}

/// The Components that are a sharding's shards.
pub(crate) fn shards_of(found: &dyn Workloads, sharding: &str) -> Vec<Arc<Value>> {
    let mut shards = found.components();
    shards.retain(|shard| label(shard, keys::SHARDING_NAME) == sharding);
    shards
}

/// The flat ordinals that an InstanceSet has given out.
pub(crate) fn assignment(instance_set: Option<&Value>) -> Assignment {
    instance_set.map(|found| Assignment::from(&InstanceSet::read(found))).unwrap_or_default()
}

/// Every pod of a layout, unless with those listed `already` they pass the limit.
pub(super) fn listed_pods(layout: &Layout, already: usize) -> Result<Vec<PodName>, String> {
    if layout.len().saturating_add(already as i64) > MAX_LISTED_PODS {
        return Err(format!("more pods change than the limit of {MAX_LISTED_PODS}"));
    }
    Ok(layout.pods().collect())
}
