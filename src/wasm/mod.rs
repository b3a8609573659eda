//! The JavaScript bindings. They only move data.

mod boundary;
mod convert;
mod derived;
mod options;
mod plan;
mod render;
mod simulate;
mod status;
mod validate;

/// As quick as the default is when compiled for speed, and smaller.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();
