//! What the state machine may look at.

use std::fmt;
use std::sync::Arc;

use serde_json::Value;

use crate::api::Kind;

/// A kind of object that the state machine reads or writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs, reason = "each variant is the name of the kind")]
pub enum Resource {
    OpsRequest,
    Cluster,
    Component,
    ComponentDefinition,
    ShardingDefinition,
    InstanceSet,
    Pod,
    Backup,
    Restore,
    ConfigMap,
}

impl Resource {
    /// Every kind.
    pub const ALL: &[Self] = &[
        Self::OpsRequest,
        Self::Cluster,
        Self::Component,
        Self::ComponentDefinition,
        Self::ShardingDefinition,
        Self::InstanceSet,
        Self::Pod,
        Self::Backup,
        Self::Restore,
        Self::ConfigMap,
    ];

    /// The `kind` of such an object.
    pub fn kind(self) -> &'static str {
        match self {
            Self::OpsRequest => "OpsRequest",
            Self::Cluster => "Cluster",
            Self::Component => "Component",
            Self::ComponentDefinition => "ComponentDefinition",
            Self::ShardingDefinition => "ShardingDefinition",
            Self::InstanceSet => "InstanceSet",
            Self::Pod => "Pod",
            Self::Backup => "Backup",
            Self::Restore => "Restore",
            Self::ConfigMap => "ConfigMap",
        }
    }

    /// The `apiVersion` in which the controller reads and writes it.
    pub fn api_version(self) -> &'static str {
        match self {
            Self::OpsRequest => "operations.kubeblocks.io/v1alpha1",
            Self::Cluster | Self::Component | Self::ComponentDefinition | Self::ShardingDefinition => {
                "apps.kubeblocks.io/v1"
            }
            Self::InstanceSet => "workloads.kubeblocks.io/v1",
            Self::Backup | Self::Restore => "dataprotection.kubeblocks.io/v1alpha1",
            Self::Pod | Self::ConfigMap => "v1",
        }
    }

    /// Whether objects of this kind live in a namespace.
    pub fn is_namespaced(self) -> bool {
        !matches!(self, Self::ComponentDefinition | Self::ShardingDefinition)
    }
}

/// Names one object.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key {
    /// Its kind.
    pub resource: Resource,
    /// Its namespace; empty for a kind that has none.
    pub namespace: String,
    /// Its name.
    pub name: String,
}

impl Key {
    /// The key of an object. The namespace is dropped for a kind that has none.
    pub fn new(resource: Resource, namespace: &str, name: &str) -> Self {
        let namespace = if resource.is_namespaced() { namespace } else { "" };
        Self { resource, namespace: namespace.to_owned(), name: name.to_owned() }
    }

    /// The key of an OpsRequest.
    pub fn request(namespace: &str, name: &str) -> Self {
        Self::new(Resource::OpsRequest, namespace, name)
    }
}

impl fmt::Display for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separator = if self.namespace.is_empty() { "" } else { "/" };
        write!(formatter, "{} {}{separator}{}", self.resource.kind(), self.namespace, self.name)
    }
}

/// A view of the API server, usually a set of caches.
///
/// Any answer may be out of date: the state machine guards whatever matters with a `resourceVersion`
/// or an [`Action::Confirm`](super::Action::Confirm). Objects carry `apiVersion` and `kind`.
pub trait Observed {
    /// One object.
    ///
    /// ConfigMaps, Backups and definitions need no cache. Their absence is confirmed before it counts,
    /// so it is enough to answer with what a confirmation last found.
    fn get(&self, key: &Key) -> Option<Arc<Value>>;

    /// The Components, InstanceSets, Pods or Restores whose `app.kubernetes.io/instance` label is
    /// `cluster`, in any order. Pods are asked for only while a component has no InstanceSet.
    fn of_cluster(&self, resource: Resource, namespace: &str, cluster: &str) -> Vec<Arc<Value>>;

    /// Every object of a cluster-wide kind, such as ClusterDefinition. Asked for only while a topology has
    /// yet to give a component its definition; without them, that component's limits and roles are unchecked.
    fn definitions(&self, _kind: Kind) -> Vec<Arc<Value>> {
        Vec::new()
    }

    /// Every Cluster in a namespace for which [`requests_of`](super::requests_of) lists `request`.
    /// Others may be included. Asked for only when the request is gone.
    fn clusters_holding(&self, namespace: &str, request: &str) -> Vec<Arc<Value>>;
}
