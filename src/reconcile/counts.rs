//! Recording a component's counts in the request, and writing new ones to its Cluster.

use serde_json::Value;

use super::Resource;
use super::pass::{Pass, Target};
use super::status::{Condition, StatusEdit};
use crate::api::{self, OpsRequest};
use crate::diagnostic::wording::quoted;
use crate::progress::applied::Mark;
use crate::progress::{ComponentChange, OWN_SNAPSHOT, Workloads, assignment};

/// Records the present counts of the chosen components, and returns the request as it then reads.
pub(super) fn take_snapshot(
    pass: &Pass,
    target: &Target,
    status: &mut StatusEdit,
    is_chosen: impl Fn(&str) -> bool,
) -> OpsRequest {
    let taken = api::take_snapshot(&target.object, &pass.request);
    for (component, recorded) in taken.as_object().into_iter().flatten().filter(|(name, _)| is_chosen(name)) {
        status.set(&["lastConfiguration", "components", component], recorded.clone());
    }
    status.report(Condition::STARTED, format!("{OWN_SNAPSHOT} {}.", quoted(&target.key.name)));
    let mut object = Value::clone(&pass.object);
    object["status"] = status.value.clone();
    OpsRequest::read(&object, None)
}

/// Writes the new counts of these components, and the mark that says so.
pub(super) fn write_counts(pass: &mut Pass, target: &Target, changes: &[&ComponentChange]) {
    let mut mark = target.mark(pass.uid()).cloned().unwrap_or_else(|| Mark::new(&pass.key.name, pass.uid()));
    let mut edited = Value::clone(&target.object);
    for change in changes {
        match change.shard_counts() {
            Some((_, shards)) => api::write_shards(&mut edited, change.name(), shards),
            None => api::write_shape(&mut edited, change.name(), &change.to.spec.shape, &pass.object),
        };
        mark.add(change.name());
        record_ordinals(pass, target, change, &mut mark);
    }
    pass.scale_cluster(target, &target.with_mark(edited, mark));
}

/// With flat ordinals, only the InstanceSet knows which pods there were, and only until it acts.
pub(super) fn record_ordinals(pass: &mut Pass, target: &Target, change: &ComponentChange, mark: &mut Mark) {
    for workload in change.workloads(&target.cluster, pass).iter().filter(|workload| workload.from.is_flat) {
        let found = pass.instance_set(&workload.name);
        pass.confirm(&pass.key_of(Resource::InstanceSet, &workload.name), found.as_deref());
        mark.set_assignment(&workload.name, &assignment(found.as_deref()));
    }
}
