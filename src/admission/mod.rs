//! Whether an API server should take a request, a Cluster edit or a deletion, and with what warnings.
//!
//! The verdict is the planner's, except that nothing may get in the operator's way and that what is
//! merely not ready yet is a warning.

mod acceptance;
mod carrying_out;
mod deletion;
mod edit;
mod references;
mod request;
mod review;
mod scale;
mod scope;
mod state;
mod verdict;

use crate::api::{Kind, OpsRequest};
use crate::diagnostic::wording::listed;
use crate::diagnostic::{Code, Diagnostic, Policy, has_errors};
use crate::plan::Feature;
use crate::{Options, Release};
use verdict::Examination;

pub use acceptance::ACCEPT_ANNOTATION;
pub use references::{Gathering, Reference, references};
pub use review::{MalformedReview, Review, weight_of};
pub use scope::Enforce;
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
    /// Settings of the operator, besides those that are found.
    pub features: Vec<Feature>,
    /// Components whose pods all vote, in whichever Cluster has them.
    pub voters: Vec<String>,
    /// Which changes may be denied.
    pub enforce: Enforce,
}

/// Roughly the bytes that the plan of one review may take.
const LARGEST_PLAN: i64 = 16 << 20;

impl Settings {
    fn options(&self) -> Options {
        Options {
            release: self.release,
            features: self.features.clone(),
            voters: self.voters.clone(),
            later_policy: Some(self.policy.clone()),
            most_bytes: Some(LARGEST_PLAN),
            ..Options::default()
        }
    }
}

/// Whether the review has to be planned. Any other passes, whatever the state.
pub fn needs_plan(review: &Review, settings: &Settings) -> bool {
    if settings.operators.contains(&review.user) {
        return false;
    }
    match Kind::of(review.subject()) {
        Some(Kind::Cluster) if review.is_deletion => deletion::is_deliberate(review),
        _ if !review.is_write => false,
        Some(Kind::OpsRequest | Kind::Cluster) if review.is_too_heavy => !review.keeps_generation(),
        Some(Kind::OpsRequest) => request::asks_anew(review),
        Some(Kind::Cluster) => edit::changes_spec(&review.old_object, &review.object),
        _ => false,
    }
}

/// Whether any state could have a review that needs a plan denied. If not, it need not wait for the state.
pub fn can_deny(review: &Review, settings: &Settings) -> bool {
    may_scale(review) || Code::all().any(|code| settings.enforces(code, false))
}

fn may_scale(review: &Review) -> bool {
    match Kind::of(&review.object) {
        Some(Kind::Cluster) => review.is_too_heavy || scale::is_scaled(&review.old_object, &review.object),
        _ => review.object["spec"]["type"] == OpsRequest::SCALING,
    }
}

/// Decides one review.
pub fn decide(review: &Review, state: &dyn State, settings: &Settings) -> Verdict {
    if !needs_plan(review, settings) {
        return Verdict::default();
    }
    let mut findings = examine(review, state, settings, settings.options());
    findings.diagnostics.extend(state.shortcomings());
    let others = beside_the_scale(review, state, settings, &mut findings);
    let is_scale = findings.is_scale;
    let is_enforced = |code| settings.enforces(code, is_scale && !others.contains(&code));
    findings.unjudged.retain(|code| is_enforced(*code));
    findings.advice.extend(unjudged(&findings.unjudged));
    let accepted = acceptance::apply(review, &mut findings);
    findings.diagnostics.retain(|found| !settings.policy.silences(found));
    findings.excuse(|code| !is_enforced(code));
    findings.is_refused = has_errors(&findings.diagnostics);
    settings.policy.apply(&mut findings.diagnostics);
    Verdict::new(findings, accepted, review.is_dry_run)
}

fn examine(review: &Review, state: &dyn State, settings: &Settings, options: Options) -> Examination {
    match Kind::of(review.subject()) {
        _ if review.is_too_heavy => Examination { is_scale: may_scale(review), ..unexamined(settings) },
        _ if review.is_deletion => deletion::examine(review, state, options),
        Some(Kind::Cluster) => edit::examine(review, state, options),
        _ => Examination { is_scale: may_scale(review), ..request::examine(review, state, options) },
    }
}

/// Where only scales are enforced, what comes with one must neither get it denied nor get it past the policy.
/// So this plans the scale alone, without the later checks. It adds what a refusal has hidden, and returns the
/// codes that the scale does not cause.
fn beside_the_scale(
    review: &Review,
    state: &dyn State,
    settings: &Settings,
    findings: &mut Examination,
) -> Vec<Code> {
    if settings.enforce == Enforce::All || !findings.is_scale || review.is_too_heavy {
        return Vec::new();
    }
    let mut scale = review.clone();
    if Kind::of(&review.object) == Some(Kind::Cluster) {
        scale.object = scale::alone(&review.old_object, &review.object);
    }
    let overlooked: Vec<_> = Code::all().filter(|code| !settings.enforces(*code, true)).collect();
    let is_unclear = |found: &Diagnostic| match found.code {
        Code::UNCHECKED => settings.policy.denies_by_name(Code::UNCHECKED),
        code => found.is_error() && overlooked.contains(&code),
    };
    if scale.object == review.object && !findings.diagnostics.iter().any(is_unclear) {
        return Vec::new();
    }
    let mut alone = examine(&scale, state, settings, Options { overlooked, ..settings.options() });
    alone.diagnostics.extend(state.shortcomings());
    let codes = |found: &[Diagnostic]| found.iter().map(|found| found.code).collect::<Vec<_>>();
    let (mut of_whole, of_scale) = (codes(&findings.diagnostics), codes(&alone.diagnostics));
    if has_errors(&findings.diagnostics) {
        findings
            .diagnostics
            .extend(alone.diagnostics.into_iter().filter(|found| !of_whole.contains(&found.code)));
        (findings.components, findings.unjudged) = (alone.components, alone.unjudged);
    } else if has_errors(&alone.diagnostics) {
        // The rest makes the scale possible, so the two cannot be told apart.
        return Vec::new();
    }
    of_whole.retain(|code| !of_scale.contains(code));
    of_whole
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
