//! What each field of a Cluster bears on, and which fields differ between two versions.

use indexmap::IndexSet;
use serde_json::Value;

use crate::api::{Cluster, Component, Quantity, annotation, items, keys, text};

/// What a field bears on.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum Bearing {
    /// Nothing that runs.
    Nothing,
    /// Which pods there are.
    Counts,
    Claims,
    /// What a pod looks like. `effect::causes` works out whether it differs, and what that takes.
    Pods,
    /// The same, and any difference takes a new pod.
    PodSpec,
    /// Something that podplan does not follow.
    Unknown,
}

use Bearing::{Claims, Counts, Nothing, PodSpec, Pods, Unknown};

type Table = &'static [(Bearing, &'static [&'static str])];

const CLUSTER: Table = &[
    (Nothing, &["terminationPolicy", "backup", "services", "monitor"]),
    (Counts, &["componentSpecs", "shardings", "shardingSpecs"]),
    (Pods, &["schedulingPolicy", "affinity", "tolerations"]),
    (PodSpec, &["runtimeClassName"]),
    // From 1.0 the API server refuses a change of the first three. The last six make up a component where none is given.
    (Unknown, &["clusterDef", "topology", "restore", "clusterDefinitionRef", "clusterVersionRef"]),
    (Unknown, &["replicas", "resources", "storage", "network", "tenancy", "availabilityPolicy"]),
];
const COMPONENT: Table = &[
    (
        Nothing,
        &[
            "name",
            "services",
            "systemAccounts",
            "persistentVolumeClaimRetentionPolicy",
            "enabledLogs",
            "noCreatePDB",
        ],
    ),
    (
        Nothing,
        &[
            "podUpdatePolicy",
            "podUpgradePolicy",
            "instanceUpdateStrategy",
            "parallelPodManagementConcurrency",
        ],
    ),
    (Nothing, &["updateStrategy", "switchPolicy"]),
    (Counts, &["replicas", "instances", "offlineInstances", "stop", "ordinals", "flatInstanceOrdinal"]),
    (Claims, &["volumeClaimTemplates"]),
    (
        Pods,
        &["componentDef", "serviceVersion", "env", "resources", "labels", "annotations", "schedulingPolicy"],
    ),
    (Pods, &["affinity", "tolerations", "configs", "issuer", "disableExporter", "monitor", "serviceRefs"]),
    (PodSpec, &["volumes", "tls", "serviceAccountName", "network", "userResourceRefs"]),
    (Unknown, &["enableInstanceAPI", "componentDefRef", "classDefRef", "rsmTransformPolicy", "nodes"]),
];
const TEMPLATE: Table = &[
    (Counts, &["name", "replicas", "ordinals"]),
    (Claims, &["volumeClaimTemplates"]),
    (
        Pods,
        &[
            "compDef",
            "serviceVersion",
            "image",
            "canary",
            "env",
            "resources",
            "labels",
            "annotations",
            "schedulingPolicy",
        ],
    ),
    (Pods, &["tolerations"]),
    (PodSpec, &["volumes", "volumeMounts", "nodeName", "nodeSelector"]),
];
const SHARDING: Table =
    &[(Nothing, &["name", "shardingDef"]), (Counts, &["shards", "offline", "template", "shardTemplates"])];
const SHARD_TEMPLATE: Table = &[
    (Nothing, &["shardingDef"]),
    (Counts, &["name", "shards", "shardIDs", "replicas", "instances", "ordinals", "flatInstanceOrdinal"]),
    (Claims, &["volumeClaimTemplates"]),
    (Pods, &["compDef", "serviceVersion", "env", "resources", "labels", "annotations", "schedulingPolicy"]),
];

/// The table of the mapping or list items under that key.
fn table_under(key: &str) -> Option<Table> {
    Some(match key {
        "spec" => CLUSTER,
        "componentSpecs" | "template" => COMPONENT,
        "instances" => TEMPLATE,
        "shardings" | "shardingSpecs" => SHARDING,
        "shardTemplates" => SHARD_TEMPLATE,
        _ => return None,
    })
}

fn bearing(table: Table, field: &str) -> Option<Bearing> {
    table.iter().find(|(_, fields)| fields.contains(&field)).map(|(bearing, _)| *bearing)
}

/// Whether a field under `parent` has an effect stated; `None` if the parent is judged as a whole.
pub fn has_stated_effect(parent: &str, field: &str) -> Option<bool> {
    Some(bearing(table_under(parent)?, field).is_some())
}

/// The fields under `parent` of which any difference takes a new pod.
pub(super) fn pod_spec_fields(parent: &str) -> impl Iterator<Item = &'static str> {
    let rows = table_under(parent).unwrap_or_default().iter();
    rows.filter(|(bearing, _)| *bearing == PodSpec).flat_map(|(_, fields)| fields.iter().copied())
}

/// A field that differs between two versions of a Cluster.
pub(super) struct Difference {
    /// In the later version, or for a removed item in the earlier.
    pub path: String,
    pub field: String,
    /// The component or sharding that it is in.
    pub component: Option<String>,
    pub bearing: Bearing,
    pub is_removed_item: bool,
}

/// Every field that differs. Items of the lists that have tables are matched by name.
pub(super) fn differences([before, after]: [&Value; 2], [had, has]: [&Cluster; 2]) -> Vec<Difference> {
    let mut found = Vec::new();
    compare(CLUSTER, [&before["spec"], &after["spec"]], "spec", None, &mut found);
    for component in has.components() {
        let name = Some(component.name.as_str());
        match counterpart(had, component) {
            Some(earlier) => {
                let table = if component.sharding.is_some() { SHARDING } else { COMPONENT };
                compare(
                    table,
                    [earlier.written(before), component.written(after)],
                    &component.path,
                    name,
                    &mut found,
                );
            }
            None => found.push(item(component.path.clone(), name, false)),
        }
    }
    let removed = had.components().iter().filter(|component| counterpart(has, component).is_none());
    found.extend(removed.map(|component| item(component.path.clone(), Some(&component.name), true)));
    if annotation(before, keys::HOST_NETWORK) != annotation(after, keys::HOST_NETWORK) {
        // KubeBlocks may not look at it until the spec next changes.
        let bearing = if found.is_empty() { Unknown } else { Pods };
        found.push(Difference {
            field: keys::HOST_NETWORK.into(),
            bearing,
            ..item("metadata.annotations".into(), None, false)
        });
    }
    found
}

/// The other version's component or sharding of the same name and sort.
pub(super) fn counterpart<'c>(cluster: &'c Cluster, component: &Component) -> Option<&'c Component> {
    cluster
        .component(&component.name)
        .filter(|other| other.sharding.is_some() == component.sharding.is_some())
}

fn item(path: String, component: Option<&str>, is_removed_item: bool) -> Difference {
    Difference {
        path,
        field: String::new(),
        component: component.map(str::to_owned),
        bearing: Counts,
        is_removed_item,
    }
}

fn compare(
    table: Table,
    [before, after]: [&Value; 2],
    path: &str,
    component: Option<&str>,
    found: &mut Vec<Difference>,
) {
    for field in keys_of([after, before]) {
        let values @ [had, has] = [&before[field], &after[field]];
        if is_same(field, had, has) {
            continue;
        }
        let path = format!("{path}.{field}");
        let is_named = |list: &Value| items(list).iter().all(|item| item["name"].is_string());
        match table_under(field) {
            Some(_) if component.is_none() && field != "spec" => {}
            Some(inner) if had.is_object() || has.is_object() => {
                compare(inner, values, &path, component, found)
            }
            Some(inner) if is_named(had) && is_named(has) => {
                compare_items(inner, values, &path, component, found)
            }
            _ => found.push(Difference {
                path,
                field: field.to_owned(),
                component: component.map(str::to_owned),
                bearing: bearing(table, field).unwrap_or(Unknown),
                is_removed_item: false,
            }),
        }
    }
}

fn compare_items(
    table: Table,
    lists: [&Value; 2],
    path: &str,
    component: Option<&str>,
    found: &mut Vec<Difference>,
) {
    let [before, after] = lists.map(items);
    let [had, has] =
        [before, after].map(|list| list.iter().map(|item| text(&item["name"])).collect::<IndexSet<_>>());
    for (index, later) in after.iter().enumerate() {
        let path = format!("{path}[{index}]");
        match had.get_index_of(text(&later["name"])) {
            Some(place) => compare(table, [&before[place], later], &path, component, found),
            None => found.push(item(path, component, false)),
        }
    }
    let removed = before.iter().enumerate().filter(|(_, earlier)| !has.contains(text(&earlier["name"])));
    found.extend(removed.map(|(index, _)| item(format!("{path}[{index}]"), component, true)));
}

/// The keys that either mapping has.
pub(super) fn keys_of(values: [&Value; 2]) -> IndexSet<&str> {
    values
        .into_iter()
        .filter_map(Value::as_object)
        .flat_map(|fields| fields.keys())
        .map(String::as_str)
        .collect()
}

/// Whether two values of a field mean the same to KubeBlocks: an empty value is an absent one, and
/// quantities count by their amount.
pub(crate) fn is_same(field: &str, one: &Value, other: &Value) -> bool {
    is_same_within(false, field, one, other)
}

/// Whether a stored value has all of a written one. The API server adds defaults, and respells quantities.
pub(super) fn holds(stored: &Value, written: &Value) -> bool {
    match written {
        Value::Object(fields) => fields.iter().all(|(key, field)| holds(&stored[key], field)),
        Value::Array(list) => {
            list.len() == items(stored).len()
                && list.iter().zip(items(stored)).all(|(item, kept)| holds(kept, item))
        }
        _ => is_same_within(true, "", stored, written),
    }
}

fn is_same_within(is_quantity: bool, field: &str, one: &Value, other: &Value) -> bool {
    let is_quantity = is_quantity || matches!(field, "requests" | "limits" | "sizeLimit" | "storage");
    match (one, other) {
        (Value::Object(_), Value::Object(_) | Value::Null) | (Value::Null, Value::Object(_)) => {
            keys_of([one, other])
                .into_iter()
                .all(|key| is_same_within(is_quantity, key, &one[key], &other[key]))
        }
        (Value::Array(_), Value::Array(_) | Value::Null) | (Value::Null, Value::Array(_)) => {
            let [one, other] = [one, other].map(items);
            one.len() == other.len() && one.iter().zip(other).all(|(one, other)| is_same("", one, other))
        }
        (Value::Null, value) | (value, Value::Null) => {
            value.is_null()
                || *value == false
                || *value == ""
                || (is_quantity && Quantity::read(value).is_some_and(Quantity::is_zero))
        }
        _ => {
            one == other
                || (is_quantity
                    && Quantity::read(one).is_some()
                    && Quantity::read(one) == Quantity::read(other))
        }
    }
}
