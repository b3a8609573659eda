//! The convert bindings.
