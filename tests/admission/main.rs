//! The admission decision, without a server.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

#[path = "../support/mod.rs"]
mod support;

mod edits;
mod operations;
mod policy;
mod protocol;
mod requests;
mod upgrade;
mod world;
