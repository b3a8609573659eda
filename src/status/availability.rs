//! What KubeBlocks 0.7 reads from pods and their workloads.

use jiff::Timestamp;
use serde_json::Value;

use super::cluster::GENERATION;
use crate::api::object::{later, time};
use crate::api::{annotation, condition, is_being_deleted, keys, label};
use crate::derived::{Catalog, is_observed, name_of, namespace_of, text};

/// A `workloadType` of a ClusterDefinition.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum WorkloadType {
    /// `Consensus` or `Replication`.
    WithRoles,
    Stateful,
    Stateless,
}

impl WorkloadType {
    pub(super) fn named(name: &str) -> Option<Self> {
        match name {
            "Consensus" | "Replication" => Some(Self::WithRoles),
            "Stateful" => Some(Self::Stateful),
            "Stateless" => Some(Self::Stateless),
            _ => None,
        }
    }

    pub(super) fn is_available(self, pod: &Value, min_ready_seconds: i64, now: Timestamp) -> bool {
        let Some(ready) = condition(&pod["status"], "Ready").filter(|ready| ready["status"] == "True") else {
            return false;
        };
        if self == Self::WithRoles {
            return !is_being_deleted(pod) && pod["metadata"]["labels"][keys::ROLE].is_string();
        }
        min_ready_seconds == 0
            || time(&ready["lastTransitionTime"]).is_some_and(|since| later(since, min_ready_seconds) < now)
    }
}

/// The objects of a kind that belong to one component.
pub(super) fn of_component<'v>(
    catalog: &Catalog<'v>,
    kind: &str,
    cluster: &Value,
    component: &str,
) -> Vec<&'v Value> {
    let mut objects = catalog.of_cluster(kind, cluster);
    objects.retain(|object| label(object, keys::COMPONENT_NAME) == Some(component));
    objects
}

/// A component's StatefulSet, Deployment or ReplicatedStateMachine.
pub(super) fn workload_object<'v>(
    catalog: &Catalog<'v>,
    kind: &str,
    cluster: &Value,
    component: &str,
) -> Option<&'v Value> {
    let name = [name_of(cluster), "-", component].concat();
    catalog
        .named(kind, &name, namespace_of(cluster))
        .or_else(|| of_component(catalog, kind, cluster, component).pop())
}

/// Whether the Cluster's spec has reached every pod of a component, as far as its workloads are supplied.
pub(super) fn has_latest_revision(catalog: &Catalog, cluster: &Value, component: &str) -> bool {
    let is_current = |machine: &Value| {
        let generation = |object: &Value| object["metadata"]["generation"].as_i64().unwrap_or(0);
        is_observed(machine)
            && machine["status"]["currentGeneration"].as_i64().unwrap_or(0) == generation(machine)
            && annotation(machine, GENERATION).and_then(|from| from.parse().ok()) == Some(generation(cluster))
    };
    let has_rolled_out = |set: &Value| {
        let latest = text(&set["status"]["updateRevision"]);
        let is_latest = |pod: &&Value| label(pod, "controller-revision-hash").unwrap_or_default() == latest;
        is_observed(set) && of_component(catalog, "Pod", cluster, component).iter().all(is_latest)
    };
    workload_object(catalog, "ReplicatedStateMachine", cluster, component).is_none_or(is_current)
        && workload_object(catalog, "StatefulSet", cluster, component).is_none_or(has_rolled_out)
}
