//! Hazards that show in what comes and goes: disks, shards and replaced pods.

use super::{Cause, Subject};
use crate::api::{Direction, Quantity};
use crate::diagnostic::wording::{counted, joined, nearest, quoted};
use crate::diagnostic::{Code, Diagnostic};
use crate::plan::workloads::Workload;
use crate::plan::{ComponentPlan, Fate, PodChange, Reason, Volume};

#[derive(Default)]
pub(super) struct Findings {
    /// Workloads that stay and whose pods change.
    resized: i64,
    gains_pods: bool,
    loses_pods: bool,
}

impl Findings {
    pub fn inspect(&mut self, workload: &Workload) {
        let (gains, loses) = (!workload.created.is_empty(), !workload.deleted.is_empty());
        self.gains_pods |= gains;
        self.loses_pods |= loses;
        if workload.fate == Fate::Kept && (gains || loses) {
            self.resized += workload.count;
        }
    }

    pub fn report(&self, subject: &Subject, plan: &ComponentPlan, found: &mut Vec<Diagnostic>) {
        found.extend(renames(subject, plan));
        found.extend(removes_shard(subject, plan));
        found.extend(self.deletes_volumes(subject, plan));
        if self.gains_pods && self.loses_pods {
            let [lost, gained] =
                [(&plan.delete, plan.totals.pods_deleted), (&plan.create, plan.totals.pods_created)].map(
                    |(pods, total)| {
                        if pods.is_empty() {
                            counted(total, "pod")
                        } else {
                            joined(pods.iter().map(|pod| quoted(&pod.name)), total as usize)
                        }
                    },
                );
            let message = format!(
                "{} loses {lost} and gains {gained}; no data moves from one to the other",
                subject.title()
            );
            let help = "If a replacement is meant, add the new pod first and remove the old one once it has caught up. If not, check the counts.";
            found.push(subject.hazard(
                Code::REPLACES_INSTANCE,
                Direction::In,
                message,
                help,
                &names(&plan.delete),
            ));
        }
        if self.resized > 1 && subject.transition.stopped().0 == subject.transition.stopped().1 {
            let (direction, pods) =
                if self.loses_pods { (Direction::In, &plan.delete) } else { (Direction::Out, &plan.create) };
            let message = format!(
                "the replica change applies to each of {} of {}: {} created and {} deleted in all",
                counted(self.resized, "shard"),
                subject.title(),
                counted(plan.totals.pods_created, "pod"),
                plan.totals.pods_deleted
            );
            let help = "To change the number of shards instead, set `shards`.";
            found.push(subject.hazard(Code::AFFECTS_EVERY_SHARD, direction, message, help, &names(pods)));
        }
    }

    fn deletes_volumes(&self, subject: &Subject, plan: &ComponentPlan) -> Option<Diagnostic> {
        let total = Some(plan.totals.volumes_deleted).filter(|total| *total > 0)?;
        let claims = &plan.volumes.delete;
        let with_size = |claim: &Volume| {
            quoted(&claim.name) + &claim.size.map_or_else(String::new, |size| format!(" ({size})"))
        };
        let detail = if !claims.is_empty() {
            format!(
                ": {}",
                joined(claims.iter().map(with_size), usize::try_from(total).unwrap_or(usize::MAX))
            )
        } else if plan.totals.volumes_created == 0 && plan.totals.capacity.storage != Quantity::default() {
            format!(" ({} in all)", -plan.totals.capacity.storage)
        } else {
            String::new()
        };
        let data = if total == 1 { "its data" } else { "their data" };
        let message =
            format!("{} loses {} with {data}{detail}", subject.title(), counted(total, "volume claim"));
        let help = if subject.context.cluster.is_legacy {
            "Back the data up first, or set the volumes' reclaim policy to `Retain`; before 1.0, KubeBlocks cannot keep these claims."
        } else if self.resized == 0 {
            "To keep the disks, first set `persistentVolumeClaimRetentionPolicy.whenDeleted: Retain` in the Cluster."
        } else if plan.delete.iter().any(|pod| pod.reason == Reason::TakenOffline) {
            "An offline pod loses its disks too. To keep them, first set `persistentVolumeClaimRetentionPolicy.whenScaled: Retain` in the Cluster."
        } else {
            "To keep the disks, first set `persistentVolumeClaimRetentionPolicy.whenScaled: Retain` in the Cluster."
        };
        Some(subject.hazard(Code::DELETES_VOLUMES, Direction::In, message, help, &names(&plan.delete)))
    }
}

/// An edit that drops a component and adds one of nearly the same name, or of the same definition.
fn renames(subject: &Subject, plan: &ComponentPlan) -> Option<Diagnostic> {
    let old = Some(subject.transition.latest).filter(|_| plan.fate == Fate::Deleted)?;
    let mut added = subject
        .all
        .transitions
        .iter()
        .take(256)
        .filter(|other| other.before.is_none())
        .map(|other| other.latest);
    let new = added.find(|new| {
        (new.definition.is_some() && new.definition == old.definition)
            || nearest(&old.name, [&new.name]).is_some()
    })?;
    let message = format!(
        "{} looks renamed to {}, but KubeBlocks deletes the one and starts the other empty",
        old.title(),
        quoted(&new.name)
    );
    let hazard = Diagnostic::new(
        Code::REPLACES_INSTANCE,
        message,
        "Keep the old name, or move the data by backup and restore.",
    );
    Some(hazard.at(None, format!("{}.name", new.path)).with_pods(&names(&plan.delete)))
}

fn removes_shard(subject: &Subject, plan: &ComponentPlan) -> Option<Diagnostic> {
    let shards = plan.shard_changes.as_ref().filter(|shards| shards.deleted > 0)?;
    let which = match &shards.deleted_names[..] {
        [] => "; the names that sort last go, not the newest".to_owned(),
        names => format!(": {}", joined(names.iter().map(|name| quoted(name)), shards.deleted as usize)),
    };
    let finality = if matches!(subject.cause, Cause::Request { .. }) {
        " Once the request runs it cannot be cancelled."
    } else {
        ""
    };
    let data = if shards.deleted == 1 { "its data" } else { "their data" };
    let message =
        format!("{} loses {} with {data}{which}", subject.title(), counted(shards.deleted, "shard"));
    let help = format!(
        "Move the data off first. To choose the shard, `podplan suggest --remove SHARD` writes the edit.{finality}"
    );
    Some(subject.hazard(Code::REMOVES_SHARD, Direction::In, message, &help, &names(&plan.delete)))
}

fn names(pods: &[PodChange]) -> Vec<String> {
    pods.iter().take(Diagnostic::LISTED_PODS).map(|pod| pod.name.clone()).collect()
}
