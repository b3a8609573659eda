//! Sorts the input into the present state and the changes to it.

use indexmap::IndexSet;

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

/// A change, and the position of its Cluster.
pub(in crate::plan) type Step<'a> = (Option<usize>, Change<'a>);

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
    pub fn sort_out(input: &'a Input, options: &'a Options) -> (Self, Vec<Step<'a>>) {
        let mut present = Self::default();
        let mut changes: Vec<_> =
            input.objects().clusters().iter().filter_map(|cluster| present.add(input, cluster)).collect();
        add_requests(input, &mut changes);
        changes.sort_by_cached_key(|change| change.document().unwrap_or_default());
        changes.extend(options.delete.iter().map(|name| match name.split_once('/') {
            Some((namespace, name)) => Change::Deletion(name, Some(namespace)),
            None => Change::Deletion(name, None),
        }));

        let locate = |change: Change<'a>| {
            let (name, namespace) = change.cluster();
            let position = present.find(name, namespace);
            (position.filter(|_| !name.is_empty() || matches!(change, Change::Edit(_))), change)
        };
        let mut steps: Vec<_> = changes.into_iter().map(locate).collect();
        if options.complete.contains(&Kind::Cluster) {
            let mut is_changed = vec![false; present.clusters.len()];
            steps.iter().flat_map(|(position, _)| position).for_each(|position| is_changed[*position] = true);
            for (position, Standing { first, .. }) in present.clusters.iter().enumerate() {
                if !is_changed[position] && !first.is_stored {
                    let place = steps.partition_point(|(_, change)| {
                        change.document().is_some_and(|other| Some(other) < first.meta.document)
                    });
                    steps.insert(place, (Some(position), Change::Creation(first)));
                }
            }
        }
        present.choose_releases(input, options, &steps, true);
        (present, steps)
    }

    /// Finds the release of each Cluster that a step changes, and with `of_all` of the others too.
    pub fn choose_releases(&mut self, input: &Input, options: &Options, steps: &[Step], of_all: bool) {
        let mut changes = vec![Vec::new(); self.clusters.len()];
        for (position, change) in steps {
            position.iter().for_each(|position| changes[*position].push(change.document()));
        }
        for (standing, changes) in
            self.clusters.iter_mut().zip(changes).filter(|(_, changes)| of_all || !changes.is_empty())
        {
            let documents = [standing.first.meta.document].into_iter().chain(changes);
            let objects: Vec<_> = documents.map(|document| input.object(document)).collect();
            standing.run_by(release::choose(options, standing.first, &objects), input.objects());
        }
    }

    /// Adds a Cluster, and returns its position.
    pub fn push(&mut self, standing: Standing<'a>) -> usize {
        let meta = &standing.first.meta;
        self.positions.add(&meta.name, meta.namespace.as_deref(), self.clusters.len());
        self.clusters.push(standing);
        self.clusters.len() - 1
    }

    /// The first Cluster of a name is the present state, unless a later one alone was stored. Any other is an edit.
    fn add(&mut self, input: &'a Input, cluster: &'a Cluster) -> Option<Change<'a>> {
        let (name, namespace) = (&cluster.meta.name, cluster.meta.namespace.as_deref());
        let standing = Standing::new(cluster, input.object(cluster.meta.document));
        let Some(position) = self.find(name, namespace) else {
            self.push(standing);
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
