use wasm_bindgen::prelude::*;

use super::boundary::{read_arguments, write};

/// Checks every Cluster and OpsRequest against KubeBlocks' rules. A later object of the same name is an update.
#[wasm_bindgen(unchecked_return_type = "Validation")]
pub fn validate(
    #[wasm_bindgen(unchecked_param_type = "Input")] input: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "ValidateOptions")] options: &JsValue,
) -> JsValue {
    let (input, options) = read_arguments(input, options);
    write(&crate::validate::schema::validate(&input, &options))
}
