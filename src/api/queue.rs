use serde_json::{Value, json};

use super::meta::annotation;
use super::{OpsRequest, keys};

/// The most requests that a Cluster's queue holds.
pub const QUEUE_CAPACITY: usize = 20;

/// The phases in which a Cluster takes a request that is not forced.
pub(crate) const ACCEPTING_PHASES: [&str; 3] = ["Running", "Abnormal", "Failed"];

/// One request in a Cluster's queue.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
pub struct QueueEntry {
    /// The request's name.
    pub name: String,
    /// The request's type, such as `HorizontalScaling`.
    pub request_type: String,
    /// Whether it waits for its turn.
    pub is_waiting: bool,
    /// Whether it queues only behind its own type, and so blocks no scale.
    pub queues_by_itself: bool,
    /// The entry as read, so that fields which podplan does not know are written back.
    pub stored: serde_json::Map<String, Value>,
}

/// The entries that a request has to wait for: those before its own, and those that are active.
pub(crate) fn blockers<'q>(queue: &'q [QueueEntry], request: &OpsRequest) -> Vec<&'q QueueEntry> {
    let place = queue.iter().position(|entry| entry.name == request.meta.name);
    if !request.takes_its_turn() || place.is_some_and(|place| !queue[place].is_waiting) {
        return Vec::new();
    }
    let blocks = |(index, entry): &(usize, &QueueEntry)| {
        !entry.queues_by_itself && (place.is_none_or(|place| *index < place) || !entry.is_waiting)
    };
    queue.iter().enumerate().filter(blocks).map(|(_, entry)| entry).collect()
}

/// A Cluster's queue, or `None` if its annotation is not a JSON list of named entries.
pub fn read_queue(cluster: &Value) -> Option<Vec<QueueEntry>> {
    let Some(text) = annotation(cluster, keys::QUEUE).filter(|text| !text.is_empty()) else {
        return Some(Vec::new());
    };
    let read_entry = |entry: &Value| {
        Some(QueueEntry {
            name: entry["name"].as_str()?.to_owned(),
            request_type: entry["type"].as_str().unwrap_or_default().to_owned(),
            is_waiting: entry["inQueue"] == true,
            queues_by_itself: entry["queueBySelf"] == true,
            stored: entry.as_object()?.clone(),
        })
    };
    match super::embedded_json(text)? {
        Value::Array(entries) => entries.iter().map(read_entry).collect(),
        Value::Null => Some(Vec::new()),
        _ => None,
    }
}

/// Stores the queue in a Cluster; an empty one removes the annotation.
pub fn write_queue(cluster: &mut Value, queue: &[QueueEntry]) {
    let Some(metadata) = cluster.get_mut("metadata").and_then(Value::as_object_mut) else { return };
    if queue.is_empty() {
        if let Some(annotations) = metadata.get_mut("annotations").and_then(Value::as_object_mut) {
            annotations.shift_remove(keys::QUEUE);
        }
        return;
    }
    let write_entry = |entry: &QueueEntry| {
        let mut fields = entry.stored.clone();
        fields.insert("name".into(), entry.name.as_str().into());
        fields.insert("type".into(), entry.request_type.as_str().into());
        for (key, is_set) in [("inQueue", entry.is_waiting), ("queueBySelf", entry.queues_by_itself)] {
            if is_set {
                fields.insert(key.into(), true.into());
            } else {
                fields.shift_remove(key);
            }
        }
        Value::Object(fields)
    };
    let annotations = metadata.entry("annotations").or_insert(Value::Null);
    if !annotations.is_object() {
        *annotations = json!({});
    }
    annotations[keys::QUEUE] = Value::Array(queue.iter().map(write_entry).collect()).to_string().into();
}
