use wasm_bindgen::prelude::*;

use super::boundary::{read_arguments, write};

/// Carries the input's changes out on a cluster in memory, and returns the timeline of phases, pods
/// and events.
#[wasm_bindgen(unchecked_return_type = "Simulation")]
pub fn simulate(
    #[wasm_bindgen(unchecked_param_type = "Input")] input: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "SimulateOptions")] options: &JsValue,
) -> JsValue {
    let (input, options) = read_arguments(input, options);
    write(&crate::simulate::simulate(&input, &options))
}
