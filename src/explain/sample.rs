//! The shorthand in which the catalogue writes its samples. Every key is optional:
//!
//! | Key | Gives |
//! |---|---|
//! | `component` | Cluster `demo`, with these fields over a component `db` of 3 replicas |
//! | `sharding` | The same, over a sharding `shard` of 3 shards with 2 replicas each |
//! | `cluster` | A patch of that whole Cluster |
//! | `definition` | ComponentDefinition `db`, with this `spec` |
//! | `pods` | The Pods of `db` in order, each `ready`, `unready` or a role |
//! | `backup` | The completed Backup `nightly` of the volume `data`, with a patch of its `status` |
//! | `queue` | That many other requests in the Cluster's queue |
//! | `running` | A request under way: its `scale` entry, the values `before` it, and `cancel` |
//! | `objects` | More objects, as they are |
//! | `edit`, `update` | The Cluster again, with a patch of its component or of the whole |
//! | `scale`, `request` | OpsRequest `scale` with this entry, and a patch of the whole |
//! | `text` | A last document, as it is |
//! | `run` | The command, instead of `podplan plan -f sample.yaml` |
//!
//! Patches are JSON merge patches. So is an entry's `miss`, which patches its `sample`.

use serde_json::{Value, json};

use crate::api::keys;
use crate::input::to_yaml;

/// Manifests, and the command to run on them.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct Sample {
    /// The contents of `sample.yaml`.
    pub manifests: String,
    /// A shell command that reads that file.
    pub command: String,
}

impl Sample {
    pub(super) fn build(shorthand: &Value) -> Self {
        let target = if shorthand.get("sharding").is_some() { "shard" } else { "db" };
        let cluster = cluster(shorthand);
        let mut objects = Vec::from_iter(cluster.clone());
        objects.extend(shorthand.get("definition").map(definition));
        objects
            .extend(list(&shorthand["pods"]).iter().enumerate().map(|(ordinal, state)| pod(ordinal, state)));
        objects.extend(shorthand.get("backup").map(backup));
        objects.extend(shorthand.get("running").map(|running| running_request(target, running)));
        objects.extend_from_slice(list(&shorthand["objects"]));
        objects.extend(cluster.and_then(|cluster| edited(cluster, shorthand)));
        if shorthand.get("scale").or(shorthand.get("request")).is_some() {
            objects.push(merged(request("scale", target, &shorthand["scale"]), &shorthand["request"]));
        }
        let mut documents: Vec<_> = objects.iter().map(to_yaml).collect();
        documents.extend(shorthand["text"].as_str().map(|text| format!("{}\n", text.trim_end())));
        let command = shorthand["run"].as_str().unwrap_or("podplan plan -f sample.yaml");
        Self { manifests: documents.join("---\n"), command: command.trim().to_owned() }
    }
}

/// The target after a JSON merge patch; an absent patch changes nothing.
pub(super) fn merged(target: Value, patch: &Value) -> Value {
    let Value::Object(changes) = patch else { return if patch.is_null() { target } else { patch.clone() } };
    let mut fields = if let Value::Object(fields) = target { fields } else { serde_json::Map::new() };
    for (key, change) in changes {
        if change.is_null() {
            fields.shift_remove(key);
        } else {
            let field = fields.entry(key).or_insert(Value::Null);
            *field = merged(field.take(), change);
        }
    }
    fields.into()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn object(api_version: &str, kind: &str, name: &str, rest: &Value) -> Value {
    merged(json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name}}), rest)
}

fn cluster(shorthand: &Value) -> Option<Value> {
    ["component", "sharding", "cluster"].iter().find_map(|key| shorthand.get(key))?;
    let mut spec = json!({"terminationPolicy": "Delete"});
    if shorthand.get("component").is_some() || shorthand.get("sharding").is_none() {
        spec["componentSpecs"] =
            json!([merged(json!({"name": "db", "replicas": 3}), &shorthand["component"])]);
    }
    if let Some(fields) = shorthand.get("sharding") {
        let sharding = json!({"name": "shard", "shards": 3, "template": {"name": "db", "replicas": 2}});
        spec["shardings"] = json!([merged(sharding, fields)]);
    }
    let mut cluster = object("apps.kubeblocks.io/v1", "Cluster", "demo", &json!({"spec": spec}));
    let earlier = (1..=shorthand["queue"].as_u64().unwrap_or(0)).map(|number| format!("earlier-{number}"));
    let queued = shorthand.get("running").map(|_| "earlier".to_owned()).into_iter().chain(earlier);
    let queue: Vec<_> = queued.map(|name| json!({"name": name, "type": "HorizontalScaling"})).collect();
    if !queue.is_empty() {
        cluster["metadata"]["annotations"] = json!({keys::QUEUE: Value::from(queue).to_string()});
        cluster["status"] = json!({"phase": "Updating"});
    }
    Some(merged(cluster, &shorthand["cluster"]))
}

fn edited(mut cluster: Value, shorthand: &Value) -> Option<Value> {
    shorthand.get("edit").or(shorthand.get("update"))?;
    let list = if shorthand.get("sharding").is_some() { "shardings" } else { "componentSpecs" };
    if let Some(component) = cluster["spec"].get_mut(list).and_then(|list| list.get_mut(0)) {
        *component = merged(component.take(), &shorthand["edit"]);
    }
    Some(merged(cluster, &shorthand["update"]))
}

fn definition(spec: &Value) -> Value {
    object("apps.kubeblocks.io/v1", "ComponentDefinition", "db", &json!({"spec": spec}))
}

fn pod(ordinal: usize, state: &Value) -> Value {
    let is_ready = if state == "unready" { "False" } else { "True" };
    let status = json!({"status": {"conditions": [{"type": "Ready", "status": is_ready}]}});
    let mut pod = object("v1", "Pod", &format!("demo-db-{ordinal}"), &status);
    if state != "ready" && state != "unready" {
        pod["metadata"]["labels"] = json!({keys::ROLE: state});
    }
    pod
}

fn backup(patch: &Value) -> Value {
    let method = json!({"name": "physical", "targetVolumes": {"volumes": ["data"]}});
    let status = merged(json!({"phase": "Completed", "backupMethod": method}), patch);
    object("dataprotection.kubeblocks.io/v1alpha1", "Backup", "nightly", &json!({"status": status}))
}

fn request(name: &str, target: &str, entry: &Value) -> Value {
    let entry = merged(json!({"componentName": target}), entry);
    let spec = json!({"clusterName": "demo", "type": "HorizontalScaling", "horizontalScaling": [entry]});
    object("operations.kubeblocks.io/v1alpha1", "OpsRequest", name, &json!({"spec": spec}))
}

fn running_request(target: &str, running: &Value) -> Value {
    let status =
        json!({"phase": "Running", "lastConfiguration": {"components": {target: running["before"]}}});
    let rest = json!({"spec": {"cancel": running["cancel"]}, "status": status});
    merged(request("earlier", target, &running["scale"]), &rest)
}
