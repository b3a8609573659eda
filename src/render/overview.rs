//! The opening of a comment on several changes: one line, a table, and a count of every hazard.

use super::markdown::{code_span, icon};
use super::summary::{self, Verdict};
use crate::diagnostic::wording::counted;
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::plan::{ChangeKind, Plan, Report};

/// The rest of a comment is for the details.
const LONGEST_TABLE: usize = 24_000;
const MOST_FIELDS: usize = 3;

/// `plans` are the report's, the worst first.
pub(super) fn opening(report: &Report, tally: &str, plans: &[&Plan]) -> String {
    let findings = || report.all_diagnostics().filter(|found| found.severity != Severity::Note);
    let verdict = match findings().next() {
        _ if !report.ok => Verdict::Refused,
        Some(_) => Verdict::Hazardous,
        None => Verdict::Harmless,
    };
    let mut text = format!("### {} {tally}\n", icon(verdict));
    if !plans.is_empty() {
        text += "\n| | Cluster | Change | Pods | Disks | Findings |\n|---|---|---|---|---|---|\n";
    }
    for (shown, plan) in plans.iter().enumerate() {
        let row = row(plan);
        if text.len() + row.len() > LONGEST_TABLE {
            text += &format!("| | {} | | | | |\n", counted((plans.len() - shown) as i64, "more change"));
            break;
        }
        text += &row;
    }
    // With one plan, its row says the same.
    if plans.len() > 1 && findings().next().is_some() {
        let counts = codes(findings()).into_iter().map(|(code, count)| format!("{count} `{code}`"));
        text += &format!("\n**In all:** {}.\n", counts.collect::<Vec<_>>().join(", "));
    }
    text
}

fn row(plan: &Plan) -> String {
    let totals = &plan.totals;
    let pods = [
        (totals.pods_deleted, "deleted"),
        (totals.pods_restarted, "restarted"),
        (totals.pods_created, "new"),
    ];
    let disks = [
        (totals.volumes_deleted, "deleted"),
        (totals.volumes_resized, "resized"),
        (totals.volumes_created, "new"),
    ];
    let [pods, disks] = [pods, disks].map(|counts| {
        let counts =
            counts.iter().filter(|(count, _)| *count > 0).map(|(count, fate)| format!("{count} {fate}"));
        counts.collect::<Vec<_>>().join(", ")
    });
    let findings = codes(plan.diagnostics.iter().filter(|found| found.severity != Severity::Note));
    let findings: Vec<_> = findings.iter().map(|(code, _)| format!("`{code}`")).collect();
    let (verdict, cluster) = (Verdict::of(plan), cell(&summary::cluster(plan)));
    let refusal = if verdict == Verdict::Refused { "refused: " } else { "" };
    let (icon, change, findings) = (icon(verdict), change(plan), findings.join(", "));
    format!("| {icon} | {cluster} | {change} | {pods} | {disks} | {refusal}{findings} |\n")
}

fn change(plan: &Plan) -> String {
    let request = cell(plan.request.as_deref().unwrap_or_default());
    match (plan.kind, &plan.renamed_to) {
        (ChangeKind::Request, _) => format!("request {request}"),
        (ChangeKind::Rollback, _) => format!("rollback of {request}"),
        (ChangeKind::Create, _) => "created".to_owned(),
        (ChangeKind::Delete, Some(name)) => format!("renamed to {}", cell(name)),
        (ChangeKind::Delete, None) => "deleted".to_owned(),
        (ChangeKind::Edit, _) => {
            let mut fields = Vec::new();
            for field in plan.changed.iter().filter_map(|field| field.path.rsplit('.').next()) {
                let field = cell(field.split('[').next().unwrap_or_default());
                if !fields.contains(&field) && fields.len() <= MOST_FIELDS {
                    fields.push(if fields.len() < MOST_FIELDS { field } else { "…".to_owned() });
                }
            }
            if fields.is_empty() { "edited".to_owned() } else { fields.join(", ") }
        }
    }
}

/// A bar would end the cell, even in a code span.
fn cell(text: &str) -> String {
    code_span(&text.replace('|', "\\u{7c}"))
}

/// How often each code occurs: the errors first, and then from the gravest down.
fn codes<'d>(findings: impl Iterator<Item = &'d Diagnostic>) -> Vec<(Code, usize)> {
    let mut counts: Vec<(&Diagnostic, usize)> = Vec::new();
    for found in findings {
        match counts.iter_mut().find(|(first, _)| first.code == found.code) {
            Some((_, count)) => *count += 1,
            None => counts.push((found, 1)),
        }
    }
    counts.sort_by_cached_key(|(first, _)| first.severity as usize * 1024 + first.code.gravity());
    counts.into_iter().map(|(first, count)| (first.code, count)).collect()
}
