//! What is legal but dangerous. Each hazard is one file, with its code, explanation, sample and check.

mod subject;

pub(super) use self::subject::{Assessment, Cause, Origin, Revision, Subject};
use super::effect::Names;
use crate::diagnostic::{Code, Diagnostic};

pub(super) struct Hazard {
    code: Code,
    check: Option<fn(&Assessment, &mut Vec<Diagnostic>)>,
}

/// Declares a file's hazard, and its constant of `Code`.
macro_rules! hazard {
    ($constant:ident = $name:literal, $explanation:literal) => {
        hazard!(@ $constant, $name, None, $explanation);
    };
    ($constant:ident = $name:literal, $check:ident, $explanation:literal) => {
        hazard!(@ $constant, $name, Some($check), $explanation);
    };
    (@ $constant:ident, $name:literal, $check:expr, $explanation:literal) => {
        impl Code {
            #[doc = concat!("`", $name, "`")]
            pub const $constant: Self = Self::hazard($name);
        }
        pub(super) const HAZARD: super::Hazard = super::Hazard { code: Code::$constant, check: $check };
        pub(super) const EXPLANATION: &str = $explanation;
    };
}

macro_rules! gravest_first {
    ($($file:ident,)*) => {
        const HAZARDS: &[Hazard] = &[$($file::HAZARD),*];
        pub(crate) const HAZARD_CODES: &[Code] = &[$($file::HAZARD.code),*];
        /// Their entries of the catalogue, in YAML. Listed apart, so that a build that only plans omits them.
        pub(crate) const HAZARD_EXPLANATIONS: &[(Code, &str)] = &[$(($file::HAZARD.code, $file::EXPLANATION)),*];
    };
}

mod affects_every_shard;
mod causes_downtime;
mod change_in_progress;
mod deletes_all_data;
mod deletes_backups;
pub(super) mod deletes_cluster;
mod deletes_leader;
mod deletes_unnamed_instance;
mod deletes_volumes;
mod downgrades_version;
pub(super) mod field_not_in_release;
mod gitops_managed;
mod instance_ignored;
mod instance_name_clash;
mod instance_stays_offline;
mod instance_without_volumes;
mod keeps_unready_instance;
mod loses_quorum;
mod may_never_finish;
mod no_change;
mod no_fault_tolerance;
pub(super) mod overlaps_running_request;
pub(super) mod partly_applied;
mod phantom_instance;
mod removes_shard;
mod replaces_instance;
mod restarts_pods;
pub(super) mod undoes_request;
pub(super) mod unjudged_change;
mod unknown_offline_instance;
mod volume_change_ignored;
pub(super) mod weakens_protection;

gravest_first! {
    deletes_cluster,
    deletes_all_data,
    deletes_backups,
    deletes_leader,
    loses_quorum,
    no_fault_tolerance,
    keeps_unready_instance,
    may_never_finish,
    causes_downtime,
    downgrades_version,
    phantom_instance,
    instance_ignored,
    deletes_unnamed_instance,
    instance_stays_offline,
    unknown_offline_instance,
    field_not_in_release,
    removes_shard,
    deletes_volumes,
    undoes_request,
    replaces_instance,
    instance_without_volumes,
    volume_change_ignored,
    restarts_pods,
    weakens_protection,
    affects_every_shard,
    instance_name_clash,
    change_in_progress,
    overlaps_running_request,
    partly_applied,
    unjudged_change,
    gitops_managed,
    no_change,
}

/// Every hazard of an accepted change. Their paths are set, their document is not.
pub(super) fn find(change: &Assessment) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    HAZARDS.iter().filter_map(|hazard| hazard.check).for_each(|check| check(change, &mut found));
    found
}
