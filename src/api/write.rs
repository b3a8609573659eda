//! Changes to a Cluster object that leave every other field as it is.

use serde_json::{Map, Value, json};

use super::meta::items;
use super::{OpsRequest, Shape, Template};

const LISTS: [(&str, bool); 3] = [("componentSpecs", false), ("shardings", true), ("shardingSpecs", true)];
const SHAPE_FIELDS: [&str; 3] = ["replicas", "instances", "offlineInstances"];

/// The JSON pointer of a component or sharding, and whether it is a sharding.
fn locate(cluster: &Value, name: &str) -> Option<(String, bool)> {
    LISTS.into_iter().find_map(|(list, is_sharding)| {
        let index = items(&cluster["spec"][list]).iter().position(|item| item["name"] == name)?;
        Some((format!("/spec/{list}/{index}"), is_sharding))
    })
}

fn spec_pointer(cluster: &Value, name: &str) -> Option<String> {
    locate(cluster, name).map(|(pointer, is_sharding)| pointer + if is_sharding { "/template" } else { "" })
}

/// The spec of a component, or the template of a sharding.
pub fn component_spec<'c>(cluster: &'c Value, name: &str) -> Option<&'c Value> {
    cluster.pointer(&spec_pointer(cluster, name)?)
}

pub(crate) fn component_spec_mut<'c>(
    cluster: &'c mut Value,
    name: &str,
) -> Option<&'c mut Map<String, Value>> {
    let pointer = spec_pointer(cluster, name)?;
    cluster.pointer_mut(&pointer)?.as_object_mut()
}

/// Sets a sharding's shard count. Returns whether the Cluster has that sharding.
pub fn write_shards(cluster: &mut Value, name: &str, shards: i64) -> bool {
    let Some((pointer, true)) = locate(cluster, name) else { return false };
    let sharding = cluster.pointer_mut(&pointer).and_then(Value::as_object_mut);
    sharding.map(|sharding| sharding.insert("shards".into(), shards.into())).is_some()
}

/// Sets a component's replicas, templates and offline names. A template that the Cluster lacks is
/// copied from `request`, which may be null. Returns whether the Cluster has that component.
pub fn write_shape(cluster: &mut Value, name: &str, shape: &Shape, request: &Value) -> bool {
    let Some(spec) = component_spec_mut(cluster, name) else { return false };
    let entries = items(&request["spec"]["horizontalScaling"]);
    let entry = entries.iter().find(|entry| entry["componentName"] == name || entry["name"] == name);
    let entry = entry.unwrap_or(&Value::Null);
    let existing = spec.get("instances").unwrap_or(&Value::Null);
    let written = [existing, &entry["scaleOut"]["newInstances"], &entry["instances"]["add"]];
    let write_template = |template: &Template| {
        let found = written.iter().flat_map(|list| items(list)).find(|other| other["name"] == *template.name);
        let mut fields = found.and_then(Value::as_object).cloned().unwrap_or_default();
        fields.insert("name".into(), json!(template.name));
        fields.shift_remove("replicasToAdd");
        if fields.contains_key("replicas") || template.replicas != 1 {
            fields.insert("replicas".into(), template.replicas.into());
        }
        Value::Object(fields)
    };
    let templates: Vec<Value> = shape.templates.iter().map(write_template).collect();
    let has_pod_names = items(existing).iter().any(Value::is_string);
    spec.insert("replicas".into(), shape.replicas.into());
    if !has_pod_names {
        set_list(spec, "instances", templates);
    }
    set_list(spec, "offlineInstances", shape.offline.iter().map(|name| json!(name)).collect());
    true
}

fn set_list(spec: &mut Map<String, Value>, key: &str, list: Vec<Value>) {
    if !list.is_empty() {
        spec.insert(key.into(), list.into());
    } else if spec.get(key).is_some_and(|old| !items(old).is_empty()) {
        spec.shift_remove(key);
    }
}

/// The value of `status.lastConfiguration.components` for a request that starts on this Cluster.
pub fn take_snapshot(cluster: &Value, request: &OpsRequest) -> Value {
    let mut components = Map::new();
    for entry in &request.entries {
        let Some((pointer, _)) = locate(cluster, &entry.component) else { continue };
        let mut recorded = Map::new();
        if entry.shards.is_some() {
            let shards = cluster.pointer(&pointer).and_then(|sharding| sharding["shards"].as_i64());
            recorded.insert("shards".into(), shards.unwrap_or(0).into());
        } else if let Some(spec) = component_spec(cluster, &entry.component) {
            recorded.insert("replicas".into(), spec["replicas"].as_i64().unwrap_or(1).into());
            for key in &SHAPE_FIELDS[1..] {
                set_list(&mut recorded, key, items(&spec[key]).to_vec());
            }
        }
        components.insert(entry.component.clone(), recorded.into());
    }
    components.into()
}

/// Puts one component's recorded replicas, templates and offline names back. Returns whether the
/// Cluster has that component and the record has replicas.
pub fn restore_snapshot(cluster: &mut Value, name: &str, recorded: &Value) -> bool {
    let Some(spec) = component_spec_mut(cluster, name).filter(|_| recorded["replicas"].is_number()) else {
        return false;
    };
    spec.insert("replicas".into(), recorded["replicas"].clone());
    for key in &SHAPE_FIELDS[1..] {
        set_list(spec, key, items(&recorded[key]).to_vec());
    }
    true
}

/// The field at a path such as `spec.shardings[0].offline`.
pub(crate) fn field_at<'v>(object: &'v mut Value, path: &str) -> Option<&'v mut Value> {
    object.pointer_mut(&format!("/{}", path.replace(']', "").replace(['.', '['], "/")))
}

/// Sets the field at such a path, if its parent is there.
pub(crate) fn write_field(object: &mut Value, path: &str, value: Value) {
    let Some((parent, key)) = path.rsplit_once('.') else { return };
    if let Some(fields) = field_at(object, parent).and_then(Value::as_object_mut) {
        fields.insert(key.to_owned(), value);
    }
}
