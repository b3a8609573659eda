//! Rules for requests and Clusters.

mod definitions;
pub(crate) mod limits;
mod pattern;
pub(crate) mod scaling;
pub mod schema;

pub use definitions::{Lookup, definition_of, sharding_definition_of};
pub(crate) use definitions::{answers_to, offers_to, version_order, versions_of};
