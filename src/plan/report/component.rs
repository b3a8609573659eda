//! What a change does to one component.

use std::sync::Arc;

use serde::Serialize;

use super::Totals;
use crate::api::{Component, Quantity};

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
    /// The pods that stay by name and are interrupted, in the order of the rollout.
    pub restart: Vec<PodRestart>,
    /// How much of it serves meanwhile; absent if no pod is interrupted or goes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub availability: Option<Availability>,
    /// The leader's role changing hands, if that is asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub switchover: Option<Switchover>,
    /// For a sharding, the shards that come and go.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard_changes: Option<ShardChanges>,
    /// What becomes of its claims.
    pub volumes: Volumes,
    /// Everything counted, shards without a known name included.
    pub totals: Totals,
}

impl ComponentPlan {
    /// Whether any count, list, pod, claim or requested resource changes.
    pub fn changes_anything(&self) -> bool {
        self.fate != Fate::Kept
            || self.before != self.after
            || self.totals != Totals::default()
            || self.switchover.is_some()
    }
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
    /// Its Cluster is deleted.
    ClusterDeleted,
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
            Reason::ClusterDeleted => "cluster deleted",
        }
    }
}

/// A pod that stays by name and is interrupted.
#[derive(Clone, Debug, Default, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct PodRestart {
    /// The pod.
    pub name: String,
    /// Its instance template; empty for the default one.
    #[cfg_attr(feature = "wasm", tsify(type = "string"))]
    pub template: Arc<str>,
    /// The role that it holds, if known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<String>,
    /// The fields that cause it, such as `env, resources`; or `restart` or `rebuild` for such a request.
    #[cfg_attr(feature = "wasm", tsify(type = "string"))]
    pub reason: Arc<str>,
    /// Its turn, from 1. The pods of one wave are down together.
    pub wave: i64,
    /// How it is restarted.
    pub how: How,
}

/// How a pod is restarted.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum How {
    /// It is deleted and made again.
    #[default]
    Recreate,
    /// Its containers restart with new images.
    InPlace,
}

/// How much of a component serves during a change. For a sharding, the shard that fares worst.
#[derive(Clone, Debug, Default, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Availability {
    /// The fewest pods that serve at any moment.
    pub fewest_serving: i64,
    /// Whether the leader is restarted or goes; null if it is not known which pod leads.
    #[cfg_attr(feature = "wasm", tsify(type = "boolean | null"))]
    pub leader_interrupted: Option<bool>,
    /// Whether KubeBlocks runs a switchover first; null without the definition.
    #[cfg_attr(feature = "wasm", tsify(type = "boolean | null"))]
    pub switchover_defined: Option<bool>,
    /// Whether a majority of the voters serves throughout; null if no voter is known.
    #[cfg_attr(feature = "wasm", tsify(type = "boolean | null"))]
    pub quorum_holds: Option<bool>,
}

/// A role that changes hands.
#[derive(Clone, Debug, Default, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Switchover {
    /// The pod that gives it up, if known.
    #[cfg_attr(feature = "wasm", tsify(type = "string | null"))]
    pub from: Option<String>,
    /// The pod that takes it; null if the engine chooses.
    #[cfg_attr(feature = "wasm", tsify(type = "string | null"))]
    pub to: Option<String>,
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
    /// New, empty claims.
    pub create: Vec<Volume>,
    /// Claims that go with their pods, data included.
    pub delete: Vec<Volume>,
    /// Claims that outlive their pods.
    pub keep: Vec<Volume>,
    /// Existing claims that new pods take up, with their old data.
    pub reuse: Vec<Volume>,
    /// Claims that change their size.
    pub resize: Vec<Resize>,
}

/// A claim that changes its size.
#[derive(Clone, Debug, Default, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Resize {
    /// The claim.
    pub name: String,
    /// What it requests today.
    #[cfg_attr(feature = "wasm", tsify(type = "string"))]
    pub from: Quantity,
    /// What it will request.
    #[cfg_attr(feature = "wasm", tsify(type = "string"))]
    pub to: Quantity,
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
    /// For a claim that goes, the reclaim policy of its PersistentVolume, if known. With `Retain` the data outlives the claim.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reclaim_policy: Option<String>,
}

impl Volume {
    pub(crate) fn data_survives(&self) -> bool {
        self.reclaim_policy.as_deref() == Some("Retain")
    }
}
