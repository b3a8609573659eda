//! The parts of KubeBlocks' objects that podplan reads and writes. Older dialects end here.
//!
//! Objects stay `serde_json::Value`s, so that nothing is lost; the types here are views of them.
//! Reading never fails: what is wrong with an object is kept in its `faults`.

mod backup;
mod behaviour;
mod catalogue;
mod cluster;
mod component;
mod decimal;
mod definition;
mod dialect;
mod entry;
mod field;
mod gitops;
mod index;
pub mod keys;
mod meta;
pub(crate) mod object;
mod objects;
mod observed;
mod quantity;
mod queue;
mod request;
mod version;
mod write;

pub use backup::Backup;
pub use cluster::Cluster;
pub use component::{
    ClaimTemplate, Component, Ordinals, Resources, Shape, ShardTemplate, Sharding, Template, WorkloadSpec,
};
pub(crate) use decimal::decimal;
pub use definition::{Definition, Limits, Role};
pub use entry::{Direction, Entry, FromBackup, Side, Spelling, TemplateChange};
pub use field::{Faults, Field};
pub use meta::{Kind, Meta, cluster_of, is_valid_name, name_of, text};
pub use objects::Objects;
pub use observed::{Claim, InstanceSet, Member, Pod, Shard};
pub use quantity::Quantity;
pub use queue::{QUEUE_CAPACITY, QueueEntry, read_queue, write_queue};
pub use request::{OpsRequest, Phase, Snapshot};
pub use write::{component_spec, restore_snapshot, take_snapshot, write_shape, write_shards};

pub(crate) use behaviour::{Behaviour, MemberStrategy};
pub(crate) use catalogue::{EngineVersion, StorageClass, Topology};
pub(crate) use dialect::{count_by_group, group_of, sides_between};
pub(crate) use entry::{is_label, is_template_name};
pub(crate) use gitops::{is_recreated_by_sync, prune_guard};
pub(crate) use index::{Index, can_share_namespace};
pub(crate) use meta::{
    annotation, embedded_json, is_being_deleted, is_stored, items, label, namespace_of, unserved_version,
};
pub(crate) use observed::{condition, is_in_trouble};
pub(crate) use queue::{ACCEPTING_PHASES, blockers};
pub(crate) use version::ApiVersion;
pub(crate) use write::{component_spec_mut, field_at, write_field};
