//! Reading and editing the parts that every Kubernetes object has.

use std::time::Duration;

use chrono::{DateTime, SecondsFormat};
use jiff::Timestamp;
use serde_json::{Map, Value};

use crate::api;
pub(crate) use crate::api::{is_being_deleted, is_valid_name, items, name_of as name, text};

pub(crate) fn uid(object: &Value) -> &str {
    text(&object["metadata"]["uid"])
}

pub(crate) fn version(object: &Value) -> &str {
    text(&object["metadata"]["resourceVersion"])
}

pub(crate) fn label<'v>(object: &'v Value, key: &str) -> &'v str {
    api::label(object, key).unwrap_or_default()
}

pub(crate) fn annotation<'v>(object: &'v Value, key: &str) -> &'v str {
    api::annotation(object, key).unwrap_or_default()
}

/// The names in a comma-separated annotation.
pub(crate) fn annotated_names<'v>(object: &'v Value, key: &str) -> impl Iterator<Item = &'v str> + use<'v> {
    annotation(object, key).split(',').map(str::trim).filter(|name| !name.is_empty())
}

/// The condition of that type, or null.
pub(crate) fn condition<'v>(object: &'v Value, kind: &str) -> &'v Value {
    api::condition(&object["status"], kind).unwrap_or(&Value::Null)
}

pub(crate) fn time(value: &Value) -> Option<Timestamp> {
    parse_time(value.as_str()?)
}

/// Reads a time such as `2025-01-31T09:30:00Z`, less any fraction of a second.
pub(crate) fn parse_time(text: &str) -> Option<Timestamp> {
    // `date +%z` leaves the colon out of an offset.
    let (head, minutes) = text.split_at_checked(text.len().checked_sub(2)?)?;
    let colon = if head.bytes().nth_back(2).is_some_and(|sign| b"+-".contains(&sign)) { ":" } else { "" };
    Timestamp::from_second(DateTime::parse_from_rfc3339(&[head, colon, minutes].concat()).ok()?.timestamp())
        .ok()
}

/// A time as Kubernetes stores it.
pub(crate) fn stamp(time: Timestamp) -> String {
    DateTime::from_timestamp(time.as_second(), 0)
        .unwrap_or_default()
        .to_rfc3339_opts(SecondsFormat::Secs, true)
}

/// So many seconds later, less any fraction.
pub(crate) fn later(time: Timestamp, seconds: i64) -> Timestamp {
    Timestamp::from_second(time.as_second().saturating_add(seconds)).unwrap_or(Timestamp::MAX)
}

pub(crate) fn seconds(duration: Duration) -> i64 {
    duration.as_secs().try_into().unwrap_or(i64::MAX)
}

/// The field at `path`, made on the way if need be. Unlike indexing, this never panics.
pub(crate) fn field<'v>(object: &'v mut Value, path: &[&str]) -> &'v mut Value {
    path.iter().fold(object, |parent, key| {
        if !parent.is_object() {
            *parent = Value::Object(Map::new());
        }
        &mut parent[*key]
    })
}

/// Adds to a list, which is made if need be.
pub(crate) fn push(list: &mut Value, item: Value) {
    match list {
        Value::Array(items) => items.push(item),
        other => *other = Value::Array(vec![item]),
    }
}

pub(crate) fn remove(object: &mut Value, key: &str) {
    if let Some(fields) = object.as_object_mut() {
        fields.shift_remove(key);
    }
}

/// A mapping of those fields that are not null.
pub(crate) fn mapping<const N: usize>(fields: [(&str, Value); N]) -> Value {
    fields.into_iter().filter(|(_, value)| !value.is_null()).collect()
}

/// The JSON merge patch that turns `old` into `new`; `None` if they are equal.
pub(crate) fn merge_patch(old: &Value, new: &Value) -> Option<Value> {
    let (Value::Object(old_fields), Value::Object(new_fields)) = (old, new) else {
        return (old != new).then(|| new.clone());
    };
    let mut patch = Map::new();
    for (key, value) in new_fields {
        if let Some(change) = merge_patch(&old[key], value) {
            patch.insert(key.clone(), change);
        }
    }
    for key in old_fields.keys().filter(|key| !new_fields.contains_key(*key)) {
        patch.insert(key.clone(), Value::Null);
    }
    (!patch.is_empty()).then_some(Value::Object(patch))
}

#[cfg(test)]
mod tests {
    use super::{parse_time, stamp};

    #[test]
    fn reads_offsets_and_refuses_what_is_no_time() {
        for text in ["2024-02-29T23:30:00-01:30", "2024-03-01t09:00:00.999+0800", "2024-03-01 01:00:00z"] {
            assert_eq!(parse_time(text).map(stamp).as_deref(), Some("2024-03-01T01:00:00Z"), "{text}");
        }
        let wrong = [
            "",
            "2023-02-29T00:00:00Z",
            "2024-13-01T00:00:00Z",
            "2024-01-00T00:00:00Z",
            "2024-01-01T24:00:00Z",
            "2024-01-01T00:00:00",
            "2024-01-01T00:00:0é",
            "2024-01-01T00:00:00+é00",
        ];
        for text in wrong {
            assert_eq!(parse_time(text), None, "{text}");
        }
    }
}
