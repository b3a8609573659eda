//! Stored objects, and reviews against them.

use std::sync::Arc;

use podplan::admission::{Reference, Review, Settings, State, Verdict, decide};
use podplan::api::{Kind, keys};
use podplan::diagnostic::Policy;
use podplan::input::redact_object;
use serde_json::{Value, json};

#[derive(Default)]
pub struct World {
    objects: Vec<Arc<Value>>,
    pub unreadable: Vec<Kind>,
    pub settings: Settings,
}

impl World {
    /// Holds the objects as the server's caches do.
    pub fn of(objects: &[Value]) -> Self {
        Self { objects: objects.iter().filter_map(redact_object).map(Arc::new).collect(), ..Self::default() }
    }

    pub fn with_policy(mut self, deny: &[&str], allow: &[&str]) -> Self {
        let owned = |codes: &[&str]| codes.iter().map(|code| (*code).to_owned()).collect::<Vec<_>>();
        self.settings.policy = Policy::new(&owned(deny), &owned(allow)).unwrap();
        self
    }

    pub fn create(&self, object: &Value) -> Verdict {
        self.review(&review(&Value::Null, object))
    }

    pub fn update(&self, old: &Value, new: &Value) -> Verdict {
        self.review(&review(old, new))
    }

    pub fn review(&self, body: &Value) -> Verdict {
        decide(&Review::from_json(body.to_string().as_bytes()).unwrap(), self, &self.settings)
    }

    fn all(&self, kind: Kind) -> impl Iterator<Item = Arc<Value>> {
        let is_readable = !self.unreadable.contains(&kind);
        self.objects.iter().filter(move |object| is_readable && Kind::of(object) == Some(kind)).cloned()
    }
}

impl State for World {
    fn get(&self, reference: &Reference) -> Option<Arc<Value>> {
        self.all(reference.kind).find(|object| object["metadata"]["name"] == reference.name)
    }

    fn of_cluster(&self, kind: Kind, _: &str, cluster: &str) -> Vec<Arc<Value>> {
        let belongs = |object: &Arc<Value>| {
            cluster.is_empty()
                || object["spec"]["clusterName"] == cluster
                || object["metadata"]["labels"][keys::INSTANCE] == cluster
        };
        self.all(kind).filter(belongs).collect()
    }

    fn is_complete(&self, kind: Kind, _: &str) -> bool {
        !self.unreadable.contains(&kind)
    }
}

pub fn review(old: &Value, new: &Value) -> Value {
    json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {
        "uid": "1", "operation": if old.is_null() { "CREATE" } else { "UPDATE" }, "namespace": "default",
        "userInfo": {"username": "someone"}, "object": new, "oldObject": old,
    }})
}

pub fn deletion(cluster: &Value) -> Value {
    with(&review(cluster, &Value::Null), "request.operation", "DELETE")
}

/// Cluster `shop`, whose component `db` has 3 replicas with a disk each.
pub fn cluster() -> Value {
    let disk = json!({"name": "data", "spec": {"resources": {"requests": {"storage": "20Gi"}}}});
    json!({"apiVersion": "apps.kubeblocks.io/v1", "kind": "Cluster",
        "metadata": {"name": "shop", "namespace": "default", "resourceVersion": "1"},
        "spec": {"componentSpecs": [{"name": "db", "replicas": 3, "volumeClaimTemplates": [disk]}]},
        "status": {"phase": "Running"}})
}

pub fn request(name: &str, mut entry: Value) -> Value {
    entry["componentName"] = "db".into();
    json!({"apiVersion": "operations.kubeblocks.io/v1alpha1", "kind": "OpsRequest",
        "metadata": {"name": name, "namespace": "default"},
        "spec": {"clusterName": "shop", "type": "HorizontalScaling", "horizontalScaling": [entry]}})
}

/// The Cluster with disks of another size.
pub fn sized(storage: &str) -> Value {
    let mut cluster = cluster();
    cluster["spec"]["componentSpecs"][0]["volumeClaimTemplates"][0]["spec"]["resources"]["requests"]["storage"] =
        storage.into();
    cluster
}

pub fn of_type(request_type: &str, mut spec: Value) -> Value {
    (spec["clusterName"], spec["type"]) = ("shop".into(), request_type.into());
    with(&request("other", json!({})), "spec", spec)
}

pub fn shrink(replicas: i64) -> Value {
    request("shrink", json!({"scaleIn": {"replicaChanges": replicas}}))
}

pub fn grow(replicas: i64) -> Value {
    request("grow", json!({"scaleOut": {"replicaChanges": replicas}}))
}

/// A request in that phase, which found `db` with 3 replicas.
pub fn started(request: &Value, phase: &str) -> Value {
    with(
        request,
        "status",
        json!({"phase": phase, "lastConfiguration": {"components": {"db": {"replicas": 3}}}}),
    )
}

/// A copy with one field set; `db` stands for the first component.
pub fn with(object: &Value, path: &str, value: impl Into<Value>) -> Value {
    let mut copy = object.clone();
    *path.split('.').fold(&mut copy, |parent, key| match key {
        "db" => &mut parent["spec"]["componentSpecs"][0],
        _ => &mut parent[key],
    }) = value.into();
    copy
}

pub fn annotated(object: &Value, key: &str, value: &str) -> Value {
    with(object, "metadata.annotations", json!({ key: value }))
}

/// The Cluster with these requests in its queue, the first one active.
pub fn queueing(cluster: &Value, entries: &[(&str, &str)]) -> Value {
    let entry = |(index, (name, kind)): (usize, &(&str, &str))| json!({"name": name, "type": kind, "inQueue": index > 0});
    annotated(cluster, keys::QUEUE, &entries.iter().enumerate().map(entry).collect::<Value>().to_string())
}

/// `allowed` or `denied`, and then the codes.
pub fn outcome(verdict: &Verdict) -> String {
    let codes = verdict.diagnostics.iter().map(|diagnostic| diagnostic.code.as_str());
    [if verdict.is_allowed() { "allowed" } else { "denied" }]
        .into_iter()
        .chain(codes)
        .collect::<Vec<_>>()
        .join(" ")
}

pub fn warnings(verdict: &Verdict) -> Vec<String> {
    serde_json::from_value(verdict.response("1")["response"]["warnings"].clone()).unwrap_or_default()
}

pub fn denial(verdict: &Verdict) -> String {
    verdict.response("1")["response"]["status"]["message"].as_str().unwrap().to_owned()
}
