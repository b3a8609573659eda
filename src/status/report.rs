//! The answer of `status`, as every front end gives it.

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::{Map, Value};

use crate::diagnostic::Diagnostic;

/// Where the input's Clusters and requests stand.
#[derive(Clone, Debug, Default, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Status {
    /// The version of this format.
    pub version: u32,
    /// Whether every status could be worked out. A failed Cluster or request is still an answer.
    pub ok: bool,
    /// What could not be worked out, and why.
    pub diagnostics: Vec<Diagnostic>,
    /// One for each Cluster, in order.
    pub clusters: Vec<ClusterStatus>,
    /// One for each request, in order.
    pub requests: Vec<RequestStatus>,
}

/// A Cluster's status after one pass of the operator.
#[derive(Clone, Debug, Default, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ClusterStatus {
    /// Its name.
    pub name: String,
    /// Its namespace, if the input gives one.
    #[cfg_attr(feature = "wasm", tsify(type = "string | null"))]
    pub namespace: Option<String>,
    /// Its phase; empty if it has none yet.
    pub phase: String,
    /// Its phase before the pass.
    pub stored_phase: String,
    /// Its components, by name.
    #[cfg_attr(feature = "wasm", tsify(type = "Record<string, PartStatus>"))]
    pub components: IndexMap<String, PartStatus>,
    /// Its shardings, by name.
    #[cfg_attr(feature = "wasm", tsify(type = "Record<string, PartStatus>"))]
    pub shardings: IndexMap<String, PartStatus>,
    /// Its conditions in stored order, those that the pass leaves alone included.
    pub conditions: Vec<Condition>,
    /// Each condition's message, by type.
    #[cfg_attr(feature = "wasm", tsify(type = "Record<string, string>"))]
    pub condition_messages: Map<String, Value>,
    /// The generation of its spec that the operator has acted on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observed_generation: Option<i64>,
    /// In the older API, the generation of its ClusterDefinition at that time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cluster_def_generation: Option<i64>,
}

/// The status of a component or sharding.
#[derive(Clone, Debug, Default, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct PartStatus {
    /// Its phase; empty if it has none yet.
    pub phase: String,
    /// In the older API, whether its pods are ready.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pods_ready: Option<bool>,
    /// The generation of the Cluster that it has acted on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observed_generation: Option<i64>,
}

/// A condition of a Cluster.
#[derive(Clone, Debug, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Condition {
    /// What it is about, such as `Ready`.
    #[serde(rename = "type")]
    pub kind: String,
    /// `True`, `False` or `Unknown`.
    pub status: String,
    /// Why, in one word.
    pub reason: String,
}

/// Where a request's progress comes from.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Basis {
    /// Its stored status, unchanged.
    #[default]
    Stored,
    /// The pods and shards that its plan names.
    Plan,
    /// The age of pods, as KubeBlocks 0.7 judges them.
    PodAge,
}

/// A request's status after one pass of the operator.
#[derive(Clone, Debug, Default, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RequestStatus {
    /// Its name.
    pub name: String,
    /// Its namespace, if the input gives one.
    #[cfg_attr(feature = "wasm", tsify(type = "string | null"))]
    pub namespace: Option<String>,
    /// The Cluster that it names.
    pub cluster: String,
    /// Its `spec.type`.
    #[serde(rename = "type")]
    pub kind: String,
    /// Its phase; empty if it has none yet.
    pub phase: String,
    /// Its phase before the pass.
    pub stored_phase: String,
    /// `<completed>/<expected>`, or `-/-` before it starts.
    pub progress: String,
    /// Where that comes from.
    pub basis: Basis,
    /// The components and shardings that it works on.
    pub components: Vec<RequestComponent>,
    /// How soon time alone may change the answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recheck_after_seconds: Option<i64>,
}

/// A request's progress in one component or sharding.
#[derive(Clone, Debug, Default, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RequestComponent {
    /// Its name.
    pub name: String,
    /// The phase that the Cluster gives it.
    pub phase: String,
    /// What it is waiting for, if that is no pod.
    pub message: String,
    /// Since when it has been `Failed` or `Abnormal`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_failed_time: Option<String>,
    /// Each pod or shard.
    pub progress_details: Vec<crate::progress::Detail>,
}
