use serde::Serialize;
use serde_json::Value;

use crate::api::{ACCEPTING_PHASES, ApiVersion, is_being_deleted};

/// What the operator has to do next with a Cluster. It can be deleting and updating at once.
#[derive(Clone, Copy, Debug, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Lifecycle {
    /// It has a `deletionTimestamp`, and its policy is not `DoNotTerminate`.
    pub is_deleting: bool,
    /// The operator has not yet seen this generation of its spec.
    pub is_updating: bool,
    /// Neither: only its status is kept up to date.
    pub is_status_updating: bool,
}

impl Lifecycle {
    /// The lifecycle of a Cluster of either API version.
    pub fn of(cluster: &Value) -> Self {
        let is_deleting =
            is_being_deleted(cluster) && cluster["spec"]["terminationPolicy"] != "DoNotTerminate";
        let is_updating = !is_observed(cluster);
        Self { is_deleting, is_updating, is_status_updating: !is_deleting && !is_updating }
    }
}

/// Whether an object's controller has seen its current generation.
pub(crate) fn is_observed(object: &Value) -> bool {
    let number = |value: &Value| value.as_i64().unwrap_or(0);
    number(&object["status"]["observedGeneration"]) == number(&object["metadata"]["generation"])
}

/// The phases of one API version, and the sets of them that decide what may happen.
///
/// ```
/// use podplan::derived::PhaseSets;
///
/// assert!(PhaseSets::V1.cluster_up.contains(&"Abnormal"));
/// assert!(!PhaseSets::V1.component.contains(&"Abnormal"));
/// ```
#[derive(Clone, Copy, Debug, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct PhaseSets {
    /// Every phase of a Cluster.
    pub cluster: &'static [&'static str],
    /// Those in which it accepts a request that is not forced.
    pub cluster_up: &'static [&'static str],
    /// Those in which it may be reconfigured.
    pub cluster_reconfigurable: &'static [&'static str],
    /// Every phase of a component.
    pub component: &'static [&'static str],
    /// Those in which a component is up.
    pub component_up: &'static [&'static str],
    /// Those that a component leaves only when something changes.
    pub component_terminal: &'static [&'static str],
}

const CLUSTER: &[&str] =
    &["Creating", "Running", "Updating", "Stopping", "Stopped", "Deleting", "Failed", "Abnormal"];

impl PhaseSets {
    /// For `apps.kubeblocks.io/v1alpha1`.
    pub const LEGACY: Self = Self {
        cluster: CLUSTER,
        cluster_up: &ACCEPTING_PHASES,
        cluster_reconfigurable: &["Running", "Abnormal", "Failed", "Updating"],
        component: CLUSTER,
        component_up: &["Running", "Abnormal", "Failed"],
        component_terminal: &["Running", "Stopped", "Failed", "Abnormal"],
    };

    /// For `apps.kubeblocks.io/v1`.
    pub const V1: Self = Self {
        component: &[
            "Creating", "Running", "Updating", "Starting", "Stopping", "Stopped", "Deleting", "Failed",
        ],
        component_up: &["Running", "Failed"],
        component_terminal: &["Running", "Stopped", "Failed"],
        ..Self::LEGACY
    };

    /// The sets of the older API version, or of the current one.
    pub fn of(is_older: bool) -> Self {
        if is_older { Self::LEGACY } else { Self::V1 }
    }

    pub(crate) fn for_api(version: ApiVersion) -> Self {
        Self::of(version == ApiVersion::Older)
    }
}
