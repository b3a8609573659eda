//! The names of pods, shards and claims.
//!
//! A workload's pods are held as runs of ordinals for each template, so the cost follows the number
//! of templates and offline names, never the number of replicas.

mod claims;
mod faults;
mod flat;
mod layout;
mod ordinals;
mod shards;

pub use claims::{GroupClaim, claims};
pub use faults::faults;
pub(crate) use faults::{predicted_fault, workload_faults};
pub use flat::Assignment;
pub(crate) use flat::trailing_ordinal;
pub use layout::{Group, Layout, PodName};
pub use ordinals::OrdinalSet;
pub use shards::{ShardSet, shard_sets, unnamed_shard};
