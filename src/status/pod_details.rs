//! How KubeBlocks 0.7 judges each pod of a component while it grows, shrinks or is rolled.

use indexmap::IndexMap;
use serde_json::Value;

use super::availability::{Workload, workload_object};
use super::cluster::is_unhealthy;
use super::pod_age::{Count, Pass, whole};
use crate::api::{is_being_deleted, items};
use crate::derived::{name_of, object_message, text};
use crate::progress::{Detail, DetailStatus};

/// Details in stored order, indexed by key.
pub(super) struct Details {
    pub(super) list: Vec<Detail>,
    positions: IndexMap<String, usize>,
}

impl Details {
    pub(super) fn new(list: Vec<Detail>) -> Self {
        let mut positions = IndexMap::new();
        for (position, detail) in list.iter().enumerate() {
            positions.entry(detail.object_key.clone()).or_insert(position);
        }
        Self { list, positions }
    }

    fn of(&mut self, key: &str) -> &mut Detail {
        let position = *self.positions.entry(key.to_owned()).or_insert(self.list.len());
        if position == self.list.len() {
            self.list.push(Detail::new(String::new(), key.to_owned()));
        }
        &mut self.list[position]
    }

    fn retain(&mut self, keeps: &dyn Fn(&Detail) -> bool) {
        self.list.retain(keeps);
        *self = Self::new(std::mem::take(&mut self.list));
    }

    fn count(&self) -> i64 {
        self.list.len() as i64
    }
}

/// The pods of one component, and the request's details about them.
pub(super) struct Pods<'a> {
    pub(super) pass: &'a Pass<'a>,
    pub(super) component: &'a str,
    pub(super) phase: &'a str,
    pub(super) replicas: i64,
    pub(super) workload: Workload,
    pub(super) is_processed: bool,
    pub(super) pods: Vec<&'a Value>,
    pub(super) details: Details,
}

fn key_of(pod: &str) -> String {
    ["Pod/", pod].concat()
}

impl Pods<'_> {
    pub(super) fn scale(&mut self) -> Option<Count> {
        let snapshot = &self.pass.request["status"]["lastConfiguration"]["components"][self.component];
        let recorded = snapshot["targetResources"]["pods"].as_array();
        let Some((before, target)) = whole(&snapshot["replicas"]).zip(self.pass.target(self.component))
        else {
            return Some(Count::default());
        };
        let start = recorded.map_or(before, |pods| before.min(pods.len() as i64));
        if start == target {
            return Some(Count::default());
        }
        if self.is_out_of_step() {
            return None;
        }
        let change = if self.pass.is_cancelling() { before } else { target } - start;
        let completed =
            if change > 0 { self.grow() } else { self.shrink(items(&snapshot["targetResources"]["pods"])) };
        Some(Count { completed, expected: change.abs().max(self.details.count()) })
    }

    fn grow(&mut self) -> i64 {
        let min_ready_seconds = self.min_ready_seconds(self.workload == Workload::Stateless);
        let mut completed = 0;
        for pod in self.pods.clone().into_iter().filter(|pod| self.pass.is_new(pod)) {
            let is_done = self.workload.is_available(pod, min_ready_seconds, self.pass.now);
            completed += self.judge(pod, is_done, "creation");
        }
        self.drop_vanished();
        completed
    }

    fn shrink(&mut self, recorded: &[Value]) -> i64 {
        let min_ready_seconds = self.min_ready_seconds(false);
        let present = self.positions();
        for pod in self.pods.clone().into_iter().filter(|pod| is_being_deleted(pod)) {
            self.set(&key_of(name_of(pod)), DetailStatus::Processing, "deletion", "");
        }
        // A pod can go between two passes without ever being seen to terminate.
        for key in recorded.iter().map(|name| key_of(text(name))).filter(|key| !present.contains_key(key)) {
            self.details.of(&key);
        }
        let mut completed = 0;
        for detail in self.details.list.clone() {
            let pod = present.get(&detail.object_key).map(|position| self.pods[*position]);
            completed += match pod {
                _ if detail.status.is_completed() => 1,
                None => self.set(&detail.object_key, DetailStatus::Succeed, "deletion", ""),
                Some(pod) if self.workload.is_available(pod, min_ready_seconds, self.pass.now) => {
                    self.judge(pod, true, "re-creation")
                }
                Some(pod) if is_being_deleted(pod) => 0,
                Some(pod) => self.judge(pod, false, "re-creation"),
            };
        }
        completed
    }

    pub(super) fn roll(&mut self, verb: &str) -> Option<Count> {
        let is_stateless = self.workload == Workload::Stateless;
        if is_stateless && self.is_out_of_step() {
            return None;
        }
        let min_ready_seconds = self.min_ready_seconds(is_stateless);
        let is_rollback = self.pass.is_cancelling();
        let action = if is_rollback { format!("rollback of the {verb}") } else { verb.to_owned() };
        if is_rollback {
            self.details.retain(&|detail| detail.status != DetailStatus::Pending);
        }
        // Some changes need no new pod, so an old one is done once the component has settled.
        let has_settled = !is_rollback && self.is_processed && self.phase == "Running";
        let mut completed = 0;
        for pod in self.pods.clone() {
            let is_new =
                self.pass.is_since(pod, if is_rollback { "cancelTimestamp" } else { "startTimestamp" });
            let is_done =
                (is_new || has_settled) && self.workload.is_available(pod, min_ready_seconds, self.pass.now);
            if is_done || is_new || is_being_deleted(pod) {
                completed += self.judge(pod, is_done, &action);
            } else if !is_rollback {
                self.set(&key_of(name_of(pod)), DetailStatus::Pending, &action, "");
            }
        }
        self.drop_vanished();
        Some(Count { completed, expected: if is_rollback { self.details.count() } else { self.replicas } })
    }

    /// Records how a pod that is being worked on stands; 1 if that completes it.
    fn judge(&mut self, pod: &Value, is_done: bool, action: &str) -> i64 {
        let key = key_of(name_of(pod));
        let is_suspect = is_unhealthy(self.phase) && (self.is_processed || self.pass.is_new(pod));
        match object_message(self.pass.cluster, self.component, "Pod", name_of(pod)) {
            _ if is_done => self.set(&key, DetailStatus::Succeed, action, ""),
            _ if !is_suspect => self.set(&key, DetailStatus::Processing, action, ""),
            // The component's trouble lies with another pod.
            "" => 0,
            cause => self.set(&key, DetailStatus::Failed, action, cause),
        }
    }

    fn set(&mut self, key: &str, status: DetailStatus, action: &str, cause: &str) -> i64 {
        let outcome = match status {
            DetailStatus::Pending => "has not begun",
            DetailStatus::Processing => "is under way",
            DetailStatus::Succeed => "is done",
            DetailStatus::Failed => "failed: ",
        };
        let message = format!("The {action} of {key} in component {} {outcome}{cause}", self.component);
        self.details.of(key).update(status, message, self.pass.now);
        status.is_completed().into()
    }

    /// A ReplicaSet may try several pods before one starts, and only those that exist count.
    fn drop_vanished(&mut self) {
        if self.workload == Workload::Stateless {
            let present = self.positions();
            self.details.retain(&|detail| present.contains_key(&detail.object_key));
        }
    }

    fn positions(&self) -> IndexMap<String, usize> {
        let mut positions = IndexMap::new();
        for (position, pod) in self.pods.iter().enumerate() {
            positions.insert(key_of(name_of(pod)), position);
        }
        positions
    }

    fn is_out_of_step(&self) -> bool {
        self.phase == "Running" && self.pods.len() as i64 != self.replicas
    }

    fn min_ready_seconds(&self, of_deployment: bool) -> i64 {
        let kind = if of_deployment { "Deployment" } else { "StatefulSet" };
        let workload = workload_object(self.pass.catalog, kind, self.pass.cluster, self.component);
        workload.and_then(|workload| whole(&workload["spec"]["minReadySeconds"])).unwrap_or(0)
    }
}
