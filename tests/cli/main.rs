//! The `podplan` command, run as a user runs it.
#![allow(clippy::unwrap_used, clippy::panic, reason = "a test fails by panicking")]

#[path = "../support/mod.rs"]
mod support;

mod codes;
mod convert;
mod diffs;
mod files;
mod formats;
mod generated;
mod links;
mod released;
mod run;
mod saved_forms;
mod situations;
mod suggest;
mod terminal;
mod validate;
