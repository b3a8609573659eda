//! Requests that wait for others to succeed.

use indexmap::IndexSet;

use super::pass::Pass;
use super::{Resource, keys};
use crate::api::Phase;
use crate::api::object::{annotated_names, annotation, version};
use crate::diagnostic::wording::quoted;

pub(super) enum Dependencies {
    Met,
    Unfinished(String),
    /// One has ended without success.
    Unsuccessful,
    /// Why they can never be met.
    Impossible(String),
}

/// Judges the dependencies in order, and asks each to wake this request when it ends.
pub(super) fn check(pass: &mut Pass) -> Dependencies {
    let object = pass.object.clone();
    for name in annotated_names(&object, keys::DEPENDS_ON) {
        let key = pass.key_of(Resource::OpsRequest, name);
        let Some(dependency) = pass.get(&key) else {
            return Dependencies::Impossible(format!(
                "It depends on request {}, which does not exist.",
                quoted(name)
            ));
        };
        if leads_back(pass, name) {
            return Dependencies::Impossible(format!(
                "It depends on itself, by way of request {}.",
                quoted(name)
            ));
        }
        let mut dependents: Vec<&str> = annotated_names(&dependency, keys::DEPENDENTS).collect();
        if !dependents.contains(&pass.key.name.as_str()) {
            dependents.push(&pass.key.name);
            pass.annotate(&key, &dependency, keys::DEPENDENTS, &dependents.join(","));
        }
        match Phase::of(&dependency) {
            Some(Phase::Succeed) => {}
            Some(Phase::Failed | Phase::Cancelled | Phase::Aborted) => return Dependencies::Unsuccessful,
            _ => return Dependencies::Unfinished(name.to_owned()),
        }
    }
    Dependencies::Met
}

/// Whether `first` is this request, or waits for it through others.
fn leads_back(pass: &Pass, first: &str) -> bool {
    let mut seen = IndexSet::new();
    let mut to_visit = vec![first.to_owned()];
    while let Some(name) = to_visit.pop() {
        if name == pass.key.name {
            return true;
        }
        let request = pass.find(Resource::OpsRequest, &name).unwrap_or_default();
        if matches!(Phase::of(&request), None | Some(Phase::Pending)) && seen.insert(name) {
            to_visit.extend(annotated_names(&request, keys::DEPENDS_ON).map(str::to_owned));
        }
    }
    false
}

/// Wakes the requests that depend on this one, which has ended.
pub(super) fn wake_dependents(pass: &mut Pass) {
    let object = pass.object.clone();
    for name in annotated_names(&object, keys::DEPENDENTS).filter(|name| *name != pass.key.name) {
        let key = pass.key_of(Resource::OpsRequest, name);
        let Some(dependent) = pass.get(&key) else { continue };
        // Versions only rise, so that two dependencies do not take turns at waking it for ever.
        let (last, ours) = (annotation(&dependent, keys::WAKE), version(&object));
        let is_newer = match (last.parse::<u64>(), ours.parse::<u64>()) {
            (Ok(last), Ok(ours)) => ours > last,
            _ => last != ours,
        };
        if is_newer && (last.is_empty() || !Phase::of(&dependent).is_some_and(Phase::is_terminal)) {
            pass.annotate(&key, &dependent, keys::WAKE, ours);
        }
    }
}
