//! The answer, as every front end gives it.

use std::sync::Arc;

use serde::Serialize;

use super::map::ClusterMap;
use crate::api::{Component, Quantity};
use crate::diagnostic::{Code, Diagnostic, Source};

/// The plan of every change in the input.
#[derive(Clone, Debug, Default, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Report {
    /// The version of this format.
    pub version: u32,
    /// Whether the input could be read and every change is accepted.
    pub ok: bool,
    /// What belongs to no change.
    pub diagnostics: Vec<Diagnostic>,
    /// One for each change, in order.
    pub plans: Vec<Plan>,
    /// With `podMap`, every Cluster before any change.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub present: Option<Vec<ClusterMap>>,
}

impl Report {
    /// The version of the format that this release writes.
    pub const VERSION: u32 = 1;

    /// Every diagnostic: the report's own, then each plan's.
    pub fn all_diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().chain(self.plans.iter().flat_map(|plan| &plan.diagnostics))
    }
}

/// How a change was asked for.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ChangeKind {
    /// A HorizontalScaling request.
    #[default]
    Request,
    /// A later version of the Cluster.
    Edit,
    /// The cancelling of a request that is under way.
    Rollback,
}

/// What one change does.
#[derive(Clone, Debug, Default, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Plan {
    /// The Cluster's name.
    pub cluster: String,
    /// Its namespace, if the input gives one.
    #[cfg_attr(feature = "wasm", tsify(type = "string | null"))]
    pub namespace: Option<String>,
    /// The request's name; null for an edit.
    #[cfg_attr(feature = "wasm", tsify(type = "string | null"))]
    pub request: Option<String>,
    /// How the change was asked for.
    pub kind: ChangeKind,
    /// Whether it is accepted, and no hazard of it is denied.
    pub ok: bool,
    /// The requests under way that it aborts, in queue order.
    pub aborts: Vec<String>,
    /// Errors, the deciding one first, then warnings, then notes.
    pub diagnostics: Vec<Diagnostic>,
    /// The denied codes that could not be judged for lack of input; empty if `unchecked` is allowed.
    #[cfg_attr(feature = "wasm", tsify(type = "string[]"))]
    #[cfg_attr(feature = "schema", schemars(with = "Vec<String>"))]
    pub unjudged: Vec<Code>,
    /// A request's components in its order, or those that an edit changes; empty if refused.
    pub components: Vec<ComponentPlan>,
    /// The sum over `components`.
    pub totals: Totals,
    /// Where the change stands in the input.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
    /// Where the Cluster that was taken as the present state stands.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cluster_source: Option<Source>,
    /// With `podMap`, every pod of the Cluster and what becomes of it; absent if refused.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub map: Option<ClusterMap>,
    /// With `podMap`, the same change as a merge patch of the Cluster, in YAML; absent if refused.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub patch: Option<String>,
    /// The index of the change among the input's documents.
    #[serde(skip)]
    pub document: Option<usize>,
}

/// What becomes of a component, a shard or a run of pods.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Fate {
    /// It is there before and after.
    #[default]
    Kept,
    /// It is new.
    Created,
    /// It goes.
    Deleted,
    /// A pod name that is offline before and after.
    Offline,
}

/// What a change does to one component or sharding.
#[derive(Clone, Debug, Default, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ComponentPlan {
    /// Its name.
    pub name: String,
    /// Whether it stays, or an edit adds or removes it whole.
    pub fate: Fate,
    /// Its counts before.
    pub before: Counts,
    /// Its counts after.
    pub after: Counts,
    /// The pods that come, by template, ordinal and name. Shards without a known name are left out.
    pub create: Vec<PodChange>,
    /// The pods that go, likewise.
    pub delete: Vec<PodChange>,
    /// For a sharding, the shards that come and go.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard_changes: Option<ShardChanges>,
    /// The claims of the pods in `create` and `delete`.
    pub volumes: Volumes,
    /// Everything counted, shards without a known name included.
    pub totals: Totals,
}

/// The fields of a component that a scale changes.
#[derive(Clone, Debug, Default, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Counts {
    /// All replicas; for a sharding, those of each shard.
    pub replicas: i64,
    /// The instance templates, in the Cluster's order.
    pub instances: Vec<TemplateCount>,
    /// The pod names that are skipped, in the Cluster's order.
    #[cfg_attr(feature = "wasm", tsify(type = "string[]"))]
    pub offline_instances: Arc<[Arc<str>]>,
    /// For a sharding, its shards.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shards: Option<i64>,
}

impl From<&Component> for Counts {
    fn from(component: &Component) -> Self {
        let shape = &component.spec.shape;
        let templates = shape.templates.iter();
        Self {
            replicas: shape.replicas,
            instances: templates
                .map(|template| TemplateCount { name: template.name.clone(), replicas: template.replicas })
                .collect(),
            offline_instances: shape.offline.clone(),
            shards: component.shards(),
        }
    }
}

/// An instance template's size.
#[derive(Clone, Debug, Default, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct TemplateCount {
    /// The template.
    #[cfg_attr(feature = "wasm", tsify(type = "string"))]
    pub name: Arc<str>,
    /// Its replicas.
    pub replicas: i64,
}

/// A pod that comes or goes.
#[derive(Clone, Debug, Default, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct PodChange {
    /// The pod.
    pub name: String,
    /// Its instance template; empty for the default one.
    #[cfg_attr(feature = "wasm", tsify(type = "string"))]
    pub template: Arc<str>,
    /// The number that its name ends in.
    pub ordinal: i64,
    /// Why, as a code.
    pub reason: Reason,
    /// Why, in words.
    #[cfg_attr(feature = "wasm", tsify(type = "string"))]
    pub why: &'static str,
    /// The role that it holds, if known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<String>,
}

/// Why a pod comes or goes.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Reason {
    /// Its group grows, and this is the lowest free ordinal.
    #[default]
    LowestFreeOrdinal,
    /// It takes the place of a pod that goes offline or loses its ordinal.
    Replacement,
    /// Its name leaves the offline list.
    BroughtOnline,
    /// Its template is new.
    NewTemplate,
    /// Its component is new.
    NewComponent,
    /// Its component is started.
    Started,
    /// Its group shrinks, and this is the highest ordinal.
    HighestOrdinal,
    /// Its name joins the offline list.
    TakenOffline,
    /// A lower ordinal is free again and takes its place.
    Displaced,
    /// The ordinals or the naming of its group change.
    Renumbered,
    /// Its template is removed.
    TemplateRemoved,
    /// Its shard is removed.
    ShardRemoved,
    /// Its component is removed.
    ComponentRemoved,
    /// Its component is stopped.
    Stopped,
}

impl Reason {
    /// The reason in a few words.
    pub fn explain(self) -> &'static str {
        match self {
            Reason::LowestFreeOrdinal => "lowest free ordinal",
            Reason::Replacement => "takes the place of a pod that goes",
            Reason::BroughtOnline => "brought back online",
            Reason::NewTemplate => "new template",
            Reason::NewComponent => "new component",
            Reason::Started => "component started",
            Reason::HighestOrdinal => "highest ordinals go first",
            Reason::TakenOffline => "taken offline by name",
            Reason::Displaced => "a lower ordinal takes its place",
            Reason::Renumbered => "ordinals changed",
            Reason::TemplateRemoved => "template removed",
            Reason::ShardRemoved => "shard removed",
            Reason::ComponentRemoved => "component removed",
            Reason::Stopped => "component stopped",
        }
    }
}

/// The shards that come and go.
#[derive(Clone, Debug, Default, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ShardChanges {
    /// How many are new. Their names are random, so none can be given.
    pub created: i64,
    /// How many go.
    pub deleted: i64,
    /// The names of those that go, as far as their Components were supplied.
    pub deleted_names: Vec<String>,
}

/// What becomes of persistent volume claims.
#[derive(Clone, Debug, Default, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Volumes {
    /// New claims of new pods.
    pub create: Vec<Volume>,
    /// Claims that go with their pods, data included.
    pub delete: Vec<Volume>,
    /// Claims that outlive their pods.
    pub keep: Vec<Volume>,
    /// Existing claims that new pods take up, with their old data.
    pub reuse: Vec<Volume>,
}

/// A persistent volume claim.
#[derive(Clone, Debug, Default, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Volume {
    /// The claim.
    pub name: String,
    /// Its pod; empty for a claim that was left behind earlier and does not say.
    pub pod: String,
    /// Its size, if known.
    #[cfg_attr(feature = "wasm", tsify(type = "string | null"))]
    pub size: Option<Quantity>,
}

/// How much comes and goes.
#[derive(Clone, Debug, Default, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Totals {
    /// Pods that come.
    pub pods_created: i64,
    /// Pods that go.
    pub pods_deleted: i64,
    /// Claims that come.
    pub volumes_created: i64,
    /// Claims that go.
    pub volumes_deleted: i64,
    /// Claims that outlive their pods.
    pub volumes_kept: i64,
    /// The change in what is requested.
    pub capacity: Capacity,
}

/// A change in requested resources, as signed Kubernetes quantities.
#[derive(Clone, Debug, Default, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Capacity {
    /// CPU.
    #[cfg_attr(feature = "wasm", tsify(type = "string"))]
    pub cpu: Quantity,
    /// Memory.
    #[cfg_attr(feature = "wasm", tsify(type = "string"))]
    pub memory: Quantity,
    /// The size of the claims created, less that of those deleted.
    #[cfg_attr(feature = "wasm", tsify(type = "string"))]
    pub storage: Quantity,
}

impl Totals {
    pub(super) fn add(&mut self, other: &Totals) {
        for (sum, part) in [
            (&mut self.pods_created, other.pods_created),
            (&mut self.pods_deleted, other.pods_deleted),
            (&mut self.volumes_created, other.volumes_created),
            (&mut self.volumes_deleted, other.volumes_deleted),
            (&mut self.volumes_kept, other.volumes_kept),
        ] {
            *sum = sum.saturating_add(part);
        }
        self.capacity.cpu += other.capacity.cpu;
        self.capacity.memory += other.capacity.memory;
        self.capacity.storage += other.capacity.storage;
    }
}
