//! Whether an API server should store a request or a Cluster edit, and with what warnings.
//!
//! The verdict is the planner's, except that nothing may get in the operator's way and that what is
//! merely not ready yet is a warning.

mod acceptance;
mod edit;
mod request;
mod review;
mod state;
mod verdict;

use crate::api::Kind;
use crate::diagnostic::Policy;

pub use acceptance::ACCEPT_ANNOTATION;
pub use review::{MalformedReview, Review};
pub use state::{Reference, State, as_present_state, references};
pub use verdict::Verdict;

/// How to decide.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Settings {
    /// Which hazards are denied and which are silenced.
    pub policy: Policy,
    /// The users whose writes always pass.
    pub operators: Vec<String>,
}

/// Whether the review has to be planned. Any other passes, whatever the state.
pub fn needs_plan(review: &Review, settings: &Settings) -> bool {
    if settings.operators.contains(&review.user) || !review.is_write {
        return false;
    }
    match Kind::of(&review.object) {
        Some(Kind::OpsRequest) => request::sets_a_scale(review),
        Some(Kind::Cluster) => edit::changes_a_scale(review),
        _ => false,
    }
}

/// Decides one review.
pub fn decide(review: &Review, state: &dyn State, settings: &Settings) -> Verdict {
    if !needs_plan(review, settings) {
        return Verdict::default();
    }
    let mut findings = match Kind::of(&review.object) {
        Some(Kind::Cluster) => edit::examine(review, state),
        _ => request::examine(review, state),
    };
    let accepted = acceptance::apply(review, &mut findings);
    settings.policy.apply(&mut findings.diagnostics);
    Verdict::new(findings, accepted, review.is_dry_run)
}
