use wasm_bindgen::prelude::*;

use super::boundary::{read_arguments, read_input, write};

/// Says what each change in the input does. A refusal or malformed text is a report, not an exception.
#[wasm_bindgen(unchecked_return_type = "Report")]
pub fn plan(
    #[wasm_bindgen(unchecked_param_type = "Input")] input: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "Options")] options: &JsValue,
) -> JsValue {
    let (input, options) = read_arguments(input, options);
    write(&crate::plan(&input, &options))
}

/// Finds the smallest request, or Cluster patch, that reaches a goal and touches no other pod.
#[wasm_bindgen(unchecked_return_type = "Suggestion")]
pub fn suggest(
    #[wasm_bindgen(unchecked_param_type = "Input")] input: &JsValue,
    #[wasm_bindgen(unchecked_param_type = "Goal")] goal: &JsValue,
) -> JsValue {
    let (input, goal) = read_arguments(input, goal);
    write(&crate::suggest(&input, &goal))
}

/// Cuts the input down to what a plan reads, without Secrets or environment values, for sharing.
#[wasm_bindgen(unchecked_return_type = "Redacted")]
pub fn redact(#[wasm_bindgen(unchecked_param_type = "Input")] input: &JsValue) -> JsValue {
    write(&crate::redact(&read_input(input)))
}
