//! A driver of the state machine whose caches lag, and which can be stopped between any two calls.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use podplan::reconcile::{Action, Key, Observed, Resource};
use podplan::simulate::Store;
use serde_json::Value;

/// Every state that the API server has been in, oldest first.
pub type History = Vec<Store>;

#[derive(Default)]
pub struct Controller {
    /// For each kind, the state that its cache has reached.
    pub caches: [usize; Resource::ALL.len()],
    /// For single objects, the state in which a reply showed them.
    pub replies: BTreeMap<Key, usize>,
    /// The request in hand, and what is left of its step.
    pub request: String,
    pub actions: VecDeque<Action>,
}

pub struct View<'a> {
    pub controller: &'a Controller,
    pub history: &'a History,
}

impl View<'_> {
    fn cache(&self, resource: Resource) -> &Store {
        &self.history[self.controller.caches[resource as usize]]
    }
}

impl Observed for View<'_> {
    fn get(&self, key: &Key) -> Option<Arc<Value>> {
        let cached = self.controller.caches[key.resource as usize];
        self.history[self.controller.replies.get(key).map_or(cached, |&replied| replied.max(cached))].get(key)
    }

    fn of_cluster(&self, resource: Resource, namespace: &str, cluster: &str) -> Vec<Arc<Value>> {
        self.cache(resource).of_cluster(resource, namespace, cluster)
    }

    fn clusters_holding(&self, namespace: &str, request: &str) -> Vec<Arc<Value>> {
        self.cache(Resource::Cluster).clusters_holding(namespace, request)
    }
}

pub fn key_of(action: &Action) -> &Key {
    match action {
        Action::Confirm { key, .. } | Action::ProbeFence { key, .. } => key,
        Action::Write(write) => &write.key,
    }
}
