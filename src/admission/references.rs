//! Which definitions and Backups a Cluster or a request refers to, directly or through others.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::api::{Cluster, Definition, Kind, OpsRequest, items, text};

/// Names one object.
#[derive(Clone, Debug, Eq, Ord, PartialEq, PartialOrd)]
#[non_exhaustive]
pub struct Reference {
    /// Its kind.
    pub kind: Kind,
    /// Its namespace; empty for a definition.
    pub namespace: String,
    /// Its name. A Cluster may give a prefix or a pattern for a definition's; an empty one stands for all.
    pub name: String,
}

impl Reference {
    /// Names an object. The namespace is dropped for a definition.
    pub fn new(kind: Kind, namespace: &str, name: &str) -> Self {
        Self {
            kind,
            namespace: if kind.is_cluster_wide() { "" } else { namespace }.to_owned(),
            name: name.to_owned(),
        }
    }
}

/// The definitions and Backups that an object in `namespace` names.
pub fn references(object: &Value, namespace: &str) -> Vec<Reference> {
    let named = |kind, name: &Option<String>| Some(Reference::new(kind, "", name.as_deref()?));
    let given = |kind, name: &Value| Some(Reference::new(kind, "", name.as_str()?));
    let mut found = Vec::new();
    match Kind::of(object) {
        Some(Kind::Cluster) => {
            let spec = &object["spec"];
            found.extend(
                ["clusterDef", "clusterDefinitionRef"]
                    .iter()
                    .filter_map(|key| given(Kind::ClusterDefinition, &spec[key])),
            );
            for component in Cluster::read(object, None).components() {
                found.extend(named(Kind::ComponentDefinition, &component.definition));
                found.extend(overrides(component.written(object)));
                let sharding = component.sharding.as_ref();
                found.extend(
                    sharding.and_then(|sharding| named(Kind::ShardingDefinition, &sharding.definition)),
                );
            }
        }
        Some(Kind::ClusterDefinition) => {
            for topology in items(&object["spec"]["topologies"]) {
                let (components, shardings) = (items(&topology["components"]), items(&topology["shardings"]));
                found.extend(
                    components.iter().filter_map(|part| given(Kind::ComponentDefinition, &part["compDef"])),
                );
                found.extend(
                    shardings.iter().filter_map(|part| given(Kind::ShardingDefinition, &part["shardingDef"])),
                );
            }
        }
        // Any of them may list this definition.
        Some(Kind::ComponentDefinition) => found.push(Reference::new(Kind::ComponentVersion, "", "")),
        Some(Kind::ShardingDefinition) => {
            found.extend(named(Kind::ComponentDefinition, &Definition::read(object).component_definition));
        }
        Some(Kind::OpsRequest) => {
            let spec = &object["spec"];
            let upgrades = items(&spec["upgrade"]["components"]).iter();
            found.extend(
                upgrades
                    .filter_map(|part| given(Kind::ComponentDefinition, &part["componentDefinitionName"])),
            );
            let rebuilt = items(&spec["rebuildFrom"]).iter().map(|part| text(&part["backupName"]));
            found.extend(
                rebuilt
                    .filter(|name| !name.is_empty())
                    .map(|name| Reference::new(Kind::Backup, namespace, name)),
            );
            for backup in OpsRequest::read(object, None).entries.iter().filter_map(|entry| entry.backup()) {
                let namespace = backup.namespace.as_deref().unwrap_or(namespace);
                found.push(Reference::new(Kind::Backup, namespace, &backup.name));
            }
        }
        _ => {}
    }
    found
}

/// The definitions that the instance and shard templates of a component or sharding name.
fn overrides(part: &Value) -> impl Iterator<Item = Reference> {
    let shard_templates = items(&part["shardTemplates"]);
    let workloads = [part, &part["template"]].into_iter().chain(shard_templates);
    let templates = workloads.flat_map(|workload| items(&workload["instances"])).chain(shard_templates);
    let names = templates.filter_map(|template| template["compDef"].as_str());
    names.map(|name| Reference::new(Kind::ComponentDefinition, "", name))
}

/// Yields each reference once, for a caller that looks it up and passes what it finds to [`Self::follow`].
#[derive(Debug, Default)]
pub struct Gathering {
    wanted: Vec<Reference>,
    named: BTreeSet<Reference>,
    listed: BTreeSet<Kind>,
}

impl Gathering {
    /// Adds what an object in `namespace` refers to.
    pub fn follow(&mut self, object: &Value, namespace: &str) {
        self.wanted.extend(references(object, namespace));
    }

    /// Whether the caller has to list all of its kind for a reference that named nothing, since that
    /// may be a prefix or a pattern. If so, no further reference of the kind is yielded.
    pub fn widen(&mut self, missing: &Reference) -> bool {
        missing.kind.is_cluster_wide() && self.listed.insert(missing.kind)
    }

    /// All that it has yielded.
    pub fn into_named(self) -> BTreeSet<Reference> {
        self.named
    }
}

impl Iterator for Gathering {
    type Item = Reference;

    fn next(&mut self) -> Option<Reference> {
        std::iter::from_fn(|| self.wanted.pop())
            .find(|wanted| !self.listed.contains(&wanted.kind) && self.named.insert(wanted.clone()))
    }
}
