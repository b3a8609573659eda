//! Builds values and their positions from the parser's events, as kubectl would read them.

use std::collections::VecDeque;

use granit_parser::{Event, Marker, Parser, ScalarStyle};
use indexmap::IndexMap;
use serde_json::{Map, Value};

use super::breaks::OldBreak;
use super::spans::{Span, Spans};
use super::{File, MAX_BYTES, MAX_DEPTH, MAX_NODES, json, scalar, syntax, too_many_nodes, weight_of};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic};

/// The most keys and values that anchors and aliases may copy.
const MAX_COPIED_NODES: usize = 1_000_000;
const REPORTED_DUPLICATES: usize = 20;

/// What an input has used of its limits, over all its files.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct InputBudget {
    pub nodes: usize,
    copied: Size,
}

#[derive(Clone, Copy, Debug, Default)]
struct Size {
    nodes: usize,
    bytes: usize,
    depth: usize,
}

#[derive(Clone)]
struct Node {
    value: Value,
    spans: Spans,
    size: Size,
}

/// A key of a mapping, before its repeats are settled.
struct WrittenField {
    key: String,
    value: Value,
    spans: Spans,
    /// The `<<` that brought it in, if any.
    merge: Option<Span>,
}

#[derive(Default)]
pub(super) struct Parsed {
    pub documents: Vec<(Value, Spans)>,
    pub diagnostics: Vec<Diagnostic>,
}

struct YamlReader<'f> {
    file: &'f File,
    budget: &'f mut InputBudget,
    cut: Option<Cut>,
    parsed: Parsed,
    anchors: IndexMap<usize, Node>,
    /// The character indexes of what takes two UTF-16 units, in the text being parsed.
    wide_characters: Vec<usize>,
    /// The character indexes of the escapes that were put into that text.
    escapes: Vec<usize>,
    /// Its line breaks of YAML 1.1 that the parser has yet to pass.
    old_breaks: VecDeque<OldBreak>,
    /// The lines, and the columns of its first line, that stand before that text.
    offset: (u32, u32),
}

/// Drops the fields of an object that are not worth holding.
pub(super) type Cut = fn(&mut Value, &mut Spans);
type Events<'t> = Parser<'t, granit_parser::StrInput<'t>>;
type Reading<T> = Result<T, Box<Diagnostic>>;

pub(super) fn parse(file: &File, budget: &mut InputBudget, cut: Option<Cut>) -> Parsed {
    let mut reader = YamlReader {
        file,
        budget,
        cut,
        parsed: Parsed::default(),
        anchors: IndexMap::new(),
        wide_characters: Vec::new(),
        escapes: Vec::new(),
        old_breaks: VecDeque::new(),
        offset: (0, 0),
    };
    if let Err(error) = reader.read_file() {
        reader.parsed = Parsed { documents: Vec::new(), diagnostics: vec![*error] };
    }
    reader.parsed
}

impl YamlReader<'_> {
    fn read_file(&mut self) -> Reading<()> {
        let mut rest = self.file.text.as_str();
        while let Some((first, after)) = json::split_first(rest) {
            let text;
            (text, self.escapes) = json::as_yaml(first);
            self.read_text(&text, Some(json::LONGEST_KEY))?;
            let lines = first.matches('\n').count() as u32;
            let columns = first.rsplit('\n').next().unwrap_or_default().encode_utf16().count() as u32;
            self.offset = (self.offset.0 + lines, columns + if lines == 0 { self.offset.1 } else { 0 });
            rest = after;
        }
        self.escapes.clear();
        self.old_breaks = OldBreak::all_in(rest);
        self.read_text(rest, None)
    }

    fn read_text(&mut self, text: &str, longest_key: Option<usize>) -> Reading<()> {
        self.wide_characters.clear();
        if !text.is_ascii() {
            let wide = text.chars().enumerate().filter(|(_, character)| character.len_utf16() == 2);
            self.wide_characters.extend(wide.map(|(index, _)| index));
        }
        // The parser looks ahead, and would otherwise blame unclosed brackets before their depth.
        let mut options = granit_parser::options! { flow_nesting_limit: MAX_DEPTH };
        options.simple_key_max_lookahead = longest_key.unwrap_or(options.simple_key_max_lookahead);
        let mut events = Parser::new_from_str_with_options(text, options);
        loop {
            match self.next(&mut events)? {
                (Event::StreamEnd { .. }, _) => return Ok(()),
                (Event::StreamStart { .. } | Event::DocumentStart { .. }, _) => {}
                (Event::DocumentEnd { .. }, _) => self.anchors.clear(),
                (event, span) => {
                    let node = self.read_object(&mut events, event, span, 0)?;
                    if !node.value.is_null() {
                        self.parsed.documents.push((node.value, node.spans));
                    }
                }
            }
        }
    }

    fn position(&self, marker: &Marker) -> (u32, u32) {
        let on_line = |indexes: &[usize]| {
            let before = |end: usize| indexes.partition_point(|index| *index < end);
            before(marker.index()) - before(marker.index().saturating_sub(marker.col()))
        };
        let column = (marker.col() + on_line(&self.wide_characters))
            .saturating_sub(on_line(&self.escapes) * json::ESCAPE_GROWTH);
        let indent = if marker.line() == 1 { self.offset.1 } else { 0 };
        (marker.line() as u32 + self.offset.0, column as u32 + 1 + indent)
    }

    fn next<'t>(&mut self, events: &mut Events<'t>) -> Reading<(Event<'t>, Span)> {
        match events.next_event() {
            Some(Ok((event, span))) => {
                while let Some(old) = self.old_breaks.pop_front_if(|old| old.index < span.end.index()) {
                    if !old.is_within(&event, &span.start) {
                        return Err(Box::new(old.refusal(self.file, self.offset.0)));
                    }
                }
                Ok((event, Span { start: self.position(&span.start), end: self.position(&span.end) }))
            }
            Some(Err(error)) => {
                let start = self.position(error.marker());
                let span = Span { start, end: (start.0, start.1 + 1) };
                if matches!(error.kind(), granit_parser::ErrorKind::RecursionLimitExceeded) {
                    return Err(self.too_deep(span));
                }
                Err(self.malformed(&error.info(), span))
            }
            None => Err(self.malformed("it ends too early", Span::START)),
        }
    }

    /// Reads a document or an item, which near the top may be an object. What is cut from one counts for nothing.
    fn read_object<'t>(
        &mut self,
        events: &mut Events<'t>,
        event: Event<'t>,
        span: Span,
        depth: usize,
    ) -> Reading<Node> {
        let earlier = self.budget.nodes;
        let mut node = self.read_node(events, event, span, depth)?;
        if let Some(cut) = self.cut.filter(|_| depth <= 2) {
            cut(&mut node.value, &mut node.spans);
            self.budget.nodes = earlier + weight_of(&node.value);
        }
        Ok(node)
    }

    fn read_node<'t>(
        &mut self,
        events: &mut Events<'t>,
        event: Event<'t>,
        span: Span,
        depth: usize,
    ) -> Reading<Node> {
        self.count_node(span)?;
        let (node, anchor) = match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                let is_typed = match tag.as_ref().and_then(|tag| tag.core_suffix()) {
                    Some(suffix) => matches!(suffix, "int" | "float" | "bool" | "null"),
                    None => matches!(style, ScalarStyle::Plain { .. }),
                };
                let size = Size { nodes: 1, bytes: value.len(), depth: 0 };
                let typed = is_typed.then(|| scalar::resolve(&value)).flatten();
                let value = typed.unwrap_or_else(|| Value::String(value.into_owned()));
                (Node { value, spans: Spans { value: span, ..Spans::default() }, size }, anchor_id)
            }
            Event::Alias { anchor_id, .. } => {
                let size = self.anchors.get(&anchor_id).map(|node| node.size);
                let size =
                    size.ok_or_else(|| self.malformed("an alias stands inside its own anchor", span))?;
                if depth + size.depth > MAX_DEPTH {
                    return Err(self.too_deep(span));
                }
                self.count_copy(size, span)?;
                (self.anchors[&anchor_id].clone(), 0)
            }
            _ if depth >= MAX_DEPTH => return Err(self.too_deep(span)),
            Event::SequenceStart { anchor_id, .. } => {
                (self.read_sequence(events, span, depth + 1)?, anchor_id)
            }
            Event::MappingStart { anchor_id, .. } => (self.read_mapping(events, span, depth + 1)?, anchor_id),
            _ => return Err(self.malformed("a value is missing", span)),
        };
        if anchor != 0 {
            self.count_copy(node.size, span)?;
            self.anchors.insert(anchor, node.clone());
        }
        Ok(node)
    }

    fn read_sequence(&mut self, events: &mut Events, start: Span, depth: usize) -> Reading<Node> {
        let (mut items, mut children, mut size) = (Vec::new(), Vec::new(), Size::COLLECTION);
        loop {
            let (event, span) = self.next(events)?;
            if matches!(event, Event::SequenceEnd { .. }) {
                items.shrink_to_fit();
                return Ok(collection(items.into(), children, start, size));
            }
            let item = self.read_object(events, event, span, depth)?;
            size.include(item.size);
            items.push(item.value);
            children.push(item.spans);
        }
    }

    fn read_mapping(&mut self, events: &mut Events, start: Span, depth: usize) -> Reading<Node> {
        let (mut entries, mut head, mut size) = (Vec::new(), None, Size::COLLECTION);
        loop {
            let (event, key_span) = self.next(events)?;
            let (key, is_merge) = match event {
                Event::MappingEnd { .. } => break,
                Event::Scalar { value, style, anchor_id: 0, .. } => {
                    self.count_node(key_span)?;
                    let is_plain = matches!(style, ScalarStyle::Plain { .. });
                    if is_plain && value.starts_with('\u{a0}') {
                        return Err(Box::new(syntax::no_break_space(self.file, key_span)));
                    }
                    let is_merge = is_plain && value == "<<";
                    (value.into_owned(), is_merge)
                }
                event => match self.read_node(events, event, key_span, depth)?.value {
                    Value::String(key) => (key, false),
                    Value::Array(_) | Value::Object(_) => {
                        return Err(self.malformed("a key must be text", key_span));
                    }
                    key => (key.to_string(), false),
                },
            };
            let (event, span) = self.next(events)?;
            let mut node = self.read_node(events, event, span, depth)?;
            size.include(Size {
                nodes: node.size.nodes + 1,
                bytes: node.size.bytes + key.len(),
                ..node.size
            });
            if is_merge {
                self.collect_merged(node.value, node.spans, key_span, &mut entries)?;
            } else {
                node.spans.key = Some(key_span);
                head.get_or_insert(key_span);
                entries.push(WrittenField { key, value: node.value, spans: node.spans, merge: None });
            }
        }
        let (fields, children) = self.settle(entries);
        let mut node = collection(fields.into(), children, start, size);
        node.spans.value = head.unwrap_or(node.spans.value);
        Ok(node)
    }

    /// The last value of a key wins, be it written or merged. Among the mappings of one `<<`, the first does.
    fn settle(&mut self, entries: Vec<WrittenField>) -> (Map<String, Value>, Vec<Spans>) {
        let mut fields = Map::with_capacity(entries.len());
        let mut children = Vec::with_capacity(entries.len());
        let mut repeats = IndexMap::new();
        // For each key whose value so far is merged, the position of that `<<`.
        let mut merges = IndexMap::<String, Spans>::new();
        for WrittenField { key, value, spans, merge } in entries {
            let earlier_merge = match merge {
                Some(value) => merges.insert(key.clone(), Spans { value, ..Spans::default() }),
                None => merges.swap_remove(&key),
            };
            let Some(earlier) = fields.get_mut(&key) else {
                fields.insert(key, value);
                children.push(spans);
                continue;
            };
            match (earlier_merge, merge) {
                (Some(earlier), Some(merge)) if earlier.value.start == merge.start => continue,
                (_, Some(merge)) if *earlier != value => {
                    let help = "Other tools keep the earlier one. Use one `<<`, before the other keys.";
                    self.warn_of_duplicate(&key, help, merge);
                }
                (None, None) => {
                    let help = match &*key {
                        "apiVersion" | "kind" => {
                            "If these are two objects, put a line with `---` between them."
                        }
                        _ => "Remove one of the two.",
                    };
                    self.warn_of_duplicate(&key, help, spans.key.unwrap_or(spans.value));
                }
                _ => {}
            }
            *earlier = value;
            repeats.insert(key, spans);
        }
        if !repeats.is_empty() {
            for (key, child) in fields.keys().zip(&mut children) {
                *child = repeats.swap_remove(key).unwrap_or_else(|| std::mem::take(child));
            }
        }
        (fields, children)
    }

    fn collect_merged(
        &self,
        value: Value,
        spans: Spans,
        merge: Span,
        entries: &mut Vec<WrittenField>,
    ) -> Reading<()> {
        let children = spans.children.into_vec();
        match value {
            Value::Object(fields) => {
                for ((key, value), spans) in fields.into_iter().zip(children) {
                    entries.push(WrittenField { key, value, spans, merge: Some(merge) });
                }
                Ok(())
            }
            Value::Array(items) => items
                .into_iter()
                .zip(children)
                .try_for_each(|(item, spans)| self.collect_merged(item, spans, merge, entries)),
            _ => Err(self.malformed("`<<` merges only mappings", spans.value)),
        }
    }

    fn warn_of_duplicate(&mut self, key: &str, help: &str, span: Span) {
        if self.parsed.diagnostics.len() < REPORTED_DUPLICATES {
            let message = format!("{} is set twice; as in kubectl, this last value wins", quoted(key));
            let warning = Diagnostic::new(Code::DUPLICATE_KEY, message, help);
            self.parsed.diagnostics.push(syntax::located(self.file, warning, span));
        }
    }

    fn count_node(&mut self, span: Span) -> Reading<()> {
        self.budget.nodes += 1;
        if self.budget.nodes <= MAX_NODES {
            return Ok(());
        }
        Err(Box::new(syntax::located(self.file, too_many_nodes(&self.file.name), span)))
    }

    fn count_copy(&mut self, size: Size, span: Span) -> Reading<()> {
        self.budget.copied.include(size);
        if self.budget.copied.nodes <= MAX_COPIED_NODES && self.budget.copied.bytes <= MAX_BYTES {
            return Ok(());
        }
        let message =
            format!("anchors and aliases expand past the limit of {MAX_COPIED_NODES} values or 64 MiB");
        Err(self.refusal(
            Code::TOO_MANY_ALIASES,
            message,
            "Write the repeated parts out, or nest fewer aliases.",
            span,
        ))
    }

    fn too_deep(&self, span: Span) -> Box<Diagnostic> {
        let message = format!("lists and mappings nest deeper than the limit of {MAX_DEPTH} levels");
        self.refusal(
            Code::NESTING_TOO_DEEP,
            message,
            "No manifest is this deep; check for unclosed brackets.",
            span,
        )
    }

    fn refusal(&self, code: Code, message: String, help: &str, span: Span) -> Box<Diagnostic> {
        Box::new(syntax::located(self.file, Diagnostic::new(code, message, help), span))
    }

    fn malformed(&self, complaint: &str, span: Span) -> Box<Diagnostic> {
        Box::new(syntax::diagnose(self.file, complaint, span))
    }
}

impl Size {
    const COLLECTION: Self = Self { nodes: 1, bytes: 0, depth: 1 };

    fn include(&mut self, child: Size) {
        self.nodes = self.nodes.saturating_add(child.nodes);
        self.bytes = self.bytes.saturating_add(child.bytes);
        self.depth = self.depth.max(child.depth + 1);
    }
}

fn collection(value: Value, children: Vec<Spans>, start: Span, size: Size) -> Node {
    let head = children.first().map_or(start, |first| first.key.unwrap_or(first.value));
    Node { value, spans: Spans { key: None, value: head, children: children.into() }, size }
}
