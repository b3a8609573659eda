//! Progress of the pods that a request creates and deletes.

use std::sync::Arc;

use serde_json::Value;

use super::change::{WorkloadChange, assignment, listed_pods};
use super::workload::PodStates;
use super::{ComponentChange, Detail, DetailStatus, Progress, Stored, Tracker};
use crate::api::keys;
use crate::api::object::{items, label, later, parse_time, seconds};
use crate::instances::{Layout, PodName};

/// The pods that a request waits for in one workload.
struct Awaited {
    /// Each with whether it is created rather than deleted.
    pods: Vec<(String, bool)>,
    /// For each of those, whether the Cluster's spec has since gone the other way.
    is_overtaken: Vec<bool>,
}

impl Tracker<'_> {
    pub(super) fn track_pods(
        &self,
        change: &ComponentChange,
        mut stored: Stored,
        progress: &mut Progress,
    ) -> Result<Vec<Detail>, String> {
        let workloads = change.workloads(self.cluster, self.workloads);
        // Shards that are not there yet have pods to wait for as well.
        let shards = change.present.as_ref().and_then(|present| present.shards());
        progress.is_waiting |= shards.is_some_and(|shards| (workloads.len() as i64) < shards);
        if change.present.is_none() && workloads.is_empty() {
            progress.overtaken.push(change.name().to_owned());
        }
        let definition = change.to.definition.as_deref().and_then(|name| self.workloads.definition(name));
        let declares_roles =
            definition.is_some_and(|definition| !items(&definition["spec"]["roles"]).is_empty());
        let mut all_pods = None;
        let mut details = Vec::new();
        for moved in &workloads {
            let instance_set = self.workloads.instance_set(&moved.name);
            progress.workloads.push(moved.name.clone());
            let mut workload = match &instance_set {
                Some(instance_set) => PodStates::of_instance_set(instance_set)?,
                None => {
                    PodStates::of_pods(&pods_of(all_pods.get_or_insert_with(|| self.workloads.pods()), moved))
                }
            };
            workload.declares_roles |= declares_roles;
            let awaited =
                self.awaited(change, moved, instance_set.as_deref(), &workload, &stored, progress.expected)?;
            let ours_failing = awaited
                .pods
                .iter()
                .filter(|(pod, is_created)| *is_created && workload.failing.contains_key(pod));
            let others_fail = workload.shares_failure_time && ours_failing.count() < workload.failing.len();
            for ((pod, is_created), is_overtaken) in awaited.pods.into_iter().zip(awaited.is_overtaken) {
                let (group, key) = (group(moved, is_created), Detail::pod_key(&pod));
                let known = stored.swap_remove(&key).filter(|known| known.group == group);
                let mut detail = known.unwrap_or_else(|| Detail::new(group, key));
                let status = if !change.is_applied {
                    DetailStatus::Pending
                } else if is_overtaken && detail.status == DetailStatus::Succeed {
                    DetailStatus::Succeed
                } else if is_created {
                    self.judge_new_pod(&pod, &workload, &detail, others_fail, progress)
                } else {
                    judge_leaving_pod(&pod, &workload)
                };
                self.update(&mut detail, status, is_created, &moved.component);
                progress.expected += 1;
                progress.completed += usize::from(detail.status.is_completed());
                match detail.status {
                    DetailStatus::Succeed => {}
                    DetailStatus::Failed => progress.failed.push(pod),
                    _ if is_overtaken => progress.overtaken.push(pod),
                    _ => progress.is_waiting = true,
                }
                details.push(detail);
            }
        }
        Ok(details)
    }

    fn awaited(
        &self,
        change: &ComponentChange,
        moved: &WorkloadChange,
        instance_set: Option<&Value>,
        workload: &PodStates,
        stored: &Stored,
        already: usize,
    ) -> Result<Awaited, String> {
        let (old, new) =
            if self.is_cancelling() { (&moved.to, &moved.from) } else { (&moved.from, &moved.to) };
        let is_as_written = if self.is_cancelling() { change.is_at_start() } else { change.is_at_goal() };
        let assigned = assignment(instance_set.filter(|_| new.is_flat));
        let recorded = self.mark.and_then(|mark| mark.assignment(&moved.name));
        let then = recorded.as_ref().unwrap_or(&assigned);
        let before = Layout::real(&moved.name, old, then);
        // Flat ordinals are the InstanceSet's to give out, so its word counts while it is about our spec.
        let after = Layout::real(&moved.name, new, if is_as_written { &assigned } else { then });
        let named = |pods: Vec<PodName>, is_created| pods.into_iter().map(move |pod| (pod.name, is_created));
        let mut pods: Vec<_> = named(listed_pods(&after.without(&before), already)?, true).collect();
        pods.extend(named(listed_pods(&before.without(&after), already + pods.len())?, false));
        if new.is_flat && recorded.is_none() && change.is_applied && is_as_written {
            // KubeBlocks began this request and kept no record, so the pods themselves have to tell.
            let was_awaited = |pod: &str, is_created| {
                stored
                    .get(&Detail::pod_key(pod))
                    .is_some_and(|detail| detail.group == group(moved, is_created))
            };
            let is_settled = |pod: &str| workload.present.contains(pod) && !workload.unready.contains(pod);
            let coming = listed_pods(&after, already)?
                .into_iter()
                .map(|pod| pod.name)
                .filter(|pod| !is_settled(pod) || was_awaited(pod, true));
            let listed = stored.values().filter_map(Detail::pod);
            let mut going = workload.present.clone();
            going.extend(listed.filter(|pod| was_awaited(pod, false)).map(str::to_owned));
            let mut going: Vec<String> = going.into_iter().filter(|pod| !after.contains(pod)).collect();
            going.sort_by_cached_key(String::clone);
            let seen: Vec<_> =
                coming.map(|pod| (pod, true)).chain(going.into_iter().map(|pod| (pod, false))).collect();
            if !seen.is_empty() {
                pods = seen;
            }
        }
        let mut is_overtaken = vec![false; pods.len()];
        if change.is_applied {
            let present = moved.present.as_ref().filter(|_| !change.is_stopped());
            let wanted = present.map(|spec| Layout::real(&moved.name, spec, &assigned));
            for ((pod, is_created), is_overtaken) in pods.iter().zip(&mut is_overtaken) {
                *is_overtaken = wanted.as_ref().is_some_and(|wanted| wanted.contains(pod)) != *is_created;
            }
        }
        Ok(Awaited { pods, is_overtaken })
    }

    fn judge_new_pod(
        &self,
        pod: &str,
        workload: &PodStates,
        detail: &Detail,
        others_fail: bool,
        progress: &mut Progress,
    ) -> DetailStatus {
        if !workload.present.contains(pod) {
            return DetailStatus::Pending;
        }
        if let Some(since) = workload.failing.get(pod) {
            let started = detail.start_time.as_deref().and_then(parse_time).unwrap_or(self.now);
            // A time that another pod's failure has set says nothing of this one.
            let since = since.map_or(started, |since| if others_fail { since.max(started) } else { since });
            let due = later(since, seconds(self.failure_grace));
            if due <= self.now {
                return DetailStatus::Failed;
            }
            progress.wake = Some(progress.wake.map_or(due, |wake| wake.min(due)));
            return DetailStatus::Processing;
        }
        if workload.unready.contains(pod) {
            DetailStatus::Processing
        } else if workload.unavailable.contains(pod)
            || (workload.declares_roles && !workload.with_role.contains(pod))
        {
            detail.status
        } else {
            DetailStatus::Succeed
        }
    }
}

fn judge_leaving_pod(pod: &str, workload: &PodStates) -> DetailStatus {
    if !workload.present.contains(pod) {
        DetailStatus::Succeed
    } else if workload.unready.contains(pod) {
        DetailStatus::Processing
    } else {
        DetailStatus::Pending
    }
}

fn group(moved: &WorkloadChange, is_created: bool) -> String {
    [moved.component.as_str(), if is_created { "/Create" } else { "/Delete" }].concat()
}

fn pods_of(all: &[Arc<Value>], moved: &WorkloadChange) -> Vec<Arc<Value>> {
    let belongs = |pod: &&Arc<Value>| {
        label(pod, keys::MANAGED_BY) == "kubeblocks" && label(pod, keys::COMPONENT_NAME) == moved.component
    };
    all.iter().filter(belongs).cloned().collect()
}
