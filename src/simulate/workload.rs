//! The simulated pods of one component or shard, and the InstanceSet status that tells of them.

use std::collections::VecDeque;

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::PodState;
use crate::api::object::{field, mapping};
use crate::instances::{Assignment, Layout};
use crate::plan::{How, PodRestart};

/// Up to this many pods move one at a time, which is easier to follow. More move together.
const MOST_MOVED_SINGLY: usize = 4;

#[derive(Clone, Debug, Default)]
pub(super) struct ModelWorkload {
    pub pods: IndexMap<String, PodState>,
    /// The roles that the input gave. Other ready pods hold `usual_role`.
    pub roles: IndexMap<String, String>,
    pub usual_role: Option<String>,
    /// For flat ordinals.
    pub assignment: Option<Assignment>,
    pub failing_since: Option<String>,
    /// The pods that are still to restart, in the order of their waves.
    pub restarts: VecDeque<PodRestart>,
    /// The pods that have gone down to be made again.
    pub returning: Vec<String>,
}

impl ModelWorkload {
    /// Takes one step towards the wanted pods, and returns those that changed.
    pub fn advance(&mut self, wanted: &Layout, fail_pods: &[String]) -> Vec<(String, PodState)> {
        let mut changes: Vec<_> = self.returning.drain(..).map(|pod| (pod, PodState::Starting)).collect();
        let waits = changes.is_empty();
        for (pod, state) in self.pods.iter().filter(|_| waits) {
            let next = match state {
                PodState::Terminating => PodState::Absent,
                PodState::Starting if !wanted.contains(pod) => PodState::Terminating,
                PodState::Starting if fail_pods.contains(pod) => PodState::Failed,
                PodState::Starting => PodState::Ready,
                _ => continue,
            };
            changes.push((pod.clone(), next));
        }
        if changes.is_empty() {
            let missing = wanted.pods().filter(|pod| !self.pods.contains_key(&pod.name));
            changes.extend(missing.map(|pod| (pod.name, PodState::Starting)));
            let surplus = self.pods.keys().rev().filter(|pod| !wanted.contains(pod));
            changes.extend(surplus.map(|pod| (pod.clone(), PodState::Terminating)));
            let is_whole_workload = self.pods.is_empty() || wanted.is_empty();
            if changes.len() <= MOST_MOVED_SINGLY && !is_whole_workload {
                changes.truncate(1);
            }
        }
        if changes.is_empty() {
            changes = self.next_wave();
        }
        for (pod, state) in &changes {
            self.pods.insert(pod.clone(), *state);
            if *state == PodState::Absent {
                self.roles.swap_remove(pod);
            }
        }
        self.pods.retain(|_, state| *state != PodState::Absent);
        changes
    }

    /// A rollout goes no further than a pod that fails.
    fn next_wave(&mut self) -> Vec<(String, PodState)> {
        if self.settled_phase() == "Failed" {
            self.restarts.clear();
        }
        let wave = self.restarts.front().map(|pod| pod.wave);
        let mut changes = Vec::new();
        while let Some(pod) = self.restarts.pop_front_if(|pod| Some(pod.wave) == wave) {
            let is_recreated = pod.how == How::Recreate;
            self.returning.extend(is_recreated.then(|| pod.name.clone()));
            changes.push((pod.name, if is_recreated { PodState::Terminating } else { PodState::Starting }));
        }
        changes
    }

    /// The phase of its Component, once it has the wanted pods.
    pub fn settled_phase(&self) -> &'static str {
        if self.pods.values().any(|state| *state == PodState::Failed) { "Failed" } else { "Running" }
    }

    /// Writes its status into an InstanceSet. Roles are made up only once it `has_moved`, so that the
    /// first plan knows no more of them than the input says.
    pub fn publish(&mut self, instance_set: &mut Value, now: &str, has_moved: bool) {
        let names = |is_listed: &dyn Fn(PodState) -> bool| -> Vec<&str> {
            self.pods.iter().filter(|(_, state)| is_listed(**state)).map(|(pod, _)| pod.as_str()).collect()
        };
        let (unready, failed) =
            (names(&|state| state != PodState::Ready), names(&|state| state == PodState::Failed));
        let condition = |kind: &str, holds: bool, pods: &[&str], since: Option<&str>| {
            mapping([
                ("type", kind.into()),
                ("status", if holds { "True" } else { "False" }.into()),
                ("message", (!pods.is_empty()).then(|| Value::from(pods).to_string()).into()),
                ("lastTransitionTime", since.into()),
            ])
        };
        let mut conditions = vec![condition("InstanceReady", unready.is_empty(), &unready, None)];
        let failing_since =
            (!failed.is_empty()).then(|| self.failing_since.clone().unwrap_or_else(|| now.to_owned()));
        if let Some(since) = &failing_since {
            conditions.push(condition("InstanceFailure", true, &failed, Some(since)));
        }
        let with_role = |pod: &str| {
            let role = self.roles.get(pod).or(self.usual_role.as_ref().filter(|_| has_moved))?;
            Some(mapping([("podName", pod.into()), ("role", role.as_str().into())]))
        };
        let status = field(instance_set, &["status"]);
        *field(status, &["currentRevisions"]) = self.pods.keys().map(|pod| (pod.as_str(), "1")).collect();
        status["conditions"] = conditions.into();
        status["instanceStatus"] =
            names(&|state| state == PodState::Ready).into_iter().filter_map(with_role).collect();
        if let Some(assignment) = &self.assignment {
            status["assignedOrdinals"] = json!({});
            for (template, ordinals) in &assignment.0 {
                status["assignedOrdinals"][&**template]["discrete"] = ordinals.iter().collect();
            }
        }
        self.failing_since = failing_since;
    }
}
