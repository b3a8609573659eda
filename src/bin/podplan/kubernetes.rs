//! The kubernetes module.
