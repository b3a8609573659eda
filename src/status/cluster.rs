//! One pass of the operator over a Cluster's status, for each API version.

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use super::{ClusterStatus, Condition, PartStatus, aggregate_legacy_phase, aggregate_phase, sharding_phase};
use crate::api::{annotation, condition, items, keys, label};
use crate::derived::{Catalog, Lifecycle, components, name_of, namespace_of, text};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic};

/// On a Component or workload: the generation of the Cluster that it was made from.
pub(super) const GENERATION: &str = "kubeblocks.io/generation";

type Parts = IndexMap<String, PartStatus>;

impl ClusterStatus {
    /// The status as it is stored.
    pub(super) fn stored(cluster: &Value) -> Self {
        let status = &cluster["status"];
        let mut stored = Self {
            name: name_of(cluster).to_owned(),
            namespace: namespace_of(cluster).map(str::to_owned),
            phase: text(&status["phase"]).to_owned(),
            stored_phase: text(&status["phase"]).to_owned(),
            components: read_parts(&status["components"]),
            shardings: read_parts(&status["shardings"]),
            observed_generation: status["observedGeneration"].as_i64(),
            cluster_def_generation: status["clusterDefGeneration"].as_i64(),
            ..Self::default()
        };
        for condition in items(&status["conditions"]) {
            let [kind, state, reason, message] =
                ["type", "status", "reason", "message"].map(|key| text(&condition[key]).to_owned());
            stored.condition_messages.insert(kind.clone(), message.into());
            stored.conditions.push(Condition { kind, status: state, reason });
        }
        stored
    }

    fn set_condition(&mut self, kind: &str, holds: bool, reason: &str, message: String) {
        let status = if holds { "True" } else { "False" }.to_owned();
        let condition = Condition { kind: kind.to_owned(), status, reason: reason.to_owned() };
        match self.conditions.iter_mut().find(|stored| stored.kind == kind) {
            Some(stored) => *stored = condition,
            None => self.conditions.push(condition),
        }
        self.condition_messages.insert(kind.to_owned(), message.into());
    }

    fn set_ready(&mut self) {
        self.set_condition("Ready", true, "ClusterReady", "the Cluster is running".into());
    }

    fn parts(&self) -> impl Iterator<Item = (&String, &PartStatus)> {
        self.components.iter().chain(&self.shardings)
    }

    fn phases(&self) -> Vec<&str> {
        self.parts().map(|(_, part)| part.phase.as_str()).collect()
    }

    /// The names of the parts that match, sorted and joined; `None` if there are none.
    fn names_where(&self, matches: fn(&PartStatus) -> bool) -> Option<String> {
        let names: Vec<&str> =
            self.parts().filter(|(_, part)| matches(part)).map(|(name, _)| &**name).collect();
        (!names.is_empty()).then(|| names.join(", "))
    }

    /// The pass of KubeBlocks 0.7.
    pub(super) fn pass_legacy(&mut self, cluster: &Value, catalog: &Catalog) -> Option<Diagnostic> {
        let lifecycle = Lifecycle::of(cluster);
        if lifecycle.is_updating {
            self.observed_generation = cluster["metadata"]["generation"].as_i64();
            let Some(definition) = catalog.cluster_definition(cluster) else {
                let message = format!("`clusterDefGeneration` of {} is shown as stored", quoted(&self.name));
                return Some(Diagnostic::new(Code::UNCHECKED, message, "Supply its ClusterDefinition."));
            };
            self.cluster_def_generation = definition["metadata"]["generation"].as_i64();
        } else if lifecycle.is_deleting {
            let message =
                format!("Cluster {} is being deleted, so its status is no longer kept", quoted(&self.name));
            let help = "The stored status is shown. Wait until the Cluster is gone.";
            let fault = Diagnostic::new(Code::CLUSTER_BEING_DELETED, message, help);
            return Some(fault.at(None, "metadata.deletionTimestamp"));
        } else if !self.components.is_empty() {
            let specified: IndexSet<&str> =
                components(cluster).iter().map(|spec| text(&spec["name"])).collect();
            self.components.retain(|name, _| specified.contains(name.as_str()));
            self.shardings.clear();
            self.aggregate_legacy();
        }
        None
    }

    fn aggregate_legacy(&mut self) {
        match self.names_where(|part| part.pods_ready != Some(true)) {
            None => {
                self.set_condition("ReplicasReady", true, "AllReplicasReady", "every pod is ready".into())
            }
            Some(names) => {
                let message = format!("pods are not ready in: {names}");
                self.set_condition("ReplicasReady", false, "ReplicasNotReady", message);
            }
        }
        if let Some(names) =
            self.names_where(|part| part.pods_ready != Some(true) || is_unhealthy(&part.phase))
        {
            self.set_condition("Ready", false, "ComponentsNotReady", format!("not ready: {names}"));
        }
        let phase = aggregate_legacy_phase(&self.phases());
        if phase == "Running" && self.phase != phase {
            self.set_ready();
        }
        self.phase = phase.to_owned();
    }

    /// The pass of KubeBlocks 1.x. With `has_all_components`, one that is not in the catalog does not exist.
    pub(super) fn pass(
        &mut self,
        cluster: &Value,
        catalog: &Catalog,
        has_all_components: bool,
    ) -> Option<Diagnostic> {
        let objects = component_objects(cluster, catalog);
        self.take_component_phases(&objects);
        self.parts().next()?;
        if let Some(phase) = aggregate_phase(&self.phases()) {
            self.phase = phase.to_owned();
        }
        self.observed_generation = self.parts().map(|(_, part)| part.observed_generation.unwrap_or(0)).min();
        if self.phase == "Running" {
            self.set_ready();
        } else if let Some(names) = self.names_where(|part| part.phase == "Failed") {
            self.set_condition("Ready", false, "ComponentsNotReady", format!("failed: {names}"));
        }
        if objects.is_empty() && !has_all_components {
            let message = format!("the `Available` condition of {} was not worked out", quoted(&self.name));
            return Some(Diagnostic::new(Code::UNCHECKED, message, "Supply its Components."));
        }
        self.set_available(&objects);
        None
    }

    /// Component objects are what the Cluster's status is copied from, so they are the newer word.
    fn take_component_phases(&mut self, objects: &[&Value]) {
        let phase = |object: &Value| !text(&object["status"]["phase"]).is_empty();
        let generation = |object: &Value| annotation(object, GENERATION)?.parse::<i64>().ok();
        let mut shards = IndexMap::<String, Vec<&Value>>::new();
        for object in objects {
            if let Some(sharding) = label(object, keys::SHARDING_NAME) {
                shards.entry(sharding.to_owned()).or_default().push(object);
                continue;
            }
            let by_name = name_of(object).strip_prefix(&self.name).and_then(|rest| rest.strip_prefix('-'));
            if let Some(name) = label(object, keys::COMPONENT_NAME).or(by_name).filter(|_| phase(object)) {
                let part = self.components.entry(name.to_owned()).or_default();
                part.phase = text(&object["status"]["phase"]).to_owned();
                part.observed_generation = generation(object).or(part.observed_generation);
            }
        }
        for (name, shards) in shards.iter().filter(|(_, shards)| shards.iter().any(|shard| phase(shard))) {
            let phases: Vec<&str> = shards.iter().map(|shard| text(&shard["status"]["phase"])).collect();
            let part = self.shardings.entry(name.to_owned()).or_default();
            part.phase = sharding_phase(&phases).to_owned();
            let lowest = shards.iter().filter_map(|shard| generation(shard)).min();
            part.observed_generation = lowest.or(part.observed_generation);
        }
        self.components.sort_by_cached_key(|name, _| name.clone());
        self.shardings.sort_by_cached_key(|name, _| name.clone());
    }

    fn set_available(&mut self, objects: &[&Value]) {
        let is_available = |object: &Value| {
            condition(&object["status"], "Available").is_some_and(|found| found["status"] == "True")
        };
        let lacking: Vec<&str> =
            objects.iter().filter(|object| !is_available(object)).map(|object| name_of(object)).collect();
        if objects.is_empty() {
            self.set_condition("Available", false, "Unavailable", "no Component exists".into());
        } else if lacking.is_empty() {
            self.set_condition("Available", true, "Available", "every Component is available".into());
        } else {
            self.set_condition(
                "Available",
                false,
                "Unavailable",
                format!("not available: {}", lacking.join(", ")),
            );
        }
    }
}

pub(super) fn is_unhealthy(phase: &str) -> bool {
    matches!(phase, "Failed" | "Abnormal")
}

/// The Components that carry the Cluster's label, and unlabelled ones named after its components.
fn component_objects<'v>(cluster: &Value, catalog: &Catalog<'v>) -> Vec<&'v Value> {
    let mut objects = catalog.of_cluster("Component", cluster);
    for spec in components(cluster) {
        let name = [name_of(cluster), "-", text(&spec["name"])].concat();
        let named = catalog.named("Component", &name, namespace_of(cluster));
        objects.extend(named.filter(|object| label(object, keys::INSTANCE).is_none()));
    }
    objects
}

fn read_parts(statuses: &Value) -> Parts {
    let mut parts = Parts::new();
    for (name, status) in statuses.as_object().into_iter().flatten() {
        let part = PartStatus {
            phase: text(&status["phase"]).to_owned(),
            pods_ready: status["podsReady"].as_bool(),
            observed_generation: status["observedGeneration"].as_i64(),
        };
        parts.insert(name.clone(), part);
    }
    parts.sort_by_cached_key(|name, _| name.clone());
    parts
}
