//! Workflow commands, which GitHub Actions shows as annotations on a pull request's lines.

use super::outline::outlines;
use super::{printable, summary};
use crate::diagnostic::{Diagnostic, Severity, Source};
use crate::plan::{Plan, Report};

/// An annotation for each diagnostic of a report, and a notice with each plan.
pub fn github(report: &Report) -> String {
    let (before, after) = summary::around_plans(report);
    let mut commands = github_diagnostics(before);
    for plan in summary::worst_first(report) {
        commands += &annotations(&plan.diagnostics, plan.source.as_ref());
        commands +=
            &command("notice", plan.source.as_ref(), &summary::title(plan, printable), &plan_lines(plan));
    }
    commands + &github_diagnostics(after)
}

/// An annotation for each diagnostic.
pub fn github_diagnostics(diagnostics: &[Diagnostic]) -> String {
    annotations(diagnostics, None)
}

fn annotations(diagnostics: &[Diagnostic], fallback: Option<&Source>) -> String {
    let mut commands = String::new();
    for diagnostic in diagnostics.iter().filter(|diagnostic| !summary::is_unchecked_note(diagnostic)) {
        let level = match diagnostic.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "notice",
        };
        let lines = [printable(&diagnostic.message), printable(&diagnostic.help)];
        commands +=
            &command(level, diagnostic.source.as_ref().or(fallback), diagnostic.code.as_str(), &lines);
    }
    // GitHub shows only ten annotations of a level for each step.
    commands.extend(
        summary::unchecked(diagnostics).map(|line| command("notice", fallback, "unchecked", &[line])),
    );
    commands
}

fn plan_lines(plan: &Plan) -> Vec<String> {
    let mut lines = vec![format!("{}: {}", summary::verdict(plan), summary::totals(plan))];
    for outline in outlines(plan, false) {
        lines.push(outline.heading);
        lines.extend(
            outline.rows.iter().map(|row| format!("{} {}  {}", row.sign.symbol(), row.subject, row.note)),
        );
    }
    lines
}

fn command(level: &str, source: Option<&Source>, title: &str, lines: &[String]) -> String {
    let mut place = String::new();
    if let Some(Source { file, line, column, end_line, end_column }) = source {
        place = format!("file={},line={line},endLine={end_line},", escape_property(&printable(file)));
        // Columns are allowed only within one line.
        if line == end_line {
            place += &format!("col={column},endColumn={end_column},");
        }
    }
    format!("::{level} {place}title={}::{}\n", escape_property(title), escape(lines.join("\n").trim_end()))
}

fn escape(text: &str) -> String {
    text.replace('%', "%25").replace('\n', "%0A")
}

fn escape_property(text: &str) -> String {
    escape(text).replace(':', "%3A").replace(',', "%2C")
}
