//! Arguments in, and answers out.

use js_sys::JSON;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use wasm_bindgen::prelude::*;

use super::data::{self, Instances, Unreadable};
use super::{memory, options, recovery};
use crate::diagnostic::{Code, Diagnostic};
use crate::input::{File, Input};

#[wasm_bindgen(typescript_custom_section)]
const INPUT_TYPES: &str = r#"
/** YAML or JSON text, under the name that positions will carry. */
export interface NamedFile {
    name: string;
    text: string;
    /** For the first file: keep it parsed, so that later calls with the same name and text are quicker. */
    remember?: boolean;
}

/** Text, a Kubernetes object, named files (in a list, or by name), or a list of any of these. */
export type Input = string | NamedFile | object | readonly (string | NamedFile | object)[];
"#;

/// Reads the two arguments that most functions take.
pub(super) fn read_arguments<T: DeserializeOwned + Default>(
    input: &JsValue,
    options: &JsValue,
) -> (Input, T) {
    read_input_with(input, options::read_one(options))
}

/// Reads anything that the `Input` type allows. What it does not, and a fault of the other argument,
/// become the input's diagnostics.
pub(super) fn read_input_with<T: Default>(value: &JsValue, other: Result<T, Box<Diagnostic>>) -> (Input, T) {
    finish_reading(read_input(value, Input::UNNAMED), other)
}

/// `name` is for a text that has none.
pub(super) fn read_input(value: &JsValue, name: &str) -> Input {
    recovery::throw_panics();
    let mut input = Input::default();
    if let Err(diagnostic) = add_input(&mut input, value, name) {
        input.add_diagnostic(*diagnostic);
    }
    input
}

pub(super) fn finish_reading<T: Default>(mut input: Input, other: Result<T, Box<Diagnostic>>) -> (Input, T) {
    let other = other.unwrap_or_else(|diagnostic| {
        input.add_diagnostic(*diagnostic);
        T::default()
    });
    recovery::begin_answer();
    (input, other)
}

fn add_input(input: &mut Input, value: &JsValue, name: &str) -> Result<(), Box<Diagnostic>> {
    let value = if value.is_string() {
        data::read_text(value).map(Value::String)
    } else {
        data::read(value, Instances::Read)
    };
    let value = value.map_err(|fault| match fault {
        Unreadable::TooLarge => unreadable(Code::INPUT_TOO_LARGE, fault),
        Unreadable::TooDeep(_) => unreadable(Code::NESTING_TOO_DEEP, fault),
        Unreadable::NotData(..) => unreadable(Code::UNREADABLE_INPUT, fault),
    })?;
    match value {
        Value::Object(fields) if fields.is_empty() => {
            return Err(unreadable(Code::UNREADABLE_INPUT, "it is an object without fields"));
        }
        Value::Array(items) => items.into_iter().for_each(|item| add_item(input, item, name)),
        Value::Object(fields)
            if fields.values().all(Value::is_string) && !fields.contains_key("kind") && !is_file(&fields) =>
        {
            for (name, text) in fields {
                input.add_file(File::new(name, into_text(text)));
            }
        }
        item @ (Value::Object(_) | Value::String(_)) => add_item(input, item, name),
        other => return Err(unreadable(Code::UNREADABLE_INPUT, format!("it is {other}"))),
    }
    Ok(())
}

fn is_file(fields: &serde_json::Map<String, Value>) -> bool {
    !fields.contains_key("kind") && fields.get("text").is_some_and(Value::is_string)
}

fn add_item(input: &mut Input, mut item: Value, name: &str) {
    if item.is_string() {
        input.add_file(File::new(name, into_text(item)));
    } else if item.as_object().is_some_and(is_file) {
        let name = item["name"].as_str().unwrap_or(name).to_owned();
        let file = File::new(name, into_text(item["text"].take()));
        let is_first =
            input.files().is_empty() && input.documents().is_empty() && input.diagnostics().is_empty();
        if is_first && item["remember"] == true {
            *input = memory::read(file);
        } else {
            input.add_file(file);
        }
    } else {
        input.add_value(item);
    }
}

fn into_text(value: Value) -> String {
    match value {
        Value::String(text) => text,
        _ => String::new(),
    }
}

fn unreadable(code: Code, problem: impl std::fmt::Display) -> Box<Diagnostic> {
    let help = "Pass text, an array of Kubernetes objects, or an array of `{name, text}` files.";
    Box::new(Diagnostic::new(code, format!("the input cannot be read: {problem}"), help))
}

/// An answer as plain JavaScript values, equal to what the command line prints as JSON.
#[expect(clippy::expect_used, reason = "no input causes it, and the caller gets the message")]
pub(super) fn write<T: Serialize>(answer: &T) -> JsValue {
    let written = serde_json::to_string(answer).ok().and_then(|text| JSON::parse(&text).ok());
    recovery::end_answer();
    written.expect("an answer is valid JSON")
}
