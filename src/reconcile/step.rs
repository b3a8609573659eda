//! What the state machine asks its driver to do.

use jiff::Timestamp;
use serde_json::Value;

use super::Key;

/// The outcome of one pass over one request.
///
/// Carry out the actions in order and stop at the first that does not succeed. After any action,
/// successful or not, pass over the request again. A step without actions means that there is nothing
/// to do until something changes or `wake` comes.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// What to do. No object is written twice in one step.
    pub actions: Vec<Action>,
    /// When to look again even if nothing changes.
    pub wake: Option<Timestamp>,
    /// Something observed could not be read. Record the event, and try again with back-off.
    pub problem: Option<Event>,
}

/// One call to the API server.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Read the object from the API server itself. Succeeds if it is at this version, or absent for
    /// `None`. Otherwise what was read must show in the next pass. The last action of a step is never
    /// a confirmation, unless the step waits for what that confirmation finds.
    Confirm {
        /// The object to read.
        key: Key,
        /// The `resourceVersion` that the decision rests on.
        version: Option<String>,
    },
    /// Send this merge patch to the request as a dry run. Succeeds only if the fence's admission
    /// policy denies it. Fenced mode only.
    ProbeFence {
        /// The request.
        key: Key,
        /// The patch, which adds the label that KubeBlocks waits for.
        patch: Value,
    },
    /// Change an object.
    Write(Write),
}

/// One change to one object.
///
/// A conflict, a missing object or an object that exists already is no error: the view was out of date.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Write {
    /// The object to change.
    pub key: Key,
    /// The change.
    pub change: Change,
    /// Events to record once the write has succeeded.
    pub events: Vec<Event>,
    /// Whether this write is the scaling itself: the new counts, or a Restore. If the API server finds
    /// such a write invalid, call [`reject`](super::reject).
    pub scales: bool,
}

impl Write {
    /// The reason of the Warning to record on the request when this write fails and will be retried.
    pub fn failure_reason(&self) -> &'static str {
        if self.scales { "DoActionFailed" } else { "ReconcileStatusFailed" }
    }
}

/// How to change an object. Every body but that of `Create` holds `metadata.resourceVersion`.
#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    /// A JSON merge patch.
    Patch(Value),
    /// A JSON merge patch of the `status` subresource.
    PatchStatus(Value),
    /// The whole object. Used for ConfigMaps only.
    Replace(Value),
    /// A new object.
    Create(Value),
    /// A deletion, with preconditions.
    Delete {
        /// The `uid` that the object must have.
        uid: String,
        /// The `resourceVersion` that it must have.
        version: String,
    },
}

/// A Kubernetes event about an OpsRequest.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    /// The request, which is not always the one being reconciled.
    pub request: Key,
    /// The request's `uid`.
    pub uid: String,
    /// Whether its type is `Warning` rather than `Normal`.
    pub warning: bool,
    /// Its reason, in one word.
    pub reason: &'static str,
    /// What happened.
    pub message: String,
}
