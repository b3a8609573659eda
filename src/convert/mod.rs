//! The convert module.
