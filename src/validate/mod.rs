//! Rules for requests and Clusters.

pub mod schema;
