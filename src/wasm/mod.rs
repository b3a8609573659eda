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
