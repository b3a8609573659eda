//! The answer of `audit`, as every front end gives it.

use serde::Serialize;

use crate::diagnostic::{Code, Diagnostic};
use crate::plan::PlannedRelease;

/// How every component of the input stands.
#[derive(Clone, Debug, Default, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Audit {
    /// The version of this format.
    pub version: u32,
    /// Whether the input could be read, and no finding is denied.
    pub ok: bool,
    /// What belongs to no component.
    pub diagnostics: Vec<Diagnostic>,
    /// One for each component and sharding, the worst first.
    pub components: Vec<ComponentAudit>,
}

impl Audit {
    /// Every diagnostic: the audit's own, then each component's.
    pub fn all_diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().chain(self.components.iter().flat_map(|component| &component.diagnostics))
    }
}

/// How one component or sharding stands.
#[derive(Clone, Debug, Default, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ComponentAudit {
    /// Its Cluster.
    pub cluster: String,
    /// The Cluster's namespace, if the input gives one.
    pub namespace: Option<String>,
    /// Its name.
    pub name: String,
    /// The release of KubeBlocks that it is judged for.
    pub release: PlannedRelease,
    /// Whether it could be read, and none of its findings is denied.
    pub ok: bool,
    /// The phase of its Cluster, if it has one.
    pub phase: Option<String>,
    /// Its replicas; for a sharding, those of each shard.
    pub replicas: i64,
    /// Its shards; null unless it is a sharding.
    pub shards: Option<i64>,
    /// Whether its spec stops it.
    pub stopped: bool,
    /// Whether KubeBlocks cannot carry out its spec, or a request of its Cluster cannot end.
    pub wedged: bool,
    /// The removal of one replica; null if it runs none.
    pub scale_in: Option<ScaleAudit>,
    /// The addition of one replica; null if it is stopped.
    pub scale_out: Option<ScaleAudit>,
    /// Its voters, or those of the shard that fares worst; null if none is known.
    pub quorum: Option<Quorum>,
    /// The deletion of its Cluster.
    pub deletion: DeletionAudit,
    /// Errors, then warnings, then notes.
    pub diagnostics: Vec<Diagnostic>,
}

/// What a request for one replica more or fewer would do, once the requests under way are done.
#[derive(Clone, Debug, Default, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ScaleAudit {
    /// The pods that would go, or come, as far as their names are known.
    pub pods: Vec<String>,
    /// Whether a leader would go; null if it is not known which pod leads.
    pub removes_leader: Option<bool>,
    /// Whether the only pod with a disk would go, unless the request is refused.
    pub removes_last_copy: bool,
    /// Whether the request may never finish.
    pub hangs: bool,
    /// The code that refuses it, if any.
    #[cfg_attr(feature = "wasm", tsify(type = "string | null"))]
    pub refusal: Option<Code>,
}

/// The voters of a component or shard.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Quorum {
    /// How many have a seat.
    pub voters: i64,
    /// How many of those are not known to be down.
    pub ready: i64,
    /// How many more may fail with a majority left. It is negative if the majority is lost already.
    pub survives: i64,
}

/// What deleting a Cluster would do to its Backups.
#[derive(Clone, Debug, Default, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct DeletionAudit {
    /// Whether any would go; null if the input does not tell.
    pub takes_backups: Option<bool>,
    /// How many of those supplied would go.
    pub backups_deleted: usize,
    /// How many would stay.
    pub backups_kept: usize,
    /// The code that refuses the deletion, if any.
    #[cfg_attr(feature = "wasm", tsify(type = "string | null"))]
    pub refusal: Option<Code>,
}
