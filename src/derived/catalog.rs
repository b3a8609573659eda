use indexmap::IndexMap;
use serde_json::Value;

use crate::api::{keys, label, name_of, namespace_of, text};

use crate::input::Input;

type Index<'v> = IndexMap<String, Vec<&'v Value>>;

/// Whole objects of any kind, by name and by the Cluster that they belong to. A missing namespace,
/// on either side, matches any.
#[derive(Default)]
pub(crate) struct Catalog<'v> {
    by_kind: Index<'v>,
    by_name: Index<'v>,
    by_cluster: Index<'v>,
}

impl<'v> Catalog<'v> {
    pub(crate) fn new(input: &'v Input) -> Self {
        let mut catalog = Self::default();
        for object in input.documents().iter().map(|document| &document.value) {
            let api_version = text(&object["apiVersion"]);
            // Other projects have kinds named Cluster and Component too.
            if api_version.contains(".kubeblocks.io/") || matches!(api_version, "v1" | "apps/v1") {
                let kind = text(&object["kind"]);
                catalog.by_kind.entry(kind.to_owned()).or_default().push(object);
                catalog.by_name.entry(key(kind, name_of(object))).or_default().push(object);
                if let Some(cluster) = label(object, keys::INSTANCE) {
                    catalog.by_cluster.entry(key(kind, cluster)).or_default().push(object);
                }
            }
        }
        catalog
    }

    /// The objects of that kind and name, in the order given.
    pub(crate) fn all_named(&self, kind: &str, name: &str, namespace: Option<&str>) -> Vec<&'v Value> {
        find(&self.by_name, kind, name, namespace)
    }

    /// The first object of that kind and name.
    pub(crate) fn named(&self, kind: &str, name: &str, namespace: Option<&str>) -> Option<&'v Value> {
        self.all_named(kind, name, namespace).first().copied()
    }

    /// The names of all objects of a kind.
    pub(crate) fn names(&self, kind: &str) -> Vec<&'v str> {
        self.by_kind.get(kind).into_iter().flatten().map(|object| name_of(object)).collect()
    }

    /// The objects of a kind that carry a Cluster's label.
    pub(crate) fn of_cluster(&self, kind: &str, cluster: &Value) -> Vec<&'v Value> {
        find(&self.by_cluster, kind, name_of(cluster), namespace_of(cluster))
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

fn find<'v>(index: &Index<'v>, kind: &str, name: &str, namespace: Option<&str>) -> Vec<&'v Value> {
    let is_in_namespace =
        |object: &&Value| namespace_of(object).zip(namespace).is_none_or(|(own, wanted)| own == wanted);
    index.get(&key(kind, name)).into_iter().flatten().copied().filter(is_in_namespace).collect()
}
