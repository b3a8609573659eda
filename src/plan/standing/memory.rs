//! What earlier changes did that the supplied objects do not show.

use indexmap::{IndexMap, IndexSet};

use super::Facts;
use crate::api::{Quantity, Shard};
use crate::instances::{Assignment, Layout};
use crate::plan::{ComponentPlan, Switchover, Volume};

#[derive(Clone, Default)]
pub(in crate::plan) struct Memory {
    /// Flat ordinals, by workload.
    pub assignments: IndexMap<String, Assignment>,
    /// The shards that are left, by sharding.
    pub shards: IndexMap<String, Vec<Shard>>,
    /// The shardings that gained shards, whose random names `shards` lacks.
    pub grown: IndexSet<String>,
    /// Pods that were created or deleted, so that what was observed of them no longer holds.
    pub touched_pods: IndexSet<String>,
    /// Whether a claim that came or whose pod went is there.
    pub claims: IndexMap<String, bool>,
    /// The sizes of the claims that were resized.
    pub sizes: IndexMap<String, Quantity>,
    /// The claims that outlived their pods, by workload.
    pub retained: IndexMap<String, Vec<Volume>>,
    /// Requests that have been carried out, aborted or rolled back.
    pub ended_requests: IndexSet<String>,
    /// The components whose pods are those of their spec by now.
    pub settled: IndexSet<String>,
    /// Whether that holds for every component.
    pub is_all_settled: bool,
    /// Whether the change waits for others, after which the pods are in place and ready.
    pub has_waited: bool,
    /// In a diff, the new Cluster that is to take this one's place.
    pub successor: Option<String>,
    /// By component, in order.
    switchovers: IndexMap<String, Vec<Switchover>>,
}

impl Memory {
    pub fn is_settled(&self, component: &str) -> bool {
        self.is_all_settled || self.has_waited || self.settled.contains(component)
    }

    pub fn record(&mut self, plan: &ComponentPlan) {
        self.settled.insert(plan.name.clone());
        if plan.shard_changes.as_ref().is_some_and(|shards| shards.created > 0) {
            self.grown.insert(plan.name.clone());
        }
        self.touched_pods.extend(plan.create.iter().chain(&plan.delete).map(|pod| pod.name.clone()));
        let volumes = &plan.volumes;
        self.claims.extend(volumes.keep.iter().map(|claim| (claim.name.clone(), true)));
        for claim in &volumes.delete {
            self.claims.insert(claim.name.clone(), false);
            self.sizes.swap_remove(&claim.name);
        }
        self.sizes.extend(volumes.resize.iter().map(|claim| (claim.name.clone(), claim.to)));
        if let Some(switchover) = &plan.switchover {
            self.switchovers.entry(plan.name.clone()).or_default().push(switchover.clone());
        }
    }

    /// Replays the switchovers. Where the engine chose the successor, any other pod may lead.
    pub(super) fn move_roles(&self, component: &str, layout: &Layout, facts: &mut Facts) {
        for Switchover { from, to } in self.switchovers.get(component).into_iter().flatten() {
            let Some(from) = from.as_ref().filter(|from| layout.contains(from)) else { continue };
            let given = facts.role(from).cloned();
            let lesser = match to {
                Some(to) => facts.role(to).cloned(),
                None => facts.pods.values().filter_map(|pod| pod.role.clone()).find(|role| !role.leads),
            };
            if let Some(to) = to {
                facts.pods.entry(to.clone()).or_default().role = given;
            }
            facts.stepped_down = to.is_none().then(|| from.clone());
            facts.pods.entry(from.clone()).or_default().role = lesser;
        }
    }
}
