//! An API server in memory, with as much of Kubernetes' behaviour as the state machine depends on.

use std::sync::Arc;

use indexmap::IndexMap;
use jiff::Timestamp;
use serde_json::Value;

use crate::api::keys;
use crate::api::object::{field, is_being_deleted, items, label, remove, stamp, text, uid, version};
use crate::reconcile::{Action, Change, Key, Observed, Resource};

/// Objects with versions, generations and finalizers, and a clock. A clone shares the objects, and so
/// serves as a cache that has stopped following.
#[derive(Clone, Debug, Default)]
pub struct Store {
    /// The time.
    pub now: Timestamp,
    /// The objects. Change them through the methods, which keep their versions.
    pub objects: IndexMap<Key, Arc<Value>>,
    revision: u64,
}

impl Store {
    /// How many changes there have been.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Stores a new object as it is, status included, and fills in what an API server would.
    pub fn create(&mut self, key: Key, mut object: Value) {
        // Spread out, since Restores are named after the start of a UID.
        let new_uid =
            format!("{:08x}-{}", (self.revision as u32 + 1).wrapping_mul(0x9e37_79b1), self.revision);
        let metadata = field(&mut object, &["metadata"]);
        *field(metadata, &["name"]) = key.name.as_str().into();
        if !key.namespace.is_empty() {
            metadata["namespace"] = key.namespace.as_str().into();
        }
        let defaults = [
            ("uid", new_uid.into()),
            ("generation", 1.into()),
            ("creationTimestamp", Value::from(stamp(self.now))),
        ];
        for (name, default) in defaults {
            if metadata[name].is_null() {
                metadata[name] = default;
            }
        }
        for (name, default) in [("apiVersion", key.resource.api_version()), ("kind", key.resource.kind())] {
            if object[name].is_null() {
                object[name] = default.into();
            }
        }
        self.put(key, object);
    }

    /// Edits an object, if it exists. An edit that changes nothing leaves its version.
    pub fn update(&mut self, key: &Key, edit: &mut dyn FnMut(&mut Value)) {
        let Some(old) = self.get(key) else { return };
        let mut new = Value::clone(&old);
        edit(&mut new);
        if new == *old {
            return;
        }
        if new["spec"] != old["spec"] {
            let generation = old["metadata"]["generation"].as_i64().unwrap_or(0);
            *field(&mut new, &["metadata", "generation"]) = generation.saturating_add(1).into();
        }
        self.put(key.clone(), new);
    }

    /// Applies a JSON merge patch to an object, if it exists.
    pub fn patch(&mut self, key: &Key, patch: &Value) {
        self.update(key, &mut |object| merge(object, patch));
    }

    /// Deletes an object, which stays for as long as it has finalizers.
    pub fn delete(&mut self, key: &Key) {
        let now = stamp(self.now);
        self.update(key, &mut |object| {
            if !is_being_deleted(object) {
                *field(object, &["metadata", "deletionTimestamp"]) = now.as_str().into();
            }
        });
    }

    /// Carries an action out, and says whether it succeeded. The fence always holds.
    pub fn perform(&mut self, action: &Action) -> bool {
        let write = match action {
            Action::ProbeFence { .. } => return true,
            Action::Confirm { key, version: seen } => {
                return self.objects.get(key).map(|object| version(object)) == seen.as_deref();
            }
            Action::Write(write) => write,
        };
        let key = &write.key;
        match (&write.change, self.get(key)) {
            (Change::Create(object), None) => self.create(key.clone(), object.clone()),
            (Change::Patch(body) | Change::PatchStatus(body), Some(old)) if is_current(body, &old) => {
                self.patch(key, body)
            }
            (Change::Replace(body), Some(old)) if is_current(body, &old) => {
                self.update(key, &mut |object| object.clone_from(body));
            }
            (Change::Delete { uid: seen_uid, version: seen }, Some(old))
                if uid(&old) == seen_uid && version(&old) == seen =>
            {
                self.delete(key);
            }
            _ => return false,
        }
        true
    }

    /// The objects of one kind in a namespace, by name.
    pub fn list(&self, resource: Resource, namespace: &str) -> std::vec::IntoIter<(&Key, &Arc<Value>)> {
        let is_listed = |(key, _): &(&Key, _)| key.resource == resource && key.namespace == namespace;
        let mut objects: Vec<_> = self.objects.iter().filter(is_listed).collect();
        objects.sort_by_cached_key(|(key, _)| key.name.clone());
        objects.into_iter()
    }

    fn put(&mut self, key: Key, mut object: Value) {
        self.revision += 1;
        if is_being_deleted(&object) && items(&object["metadata"]["finalizers"]).is_empty() {
            self.objects.swap_remove(&key);
        } else {
            *field(&mut object, &["metadata", "resourceVersion"]) = self.revision.to_string().into();
            self.objects.insert(key, Arc::new(object));
        }
    }
}

impl Observed for Store {
    fn get(&self, key: &Key) -> Option<Arc<Value>> {
        self.objects.get(key).cloned()
    }

    fn of_cluster(&self, resource: Resource, namespace: &str, cluster: &str) -> Vec<Arc<Value>> {
        let objects = self.list(resource, namespace).map(|(_, object)| object);
        objects.filter(|object| label(object, keys::INSTANCE) == cluster).cloned().collect()
    }

    fn clusters_holding(&self, namespace: &str, _request: &str) -> Vec<Arc<Value>> {
        self.list(Resource::Cluster, namespace).map(|(_, cluster)| cluster.clone()).collect()
    }
}

/// As in Kubernetes, a body without a version is unconditional.
fn is_current(body: &Value, object: &Value) -> bool {
    ["", version(object)].contains(&text(&body["metadata"]["resourceVersion"]))
}

fn merge(object: &mut Value, patch: &Value) {
    let Value::Object(changes) = patch else { return object.clone_from(patch) };
    if !object.is_object() {
        *object = Value::Object(serde_json::Map::new());
    }
    for (key, change) in changes {
        if change.is_null() {
            remove(object, key);
        } else {
            merge(&mut object[key], change);
        }
    }
}
