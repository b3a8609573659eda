//! podplan
