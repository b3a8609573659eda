//! What is worth holding of an object, where the input may be a whole cluster.
//!
//! Clusters and requests stay whole, since commands write them back. The bulky kinds keep the fields that a
//! snapshot keeps, with their values as they are.
//!
//! That leaves about 250 keys and values for a Cluster with three Pods. What is not held is still
//! checked, so a syntax error or a repeated key is reported wherever it stands.

use std::sync::LazyLock;

use serde_json::Value;

use super::redact::{Sieve, leaves, sieve_of};
use super::spans::Spans;
use crate::api::{Kind, items, text};

/// The fields to keep of an object of that type; `None` for all of them.
pub(super) fn sieve_for(api_version: &str, kind: &str) -> Option<&'static Sieve> {
    static WITHOUT_FIELD_SETS: LazyLock<Sieve> =
        LazyLock::new(|| Sieve::read("metadata.(managedFields.manager, *), *"));
    // What the status of 0.7 reads of a workload, and what shows that a Cluster or a request was meant.
    static BUILT_IN: LazyLock<Sieve> = LazyLock::new(|| {
        let own = "spec.(minReadySeconds, (componentSpecs, horizontalScaling).()), status.(observedGeneration, updateRevision)";
        Sieve::read(&format!("{}, {own}", leaves::common()))
    });
    let group = api_version.split_once('/').map_or("", |(group, _)| group);
    let is_built_in = !group.contains('.') || group.ends_with(".k8s.io");
    match Kind::named(api_version, kind) {
        _ if api_version.is_empty() || kind.is_empty() => None,
        Some(Kind::Cluster | Kind::OpsRequest) => None,
        Some(
            kind @ (Kind::Pod | Kind::InstanceSet | Kind::PersistentVolumeClaim | Kind::PersistentVolume),
        ) => sieve_of(kind),
        // A Namespace's marks decide whether a sync prunes it, and its Clusters with it.
        None if is_built_in && kind != "Namespace" => Some(&BUILT_IN),
        _ => Some(&WITHOUT_FIELD_SETS),
    }
}

/// Drops the fields of an object that no command reads, such as a Pod's containers or a ConfigMap's data.
pub fn make_lean(object: &mut Value) {
    cut(object, &mut Spans::default());
}

/// The same, along with their positions.
pub(super) fn cut(object: &mut Value, spans: &mut Spans) {
    let sieve = sieve_for(text(&object["apiVersion"]), text(&object["kind"]));
    let Some(sieve) = sieve.filter(|_| object.get("items").is_none()) else { return };
    pass_through(sieve, object, spans);
    if Kind::of(object) == Some(Kind::Pod) {
        object.get_mut("status").into_iter().for_each(forget_history);
    }
}

fn pass_through(sieve: &Sieve, value: &mut Value, spans: &mut Spans) {
    if sieve.is_leaf() {
        return;
    }
    let mut children = std::mem::take(&mut spans.children).into_iter();
    let mut kept = Vec::new();
    let mut descend = |sieve: Option<&Sieve>, value: &mut Value| {
        let mut child = children.next();
        let Some(sieve) = sieve else { return false };
        pass_through(sieve, value, child.as_mut().unwrap_or(&mut Spans::default()));
        kept.extend(child);
        true
    };
    match value {
        Value::Array(items) => items.retain_mut(|item| descend(Some(sieve), item)),
        Value::Object(fields) => {
            let count = fields.len();
            fields.retain(|key, field| descend(sieve.field(key), field));
            if fields.len() < count {
                shrink(fields);
            }
        }
        _ => {}
    }
    spans.children = kept.into();
}

fn shrink(fields: &mut serde_json::Map<String, Value>) {
    *fields = std::mem::take(fields).into_iter().collect();
}

/// A Pod's containers and its other conditions are read only to tell since when one is in trouble.
fn forget_history(status: &mut Value) {
    const LISTS: [&str; 2] = ["containerStatuses", "initContainerStatuses"];
    let mut containers = LISTS.iter().flat_map(|list| items(&status[list]));
    if containers.any(crate::api::is_in_trouble) {
        return;
    }
    let Value::Object(status) = status else { return };
    status.retain(|key, _| !LISTS.contains(&key.as_str()));
    shrink(status);
    if let Some(Value::Array(conditions)) = status.get_mut("conditions") {
        conditions.retain(|condition| condition["type"] == "Ready");
        conditions.shrink_to_fit();
    }
}
