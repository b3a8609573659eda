//! kubectl reads YAML 1.1, which also ends a line at U+0085, U+2028 and U+2029. The parser does not,
//! so behind one of them a file could hold fields that kubectl applies and no plan has seen.

use std::collections::VecDeque;

use granit_parser::{Event, Marker, ScalarStyle};

use super::spans::Span;
use super::{File, syntax};
use crate::diagnostic::{Code, Diagnostic};

const BREAKS: [char; 3] = ['\u{85}', '\u{2028}', '\u{2029}'];

/// One of those characters, with text after it on its line.
pub(super) struct OldBreak {
    /// Its index among the text's characters.
    pub index: usize,
    position: (u32, u32),
    /// The spaces that follow it.
    indent: usize,
}

impl OldBreak {
    pub fn all_in(text: &str) -> VecDeque<Self> {
        let mut found = VecDeque::new();
        if text.is_ascii() {
            return found;
        }
        let mut position = (1, 1);
        for (index, (offset, character)) in text.char_indices().enumerate() {
            if BREAKS.contains(&character) {
                let after = &text[offset + character.len_utf8()..];
                let rest = after.trim_start_matches(' ');
                if !(rest.is_empty() || rest.starts_with(['\n', '\r']) || rest.starts_with(BREAKS)) {
                    found.push_back(Self { index, position, indent: after.len() - rest.len() });
                }
            }
            position = match character {
                '\n' => (position.0 + 1, 1),
                _ => (position.0, position.1 + character.len_utf16() as u32),
            };
        }
        found
    }

    /// Whether kubectl too takes what follows as part of this event's text.
    pub fn is_within(&self, event: &Event, start: &Marker) -> bool {
        let Event::Scalar { style, .. } = event else { return false };
        start.index() <= self.index
            && match style {
                ScalarStyle::SingleQuoted { .. } | ScalarStyle::DoubleQuoted { .. } => true,
                ScalarStyle::Plain { .. } => false,
                _ => self.indent >= start.col(),
            }
    }

    pub fn refusal(&self, file: &File, lines_before: u32) -> Diagnostic {
        let message = "kubectl starts a new line at this character, which most editors do not show";
        let help = "Remove it, or put the text in double quotes.";
        let (line, column) = (self.position.0 + lines_before, self.position.1);
        let span = Span { start: (line, column), end: (line, column + 1) };
        syntax::located(file, Diagnostic::new(Code::INVALID_SYNTAX, message, help), span)
    }
}
