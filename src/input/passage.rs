//! Where an object stands in its file, so that its text can be read again when a position is asked for.

use std::sync::OnceLock;

use serde_json::Value;

use super::spans::{Span, Spans};
use super::{File, json, yaml};

#[derive(Clone, Debug, Default)]
pub(super) struct Passage {
    /// In bytes. JSON shows its own end.
    start: usize,
    end: Option<usize>,
    /// The lines before it, and the UTF-16 units before it on its first line.
    before: (u32, u32),
    reading: OnceLock<Box<(Value, Spans)>>,
}

impl Passage {
    /// A later passage of the same text; `None` if it could not be read on its own.
    pub fn next(&self, text: &str, start: usize, end: Option<usize>) -> Option<Self> {
        let between = text.get(self.start..start)?;
        let lines = memchr::memchr_iter(b'\n', between.as_bytes()).count() as u32;
        let on_line = between.rsplit('\n').next().unwrap_or_default();
        let units = if on_line.is_ascii() { on_line.len() } else { on_line.encode_utf16().count() };
        let before = (self.before.0 + lines, units as u32 + if lines == 0 { self.before.1 } else { 0 });
        let is_alone = text[start..].starts_with('{') || on_line.bytes().all(|byte| b" -".contains(&byte));
        is_alone.then(|| Self { start, end, before, reading: OnceLock::new() })
    }

    /// The object with all of its fields and their positions. `text` is the whole file's.
    pub fn read(&self, text: &str) -> &(Value, Spans) {
        self.reading.get_or_init(|| {
            let rest = text.get(self.start..self.end.unwrap_or(text.len())).unwrap_or_default();
            let own = if self.end.is_some() { rest } else { json::first_value(rest).unwrap_or_default() };
            let file = File::new("", " ".repeat(self.margins(text).0 as usize) + own);
            let mut parsed = yaml::parse(&file, &mut yaml::InputBudget::default(), None);
            Box::new(parsed.documents.pop().unwrap_or_default())
        })
    }

    /// A block keeps its indentation, while the lines in braces owe nothing to the first, which is shifted.
    fn margins(&self, text: &str) -> (u32, u32) {
        if text.as_bytes().get(self.start) == Some(&b'{') { (0, self.before.1) } else { (self.before.1, 0) }
    }

    /// As `Spans::find`.
    pub fn find(&self, text: &str, path: &str, wants_key: bool) -> Span {
        let ((value, spans), (_, shift)) = (self.read(text), self.margins(text));
        let span = spans.find(value, path, wants_key);
        let placed = |(line, column): (u32, u32)| {
            (line.max(1) + self.before.0, column.max(1) + if line <= 1 { shift } else { 0 })
        };
        Span { start: placed(span.start), end: placed(span.end) }
    }
}
