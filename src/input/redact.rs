//! Cuts objects down to what a plan or a status reads, so that they can be shared.

mod leaves;
mod sieve;

use std::sync::LazyLock;

use serde::Serialize;
use serde_json::Value;

use self::leaves::REDACTED;
use self::sieve::Sieve;
use super::{Input, to_yaml};
use crate::api::{Kind, annotation};
use crate::diagnostic::Diagnostic;

/// Only the fields of an object that a plan or a status reads; `None` for a kind that neither does.
/// It keeps known leaves rather than dropping known secrets, so a new or misplaced field never leaks.
pub fn redact_object(object: &Value) -> Option<Value> {
    static SIEVES: LazyLock<Vec<(&str, Sieve)>> = LazyLock::new(|| {
        let read = |(kind, own)| (kind, Sieve::read(&format!("{}, {own}", leaves::common())));
        leaves::by_kind().into_iter().map(read).collect()
    });
    let kind = Kind::of(object)?.as_str();
    SIEVES.iter().find(|(name, _)| *name == kind).map(|(_, sieve)| sieve.keep(object))
}

/// Whether `redact` has cut this Cluster's spec.
pub(crate) fn is_redacted(cluster: &Value) -> bool {
    annotation(cluster, REDACTED).is_some()
}

fn mark_if_cut(kept: &mut Value, whole: &Value) {
    if kept["kind"] == "Cluster"
        && kept["spec"] != whole["spec"]
        && let Some(metadata) = kept["metadata"].as_object_mut()
    {
        let mut annotations =
            metadata.get("annotations").and_then(Value::as_object).cloned().unwrap_or_default();
        annotations.insert(REDACTED.into(), "fields are left out; do not apply".into());
        metadata.insert("annotations".into(), annotations.into());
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
    for document in input.documents().iter().filter(|_| input.is_readable()) {
        let object = &document.value;
        let title =
            [&object["kind"], &object["metadata"]["name"]].map(|part| part.as_str().unwrap_or("?")).join("/");
        match redact_object(object) {
            Some(mut kept) => {
                mark_if_cut(&mut kept, object);
                redacted.text.push_str(if redacted.kept.is_empty() { "" } else { "---\n" });
                redacted.text.push_str(&to_yaml(&kept));
                redacted.kept.push(title);
            }
            None => redacted.left_out.push(title),
        }
    }
    redacted
}
