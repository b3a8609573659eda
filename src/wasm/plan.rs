use wasm_bindgen::prelude::*;

use super::boundary::{finish_reading, read_arguments, read_input, read_input_with, write};
use super::options;

/// Says what each change in the input does. A refusal or malformed text is a report, not an exception.
#[wasm_bindgen(unchecked_return_type = "Report")]
pub fn plan(
    #[wasm_bindgen(unchecked_param_type = "Input")] input: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "PlanOptions")] options: &JsValue,
) -> JsValue {
    let (input, options) = read_arguments(input, options);
    write(&crate::plan(&input, &options))
}

/// Says how each component stands, the worst first: what the next scale-in would remove, how many failures
/// its quorum survives, whether it is wedged or a scale would hang, and whether deletion would take Backups.
#[wasm_bindgen(unchecked_return_type = "Audit")]
pub fn audit(
    #[wasm_bindgen(unchecked_param_type = "Input")] input: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "Omit<PlanOptions, \"each\" | \"delete\" | \"podMap\">")]
    options: &JsValue,
) -> JsValue {
    let (input, options) = read_arguments(input, options);
    write(&crate::audit(&input, &options))
}

/// Plans what differs between two whole sets of manifests, the worst first, and counts the other Clusters.
#[wasm_bindgen(unchecked_return_type = "Report")]
pub fn diff(
    #[wasm_bindgen(unchecked_param_type = "Input")] before: &JsValue,
    #[wasm_bindgen(unchecked_param_type = "Input")] after: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "PlanOptions")] options: &JsValue,
) -> JsValue {
    write(&read_and_diff(before, after, options))
}

pub(super) fn read_and_diff(before: &JsValue, after: &JsValue, options: &JsValue) -> crate::Report {
    let old = read_input(before, "<old>");
    let (new, options) = finish_reading(read_input(after, "<new>"), options::read_one(options));
    crate::diff(old, new, &options)
}

/// Finds the smallest request, or Cluster patch, that reaches a goal and touches no other pod.
/// Several goals, each for its own component, give one request.
#[wasm_bindgen(unchecked_return_type = "Suggestion")]
pub fn suggest(
    #[wasm_bindgen(unchecked_param_type = "Input")] input: &JsValue,
    #[wasm_bindgen(unchecked_param_type = "Goal | readonly Goal[]")] goal: &JsValue,
) -> JsValue {
    let (input, goals) = read_input_with(input, options::read_one_or_more(goal));
    write(&crate::plan::suggest_all(&input, &goals))
}

/// Lists the releases of KubeBlocks that the option `release` can name, oldest first.
#[wasm_bindgen(unchecked_return_type = "string[]")]
pub fn releases() -> JsValue {
    write(&crate::Release::known().map(|release| release.to_string()).collect::<Vec<_>>())
}

/// Cuts the input down to what a plan reads, without Secrets or environment values, for sharing.
#[wasm_bindgen(unchecked_return_type = "Redacted")]
pub fn redact(#[wasm_bindgen(unchecked_param_type = "Input")] input: &JsValue) -> JsValue {
    let (input, ()) = read_input_with(input, Ok(()));
    write(&crate::redact(&input))
}
