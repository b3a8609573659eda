//! The validate bindings.
