//! What a simulation is asked, and what it answers.

use serde::{Deserialize, Serialize};

use crate::diagnostic::Diagnostic;
use crate::plan::{Fate, Feature, Plan, Report};

/// What goes wrong, or happens besides, in a simulation.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SimulateOptions {
    /// New or restarted pods that crash instead of becoming ready, by name.
    pub fail_pods: Vec<String>,
    /// Whether restores from a Backup fail.
    pub fail_restore: bool,
    /// Cancel the oldest unfinished scale right after the step of this number.
    pub cancel_at: Option<u32>,
    /// Another request, as YAML or JSON, submitted while the first is under way.
    pub second: Option<String>,
    /// Submit `second` right after the step of this number, not when the first request is `Running`.
    pub second_at: Option<u32>,
    /// Hazard codes that the controller refuses, or `warnings` for all.
    pub deny: Vec<String>,
    /// Hazard codes to silence.
    pub allow: Vec<String>,
    /// The release of KubeBlocks that the changes are planned for, such as `1.0`, `0.9.5` or `main`.
    #[cfg_attr(feature = "wasm", tsify(type = "string"))]
    pub release: Option<crate::Release>,
    /// Settings of the operator that are off by default.
    pub features: Vec<Feature>,
    /// Components whose pods all vote, where their definitions do not say so.
    pub voters: Vec<String>,
    /// Clusters to delete after every other change: `NAME` or `NAMESPACE/NAME`.
    #[serde(deserialize_with = "crate::plan::one_or_more")]
    #[cfg_attr(feature = "wasm", tsify(type = "string | string[]"))]
    pub delete: Vec<String>,
    /// Who carries scales out. With either, the timeline ends where the plan says that it waits for ever.
    pub controller: Option<Controller>,
    /// Give the plans their pod maps.
    pub pod_map: bool,
    /// The releases of the operators that were found in a live cluster. `release` overrides them.
    #[serde(skip)]
    pub installed: Vec<crate::Release>,
}

/// Who carries a scale out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum), value(rename_all = "lower"))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Controller {
    /// KubeBlocks, with its faults. Where it has none, the steps are those of podplan's controller.
    KubeBlocks,
    /// `podplan controller`.
    Podplan,
}

/// What happened when the changes were carried out.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Simulation {
    /// The version of this format.
    pub version: u32,
    /// Whether there was no error, and no request failed, was aborted or was left unfinished.
    pub ok: bool,
    /// Faults of the input and the options, and what the simulation had to assume.
    pub diagnostics: Vec<Diagnostic>,
    /// The plan of each change, played or not.
    pub plans: Vec<Plan>,
    /// The steps, in order.
    pub timeline: Vec<TimelineStep>,
    /// How each request ended.
    pub requests: Vec<RequestState>,
    /// How it all ended.
    pub ending: Ending,
    /// What came of `cancelAt`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cancel: Option<CancelResult>,
    /// Whether a scale may end otherwise with the other controller.
    pub controllers_differ: bool,
    /// The plans of what did happen. A cancelled scale has one for the part that was done, and one for its rollback.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcome: Option<Report>,
}

/// How a simulation ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Ending {
    /// Every change that was played came to its end.
    #[default]
    Finished,
    /// A request was cancelled.
    Cancelled,
    /// A request or a pod failed.
    Failed,
    /// A change still waits.
    Waiting,
}

/// What came of a cancel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum CancelResult {
    /// The request was withdrawn, or rolled back.
    Accepted,
    /// The request cannot be cancelled, and went on.
    Declined,
    /// The request had ended.
    TooLate,
}

/// One thing that happened, and the state right after it.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct TimelineStep {
    /// Its number, from 0.
    pub step: u32,
    /// Virtual seconds since the start.
    pub time: u32,
    /// Who acted.
    pub actor: Actor,
    /// What happened, in a sentence.
    pub summary: String,
    /// The Cluster that it happened to.
    pub cluster: String,
    /// That Cluster's phase.
    pub cluster_phase: String,
    /// That Cluster's requests.
    pub requests: Vec<RequestState>,
    /// The pods whose state or progress changed in this step. Others stay as they were.
    pub pods: Vec<PodUpdate>,
    /// The events recorded in this step.
    pub events: Vec<TimelineEvent>,
    /// The change that is being played, as an index of `outcome.plans`, or else of `plans`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change: Option<u32>,
    /// Whether `cancelAt` finds a scale to cancel after this step.
    pub can_cancel: bool,
}

/// Who takes a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Actor {
    /// Whoever submits, edits and cancels.
    User,
    /// The state machine of `podplan controller`.
    Controller,
    /// The model of KubeBlocks' controllers, which make pods, restore volumes and carry out all but scales.
    Workload,
}

/// Where a request stands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RequestState {
    /// Its name.
    pub name: String,
    /// Its phase; `Pending` from the moment it is submitted.
    pub phase: String,
    /// `<completed>/<expected>`, or `-/-` before it runs.
    pub progress: String,
    /// The message of its latest condition.
    pub message: String,
}

/// The new state of one pod.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct PodUpdate {
    /// Its name.
    pub name: String,
    /// Its component or sharding.
    pub component: String,
    /// What the pod itself is doing.
    pub state: PodState,
    /// What a request says of it: `Pending`, `Processing`, `Succeed` or `Failed`; empty if none does.
    pub progress: String,
    /// If the name of its shard is made up, its place in the pod map.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub drawn_as: Option<UnnamedPod>,
}

/// A pod of a shard whose name is not known.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct UnnamedPod {
    /// Its name, with `???` for the shard's id.
    pub name: String,
    /// Whether its shard stays, comes or goes.
    pub shard: Fate,
}

/// What a simulated pod is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum PodState {
    /// It does not exist yet, or any more.
    Absent,
    /// It exists and is not ready.
    Starting,
    /// It is ready.
    Ready,
    /// It keeps crashing.
    Failed,
    /// It is being deleted.
    Terminating,
}

/// A Kubernetes event about a request.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct TimelineEvent {
    /// The request.
    pub request: String,
    /// `Normal` or `Warning`.
    #[serde(rename = "type")]
    pub kind: &'static str,
    /// Its reason, in one word.
    pub reason: &'static str,
    /// What happened.
    pub message: String,
}
