//! Whether an API server should store a request or a Cluster edit, and with what warnings.
//!
//! The verdict is the planner's, except that nothing may get in the operator's way and that what is
//! merely not ready yet is a warning.

mod acceptance;
mod edit;
mod references;
mod request;
mod review;
mod state;
mod verdict;

use crate::api::Kind;
use crate::diagnostic::wording::listed;
use crate::diagnostic::{Code, Diagnostic, Policy};
use crate::{Options, Release};
use verdict::Examination;

pub use acceptance::ACCEPT_ANNOTATION;
pub use references::{Gathering, Reference, references};
pub use review::{MalformedReview, Review, weight_of};
pub use state::{State, as_present_state};
pub use verdict::Verdict;

/// How to decide.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Settings {
    /// Which hazards are denied and which are silenced.
    pub policy: Policy,
    /// The users whose writes always pass.
    pub operators: Vec<String>,
    /// The release of KubeBlocks to plan for, whichever is found.
    pub release: Option<Release>,
}

/// Roughly the bytes that the plan of one review may take.
const LARGEST_PLAN: i64 = 16 << 20;

impl Settings {
    fn options(&self) -> Options {
        let later_policy = Some(self.policy.clone());
        Options { release: self.release, later_policy, most_bytes: Some(LARGEST_PLAN), ..Options::default() }
    }
}

/// Whether the review has to be planned. Any other passes, whatever the state.
pub fn needs_plan(review: &Review, settings: &Settings) -> bool {
    if settings.operators.contains(&review.user) || !review.is_write {
        return false;
    }
    match Kind::of(&review.object) {
        Some(Kind::OpsRequest | Kind::Cluster) if review.is_too_heavy => !review.keeps_generation(),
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
        _ if review.is_too_heavy => unexamined(settings),
        Some(Kind::Cluster) => edit::examine(review, state, settings.options()),
        _ => request::examine(review, state, settings.options()),
    };
    findings.diagnostics.extend(state.shortcomings());
    findings.advice.extend(unjudged(&findings.unjudged));
    let accepted = acceptance::apply(review, &mut findings);
    settings.policy.apply(&mut findings.diagnostics);
    Verdict::new(findings, accepted, review.is_dry_run)
}

/// Padding must not get a change past a policy, but without one nothing is known against it.
fn unexamined(settings: &Settings) -> Examination {
    let message =
        format!("the review has over {} keys and values, so it is not checked", review::MOST_WEIGHT);
    let help = "Make the object smaller, or check it with `podplan plan --live`.";
    let mut examination = Examination::default();
    examination.diagnostics.push(Diagnostic::new(Code::INPUT_TOO_LARGE, message, help));
    examination.excuse(|_| !settings.policy.denies_a_hazard());
    examination
}

fn unjudged(codes: &[Code]) -> Option<Diagnostic> {
    let names: Vec<_> = codes.iter().map(|code| code.as_str()).collect();
    let message = format!("the policy denies {}, which could not be judged", listed(&names));
    let help = "Let the webhook read what is unchecked. `--deny unchecked` denies such changes.";
    (!codes.is_empty()).then(|| Diagnostic::new(Code::UNCHECKED, message, help))
}
