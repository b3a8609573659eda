//! Reads options from JSON. serde's usual errors print numbers, which would bring the tables for
//! formatting floats into the .wasm; these do not.

use std::fmt::Display;

use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, Expected, IntoDeserializer, Unexpected, Visitor};
use serde_json::Value;

use crate::diagnostic::wording::{did_you_mean, listed, quoted};
use crate::diagnostic::{Code, Diagnostic};

/// Null, for the whole or for a field, means the default.
pub(super) fn options_from<T: DeserializeOwned + Default>(value: &Value) -> Result<T, Box<Diagnostic>> {
    let read = match value {
        Value::Null => Ok(T::default()),
        Value::Object(_) => T::deserialize(Reader(value)),
        _ => Err(Problem("they are not a plain object".into())),
    };
    read.map_err(|Problem(problem)| {
        let help = "The package's type declarations list the options.";
        Box::new(Diagnostic::new(
            Code::INVALID_OPTION,
            format!("the options cannot be used: {problem}"),
            help,
        ))
    })
}

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Problem(String);

impl de::Error for Problem {
    fn custom<T: Display>(message: T) -> Self {
        Self(message.to_string())
    }

    fn invalid_type(_: Unexpected, expected: &dyn Expected) -> Self {
        Self(format!("expected {expected}"))
    }

    fn invalid_value(found: Unexpected, expected: &dyn Expected) -> Self {
        Self::invalid_type(found, expected)
    }

    fn unknown_field(field: &str, known: &'static [&'static str]) -> Self {
        Self(format!(
            "unknown field {}. {}The fields are {}",
            quoted(field),
            did_you_mean(field, known),
            listed(known)
        ))
    }
}

struct Reader<'v>(&'v Value);

impl IntoDeserializer<'_, Problem> for Reader<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> de::Deserializer<'de> for Reader<'_> {
    type Error = Problem;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        match self.0 {
            Value::Null => visitor.visit_unit(),
            Value::Bool(flag) => visitor.visit_bool(*flag),
            Value::Number(number) => match number.as_i64() {
                Some(whole) => visitor.visit_i64(whole),
                None => Err(Problem(format!("{number} is not a whole number"))),
            },
            Value::String(text) => visitor.visit_str(text),
            Value::Array(items) => visitor.visit_seq(SeqDeserializer::new(items.iter().map(Reader))),
            Value::Object(_) => self.deserialize_map(visitor),
        }
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        let fields = self.0.as_object().ok_or_else(|| Problem("expected an object".into()))?;
        visitor.visit_map(MapDeserializer::new(fields.iter().filter_map(set_field)))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Problem> {
        self.deserialize_map(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        if self.0.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Problem> {
        visitor.visit_enum(
            self.0.as_str().ok_or_else(|| Problem("expected a string".into()))?.into_deserializer(),
        )
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct
        newtype_struct seq tuple tuple_struct identifier ignored_any
    }
}

fn set_field<'v>((key, value): (&'v String, &'v Value)) -> Option<(&'v str, Reader<'v>)> {
    (!value.is_null()).then_some((key, Reader(value)))
}
