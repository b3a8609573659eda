//! The planner, through the library's public interface.
#![allow(clippy::unwrap_used, clippy::panic, reason = "a test fails by panicking")]

#[path = "../support/mod.rs"]
mod support;

mod advice;
mod amendments;
mod audit;
mod changes;
mod conformance;
mod dialects;
mod diffs;
mod disks;
mod fixtures;
mod hazards;
mod lean;
mod reading;
mod recordings;
mod redaction;
mod releases;
mod remarks;
mod request_types;
mod rollouts;
mod standing;
mod suggested_steps;
mod suggestions;
