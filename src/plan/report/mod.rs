//! The answer, as every front end gives it.

mod component;
mod map;

use serde::Serialize;

pub use self::component::*;
pub use self::map::*;
use crate::Release;
use crate::api::Quantity;
use crate::diagnostic::{Code, Diagnostic, Severity, Source};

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
    /// One for each change, in order; in a diff, the worst first.
    pub plans: Vec<Plan>,
    /// In a diff, the number of Clusters that have no plan.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unchanged: Option<usize>,
    /// With `podMap`, every Cluster before any change.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub present: Option<Vec<ClusterMap>>,
    /// With `podMap`, the sum over the accepted plans.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub totals: Option<Totals>,
}

impl Report {
    /// The version of the format that this release writes.
    pub const VERSION: u32 = 1;

    pub(crate) fn sum_up(&mut self) {
        let totals = self.totals.insert(Totals::default());
        self.plans.iter().filter(|plan| plan.ok).for_each(|plan| totals.add(&plan.totals));
    }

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
    /// An OpsRequest.
    #[default]
    Request,
    /// A later version of the Cluster.
    Edit,
    /// The cancelling of a request that is under way.
    Rollback,
    /// A Cluster that does not exist yet.
    Create,
    /// The deletion of a Cluster.
    Delete,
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
    /// The request's type, such as `HorizontalScaling`; null for an edit.
    #[serde(rename = "type")]
    #[cfg_attr(feature = "wasm", tsify(type = "string | null"))]
    pub request_type: Option<String>,
    /// For a deletion in a diff, the new Cluster that takes this one's place, as `NAMESPACE/NAME` or `NAME`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub renamed_to: Option<String>,
    /// The release of KubeBlocks that it is planned for.
    pub release: PlannedRelease,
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
    /// Each field of the Cluster that an edit changes, or a request other than a scale.
    pub changed: Vec<ChangedField>,
    /// A request's components in its order, or those that an edit changes; empty if refused.
    pub components: Vec<ComponentPlan>,
    /// The sum over `components`.
    pub totals: Totals,
    /// The Backups that go with a Cluster or a component, and those of a deleted Cluster that stay.
    pub backups: Backups,
    /// Where the change stands in the input.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
    /// Where the Cluster that was taken as the present state stands.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cluster_source: Option<Source>,
    /// With `podMap`, every pod of the Cluster and what becomes of it; absent if refused.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub map: Option<ClusterMap>,
    /// With `podMap`, the Cluster as a refused change finds and leaves it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unchanged_map: Option<ClusterMap>,
    /// With `podMap`, the same change as a merge patch of the Cluster, in YAML; absent if refused.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub patch: Option<String>,
    /// The index of the change among the input's documents.
    #[serde(skip)]
    pub document: Option<usize>,
    /// Whether KubeBlocks would not carry it out, as against a policy denying it.
    #[serde(skip)]
    pub(crate) is_refused: bool,
    /// With `keeps_wanted`, the Cluster that a change other than a deletion asks for.
    #[serde(skip)]
    pub(crate) wanted: Option<serde_json::Value>,
    /// At admission, the refusals that time may lift, which the plan has gone past.
    #[serde(skip)]
    pub(crate) lifted: Vec<Diagnostic>,
}

impl Plan {
    /// A key that puts the worst plan first: by verdict, then by its gravest code, then by what it destroys.
    pub(crate) fn mildness(&self) -> usize {
        let severity = self.diagnostics.first().map_or(Severity::Note, |worst| worst.severity);
        let findings = self.diagnostics.iter().filter(|found| found.severity != Severity::Note);
        let rank = findings.map(|found| found.code.gravity()).min().unwrap_or(0);
        let Totals { volumes_deleted, pods_deleted, pods_restarted, pods_created, .. } = self.totals;
        let spared = [volumes_deleted, pods_deleted, pods_restarted, pods_created]
            .map(|count| 31 - count.clamp(0, 31));
        spared.iter().fold(severity as usize * 1024 + rank, |key, spared| key * 32 + *spared as usize)
    }
}

/// A release, and how it was found.
#[derive(Clone, Copy, Debug, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct PlannedRelease {
    /// Its full version, or `main`.
    #[cfg_attr(feature = "wasm", tsify(type = "string"))]
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub name: Release,
    /// How it was found.
    pub source: ReleaseSource,
}

impl Default for PlannedRelease {
    fn default() -> Self {
        Self { name: Release::NEWEST_STABLE, source: ReleaseSource::Assumed }
    }
}

/// How a release was found.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ReleaseSource {
    /// It was asked for.
    Option,
    /// Its operator was found in the live cluster.
    Cluster,
    /// An annotation of the Cluster shows it.
    Input,
    /// Nothing shows it, so it is the newest stable release that has every field of the input.
    #[default]
    Assumed,
}

/// A field of the Cluster that changes.
#[derive(Clone, Debug, Default, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ChangedField {
    /// Its path, such as `spec.componentSpecs[0].env`.
    pub path: String,
    /// What that does to running pods.
    pub effect: FieldEffect,
}

/// What changing a field does, from the mildest up.
#[derive(Clone, Copy, Debug, Default, Eq, Ord, PartialEq, PartialOrd, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum FieldEffect {
    /// No running pod or disk is touched.
    #[default]
    None,
    /// Pods are changed while they run.
    InPlace,
    /// Claims are changed.
    Volumes,
    /// Pods come or go.
    Scale,
    /// Containers restart in their pods.
    Restart,
    /// Pods are deleted and made again.
    Recreate,
    /// podplan does not know.
    Unjudged,
}

/// What becomes of Backups.
#[derive(Clone, Debug, Default, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Backups {
    /// Those that go.
    pub delete: Vec<String>,
    /// Those that outlive their Cluster.
    pub keep: Vec<String>,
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
    /// Pods that stay and are interrupted.
    pub pods_restarted: i64,
    /// Claims that come.
    pub volumes_created: i64,
    /// Claims that go.
    pub volumes_deleted: i64,
    /// Claims that outlive their pods.
    pub volumes_kept: i64,
    /// Claims that change their size.
    pub volumes_resized: i64,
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
    /// The size of the claims created and the growth of others, less that of those deleted.
    #[cfg_attr(feature = "wasm", tsify(type = "string"))]
    pub storage: Quantity,
}

impl Totals {
    pub(in crate::plan) fn add(&mut self, other: &Totals) {
        for (sum, part) in [
            (&mut self.pods_created, other.pods_created),
            (&mut self.pods_deleted, other.pods_deleted),
            (&mut self.pods_restarted, other.pods_restarted),
            (&mut self.volumes_resized, other.volumes_resized),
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
