use serde_json::Value;

use crate::api::{Index, keys, label, name_of, namespace_of, text};
use crate::input::Input;

/// Whole objects of any kind, by name and by the Cluster that they belong to.
#[derive(Debug, Default)]
pub(crate) struct Catalog<'v> {
    by_kind: Index<&'v Value>,
    by_name: Index<&'v Value>,
    by_cluster: Index<&'v Value>,
}

impl<'v> FromIterator<&'v Value> for Catalog<'v> {
    fn from_iter<I: IntoIterator<Item = &'v Value>>(objects: I) -> Self {
        let mut catalog = Self::default();
        for object in objects {
            let api_version = text(&object["apiVersion"]);
            // Other projects have kinds named Cluster and Component too.
            if api_version.contains(".kubeblocks.io/") || matches!(api_version, "v1" | "apps/v1") {
                let (kind, namespace) = (text(&object["kind"]), namespace_of(object));
                catalog.by_kind.add(kind, None, object);
                catalog.by_name.add(&key(kind, name_of(object)), namespace, object);
                if let Some(cluster) = label(object, keys::INSTANCE) {
                    catalog.by_cluster.add(&key(kind, cluster), namespace, object);
                }
            }
        }
        catalog
    }
}

impl<'v> Catalog<'v> {
    pub(crate) fn new(input: &'v Input) -> Self {
        input.documents().iter().map(|document| &document.value).collect()
    }

    /// The objects of that kind and name, in the order given.
    pub(crate) fn all_named(&self, kind: &str, name: &str, namespace: Option<&str>) -> Vec<&'v Value> {
        self.by_name.find(&key(kind, name), namespace).copied().collect()
    }

    /// The first object of that kind and name.
    pub(crate) fn named(&self, kind: &str, name: &str, namespace: Option<&str>) -> Option<&'v Value> {
        self.by_name.first(&key(kind, name), namespace).copied()
    }

    /// The names of all objects of a kind.
    pub(crate) fn names(&self, kind: &str) -> Vec<&'v str> {
        self.by_kind.find(kind, None).map(|object| name_of(object)).collect()
    }

    /// The objects of a kind that carry a Cluster's label.
    pub(crate) fn of_cluster(&self, kind: &str, cluster: &Value) -> Vec<&'v Value> {
        self.by_cluster.find(&key(kind, name_of(cluster)), namespace_of(cluster)).copied().collect()
    }

    /// The ClusterDefinition that a Cluster of either API version names.
    pub(crate) fn cluster_definition(&self, cluster: &Value) -> Option<&'v Value> {
        let spec = &cluster["spec"];
        let name = spec["clusterDefinitionRef"].as_str().or(spec["clusterDef"].as_str())?;
        self.named("ClusterDefinition", name, None)
    }
}

fn key(kind: &str, name: &str) -> String {
    [kind, "/", name].concat()
}
