//! A change written as an edit of the Cluster.

use serde_json::{Map, Value};

use super::ComponentPlan;
use crate::api::{Component, object, write_shape, write_shards};
use crate::diagnostic::wording::{counted, listed, quoted};
use crate::input::{is_redacted, to_yaml, to_yaml_comment};

pub(super) const REDACTED_SOURCE: &str =
    "the Cluster is redacted, so this patch would erase the fields that were left out";

/// Writes a component's counts into a Cluster object. New templates are copied from `request`.
pub(super) fn write(cluster: &mut Value, before: &Component, after: &Component, request: &Value) {
    if let Some(shards) = after.shards().filter(|_| before.shards() != after.shards()) {
        write_shards(cluster, &after.name, shards);
    }
    if before.spec.shape != after.spec.shape {
        write_shape(cluster, &after.name, &after.spec.shape, request);
    }
}

/// The Cluster as it would be kept in Git: without its status or what the API server adds.
pub(super) fn manifest(cluster: &Value) -> Value {
    let mut manifest = with_spec(cluster, cluster["spec"].clone());
    for key in ["labels", "annotations"] {
        let mut marks = cluster["metadata"][key].as_object().cloned().unwrap_or_default();
        marks.retain(|key, _| {
            key != crate::api::keys::QUEUE && key != "kubectl.kubernetes.io/last-applied-configuration"
        });
        if !marks.is_empty() {
            manifest["metadata"][key] = marks.into();
        }
    }
    manifest
}

/// A merge patch that gives the edited Cluster. It holds the component lists whole, because a merge
/// patch replaces a list, and so it can be planned as an edit too. A list that only an `earlier`
/// version of the Cluster has is null, which removes it. Any other field is there if it changed.
pub(super) fn merge_patch(earlier: &[&Value], edited: &Value, plans: &[ComponentPlan]) -> String {
    let mut fields = Map::new();
    for key in ["componentSpecs", "shardings", "shardingSpecs"] {
        if earlier.iter().chain([&edited]).any(|cluster| !cluster["spec"][key].is_null()) {
            fields.insert(key.into(), edited["spec"][key].clone());
        }
    }
    for before in earlier {
        if let Some(Value::Object(changed)) = object::merge_patch(&before["spec"], &edited["spec"]) {
            fields.extend(changed);
        }
    }
    let mut summary: String = plans.iter().filter(|plan| plan.changes_anything()).map(summarise).collect();
    let mut patch = with_spec(edited, fields.into());
    if is_redacted(edited) {
        summary.extend(["# Not for applying: ", REDACTED_SOURCE, ".\n"]);
        // In a pipe a warning is read too late, but an API server refuses a patch with another uid.
        patch["metadata"]["uid"] = "redacted-do-not-apply".into();
    }
    summary + &to_yaml(&patch)
}

fn with_spec(cluster: &Value, spec: Value) -> Value {
    let mut object = pick(cluster, &["apiVersion", "kind"]);
    object.insert("metadata".into(), pick(&cluster["metadata"], &["name", "namespace"]).into());
    object.insert("spec".into(), spec);
    object.into()
}

fn pick(object: &Value, keys: &[&str]) -> Map<String, Value> {
    keys.iter()
        .filter(|key| !object[key].is_null())
        .map(|key| ((*key).to_owned(), object[key].clone()))
        .collect()
}

/// A comment that says what changes, since the lists repeat much that does not.
fn summarise(plan: &ComponentPlan) -> String {
    let mut parts = Vec::new();
    for (noun, before, after) in [
        ("shards", plan.before.shards, plan.after.shards),
        ("replicas", Some(plan.before.replicas), Some(plan.after.replicas)),
    ] {
        parts.extend(
            before
                .zip(after)
                .filter(|(before, after)| before != after)
                .map(|(before, after)| format!("{noun} {before} -> {after}")),
        );
    }
    for (verb, pods) in [("creates", &plan.create), ("deletes", &plan.delete)] {
        let names: Vec<&String> = pods.iter().map(|pod| &pod.name).collect();
        parts.extend((!names.is_empty()).then(|| format!("{verb} {}", listed(&names))));
    }
    for (verb, count, noun) in
        [("restarts", plan.totals.pods_restarted, "pod"), ("resizes", plan.totals.volumes_resized, "disk")]
    {
        parts.extend((count > 0).then(|| format!("{verb} {}", counted(count, noun))));
    }
    let changes = if parts.is_empty() { "no pod changes".into() } else { parts.join("; ") };
    to_yaml_comment(&format!("{}: {changes}", quoted(&plan.name)))
}
