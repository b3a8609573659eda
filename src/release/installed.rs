//! Which release a Kubernetes cluster has, from what can be read there.
//!
//! The operator's Deployment tells best: its image tag, or else its chart's version. Without the right to
//! list Deployments, the fields of the Cluster CRD tell, but not every patch release from the next.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::Release;
use crate::api::{Cluster, items, label, text};
use crate::plan::Feature;

/// A field of a Cluster's spec that first came with a release, the newest first. Releases whose Clusters
/// have the same fields stand behind the last of them.
const V1_FIELDS: &[(&str, Release)] = &[
    ("restore", Release::MAIN),
    ("componentSpecs.flatInstanceOrdinal", Release::V1_1),
    ("componentSpecs.podUpgradePolicy", Release::V1_0),
    ("componentSpecs.instances.volumeClaimTemplates", Release::stable(1, 0, 1)),
    ("shardings", Release::stable(1, 0, 0)),
];
const V1ALPHA1_FIELDS: &[(&str, Release)] = &[
    ("componentSpecs.systemAccounts.passwordConfig.symbolCharacters", Release::V0_9),
    ("componentSpecs.volumeClaimTemplates.labels", Release::stable(0, 9, 4)),
    ("backup.continuousMethod", Release::stable(0, 9, 3)),
    ("componentSpecs.stop", Release::stable(0, 9, 2)),
    ("topology", Release::stable(0, 9, 0)),
    ("componentSpecs.componentDef", Release::V0_8),
    ("clusterDefinitionRef", Release::V0_7),
];

/// Of a document of megabytes, only the names of fields are kept.
#[derive(Deserialize)]
struct Document {
    components: Components,
}

#[derive(Deserialize)]
struct Components {
    schemas: BTreeMap<String, Schema>,
}

#[derive(Deserialize)]
struct Schema {
    #[serde(default)]
    properties: BTreeMap<String, Schema>,
    items: Option<Box<Schema>>,
}

impl Schema {
    fn field(&self, name: &str) -> Option<&Self> {
        self.items.as_deref().unwrap_or(self).properties.get(name)
    }
}

impl Release {
    /// The label that finds the Deployments of KubeBlocks' Helm chart.
    pub const OPERATOR_SELECTOR: &str = "app.kubernetes.io/name=kubeblocks";

    /// Of the installed releases, the one that runs this Cluster.
    pub fn running(cluster: &Cluster, installed: &[Self]) -> Option<Self> {
        installed.iter().copied().filter(|release| release.can_run(cluster)).max()
    }

    /// An operator of the old API runs a Cluster of either version, and a later one only those of the new.
    pub(crate) fn can_run(self, cluster: &Cluster) -> bool {
        self.rules().serves_old_api || !cluster.needs_old_operator
    }

    /// The release that one of those Deployments runs, unless it is stopped or is not the operator.
    pub fn of_operator(deployment: &Value) -> Option<Self> {
        let image = text(&manager(deployment)?["image"]).split('@').next();
        let tag = image.and_then(|image| image.rsplit_once(':')).map(|(_, tag)| tag);
        // The label is the chart's version, which stays when the image is set.
        [tag, label(deployment, "app.kubernetes.io/version")].into_iter().flatten().find_map(Self::parse)
    }

    /// The release whose CRDs are behind an API server's OpenAPI 3 document for one version of
    /// `apps.kubeblocks.io`. `None` if that does not describe a Cluster's fields.
    pub fn of_openapi(document: &str) -> Option<Self> {
        let schemas = serde_json::from_str::<Document>(document).ok()?.components.schemas;
        [("v1", V1_FIELDS), ("v1alpha1", V1ALPHA1_FIELDS)].into_iter().find_map(|(version, fields)| {
            let spec = schemas.get(&format!("io.kubeblocks.apps.{version}.Cluster"))?.field("spec")?;
            let has = |path: &str| path.split('.').try_fold(spec, Schema::field).is_some();
            fields.iter().find(|(path, _)| has(path)).map(|(_, release)| *release)
        })
    }
}

impl Feature {
    /// The settings that are on in every running operator among those Deployments. Each makes a change
    /// milder, so one that an operator lacks must not be counted on.
    pub fn of_operators(deployments: &[Value]) -> Vec<Self> {
        let managers: Vec<_> = deployments.iter().filter_map(manager).collect();
        let is_on = |manager: &Value, name: &str| {
            let variable = items(&manager["env"]).iter().rfind(|variable| variable["name"] == name);
            // What Go parses as true.
            variable.is_some_and(|set| ["1", "t", "T", "true", "True", "TRUE"].contains(&text(&set["value"])))
        };
        [
            (Self::InPlaceResize, "IN_PLACE_POD_VERTICAL_SCALING"),
            (Self::IgnoreResize, "IGNORE_POD_VERTICAL_SCALING"),
        ]
        .into_iter()
        .filter(|(_, name)| !managers.is_empty() && managers.iter().all(|manager| is_on(manager, name)))
        .map(|(feature, _)| feature)
        .collect()
    }
}

/// The operator's container, or null if it has another name. `None` if the Deployment is stopped or is
/// another part of KubeBlocks.
fn manager(deployment: &Value) -> Option<&Value> {
    let part = label(deployment, "app.kubernetes.io/component");
    let containers = items(&deployment["spec"]["template"]["spec"]["containers"]);
    (deployment["spec"]["replicas"] != 0 && part.is_none_or(|part| part == "apps"))
        .then(|| containers.iter().find(|container| container["name"] == "manager").unwrap_or(&Value::Null))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::{Feature, Release};

    #[test]
    fn a_feature_counts_if_every_running_operator_has_it_on() {
        let operator = |value: &str, replicas: i64| {
            let env = json!([{ "name": "IN_PLACE_POD_VERTICAL_SCALING", "value": value }]);
            let pod = json!({ "containers": [{ "name": "manager", "env": env }] });
            json!({ "spec": { "replicas": replicas, "template": { "spec": pod } } })
        };
        let on = || operator("true", 1);
        assert_eq!(Feature::of_operators(&[on(), operator("false", 0)]), [Feature::InPlaceResize]);
        assert_eq!(Feature::of_operators(&[on(), operator("false", 1)]), []);
        assert_eq!(Feature::of_operators(&[]), []);
    }

    #[test]
    fn an_operator_is_known_by_its_image_and_else_by_its_chart() {
        for (image, part, replicas, expected) in [
            ("registry:5000/apecloud/kubeblocks:1.0.1", "apps", 1, Some("1.0.1")),
            ("apecloud/kubeblocks:v1.1.0-beta.3@sha256:0a", "apps", 2, Some("1.1.0-beta.3")),
            ("apecloud/kubeblocks@sha256:0a", "apps", 1, Some("0.9.4")),
            ("registry:5000/kubeblocks:patched", "apps", 1, Some("0.9.4")),
            ("apecloud/kubeblocks:1.0.1", "apps", 0, None),
            ("apecloud/kubeblocks:1.0.1", "dataprotection", 1, None),
        ] {
            let labels = json!({ "app.kubernetes.io/version": "0.9.4", "app.kubernetes.io/component": part });
            let containers =
                json!([{ "name": "proxy", "image": "proxy:0.8.1" }, { "name": "manager", "image": image }]);
            let spec = json!({ "replicas": replicas, "template": { "spec": { "containers": containers } } });
            let found = Release::of_operator(&json!({ "metadata": { "labels": labels }, "spec": spec }));
            assert_eq!(found.map(|release| release.to_string()).as_deref(), expected, "{image}");
        }
    }
}
