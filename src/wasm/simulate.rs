//! The simulate bindings.
