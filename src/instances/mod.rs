//! The instances module.
