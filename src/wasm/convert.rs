use wasm_bindgen::prelude::*;

use super::boundary::{read_arguments, write};

/// Rewrites requests of an older dialect in today's form, and checks that their plans stay the same.
#[wasm_bindgen(unchecked_return_type = "Conversion")]
pub fn convert(
    #[wasm_bindgen(unchecked_param_type = "Input")] input: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "ConvertOptions")] options: &JsValue,
) -> JsValue {
    let (input, options) = read_arguments(input, options);
    write(&crate::convert::convert(&input, &options))
}
