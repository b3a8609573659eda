//! The JavaScript bindings. They only move data.

mod boundary;
mod convert;
mod data;
mod derived;
mod memory;
mod options;
mod plan;
mod recovery;
mod render;
mod simulate;
mod status;
mod validate;
