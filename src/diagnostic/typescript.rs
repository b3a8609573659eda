//! The TypeScript type of a code. It is put together while compiling, so it adds nothing to the .wasm.
#![allow(dead_code, reason = "only wasm-bindgen's custom section uses it, which the lint does not count")]

use wasm_bindgen::prelude::*;

use super::codes::GROUPS;

const LENGTH: usize = write_union(&mut []);

const BYTES: [u8; LENGTH] = {
    let mut bytes = [0; LENGTH];
    write_union(&mut bytes);
    bytes
};

#[wasm_bindgen(typescript_custom_section)]
const UNION: &str = match str::from_utf8(&BYTES) {
    Ok(union) => union,
    Err(_) => unreachable!(),
};

/// Writes as much of the declaration as fits, and returns its whole length.
const fn write_union(bytes: &mut [u8]) -> usize {
    let mut end =
        write(bytes, 0, "/** A diagnostic's code. Later releases may add more. */\nexport type Code =");
    let mut groups = GROUPS;
    while let [group, later @ ..] = groups {
        let mut codes = *group;
        while let [code, later @ ..] = codes {
            end = write(bytes, end, "\n    | \"");
            end = write(bytes, end, code.name);
            end = write(bytes, end, "\"");
            codes = later;
        }
        groups = later;
    }
    write(bytes, end, ";")
}

const fn write(bytes: &mut [u8], start: usize, text: &str) -> usize {
    let end = start + text.len();
    if end <= bytes.len() {
        bytes.split_at_mut(end).0.split_at_mut(start).1.copy_from_slice(text.as_bytes());
    }
    end
}
