//! Any other type of request, which podplan names and does not judge.

use super::RequestType;
use crate::diagnostic::wording::quoted;
use crate::plan::assess::Accepted;
use crate::plan::hazards::unjudged_change;

pub(super) const TYPE: RequestType = RequestType {
    name: "",
    phases: &[],
    shares_queue: false,
    aborts: &[],
    plan: |_, request, _| {
        Ok(unjudged(&format!("a request of type {}", quoted(&request.view.request_type)), "spec.type"))
    },
    roll_back: None,
};

pub(super) fn unjudged(what: &str, path: &str) -> Accepted {
    Accepted { diagnostics: vec![unjudged_change::of(what).at(None, path)], ..Accepted::default() }
}
