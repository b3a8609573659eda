use serde_json::Value;

use crate::diagnostic::Source;

/// A range of text, as lines and UTF-16 columns from 1.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Span {
    pub start: (u32, u32),
    pub end: (u32, u32),
}

impl Span {
    pub const START: Self = Self { start: (1, 1), end: (1, 1) };

    pub fn in_file(self, file: &str) -> Source {
        let ((line, column), (end_line, end_column)) = (self.start, self.end.max(self.start));
        Source { file: file.to_owned(), line, column, end_line, end_column }
    }
}

/// The positions of a value, with a child for each of its items or fields, in their order.
#[derive(Clone, Debug, Default)]
pub(super) struct Spans {
    /// The key that it stands under, if any.
    pub key: Option<Span>,
    /// A scalar's text, or the first key or item of a collection.
    pub value: Span,
    pub children: Box<[Spans]>,
}

impl Spans {
    pub fn into_field(self, value: &Value, key: &str) -> Spans {
        let position = field_position(value, key);
        position.and_then(|position| self.children.into_vec().into_iter().nth(position)).unwrap_or_default()
    }

    /// What to underline for a path: a scalar itself, and the key of anything larger.
    pub fn find(&self, mut value: &Value, mut path: &str, wants_key: bool) -> Span {
        let mut spans = self;
        while let Some((position, child, rest)) = step(value, path) {
            let Some(child_spans) = spans.children.get(position) else { break };
            (spans, value, path) = (child_spans, child, rest);
        }
        let is_scalar = !(value.is_object() || value.is_array() || value.is_null());
        spans.key.filter(|_| wants_key || !is_scalar).unwrap_or(spans.value)
    }
}

fn field_position(value: &Value, key: &str) -> Option<usize> {
    value.as_object()?.keys().position(|other| other == key)
}

/// Follows the first step of a path: `.key`, `[0]` or `["any key"]`.
fn step<'v, 'p>(value: &'v Value, path: &'p str) -> Option<(usize, &'v Value, &'p str)> {
    let field = |key: &str, rest| Some((field_position(value, key)?, value.get(key)?, rest));
    let Some(bracketed) = path.strip_prefix('[') else {
        let path = path.strip_prefix('.').unwrap_or(path);
        let (key, rest) = path.split_at(path.find(['.', '[']).unwrap_or(path.len()));
        return field(key, rest).filter(|_| !key.is_empty());
    };
    if bracketed.starts_with('"') {
        let (quoted, rest) = bracketed.split_at(bracketed.find("\"]")? + 1);
        return field(quoted.parse::<Value>().ok()?.as_str()?, &rest[1..]);
    }
    let (index, rest) = bracketed.split_once(']')?;
    let index: usize = index.parse().ok()?;
    Some((index, value.get(index)?, rest))
}
