//! The options and the answer of `validate`, as every front end has them.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::api::Kind;
use crate::diagnostic::{Diagnostic, Source};
use crate::release;

/// The release to judge by. It is parsed from text, or made from a [`crate::Release`].
#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify), tsify(type = "string"))]
#[serde(from = "release::Release")]
#[non_exhaustive]
pub enum Release {
    /// 0.7
    V0_7,
    /// 0.9
    V0_9,
    /// Any other.
    Other(release::Release),
}

impl From<release::Release> for Release {
    fn from(release: release::Release) -> Self {
        match release {
            release::Release::V0_7 => Self::V0_7,
            release::Release::V0_9 => Self::V0_9,
            other => Self::Other(other),
        }
    }
}

impl From<Release> for release::Release {
    fn from(release: Release) -> Self {
        match release {
            Release::V0_7 => Self::V0_7,
            Release::V0_9 => Self::V0_9,
            Release::Other(other) => other,
        }
    }
}

impl std::str::FromStr for Release {
    type Err = release::UnknownRelease;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse::<release::Release>().map(Self::from)
    }
}

/// How to validate.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct ValidateOptions {
    /// The one release to judge by, such as `1.0`, `0.9.5` or `main`, for the objects of its API version.
    pub release: Option<Release>,
    /// Compare every update with the present state, instead of with the accepted one before it.
    pub each: bool,
    /// Add each object, with its defaults filled in, to the report.
    pub defaults: bool,
    /// Codes, or `warnings`, to turn into errors.
    pub deny: Vec<String>,
    /// Codes to silence.
    pub allow: Vec<String>,
    /// Kinds of which the input holds all that exist, as when read from a live cluster.
    #[serde(skip)]
    pub complete: Vec<Kind>,
}

/// The verdict on every Cluster and request in the input.
#[derive(Clone, Debug, Default, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Validation {
    /// The version of this format.
    pub version: u32,
    /// Whether the input could be read and every object is accepted.
    pub ok: bool,
    /// Every finding: those about the input as a whole, then each object's.
    pub diagnostics: Vec<Diagnostic>,
    /// One for each Cluster and request, in order.
    pub objects: Vec<CheckedObject>,
}

/// What writing an object would be.
#[derive(Clone, Copy, Debug, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Operation {
    /// It is the first of its name.
    Create,
    /// It replaces another version in the input.
    Update,
}

/// The verdict on one object.
#[derive(Clone, Debug, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct CheckedObject {
    /// Its `apiVersion`.
    pub api_version: String,
    /// `Cluster` or `OpsRequest`.
    pub kind: String,
    /// Its name, or its `generateName`.
    pub name: String,
    /// Its namespace, if the input gives one.
    #[cfg_attr(feature = "wasm", tsify(type = "string | null"))]
    pub namespace: Option<String>,
    /// What writing it would be.
    pub operation: Operation,
    /// Whether none of its findings is an error.
    pub ok: bool,
    /// Whether an API server would store it. The operator may still refuse it.
    pub admitted: bool,
    /// The indexes of its findings among the report's `diagnostics`.
    pub findings: Vec<usize>,
    /// Where it stands, if the input was text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
    /// With the option `defaults`, the object with its defaults filled in.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "wasm", tsify(type = "Record<string, unknown>"))]
    pub with_defaults: Option<Value>,
}
