//! Which findings may deny. An upgrade of the webhook must not start denying changes by itself, so whatever
//! podplan 0.1 did not review or did not know only warns, until the webhook's operator opts in.

use super::Settings;
use crate::diagnostic::{Code, Severity};

/// The changes that the policy and KubeBlocks' refusals are enforced on.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Enforce {
    /// Deny scales only, for the codes of podplan 0.1; warn of the rest, unless --deny names a later code
    #[default]
    Scaling,
    /// Deny any edit, request or deletion, for any code
    All,
}

/// The codes for which podplan 0.1 could deny a scale. This list never grows.
const FIRST_CODES: &str = "
    above-max-replicas affects-every-shard backup-not-completed backup-not-found backup-on-sharding
    backup-target-ambiguous backup-without-volumes below-min-replicas cancel-not-supported cluster-not-found
    cluster-phase-not-allowed cluster-stopped conflicting-fields definition-not-found
    deletes-in-flight-instance deletes-leader deletes-unnamed-instance deletes-volumes duplicate-name
    duplicate-to-offline duplicate-to-online empty-input empty-request gitops-managed input-too-large
    instance-ignored instance-in-both-lists instance-name-clash instance-not-offline instance-not-online
    instance-stays-offline invalid-acceptance invalid-value inverted-ordinal-range keeps-unready-instance
    loses-quorum malformed-instance-name may-never-finish missing-field mixed-sharding-requests
    named-instance-on-sharding names-exceed-changes names-exceed-template-changes negative-ordinal no-change
    no-fault-tolerance not-enough-ordinals nothing-to-plan object-ignored ordinal-overlap
    overlaps-running-request partly-applied phantom-instance plan-too-large proposal-dialect queue-full
    removes-shard replaces-instance request-already-started request-exists scale-to-zero-stalls
    shard-templates-exceed-shards shards-on-component shards-out-of-range template-changes-exceed-total
    template-exists template-scale-in-too-large templates-exceed-replicas unchecked unknown-component
    unknown-field unknown-offline-instance unknown-template unrendered-template unsupported-field
    waits-in-queue wrong-type";

fn is_first(code: Code) -> bool {
    FIRST_CODES.split_whitespace().any(|name| name == code.as_str())
}

impl Settings {
    /// Whether a finding of that code may deny. `is_of_scale` is whether a change of counts causes it.
    pub(super) fn enforces(&self, code: Code, is_of_scale: bool) -> bool {
        let is_named = self.policy.denies_by_name(code);
        // Naming a code that was there before shows no consent to more.
        let is_later = !is_first(code) && (code.is_hazard() || code.severity() == Severity::Error);
        self.enforce == Enforce::All
            || if is_of_scale { is_named || is_first(code) } else { is_named && is_later }
    }
}

#[cfg(test)]
#[test]
fn the_first_codes_are_still_codes() {
    assert!(FIRST_CODES.split_whitespace().all(|name| Code::named(name).is_some()));
}
