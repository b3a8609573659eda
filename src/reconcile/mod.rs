//! The state machine that carries HorizontalScaling requests out: observed objects and the time go in,
//! and calls to the API server come out.
//!
//! It keeps nothing between passes, so a driver may stop before or after any call. Call [`step`] for a
//! request whenever it, another request on its Cluster, that Cluster, or one of the Cluster's
//! Components, InstanceSets, Pods or Restores changes, and for each name in [`requests_of`] a Cluster.

mod admit;
mod apply;
mod cancel;
mod counts;
mod dependencies;
mod ending;
mod failover;
mod keys;
mod lifecycle;
mod observed;
mod observer;
mod pass;
mod planning;
mod restore;
mod restore_spec;
mod run;
mod settings;
mod status;
mod step;
mod turn;

use jiff::Timestamp;
use serde_json::{Value, json};

pub use crate::progress::applied::APPLIED_ANNOTATION;
pub use observed::{Key, Observed, Resource};
pub use observer::{Finding, Observer, Verdict};
pub use settings::{Mode, Settings};
pub use step::{Action, Change, Event, Step, Write};

use crate::api::{OpsRequest, Phase, read_queue};
use crate::progress::applied::read_marks;
use pass::Pass;

/// Decides what to do next for one request, which may be of any type, or gone.
pub fn step(observed: &dyn Observed, request: &Key, now: Timestamp, settings: &Settings) -> Step {
    decide(observed, request, now, settings, lifecycle::advance)
}

/// Fails a request after the API server has found one of its [scaling](Write::scales) writes invalid,
/// which no retry would mend. `message` is the server's.
pub fn reject(
    observed: &dyn Observed,
    request: &Key,
    now: Timestamp,
    settings: &Settings,
    message: &str,
) -> Step {
    decide(observed, request, now, settings, |pass| lifecycle::reject(pass, message))
}

fn decide(
    observed: &dyn Observed,
    request: &Key,
    now: Timestamp,
    settings: &Settings,
    advance: impl FnOnce(&mut Pass) -> Result<(), pass::Problem>,
) -> Step {
    if settings.mode == Mode::Observe {
        return Step::default();
    }
    let mut pass = Pass::new(observed, request, now, settings);
    let reason =
        if pass.request.phase == Some(Phase::Creating) { "DoActionFailed" } else { "ReconcileStatusFailed" };
    let problem = advance(&mut pass).err().map(|message| pass.event(true, reason, message));
    let is_taking = settings.mode == Mode::Fenced && pass.request.is_scaling && pass.is_pending();
    let mut step = pass.into_step(problem);
    if is_taking && !step.actions.is_empty() {
        step.actions.insert(0, Action::ProbeFence { key: request.clone(), patch: fence_patch() });
    }
    step
}

/// The names of the requests that a Cluster's annotations hold, whether or not they still exist.
pub fn requests_of(cluster: &Value) -> Vec<String> {
    let mut names: Vec<String> = read_queue(cluster).into_iter().flatten().map(|entry| entry.name).collect();
    for mark in read_marks(cluster).into_iter().flatten() {
        if !names.iter().any(|name| name == mark.name()) {
            names.push(mark.name().to_owned());
        }
    }
    names
}

/// The merge patch with which KubeBlocks takes a scaling request, and which the fence must deny.
pub fn fence_patch() -> Value {
    json!({"metadata": {"labels": {keys::OPS_TYPE: OpsRequest::SCALING}}})
}
