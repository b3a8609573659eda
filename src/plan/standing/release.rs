//! Which release of KubeBlocks runs a Cluster.

use serde_json::Value;

use crate::Release;
use crate::api::Cluster;
use crate::plan::{Options, PlannedRelease, ReleaseSource};
use crate::validate::schema::assumed_release;

/// `objects` are the Cluster and every change to it.
pub(in crate::plan) fn choose(options: &Options, cluster: &Cluster, objects: &[&Value]) -> PlannedRelease {
    let found = |name, source| PlannedRelease { name, source };
    if options.is_migrated && cluster.needs_old_operator {
        let later = options.release.filter(|release| !release.rules().serves_old_api);
        return found(later.unwrap_or(Release::NEWEST_STABLE), ReleaseSource::Assumed);
    }
    let can_run = |release: &Release| release.can_run(cluster);
    if let Some(release) = options.release.filter(can_run) {
        return found(release, ReleaseSource::Option);
    }
    if let Some(release) = Release::running(cluster, &options.installed) {
        return found(release, ReleaseSource::Cluster);
    }
    match cluster.release.filter(can_run) {
        Some(release) => found(release, ReleaseSource::Input),
        None if cluster.needs_old_operator && !cluster.is_legacy => {
            found(Release::V0_9, ReleaseSource::Input)
        }
        None => found(assumed_release(objects.iter().copied()), ReleaseSource::Assumed),
    }
}
