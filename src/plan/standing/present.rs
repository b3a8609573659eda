//! Sorts the input into the present state and the changes to it.

use indexmap::IndexSet;
use serde_json::Value;

use super::{Standing, release};
use crate::api::{Cluster, Index, Kind, Meta, OpsRequest, Phase};
use crate::input::Input;
use crate::plan::Options;

/// Every Cluster, once.
#[derive(Default)]
pub(in crate::plan) struct Present<'a> {
    pub clusters: Vec<Standing<'a>>,
    positions: Index<usize>,
}

#[derive(Clone, Copy)]
pub(in crate::plan) enum Change<'a> {
    Request(&'a OpsRequest),
    Edit(&'a Cluster),
    /// The request under way, and the object that asks to cancel it, which may be the same.
    Rollback(&'a OpsRequest, &'a OpsRequest),
    Creation(&'a Cluster),
    /// The name and namespace of the Cluster.
    Deletion(&'a str, Option<&'a str>),
}

impl<'a> Change<'a> {
    /// The object that asks for it.
    pub fn meta(&self) -> Option<&'a Meta> {
        match *self {
            Change::Request(request) | Change::Rollback(_, request) => Some(&request.meta),
            Change::Edit(cluster) | Change::Creation(cluster) => Some(&cluster.meta),
            Change::Deletion(..) => None,
        }
    }

    pub fn document(&self) -> Option<usize> {
        self.meta()?.document
    }

    /// The name and namespace of its Cluster.
    pub fn cluster(&self) -> (&'a str, Option<&'a str>) {
        match *self {
            Change::Request(request) | Change::Rollback(request, _) => {
                (&request.cluster, request.meta.namespace.as_deref())
            }
            Change::Edit(cluster) | Change::Creation(cluster) => {
                (&cluster.meta.name, cluster.meta.namespace.as_deref())
            }
            Change::Deletion(name, namespace) => (name, namespace),
        }
    }
}

impl<'a> Present<'a> {
    pub fn sort_out(input: &'a Input, options: &'a Options) -> (Self, Vec<Change<'a>>) {
        let mut present = Self::default();
        let mut changes: Vec<_> =
            input.objects().clusters().iter().filter_map(|cluster| present.add(input, cluster)).collect();
        add_requests(input, &mut changes);
        changes.sort_by_cached_key(Change::document);
        changes.extend(options.delete.iter().map(|name| match name.split_once('/') {
            Some((namespace, name)) => Change::Deletion(name, Some(namespace)),
            None => Change::Deletion(name, None),
        }));

        let mut objects: Vec<Vec<&Value>> = vec![Vec::new(); present.clusters.len()];
        for change in &changes {
            let (name, namespace) = change.cluster();
            if let Some(position) = present.find(name, namespace) {
                objects[position].push(input.object(change.document()));
            }
        }
        for (standing, mut objects) in present.clusters.iter_mut().zip(objects) {
            let cluster = standing.first;
            if objects.is_empty() && !cluster.is_stored && options.complete.contains(&Kind::Cluster) {
                let place = changes.partition_point(|change| {
                    change.document().is_some_and(|other| Some(other) < cluster.meta.document)
                });
                changes.insert(place, Change::Creation(cluster));
            }
            objects.insert(0, input.object(cluster.meta.document));
            standing.run_by(release::choose(options, cluster, &objects), input.objects());
        }
        (present, changes)
    }

    /// The first Cluster of a name is the present state, unless a later one alone was stored. Any other is an edit.
    fn add(&mut self, input: &'a Input, cluster: &'a Cluster) -> Option<Change<'a>> {
        let (name, namespace) = (&cluster.meta.name, cluster.meta.namespace.as_deref());
        let standing = Standing::new(cluster, input.object(cluster.meta.document));
        let Some(position) = self.find(name, namespace) else {
            self.positions.add(name, namespace, self.clusters.len());
            self.clusters.push(standing);
            return None;
        };
        let known = &mut self.clusters[position];
        let is_present = cluster.is_stored && !known.first.is_stored;
        Some(Change::Edit(if is_present { std::mem::replace(known, standing).first } else { cluster }))
    }

    fn candidates(&self, name: &str, namespace: Option<&str>) -> impl Iterator<Item = usize> {
        // A Cluster that named no namespace may since have given way to a stored one that does.
        let fits = move |position: &usize| self.clusters[*position].first.meta.can_be_in(namespace);
        self.positions.find(name, namespace).copied().filter(fits)
    }

    /// The position of the Cluster of that name.
    pub fn find(&self, name: &str, namespace: Option<&str>) -> Option<usize> {
        self.candidates(name, namespace).next()
    }

    /// Whether a name without a namespace could mean several Clusters.
    pub fn is_ambiguous(&self, name: &str, namespace: Option<&str>) -> bool {
        namespace.is_none() && self.candidates(name, None).nth(1).is_some()
    }

    pub fn cluster_named(&self, name: &str, namespace: Option<&str>) -> Option<&Cluster> {
        self.find(name, namespace).map(|position| &*self.clusters[position].cluster)
    }
}

fn add_requests<'a>(input: &'a Input, changes: &mut Vec<Change<'a>>) {
    let objects = input.objects();
    // Beside something new, a request that is stored already is one of those ahead of it.
    let has_new = !changes.is_empty() || objects.requests().iter().any(|request| !request.is_stored);
    let mut rolled_back = IndexSet::new();
    for request in objects.requests() {
        let stored = || match request.phase {
            Some(_) => Some(request),
            None => objects.stored_request(&request.meta.name, request.meta.namespace.as_deref()),
        };
        match request.cancel.then(stored).flatten() {
            Some(stored) => {
                let is_under_way = matches!(stored.phase, Some(Phase::Creating | Phase::Running));
                if is_under_way && rolled_back.insert(stored.meta.document) {
                    changes.push(Change::Rollback(stored, request));
                }
            }
            None if request.phase.is_none() && !(request.is_stored && has_new) => {
                changes.push(Change::Request(request))
            }
            None => {}
        }
    }
}
