//! The ways to change a Cluster, one module each. An operation reads itself, makes KubeBlocks' checks, and
//! says what is wanted.

pub(super) mod creation;
pub(super) mod deletion;
mod draft;
pub(super) mod edit;
mod feasibility;
pub(super) mod following;
mod other;
mod rebuild;
pub(super) mod request;
mod restart;
pub(super) mod revision;
pub(super) mod scaling;
mod stop_start;
mod switchover;
pub(super) mod turn;
mod upgrade;
mod vertical_scaling;
mod volume_expansion;

pub(super) use self::turn::HAZARDS_OF_A_QUEUE;
use serde_json::Value;

use super::assess::Accepted;
use super::context::{Context, Refusal};
use crate::api::OpsRequest;

/// A request, and its object.
#[derive(Clone, Copy)]
pub(super) struct Request<'a> {
    pub view: &'a OpsRequest,
    pub object: &'a Value,
}

/// How far a request has come.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    /// It is only written, and starts at once.
    Unsent,
    /// It is only written, and starts when those ahead of it are done.
    Waiting,
    /// It is past the queue and the phase check.
    Admitted,
    /// It is judged as if the Cluster were running and had no other request.
    Alone,
}

type Planner = fn(&Context, Request, Stage) -> Result<Accepted, Refusal>;

/// A value of a request's `spec.type`.
pub(super) struct RequestType {
    name: &'static str,
    /// The Cluster's phases in which it starts unforced; any, if empty.
    phases: &'static [&'static str],
    /// Whether it waits for the Cluster's other requests, and not just for those of its own type.
    shares_queue: bool,
    /// The types that it aborts, when it is forced past one that shares a component.
    aborts: &'static [&'static str],
    plan: Planner,
    /// What cancelling does once it has started, if anything.
    roll_back: Option<Planner>,
}

const TYPES: &[RequestType] = &[
    scaling::TYPE,
    vertical_scaling::TYPE,
    volume_expansion::TYPE,
    restart::TYPE,
    upgrade::TYPE,
    stop_start::STOP,
    stop_start::START,
    switchover::TYPE,
    rebuild::TYPE,
];

impl RequestType {
    fn of(request: &OpsRequest) -> &'static Self {
        let name = if request.is_scaling { OpsRequest::SCALING } else { &request.request_type };
        TYPES.iter().find(|known| known.name == name).unwrap_or(&other::TYPE)
    }
}

/// Whether podplan knows what a request of this type does to pods and disks.
pub(crate) fn is_planned_type(name: &str) -> bool {
    TYPES.iter().any(|known| known.name == name)
}
