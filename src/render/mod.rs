//! Answers for people and pipelines: terminal text, Markdown, SARIF and GitHub annotations.
//!
//! Users' text stays text in each: control characters are escaped, and so is each format's markup.
//!
//! ```
//! use podplan::render::{self, TextOptions};
//!
//! let input = podplan::Input::from_text("kind: [unclosed");
//! let report = podplan::plan(&input, &podplan::Options::default());
//! assert!(render::text(&report, &input, TextOptions::default()).contains("1 | kind: [unclosed"));
//! assert!(render::markdown(&report).contains("`invalid-syntax`"));
//! ```

mod audit;
mod excerpt;
mod fold;
mod github;
mod markdown;
mod outline;
mod overview;
mod sarif;
mod summary;
mod text;

pub use audit::{audit_markdown, audit_text};
pub use github::{github, github_diagnostics};
pub use markdown::{markdown, markdown_diagnostics};
pub use sarif::{sarif, sarif_diagnostics, sarif_diagnostics_in, sarif_in};
pub use text::{TextOptions, text, text_diagnostics, text_plan};

use crate::diagnostic::{Severity, Source};

/// Text that is safe on one line of a terminal: whatever could move the cursor or reorder the line
/// is escaped.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if is_printable(character) {
            safe.push(character);
        } else {
            safe.extend(character.escape_default());
        }
    }
    safe
}

/// Whether a character can neither move a terminal's cursor nor reorder its line.
pub fn is_printable(character: char) -> bool {
    !character.is_control() && !matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn severity_name(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "note",
    }
}

fn file_and_line(source: &Source) -> String {
    format!("{}:{}", printable(&source.file), source.line)
}
