//! SARIF 2.1.0, for code scanning.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use serde_json::{Value, json};

use super::severity_name;
use crate::diagnostic::{Code, Diagnostic, Source};
use crate::explain::Catalogue;
use crate::input::Input;
use crate::plan::Report;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

/// A SARIF log with a result for each diagnostic of a report.
pub fn sarif(report: &Report) -> Value {
    sarif_in(report, &Input::default())
}

/// The same, where what has no place of its own stands at the start of the input's first file.
pub fn sarif_in(report: &Report, input: &Input) -> Value {
    let mut findings: Vec<_> = report.diagnostics.iter().map(|diagnostic| (diagnostic, None)).collect();
    for plan in super::summary::worst_first(report) {
        findings.extend(plan.diagnostics.iter().map(|diagnostic| (diagnostic, plan.source.as_ref())));
    }
    findings.sort_by_key(|(diagnostic, _)| diagnostic.severity);
    log(&findings, input)
}

/// A SARIF log with a result for each diagnostic.
pub fn sarif_diagnostics(diagnostics: &[Diagnostic]) -> Value {
    sarif_diagnostics_in(diagnostics, &Input::default())
}

/// The same, where what has no place of its own stands at the start of the input's first file.
pub fn sarif_diagnostics_in(diagnostics: &[Diagnostic], input: &Input) -> Value {
    log(&diagnostics.iter().map(|diagnostic| (diagnostic, None)).collect::<Vec<_>>(), input)
}

/// Each finding comes with the place to use if it has none: GitHub rejects a log with one unplaced result.
fn log(findings: &[(&Diagnostic, Option<&Source>)], input: &Input) -> Value {
    let file = input.files().first().map(|file| file.name.clone()).unwrap_or_default();
    let start = Source { file, line: 1, column: 1, end_line: 1, end_column: 1 };
    let codes: BTreeSet<Code> = findings.iter().map(|(diagnostic, _)| diagnostic.code).collect();
    static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(Catalogue::load);
    let rules: Vec<_> = codes.iter().map(|code| rule(*code, &CATALOGUE)).collect();
    let result = |(diagnostic, fallback): &(&Diagnostic, Option<&Source>)| {
        let message = format!("{}\n{}", diagnostic.message, diagnostic.help);
        let source = diagnostic.source.as_ref().or(*fallback).unwrap_or(&start);
        json!({
            "ruleId": diagnostic.code,
            "ruleIndex": codes.iter().position(|code| *code == diagnostic.code),
            "level": severity_name(diagnostic.severity),
            "message": {"text": escape_message(message.trim_end())},
            "locations": [location(source)],
            "properties": {"path": diagnostic.path, "pods": diagnostic.pods},
        })
    };
    let was_readable =
        !findings.iter().any(|(found, _)| found.is_error() && found.code.is_unreadable_input());
    json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "podplan", "semanticVersion": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "invocations": [{"executionSuccessful": was_readable}],
            "columnKind": "utf16CodeUnits",
            "results": findings.iter().map(result).collect::<Vec<_>>(),
        }],
    })
}

fn rule(code: Code, catalogue: &Catalogue) -> Value {
    let mut rule = json!({"id": code, "defaultConfiguration": {"level": severity_name(code.severity())}});
    if let Some(entry) = catalogue.get(code) {
        let details = entry.details.replace('\n', " ");
        rule["shortDescription"] = json!({"text": entry.summary});
        rule["fullDescription"] = json!({"text": format!("{} {details}", entry.summary)});
        rule["help"] = json!({"text": details, "markdown": details});
    }
    rule
}

fn location(source: &Source) -> Value {
    json!({"physicalLocation": {
        "artifactLocation": {"uri": uri(&source.file)},
        "region": {
            "startLine": source.line,
            "startColumn": source.column,
            "endLine": source.end_line,
            "endColumn": source.end_column,
        },
    }})
}

/// In a SARIF message, brackets before a parenthesis make a link, and braces a placeholder.
fn escape_message(text: &str) -> String {
    text.replace("](", "\\](").replace('{', "{{").replace('}', "}}")
}

fn uri(path: &str) -> String {
    let path = if path.is_empty() { Input::UNNAMED } else { path };
    let mut uri = String::from(if path.starts_with('/') { "file://" } else { "" });
    for byte in path.bytes() {
        if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) {
            uri.push(byte.into());
        } else {
            uri += &format!("%{byte:02X}");
        }
    }
    uri
}
