//! How far a running request has come, pod by pod and shard by shard.
//!
//! The controller stores this in the request's status, and `status` shows it.

pub(crate) mod applied;
mod change;
mod detail;
mod outcome;
mod pods;
mod shards;
mod supplied;
mod workload;

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use indexmap::IndexMap;
use jiff::Timestamp;
use serde_json::Value;

pub(crate) use change::{
    ComponentChange, OWN_SNAPSHOT, RESTORED, RESTORING, assignment, changes, has_own_snapshot, shards_of,
};
pub use detail::{Detail, DetailStatus};
pub(crate) use outcome::Outcome;
#[doc(hidden)]
pub use supplied::Supplied;
pub(crate) use workload::pod_names;

use crate::api::Cluster;
use crate::api::text;
use applied::Mark;

/// How long a new pod must have been failing before it counts as failed, unless set otherwise.
/// KubeBlocks calls a pod failed after ten seconds, which a slow image registry exceeds.
pub const DEFAULT_FAILURE_GRACE: Duration = Duration::from_secs(120);

/// An object may hold 1.5 MB. Pods beyond this many are counted but not listed, unless they fail.
const MOST_DETAILS: usize = 2_000;
const MOST_DETAILS_WITH_FAILURES: usize = 2_500;

/// The progress of one request. It displays as `<completed>/<expected>`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Progress {
    /// The pods and shards that have succeeded or failed.
    pub completed: usize,
    /// The pods and shards that come or go.
    pub expected: usize,
    /// Each component or sharding, in the request's order.
    pub components: Vec<ComponentProgress>,
    /// The pods and shards that have failed.
    pub failed: Vec<String>,
    /// The pods and shardings that a later change to the Cluster has sent the other way.
    pub overtaken: Vec<String>,
    /// Whether there is something to wait for that a count does not show.
    is_waiting: bool,
    /// When a failing pod will have failed for long enough.
    pub(crate) wake: Option<Timestamp>,
    /// The InstanceSets that were asked for.
    pub(crate) workloads: Vec<String>,
}

/// The progress of one component or sharding.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ComponentProgress {
    /// Its name.
    pub name: String,
    /// Its phase in the Cluster's status; empty if there is none.
    pub phase: String,
    /// How its restore stands; empty without one.
    pub message: String,
    /// Its pods or shards.
    pub details: Vec<Detail>,
}

impl Progress {
    /// Whether nothing is left to wait for.
    pub fn is_over(&self) -> bool {
        !self.is_waiting
    }

    /// What it comes to, once it is over.
    pub(crate) fn outcome(&self) -> Outcome {
        if !self.failed.is_empty() {
            Outcome::Failed
        } else if !self.overtaken.is_empty() {
            Outcome::Overtaken
        } else {
            Outcome::Done
        }
    }
}

impl fmt::Display for Progress {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.completed, self.expected)
    }
}

/// The objects that belong to one Cluster.
pub(crate) trait Workloads {
    fn instance_set(&self, name: &str) -> Option<Arc<Value>>;
    fn definition(&self, name: &str) -> Option<Arc<Value>>;
    fn components(&self) -> Vec<Arc<Value>>;
    fn pods(&self) -> Vec<Arc<Value>>;
}

/// All that progress depends on.
pub(crate) struct Tracker<'a> {
    pub request: &'a Value,
    pub cluster_object: &'a Value,
    pub cluster: &'a Cluster,
    pub mark: Option<&'a Mark>,
    pub workloads: &'a dyn Workloads,
    pub now: Timestamp,
    pub failure_grace: Duration,
}

/// The details that a request has stored for one component, by key.
type Stored = IndexMap<String, Detail>;

impl Tracker<'_> {
    /// # Errors
    /// A workload's status cannot be read, or its pods cannot be named.
    pub fn track(&self, changes: &[ComponentChange]) -> Result<Progress, String> {
        let mut progress = Progress::default();
        let mut listed = 0;
        for change in changes {
            let status = &self.request["status"]["components"][change.name()];
            let mut stored = Stored::new();
            for detail in Detail::read_all(&status["progressDetails"]) {
                stored.insert(detail.object_key.clone(), detail);
            }
            let mut details = match change.shard_counts() {
                Some(counts) => self.track_shards(change, counts, stored, &mut progress),
                // What was never written needs no rolling back.
                None if self.is_cancelling() && !change.is_applied => Vec::new(),
                None => self.track_pods(change, stored, &mut progress)?,
            };
            details.retain(|detail| {
                let most = if detail.status == DetailStatus::Failed {
                    MOST_DETAILS_WITH_FAILURES
                } else {
                    MOST_DETAILS
                };
                let has_room = listed < most;
                listed += usize::from(has_room);
                has_room
            });
            let statuses = if change.from.sharding.is_some() { "shardings" } else { "components" };
            let message = match (change.restores, change.is_applied) {
                (true, true) => RESTORED,
                (true, false) if !self.is_cancelling() => RESTORING,
                _ => text(&status["message"]),
            };
            progress.components.push(ComponentProgress {
                name: change.name().to_owned(),
                phase: text(&self.cluster_object["status"][statuses][change.name()]["phase"]).to_owned(),
                message: message.to_owned(),
                details,
            });
            progress.is_waiting |= !change.is_applied && !self.is_cancelling();
        }
        Ok(progress)
    }

    fn is_cancelling(&self) -> bool {
        self.request["status"]["phase"] == "Cancelling"
    }
}
