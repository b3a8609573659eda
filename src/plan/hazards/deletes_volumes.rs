use super::{Assessment, Names, Subject};
use crate::api::Direction;
use crate::diagnostic::wording::{counted, joined, quoted};
use crate::diagnostic::{Code, Diagnostic, Remedy};
use crate::plan::{Fate, Reason, Volume};

hazard!(
    DELETES_VOLUMES = "deletes-volumes",
    check,
    r#"
summary: Volume claims are deleted with their pods.
details: |
  By default a removed pod loses its claims, and so does one that is only taken offline. To keep them, set
  `persistentVolumeClaimRetentionPolicy.whenScaled: Retain` on the component first. A removed shard or component
  follows `whenDeleted` instead, as it stood before the change. `podplan suggest --keep-disks` writes both steps.
sample:
  component:
    volumeClaimTemplates: [{name: data, spec: {resources: {requests: {storage: 20Gi}}}}]
  scale: {scaleIn: {onlineInstancesToOffline: [demo-db-1]}}
miss: {component: {persistentVolumeClaimRetentionPolicy: {whenScaled: Retain}}}
"#
);

fn check(change: &Assessment, found: &mut Vec<Diagnostic>) {
    for subject in change.subjects() {
        let plan = &subject.effect.plan;
        let (totals, claims) = (&plan.totals, &plan.volumes.delete);
        let total = totals.volumes_deleted;
        if total == 0 {
            continue;
        }
        let with_size = |claim: &Volume| {
            let details = claim.size.map(|size| size.rounded()).into_iter();
            let details: Vec<_> =
                details.chain(claim.data_survives().then(|| "its volume is retained".into())).collect();
            quoted(&claim.name)
                + &if details.is_empty() { String::new() } else { format!(" ({})", details.join(", ")) }
        };
        let detail = if !claims.is_empty() {
            format!(
                ": {}",
                joined(claims.iter().map(with_size), usize::try_from(total).unwrap_or(usize::MAX))
            )
        } else if totals.volumes_created == 0 && !totals.capacity.storage.is_zero() {
            format!(" ({} in all)", (-totals.capacity.storage).rounded())
        } else {
            String::new()
        };
        let data = match total {
            _ if claims.len() as i64 == total && claims.iter().all(Volume::data_survives) => "",
            1 => " with its data",
            _ => " with their data",
        };
        let message = format!("{} loses {}{data}{detail}", subject.title(), counted(total, "volume claim"));
        let pods = Names::of_pods(&plan.delete);
        let (help, can_retain) = help(&subject);
        let is_scale = can_retain && plan.fate == Fate::Kept;
        let hazard = subject.hazard(Code::DELETES_VOLUMES, Direction::In, message, help, &pods);
        found.push(hazard.with_remedy(is_scale.then_some(Remedy::KeepDisks)));
    }
}

/// What to do, and whether that is to retain the claims.
fn help(subject: &Subject) -> (&'static str, bool) {
    let (rules, effect) = (subject.context.rules(), subject.effect);
    let goes_whole = effect.workloads.iter().any(|workload| workload.fate == Fate::Deleted);
    let can_retain = rules.retains_when_scaled && (!goes_whole || rules.retains_when_deleted);
    let help = if effect.transition.rebuilds() {
        "A rebuild starts from an empty disk or a backup. Make sure that another pod or the backup has the data."
    } else if !can_retain {
        "Back the data up first, or set the volumes' reclaim policy to `Retain`; this release cannot keep these claims."
    } else if goes_whole {
        "To keep the disks, first set `persistentVolumeClaimRetentionPolicy.whenDeleted: Retain` in the Cluster, in an edit of its own."
    } else if effect.plan.delete.iter().any(|pod| pod.reason == Reason::TakenOffline) {
        "An offline pod loses its disks too. To keep them, first set `persistentVolumeClaimRetentionPolicy.whenScaled: Retain` in the Cluster."
    } else {
        "To keep the disks, first set `persistentVolumeClaimRetentionPolicy.whenScaled: Retain` in the Cluster."
    };
    (help, can_retain && !effect.transition.rebuilds())
}
