//! The cache as the state machine sees it during one pass.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use podplan::api::Kind;
use podplan::reconcile::{Key, Observed, Resource};
use serde_json::Value;

use super::cache::Cache;

/// Objects of the kinds that are not watched, as last read for one request.
pub type Fetched = BTreeMap<Key, Arc<Value>>;

pub struct PassView<'a> {
    cache: &'a Cache,
    /// Each object is parsed at most once in a pass.
    parsed: RefCell<Fetched>,
}

impl<'a> PassView<'a> {
    pub fn new(cache: &'a Cache, fetched: &Fetched) -> Self {
        Self { cache, parsed: RefCell::new(fetched.clone()) }
    }

    fn all(&self, keys: &[Key]) -> Vec<Arc<Value>> {
        keys.iter().filter_map(|key| self.get(key)).collect()
    }
}

impl Observed for PassView<'_> {
    fn get(&self, key: &Key) -> Option<Arc<Value>> {
        let mut parsed = self.parsed.borrow_mut();
        if !parsed.contains_key(key) {
            parsed.insert(key.clone(), Arc::new(self.cache.get(key)?));
        }
        parsed.get(key).cloned()
    }

    fn of_cluster(&self, resource: Resource, namespace: &str, cluster: &str) -> Vec<Arc<Value>> {
        let stored = self.cache.of_cluster(resource.kind(), namespace, cluster).into_iter();
        stored.filter_map(|stored| self.get(&Key::new(resource, namespace, &stored.name))).collect()
    }

    fn definitions(&self, kind: Kind) -> Vec<Arc<Value>> {
        let stored = self.cache.of_cluster(kind.as_str(), "", "").into_iter();
        stored.filter_map(|stored| stored.value().map(Arc::new)).collect()
    }

    fn clusters_holding(&self, namespace: &str, request: &str) -> Vec<Arc<Value>> {
        self.all(&self.cache.clusters_holding(namespace, request))
    }
}
