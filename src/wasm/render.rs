//! The render bindings.
