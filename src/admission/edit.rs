//! The review of a Cluster edit.

use serde_json::Value;

use super::state::Surroundings;
use super::verdict::Examination;
use super::{Reference, Review, State, carrying_out, scale};
use crate::Options;
use crate::api::{Cluster, Kind};
use crate::diagnostic::Code;
use crate::plan::is_same;

/// Requests of these types make KubeBlocks change replicas in ways that podplan does not predict.
const RESIZING_TYPES: [&str; 3] = ["Stop", "Start", "RebuildInstance"];

/// Whether the spec comes to mean something else.
pub(super) fn changes_spec(old: &Value, new: &Value) -> bool {
    !old.is_null() && old["spec"] != new["spec"] && !is_same("spec", &old["spec"], &new["spec"])
}

pub(super) fn examine(review: &Review, state: &dyn State, options: Options) -> Examination {
    let (old, new) = (&review.old_object, &review.object);
    let surroundings = Surroundings::gather(state, &review.namespace, review.name(), &[old, new], options);
    let unasked = carrying_out::unasked(&surroundings.requests, old, new);
    if !changes_spec(old, &unasked) {
        return Examination::default();
    }

    let mut findings = Examination::from(surroundings.plan_now(old, new));
    findings.is_scale = scale::is_scaled(old, &unasked);
    // Say, components in another order: nobody was promised a change.
    let is_scale = findings.is_scale;
    findings.diagnostics.retain(|found| is_scale || found.code != Code::NO_CHANGE);
    // KubeBlocks waits for a Cluster's definitions.
    findings.excuse(|code| code == Code::DEFINITION_NOT_FOUND);
    let queue = Cluster::read(old, None).queue;
    let active = || queue.iter().flatten().filter(|entry| !entry.is_waiting);
    if findings.is_scale && active().any(|entry| RESIZING_TYPES.contains(&entry.request_type.as_str())) {
        findings.excuse(|_| true);
    }
    findings.grounds =
        active().map(|entry| Reference::new(Kind::OpsRequest, &review.namespace, &entry.name)).collect();
    findings
}
