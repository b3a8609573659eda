//! The progress of a request in KubeBlocks 0.7, which knows no pod names in advance. A pod counts as
//! the request's work if it is no older than the request's start.
//!
//! A request is processed once the Cluster has left `Updating` (`Stopping`, for a Stop) and every pod has
//! the latest revision. It then fails when a component has been unhealthy for 30 seconds, and succeeds
//! when none is and the counts are equal.

use jiff::Timestamp;
use serde_json::Value;

use super::availability::{WorkloadType, has_latest_revision, of_component, workload_object};
use super::cluster::is_unhealthy;
use super::pod_details::{Goal, Ledger, PodFacts, Pods, Standing};
use super::{Basis, RequestComponent, RequestStatus};
use crate::api::object::{stamp, time};
use crate::api::{annotation, is_being_deleted, items};
use crate::derived::{
    Catalog, component, components, definition_entry, is_observed, name_of, object_message, replicas, text,
};
use crate::diagnostic::wording::quoted;
use crate::progress::{Detail, Outcome};

/// How long a component has to stay unhealthy before the request fails.
const FAILURE_SECONDS: i64 = 30;
/// On a `Start` request: the replicas of each component before the Cluster was stopped.
const REPLICAS_BEFORE_STOP: &str = "kubeblocks.io/snapshot-for-start";

/// What a request does to pods.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Work {
    Scale,
    Start,
    Stop,
    /// Replaces every pod of the components in that list under `spec`; the verb describes it.
    Roll {
        list: &'static str,
        verb: &'static str,
    },
}

impl Work {
    pub(super) fn of(request_type: &str) -> Option<Self> {
        Some(match request_type {
            "HorizontalScaling" => Self::Scale,
            "Start" => Self::Start,
            "Stop" => Self::Stop,
            "Restart" => Self::Roll { list: "restart", verb: "restart" },
            "VerticalScaling" => Self::Roll { list: "verticalScaling", verb: "resize" },
            "Upgrade" => Self::Roll { list: "upgrade", verb: "upgrade" },
            _ => return None,
        })
    }
}

/// One pass over one request.
pub(super) struct Pass<'a> {
    pub(super) request: &'a Value,
    pub(super) cluster: &'a Value,
    pub(super) definition: &'a Value,
    pub(super) work: Work,
    pub(super) catalog: &'a Catalog<'a>,
    pub(super) now: Timestamp,
}

#[derive(Clone, Copy, Default)]
struct Count {
    completed: i64,
    expected: i64,
}

impl<'a> Pass<'a> {
    /// The status after the pass, or why there is none.
    pub(super) fn run(&self, stored: &RequestStatus) -> Result<RequestStatus, String> {
        let mut status = RequestStatus { basis: Basis::PodAge, ..stored.clone() };
        let is_processed = self.is_processed();
        let mut total = Count::default();
        let mut longest_failure = None;
        for (name, reported) in self.cluster["status"]["components"].as_object().into_iter().flatten() {
            if !self.affects(name) {
                continue;
            }
            let position =
                status.components.iter().position(|known| known.name == *name).unwrap_or_else(|| {
                    status
                        .components
                        .push(RequestComponent { name: name.clone(), ..RequestComponent::default() });
                    status.components.len() - 1
                });
            let part = &mut status.components[position];
            part.phase = text(&reported["phase"]).to_owned();
            longest_failure = longest_failure.max(self.seconds_unhealthy(part));
            let Some(count) = self.count(part, is_processed)? else {
                // The pods do not match a running component's spec yet, so nothing can be concluded.
                return Ok(RequestStatus { recheck_after_seconds: Some(1), ..stored.clone() });
            };
            total.completed += count.completed;
            total.expected += count.expected;
        }
        status.progress = format!("{}/{}", total.completed, total.expected);
        match longest_failure {
            _ if !is_processed => {}
            Some(seconds) if seconds >= FAILURE_SECONDS => status.end(Outcome::Failed),
            Some(seconds) => status.recheck_after_seconds = Some(FAILURE_SECONDS - seconds),
            None if total.completed == total.expected => status.end(Outcome::Done),
            None => status.recheck_after_seconds = Some(1),
        }
        Ok(status)
    }

    /// Whether the operator has done all that the request asked of it.
    fn is_processed(&self) -> bool {
        let busy_phase = if self.work == Work::Stop { "Stopping" } else { "Updating" };
        let is_latest = |spec: &Value| has_latest_revision(self.catalog, self.cluster, text(&spec["name"]));
        self.cluster["status"]["phase"] != busy_phase
            && is_observed(self.cluster)
            && components(self.cluster).iter().all(is_latest)
    }

    /// A request that names no component is about all of them.
    fn affects(&self, name: &str) -> bool {
        let entries = match self.work {
            Work::Scale => items(&self.request["spec"]["horizontalScaling"]),
            Work::Roll { list: "upgrade", .. } => {
                let listed = self.request["status"]["components"].as_object();
                return listed.is_none_or(|listed| listed.is_empty() || listed.contains_key(name));
            }
            Work::Roll { list, .. } => items(&self.request["spec"][list]),
            Work::Start | Work::Stop => &[],
        };
        entries.is_empty() || entries.iter().any(|entry| entry["componentName"] == name)
    }

    /// Starts or clears a component's `lastFailedTime`, and says how long ago it is.
    fn seconds_unhealthy(&self, part: &mut RequestComponent) -> Option<i64> {
        let since = time(&part.last_failed_time.take().into()).unwrap_or(self.now);
        is_unhealthy(&part.phase).then(|| {
            part.last_failed_time = Some(stamp(since));
            (self.now.as_second() - since.as_second()).max(0)
        })
    }

    fn target(&self, name: &str) -> Option<i64> {
        match self.work {
            Work::Scale => {
                let entries = items(&self.request["spec"]["horizontalScaling"]);
                whole(&entries.iter().find(|entry| entry["componentName"] == name)?["replicas"])
            }
            Work::Start => {
                whole(&crate::api::embedded_json(annotation(self.request, REPLICAS_BEFORE_STOP)?)?[name])
            }
            Work::Stop => Some(0),
            Work::Roll { .. } => None,
        }
    }

    /// Updates one component's details. `None` means that the pass has to wait for its pods.
    fn count(&self, part: &mut RequestComponent, is_processed: bool) -> Result<Option<Count>, String> {
        let spec = component(self.cluster, &part.name);
        let entry = spec.and_then(|spec| definition_entry(self.definition, text(&spec["componentDefRef"])));
        let (Some(spec), Some(entry)) = (spec, entry) else { return Ok(Some(Count::default())) };
        let workload_type = text(&entry["workloadType"]);
        let workload = WorkloadType::named(workload_type).ok_or_else(|| {
            format!(
                "component {} has the unknown workload type {}",
                quoted(&part.name),
                quoted(workload_type)
            )
        })?;
        let Some((goal, change)) = self.goal(&part.name) else { return Ok(Some(Count::default())) };
        let is_stateless = workload == WorkloadType::Stateless;
        // A ReplicaSet may try several pods before one starts, and only those that exist count.
        let follows_deployment = is_stateless && !matches!(goal, Goal::Shrink { .. });
        let pods = self.pods(part, workload, follows_deployment, is_processed);
        let replicas = replicas(spec).clamp(0, i32::MAX.into());
        let is_out_of_step = part.phase == "Running" && pods.len() as i64 != replicas;
        if is_out_of_step && (is_stateless || !matches!(goal, Goal::Replace { .. })) {
            return Ok(None);
        }
        let mut ledger = Ledger::new(&part.name, std::mem::take(&mut part.progress_details), self.now);
        let completed = ledger.follow(&goal, &pods) as i64;
        ledger.details.retain(|key, _| !follows_deployment || pods.contains_key(key));
        let expected = match goal {
            Goal::Replace { is_rollback: false, .. } => replicas,
            _ => change.max(ledger.details.len() as i64),
        };
        part.progress_details = ledger.details.into_values().collect();
        Ok(Some(Count { completed, expected }))
    }

    /// What is wanted of a component, if anything, and by how many pods its count changes.
    fn goal(&self, component: &str) -> Option<(Goal<'a>, i64)> {
        let is_rollback = self.request["status"]["phase"] == "Cancelling";
        if let Work::Roll { verb, .. } = self.work {
            return Some((Goal::Replace { change: verb, is_rollback }, 0));
        }
        let snapshot = &self.request["status"]["lastConfiguration"]["components"][component];
        let recorded = &snapshot["targetResources"]["pods"];
        let (before, target) = (whole(&snapshot["replicas"])?, self.target(component)?);
        let start = recorded.as_array().map_or(before, |pods| before.min(pods.len() as i64));
        let change = if is_rollback { before } else { target } - start;
        let goal = if change > 0 {
            Goal::Grow
        } else {
            Goal::Shrink { recorded: items(recorded).iter().map(text).collect() }
        };
        (start != target).then_some((goal, change.abs()))
    }

    fn pods(
        &self,
        part: &RequestComponent,
        workload: WorkloadType,
        of_deployment: bool,
        is_processed: bool,
    ) -> Pods<'a> {
        let kind = if of_deployment { "Deployment" } else { "StatefulSet" };
        let owner = workload_object(self.catalog, kind, self.cluster, &part.name);
        let min_ready_seconds = owner.and_then(|owner| whole(&owner["spec"]["minReadySeconds"])).unwrap_or(0);
        let read = |pod: &'a Value| {
            let is_since =
                |key| time(&pod["metadata"]["creationTimestamp"]) >= time(&self.request["status"][key]);
            let is_new = is_since("startTimestamp");
            let meanwhile = match object_message(self.cluster, &part.name, "Pod", name_of(pod)) {
                _ if !(is_unhealthy(&part.phase) && (is_processed || is_new)) => Standing::UnderWay,
                "" => Standing::Unknown,
                cause => Standing::Failed(cause),
            };
            let facts = PodFacts {
                is_new,
                is_restored: is_since("cancelTimestamp"),
                is_settled: is_processed && part.phase == "Running",
                is_leaving: is_being_deleted(pod),
                is_available: workload.is_available(pod, min_ready_seconds, self.now),
                meanwhile,
            };
            (Detail::pod_key(name_of(pod)), facts)
        };
        of_component(self.catalog, "Pod", self.cluster, &part.name).into_iter().map(read).collect()
    }
}

/// A replica count; anything that the API server would refuse counts as absent.
fn whole(value: &Value) -> Option<i64> {
    value.as_i64().filter(|count| (0..=i32::MAX.into()).contains(count))
}
