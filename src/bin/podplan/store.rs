//! What watches and replies have shown, for the controller and the webhook: compact, and indexed by Cluster.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use kube::runtime::watcher::Event;
use podplan::api::{cluster_of, keys, text};
use serde_json::Value;

use crate::kubernetes::{Kind, Object};
use crate::live::objects::{has_ended, typed};

/// Cuts an object down to what its reader needs; `None` if that is nothing.
pub type Trim = fn(Kind, Value) -> Option<Value>;

/// A namespace and a name.
type Place = (String, String);

/// An object as it is kept.
#[derive(Clone)]
pub struct Stored {
    pub name: String,
    /// JSON text takes about a tenth of the memory of a `Value`, and few objects are in use at once.
    pub json: Arc<str>,
    /// The `resourceVersion`, which grows with every write to a kind.
    pub version: u64,
    /// The Cluster that it is, or belongs to; empty for a definition.
    pub cluster: String,
    /// A request that has ended, or a Cluster that is being deleted.
    pub has_ended: bool,
    /// The last list that held it.
    list: u32,
}

impl Stored {
    pub fn new(kind: Kind, object: Object, trim: Trim) -> Option<Self> {
        let (name, version) = (object.name().to_owned(), version_of(&object));
        let value = trim(kind, typed(object.value?, kind))?;
        let (cluster, has_ended) = match kind.kind {
            "Cluster" => (name.as_str(), value["metadata"]["deletionTimestamp"].is_string()),
            "OpsRequest" => (cluster_of(&value), has_ended(&value)),
            _ if !kind.namespaced => ("", false),
            _ => (text(&value["metadata"]["labels"][keys::INSTANCE]), false),
        };
        Some(Self {
            cluster: cluster.to_owned(),
            name,
            json: value.to_string().into(),
            version,
            has_ended,
            list: 0,
        })
    }

    pub fn value(&self) -> Option<Value> {
        self.json.parse().ok()
    }
}

/// An object that came, changed or went.
pub struct Touched {
    pub namespace: String,
    pub name: String,
    pub cluster: String,
    /// It has ended, is gone, or belongs to that Cluster no more.
    pub has_ended: bool,
}

/// The objects of one kind. Every method that changes it returns what it touched.
pub struct Shelf {
    kind: Kind,
    trim: Trim,
    objects: HashMap<Place, Stored>,
    /// Names by namespace and Cluster.
    by_cluster: NameIndex,
    /// Everything up to this version has come through the watch.
    watched: u64,
    list: u32,
}

impl Shelf {
    pub fn new(kind: Kind, trim: Trim) -> Self {
        Self { kind, trim, objects: HashMap::new(), by_cluster: NameIndex::default(), watched: 0, list: 0 }
    }

    pub fn len(&self) -> usize {
        self.objects.len()
    }

    pub fn get(&self, namespace: &str, name: &str) -> Option<&Stored> {
        self.objects.get(&place(namespace, name))
    }

    /// In the order of their names.
    pub fn of_cluster(&self, namespace: &str, cluster: &str) -> impl Iterator<Item = &Stored> {
        self.by_cluster.names(namespace, cluster).filter_map(|name| self.get(namespace, name))
    }

    /// An event of the watch, which may lag behind the replies to our own calls.
    pub fn watched(&mut self, event: Event<Object>) -> Vec<Touched> {
        if let Event::Apply(object) | Event::Delete(object) = &event {
            self.watched = version_of(object);
            if self.version(object.namespace(), object.name()).is_some_and(|known| known > self.watched) {
                return Vec::new();
            }
        }
        match event {
            Event::Init => {
                (self.list, self.watched) = (self.list.wrapping_add(1), 0);
                Vec::new()
            }
            // A listed object wins even over a higher version, as after a restore of etcd.
            Event::InitApply(object) | Event::Apply(object) => self.store(object),
            Event::InitDone => {
                let unlisted = self.objects.iter().filter(|(_, stored)| stored.list != self.list);
                let gone: Vec<_> = unlisted.map(|(place, _)| place.clone()).collect();
                gone.iter().flat_map(|(namespace, name)| self.remove(namespace, name)).collect()
            }
            Event::Delete(object) => self.remove(object.namespace(), object.name()),
        }
    }

    /// A reply to one of our own calls, so that the next reader need not wait for the watch.
    pub fn replied(&mut self, object: Object) -> Vec<Touched> {
        let known = self.version(object.namespace(), object.name()).unwrap_or_default();
        if version_of(&object) <= known.max(self.watched) { Vec::new() } else { self.store(object) }
    }

    /// The API server said that an object is gone, when the shelf held it at version `known`.
    /// Another version by now may be a new object of that name.
    pub fn gone(&mut self, namespace: &str, name: &str, known: Option<u64>) -> Vec<Touched> {
        if self.version(namespace, name) == known { self.remove(namespace, name) } else { Vec::new() }
    }

    pub fn version(&self, namespace: &str, name: &str) -> Option<u64> {
        self.get(namespace, name).map(|stored| stored.version)
    }

    fn store(&mut self, object: Object) -> Vec<Touched> {
        let (namespace, name) = place(object.namespace(), object.name());
        if let Some(stored) = self.objects.get_mut(&place(&namespace, &name))
            && stored.version == version_of(&object)
        {
            stored.list = self.list;
            return Vec::new();
        }
        let mut touched = self.remove(&namespace, &name);
        let Some(stored) = Stored::new(self.kind, object, self.trim) else { return touched };
        touched.retain(|left| left.cluster != stored.cluster);
        self.by_cluster.add(&namespace, &stored.cluster, &name);
        let (cluster, has_ended) = (stored.cluster.clone(), stored.has_ended);
        self.objects.insert(place(&namespace, &name), Stored { list: self.list, ..stored });
        touched.push(Touched { namespace, name, cluster, has_ended });
        touched
    }

    fn remove(&mut self, namespace: &str, name: &str) -> Vec<Touched> {
        let Some(Stored { name, cluster, .. }) = self.objects.remove(&place(namespace, name)) else {
            return Vec::new();
        };
        self.by_cluster.remove(namespace, &cluster, &name);
        vec![Touched { namespace: namespace.to_owned(), name, cluster, has_ended: true }]
    }
}

/// Names, each under a namespace and a key.
#[derive(Default)]
pub struct NameIndex(BTreeMap<Place, BTreeSet<String>>);

impl NameIndex {
    pub fn names(&self, namespace: &str, key: &str) -> impl Iterator<Item = &String> + use<'_> {
        self.0.get(&place(namespace, key)).into_iter().flatten()
    }

    pub fn add(&mut self, namespace: &str, key: &str, name: &str) {
        self.0.entry(place(namespace, key)).or_default().insert(name.to_owned());
    }

    pub fn remove(&mut self, namespace: &str, key: &str, name: &str) {
        let under = place(namespace, key);
        if self.0.get_mut(&under).is_some_and(|names| names.remove(name) && names.is_empty()) {
            self.0.remove(&under);
        }
    }
}

/// The selector to watch a kind with. Most pods and claims in a cluster have nothing to do with KubeBlocks.
pub fn selector(kind: Kind) -> Option<String> {
    (kind.group.is_empty() && kind.namespaced).then(|| format!("{}=kubeblocks", keys::MANAGED_BY))
}

fn place(namespace: &str, name: &str) -> Place {
    (namespace.to_owned(), name.to_owned())
}

fn version_of(object: &Object) -> u64 {
    object.version().parse().unwrap_or_default()
}
