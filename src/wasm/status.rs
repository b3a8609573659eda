use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;
use wasm_bindgen::prelude::*;

use super::boundary::{read_arguments, write};
use crate::api::object::time;
use crate::diagnostic::{Code, Diagnostic};
use crate::status::StatusOptions;

/// How to work out a status.
#[derive(Default, Deserialize, tsify::Tsify)]
#[serde(default, deny_unknown_fields)]
#[tsify(rename = "StatusOptions")]
struct StatusArguments {
    /// The time to judge by, instead of the clock's: RFC 3339 text, a `Date`, or milliseconds since 1970.
    #[tsify(type = "string | Date | number")]
    now: Value,
}

/// Works out the phase and conditions of every Cluster, and the progress of every request.
#[wasm_bindgen(unchecked_return_type = "Status")]
pub fn status(
    #[wasm_bindgen(unchecked_param_type = "Input")] input: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "StatusOptions")] options: &JsValue,
) -> JsValue {
    let (mut input, StatusArguments { now }) = read_arguments(input, options);
    let milliseconds = if now.is_null() { Some(js_sys::Date::now()) } else { now.as_f64() };
    let now = milliseconds.map_or_else(|| time(&now), |count| Timestamp::from_millisecond(count as i64).ok());
    if now.is_none() {
        let help = "Give a `Date`, milliseconds since 1970, or text such as 2024-01-31T12:00:00Z.";
        input.add_diagnostic(Diagnostic::new(Code::INVALID_OPTION, "the option `now` is not a time", help));
    }
    write(&crate::status::status(&input, now.unwrap_or_default(), &StatusOptions::default()))
}
