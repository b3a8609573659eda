//! What a change does to a Cluster's pods, disks and capacity, and what is dangerous about it.

mod map;
mod options;
mod report;
mod suggest;

pub use map::{ClusterMap, ComponentMap, Disk, GroupMap, ObservedPod, Run, WorkloadMap};
pub use options::Options;
pub use report::{
    Capacity, ChangeKind, ComponentPlan, Counts, Fate, Plan, PodChange, Reason, Report, ShardChanges,
    TemplateCount, Totals, Volume, Volumes,
};
pub use suggest::{Form, Goal, Suggestion};

/// Plans every change in the input.
pub fn plan(input: &crate::Input, _: &Options) -> Report {
    Report { version: 1, diagnostics: input.diagnostics().to_vec(), ..Report::default() }
}

/// Finds the change that reaches a goal.
pub fn suggest(input: &crate::Input, _: &Goal) -> Suggestion {
    Suggestion { version: 1, diagnostics: input.diagnostics().to_vec(), ..Suggestion::default() }
}
