use serde::Deserialize;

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
    /// The releases of the operators that were found in a live cluster. `release` overrides them.
    #[serde(skip)]
    pub installed: Vec<Release>,
    /// Kinds of which the input holds all that exist, as when read from a live cluster. An absent
    /// object of such a kind is absent, instead of unchecked.
    #[serde(skip)]
    pub complete: Vec<Kind>,
    /// Roughly the bytes that the report may take, instead of 512 MiB.
    #[serde(skip)]
    pub most_bytes: Option<i64>,
}
