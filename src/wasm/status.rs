//! The status bindings.
