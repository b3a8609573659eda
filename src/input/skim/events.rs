//! The YAML parser's events, offered as serde offers JSON, as long as they are as plain as JSON.

use std::borrow::Cow;
use std::cell::Cell;

use granit_parser::{Event, Parser, ScalarStyle, StrInput};
use serde::de::value::BorrowedStrDeserializer;
pub(super) use serde::de::value::Error;
use serde::de::{DeserializeSeed, Deserializer, IntoDeserializer, MapAccess, SeqAccess, Visitor};

use super::unusual;
use crate::input::{MAX_DEPTH, scalar};

pub(super) struct Events<'t> {
    parser: Parser<'t, StrInput<'t>>,
    /// The event that starts the value to be read.
    next: Token<'t>,
    depth: usize,
    /// Is told where each mapping begins and ends.
    cursor: &'t Cell<usize>,
}

enum Token<'t> {
    Plain(Cow<'t, str>),
    Text(Cow<'t, str>),
    Sequence,
    Mapping,
    Boundary,
    End,
}

impl<'t> Events<'t> {
    pub fn new(text: &'t str, cursor: &'t Cell<usize>) -> Self {
        Self { parser: Parser::new_from_str(text), next: Token::Boundary, depth: 0, cursor }
    }

    /// Moves to the next document's value, if there is one.
    pub fn start_document(&mut self) -> Result<bool, Error> {
        while self.advance()? && matches!(self.next, Token::Boundary) {}
        Ok(!matches!(self.next, Token::End))
    }

    /// Returns whether the collection or the stream goes on.
    fn advance(&mut self) -> Result<bool, Error> {
        let Some(Ok((event, span))) = self.parser.next_event() else { return unusual() };
        if matches!(event, Event::MappingStart { .. } | Event::MappingEnd { .. }) {
            let edge = if event.is_node() { span.start } else { span.end };
            self.cursor.set(edge.byte_offset().map_or_else(unusual, Ok)?);
        }
        self.next = match event {
            Event::Scalar { value, style: ScalarStyle::Plain { .. }, anchor_id: 0, tag: None, .. } => {
                Token::Plain(value)
            }
            Event::Scalar { value, anchor_id: 0, tag: None, .. } => Token::Text(value),
            Event::SequenceStart { anchor_id: 0, tag: None, .. } => Token::Sequence,
            Event::MappingStart { anchor_id: 0, tag: None, .. } => Token::Mapping,
            Event::StreamStart { .. } | Event::DocumentStart { .. } | Event::DocumentEnd { .. } => {
                Token::Boundary
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } | Event::StreamEnd { .. } => Token::End,
            _ => return unusual(),
        };
        Ok(!matches!(self.next, Token::End))
    }

    fn take(&mut self) -> Token<'t> {
        std::mem::replace(&mut self.next, Token::Boundary)
    }
}

impl<'t> Deserializer<'t> for &mut Events<'t> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value, Error> {
        self.depth += 1;
        let value = match self.take() {
            Token::Plain(text) => match scalar::resolve(&text) {
                Some(typed) => typed.deserialize_any(visitor).or_else(|_| unusual()),
                None => visitor.visit_str(&text),
            },
            Token::Text(text) => visitor.visit_str(&text),
            Token::Sequence if self.depth < MAX_DEPTH => visitor.visit_seq(&mut *self),
            Token::Mapping if self.depth < MAX_DEPTH => visitor.visit_map(&mut *self),
            _ => unusual(),
        };
        self.depth -= 1;
        value
    }

    serde::forward_to_deserialize_any! {
        <W: Visitor<'t>>
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

impl<'t> SeqAccess<'t> for Events<'t> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'t>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        self.advance()?.then(|| seed.deserialize(self)).transpose()
    }
}

impl<'t> MapAccess<'t> for Events<'t> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'t>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        self.advance()?;
        match self.take() {
            Token::End => Ok(None),
            Token::Plain(key) if key == "<<" || key.starts_with('\u{a0}') => unusual(),
            Token::Plain(Cow::Borrowed(key)) | Token::Text(Cow::Borrowed(key)) => {
                seed.deserialize(BorrowedStrDeserializer::new(key)).map(Some)
            }
            Token::Plain(key) | Token::Text(key) => seed.deserialize(key.into_deserializer()).map(Some),
            _ => unusual(),
        }
    }

    fn next_value_seed<S: DeserializeSeed<'t>>(&mut self, seed: S) -> Result<S::Value, Error> {
        self.advance()?;
        seed.deserialize(self)
    }
}
