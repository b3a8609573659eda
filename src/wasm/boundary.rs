//! Values in and out. A caller's values are touched only through calls that catch, because an
//! exception that crossed Rust frames would leak their stack and memory.
//!
//! Objects cross as JSON text, which is no slower than walking them, and equals what the command prints.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

use js_sys::JSON;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use wasm_bindgen::prelude::*;

use super::options::options_from;
use crate::diagnostic::{Code, Diagnostic};
use crate::input::{File, Input, MAX_BYTES, too_large};

#[wasm_bindgen(typescript_custom_section)]
const INPUT_TYPES: &str = r#"
/** YAML or JSON text, under the name that positions will carry. */
export interface NamedFile {
    name: string;
    text: string;
}

/** Text, a Kubernetes object, named files (in a list, or by name), or a list of any of these. */
export type Input = string | NamedFile | object | readonly (string | NamedFile | object)[];
"#;

/// Set from the reading of a call's arguments to the writing of its answer.
static IS_ANSWERING: AtomicBool = AtomicBool::new(false);

/// A call that trapped, as on running out of memory, never cleared the mark and leaked all that it
/// held, so the module is then replaced by a fresh instance.
pub(super) fn begin_answer() {
    if IS_ANSWERING.swap(true, Ordering::Relaxed) {
        wasm_bindgen::handler::schedule_reinit();
    }
}

/// Reads anything that the `Input` type allows; what it does not becomes the input's diagnostic.
pub(super) fn read_input(value: &JsValue) -> Input {
    let mut input = Input::default();
    if let Err(diagnostic) = add_input(&mut input, value) {
        input.add_diagnostic(*diagnostic);
    }
    input
}

fn add_input(input: &mut Input, value: &JsValue) -> Result<(), Box<Diagnostic>> {
    if value.is_string() {
        input.add_file(File::new(Input::UNNAMED, within_limit(value)?));
        return Ok(());
    }
    let value = read_json(value)?;
    let items = value.as_array().map_or(std::slice::from_ref(&value), Vec::as_slice);
    if items.iter().any(|item| item.get("kind").is_none() && (is_bytes(item) || is_bytes(&item["text"]))) {
        return Err(unreadable("it is bytes; decode them first, as `readFileSync(path, \"utf8\")` does"));
    }
    match value {
        Value::Object(fields) if fields.is_empty() => {
            return Err(unreadable("it is an object without fields, such as a promise that was not awaited"));
        }
        Value::Array(items) => items.into_iter().for_each(|item| add_item(input, item)),
        Value::Object(fields)
            if fields.values().all(Value::is_string) && !fields.contains_key("kind") && !is_file(&fields) =>
        {
            for (name, text) in fields {
                input.add_file(File::new(name, into_text(text)));
            }
        }
        object @ Value::Object(_) => add_item(input, object),
        other => return Err(unreadable(&format!("it is {other}"))),
    }
    Ok(())
}

/// How a Node `Buffer` and a `Uint8Array` come out as JSON.
fn is_bytes(value: &Value) -> bool {
    value["type"] == "Buffer" || value["0"].is_number()
}

fn is_file(fields: &serde_json::Map<String, Value>) -> bool {
    !fields.contains_key("kind") && fields.get("text").is_some_and(Value::is_string)
}

fn add_item(input: &mut Input, mut item: Value) {
    if item.is_string() {
        input.add_file(File::new(Input::UNNAMED, into_text(item)));
    } else if item.as_object().is_some_and(is_file) {
        let name = item["name"].as_str().unwrap_or(Input::UNNAMED).to_owned();
        input.add_file(File::new(name, into_text(item["text"].take())));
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

/// Copies a string in, unless its length alone shows that it is past the limit.
fn within_limit(text: &JsValue) -> Result<String, Box<Diagnostic>> {
    if text.unchecked_ref::<js_sys::JsString>().length() as usize > MAX_BYTES {
        return Err(Box::new(too_large(Input::UNNAMED)));
    }
    Ok(text.as_string().unwrap_or_default())
}

/// Any JavaScript value as JSON; `undefined` is null.
pub(super) fn read_json(value: &JsValue) -> Result<Value, Box<Diagnostic>> {
    let text = stringify(value)
        .map_err(|_| unreadable("it is circular, too deep, or holds something that JSON cannot"))?;
    text.map_or(Ok(Value::Null), |text| crate::input::parse_json(&within_limit(&text)?))
}

#[wasm_bindgen]
extern "C" {
    /// js-sys' own binding leaks a slot of the reference table when it throws; an optional result does not.
    #[wasm_bindgen(catch, js_namespace = JSON)]
    fn stringify(value: &JsValue) -> Result<Option<js_sys::JsString>, JsValue>;
}

/// Reads options; `undefined` and null, for the whole or a field, mean the default.
pub(super) fn read_options<T: DeserializeOwned + Default>(value: &JsValue) -> Result<T, Box<Diagnostic>> {
    if value.is_null_or_undefined() {
        return Ok(T::default());
    }
    options_from(&read_json(value).unwrap_or(Value::Bool(false)))
}

/// Reads the two arguments that most functions take. Bad options become the input's diagnostic.
pub(super) fn read_arguments<T: DeserializeOwned + Default>(
    input: &JsValue,
    options: &JsValue,
) -> (Input, T) {
    let mut input = read_input(input);
    let options = read_options(options).unwrap_or_else(|diagnostic| {
        input.add_diagnostic(*diagnostic);
        T::default()
    });
    begin_answer();
    (input, options)
}

/// An answer as plain JavaScript values, equal to what the command line prints as JSON.
pub(super) fn write<T: Serialize>(answer: &T) -> JsValue {
    let mut text = JsonText(Vec::with_capacity(4096));
    let is_written = serde_json::to_writer(&mut text, answer).is_ok();
    IS_ANSWERING.store(false, Ordering::Relaxed);
    let text = str::from_utf8(&text.0).ok().filter(|_| is_written);
    text.and_then(|text| JSON::parse(text).ok()).unwrap_or(JsValue::NULL)
}

/// Most pieces of JSON are one byte, and a WebAssembly copy of any length costs a call into the engine.
struct JsonText(Vec<u8>);

impl io::Write for JsonText {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        match *bytes {
            [byte] => self.0.push(byte),
            _ => self.0.extend_from_slice(bytes),
        }
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// As `write`, for an answer that is mostly one long text, which so crosses without being escaped.
/// It must hold no map and no number past 2⁵³, which this way cannot carry as JSON does.
pub(super) fn write_text<T: Serialize>(answer: &T) -> JsValue {
    IS_ANSWERING.store(false, Ordering::Relaxed);
    answer.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_or(JsValue::NULL)
}

fn unreadable(problem: &str) -> Box<Diagnostic> {
    let help = "Pass text, an array of Kubernetes objects, or an array of `{name, text}` files.";
    Box::new(Diagnostic::new(Code::UNREADABLE_INPUT, format!("the input cannot be read: {problem}"), help))
}
