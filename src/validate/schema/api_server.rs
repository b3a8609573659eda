//! The API server's verdict on an object, in one release or over those that serve its `apiVersion`.

use serde_json::Value;

use super::fields::{check_usable, count_foreign, visit};
use super::releases::{
    LEGACY, MAIN, Releases, V07, V11, V095, V102, likeliest, release_names, serving, tag_of,
};
use super::rule::Rule;
use super::tables::{CLUSTER, REQUEST};
use super::walk::{check, check_update};
use crate::api::{Faults, Kind, is_stored, unserved_version};
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::release::Release;

pub(super) struct Review {
    /// Whether any of the releases would store the object.
    pub(super) is_admitted: bool,
    /// The object with the defaults of the release that it fits best.
    pub(super) stored: Value,
    /// That release, if it was named.
    pub(super) tag: Option<Releases>,
    pub(super) diagnostics: Vec<Diagnostic>,
}

/// A `release` that does not serve the object's `apiVersion` counts as none.
pub(super) fn review(
    object: &Value,
    old: Option<&Value>,
    release: Option<Release>,
    document: Option<usize>,
) -> Review {
    let mut stored = object.clone();
    let subject = match Subject::new(object, old, document) {
        Some(Ok(subject)) => subject,
        Some(Err(unserved)) => {
            return Review { is_admitted: false, stored, tag: None, diagnostics: vec![*unserved] };
        }
        None => return Review { is_admitted: true, stored, tag: None, diagnostics: Vec::new() },
    };
    let tag = release.map(tag_of).filter(|tag| tag & serving(object) != 0);
    let verdict = match tag {
        Some(tag) => subject.judge_by(tag),
        None if serving(object) == LEGACY => subject.judge_older_api(),
        None => subject.judge_newer_api(),
    };
    subject.rule.apply_defaults(&mut stored, verdict.tag);
    let is_admitted = verdict.refusals.is_empty();
    Review { is_admitted, stored, tag, diagnostics: [verdict.refusals, verdict.remarks].concat() }
}

pub(super) fn table_of(object: &Value) -> Option<&'static Rule> {
    match Kind::of(object)? {
        Kind::Cluster => Some(&CLUSTER),
        Kind::OpsRequest => Some(&REQUEST),
        _ => None,
    }
}

/// What the release that decides says, and what else is worth knowing.
struct Verdict {
    tag: Releases,
    refusals: Vec<Diagnostic>,
    remarks: Vec<Diagnostic>,
}

/// A Cluster or request that is being created, or replaces `old`.
pub(super) struct Subject<'a> {
    object: &'a Value,
    old: Option<&'a Value>,
    pub(super) rule: &'static Rule,
    document: Option<usize>,
}

impl<'a> Subject<'a> {
    /// `None` for other kinds, and an error for an `apiVersion` that no release serves.
    pub(super) fn new(
        object: &'a Value,
        old: Option<&'a Value>,
        document: Option<usize>,
    ) -> Option<Result<Self, Box<Diagnostic>>> {
        let rule = table_of(object)?;
        let old = old.filter(|old| old["apiVersion"] == object["apiVersion"]);
        Some(match unserved_version(object, Kind::of(object)?) {
            Some(fault) => Err(Box::new(fault.at(document, "apiVersion"))),
            None => Ok(Self { object, old, rule, document }),
        })
    }

    pub(super) fn refusals(&self, tag: Releases) -> Vec<Diagnostic> {
        let faults = Faults::new(self.document);
        let root = faults.root(self.object);
        check(&root, self.rule, tag);
        if let Some(old) = self.old {
            check_update(&root, old, self.rule, tag);
        }
        faults.take()
    }

    fn unusable_fields(&self, releases: Releases, judged: Releases) -> Vec<Diagnostic> {
        let faults = Faults::new(self.document);
        check_usable(&faults.root(self.object), self.rule, releases, judged);
        let mut found = faults.take();
        if releases & LEGACY != 0 {
            found.iter_mut().for_each(|fault| fault.severity = Severity::Warning);
        }
        found
    }

    fn judge_by(&self, tag: Releases) -> Verdict {
        Verdict { tag, refusals: self.refusals(tag), remarks: self.unusable_fields(tag, tag) }
    }

    /// Of 0.7 and 0.9, the one that the object fits best decides. What only the other refuses is a warning.
    fn judge_older_api(&self) -> Verdict {
        let [newer, older] = [V095, V07].map(|tag| self.judge_by(tag));
        let faults =
            |verdict: &Verdict| (!verdict.refusals.is_empty(), verdict.remarks.len(), verdict.refusals.len());
        let (mut best, other) = if faults(&older) < faults(&newer) { (older, newer) } else { (newer, older) };
        best.remarks = refused_only_by(&other, &best);
        best.remarks.extend(self.unusable_fields(V07 | V095, V07 | V095));
        for fault in best.refusals.iter_mut().filter(|fault| !is_among(&other.refusals, fault)) {
            fault.message = format!("in KubeBlocks {}, {}", release_names(best.tag), fault.message);
            fault.help +=
                &format!(" KubeBlocks {} refuses this object for other reasons.", release_names(other.tag));
        }
        best
    }

    /// The release that has the object's fields decides, and of several the most lenient. Where that is
    /// a preview, what the stable one would refuse or drop is a warning.
    fn judge_newer_api(&self) -> Verdict {
        const JUDGED: Releases = V102 | V11 | MAIN;
        let verdict = |tag| Verdict { tag, refusals: self.refusals(tag), remarks: Vec::new() };
        let foreign = |object, tag| count_foreign(object, self.rule, tag, JUDGED);
        let misfit = |verdict: &Verdict| {
            let of_old = self.old.map_or(0, |old| foreign(old, verdict.tag));
            (foreign(self.object, verdict.tag), of_old, verdict.refusals.len())
        };
        let mut best = likeliest(JUDGED).map(verdict).min_by_key(misfit).unwrap_or_else(|| verdict(V102));
        // What an API server has stored shows which fields it has.
        let is_on_preview =
            self.old.into_iter().chain([self.object]).any(|it| is_stored(it) && foreign(it, V102) > 0);
        if best.tag != V102 && !is_on_preview {
            best.remarks = refused_only_by(&verdict(V102), &best);
            best.remarks.extend(self.dropped_by(V102, best.tag));
        }
        best.remarks.extend(self.unusable_fields(best.tag, JUDGED));
        best
    }

    fn dropped_by(&self, tag: Releases, keeper: Releases) -> Vec<Diagnostic> {
        let faults = Faults::new(self.document);
        visit(&faults.root(self.object), self.rule, tag, &mut |place| {
            if place.is_lost() && place.exists_in() & keeper != 0 {
                let problem =
                    format!("is not a field in KubeBlocks {}, so it has no effect there", release_names(tag));
                let help = format!(
                    "It belongs to KubeBlocks {}. `--release` judges by one release alone.",
                    release_names(place.exists_in())
                );
                place.field.report(Code::RELEASE_DEPENDENT, &problem, &help);
            }
        });
        faults.take()
    }
}

fn is_among(faults: &[Diagnostic], fault: &Diagnostic) -> bool {
    faults.iter().any(|known| known.path == fault.path && known.code == fault.code)
}

fn refused_only_by(other: &Verdict, best: &Verdict) -> Vec<Diagnostic> {
    let name = release_names(best.tag);
    let as_warning = |mut fault: Diagnostic| {
        (fault.code, fault.severity) = (Code::RELEASE_DEPENDENT, Severity::Warning);
        fault.message = format!("in KubeBlocks {}, {}", release_names(other.tag), fault.message);
        fault.help += &format!(" {name} has no such rule; `--release {name}` judges by it alone.");
        fault
    };
    other.refusals.iter().filter(|fault| !is_among(&best.refusals, fault)).cloned().map(as_warning).collect()
}
