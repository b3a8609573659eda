//! The API server's verdict on an object, over the releases that serve its `apiVersion`.

use serde_json::Value;

use super::Release;
use super::rule::{LEGACY, Releases, Rule, V1, V07, V09};
use super::tables::{CLUSTER, REQUEST};
use super::walk::{check, check_known, check_update, release_names};
use crate::api::{Faults, Kind, is_legacy, unserved_version};
use crate::diagnostic::{Code, Diagnostic, Severity};

pub(super) struct Review {
    /// Whether any of the releases would store the object.
    pub(super) is_admitted: bool,
    /// The object with the defaults of the release that it fits best.
    pub(super) stored: Value,
    pub(super) diagnostics: Vec<Diagnostic>,
}

pub(super) fn review(
    object: &Value,
    old: Option<&Value>,
    release: Option<Release>,
    document: Option<usize>,
) -> Review {
    let (rule, kind) = match Kind::of(object) {
        Some(kind @ Kind::Cluster) => (&CLUSTER, kind),
        Some(kind @ Kind::OpsRequest) => (&REQUEST, kind),
        _ => return Review { is_admitted: true, stored: object.clone(), diagnostics: Vec::new() },
    };
    if let Some(fault) = unserved_version(object, kind) {
        let diagnostics = vec![fault.at(document, "apiVersion")];
        return Review { is_admitted: false, stored: object.clone(), diagnostics };
    }
    let subject = Subject { object, old, rule, document };
    let releases = match release {
        _ if !is_legacy(object) => V1,
        Some(Release::V0_7) => V07,
        Some(Release::V0_9) => V09,
        None => LEGACY,
    };
    let mut review = if releases == LEGACY { subject.review_both() } else { subject.review(releases) };
    review.diagnostics.extend(subject.unusable_fields(releases));
    review
}

struct Subject<'a> {
    object: &'a Value,
    old: Option<&'a Value>,
    rule: &'a Rule,
    document: Option<usize>,
}

impl Subject<'_> {
    fn review(&self, release: Releases) -> Review {
        let with_defaults = |object: &Value| {
            let mut stored = object.clone();
            self.rule.apply_defaults(&mut stored, release);
            stored
        };
        let (stored, faults) = (with_defaults(self.object), Faults::new(self.document));
        check(&faults.root(&stored), self.rule, release);
        if let Some(old) = self.old {
            check_update(&faults.root(&stored), &with_defaults(old), self.rule, release);
        }
        let diagnostics = faults.take();
        Review { is_admitted: diagnostics.is_empty(), stored, diagnostics }
    }

    fn unusable_fields(&self, releases: Releases) -> Vec<Diagnostic> {
        let faults = Faults::new(self.document);
        check_known(&faults.root(self.object), self.rule, releases);
        let mut found = faults.take();
        if releases != V1 {
            found.iter_mut().for_each(|fault| fault.severity = Severity::Warning);
        }
        found
    }

    /// The release that the object fits best decides. What only the other refuses is a warning.
    fn review_both(&self) -> Review {
        let (older, newer) = (self.review(V07), self.review(V09));
        let misfit = |review: &Review, release| {
            (!review.is_admitted, self.unusable_fields(release).len(), review.diagnostics.len())
        };
        let (mut best, best_release, other) =
            if misfit(&older, V07) < misfit(&newer, V09) { (older, V07, newer) } else { (newer, V09, older) };
        let (best_name, other_name) = (release_names(best_release), release_names(LEGACY ^ best_release));
        let is_in = |faults: &[Diagnostic], fault: &Diagnostic| {
            faults.iter().any(|known| known.path == fault.path && known.code == fault.code)
        };
        for fault in best.diagnostics.iter_mut().filter(|fault| !is_in(&other.diagnostics, fault)) {
            fault.message = format!("in KubeBlocks {best_name}, {}", fault.message);
            fault.help =
                format!("{} KubeBlocks {other_name} refuses this object for other reasons.", fault.help);
        }
        for mut fault in other.diagnostics {
            if !is_in(&best.diagnostics, &fault) {
                (fault.code, fault.severity) = (Code::RELEASE_DEPENDENT, Severity::Warning);
                fault.message = format!("in KubeBlocks {other_name}, {}", fault.message);
                fault.help = format!(
                    "{} {best_name} has no such rule; `--release {best_name}` judges by it alone.",
                    fault.help
                );
                best.diagnostics.push(fault);
            }
        }
        best
    }
}
