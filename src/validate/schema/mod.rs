//! The validate/schema module.
