use indexmap::IndexMap;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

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

/// Who is to lead after a switchover.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum Successor {
    /// With `true` the engine chooses, and `false` asks for no switchover.
    Any(bool),
    /// This pod.
    Pod(String),
}

impl<'de> Deserialize<'de> for Successor {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            Value::Bool(is_wanted) => Ok(Self::Any(is_wanted)),
            Value::String(pod) => Ok(Self::Pod(pod)),
            _ => Err(D::Error::custom("expected a pod's name, or true")),
        }
    }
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
    /// Keep the claims of the pods that go, by setting the retention policy first.
    pub keep_disks: bool,
    /// A node whose pods are replaced: those of every component, unless one is named. Cordon it first.
    pub node: Option<String>,
    /// The pod that is to lead, or `true` to let the engine choose.
    #[cfg_attr(feature = "wasm", tsify(type = "string | boolean"))]
    pub switchover: Option<Successor>,
    /// The CPU that each pod is to request, such as `500m`.
    #[serde(deserialize_with = "amount")]
    #[cfg_attr(feature = "wasm", tsify(type = "string | number"))]
    pub cpu: Option<String>,
    /// The memory that each pod is to request, such as `4Gi`.
    #[serde(deserialize_with = "amount")]
    #[cfg_attr(feature = "wasm", tsify(type = "string | number"))]
    pub memory: Option<String>,
    /// The sizes that claim templates end with, by name. A size alone, or the empty name, is for the only one.
    #[serde(deserialize_with = "sizes")]
    #[cfg_attr(feature = "wasm", tsify(type = "string | Record<string, string>"))]
    pub storage: IndexMap<String, String>,
    /// Answer with one change, even where steps would be safer.
    pub one_step: bool,
    /// The form wanted. Where no request can reach the goal, the answer is a patch.
    #[serde(rename = "as")]
    pub form: Form,
    /// The request's name, instead of a free one made from the goal.
    pub name: Option<String>,
    /// An unsent request in the input whose place the answer takes, so that its name is free.
    pub supersedes: Option<String>,
    /// Answer with the input's first unsent change to this Cluster, altered only in what the goals concern.
    /// Counts and names still start from the present state. An edit is then a whole Cluster, and
    /// only `keepDisks` and `switchover` add steps.
    pub amend: bool,
    /// The release of KubeBlocks that has to carry it out, such as `1.0`, `0.9.5` or `main`.
    #[cfg_attr(feature = "wasm", tsify(type = "string"))]
    pub release: Option<Release>,
    /// How the answer is planned otherwise, such as with what was found in a live cluster.
    #[serde(skip)]
    pub planning: Options,
}

fn amount<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    match Value::deserialize(deserializer)? {
        Value::Null => Ok(None),
        Value::String(text) => Ok(Some(text)),
        Value::Number(number) => Ok(Some(number.to_string())),
        _ => Err(D::Error::custom("expected a quantity, such as \"500m\" or \"4Gi\"")),
    }
}

fn sizes<'de, D: Deserializer<'de>>(deserializer: D) -> Result<IndexMap<String, String>, D::Error> {
    let sizes = match Value::deserialize(deserializer)? {
        Value::Object(sizes) => sizes,
        size => [(String::new(), size)].into_iter().collect(),
    };
    let sizes = sizes.into_iter().map(|(name, size)| Some((name, size.as_str()?.to_owned())));
    sizes
        .collect::<Option<_>>()
        .ok_or_else(|| D::Error::custom("expected a size such as \"50Gi\", or sizes by name"))
}

impl Goal {
    /// Whether it is about which pods or shards there are.
    pub(super) fn scales(&self) -> bool {
        [&self.remove, &self.replace, &self.restore].iter().any(|names| !names.is_empty())
            || self.replicas.or(self.shards).is_some()
            || !self.templates.is_empty()
    }

    pub(super) fn sets_resources(&self) -> bool {
        self.cpu.is_some() || self.memory.is_some()
    }

    /// Whether it changes the Cluster's spec.
    pub(super) fn edits(&self) -> bool {
        self.scales() || self.sets_resources() || !self.storage.is_empty()
    }

    pub(super) fn switches_over(&self) -> bool {
        self.switchover.as_ref().is_some_and(|successor| *successor != Successor::Any(false))
    }

    pub(super) fn successor(&self) -> Option<&str> {
        match &self.switchover {
            Some(Successor::Pod(pod)) => Some(pod),
            _ => None,
        }
    }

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
    /// What `text` holds; with several steps, what the last one is.
    pub form: Form,
    /// The YAML to apply, with a document for each step; empty unless `ok`.
    pub text: String,
    /// The changes to make, each once the one before it has finished. Most goals take one.
    #[cfg_attr(feature = "wasm", tsify(type = "SuggestedStep[]"))]
    pub steps: Vec<Step>,
    /// The OpsRequest as YAML, if a single one can reach the goal.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub request: Option<String>,
    /// The merge patch of the Cluster as YAML, if a single edit can reach the goal.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub patch: Option<String>,
    /// The whole Cluster with that patch made and without its status, as YAML.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edited_cluster: Option<String>,
    /// The plan of the goal as one change, by which it was verified; if no one change reaches it, of the last step.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plan: Option<Plan>,
}

/// One change on the way to a goal.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify), tsify(rename = "SuggestedStep"))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Step {
    /// What it is for, in a few words.
    pub title: String,
    /// What `text` holds.
    pub form: Form,
    /// The YAML to apply.
    pub text: String,
    /// Its plan, on the result of the steps before it.
    pub plan: Plan,
}
