/// The finite number that decimal text such as `-1.5e3` stands for.
pub(crate) fn decimal(text: &str) -> Option<f64> {
    if text.is_empty() || !text.bytes().all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(&byte)) {
        return None;
    }
    // Both read the same grammar and round alike, and Rust's tables would be a thirtieth of the .wasm.
    #[cfg(all(feature = "wasm", target_arch = "wasm32"))]
    let number = wasm_bindgen::JsValue::from_str(text).unchecked_into_f64();
    #[cfg(not(all(feature = "wasm", target_arch = "wasm32")))]
    let number = text.parse::<f64>().ok()?;
    number.is_finite().then_some(number)
}
