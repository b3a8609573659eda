//! The admission module.
