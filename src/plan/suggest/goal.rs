use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::Release;
use crate::api::OpsRequest;
use crate::diagnostic::Diagnostic;
use crate::plan::{Options, Plan};

/// How a change is written down.
#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Form {
    /// An OpsRequest.
    #[default]
    Request,
    /// A merge patch of the Cluster, for Git, Kustomize or `kubectl patch --type merge`.
    Patch,
}

/// What a component should look like. Whatever it does not mention stays as it is.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Goal {
    /// The Cluster, if the input has several.
    pub cluster: Option<String>,
    /// Its namespace, if the input has that Cluster in several.
    pub namespace: Option<String>,
    /// The component or sharding, unless there is only one or the named pods show which.
    pub component: Option<String>,
    /// The replicas to end with.
    pub replicas: Option<i32>,
    /// Pods, or whole shards, to remove.
    pub remove: Vec<String>,
    /// Pods, or whole shards, to remove with a new one in the place of each.
    pub replace: Vec<String>,
    /// Offline pods to bring back.
    pub restore: Vec<String>,
    /// The replicas that instance templates end with; an unknown name makes a new template.
    #[cfg_attr(feature = "wasm", tsify(type = "Record<string, number>"))]
    #[serde(alias = "template")]
    pub templates: IndexMap<String, i32>,
    /// The shards to end with.
    pub shards: Option<i32>,
    /// Pods, or whole shards, that must stay when a count goes down.
    pub keep: Vec<String>,
    /// Keep the pod that leads.
    pub keep_leader: bool,
    /// The form wanted. Where no request can reach the goal, the answer is a patch.
    #[serde(rename = "as")]
    pub form: Form,
    /// The request's name, instead of a free one made from the goal.
    pub name: Option<String>,
    /// An unsent request in the input whose place the answer takes, so that its name is free.
    pub supersedes: Option<String>,
    /// The release of KubeBlocks that has to carry it out, such as `1.0`, `0.9.5` or `main`.
    #[cfg_attr(feature = "wasm", tsify(type = "string"))]
    pub release: Option<Release>,
    /// How the answer is planned otherwise, such as with what was found in a live cluster.
    #[serde(skip)]
    pub planning: Options,
}

impl Goal {
    pub(super) fn supersedes(&self, request: &OpsRequest) -> bool {
        request.phase.is_none() && self.supersedes.as_ref() == Some(&request.meta.name)
    }
}

/// The smallest change that reaches a goal.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Suggestion {
    /// The version of this format.
    pub version: u32,
    /// Whether a request or an edit reaches the goal.
    pub ok: bool,
    /// Why the goal, or a request for it, is out of reach. Hazards are in `plan`.
    pub diagnostics: Vec<Diagnostic>,
    /// What `text` holds.
    pub form: Form,
    /// The YAML to apply; empty unless `ok`.
    pub text: String,
    /// The OpsRequest as YAML, if one can reach the goal.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub request: Option<String>,
    /// The merge patch of the Cluster as YAML, if an edit can reach the goal.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub patch: Option<String>,
    /// The whole Cluster with that patch made and without its status, as YAML.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edited_cluster: Option<String>,
    /// The plan of `text`, by which it was verified.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plan: Option<Plan>,
}
