//! What a change does to a Cluster's pods, disks and capacity, and what is dangerous about it.

mod admission;
mod assess;
mod backup;
mod context;
mod derive;
mod edit;
mod effect;
mod hazards;
mod map;
mod mapping;
mod observe;
mod options;
mod overlap;
mod patch;
mod present;
mod remarks;
mod report;
mod request;
mod rollback;
mod sequence;
mod stages;
mod suggest;
mod workloads;

pub use context::MAX_LISTED_PODS;
pub use derive::derive;
pub use map::{ClusterMap, ComponentMap, Disk, GroupMap, ObservedPod, Run, WorkloadMap};
pub use options::Options;
pub use report::{
    Capacity, ChangeKind, ComponentPlan, Counts, Fate, Plan, PodChange, Reason, Report, ShardChanges,
    TemplateCount, Totals, Volume, Volumes,
};
pub use sequence::plan;
pub use stages::{Outcome, check_request, plan_admitted};
pub use suggest::{Form, Goal, Suggestion, suggest, suggest_all};
