use serde_json::Value;

use super::Field;
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic};

/// The kinds of object that podplan reads.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
#[allow(missing_docs, reason = "each is named as in Kubernetes")]
#[non_exhaustive]
pub enum Kind {
    Cluster,
    OpsRequest,
    ComponentDefinition,
    ShardingDefinition,
    InstanceSet,
    Component,
    Pod,
    PersistentVolumeClaim,
    Backup,
    ClusterDefinition,
    ComponentVersion,
    StorageClass,
    PersistentVolume,
}

impl Kind {
    /// Every kind.
    pub const ALL: &[Kind] = &[
        Kind::Cluster,
        Kind::OpsRequest,
        Kind::ComponentDefinition,
        Kind::ShardingDefinition,
        Kind::InstanceSet,
        Kind::Component,
        Kind::Pod,
        Kind::PersistentVolumeClaim,
        Kind::Backup,
        Kind::ClusterDefinition,
        Kind::ComponentVersion,
        Kind::StorageClass,
        Kind::PersistentVolume,
    ];

    /// The kind of an object. Other projects' Clusters and Backups have none.
    pub fn of(object: &Value) -> Option<Kind> {
        Self::named(object.get("apiVersion")?.as_str()?, object.get("kind")?.as_str()?)
    }

    pub(crate) fn named(api_version: &str, name: &str) -> Option<Kind> {
        let kind = *Self::ALL.iter().find(|kind| kind.as_str() == name)?;
        let is_ours = match kind {
            Kind::Pod | Kind::PersistentVolumeClaim | Kind::PersistentVolume => api_version == "v1",
            Kind::StorageClass => api_version == "storage.k8s.io/v1",
            _ => api_version.split('/').next().is_some_and(|group| group.ends_with(".kubeblocks.io")),
        };
        is_ours.then_some(kind)
    }

    /// Whether objects of this kind are in no namespace.
    pub fn is_cluster_wide(self) -> bool {
        use Kind::{ClusterDefinition, ComponentDefinition, ComponentVersion, ShardingDefinition};
        matches!(self, ComponentDefinition | ShardingDefinition | ClusterDefinition | ComponentVersion)
            || matches!(self, Kind::StorageClass | Kind::PersistentVolume)
    }

    /// The value of the object's `kind`.
    pub fn as_str(self) -> &'static str {
        match self {
            Kind::Cluster => "Cluster",
            Kind::OpsRequest => "OpsRequest",
            Kind::ComponentDefinition => "ComponentDefinition",
            Kind::ShardingDefinition => "ShardingDefinition",
            Kind::InstanceSet => "InstanceSet",
            Kind::Component => "Component",
            Kind::Pod => "Pod",
            Kind::PersistentVolumeClaim => "PersistentVolumeClaim",
            Kind::Backup => "Backup",
            Kind::ClusterDefinition => "ClusterDefinition",
            Kind::ComponentVersion => "ComponentVersion",
            Kind::StorageClass => "StorageClass",
            Kind::PersistentVolume => "PersistentVolume",
        }
    }
}

/// Which object this is.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
#[non_exhaustive]
pub struct Meta {
    /// Its name, or its `generateName` if it has none yet.
    pub name: String,
    /// Its namespace. A missing one matches any.
    pub namespace: Option<String>,
    /// Its index among the input's documents.
    pub document: Option<usize>,
}

impl Meta {
    /// `NAMESPACE/NAME`, or the name alone.
    pub(crate) fn title(&self) -> String {
        self.namespace.as_deref().map_or(self.name.clone(), |namespace| [namespace, "/", &self.name].concat())
    }

    pub(crate) fn can_be_in(&self, namespace: Option<&str>) -> bool {
        super::can_share_namespace(self.namespace.as_deref(), namespace)
    }

    pub(super) fn read(object: &Field, document: Option<usize>) -> Self {
        let metadata = object.get("metadata");
        Self {
            name: metadata.either("name", "generateName").name().unwrap_or_default().to_owned(),
            namespace: metadata.get("namespace").name().map(str::to_owned),
            document,
        }
    }
}

pub(super) const LEGACY_API: &str = "apps.kubeblocks.io/v1alpha1";

/// Whether the object is of the API that KubeBlocks 0.7 to 0.9 serve.
pub(crate) fn is_legacy(object: &Value) -> bool {
    object["apiVersion"] == LEGACY_API
}

/// The fault of a Cluster or request whose `apiVersion` no release serves.
pub(crate) fn unserved_version(object: &Value, kind: Kind) -> Option<Diagnostic> {
    let current =
        if kind == Kind::Cluster { "apps.kubeblocks.io/v1" } else { "operations.kubeblocks.io/v1alpha1" };
    let written = object["apiVersion"].as_str().filter(|written| ![current, LEGACY_API].contains(written))?;
    let message = format!("no release of KubeBlocks serves this kind as {}", quoted(written));
    let help = format!("Use `{current}`, or `{LEGACY_API}` up to KubeBlocks 0.9.");
    Some(Diagnostic::new(Code::INVALID_VALUE, message, help))
}

/// Whether the object came from an API server. Manifests that Go writes have a `status` of zero values.
pub(crate) fn is_stored(object: &Value) -> bool {
    has_content(&object["status"]) || has_content(&object["metadata"]["resourceVersion"])
}

fn has_content(value: &Value) -> bool {
    match value {
        Value::Object(fields) => fields.values().any(has_content),
        Value::Array(items) => !items.is_empty(),
        Value::String(text) => !text.is_empty(),
        other => !other.is_null() && *other != 0 && *other != false,
    }
}

pub(crate) fn label<'v>(object: &'v Value, key: &str) -> Option<&'v str> {
    object["metadata"]["labels"][key].as_str().filter(|value| !value.is_empty())
}

pub(crate) fn annotation<'v>(object: &'v Value, key: &str) -> Option<&'v str> {
    object["metadata"]["annotations"][key].as_str()
}

/// The JSON in an annotation or a condition's message. Parsed, it can take seventy times its length, and
/// no object that an API server stores is as long as the limit.
pub(crate) fn embedded_json(text: &str) -> Option<Value> {
    const MOST_BYTES: usize = 2 << 20;
    (text.len() <= MOST_BYTES).then(|| text.parse().ok())?
}

pub(crate) fn is_being_deleted(object: &Value) -> bool {
    !object["metadata"]["deletionTimestamp"].is_null()
}

/// Whether its status shows that its controller has yet to apply its spec.
pub(crate) fn is_behind(object: &Value) -> bool {
    let applied = object["status"]["observedGeneration"].as_i64();
    applied.is_some() && applied < object["metadata"]["generation"].as_i64()
}

/// The items of a list that a controller wrote, where anything else counts as empty.
pub(crate) fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// A string, where anything else counts as empty.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// An object's `metadata.name`, or the empty string.
pub fn name_of(object: &Value) -> &str {
    text(&object["metadata"]["name"])
}

/// The Cluster that a request names, in any release's spelling.
pub fn cluster_of(request: &Value) -> &str {
    let spec = &request["spec"];
    spec["clusterName"].as_str().filter(|name| !name.is_empty()).unwrap_or(text(&spec["clusterRef"]))
}

/// Whether an object could have this name. It becomes part of a URL, so nothing else may be sent.
pub fn is_valid_name(name: &str) -> bool {
    name.len() <= 253 && name.split('.').all(super::is_label)
}

pub(crate) fn namespace_of(object: &Value) -> Option<&str> {
    object["metadata"]["namespace"].as_str().filter(|namespace| !namespace.is_empty())
}
