//! Every pod of a Cluster as runs of ordinals, so that its size follows the change and not the count.

use std::sync::Arc;

use serde::Serialize;

use super::{Counts, Fate};
use crate::api::Quantity;

/// A Cluster's pods.
#[derive(Clone, Debug, Default, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ClusterMap {
    /// The Cluster's name.
    pub cluster: String,
    /// Its namespace, if the input gives one.
    #[cfg_attr(feature = "wasm", tsify(type = "string | null"))]
    pub namespace: Option<String>,
    /// Its components, then its shardings.
    pub components: Vec<ComponentMap>,
}

/// The pods of a component or sharding.
#[derive(Clone, Debug, Default, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ComponentMap {
    /// Its name.
    pub name: String,
    /// Whether it stays, or an edit adds or removes it whole.
    pub fate: Fate,
    /// Its counts after the change; `shards` marks a sharding.
    pub counts: Counts,
    /// One for a component; a sharding's shards. Empty if its pods cannot be named.
    pub workloads: Vec<WorkloadMap>,
    /// The CPU that a pod requests after the change, unless its template says otherwise.
    #[cfg_attr(feature = "wasm", tsify(type = "string"))]
    pub cpu: Quantity,
    /// Its memory, likewise.
    #[cfg_attr(feature = "wasm", tsify(type = "string"))]
    pub memory: Quantity,
    /// Its claim templates, likewise.
    pub storage: Vec<Storage>,
    /// The shards that are listed offline after the change.
    pub offline_shards: Vec<String>,
    /// If pods restart, how many serve meanwhile. For a sharding, in the shard that fares worst.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub serving: Option<Serving>,
}

/// A claim template.
#[derive(Clone, Debug, Default, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Storage {
    /// Its name.
    pub name: String,
    /// Its size, if known.
    #[cfg_attr(feature = "wasm", tsify(type = "string | null"))]
    pub size: Option<Quantity>,
}

/// The pods that serve at each stage of a change.
#[derive(Clone, Debug, Default, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Serving {
    /// Before it.
    pub before: i64,
    /// While pods come and go.
    pub scaling: i64,
    /// During each wave of the rollout.
    pub waves: Vec<i64>,
    /// After it.
    pub after: i64,
}

/// The pods of a component, of a shard, or of several alike shards whose names are not known.
#[derive(Clone, Debug, Default, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct WorkloadMap {
    /// `<cluster>-<component>`, or the shard's name, which ends in `???` if it is not known.
    pub name: String,
    /// Whether the name is real.
    pub named: bool,
    /// How many shards this stands for; 1 if named.
    pub count: i64,
    /// The shard template; empty for the default set and for a component.
    pub shard_template: String,
    /// Whether it stays, comes or goes whole.
    pub fate: Fate,
    /// The default group, then the templates by name.
    pub groups: Vec<GroupMap>,
    /// What is known of single pods from Pods and statuses.
    pub observed: Vec<ObservedPod>,
}

/// The pods of one instance template.
#[derive(Clone, Debug, Default, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct GroupMap {
    /// The template; empty for the default group.
    #[cfg_attr(feature = "wasm", tsify(type = "string"))]
    pub template: Arc<str>,
    /// A pod's name is this followed by its ordinal.
    pub prefix: String,
    /// Its pods and offline names, by ordinal.
    pub runs: Vec<Run>,
    /// The claims that each pod has.
    pub disks: Vec<Disk>,
    /// Kept pods that the spec has and the input lacks, though it holds other Pods of this workload.
    pub missing: Vec<Run>,
}

/// Consecutive ordinals with one fate.
#[derive(Clone, Debug, Default, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Run {
    /// The lowest.
    pub first: i64,
    /// The highest.
    pub last: i64,
    /// What becomes of them.
    pub fate: Fate,
}

/// A claim that each pod of a group has.
#[derive(Clone, Debug, Default, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Disk {
    /// The claim template.
    pub name: String,
    /// A claim's name is this followed by its pod's ordinal.
    pub prefix: String,
    /// The template's size, if known.
    #[cfg_attr(feature = "wasm", tsify(type = "string | null"))]
    pub size: Option<Quantity>,
    /// The claims that have another size before the change. The first that holds an ordinal counts.
    pub existing: Vec<ExistingClaims>,
}

/// The claims of consecutive ordinals that have one size.
#[derive(Clone, Debug, Default, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ExistingClaims {
    /// The lowest ordinal.
    pub first: i64,
    /// The highest.
    pub last: i64,
    /// What each requests.
    #[cfg_attr(feature = "wasm", tsify(type = "string"))]
    pub size: Quantity,
}

/// A pod's role and readiness.
#[derive(Clone, Debug, Default, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ObservedPod {
    /// The pod.
    pub name: String,
    /// Its role, in lower case, if known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<String>,
    /// Whether that role leads.
    pub leader: bool,
    /// Whether it is ready, if known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ready: Option<bool>,
}
