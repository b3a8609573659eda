//! Sorts the input into the present state and the changes to it.

use std::borrow::Cow;

use indexmap::{IndexMap, IndexSet};

use super::context::Memory;
use crate::api::{Cluster, Objects, OpsRequest, Phase};

/// One Cluster as the changes so far have left it.
pub(super) struct Standing<'a> {
    /// As it was given.
    pub first: &'a Cluster,
    pub cluster: Cow<'a, Cluster>,
    pub memory: Memory,
}

/// Every Cluster, once.
#[derive(Default)]
pub(super) struct Present<'a> {
    pub clusters: Vec<Standing<'a>>,
    /// By name, then by namespace, where `""` is a missing one. A lone Cluster needs no index.
    positions: IndexMap<&'a str, IndexMap<&'a str, usize>>,
}

pub(super) enum Change<'a> {
    Request(&'a OpsRequest),
    /// The edit, and the position of the Cluster that it edits.
    Edit(&'a Cluster, usize),
    /// The request under way, and the object that asks to cancel it, which may be the same.
    Rollback(&'a OpsRequest, &'a OpsRequest),
}

impl Change<'_> {
    pub fn document(&self) -> Option<usize> {
        match self {
            Change::Request(request) | Change::Rollback(_, request) => request.meta.document,
            Change::Edit(cluster, _) => cluster.meta.document,
        }
    }
}

impl<'a> Present<'a> {
    /// The first Cluster of a name is the present state, unless a later one alone was stored.
    pub fn sort_out(objects: &'a Objects) -> (Self, Vec<Change<'a>>) {
        let mut present = Self::default();
        present.clusters.reserve_exact(objects.clusters().len());
        let mut changes = Vec::new();
        let is_alone = objects.clusters().len() == 1;
        for cluster in objects.clusters() {
            let namespace = cluster.meta.namespace.as_deref();
            let standing =
                Standing { first: cluster, cluster: Cow::Borrowed(cluster), memory: Memory::default() };
            let position = match present.find(&cluster.meta.name, namespace) {
                Some(position) if cluster.is_stored && !present.clusters[position].first.is_stored => {
                    let earlier = std::mem::replace(&mut present.clusters[position], standing);
                    changes.push(Change::Edit(earlier.first, position));
                    position
                }
                Some(position) => {
                    changes.push(Change::Edit(cluster, position));
                    continue;
                }
                None => {
                    present.clusters.push(standing);
                    present.clusters.len() - 1
                }
            };
            if !is_alone {
                let by_namespace = present.positions.entry(&cluster.meta.name).or_default();
                if by_namespace.get("") == Some(&position) {
                    by_namespace.shift_remove("");
                }
                by_namespace.insert(namespace.unwrap_or_default(), position);
            }
        }
        let mut rolled_back = IndexSet::new();
        for request in objects.requests().iter().filter(|request| request.is_scaling || request.cancel) {
            let stored = || match request.phase {
                Some(_) => Some(request),
                None => objects.stored_request(&request.meta.name, request.meta.namespace.as_deref()),
            };
            match request.cancel.then(stored).flatten() {
                Some(stored) => {
                    let can_roll_back =
                        stored.is_scaling && matches!(stored.phase, Some(Phase::Creating | Phase::Running));
                    if can_roll_back && rolled_back.insert(stored.meta.document) {
                        changes.push(Change::Rollback(stored, request));
                    }
                }
                _ if request.phase.is_none() && request.is_scaling => changes.push(Change::Request(request)),
                _ => {}
            }
        }
        changes.sort_by_key(Change::document);
        (present, changes)
    }

    /// The position of the Cluster of that name. A missing namespace, on either side, matches any.
    pub fn find(&self, name: &str, namespace: Option<&str>) -> Option<usize> {
        if self.positions.is_empty() {
            let meta = &self.clusters.first()?.first.meta;
            let is_elsewhere =
                meta.namespace.as_deref().zip(namespace).is_some_and(|(own, wanted)| own != wanted);
            return (meta.name == name && !is_elsewhere).then_some(0);
        }
        let by_namespace = self.positions.get(name)?;
        match namespace {
            Some(namespace) => by_namespace.get(namespace).or(by_namespace.get("")).copied(),
            None => by_namespace.values().next().copied(),
        }
    }

    /// Whether a name without a namespace could mean several Clusters.
    pub fn is_ambiguous(&self, name: &str, namespace: Option<&str>) -> bool {
        namespace.is_none() && self.positions.get(name).is_some_and(|by_namespace| by_namespace.len() > 1)
    }

    pub fn cluster_named(&self, name: &str, namespace: Option<&str>) -> Option<&Cluster> {
        self.find(name, namespace).map(|position| &*self.clusters[position].cluster)
    }
}
