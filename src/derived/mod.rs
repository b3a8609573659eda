//! The derived module.
