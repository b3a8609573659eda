//! One Cluster in memory, with the state machine and the workload model to run on it.

use jiff::{SignedDuration, Timestamp};
use podplan::api::Cluster;
use podplan::reconcile::{self, Action, Event, Key, Mode, Observed, Resource, Settings, Step, Write};
use podplan::simulate::{Model, Store};
use serde_json::{Value, json};

pub const NAMESPACE: &str = "prod";
pub const QUEUE: &str = "kubeblocks.io/ops-request";
pub const DEPENDS_ON: &str = "operations.kubeblocks.io/dependent-on-successful-ops";
pub const DISABLE_HA: &str = "operations.kubeblocks.io/disable-ha";

pub fn key(resource: Resource, name: &str) -> Key {
    Key::new(resource, NAMESPACE, name)
}

pub fn request_key(name: &str) -> Key {
    Key::request(NAMESPACE, name)
}

pub fn cluster_key() -> Key {
    key(Resource::Cluster, "shop")
}

pub fn out(count: i64) -> Value {
    json!({"componentName": "db", "scaleOut": {"replicaChanges": count}})
}

pub fn shrink(count: i64) -> Value {
    json!({"componentName": "db", "scaleIn": {"replicaChanges": count}})
}

pub fn offline(pod: &str) -> Value {
    json!({"componentName": "db", "scaleIn": {"onlineInstancesToOffline": [pod]}})
}

pub fn online(pod: &str) -> Value {
    json!({"componentName": "db", "scaleOut": {"offlineInstancesToOnline": [pod]}})
}

pub fn shards(count: i64) -> Value {
    json!({"componentName": "part", "shards": count})
}

pub fn from_backup(count: i64) -> Value {
    json!({"componentName": "db", "scaleOut": {"replicaChanges": count, "fromBackup": {"name": "nightly"}}})
}

/// The request with this entry, and these fields of `spec` besides.
pub fn request(entry: Value, mut spec: Value) -> Value {
    spec["clusterName"] = "shop".into();
    spec["type"] = "HorizontalScaling".into();
    spec["horizontalScaling"] = if entry.is_array() { entry } else { json!([entry]) };
    json!({"spec": spec})
}

pub fn annotated(mut request: Value, key: &str, value: &str) -> Value {
    request["metadata"]["annotations"][key] = value.into();
    request
}

/// A Cluster's spec with component `db`: three replicas with a `data` claim, and these fields over that.
pub fn with_db(fields: Value) -> Value {
    let claim = json!({"name": "data", "spec": {"resources": {"requests": {"storage": "1Gi"}}}});
    let mut db = json!({"name": "db", "replicas": 3, "volumeClaimTemplates": [claim]});
    db.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    json!({"componentSpecs": [db, {"name": "proxy", "replicas": 2}]})
}

pub fn with_sharding() -> Value {
    json!({"shardings": [{"name": "part", "shards": 3, "template": {"replicas": 2}}]})
}

#[derive(Clone)]
pub struct World {
    pub store: Store,
    pub model: Model,
    pub settings: Settings,
    pub events: Vec<Event>,
    pub writes: Vec<Write>,
}

impl Default for World {
    fn default() -> Self {
        Self::new(with_db(json!({})))
    }
}

impl World {
    pub fn new(spec: Value) -> Self {
        Self::with_objects(spec, Vec::new())
    }

    /// Cluster `shop` with its pods, the Backup `nightly`, the ConfigMap `ha`, and these objects.
    pub fn with_objects(spec: Value, objects: Vec<(Key, Value)>) -> Self {
        let mut store = Store::default();
        store.now = "2025-01-01T00:00:00Z".parse().unwrap();
        store.create(cluster_key(), json!({"spec": spec, "status": {"phase": "Running"}}));
        let saved = json!({"phase": "Completed", "backupMethod": {"targetVolumes": {"volumes": ["data"]}}});
        store.create(key(Resource::Backup, "nightly"), json!({"status": saved}));
        store
            .create(key(Resource::ConfigMap, "ha"), json!({"metadata": {"annotations": {"enable": "true"}}}));
        objects.into_iter().for_each(|(key, object)| store.create(key, object));
        let cluster = Cluster::read(&store.get(&cluster_key()).unwrap(), None);
        let components = cluster.components().iter().map(|component| component.name.clone()).collect();
        let model = Model::new(&mut store, cluster_key(), &cluster, components, false).unwrap();
        Self {
            store,
            model,
            settings: Settings::new(Mode::Exclusive),
            events: Vec::new(),
            writes: Vec::new(),
        }
    }

    /// Submits a request with one entry or a list of them, and lets the controller act on it.
    pub fn start(&mut self, name: &str, entry: Value, spec: Value) {
        self.submit(name, request(entry, spec));
        self.reconcile();
    }

    pub fn submit(&mut self, name: &str, request: Value) {
        self.store.create(request_key(name), request);
    }

    pub fn cancel(&mut self, name: &str) {
        self.store.patch(&request_key(name), &json!({"spec": {"cancel": true}}));
        self.reconcile();
    }

    pub fn edit_db(&mut self, field: &str, value: impl Into<Value>) {
        let value = value.into();
        self.store.update(&cluster_key(), &mut |cluster| {
            cluster["spec"]["componentSpecs"][0][field] = value.clone()
        });
    }

    pub fn set_status(&mut self, resource: Resource, name: &str, status: Value) {
        self.store.patch(&key(resource, name), &json!({"status": status}));
    }

    pub fn set_queue(&mut self, entries: Value) {
        self.store.patch(&cluster_key(), &json!({"metadata": {"annotations": {QUEUE: entries.to_string()}}}));
    }

    pub fn step(&self, name: &str) -> Step {
        reconcile::step(&self.store, &request_key(name), self.store.now, &self.settings)
    }

    pub fn perform(&mut self, action: &Action) -> bool {
        let has_succeeded = self.store.perform(action);
        if let (true, Action::Write(write)) = (has_succeeded, action) {
            self.events.extend(write.events.clone());
            self.writes.push(write.clone());
        }
        has_succeeded
    }

    /// Runs one request action by action until `is_there`, as a controller that then crashes would.
    pub fn run_until(&mut self, name: &str, is_there: impl Fn(&Self) -> bool) {
        while !is_there(self) {
            let actions = self.step(name).actions;
            assert!(!actions.is_empty(), "{name} has nothing more to do");
            actions.iter().all(|action| self.perform(action) && !is_there(self));
        }
    }

    /// Runs the controller until it has nothing to do, and gives the time at which it would wake.
    pub fn reconcile(&mut self) -> Option<Timestamp> {
        for _ in 0..200 {
            let (mut wake, mut is_quiet) = (None, true);
            for name in request_names(&self.store) {
                let step = self.step(&name);
                is_quiet &= step.actions.is_empty();
                assert!(
                    step.actions.iter().all(|action| self.perform(action)),
                    "a fresh view met a conflict"
                );
                wake = [wake, step.wake].into_iter().flatten().min();
            }
            if is_quiet {
                return wake;
            }
        }
        panic!("the controller never goes quiet");
    }

    pub fn tick(&mut self) -> bool {
        self.model.tick(&mut self.store).unwrap().is_some()
    }

    /// Runs the controller and the model until both are quiet. No time passes.
    pub fn settle(&mut self) {
        self.reconcile();
        while self.tick() {
            self.reconcile();
        }
        self.reconcile();
    }

    pub fn wait(&mut self, seconds: i64) {
        self.store.now += SignedDuration::from_secs(seconds);
        self.reconcile();
    }

    /// The object, or null.
    pub fn get(&self, resource: Resource, name: &str) -> Value {
        Value::clone(&self.store.get(&key(resource, name)).unwrap_or_default())
    }

    pub fn cluster(&self) -> Value {
        self.get(Resource::Cluster, "shop")
    }

    pub fn db(&self) -> Value {
        self.cluster()["spec"]["componentSpecs"][0].take()
    }

    pub fn status(&self, name: &str) -> Value {
        self.get(Resource::OpsRequest, name)["status"].clone()
    }

    pub fn phase(&self, name: &str) -> String {
        text(&self.status(name)["phase"])
    }

    pub fn queue(&self) -> Value {
        serde_json::from_str(self.cluster()["metadata"]["annotations"][QUEUE].as_str().unwrap_or("[]"))
            .unwrap()
    }

    pub fn failover(&self) -> String {
        text(&self.get(Resource::ConfigMap, "ha")["metadata"]["annotations"]["enable"])
    }

    pub fn restores(&self) -> Vec<Value> {
        self.store.list(Resource::Restore, NAMESPACE).map(|(_, restore)| Value::clone(restore)).collect()
    }

    pub fn pods(&self, prefix: &str) -> Vec<&str> {
        let mut pods: Vec<&str> = self.model.pods().filter_map(|(pod, _)| pod.strip_prefix(prefix)).collect();
        pods.sort_unstable();
        pods
    }

    /// Each condition as `type status reason`.
    pub fn conditions(&self, name: &str) -> Vec<String> {
        let line = |found: &Value| ["type", "status", "reason"].map(|key| text(&found[key])).join(" ");
        self.status(name)["conditions"].as_array().unwrap().iter().map(line).collect()
    }

    /// Each detail of a component as `group key status`.
    pub fn details(&self, name: &str, component: &str) -> Vec<String> {
        let line = |found: &Value| {
            ["group", "objectKey", "status"].map(|key| text(&found[key])).join(" ").trim().to_owned()
        };
        self.status(name)["components"][component]["progressDetails"]
            .as_array()
            .into_iter()
            .flatten()
            .map(line)
            .collect()
    }

    pub fn reasons(&self, warning: bool) -> Vec<&str> {
        self.events.iter().filter(|event| event.warning == warning).map(|event| event.reason).collect()
    }

    /// Checks the phase, the reason of the last condition, and something that its message says.
    #[track_caller]
    pub fn assert_ended(&self, name: &str, phase: &str, reason: &str, says: &str) {
        let status = self.status(name);
        let last = status["conditions"].as_array().unwrap().last().unwrap();
        assert_eq!(
            (status["phase"].as_str(), last["reason"].as_str()),
            (Some(phase), Some(reason)),
            "{status:#}"
        );
        assert!(text(&last["message"]).contains(says), "{last:#}");
        assert!(status["completionTimestamp"].is_string());
    }
}

pub fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

/// Every request that exists, or that the Cluster still lists.
pub fn request_names(store: &Store) -> Vec<String> {
    let mut names: Vec<String> =
        store.list(Resource::OpsRequest, NAMESPACE).map(|(key, _)| key.name.clone()).collect();
    for name in reconcile::requests_of(&store.get(&cluster_key()).unwrap_or_default()) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    names
}
