//! The annotation by which an object accepts hazards.

use serde_json::Value;

use super::Review;
use super::verdict::Examination;
use crate::diagnostic::wording::{did_you_mean, quoted};
use crate::diagnostic::{Code, Diagnostic, Severity};

/// Holds `CODE` or `CODE=POD` items, separated by commas or white space.
///
/// Users store this, so its meaning is fixed: another format would get another key.
pub const ACCEPT_ANNOTATION: &str = "podplan.io/accept-hazards";

/// More could not be shown, and each costs a search for the nearest code.
const REPORTED_ITEMS: usize = 8;

/// Takes accepted hazards out of the policy's reach, and returns their codes.
pub(super) fn apply(review: &Review, findings: &mut Examination) -> Vec<Code> {
    let (written, earlier) = (items(review.subject()), items(&review.old_object));
    let is_valid = |code: &str| Code::named(code).is_some_and(|code| code.severity() != Severity::Error);
    let invalid = written.iter().filter(|(code, pod)| !is_valid(code) || *pod == Some(""));
    findings.advice.extend(invalid.take(REPORTED_ITEMS).map(|(code, _)| invalid_item(code)));

    let mut accepted = Vec::new();
    for diagnostic in std::mem::take(&mut findings.diagnostics) {
        let code = diagnostic.code.as_str();
        let names = |pod: &String| written.contains(&(code, Some(pod.as_str())));
        let lists_every_pod = (1..Diagnostic::LISTED_PODS).contains(&diagnostic.pods.len());
        let is_for_these_pods = lists_every_pod && diagnostic.pods.iter().all(names);
        if diagnostic.is_error() || !(is_for_these_pods || written.contains(&(code, None))) {
            findings.diagnostics.push(diagnostic);
            continue;
        }
        accepted.push(diagnostic.code);
        // Left over from an earlier edit, it may have been forgotten.
        if !is_for_these_pods && earlier.contains(&(code, None)) {
            findings.advice.push(diagnostic);
        }
    }
    accepted.sort_unstable();
    accepted.dedup();
    accepted
}

fn items(object: &Value) -> Vec<(&str, Option<&str>)> {
    let text = object["metadata"]["annotations"][ACCEPT_ANNOTATION].as_str().unwrap_or_default();
    let items = text.split(|character: char| character == ',' || character.is_whitespace());
    let items = items.filter(|item| !item.is_empty());
    items.map(|item| item.split_once('=').map_or((item, None), |(code, pod)| (code, Some(pod)))).collect()
}

fn invalid_item(name: &str) -> Diagnostic {
    let hazards = Code::all().filter(|code| code.is_hazard()).map(Code::as_str);
    let (problem, help) = match Code::named(name).map(Code::severity) {
        Some(Severity::Error) => {
            ("is a refusal", "Only hazards can be accepted; correct the change instead.".to_owned())
        }
        Some(_) => ("has no pod after `=`", "Write `CODE` or `CODE=POD`.".to_owned()),
        None => {
            ("is not a hazard", format!("{}`podplan explain` lists the codes.", did_you_mean(name, hazards)))
        }
    };
    let message =
        format!("{} in the annotation `{ACCEPT_ANNOTATION}` {problem}, so it accepts nothing", quoted(name));
    Diagnostic::new(Code::INVALID_ACCEPTANCE, message, help)
}
