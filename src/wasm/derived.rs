//! The derived bindings.
