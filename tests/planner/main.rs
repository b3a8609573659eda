//! The planner, through the library's public interface.
#![allow(clippy::unwrap_used, clippy::panic, reason = "a test fails by panicking")]

#[path = "../support/mod.rs"]
mod support;

mod conformance;
mod fixtures;
mod suggestions;
