//! A caller's value as JSON. Where `JSON.stringify` would drop something or write null for it, this refuses.
//!
//! The value is touched only through calls that catch, because an exception that crossed Rust frames would
//! leak their stack and memory.

use js_sys::{Array, JsString};
use serde_json::{Map, Value};
use wasm_bindgen::prelude::*;

use crate::input::{MAX_BYTES, MAX_DEPTH, MAX_NODES};

// Each result is optional, since any other leaks a slot of the reference table when the call throws.
#[wasm_bindgen]
extern "C" {
    type Foreign;

    #[wasm_bindgen(catch, js_namespace = ["Object", "prototype", "toString"], js_name = call)]
    fn tag_of(value: &Foreign) -> Result<Option<JsString>, JsValue>;

    #[wasm_bindgen(catch, js_namespace = Object, js_name = getPrototypeOf)]
    fn prototype_of(value: &Foreign) -> Result<Option<Foreign>, JsValue>;

    #[wasm_bindgen(catch, js_namespace = Object, js_name = entries)]
    fn entries_of(value: &Foreign) -> Result<Option<Array>, JsValue>;

    #[wasm_bindgen(catch, js_namespace = Array, js_name = from)]
    fn items_of(value: &Foreign) -> Result<Option<Array>, JsValue>;

    #[wasm_bindgen(catch, method, getter)]
    fn length(this: &Foreign) -> Result<Option<Foreign>, JsValue>;

    #[wasm_bindgen(catch, method, getter)]
    fn then(this: &Foreign) -> Result<Option<Foreign>, JsValue>;

    #[wasm_bindgen(catch, method, getter, js_name = toJSON)]
    fn to_json_method(this: &Foreign) -> Result<Option<Foreign>, JsValue>;

    #[wasm_bindgen(catch, method, js_name = toJSON)]
    fn to_json(this: &Foreign) -> Result<Option<Foreign>, JsValue>;
}

/// Why a value cannot be read.
pub(super) enum Unreadable {
    TooLarge,
    /// The object at which the limit was passed.
    TooDeep(JsValue),
    /// The steps to it, innermost first, and what it is.
    NotData(Vec<String>, String),
}

impl Unreadable {
    fn is(what: impl Into<String>) -> Self {
        Self::NotData(Vec::new(), what.into())
    }

    fn within(mut self, step: String) -> Self {
        if let Self::NotData(steps, _) = &mut self {
            steps.push(step);
        }
        self
    }
}

impl From<JsValue> for Unreadable {
    fn from(_exception: JsValue) -> Self {
        Self::is("an object that throws when it is read")
    }
}

impl std::fmt::Display for Unreadable {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::TooLarge => {
                write!(formatter, "it passes the limit of 64 MiB, or of {MAX_NODES} keys and values")
            }
            Self::TooDeep(_) => write!(formatter, "it nests deeper than the limit of {MAX_DEPTH} levels"),
            Self::NotData(steps, what) if steps.is_empty() => write!(formatter, "it is {what}"),
            Self::NotData(steps, what) => {
                let path: String = steps.iter().rev().map(String::as_str).collect();
                write!(
                    formatter,
                    "{} is {what}",
                    crate::diagnostic::wording::quoted(path.trim_start_matches('.'))
                )
            }
        }
    }
}

/// What becomes of an object that inherits from more than `Object`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Instances {
    /// Its own fields are read. Kubernetes clients make their objects from classes.
    Read,
    /// What it inherits or hides would be lost.
    Refuse,
}

/// `undefined` is null, and a field that holds it is left out.
pub(super) fn read(value: &JsValue, instances: Instances) -> Result<Value, Unreadable> {
    Reader { instances, nodes_left: MAX_NODES, bytes_left: MAX_BYTES }.value(value, 0)
}

/// A string in which a lone surrogate may become U+FFFD, as it would on being written to a file.
pub(super) fn read_text(text: &JsValue) -> Result<String, Unreadable> {
    if text.unchecked_ref::<JsString>().length() as usize > MAX_BYTES {
        return Err(Unreadable::TooLarge);
    }
    Ok(text.as_string().unwrap_or_default())
}

struct Reader {
    instances: Instances,
    nodes_left: usize,
    bytes_left: usize,
}

impl Reader {
    fn value(&mut self, value: &JsValue, depth: usize) -> Result<Value, Unreadable> {
        if value.is_string() {
            self.text(value).map(Value::String)
        } else if value.is_object() {
            self.object(value.unchecked_ref(), depth + 1).map_err(|fault| match fault {
                Unreadable::TooDeep(deepest) if depth < MAX_DEPTH && deepest == *value => {
                    Unreadable::is("circular")
                }
                fault => fault,
            })
        } else if let Some(number) = value.as_f64() {
            read_number(number)
        } else if let Some(flag) = value.as_bool() {
            Ok(flag.into())
        } else if value.is_null_or_undefined() {
            Ok(Value::Null)
        } else {
            Err(Unreadable::is(format!("a {}", value.js_typeof().as_string().unwrap_or_default())))
        }
    }

    fn text(&mut self, value: &JsValue) -> Result<String, Unreadable> {
        let text = read_text(value)?;
        self.bytes_left = self.bytes_left.checked_sub(text.len()).ok_or(Unreadable::TooLarge)?;
        if text.contains(char::REPLACEMENT_CHARACTER) && *value != *text {
            return Err(Unreadable::is("text with a lone surrogate"));
        }
        Ok(text)
    }

    fn object(&mut self, object: &Foreign, depth: usize) -> Result<Value, Unreadable> {
        if depth > MAX_DEPTH {
            return Err(Unreadable::TooDeep(object.into()));
        }
        let tag = tag_of(object)?.and_then(|tag| tag.as_string()).unwrap_or_default();
        let is_function = |field: Option<Foreign>| field.is_some_and(|field| field.is_function());
        match tag.trim_start_matches("[object ").trim_end_matches(']') {
            "Array" => self.list(object, depth),
            "Uint8Array" | "ArrayBuffer" => {
                Err(Unreadable::is("bytes; decode them first, as `readFileSync(path, \"utf8\")` does"))
            }
            _ if is_function(object.then()?) => Err(Unreadable::is("a Promise; await it first")),
            class if is_function(object.to_json_method()?) => match object.to_json()? {
                Some(json) if *json == **object => self.mapping(object, depth),
                Some(json) => self.value(&json, depth),
                None => Err(Unreadable::is(format!("an invalid {class}"))),
            },
            "Object" | "Module" => self.mapping(object, depth),
            class => Err(Unreadable::is(format!("an instance of {class}, not plain data"))),
        }
    }

    fn list(&mut self, list: &Foreign, depth: usize) -> Result<Value, Unreadable> {
        self.count(list.length()?.and_then(|length| length.as_f64()).unwrap_or_default() as usize)?;
        let items = items_of(list)?.unwrap_or_default();
        let read =
            |(index, item)| self.value(&item, depth).map_err(|fault| fault.within(format!("[{index}]")));
        items.iter().enumerate().map(read).collect()
    }

    fn mapping(&mut self, object: &Foreign, depth: usize) -> Result<Value, Unreadable> {
        // Each realm has an `Object.prototype` of its own, so the length of the chain tells.
        if self.instances == Instances::Refuse
            && let Some(prototype) = prototype_of(object)?
            && (prototype_of(&prototype)?.is_some()
                || entries_of(&prototype)?.is_some_and(|own| own.length() > 0))
        {
            return Err(Unreadable::is("not a plain object"));
        }
        let entries = entries_of(object)?.unwrap_or_default();
        self.count((entries.length() as usize).saturating_mul(2))?;
        let mut fields = Map::with_capacity(entries.length() as usize);
        for entry in entries.iter().map(Array::unchecked_from_js) {
            let (key, value) = (self.text(&entry.get(0))?, entry.get(1));
            if !value.is_undefined() {
                let value = self.value(&value, depth).map_err(|fault| fault.within(format!(".{key}")))?;
                fields.insert(key, value);
            }
        }
        Ok(fields.into())
    }

    fn count(&mut self, nodes: usize) -> Result<(), Unreadable> {
        self.nodes_left = self.nodes_left.checked_sub(nodes).ok_or(Unreadable::TooLarge)?;
        Ok(())
    }
}

fn read_number(number: f64) -> Result<Value, Unreadable> {
    if number.is_nan() {
        Err(Unreadable::is("NaN"))
    } else if number.is_infinite() {
        Err(Unreadable::is("infinite"))
    } else if number.fract() == 0.0 && number.abs() < i64::MAX as f64 {
        Ok((number as i64).into())
    } else {
        Ok(number.into())
    }
}
