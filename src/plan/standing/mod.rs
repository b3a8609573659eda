//! What stands now: each Cluster as its release stores it, with its pods, roles and claims, and as the
//! changes so far have left it.

mod facts;
mod memory;
mod present;
pub(super) mod release;
pub(super) mod running;

use std::borrow::Cow;

use serde_json::Value;

pub(super) use self::facts::Facts;
pub(super) use self::memory::Memory;
pub(super) use self::present::{Change, Present, Step};
use super::assess::{Accepted, Wanted};
use super::{ComponentPlan, PlannedRelease, ReleaseSource, patch};
use crate::api::{Cluster, Component, Objects, OpsRequest};
use crate::validate::schema::store;

/// One Cluster as the changes so far have left it.
#[derive(Clone)]
pub(super) struct Standing<'a> {
    /// As it was given.
    pub first: &'a Cluster,
    pub cluster: Cow<'a, Cluster>,
    /// It lacks the scales in `unwritten`.
    pub object: Cow<'a, Value>,
    pub release: PlannedRelease,
    pub memory: Memory,
    pub manifest: Manifest<'a>,
    /// Components before and after a scale, and the request. Most chains never need them written.
    unwritten: Vec<(Component, Component, &'a Value)>,
}

/// The version of a Cluster that its next edit was made from.
#[derive(Clone)]
pub(super) struct Manifest<'a> {
    pub cluster: &'a Cluster,
    /// In a diff its object, or null if the Cluster had none.
    pub applied: Option<&'a Value>,
    /// The requests that have changed the Cluster since.
    pub requests: Vec<&'a OpsRequest>,
}

impl<'a> Manifest<'a> {
    pub fn of(cluster: &'a Cluster) -> Self {
        Self { cluster, applied: None, requests: Vec::new() }
    }
}

impl<'a> Standing<'a> {
    pub fn new(cluster: &'a Cluster, object: &'a Value) -> Self {
        Self {
            first: cluster,
            cluster: Cow::Borrowed(cluster),
            object: Cow::Borrowed(object),
            release: PlannedRelease::default(),
            memory: Memory::default(),
            manifest: Manifest::of(cluster),
            unwritten: Vec::new(),
        }
    }

    /// Takes the Cluster as that release stores it, with the definitions that its topology names.
    pub fn run_by(&mut self, release: PlannedRelease, objects: &Objects) {
        self.release = release;
        // An assumed release has every field, unless it is the last of its API.
        if release.source != ReleaseSource::Assumed || self.cluster.needs_old_operator {
            let stored = store(&self.object, None, release.name);
            if !stored.dropped.is_empty() {
                let object = stored.object.into_owned();
                self.cluster.to_mut().take_spec(&Cluster::read(&object, self.first.meta.document));
                self.object = Cow::Owned(object);
            }
        }
        if let Some(topology) = objects.topology_of(&self.cluster) {
            self.cluster.to_mut().follow(topology);
        }
    }

    /// Moves on to the result of a change. `request` is its object, from which new templates are copied.
    pub fn advance(&mut self, accepted: Accepted, plans: &[ComponentPlan], request: &'a Value) {
        let Accepted { wanted, remembered, .. } = accepted;
        self.memory.assignments.extend(remembered.assignments);
        self.memory.shards.extend(remembered.shards);
        for (workload, claims) in remembered.retained {
            self.memory.retained.entry(workload).or_default().extend(claims);
        }
        plans.iter().for_each(|plan| self.memory.record(plan));
        match wanted {
            Wanted::Counts(components) => {
                for after in components {
                    let before = self.cluster.component(&after.name).cloned();
                    self.unwritten.extend(before.map(|before| (before, after.clone(), request)));
                    self.cluster.to_mut().set_component(after);
                }
            }
            Wanted::Cluster(cluster, object) => {
                let was_stopped = is_stopped(&self.cluster);
                self.unwritten.clear();
                self.object = Cow::Owned(object);
                self.cluster.to_mut().take_spec(&cluster);
                if is_stopped(&cluster) != was_stopped {
                    self.come_to_rest();
                }
            }
        }
    }

    /// Gives the Cluster the phase that it has once nothing is under way.
    pub fn come_to_rest(&mut self) {
        let phase = match self.cluster.phase.as_deref() {
            _ if is_stopped(&self.cluster) => "Stopped",
            Some("Abnormal" | "Failed") => return,
            _ => "Running",
        };
        self.cluster.to_mut().phase = Some(phase.to_owned());
    }

    /// Brings `object` up to date.
    pub fn write_out(&mut self) {
        for (before, after, request) in std::mem::take(&mut self.unwritten) {
            patch::write(self.object.to_mut(), &before, &after, request);
        }
    }
}

fn is_stopped(cluster: &Cluster) -> bool {
    !cluster.components().is_empty() && cluster.components().iter().all(|component| component.is_stopped)
}
