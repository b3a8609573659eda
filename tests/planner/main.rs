//! The planner, through the library's public interface.
#![allow(clippy::unwrap_used, clippy::panic, reason = "a test fails by panicking")]

#[path = "../support/mod.rs"]
mod support;

mod advice;
mod changes;
mod conformance;
mod dialects;
mod fixtures;
mod hazards;
mod reading;
mod recordings;
mod redaction;
mod remarks;
mod suggested_steps;
mod suggestions;
