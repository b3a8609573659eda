//! What a definition says of how its pods are made and updated.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::Value;

use super::meta::{items, text};

/// How the members of a group take turns in a rollout.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub(crate) enum MemberStrategy {
    #[default]
    Serial,
    Parallel,
    BestEffortParallel,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Behaviour {
    /// Whether pods come and go together; `None` if it does not say.
    pub is_parallel: Option<bool>,
    pub member_strategy: MemberStrategy,
    /// Whether pods are made anew for any change, and for a change of images.
    pub recreates_on_update: bool,
    pub recreates_on_upgrade: bool,
    pub has_switchover: bool,
    /// For a ShardingDefinition, whether an action runs before a shard is removed.
    pub has_shard_removal: bool,
    pub has_pre_terminate: bool,
    pub has_exporter: bool,
    /// Whether a variable comes from `serviceRefs`.
    pub reads_service_refs: bool,
    /// The configuration templates, and whether a change of each restarts the pods.
    pub configs: Vec<(String, bool)>,
    /// Whether it lists more containers than the engine's own.
    pub has_sidecars: bool,
    /// Whether it has lifecycle actions, for which KubeBlocks adds a container.
    pub has_agent: bool,
    /// Equal for two definitions whose pods differ in images at most; `None` without a `runtime`.
    pub pod_digest: Option<u64>,
    /// The images of its containers.
    pub images: Vec<String>,
}

impl Behaviour {
    /// Reads the spec of a definition or of an InstanceSet.
    pub fn read(spec: &Value) -> Self {
        let recreates = |key: &str| {
            spec[key].as_str().filter(|policy| !policy.is_empty()).map(|policy| policy == "ReCreate")
        };
        let (runtime, actions) = (&spec["runtime"], &spec["lifecycleActions"]);
        let containers = || items(&runtime["containers"]).iter().chain(items(&runtime["initContainers"]));
        let read_config =
            |config: &Value| (text(&config["name"]).to_owned(), config["restartOnFileChange"] == true);
        Self {
            is_parallel: spec["podManagementPolicy"].as_str().map(|policy| policy == "Parallel"),
            member_strategy: match spec["memberUpdateStrategy"].as_str().or(spec["updateStrategy"].as_str()) {
                Some("Parallel") => MemberStrategy::Parallel,
                Some("BestEffortParallel") => MemberStrategy::BestEffortParallel,
                _ => MemberStrategy::Serial,
            },
            recreates_on_update: recreates("podUpdatePolicy").unwrap_or(false),
            recreates_on_upgrade: recreates("podUpgradePolicy")
                .or(recreates("podUpdatePolicy"))
                .unwrap_or(false),
            has_switchover: actions["switchover"].is_object(),
            has_shard_removal: actions["shardRemove"].is_object(),
            has_pre_terminate: actions["preTerminate"].is_object(),
            has_exporter: spec["exporter"].is_object(),
            reads_service_refs: items(&spec["vars"])
                .iter()
                .any(|var| var["valueFrom"]["serviceRefVarRef"].is_object()),
            configs: items(&spec["configs"]).iter().map(read_config).collect(),
            has_sidecars: containers().count() != 1,
            has_agent: actions.is_object(),
            pod_digest: runtime.is_object().then(|| digest(spec)),
            images: containers().map(|container| text(&container["image"]).to_owned()).collect(),
        }
    }
}

fn digest(spec: &Value) -> u64 {
    fn feed(value: &Value, hasher: &mut DefaultHasher) {
        match value {
            Value::Array(items) => items.iter().for_each(|item| feed(item, hasher)),
            Value::Object(fields) => {
                let mut fields: Vec<_> = fields.iter().filter(|(key, _)| *key != "image").collect();
                fields.sort_by_cached_key(|(key, _)| (*key).clone());
                for (key, value) in fields {
                    key.hash(hasher);
                    feed(value, hasher);
                }
            }
            leaf => leaf.to_string().hash(hasher),
        }
    }
    let mut hasher = DefaultHasher::new();
    for key in ["runtime", "lifecycleActions", "vars", "configs", "scripts", "policyRules", "exporter"] {
        key.hash(&mut hasher);
        feed(&spec[key], &mut hasher);
    }
    hasher.finish()
}
