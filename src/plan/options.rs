use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::Release;
use crate::api::Kind;

/// How to plan.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify), tsify(rename = "PlanOptions"))]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Options {
    /// Plan every change from the present state, instead of each on the result of those before it.
    pub each: bool,
    /// Codes, or `warnings`, to turn into errors.
    pub deny: Vec<String>,
    /// Codes to silence.
    pub allow: Vec<String>,
    /// Add every pod of each Cluster to the report, as runs of ordinals.
    pub pod_map: bool,
    /// The release of KubeBlocks to plan for, such as `1.0`, `0.9.5` or `main`.
    #[cfg_attr(feature = "wasm", tsify(type = "string"))]
    pub release: Option<Release>,
    /// Settings of the operator that are off by default.
    pub features: Vec<Feature>,
    /// Components whose pods all vote, where their definitions do not say so.
    pub voters: Vec<String>,
    /// Clusters to plan the deletion of, after every other change: `NAME` or `NAMESPACE/NAME`.
    #[serde(deserialize_with = "one_or_more")]
    #[cfg_attr(feature = "wasm", tsify(type = "string | string[]"))]
    pub delete: Vec<String>,
    /// The releases of the operators that were found in a live cluster. `release` overrides them.
    #[serde(skip)]
    pub installed: Vec<Release>,
    /// Kinds of which the input holds all that exist, as when read from a live cluster. An absent
    /// object of such a kind is absent, instead of unchecked.
    #[serde(skip)]
    pub complete: Vec<Kind>,
    /// Whether a live cluster's requests could not be listed, so that unknown ones may be ahead.
    #[serde(skip)]
    pub is_queue_hidden: bool,
    /// Roughly the bytes that the report may take, instead of 512 MiB.
    #[serde(skip)]
    pub most_bytes: Option<i64>,
    /// Take a Cluster that needs an operator of the old API as handed over to a later one.
    #[serde(skip)]
    pub(crate) is_migrated: bool,
    /// Put the Cluster that each change asks for in `Plan::wanted`.
    #[serde(skip)]
    pub(crate) keeps_wanted: bool,
    /// Go past the refusals that time may lift, and put them in `Plan::lifted`.
    #[serde(skip)]
    pub(crate) is_patient: bool,
    /// Codes that the caller will not act on. The plan goes past such a refusal, and has no doubt of them.
    /// With any, it has none of the unlikely either.
    #[serde(skip)]
    pub(crate) overlooked: Vec<crate::Code>,
    /// A policy that the caller applies itself, and that here only decides `Plan::unjudged`.
    #[serde(skip)]
    pub(crate) later_policy: Option<crate::diagnostic::Policy>,
}

/// A setting of the operator that changes what it does to pods.
#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Feature {
    /// CPU and memory change while the pod runs (`IN_PLACE_POD_VERTICAL_SCALING`)
    InPlaceResize,
    /// Running pods keep their CPU and memory (`IGNORE_POD_VERTICAL_SCALING`)
    IgnoreResize,
}

pub(crate) fn one_or_more<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    let names = match Value::deserialize(deserializer)? {
        Value::Array(names) => names,
        name => vec![name],
    };
    let names = names.iter().map(|name| name.as_str().map(str::to_owned));
    names.collect::<Option<_>>().ok_or_else(|| D::Error::custom("expected a name or a list of names"))
}
