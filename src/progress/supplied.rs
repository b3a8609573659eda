//! Progress from objects that a user has supplied, rather than from a controller's caches.

use std::sync::Arc;

use jiff::Timestamp;
use serde_json::Value;

use super::applied::read_marks;
use super::{DEFAULT_FAILURE_GRACE, Progress, Tracker, Workloads, changes};
use crate::api::object::uid;
use crate::api::{Cluster, OpsRequest, namespace_of};
use crate::derived::Catalog;

/// InstanceSets, definitions, Components and Pods, indexed once for any number of requests.
/// A missing namespace matches any.
#[derive(Debug, Default)]
pub struct Supplied<'v>(pub(crate) Catalog<'v>);

impl<'v> FromIterator<&'v Value> for Supplied<'v> {
    fn from_iter<I: IntoIterator<Item = &'v Value>>(objects: I) -> Self {
        Self(objects.into_iter().collect())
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
            workloads: &OfCluster { catalog: &self.0, cluster },
            now,
            failure_grace: DEFAULT_FAILURE_GRACE,
        };
        tracker.track(&changes(request, &OpsRequest::read(request, None), &read, mark)?)
    }
}

struct OfCluster<'a> {
    catalog: &'a Catalog<'a>,
    cluster: &'a Value,
}

fn shared(object: &Value) -> Arc<Value> {
    Arc::new(object.clone())
}

impl Workloads for OfCluster<'_> {
    fn instance_set(&self, name: &str) -> Option<Arc<Value>> {
        self.catalog.named("InstanceSet", name, namespace_of(self.cluster)).map(shared)
    }

    fn definition(&self, name: &str) -> Option<Arc<Value>> {
        self.catalog.named("ComponentDefinition", name, None).map(shared)
    }

    fn components(&self) -> Vec<Arc<Value>> {
        self.catalog.of_cluster("Component", self.cluster).into_iter().map(shared).collect()
    }

    fn pods(&self) -> Vec<Arc<Value>> {
        self.catalog.of_cluster("Pod", self.cluster).into_iter().map(shared).collect()
    }
}
