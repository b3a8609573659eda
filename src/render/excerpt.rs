//! A diagnostic's line of source, with its place underlined.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::printable;
use crate::diagnostic::{Severity, Source};
use crate::input::File;

/// How much text may be searched for lines, so that many findings in a huge file stay quick.
const SEARCHED_BYTES: usize = 256 * 1024 * 1024;
/// A line of up to this many bytes is shown whole.
const SHORT_LINE: usize = 110;
/// Of a longer one, such as a whole file of JSON: the characters before the place, of it, and after it.
const WINDOW: [usize; 3] = [48, 56, 24];

pub(super) struct Excerpts<'a> {
    files: &'a [File],
    renderer: Renderer,
    bytes_left: usize,
}

impl<'a> Excerpts<'a> {
    pub fn new(files: &'a [File], has_color: bool) -> Self {
        let renderer = if has_color { Renderer::styled() } else { Renderer::plain() };
        // The line is already cut to its window, so the renderer must not cut again.
        Self { files, renderer: renderer.term_width(4096), bytes_left: SEARCHED_BYTES }
    }

    /// The numbered line and its underline; nothing if the text is not at hand.
    pub fn lines(&mut self, source: &Source, severity: Severity) -> Vec<String> {
        let Some(line) = self.find_line(source) else { return Vec::new() };
        let start = byte_offset(line, source.column);
        let end =
            if source.end_line == source.line { byte_offset(line, source.end_column) } else { line.len() };
        let end = end.max(start);
        let window = if line.len() <= SHORT_LINE { [SHORT_LINE; 3] } else { WINDOW };
        let before = tail(&line[..start], window[0]);
        let place = head(&line[start..end], window[1]);
        let after = if place.ends_with('…') { String::new() } else { head(&line[end..], window[2]) };
        let shown = format!("{before}{place}{after}");
        let span = before.len()..before.len() + place.len();
        let level = match severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let snippet = Snippet::source(&shown).line_start(source.line as usize);
        let group = Group::with_level(level).element(snippet.annotation(AnnotationKind::Primary.span(span)));
        // The first line is an empty gutter.
        self.renderer.render(&[group]).lines().skip(1).take(2).map(str::to_owned).collect()
    }

    fn find_line(&mut self, source: &Source) -> Option<&'a str> {
        self.bytes_left = self.bytes_left.checked_sub(self.files.len())?;
        let text = &self.files.iter().find(|file| file.name == source.file)?.text;
        self.bytes_left = self.bytes_left.checked_sub(text.len())?;
        // YAML also ends a line at a lone carriage return.
        let line =
            text.lines().flat_map(|line| line.split('\r')).nth((source.line as usize).checked_sub(1)?)?;
        Some(line).filter(|line| !line.is_empty())
    }
}

/// Where a column, which counts UTF-16 units from 1, starts in its line.
fn byte_offset(line: &str, column: u32) -> usize {
    let mut next_column = 1;
    let found = line.char_indices().find(|(_, character)| {
        next_column += character.len_utf16();
        next_column > column as usize
    });
    found.map_or(line.len(), |(offset, _)| offset)
}

fn head(text: &str, length: usize) -> String {
    match text.char_indices().nth(length) {
        Some((cut, _)) => printable(&text[..cut]) + "…",
        None => printable(text),
    }
}

fn tail(text: &str, length: usize) -> String {
    match text.char_indices().nth_back(length) {
        Some((cut, last_hidden)) => format!("…{}", printable(&text[cut + last_hidden.len_utf8()..])),
        None => printable(text),
    }
}
