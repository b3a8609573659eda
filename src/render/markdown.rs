//! The plan as a pull-request comment.
//!
//! Users' text appears only as code, where it can be neither markup nor a mention.

use super::outline::{Sign, outlines};
use super::summary::{self, Verdict};
use super::{file_and_line, overview, printable, severity_name};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::wording::counted;
use crate::plan::{Plan, Report};

/// GitHub refuses a comment of more than 65,536 characters; this leaves room for the closing lines.
const LONGEST: usize = 60_000;
/// The rows of one code block, so that a single block never fills the comment.
const MOST_ROWS: usize = 150;

/// The least room in which a plan's details are begun.
const SHORTEST_DETAILS: usize = 2_000;

/// A report as GitHub-flavoured Markdown, short enough for a comment. A diff, or several changes, open with
/// an overview, and have their details folded.
pub fn markdown(report: &Report) -> String {
    let mut blocks = Vec::new();
    add_diagnostics(&mut blocks, &report.diagnostics);
    let Some(tally) = summary::tally(report) else {
        for plan in &report.plans {
            blocks.push(format!("### {} {}\n", icon(Verdict::of(plan)), summary::title(plan, code_span)));
            add_plan(&mut blocks, plan);
        }
        return join(blocks, LONGEST);
    };
    let plans = summary::worst_first(report);
    let mut text = overview::opening(report, &tally, &plans);
    if !blocks.is_empty() {
        text.extend(["\n", &join(blocks, LONGEST / 6)]);
    }
    for (shown, plan) in plans.iter().enumerate() {
        let (title, mut blocks) = (summary::title(plan, code_element), Vec::new());
        let room = LONGEST.saturating_sub(text.len() + title.len());
        if room < SHORTEST_DETAILS {
            let rest = counted((plans.len() - shown) as i64, "more change");
            return text
                + &format!(
                    "\n_The details of {rest} do not fit in a comment; the text output has them all._\n"
                );
        }
        add_plan(&mut blocks, plan);
        let (icon, details) = (icon(Verdict::of(plan)), join(blocks, room));
        text += &format!("\n<details>\n<summary>{icon} {title}</summary>\n\n{details}\n</details>\n");
    }
    text
}

/// Any diagnostics, as `markdown` shows them.
pub fn markdown_diagnostics(diagnostics: &[Diagnostic]) -> String {
    let mut blocks = Vec::new();
    add_diagnostics(&mut blocks, diagnostics);
    join(blocks, LONGEST)
}

fn join(blocks: Vec<String>, room: usize) -> String {
    let mut text = String::new();
    for block in blocks {
        if !text.is_empty() {
            text.push('\n');
        }
        if text.len() + block.len() > room {
            return text + "_The rest does not fit in a comment; the text output has it all._\n";
        }
        text += &block;
    }
    text
}

pub(super) fn icon(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Harmless => "✅",
        Verdict::Hazardous => "⚠️",
        Verdict::Denied | Verdict::Refused => "❌",
    }
}

fn add_plan(blocks: &mut Vec<String>, plan: &Plan) {
    blocks.push(format!("**{}:** {}\n", summary::verdict(plan), summary::totals(plan)));
    blocks.extend(diff(plan));
    if !plan.aborts.is_empty() {
        let names: Vec<_> = plan.aborts.iter().map(|name| code_span(name)).collect();
        blocks.push(format!("**Aborts** {}.\n", names.join(", ")));
    }
    add_diagnostics(blocks, &plan.diagnostics);
    let sources = [("Present state", &plan.cluster_source), ("Change", &plan.source)];
    let sources = sources.iter().filter_map(|(role, source)| Some((role, source.as_ref()?)));
    let sources: Vec<_> =
        sources.map(|(role, source)| format!("{role}: {}.", code_span(&file_and_line(source)))).collect();
    blocks.push([sources, vec![format!("Planned for {}.\n", summary::release(plan))]].concat().join(" "));
}

/// No line starts with users' text, so none can close the fence.
fn diff(plan: &Plan) -> Option<String> {
    let mut lines = Vec::new();
    for outline in outlines(plan, false) {
        lines.push(format!("@@ {} @@", outline.heading));
        for row in outline.rows {
            let sign = if row.sign == Sign::Change { '!' } else { row.sign.symbol() };
            lines.push(format!("{sign} {}  {}", row.subject, row.note));
        }
    }
    if lines.len() > MOST_ROWS {
        let more = format!("# {} more lines", lines.len() - MOST_ROWS);
        lines.truncate(MOST_ROWS);
        lines.push(more);
    }
    (!lines.is_empty()).then(|| format!("```diff\n{}\n```\n", lines.join("\n")))
}

fn add_diagnostics(blocks: &mut Vec<String>, diagnostics: &[Diagnostic]) {
    for diagnostic in diagnostics.iter().filter(|diagnostic| !summary::is_unchecked_note(diagnostic)) {
        let severity = severity_name(diagnostic.severity);
        let place =
            diagnostic.source.as_ref().map(|source| format!(" at {}", code_span(&file_and_line(source))));
        let (code, place, message) = (diagnostic.code, place.unwrap_or_default(), prose(&diagnostic.message));
        let mut item = format!("- **{severity}** `{code}`{place}: {message}");
        if !diagnostic.help.is_empty() {
            item += &format!("\\\n  **Help:** {}", prose(&diagnostic.help));
        }
        blocks.push(item + "\n");
    }
    blocks.extend(summary::unchecked(diagnostics).map(|line| format!("**Unchecked:** {}\n", prose(&line))));
}

/// Text as a code span, fenced by more backticks than it holds in a row.
pub(super) fn code_span(text: &str) -> String {
    let text = printable(text);
    let longest_run = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    let padding = if longest_run > 0 || text.is_empty() { " " } else { "" };
    format!("{fence}{padding}{text}{padding}{fence}")
}

/// The same within HTML, where Markdown is not read.
fn code_element(text: &str) -> String {
    let mut element = "<code>".to_owned();
    for character in printable(text).chars() {
        match character {
            'a'..='z' | '0'..='9' | '-' | '.' | '/' => element.push(character),
            _ => element += &format!("&#{};", u32::from(character)),
        }
    }
    element + "</code>"
}

/// A message, whose backticks mark names. A name can hold a backtick itself, so whatever stands
/// outside them and could be markup, a link or a mention becomes a span as well.
pub(super) fn prose(message: &str) -> String {
    let parts: Vec<_> = message.split('`').collect();
    if parts.len() % 2 == 0 {
        return code_span(message);
    }
    let mut text = String::new();
    let mut add = |piece: &str| {
        // Two spans side by side would read as one longer fence.
        if text.ends_with('`') && piece.starts_with('`') {
            text.push(' ');
        }
        text += piece;
    };
    for (index, part) in parts.into_iter().enumerate() {
        if index % 2 == 1 {
            add(&code_span(part));
            continue;
        }
        for (index, word) in part.split(' ').enumerate() {
            add(if index > 0 { " " } else { "" });
            let is_plain = word
                .chars()
                .all(|letter| letter.is_ascii_alphanumeric() || ".,;:'\"()-+/?!=%…→".contains(letter));
            let is_link = word.contains("://") || word.contains("www.");
            add(&if is_plain && !is_link { word.to_owned() } else { code_span(word) });
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::prose;

    #[test]
    fn markup_outside_names_becomes_code() {
        assert_eq!(prose("`a` is not `b`, sorry"), "`a` is not `b`, sorry");
        assert_eq!(prose("`a`<img>`b` @all"), "`a` `<img>` `b` `@all`");
        assert_eq!(prose("see https://example.com *now*"), "see `https://example.com` `*now*`");
        assert_eq!(prose("`a`` <b>"), "``` `a`` <b> ```");
    }
}
