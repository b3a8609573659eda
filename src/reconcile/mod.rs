//! The state machine that carries HorizontalScaling requests out: observed objects and the time go in,
//! and calls to the API server come out.
//!
//! It keeps nothing between passes, so a driver may stop before or after any call. Call [`step`] for a
//! request whenever it, another request on its Cluster, that Cluster, or one of the Cluster's
//! Components, InstanceSets, Pods or Restores changes, and for each name in [`requests_of`] a Cluster.
//!
//! # Phases
//!
//! | When | Phase | Condition type, status and reason |
//! |---|---|---|
//! | It has to wait | `Pending` | `WaitForProgressing` True `WaitForProgressing` |
//! | Its turn has come | `Creating` | `Validated` True `ValidateOpsRequestPassed`, `HorizontalScaling` True `HorizontalScalingStarted` |
//! | The counts are written, or restores begin | `Running` | |
//! | Every pod is ready or gone | `Succeed` | `Succeed` True `OpsRequestProcessedSuccessfully` |
//! | There is no such Cluster | `Failed` | `Validated` False `ClusterNotFound` |
//! | A request check, the queue, a dependency or the Cluster's phase refuses it | `Failed` | `Validated` False `ValidateFailed` |
//! | An apply check or denied hazard refuses it, or a restore or pod fails | `Failed` | `Failed` False `OpsRequestFailed` |
//! | A cancel is accepted | unchanged | `Cancellable` True `CancelAccepted`, until the rollback starts |
//! | A rollback starts | `Cancelling` | `Cancelled` False `Canceling` |
//! | A rollback ends | `Cancelled` | `Cancelled` True `CancelSucceed` or `CancelFailed` |
//! | The first request in the queue fails | `Cancelled` | `Cancelled` True `CancelByController` |
//! | It is cancelled while waiting, or a dependency ends without success | `Cancelled` | |
//! | It times out, is replaced, or is overtaken by an edit | `Aborted` | `Aborted` True `Aborted` |
//! | A cancel is declined | unchanged | `Cancellable` False `CancelActionFailed` or `CancelActionNotSupported` |
//!
//! A request that need not wait goes straight to `Creating`. The latest condition is the last in the
//! list, and a refusal's message starts with its code.
//!
//! # Where this departs from KubeBlocks' own controller
//!
//! KubeBlocks' side is read from its source.
//!
//! | Situation | KubeBlocks | podplan |
//! |---|---|---|
//! | `cancel` is set at creation | Panics | Cancels at once |
//! | A new pod keeps crashing | The request runs for ever | Fails it after a grace period, which lets a brief failure to pull an image pass |
//! | A new pod is ready but has no role yet | Counts it as done | Waits for the role, where roles are declared |
//! | An InstanceSet's revisions cannot be decoded | Sees no pods, so any scale-in is done | Tries again |
//! | Cancel during a restore | Writes the scale-out | Deletes its Restores, leaves the spec, and reports leftover claims |
//! | Cancel after someone else changed the component | Writes its snapshot over that change | Warns `CancelActionFailed` and carries on |
//! | The component changes between snapshot and apply | Overwrites the change, so two forced requests for one more replica can add one in all | Takes a new snapshot and checks again, or fails if Restores exist. An annotation written with the spec marks the request as applied |
//! | A request aborts an earlier one | Aborts first, and may then fail its own checks | Aborts only after its checks, and names itself |
//! | A request ends | Leaves the queue first, so a crash leaves it `Running` beside its successor | Writes the phase first |
//! | Status writes | Unconditional | Checked by `resourceVersion` |
//! | Timeout | Not checked in `Creating` or on a pass that errs. The spec stays changed, unannounced | Checked on every pass. The spec stays, since undoing it deletes volumes, and the message says so |
//! | Progress of a change of `shards` | Follows the live spec, and counts rebuilt shards as new | Follows the request's target and the number of shards |
//! | `enqueueOnForce`, and order in the queue | Forgets the field after the first pass. A newcomer can overtake | Honours the field and keeps the order |
//! | A request depends on another | Can take the queue and block its own dependency | Joins the queue once its dependencies have succeeded |
//! | The Cluster is still `Updating` when a queued request's turn comes | Fails it, and cancels the rest of the queue | Allows a short grace |
//! | A request of another type waits behind a scale | Ends the scale with its last pod, so that request can fail on a Cluster that is still `Updating` | Stays `Running` until the Cluster is up, for at most that grace |
//! | A later edit takes a request's pods back | Waits for ever | Ends it as `Aborted` |
//! | A request can be admitted at once | Stores `Pending` first | Skips that write |
//! | A cancel is declined | Emits an event | Also stores the condition `Cancellable=False` |
//! | Conditions and details | A changed condition keeps its place. Every pod has an entry in `progressDetails` | It moves to the end. At most 2,000 entries are stored |
//! | `disable-ha`, after an abort or a failed apply | Leaves high availability off | Turns it back on at every ending |
//! | A definition cannot be read for a moment | Fails the request | Tries again |
//! | A Backup in another namespace | Checks no permission | Refuses, unless `--backup-namespaces` lists it |
//! | A Backup with several targets | Fails | Uses `sourceTargetName`, which needs an extended CRD, and fails without it |
//! | What a Restore holds | Loses `restoreEnv`, the Backup's namespace and a template's own claims; takes a template's first ordinal for the pod's; labels every claim with the last claim template | Keeps each of them |
//! | `restorePointInTime` as `Jul 25,2023 18:52:53 UTC+0800` | Passes it on, and the Restore is rejected | Converts it to UTC |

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
