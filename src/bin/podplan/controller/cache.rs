//! What the watches and replies have shown, stored compactly and indexed by Cluster.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use podplan::api::{Phase, keys};
use podplan::reconcile::{Key, Resource, requests_of};
use serde_json::Value;

use crate::kubernetes::Object;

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

/// A request to look at, with the Cluster in whose turn that happens.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Work {
    pub namespace: String,
    pub cluster: String,
    pub request: String,
}

struct Entry {
    /// JSON text takes about a tenth of the memory of a `Value`, and few objects are in use at once.
    json: Box<str>,
    /// The `resourceVersion`, which grows with every write to a kind.
    version: u64,
    /// The last list that held the object.
    list: u32,
    /// The Cluster that it is, or belongs to.
    cluster: Box<str>,
    /// For a Cluster, the requests that its annotations name.
    holds: Box<[String]>,
    /// A request that has ended, or a Cluster that is being deleted.
    ended: bool,
}

#[derive(Default)]
struct Shelf {
    entries: HashMap<(String, String), Entry>,
    /// Names by namespace and Cluster.
    by_cluster: HashMap<(String, String), BTreeSet<String>>,
    /// Everything up to this version has come through the watch.
    watched: u64,
    list: u32,
}

/// Every method that changes the cache returns the requests that the change concerns.
#[derive(Default)]
pub struct Cache {
    shelves: BTreeMap<Resource, Shelf>,
    /// Cluster names by namespace and the request that they hold.
    holders: HashMap<(String, String), BTreeSet<String>>,
}

fn pair(first: &str, second: &str) -> (String, String) {
    (first.to_owned(), second.to_owned())
}

fn unlink(index: &mut HashMap<(String, String), BTreeSet<String>>, under: &(String, String), name: &str) {
    if index.get_mut(under).is_some_and(|names| names.remove(name) && names.is_empty()) {
        index.remove(under);
    }
}

impl Cache {
    pub fn get(&self, key: &Key) -> Option<Value> {
        serde_json::from_str(&self.entry(key)?.json).ok()
    }

    pub fn version(&self, key: &Key) -> Option<u64> {
        self.entry(key).map(|entry| entry.version)
    }

    pub fn len(&self, resource: Resource) -> usize {
        self.shelves.get(&resource).map_or(0, |shelf| shelf.entries.len())
    }

    pub fn of_cluster(&self, resource: Resource, namespace: &str, cluster: &str) -> Vec<Key> {
        let names =
            self.shelves.get(&resource).and_then(|shelf| shelf.by_cluster.get(&pair(namespace, cluster)));
        names.into_iter().flatten().map(|name| Key::new(resource, namespace, name)).collect()
    }

    pub fn clusters_holding(&self, namespace: &str, request: &str) -> Vec<Key> {
        let names = self.holders.get(&pair(namespace, request));
        names.into_iter().flatten().map(|name| Key::new(Resource::Cluster, namespace, name)).collect()
    }

    /// A watch starts over with a full list.
    pub fn begin_list(&mut self, resource: Resource) {
        let shelf = self.shelves.entry(resource).or_default();
        shelf.list = shelf.list.wrapping_add(1);
        shelf.watched = 0;
    }

    /// An object in a list. It wins even over a higher version, as after a restore of etcd.
    pub fn listed(&mut self, resource: Resource, object: Object) -> Vec<Work> {
        self.store(resource, object)
    }

    /// Drops whatever the list did not hold.
    pub fn end_list(&mut self, resource: Resource) -> Vec<Work> {
        let shelf = self.shelves.entry(resource).or_default();
        let unlisted = shelf.entries.iter().filter(|(_, entry)| entry.list != shelf.list);
        let gone: Vec<_> =
            unlisted.map(|((namespace, name), _)| Key::new(resource, namespace, name)).collect();
        gone.iter().flat_map(|key| self.remove(key)).collect()
    }

    /// An event of a watch, which may lag behind the replies to our own calls.
    pub fn watched(&mut self, resource: Resource, object: Object, deleted: bool) -> Vec<Work> {
        let (key, version) = identify(resource, &object);
        self.shelves.entry(resource).or_default().watched = version;
        match self.version(&key) {
            Some(known) if known > version => Vec::new(),
            _ if deleted => self.remove(&key),
            _ => self.store(resource, object),
        }
    }

    /// A reply to one of our own calls, so that the next pass need not wait for the watch.
    pub fn replied(&mut self, resource: Resource, object: Object) -> Vec<Work> {
        let (key, version) = identify(resource, &object);
        let watched = self.shelves.get(&resource).map_or(0, |shelf| shelf.watched);
        let overtaken = version <= watched || self.version(&key).is_some_and(|known| known >= version);
        if overtaken { Vec::new() } else { self.store(resource, object) }
    }

    /// The API server said that an object is gone, when the cache held it at version `known`.
    /// Another version by now may be a new object of that name.
    pub fn gone(&mut self, key: &Key, known: Option<u64>) -> Vec<Work> {
        if self.version(key) == known { self.remove(key) } else { Vec::new() }
    }

    fn entry(&self, key: &Key) -> Option<&Entry> {
        self.shelves.get(&key.resource)?.entries.get(&pair(&key.namespace, &key.name))
    }

    fn store(&mut self, resource: Resource, object: Object) -> Vec<Work> {
        let (key, version) = identify(resource, &object);
        let shelf = self.shelves.entry(resource).or_default();
        let list = shelf.list;
        if let Some(entry) = shelf.entries.get_mut(&pair(&key.namespace, &key.name))
            && entry.version == version
        {
            entry.list = list;
            return Vec::new();
        }
        let Some(value) = object.value else { return self.remove(&key) };
        let entry = Entry::new(&key, value, version, list);
        let moved =
            self.entry(&key).is_some_and(|old| old.cluster != entry.cluster || old.holds != entry.holds);
        let mut woken = if moved { self.remove(&key) } else { Vec::new() };

        for request in &entry.holds {
            self.holders.entry(pair(&key.namespace, request)).or_default().insert(key.name.clone());
        }
        let (cluster, ended) = (entry.cluster.clone(), entry.ended);
        let shelf = self.shelves.entry(resource).or_default();
        shelf.by_cluster.entry(pair(&key.namespace, &cluster)).or_default().insert(key.name.clone());
        shelf.entries.insert(pair(&key.namespace, &key.name), entry);
        woken.extend(self.concerned(&key, &cluster, ended));
        woken
    }

    fn remove(&mut self, key: &Key) -> Vec<Work> {
        let shelf = self.shelves.entry(key.resource).or_default();
        let Some(entry) = shelf.entries.remove(&pair(&key.namespace, &key.name)) else { return Vec::new() };
        unlink(&mut shelf.by_cluster, &pair(&key.namespace, &entry.cluster), &key.name);
        for request in &entry.holds {
            unlink(&mut self.holders, &pair(&key.namespace, request), &key.name);
        }
        self.concerned(key, &entry.cluster, true)
    }

    /// The requests that a change to this object concerns.
    fn concerned(&self, key: &Key, cluster: &str, ended: bool) -> Vec<Work> {
        let Key { resource, namespace, name } = key;
        // Requests that have ended still go with their Cluster.
        let even_ended = *resource == Resource::Cluster && ended;
        let mut requests: BTreeSet<String> =
            (self.of_cluster(Resource::OpsRequest, namespace, cluster).into_iter())
                .filter(|request| even_ended || self.entry(request).is_some_and(|entry| !entry.ended))
                .map(|request| request.name)
                .collect();
        if let Some(holder) = self.entry(&Key::new(Resource::Cluster, namespace, cluster)) {
            requests.extend(holder.holds.iter().cloned());
        }
        if *resource == Resource::OpsRequest {
            requests.insert(name.clone());
        }
        let work = |request| Work { namespace: namespace.clone(), cluster: cluster.to_owned(), request };
        requests.into_iter().map(work).collect()
    }
}

fn identify(resource: Resource, object: &Object) -> (Key, u64) {
    (Key::new(resource, object.namespace(), object.name()), object.version().parse().unwrap_or_default())
}

impl Entry {
    fn new(key: &Key, mut value: Value, version: u64, list: u32) -> Self {
        trim(key.resource, &mut value);
        let (cluster, ended) = match key.resource {
            Resource::Cluster => {
                (Some(key.name.as_str()), value["metadata"]["deletionTimestamp"].is_string())
            }
            Resource::OpsRequest => {
                (value["spec"]["clusterName"].as_str(), Phase::of(&value).is_some_and(Phase::is_terminal))
            }
            _ => (value["metadata"]["labels"][keys::INSTANCE].as_str(), false),
        };
        let holds = if key.resource == Resource::Cluster { requests_of(&value) } else { Vec::new() };
        let cluster = cluster.unwrap_or_default().into();
        Self { json: value.to_string().as_str().into(), version, list, cluster, holds: holds.into(), ended }
    }
}

/// Drops the bulky parts that the state machine never reads, and adds the type that lists leave out.
fn trim(resource: Resource, value: &mut Value) {
    let unread: &[(&str, &str)] = match resource {
        Resource::Pod => &[("", "spec"), ("/metadata", "annotations"), ("/metadata", "ownerReferences")],
        Resource::InstanceSet => {
            &[("/spec", "template"), ("/spec", "lifecycleActions"), ("/metadata", "annotations")]
        }
        Resource::ComponentDefinition => &[
            ("/metadata", "annotations"),
            ("/spec", "vars"),
            ("/spec/runtime", "containers"),
            ("/spec/runtime", "initContainers"),
        ],
        _ => &[],
    };
    for (parent, field) in unread {
        if let Some(Value::Object(fields)) = value.pointer_mut(parent) {
            fields.shift_remove(*field);
        }
    }
    if let Value::Object(fields) = value {
        fields.entry("apiVersion").or_insert_with(|| resource.api_version().into());
        fields.entry("kind").or_insert_with(|| resource.kind().into());
    }
}

#[cfg(test)]
mod tests;
