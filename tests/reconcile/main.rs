//! The state machine and the simulation, on a cluster in memory.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic, reason = "helpers of tests")]

mod applying;
mod cancelling;
mod crashes;
mod late_writes;
mod lifecycle;
mod modes;
mod progress;
mod queue;
mod released;
mod restore;
mod simulated_endings;
mod simulated_plans;
mod simulation;
#[path = "../support/mod.rs"]
mod support;
mod world;
