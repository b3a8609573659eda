//! The progress of a request in KubeBlocks 0.7, which knows no pod names in advance. A pod counts as
//! the request's work if it is no older than the request's start.

use jiff::Timestamp;
use serde_json::Value;

use super::availability::{Workload, has_latest_revision, of_component};
use super::cluster::is_unhealthy;
use super::pod_details::{Details, Pods};
use super::{Basis, RequestComponent, RequestStatus};
use crate::api::object::{stamp, time};
use crate::api::{annotation, items};
use crate::derived::{Catalog, component, components, definition_entry, is_observed, replicas, text};
use crate::diagnostic::wording::quoted;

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
pub(super) struct Count {
    pub(super) completed: i64,
    pub(super) expected: i64,
}

impl Pass<'_> {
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
            Some(seconds) if seconds >= FAILURE_SECONDS => status.end(true),
            Some(seconds) => status.recheck_after_seconds = Some(FAILURE_SECONDS - seconds),
            None if total.completed == total.expected => status.end(false),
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

    pub(super) fn target(&self, name: &str) -> Option<i64> {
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
        let workload = Workload::named(workload_type).ok_or_else(|| {
            format!(
                "component {} has the unknown workload type {}",
                quoted(&part.name),
                quoted(workload_type)
            )
        })?;
        let mut pods = Pods {
            pass: self,
            component: &part.name,
            phase: &part.phase,
            replicas: replicas(spec).clamp(0, i32::MAX.into()),
            workload,
            is_processed,
            pods: of_component(self.catalog, "Pod", self.cluster, &part.name),
            details: Details::new(std::mem::take(&mut part.progress_details)),
        };
        let count = match self.work {
            Work::Roll { verb, .. } => pods.roll(verb),
            Work::Scale | Work::Start | Work::Stop => pods.scale(),
        };
        part.progress_details = pods.details.list;
        Ok(count)
    }

    pub(super) fn is_cancelling(&self) -> bool {
        self.request["status"]["phase"] == "Cancelling"
    }

    /// Whether a pod was created at or after a time in the request's status.
    pub(super) fn is_since(&self, pod: &Value, key: &str) -> bool {
        time(&pod["metadata"]["creationTimestamp"]) >= time(&self.request["status"][key])
    }

    pub(super) fn is_new(&self, pod: &Value) -> bool {
        self.is_since(pod, "startTimestamp")
    }
}

/// A replica count; anything that the API server would refuse counts as absent.
pub(super) fn whole(value: &Value) -> Option<i64> {
    value.as_i64().filter(|count| (0..=i32::MAX.into()).contains(count))
}
