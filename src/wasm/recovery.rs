//! A call that panics or traps leaks all that it held, so a fresh instance then replaces the module.

use std::sync::atomic::{AtomicBool, Ordering};

use js_sys::WebAssembly::RuntimeError;
use wasm_bindgen::handler::schedule_reinit;

/// Set from the reading of a call's arguments to the writing of its answer.
static IS_ANSWERING: AtomicBool = AtomicBool::new(false);

/// Makes a panic throw its message to the caller, where it would only trap.
pub(super) fn throw_panics() {
    std::panic::set_hook(Box::new(|panic| {
        schedule_reinit();
        wasm_bindgen::throw_val(RuntimeError::new(&format!("podplan {panic}")).into());
    }));
}

/// A trap, as on running out of memory, runs no hook. It shows in the mark that it left set.
pub(super) fn begin_answer() {
    if IS_ANSWERING.swap(true, Ordering::Relaxed) {
        schedule_reinit();
    }
}

pub(super) fn end_answer() {
    IS_ANSWERING.store(false, Ordering::Relaxed);
}
