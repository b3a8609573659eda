//! What addons install beside definitions: the topologies of a ClusterDefinition, and engine versions.

use serde_json::Value;

use super::meta::{items, name_of, text};
use crate::diagnostic::wording::{did_you_mean, listed, quoted};
use crate::diagnostic::{Code, Diagnostic};

/// One way to put a Cluster together.
#[derive(Clone, Debug)]
pub(crate) struct Topology {
    pub name: String,
    pub is_default: bool,
    parts: Vec<Part>,
}

/// A component or sharding of a topology.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub name: String,
    pub is_sharding: bool,
    /// Whether it stands for any number of components whose names start with its own.
    pub is_template: bool,
    /// The name, prefix or pattern of its ComponentDefinition or ShardingDefinition.
    pub definition: Option<String>,
}

impl Topology {
    pub fn read_all(cluster_definition: &Value) -> Vec<Self> {
        let read = |topology: &Value| {
            let lists = [("components", "compDef", false), ("shardings", "shardingDef", true)];
            let parts = lists.into_iter().flat_map(|(list, key, is_sharding)| {
                items(&topology[list]).iter().map(move |part| Part {
                    name: text(&part["name"]).to_owned(),
                    is_sharding,
                    is_template: part["template"] == true,
                    definition: part[key].as_str().filter(|name| !name.is_empty()).map(str::to_owned),
                })
            });
            let name = text(&topology["name"]).to_owned();
            Self { name, is_default: topology["default"] == true, parts: parts.collect() }
        };
        items(&cluster_definition["spec"]["topologies"]).iter().map(read).collect()
    }

    /// The topology of that name, or without one the default topology.
    pub fn choose<'t>(all: &'t [Topology], name: Option<&str>) -> Option<&'t Topology> {
        all.iter().find(|topology| name.map_or(topology.is_default, |name| name == topology.name))
    }

    /// The part that a component or sharding of that name is.
    pub fn part(&self, name: &str, is_sharding: bool) -> Option<&Part> {
        let covers = |part: &&Part| part.name == name || (part.is_template && name.starts_with(&part.name));
        self.parts.iter().filter(|part| part.is_sharding == is_sharding).find(covers)
    }

    /// The fault of a component or sharding that is no part of it.
    pub fn lacks(&self, name: &str, is_sharding: bool) -> Diagnostic {
        let known: Vec<_> = self
            .parts
            .iter()
            .filter(|part| part.is_sharding == is_sharding)
            .map(|part| &*part.name)
            .collect();
        let noun = if is_sharding { "sharding" } else { "component" };
        let message = format!("topology {} has no {noun} {}", quoted(&self.name), quoted(name));
        Diagnostic::new(
            Code::NOT_IN_TOPOLOGY,
            message,
            format!("{}Its {noun}s are: {}.", did_you_mean(name, &known), listed(&known)),
        )
    }

    /// The fault of asking a ClusterDefinition for a topology, or its default one, that is not among `all`.
    pub fn unknown(cluster_definition: &str, name: Option<&str>, all: &[Topology]) -> Diagnostic {
        let known: Vec<_> = all.iter().map(|topology| &*topology.name).collect();
        let lacks =
            name.map_or_else(|| "default topology".to_owned(), |name| format!("topology {}", quoted(name)));
        let message = format!("ClusterDefinition {} has no {lacks}", quoted(cluster_definition));
        let help = format!(
            "{}Set `topology` to one of: {}.",
            did_you_mean(name.unwrap_or_default(), &known),
            listed(&known)
        );
        Diagnostic::new(Code::UNKNOWN_TOPOLOGY, message, help)
    }
}

/// An engine version that a ComponentVersion offers to some definitions.
#[derive(Clone, Debug)]
pub(crate) struct EngineVersion {
    pub version: String,
    /// The names, prefixes or patterns of those definitions.
    pub definitions: Vec<String>,
    /// The image of each container; null if it was not supplied.
    pub images: Value,
}

impl EngineVersion {
    pub fn read_all(component_version: &Value) -> Vec<Self> {
        /// More than any addon has, and a bound on the search for each release's rules.
        const MOST: usize = 1_000;
        let spec = &component_version["spec"];
        let read = |release: &Value| {
            let rules = items(&spec["compatibilityRules"]).iter().take(MOST);
            let rules = rules.filter(|rule| {
                items(&rule["releases"]).iter().take(MOST).any(|name| *name == release["name"])
            });
            Self {
                version: text(&release["serviceVersion"]).to_owned(),
                definitions: rules
                    .flat_map(|rule| items(&rule["compDefs"]))
                    .take(MOST)
                    .map(|name| text(name).to_owned())
                    .collect(),
                images: release["images"].clone(),
            }
        };
        items(&spec["releases"]).iter().take(MOST).map(read).collect()
    }
}

/// A StorageClass.
#[derive(Clone, Debug)]
pub(crate) struct StorageClass {
    pub name: String,
    pub can_expand: bool,
    pub is_default: bool,
}

impl StorageClass {
    pub fn read(object: &Value) -> Self {
        Self {
            name: name_of(object).to_owned(),
            can_expand: object["allowVolumeExpansion"] == true,
            is_default: super::annotation(object, super::keys::DEFAULT_CLASS) == Some("true"),
        }
    }
}
