//! Progress from objects that a user has supplied, rather than from a controller's caches.

use std::sync::Arc;

use indexmap::IndexMap;
use jiff::Timestamp;
use serde_json::Value;

use super::applied::read_marks;
use super::{DEFAULT_FAILURE_GRACE, Progress, Tracker, Workloads, changes};
use crate::api::object::{label, name, text, uid};
use crate::api::{Cluster, Kind, OpsRequest, keys};

/// InstanceSets, definitions, Components and Pods, indexed once for any number of requests.
/// A missing namespace matches any.
#[derive(Debug, Default)]
pub struct Supplied<'v>(IndexMap<(&'static str, &'v str), Vec<&'v Value>>);

impl<'v> FromIterator<&'v Value> for Supplied<'v> {
    fn from_iter<I: IntoIterator<Item = &'v Value>>(objects: I) -> Self {
        let mut supplied = Self::default();
        for object in objects {
            let key = match Kind::of(object) {
                Some(kind @ (Kind::InstanceSet | Kind::ComponentDefinition)) => (kind.as_str(), name(object)),
                Some(kind @ (Kind::Component | Kind::Pod)) => (kind.as_str(), label(object, keys::INSTANCE)),
                _ => continue,
            };
            supplied.0.entry(key).or_default().push(object);
        }
        supplied
    }
}

impl Supplied<'_> {
    /// The progress of a `Running` or `Cancelling` request on its Cluster.
    ///
    /// A component with neither an InstanceSet nor Pods has no pods, so supply one or the other.
    ///
    /// # Errors
    /// Says why, if the request has no snapshot or a workload's status cannot be read.
    pub fn progress(&self, request: &Value, cluster: &Value, now: Timestamp) -> Result<Progress, String> {
        let read = Cluster::read(cluster, None);
        let marks = read_marks(cluster).unwrap_or_default();
        let mark = marks.iter().find(|mark| mark.uid() == uid(request));
        let tracker = Tracker {
            request,
            cluster_object: cluster,
            cluster: &read,
            mark,
            workloads: &OfCluster { supplied: self, cluster },
            now,
            failure_grace: DEFAULT_FAILURE_GRACE,
        };
        tracker.track(&changes(request, &OpsRequest::read(request, None), &read, mark)?)
    }
}

struct OfCluster<'a> {
    supplied: &'a Supplied<'a>,
    cluster: &'a Value,
}

impl OfCluster<'_> {
    fn find(&self, kind: Kind, key: &str) -> Vec<Arc<Value>> {
        let ours = text(&self.cluster["metadata"]["namespace"]);
        let is_near = |object: &&&Value| {
            ours.is_empty() || ["", ours].contains(&text(&object["metadata"]["namespace"]))
        };
        let found = self.supplied.0.get(&(kind.as_str(), key)).into_iter().flatten();
        found.filter(is_near).map(|object| Arc::new(Value::clone(object))).collect()
    }
}

impl Workloads for OfCluster<'_> {
    fn instance_set(&self, name: &str) -> Option<Arc<Value>> {
        self.find(Kind::InstanceSet, name).into_iter().next()
    }

    fn definition(&self, name: &str) -> Option<Arc<Value>> {
        self.find(Kind::ComponentDefinition, name).into_iter().next()
    }

    fn components(&self) -> Vec<Arc<Value>> {
        self.find(Kind::Component, name(self.cluster))
    }

    fn pods(&self) -> Vec<Arc<Value>> {
        self.find(Kind::Pod, name(self.cluster))
    }
}
