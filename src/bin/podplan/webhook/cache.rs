//! What the webhook knows of the cluster: one watched store for each kind, indexed by Cluster.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};
use std::time::Duration;

use futures::StreamExt;
use kube::Client;
use kube::runtime::watcher::Event;
use podplan::admission::{Reference, State};
use podplan::api::{Kind, keys};
use podplan::api::{cluster_of, name_of};
use podplan::input::redact_object;
use serde_json::Value;
use tokio::sync::oneshot;
use tracing::warn;

use crate::kubernetes::{self, Object, is_missing_kind, status_code};
use crate::live::Served;
use crate::live::objects::{self, has_ended, typed};

const AFTER_REFUSAL: Duration = Duration::from_secs(10);

/// A namespace and a name.
type Key = (String, String);

/// The objects of one kind, cut down to what a plan reads.
#[derive(Default)]
struct Store {
    /// Each object, and the Cluster that it belongs to.
    objects: HashMap<Key, (Arc<Value>, String)>,
    names_by_cluster: HashMap<Key, BTreeSet<String>>,
    is_complete: bool,
}

impl Store {
    fn put(&mut self, kind: kubernetes::Kind, object: Object) {
        self.remove(&object);
        let (namespace, name) = (object.namespace().to_owned(), object.name().to_owned());
        let Some(value) = object.value.and_then(|value| redact_object(&typed(value, kind))) else { return };
        let cluster = match Kind::of(&value) {
            Some(Kind::OpsRequest) if has_ended(&value) => return,
            Some(Kind::OpsRequest) => cluster_of(&value),
            _ if !kind.namespaced => "",
            _ => value["metadata"]["labels"][keys::INSTANCE].as_str().unwrap_or_default(),
        }
        .to_owned();
        self.names_by_cluster.entry((namespace.clone(), cluster.clone())).or_default().insert(name.clone());
        self.objects.insert((namespace, name), (Arc::new(value), cluster));
    }

    fn remove(&mut self, object: &Object) {
        let key = (object.namespace().to_owned(), object.name().to_owned());
        let Some((_, cluster)) = self.objects.remove(&key) else { return };
        let group = (key.0, cluster);
        if self.names_by_cluster.get_mut(&group).is_some_and(|names| names.remove(&key.1) && names.is_empty())
        {
            self.names_by_cluster.remove(&group);
        }
    }
}

/// A lock that outlives a panic elsewhere, since a store is never left half changed.
#[derive(Default)]
struct Shared(RwLock<Store>);

impl Shared {
    fn read(&self) -> RwLockReadGuard<'_, Store> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn write(&self) -> RwLockWriteGuard<'_, Store> {
        self.0.write().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Every kind that bears on a plan.
pub struct Caches {
    client: Client,
    served: Served,
    /// The one namespace that is watched, if not all.
    namespace: Option<String>,
    stores: BTreeMap<Kind, Arc<Shared>>,
}

impl Caches {
    /// Starts the watches, and returns once each kind is listed or known to be out of reach.
    pub async fn start(client: Client, served: Served, namespace: Option<String>) -> Self {
        let mut stores = BTreeMap::new();
        let mut first_lists = Vec::new();
        for (kind, resource) in Kind::ALL.iter().filter_map(|kind| Some((*kind, served.kind(*kind)?))) {
            let store = Arc::<Shared>::default();
            let (settled, first_list) = oneshot::channel();
            tokio::spawn(keep_current(client.clone(), resource, namespace.clone(), store.clone(), settled));
            stores.insert(kind, store);
            first_lists.push(first_list);
        }
        futures::future::join_all(first_lists).await;
        Self { client, served, namespace, stores }
    }

    /// This view, with the given objects read afresh. One that cannot be read stays as cached.
    pub async fn refreshed(self: Arc<Self>, references: &[Reference]) -> Refreshed {
        let read = async |reference: &Reference| {
            let kind = self.served.kind(reference.kind).filter(|_| self.watches(&reference.namespace))?;
            let object =
                objects::get(&self.client, kind, &reference.namespace, &reference.name).await.ok()?;
            Some((reference.clone(), object.as_ref().and_then(redact_object).map(Arc::new)))
        };
        let mut fresh = futures::future::join_all(references.iter().map(read)).await;
        let fresh = fresh.drain(..).flatten().collect();
        Refreshed { caches: self, fresh }
    }

    fn watches(&self, namespace: &str) -> bool {
        namespace.is_empty() || self.namespace.as_ref().is_none_or(|watched| watched == namespace)
    }
}

async fn keep_current(
    client: Client,
    kind: kubernetes::Kind,
    namespace: Option<String>,
    store: Arc<Shared>,
    settled: oneshot::Sender<()>,
) {
    // Most pods and claims in a cluster have nothing to do with KubeBlocks.
    let labels = kind.group.is_empty().then(|| format!("{}=kubeblocks", keys::MANAGED_BY));
    let watch = || Box::pin(kubernetes::watch(&client, kind, namespace.as_deref(), labels.as_deref()));
    let mut events = watch();
    let (mut settled, mut listing, mut last_problem) = (Some(settled), Store::default(), String::new());
    while let Some(event) = events.next().await {
        match event {
            Ok(Event::Init) => listing = Store::default(),
            Ok(Event::InitApply(object)) => listing.put(kind, object),
            Ok(Event::InitDone) => {
                listing.is_complete = true;
                std::mem::swap(&mut *store.write(), &mut listing);
                listing = Store::default();
                settled.take();
            }
            Ok(Event::Apply(object)) => store.write().put(kind, object),
            Ok(Event::Delete(object)) => store.write().remove(&object),
            Err((verb, error)) => {
                let problem = kind.explain(verb, &error).to_string();
                if problem != last_problem {
                    warn!(kind = kind.kind, "{problem}");
                    last_problem = problem;
                }
                if status_code(&error) == Some(403) || is_missing_kind(&error) {
                    store.write().is_complete = false;
                    settled.take();
                    // Only a new list shows that the store is whole again.
                    tokio::time::sleep(AFTER_REFUSAL).await;
                    events = watch();
                }
            }
        }
    }
}

impl State for Caches {
    fn get(&self, reference: &Reference) -> Option<Arc<Value>> {
        let key = (reference.namespace.clone(), reference.name.clone());
        self.stores.get(&reference.kind)?.read().objects.get(&key).map(|(object, _)| object.clone())
    }

    fn of_cluster(&self, kind: Kind, namespace: &str, cluster: &str) -> Vec<Arc<Value>> {
        let Some(store) = self.stores.get(&kind).map(|store| store.read()) else { return Vec::new() };
        let names =
            store.names_by_cluster.get(&(namespace.to_owned(), cluster.to_owned())).into_iter().flatten();
        let objects = names.filter_map(|name| store.objects.get(&(namespace.to_owned(), name.clone())));
        objects.map(|(object, _)| object.clone()).collect()
    }

    fn is_complete(&self, kind: Kind, namespace: &str) -> bool {
        self.watches(namespace) && self.stores.get(&kind).is_none_or(|store| store.read().is_complete)
    }
}

/// The caches, under a few objects that were just read.
pub struct Refreshed {
    caches: Arc<Caches>,
    fresh: BTreeMap<Reference, Option<Arc<Value>>>,
}

impl State for Refreshed {
    fn get(&self, reference: &Reference) -> Option<Arc<Value>> {
        self.fresh.get(reference).cloned().unwrap_or_else(|| self.caches.get(reference))
    }

    fn of_cluster(&self, kind: Kind, namespace: &str, cluster: &str) -> Vec<Arc<Value>> {
        let mut found = self.caches.of_cluster(kind, namespace, cluster);
        for (reference, object) in self.fresh.iter().filter(|(reference, _)| reference.kind == kind) {
            found.retain(|cached| name_of(cached) != reference.name);
            found.extend(object.clone().filter(|object| cluster_of(object) == cluster));
        }
        found
    }

    fn is_complete(&self, kind: Kind, namespace: &str) -> bool {
        self.caches.is_complete(kind, namespace)
    }
}
