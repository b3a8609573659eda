//! Names the cause of text that does not parse.

use super::File;
use super::spans::Span;
use crate::diagnostic::{Code, Diagnostic};

/// The diagnostic for a parser's complaint, or for the likelier cause on or before its line.
pub(super) fn diagnose(file: &File, complaint: &str, span: Span) -> Diagnostic {
    let failed_line = span.start.0 as usize;
    let lines = || (1..).zip(file.text.lines()).take(failed_line);
    let at = |number: u32, line: &str, start: usize, end: usize| {
        let column = |offset: usize| line[..offset].encode_utf16().count() as u32 + 1;
        Span { start: (number, column(start)), end: (number, column(end)) }
    };
    let template = lines().find_map(|(number, line)| {
        let start = line.find("{{")?;
        let before = line[..start].trim_end();
        let starts_a_value = before.trim_start().is_empty() || before.ends_with([':', '-']);
        let end = line[start..].find("}}").map_or(line.len(), |end| start + end + 2);
        let is_recent = number as usize + 1 >= failed_line;
        ((starts_a_value || number as usize == failed_line) && is_recent && !before.contains('#'))
            .then(|| at(number, line, start, end))
    });
    // The parser blames a tab on the value before it, which may be some lines up.
    let last_suspect = if complaint.ends_with("found a tab") { usize::MAX } else { failed_line };
    let indented_with = |is_wrong: fn(char) -> bool| {
        (1..).zip(file.text.lines()).take(last_suspect).skip(failed_line.saturating_sub(2)).find_map(
            |(number, line)| {
                let indentation = &line[..line.len() - line.trim_start().len()];
                let start = indentation.find(is_wrong).filter(|_| indentation.len() < line.len())?;
                Some(at(number, line, start, indentation.len()))
            },
        )
    };
    let (code, message, help, span) = if let Some(span) = template {
        let help = "Render it first, as in `helm template CHART | podplan plan -f -`.";
        (Code::UNRENDERED_TEMPLATE, "this is an unrendered Helm template, not YAML".to_owned(), help, span)
    } else if let Some(span) = indented_with(|space| space == '\t') {
        let help = "Indent with spaces.";
        (Code::TAB_INDENTATION, "this line is indented with a tab, which YAML forbids".to_owned(), help, span)
    } else if let Some(span) = indented_with(|space| !space.is_ascii()) {
        return no_break_space(file, span);
    } else if let Some((number, line)) = lines().find(|(_, line)| is_wrapping(line)) {
        let message = "this line is Markdown or a shell command, not part of the manifest".to_owned();
        (
            Code::INVALID_SYNTAX,
            message,
            "Remove it, and the line that closes it.",
            at(number, line, 0, line.len()),
        )
    } else if let Some((number, line, start)) =
        lines().find_map(|(number, line)| Some((number, line, line.find(":\u{a0}")? + 1)))
    {
        let message = "a no-break space follows this colon, so YAML sees no key".to_owned();
        (
            Code::INVALID_SYNTAX,
            message,
            "Replace it with an ordinary space.",
            at(number, line, start, start + 2),
        )
    } else if let Some((number, line)) = lines().find(|(_, line)| line.trim_start().starts_with("//")) {
        let message = "neither JSON nor YAML has `//` comments".to_owned();
        (Code::INVALID_SYNTAX, message, "Remove this line.", at(number, line, 0, line.len()))
    } else if file.text.contains('\0') {
        let message = "this is not text, or is UTF-16 without a byte-order mark".to_owned();
        (Code::INVALID_SYNTAX, message, "Save it as UTF-8.", span)
    } else {
        let help = "Check the indentation, quotes and brackets here and on the line before.";
        (Code::INVALID_SYNTAX, format!("this is not valid YAML or JSON: {complaint}"), help, span)
    };
    located(file, Diagnostic::new(code, message, help), span)
}

/// What surrounds a manifest in the documentation that it was copied from.
fn is_wrapping(line: &str) -> bool {
    ["```", "kubectl ", "$ ", "cat "].iter().any(|start| line.starts_with(start)) || line == "EOF"
}

/// Text copied from a web page is often indented with these, which YAML takes as part of the key.
pub(super) fn no_break_space(file: &File, span: Span) -> Diagnostic {
    let message = "this line is indented with no-break spaces, which YAML does not take as indentation";
    located(file, Diagnostic::new(Code::INVALID_SYNTAX, message, "Replace them with ordinary spaces."), span)
}

pub(super) fn located(file: &File, mut diagnostic: Diagnostic, span: Span) -> Diagnostic {
    diagnostic.source = Some(span.in_file(&file.name));
    diagnostic
}
