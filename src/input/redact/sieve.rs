//! Reads the notation of [`leaves`](super::leaves), and cuts a value down to it.

use serde_json::{Map, Value};

use crate::api::keys::{RESTORED, RESTORING};
use crate::api::{embedded_json, is_valid_name};

/// Stands for text that is withheld. It is no name, number, quantity or JSON, as that text was none.
const WITHHELD: &str = "(redacted)";

/// What is kept of a value.
#[derive(Clone)]
pub(in crate::input) enum Sieve {
    Fields(Vec<(String, Sieve)>),
    Word,
    Words,
    Text,
    State,
    Json(Box<Sieve>),
}

impl Sieve {
    pub fn read(paths: &str) -> Self {
        let paths: String = paths.split_whitespace().collect();
        Self::Fields(read_paths(&mut paths.as_str()))
    }

    pub fn is_leaf(&self) -> bool {
        !matches!(self, Self::Fields(_))
    }

    /// What is kept of the field with that key, where nothing has to be withheld and so `*` is any key.
    pub fn field(&self, key: &str) -> Option<&Sieve> {
        let Self::Fields(sieves) = self else { return None };
        sieves.iter().find(|(name, _)| name == key || name == "*").map(|(_, sieve)| sieve)
    }

    /// A value of another type than the sieve's keeps its type alone, which is all that a plan reads of it.
    pub fn keep(&self, value: &Value) -> Value {
        match (self, value) {
            (Self::Fields(_), Value::Array(items)) => items.iter().map(|item| self.keep(item)).collect(),
            (Self::Fields(sieves), Value::Object(fields)) => {
                let kept =
                    fields.iter().filter_map(|(key, value)| Some((key, keep_field(sieves, key, value)?)));
                kept.map(|(key, value)| (key.clone(), value)).collect::<Map<_, _>>().into()
            }
            (Self::Words, Value::Array(items)) => items.iter().map(|item| Self::Word.keep(item)).collect(),
            (Self::Word | Self::Text, Value::Bool(_) | Value::Number(_)) | (Self::Text, Value::String(_)) => {
                value.clone()
            }
            // YAML folds a line that is indented too far into the value above it.
            (Self::Word, Value::String(text)) if !text.trim().contains(char::is_whitespace) => value.clone(),
            (Self::State, Value::String(text)) if [RESTORING, RESTORED].contains(&text.as_str()) => {
                value.clone()
            }
            (Self::Json(inner), Value::String(text)) => embedded_json(text)
                .map_or_else(|| emptied(value), |json| inner.keep(&json).to_string().into()),
            _ => emptied(value),
        }
    }
}

fn keep_field(sieves: &[(String, Sieve)], key: &str, value: &Value) -> Option<Value> {
    let is_for_key =
        |name: &str| if name == "*" { key.is_empty() || is_valid_name(key) } else { name == key };
    let (name, sieve) = sieves.iter().find(|(name, _)| is_for_key(name))?;
    let is_stray = name == "*" && matches!(sieve, Sieve::Fields(_)) != value.is_object();
    let kept = sieve.keep(value);
    let lost_every_mark =
        ["labels", "annotations"].contains(&key) && kept.as_object().is_none_or(Map::is_empty);
    (!is_stray && !lost_every_mark).then_some(kept)
}

fn emptied(value: &Value) -> Value {
    match value {
        Value::Object(_) => Map::new().into(),
        Value::Array(_) => Value::Array(Vec::new()),
        Value::String(text) if !text.is_empty() => WITHHELD.into(),
        Value::Number(_) => 0.into(),
        other => other.clone(),
    }
}

/// Reads a comma-separated list of paths, up to its closing bracket.
fn read_paths(text: &mut &str) -> Vec<(String, Sieve)> {
    let mut fields = Vec::new();
    while !text.is_empty() && !skip(text, ")") {
        read_path(text).into_iter().for_each(|field| merge(&mut fields, field));
        skip(text, ",");
    }
    fields
}

fn read_path(text: &mut &str) -> Vec<(String, Sieve)> {
    let mut fields = if skip(text, "(") { read_paths(text) } else { vec![(read_key(text), Sieve::Word)] };
    if let Some(sieve) = read_sieve(text) {
        fields.iter_mut().for_each(|field| field.1 = sieve.clone());
    }
    fields
}

fn read_key(text: &mut &str) -> String {
    let ends: &[char] = if skip(text, "'") { &['\''] } else { &['.', ',', ')', '[', '='] };
    let (key, rest) = text.split_at(text.find(ends).unwrap_or(text.len()));
    *text = rest.strip_prefix('\'').unwrap_or(rest);
    key.to_owned()
}

/// Reads what follows a key.
fn read_sieve(text: &mut &str) -> Option<Sieve> {
    if skip(text, ".") {
        Some(Sieve::Fields(read_path(text)))
    } else if skip(text, "=json") {
        Some(Sieve::Json(read_sieve(text)?.into()))
    } else {
        let leaves = [("[]", Sieve::Words), ("=text", Sieve::Text), ("=state", Sieve::State)];
        leaves.into_iter().find(|(mark, _)| skip(text, mark)).map(|(_, sieve)| sieve)
    }
}

fn merge(fields: &mut Vec<(String, Sieve)>, (key, sieve): (String, Sieve)) {
    match (fields.iter_mut().find(|(known, _)| *known == key), sieve) {
        (Some((_, Sieve::Fields(known))), Sieve::Fields(more)) => {
            more.into_iter().for_each(|field| merge(known, field));
        }
        (_, sieve) => fields.push((key, sieve)),
    }
}

fn skip(text: &mut &str, mark: &str) -> bool {
    text.strip_prefix(mark).map(|rest| *text = rest).is_some()
}
