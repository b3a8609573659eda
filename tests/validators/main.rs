//! Validation, derived values and status, through the library's public names.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

#[path = "../support/mod.rs"]
mod support;

mod cluster_phase;
mod clusters;
mod derived;
mod legacy_clusters;
mod malformed;
mod pod_age;
mod progress;
mod requests;

use podplan::validate::schema::{Options, validate};
use podplan::{Diagnostic, Input, Severity};
use serde_json::Value;

const LEGACY: &str = "apps.kubeblocks.io/v1alpha1";

/// An object from YAML.
fn yaml(text: &str) -> Value {
    let input = Input::from_text(text);
    assert!(input.is_readable(), "{:?}", input.diagnostics());
    input.documents()[0].value.clone()
}

/// An object of a kind and name, with the rest of its top-level fields in flow YAML.
fn object(api_version: &str, kind: &str, name: &str, rest: &str) -> Value {
    yaml(&format!("{{apiVersion: {api_version}, kind: {kind}, metadata: {{name: '{name}'}}, {rest}}}"))
}

/// Errors and warnings as `severity code path`.
fn brief(diagnostics: &[Diagnostic]) -> Vec<String> {
    let line = |found: &Diagnostic| {
        let severity = if found.is_error() { "error" } else { "warning" };
        format!("{severity} {} {}", found.code, found.path)
    };
    diagnostics.iter().filter(|found| found.severity != Severity::Note).map(line).collect()
}

fn findings_with(objects: &[Value], options: &Options) -> Vec<String> {
    let report = validate(&Input::from_values(objects.to_vec()), options);
    assert_eq!(report.ok, !report.diagnostics.iter().any(Diagnostic::is_error));
    brief(&report.diagnostics)
}

fn findings(objects: &[Value]) -> Vec<String> {
    findings_with(objects, &Options::default())
}

const NONE: [&str; 0] = [];
