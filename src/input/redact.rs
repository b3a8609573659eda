//! Cuts objects down to what a plan or a status reads, so that they can be shared.

pub(super) mod leaves;
mod sieve;
mod versions;

use std::sync::LazyLock;

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;

use self::leaves::REDACTED;
pub(super) use self::sieve::Sieve;
use super::{Input, to_yaml};
use crate::api::object::field;
use crate::api::{Kind, annotation, name_of};
use crate::diagnostic::Diagnostic;

/// Only the fields of an object that a plan or a status reads; `None` for a kind that neither does.
/// It keeps known leaves rather than dropping known secrets, so a new or misplaced field never leaks.
pub fn redact_object(object: &Value) -> Option<Value> {
    Some(sieve_of(Kind::of(object)?)?.keep(object))
}

pub(super) fn sieve_of(kind: Kind) -> Option<&'static Sieve> {
    static SIEVES: LazyLock<Vec<(&str, Sieve)>> = LazyLock::new(|| {
        let read = |(kind, own)| (kind, Sieve::read(&format!("{}, {own}", leaves::common())));
        leaves::by_kind().into_iter().map(read).collect()
    });
    SIEVES.iter().find(|(name, _)| *name == kind.as_str()).map(|(_, sieve)| sieve)
}

/// Whether `redact` has cut this Cluster's spec.
pub(crate) fn is_redacted(cluster: &Value) -> bool {
    annotation(cluster, REDACTED).is_some()
}

/// Marks the versions of one Cluster whose specs are cut, and the hidden fields in which they differ.
fn mark(mut versions: Vec<(&Value, &mut Value)>) {
    let specs = versions.iter_mut().filter_map(|(whole, kept)| Some((&whole["spec"], kept.get_mut("spec")?)));
    let differ = versions::mark_differences(&mut specs.collect::<Vec<_>>());
    for (_, kept) in versions.into_iter().filter(|(whole, kept)| differ || kept["spec"] != whole["spec"]) {
        *field(kept, &["metadata", "annotations", REDACTED]) = "fields are left out; do not apply".into();
    }
}

/// Manifests that are safe to share.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Redacted {
    /// The version of this format.
    pub version: u32,
    /// Whether the input could be read. If not, `text` is empty.
    pub ok: bool,
    /// What was wrong with the input.
    pub diagnostics: Vec<Diagnostic>,
    /// The kept objects, as YAML documents.
    pub text: String,
    /// The same documents, one for each of `kept`.
    pub documents: Vec<String>,
    /// `Kind/name` of each object that `text` holds a part of.
    pub kept: Vec<String>,
    /// `Kind/name` of each object that was left out whole.
    pub left_out: Vec<String>,
}

/// The input without Secrets, environment values, comments or anything else that no plan reads.
/// A Cluster whose spec is cut gets the annotation `podplan.io/redacted`.
pub fn redact(input: &Input) -> Redacted {
    let mut redacted = Redacted {
        version: 1,
        ok: input.is_readable(),
        diagnostics: input.diagnostics().to_vec(),
        ..Redacted::default()
    };
    let mut objects = Vec::new();
    for object in input.documents().iter().map(|document| &document.value).filter(|_| input.is_readable()) {
        let title =
            [&object["kind"], &object["metadata"]["name"]].map(|part| part.as_str().unwrap_or("?")).join("/");
        let kept = redact_object(object);
        if kept.is_some() { &mut redacted.kept } else { &mut redacted.left_out }.push(title);
        objects.extend(kept.map(|kept| (object, kept)));
    }
    let mut clusters = IndexMap::<_, Vec<_>>::new();
    for (whole, kept) in objects.iter_mut().filter(|(whole, _)| Kind::of(whole) == Some(Kind::Cluster)) {
        clusters.entry(name_of(whole)).or_default().push((*whole, kept));
    }
    clusters.into_values().for_each(mark);
    redacted.documents = objects.iter().map(|(_, kept)| to_yaml(kept)).collect();
    redacted.text = redacted.documents.join("---\n");
    redacted
}
