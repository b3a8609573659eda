//! What podplan has to say: errors, hazards and notes, each with a stable code and a way out.

mod code;
mod codes;
mod policy;
#[cfg(feature = "wasm")]
mod typescript;
pub mod wording;

use serde::Serialize;

pub use code::Code;
pub use policy::Policy;

/// How much a diagnostic matters.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The change is refused or denied, or the input cannot be read.
    Error,
    /// Legal, but dangerous or probably not what was meant.
    Warning,
    /// Something to know, such as a check that lacked its input.
    Note,
}

/// A range of text. Lines and columns count from 1, and columns count UTF-16 units, as editors do.
#[derive(Clone, Debug, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Source {
    /// The name under which the text was given.
    pub file: String,
    /// The line of the first character.
    pub line: u32,
    /// The column of the first character.
    pub column: u32,
    /// The line of the last character.
    pub end_line: u32,
    /// The column just after the last character.
    pub end_column: u32,
}

/// A goal for `suggest` that avoids a hazard.
#[derive(Clone, Copy, Debug, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Remedy {
    /// `keep` the hazard's pods.
    KeepLeader,
    /// `keepDisks`.
    KeepDisks,
    /// `remove` the pods that are not ready.
    RemoveUnready,
    /// `restore` the hazard's pods.
    Restore,
    /// The same change as a patch of the Cluster.
    EditCluster,
}

/// One finding.
#[derive(Clone, Debug, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// The stable code, which `podplan explain` describes.
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub code: Code,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub help: String,
    /// The same as a goal, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remedy: Option<Remedy>,
    /// The field concerned, such as `spec.horizontalScaling[0].scaleIn`; empty for a whole object.
    pub path: String,
    /// Where that field stands, if the input was text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
    /// The pods concerned; at most the first hundred.
    pub pods: Vec<String>,
    /// The index of the object that `path` is in, among the input's documents.
    #[serde(skip)]
    pub document: Option<usize>,
    /// For an `unchecked` note, what was not checked.
    #[serde(skip)]
    pub(crate) unchecked: Option<String>,
}

impl Diagnostic {
    /// The most names in `pods`. A diagnostic that lists this many may concern more.
    pub(crate) const LISTED_PODS: usize = 100;

    /// A diagnostic with the code's usual severity and no place yet.
    pub fn new(code: Code, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self {
            severity: code.severity(),
            code,
            message: message.into(),
            help: help.into(),
            remedy: None,
            path: String::new(),
            source: None,
            pods: Vec::new(),
            document: None,
            unchecked: None,
        }
    }

    /// The note that `what` was not checked.
    pub fn unchecked(what: String, help: impl Into<String>) -> Self {
        let note = Self::new(Code::UNCHECKED, format!("not checked: {what}"), help);
        Self { unchecked: Some(what), ..note }
    }

    /// Points at a field of one of the input's documents; `Input::locate` then finds its position.
    #[must_use]
    pub fn at(mut self, document: Option<usize>, path: impl Into<String>) -> Self {
        self.document = document;
        self.path = path.into();
        self
    }

    /// Changes the severity.
    #[must_use]
    pub fn with_severity(mut self, severity: Severity) -> Self {
        self.severity = severity;
        self
    }

    pub(crate) fn with_remedy(mut self, remedy: impl Into<Option<Remedy>>) -> Self {
        self.remedy = remedy.into();
        self
    }

    /// Names the pods concerned.
    #[must_use]
    pub fn with_pods<S: AsRef<str>>(mut self, pods: &[S]) -> Self {
        self.pods = pods.iter().take(Self::LISTED_PODS).map(|pod| pod.as_ref().to_owned()).collect();
        self
    }

    /// Whether it refuses something.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// Whether any of these refuses something.
pub fn has_errors(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.iter().any(Diagnostic::is_error)
}
