//! The status module.
