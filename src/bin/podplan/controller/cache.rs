//! The controller's shelves, and the requests that a change to one of them concerns.

use std::collections::{BTreeMap, BTreeSet};

use kube::runtime::watcher::Event;
use podplan::reconcile::{Key, Resource, requests_of};
use serde_json::Value;

use super::api::kind_of;
use crate::kubernetes::{Kind, Object};
use crate::store::{NameIndex, Shelf, Stored, Touched};

/// The kinds that are watched. The others are read when a request needs them.
pub const WATCHED: [Resource; 8] = [
    Resource::OpsRequest,
    Resource::Cluster,
    Resource::Component,
    Resource::ComponentDefinition,
    Resource::ShardingDefinition,
    Resource::InstanceSet,
    Resource::Pod,
    Resource::Restore,
];

/// Watched too, where the API server has them and lets the controller read them.
pub const OPTIONAL: [Kind; 2] = [Kind::CLUSTER_DEFINITION, Kind::COMPONENT_VERSION];

pub fn watched_kinds() -> impl Iterator<Item = Kind> {
    WATCHED.map(kind_of).into_iter().chain(OPTIONAL)
}

/// A request to look at, with the Cluster in whose turn that happens.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Work {
    pub namespace: String,
    pub cluster: String,
    pub request: String,
}

/// Every method that changes the cache returns the requests that the change concerns.
pub struct Cache {
    shelves: BTreeMap<&'static str, Shelf>,
    /// The requests that each Cluster's annotations name.
    held: NameIndex,
    /// The Clusters that name each request.
    holders: NameIndex,
}

impl Default for Cache {
    fn default() -> Self {
        let shelves = watched_kinds().map(|kind| (kind.kind, Shelf::new(kind, trim))).collect();
        Self { shelves, held: NameIndex::default(), holders: NameIndex::default() }
    }
}

impl Cache {
    pub fn get(&self, key: &Key) -> Option<Value> {
        self.stored(key)?.value()
    }

    pub fn version(&self, key: &Key) -> Option<u64> {
        self.stored(key).map(|stored| stored.version)
    }

    pub fn len(&self, kind: Kind) -> usize {
        self.shelves.get(kind.kind).map_or(0, Shelf::len)
    }

    /// For a kind of definition, all of them are under the empty namespace and Cluster.
    pub fn of_cluster(&self, kind: &str, namespace: &str, cluster: &str) -> Vec<&Stored> {
        self.shelves.get(kind).into_iter().flat_map(|shelf| shelf.of_cluster(namespace, cluster)).collect()
    }

    pub fn clusters_holding(&self, namespace: &str, request: &str) -> Vec<Key> {
        self.holders
            .names(namespace, request)
            .map(|name| Key::new(Resource::Cluster, namespace, name))
            .collect()
    }

    /// See [`Shelf::watched`].
    pub fn watched(&mut self, kind: Kind, event: Event<Object>) -> Vec<Work> {
        self.change(kind, |shelf| shelf.watched(event))
    }

    /// See [`Shelf::replied`].
    pub fn replied(&mut self, resource: Resource, object: Object) -> Vec<Work> {
        self.change(kind_of(resource), |shelf| shelf.replied(object))
    }

    /// See [`Shelf::gone`].
    pub fn gone(&mut self, key: &Key, known: Option<u64>) -> Vec<Work> {
        self.change(kind_of(key.resource), |shelf| shelf.gone(&key.namespace, &key.name, known))
    }

    fn stored(&self, key: &Key) -> Option<&Stored> {
        self.shelves.get(key.resource.kind())?.get(&key.namespace, &key.name)
    }

    fn change(&mut self, kind: Kind, change: impl FnOnce(&mut Shelf) -> Vec<Touched>) -> Vec<Work> {
        let touched = self.shelves.get_mut(kind.kind).map(change).unwrap_or_default();
        touched.into_iter().flat_map(|touched| self.concerned(kind, touched)).collect()
    }

    fn concerned(&mut self, kind: Kind, touched: Touched) -> Vec<Work> {
        let Touched { namespace, name, cluster, has_ended } = touched;
        // Requests that have ended still go with their Cluster, and leave its queue.
        let even_ended = kind == Kind::CLUSTER && (self.read_held(&namespace, &cluster) || has_ended);
        let stored = self.of_cluster(Resource::OpsRequest.kind(), &namespace, &cluster).into_iter();
        let mut requests: BTreeSet<String> = stored
            .filter(|request| even_ended || !request.has_ended)
            .map(|request| request.name.clone())
            .collect();
        requests.extend(self.held.names(&namespace, &cluster).cloned());
        requests.extend((kind == Kind::OPS_REQUEST).then_some(name));
        let work = |request| Work { namespace: namespace.clone(), cluster: cluster.clone(), request };
        requests.into_iter().map(work).collect()
    }

    /// Indexes the requests that a Cluster names now, and returns whether they are others than before.
    fn read_held(&mut self, namespace: &str, cluster: &str) -> bool {
        let object = self.get(&Key::new(Resource::Cluster, namespace, cluster));
        let now: BTreeSet<String> = object.iter().flat_map(requests_of).collect();
        let before: BTreeSet<String> = self.held.names(namespace, cluster).cloned().collect();
        for request in before.difference(&now) {
            self.held.remove(namespace, cluster, request);
            self.holders.remove(namespace, request, cluster);
        }
        for request in now.difference(&before) {
            self.held.add(namespace, cluster, request);
            self.holders.add(namespace, request, cluster);
        }
        now != before
    }
}

/// Drops the bulky parts that the state machine never reads.
fn trim(kind: Kind, mut value: Value) -> Option<Value> {
    let unread: &[(&str, &str)] = match kind {
        Kind::POD => &[("", "spec"), ("/metadata", "annotations"), ("/metadata", "ownerReferences")],
        Kind::INSTANCE_SET => {
            &[("/spec", "template"), ("/spec", "lifecycleActions"), ("/metadata", "annotations")]
        }
        Kind::COMPONENT_DEFINITION => &[
            ("/metadata", "annotations"),
            ("/spec", "vars"),
            ("/spec/runtime", "containers"),
            ("/spec/runtime", "initContainers"),
        ],
        // Only the planner reads these.
        _ if OPTIONAL.contains(&kind) => return podplan::input::redact_object(&value),
        _ => &[],
    };
    for (parent, field) in unread {
        if let Some(Value::Object(fields)) = value.pointer_mut(parent) {
            fields.shift_remove(*field);
        }
    }
    Some(value)
}

#[cfg(test)]
mod tests;
