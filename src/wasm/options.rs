//! Options and goals. `undefined` and null, for the whole or for a field, mean the default.

use std::fmt::Display;

use serde::de::DeserializeOwned;
use serde::de::value::MapDeserializer;
use serde_json::{Map, Value};
use wasm_bindgen::JsValue;

use super::data::{self, Instances};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic};

pub(super) fn read_one<T: DeserializeOwned + Default>(value: &JsValue) -> Result<T, Box<Diagnostic>> {
    from_json(data::read(value, Instances::Refuse).map_err(invalid)?)
}

pub(super) fn read_one_or_more<T: DeserializeOwned + Default>(
    value: &JsValue,
) -> Result<Vec<T>, Box<Diagnostic>> {
    match data::read(value, Instances::Refuse).map_err(invalid)? {
        Value::Array(values) => values.into_iter().map(from_json).collect(),
        value => Ok(vec![from_json(value)?]),
    }
}

fn from_json<T: DeserializeOwned + Default>(value: Value) -> Result<T, Box<Diagnostic>> {
    let mut options = T::default();
    read_fields(value, &mut |fields| {
        T::deserialize(MapDeserializer::new(fields.into_iter())).map(|read| options = read)
    })?;
    Ok(options)
}

fn read_fields(
    mut value: Value,
    read: &mut dyn FnMut(Map<String, Value>) -> serde_json::Result<()>,
) -> Result<(), Box<Diagnostic>> {
    remove_nulls(&mut value);
    match value {
        Value::Null => Ok(()),
        Value::Object(fields) => read(fields.clone()).map_err(|error| {
            // Every option can be left out, so the one at fault fails on its own.
            let wrong = fields.into_iter().find(|field| read(Map::from_iter([field.clone()])).is_err());
            invalid(format!("{}: {error}", quoted(&wrong.unwrap_or_default().0)))
        }),
        _ => Err(invalid("it is not a plain object")),
    }
}

fn remove_nulls(value: &mut Value) {
    if let Value::Object(fields) = value {
        fields.retain(|_, field| !field.is_null());
        fields.values_mut().for_each(remove_nulls);
    }
}

fn invalid(problem: impl Display) -> Box<Diagnostic> {
    let help = "Give a plain object. The package's type declarations list its fields.";
    Box::new(Diagnostic::new(
        Code::INVALID_OPTION,
        format!("the options argument cannot be used: {problem}"),
        help,
    ))
}
