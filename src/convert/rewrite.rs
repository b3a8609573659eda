//! The edits to one request. Every field that they do not name stays where it is.

use serde_json::{Map, Value};

use crate::api::{Direction, Entry, OpsRequest, Side, Spelling};
use crate::diagnostic::{Code, Diagnostic};

type Fields = Map<String, Value>;

const API_VERSION: &str = "operations.kubeblocks.io/v1alpha1";
/// What an API server wrote about the object of the old group.
const STORED_METADATA: [&str; 5] =
    ["uid", "resourceVersion", "generation", "creationTimestamp", "managedFields"];
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
const FLAT_FIELDS: [&str; 6] = [
    "replicas",
    "replicasToAdd",
    "replicasToDelete",
    "onlineInstancesToOffline",
    "offlineInstancesToOnline",
    "instances",
];
const SCHEDULING_FIELDS: [&str; 3] = ["nodeName", "nodeSelector", "tolerations"];
/// Today's templates cannot hold these, and the API server would drop them in silence.
const LOST_TEMPLATE_FIELDS: [&str; 3] = ["image", "volumes", "volumeMounts"];

/// The request in today's form, given its resolved entries, or the fields that have no such form.
pub(super) fn rewrite(
    original: &Value,
    request: &OpsRequest,
    entries: &[Entry],
) -> Result<Value, Vec<Diagnostic>> {
    let mut object = original.clone();
    let mut faults = Vec::new();
    object["apiVersion"] = API_VERSION.into();
    if let Some(spec) = object["spec"].as_object_mut() {
        rename(spec, "clusterRef", "clusterName");
        rename(spec, "ttlSecondsBeforeAbort", "preConditionDeadlineSeconds");
    }
    for entry in entries {
        let Some(fields) = object["spec"]["horizontalScaling"][entry.index].as_object_mut() else { continue };
        let added = &original["spec"]["horizontalScaling"][entry.index]["instances"]["add"];
        rewrite_entry(fields, entry, added, request.is_legacy);
        let templates =
            fields.get_mut("scaleOut").and_then(|side| side.get_mut("newInstances")?.as_array_mut());
        for (index, template) in templates.into_iter().flatten().enumerate() {
            for key in LOST_TEMPLATE_FIELDS.into_iter().filter(|key| !template[key].is_null()) {
                let path = format!("{}.{key}", entry.new_template_path(index));
                faults.push(lost_field(key).at(request.meta.document, path));
            }
            move_scheduling_fields(template);
        }
    }
    if object != *original {
        forget_storage(&mut object);
    }
    if faults.is_empty() { Ok(object) } else { Err(faults) }
}

fn rewrite_entry(fields: &mut Fields, entry: &Entry, added: &Value, is_legacy: bool) {
    if is_legacy {
        // Lists of 0.8, which are empty here, or the request would have been refused.
        remove(fields, &["nodes", "instances"]);
    }
    if entry.spelling == Spelling::Current {
        return;
    }
    rename(fields, "name", "componentName");
    remove(fields, &FLAT_FIELDS);
    for direction in [Direction::In, Direction::Out] {
        if let Some(side) = entry.side(direction) {
            fields.insert(direction.key().into(), write_side(side, direction, added).into());
        }
    }
}

fn write_side(side: &Side, direction: Direction, added: &Value) -> Fields {
    let mut fields = Fields::new();
    if let Some(changes) = side.changes {
        fields.insert("replicaChanges".into(), changes.into());
    }
    let changes = side.templates.iter().map(|change| {
        Value::from_iter([("name", Value::from(&*change.name)), ("replicaChanges", change.changes.into())])
    });
    let written = added.as_array().into_iter().flatten().filter_map(Value::as_object);
    let new_templates = side.new_templates.iter().zip(written).map(|(template, written)| {
        let mut fields = written.clone();
        rename(&mut fields, "replicasToAdd", "replicas");
        fields.insert("replicas".into(), template.replicas.into());
        fields.into()
    });
    let names = side.names.iter().map(|name| Value::from(&**name));
    let lists: [(&str, Vec<Value>); 3] = [
        ("instances", changes.collect()),
        ("newInstances", new_templates.collect()),
        (direction.names_key(), names.collect()),
    ];
    for (key, list) in lists.into_iter().filter(|(_, list)| !list.is_empty()) {
        fields.insert(key.into(), list.into());
    }
    fields
}

fn move_scheduling_fields(template: &mut Value) {
    let Some(fields) = template.as_object_mut() else { return };
    for key in SCHEDULING_FIELDS {
        let is_free = fields
            .get("schedulingPolicy")
            .is_none_or(|policy| policy.is_null() || (policy.is_object() && policy[key].is_null()));
        if is_free && let Some(value) = fields.shift_remove(key) {
            fields.entry("schedulingPolicy").or_insert(Value::Null)[key] = value;
        }
    }
}

fn lost_field(key: &str) -> Diagnostic {
    let help = match key {
        "image" => "Remove it, and choose the image with `serviceVersion` or `compDef` afterwards.",
        _ => "Remove it, and declare the volume on the component or in its definition.",
    };
    Diagnostic::new(Code::UNSUPPORTED_FIELD, format!("today's instance templates have no `{key}`"), help)
}

fn forget_storage(object: &mut Value) {
    if let Some(metadata) = object.get_mut("metadata").and_then(Value::as_object_mut) {
        remove(metadata, &STORED_METADATA);
        if let Some(annotations) = metadata.get_mut("annotations").and_then(Value::as_object_mut) {
            remove(annotations, &[LAST_APPLIED]);
        }
    }
}

fn remove(fields: &mut Fields, keys: &[&str]) {
    for key in keys {
        fields.shift_remove(*key);
    }
}

/// Renames a key in its place. If both are set the new one wins, as it does in 0.9.
fn rename(fields: &mut Fields, old: &str, new: &str) {
    let Some(position) = fields.keys().position(|key| key == old) else { return };
    let Some(value) = fields.shift_remove(old) else { return };
    match fields.get_mut(new) {
        Some(present) if present.is_null() || present == "" => *present = value,
        Some(_) => {}
        None => drop(fields.shift_insert(position, new.into(), value)),
    }
}
