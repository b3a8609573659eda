//! An audit as a table, with a line below it for each fault that a cell cannot explain.

use anstyle::{AnsiColor, Style};
use indexmap::{IndexMap, IndexSet};

use super::markdown::{code_span, prose};
use super::{TextOptions, markdown_diagnostics, printable, severity_name, text_diagnostics};
use crate::diagnostic::wording::counted;
use crate::diagnostic::{Code, Severity};
use crate::input::Input;
use crate::plan::{Audit, ComponentAudit};

const HEADINGS: [&str; 7] =
    ["Cluster", "Component", "Replicas", "State", "Next scale-in removes", "Quorum survives", "Deletion"];
/// The findings whose cause no cell shows.
const EXPLAINED: [Code; 5] = [
    Code::WEDGED,
    Code::MAY_NEVER_FINISH,
    Code::KEEPS_UNREADY_INSTANCE,
    Code::CHANGE_IN_PROGRESS,
    Code::WAITS_IN_QUEUE,
];
/// GitHub refuses a comment of more than 65,536 characters. The table and the list get a share each.
const LONGEST_MARKDOWN: [usize; 2] = [40_000, 15_000];
const WIDEST_COLUMN: usize = 80;

/// An audit for a terminal. `input` supplies the source lines that errors are shown on.
pub fn audit_text(audit: &Audit, input: &Input, options: TextOptions) -> String {
    let mut blocks = vec![text_diagnostics(&audit.diagnostics, input, options)];
    if !audit.components.is_empty() {
        let style = |style: Style| if options.color { style } else { Style::new() };
        let mut rows = vec![(style(Style::new().bold()), HEADINGS.map(str::to_uppercase))];
        rows.extend(audit.components.iter().map(|row| (style(color(row)), cells(row, printable))));
        let width = |column: usize| rows.iter().map(|(_, cells)| cells[column].chars().count()).max();
        let widths: [usize; 7] = std::array::from_fn(|column| width(column).unwrap_or(0).min(WIDEST_COLUMN));
        let line = |(style, cells): &(Style, [String; 7])| {
            let padded: Vec<_> =
                cells.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}")).collect();
            format!("{style}{}{style:#}\n", padded.join("  ").trim_end())
        };
        blocks.push(rows.iter().map(line).collect());
        let remarks = remarks(audit, options.all, printable, printable);
        blocks.push(remarks.into_iter().map(|remark| remark + "\n").collect());
        blocks.push(format!("{}\n", tally(audit)));
    }
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n")
}

/// An audit as GitHub-flavoured Markdown, short enough for a comment. Its first line counts every component.
pub fn audit_markdown(audit: &Audit) -> String {
    let mut blocks = Vec::new();
    if !audit.components.is_empty() {
        blocks.push(format!("**{}**\n", tally(audit)));
        // In a table, a bar ends the cell even inside a code span.
        let line =
            |cells: [String; 7]| format!("| {} |\n", cells.map(|cell| cell.replace('|', "\\|")).join(" | "));
        let head = line(HEADINGS.map(str::to_owned)) + "|---|---|--:|---|---|---|---|\n";
        let rows = audit.components.iter().map(|row| line(cells(row, code_span)));
        blocks.push(head + &cut(rows.collect(), LONGEST_MARKDOWN[0]));
        let remarks =
            remarks(audit, false, code_span, prose).into_iter().map(|remark| format!("- {remark}\n"));
        blocks.push(cut(remarks.collect(), LONGEST_MARKDOWN[1]));
    }
    blocks.push(markdown_diagnostics(&audit.diagnostics[..audit.diagnostics.len().min(10)]));
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n")
}

fn cut(lines: Vec<String>, longest: usize) -> String {
    let mut text = String::new();
    for (index, line) in lines.iter().enumerate() {
        if text.len() + line.len() > longest {
            return format!("{text}\n_{} more, which `podplan audit` prints._\n", lines.len() - index);
        }
        text += line;
    }
    text
}

fn color(row: &ComponentAudit) -> Style {
    match row.diagnostics.first().map(|found| found.severity) {
        _ if row.wedged || !row.ok => AnsiColor::Red.on_default(),
        Some(Severity::Warning) => AnsiColor::Yellow.on_default(),
        _ => Style::new(),
    }
}

fn cluster_name(row: &ComponentAudit) -> String {
    row.namespace
        .as_ref()
        .map_or_else(|| row.cluster.clone(), |namespace| format!("{namespace}/{}", row.cluster))
}

/// `name` makes users' text safe for the format.
fn cells(row: &ComponentAudit, name: fn(&str) -> String) -> [String; 7] {
    let replicas =
        row.shards.map_or_else(|| row.replicas.to_string(), |shards| format!("{shards}×{}", row.replicas));
    let quorum = match row.quorum {
        None => "-".to_owned(),
        Some(quorum) if quorum.survives < 0 => format!("lost: {} of {} up", quorum.ready, quorum.voters),
        Some(quorum) => counted(quorum.survives, "failure"),
    };
    [
        name(&cluster_name(row)),
        name(&row.name),
        replicas,
        state(row, name),
        scale_in(row, name),
        quorum,
        deletion(row),
    ]
}

fn hangs(row: &ComponentAudit) -> bool {
    !row.wedged && row.has(Code::MAY_NEVER_FINISH)
}

fn state(row: &ComponentAudit, name: fn(&str) -> String) -> String {
    let [inward, outward] =
        [&row.scale_in, &row.scale_out].map(|scale| scale.as_ref().is_some_and(|scale| scale.hangs));
    match (inward, outward) {
        _ if row.wedged => "wedged",
        (true, true) if hangs(row) => "any scale may hang",
        (true, false) if hangs(row) => "scale-in may hang",
        (false, true) if hangs(row) => "scale-out may hang",
        _ if hangs(row) => "may be wedged",
        _ if row.stopped => "Stopped",
        _ => return row.phase.as_deref().map_or_else(|| "-".to_owned(), name),
    }
    .to_owned()
}

fn scale_in(row: &ComponentAudit, name: fn(&str) -> String) -> String {
    let Some(scale) = &row.scale_in else { return "-".to_owned() };
    let pods = match (&scale.pods[..], scale.refusal) {
        ([], Some(refusal)) if row.replicas != 1 => return format!("nothing ({refusal})"),
        ([pod], _) => name(pod),
        (pods, _) if row.shards.is_none() => counted(pods.len() as i64, "pod"),
        _ => "a pod of each shard".to_owned(),
    };
    let losses = [
        (scale.removes_last_copy, "the last copy"),
        (scale.removes_leader == Some(true), if row.shards.is_some() { "a leader" } else { "the leader" }),
        (scale.removes_leader.is_none() && row.replicas != 1, "role unknown"),
        (row.has(Code::LOSES_QUORUM) && row.quorum.is_some_and(|quorum| quorum.survives >= 0), "the quorum"),
    ];
    let losses: Vec<_> = losses.into_iter().filter_map(|(holds, loss)| holds.then_some(loss)).collect();
    let separator = if losses.is_empty() { "" } else { ": " };
    format!(
        "{pods}{separator}{}{}",
        losses.join(", "),
        if scale.refusal.is_some() { " (refused)" } else { "" }
    )
}

fn deletion(row: &ComponentAudit) -> String {
    let backups = |count: usize| counted(count as i64, "Backup");
    match (row.deletion.takes_backups, row.deletion.backups_deleted, row.deletion.backups_kept) {
        (None, ..) => "unknown".to_owned(),
        _ if row.deletion.refusal.is_some() => "refused".to_owned(),
        (Some(true), 0, _) => "takes any Backups".to_owned(),
        (Some(true), deleted, _) => format!("takes {}", backups(deleted)),
        (_, _, 0) => "takes no Backup".to_owned(),
        (_, _, kept) => format!("keeps {}", backups(kept)),
    }
}

/// Every error, and the findings that the table only hints at; with `lists_all`, every finding. What was not
/// checked is said once for all the components that it holds for.
fn remarks(
    audit: &Audit,
    lists_all: bool,
    name: fn(&str) -> String,
    sentence: fn(&str) -> String,
) -> Vec<String> {
    let (mut remarks, mut unchecked) = (IndexSet::new(), IndexMap::<&str, i64>::new());
    for row in &audit.components {
        for found in &row.diagnostics {
            if let Some(what) = found.unchecked.as_ref().filter(|_| !found.is_error()) {
                *unchecked.entry(what).or_default() += 1;
            } else if lists_all || found.is_error() || EXPLAINED.contains(&found.code) {
                let (severity, cluster) = (severity_name(found.severity), name(&cluster_name(row)));
                let [message, help] = [&found.message, &found.help].map(|text| sentence(text));
                remarks.insert(format!("{severity}[{}] {cluster}: {message}. {help}", found.code));
            }
        }
    }
    let shown = if lists_all { unchecked.len() } else { unchecked.len().min(5) };
    let line = |(what, count): (&&str, &i64)| {
        format!("Unchecked for {}: {}", counted(*count, "component"), sentence(what))
    };
    remarks.extend(unchecked.iter().take(shown).map(line));
    if let others @ 1.. = unchecked.values().skip(shown).sum() {
        remarks.insert(format!("Unchecked for {} more: {} lists what.", others, name("--all")));
    }
    remarks.into_iter().collect()
}

/// `12 components: 1 wedged, 3 would lose the leader in a scale-in.`
fn tally(audit: &Audit) -> String {
    let survives = |row: &ComponentAudit| row.quorum.map(|quorum| quorum.survives);
    type Fault<'f> = &'f dyn Fn(&ComponentAudit) -> bool;
    let faults: [(Fault, &str); 8] = [
        (&|row| !row.ok, "with errors"),
        (&|row| row.wedged, "wedged"),
        (&|row| survives(row).is_some_and(|failures| failures < 0), "without a quorum"),
        (&hangs, "that may hang"),
        (&|row| row.scale_in.as_ref().is_some_and(|scale| scale.removes_last_copy), "with one copy"),
        (&|row| row.has(Code::DELETES_LEADER), "whose leader goes next"),
        (&|row| survives(row) == Some(0), "with no voter to spare"),
        (&|row| row.deletion.takes_backups == Some(true), "whose deletion takes Backups"),
    ];
    let counts = faults.map(|(has, words)| (audit.components.iter().filter(|row| has(row)).count(), words));
    let counts: Vec<_> = counts
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, words)| format!("{count} {words}"))
        .collect();
    let total = counted(audit.components.len() as i64, "component");
    if counts.is_empty() { format!("{total}.") } else { format!("{total}: {}.", counts.join(", ")) }
}
