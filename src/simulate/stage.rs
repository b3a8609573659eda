//! Sets the stage for one Cluster: the input's objects in a store, and stand-ins for those it lacks.

use jiff::Timestamp;
use serde_json::{Value, json};

use super::Store;
use crate::api::object::{field, is_being_deleted, items, label, later, name, remove, text, time};
use crate::api::{
    self, Cluster, Kind, OpsRequest, Phase, QueueEntry, can_share_namespace, keys, namespace_of,
};
use crate::input::Input;
use crate::progress::applied::{APPLIED_ANNOTATION, read_marks};
use crate::reconcile::{Key, Observed, Resource};
use crate::validate::{definition_of, sharding_definition_of};

/// The virtual time starts here, at the beginning of 2025, unless a request under way began later.
const START_SECONDS: i64 = 1_735_689_600;

pub(super) struct Stage<'i> {
    pub input: &'i Input,
    pub store: Store,
    pub cluster: Key,
    /// The requests that were under way in the input.
    pub under_way: Vec<&'i OpsRequest>,
}

impl<'i> Stage<'i> {
    pub fn new(input: &'i Input, cluster: &Cluster, namespace: &str) -> Self {
        let key = Key::new(Resource::Cluster, namespace, &cluster.meta.name);
        let under_way = input.objects().requests_under_way(&key.name, cluster.meta.namespace.as_deref());
        let starts = under_way
            .iter()
            .filter_map(|request| time(&input.object(request.meta.document)["status"]["startTimestamp"]));
        let mut store = Store::default();
        store.now = starts.max().unwrap_or(later(Timestamp::UNIX_EPOCH, START_SECONDS));
        let mut stage = Self { input, store, cluster: key, under_way };
        for document in input.documents() {
            stage.add_supplied(&document.value, cluster.meta.namespace.as_deref());
        }
        let mut object = input.object(cluster.meta.document).clone();
        stage.resolve_definitions(&mut object);
        if cluster.phase.is_none() {
            *field(&mut object, &["status", "phase"]) = "Running".into();
        }
        stage.mend_annotations(&mut object, cluster);
        stage.store.create(stage.cluster.clone(), object);
        for request in stage.under_way.clone() {
            stage.supply_backups(request);
        }
        stage
    }

    pub fn key(&self, resource: Resource, name: &str) -> Key {
        Key::new(resource, &self.cluster.namespace, name)
    }

    /// A missing namespace matches any, so everything that matches moves into the Cluster's.
    fn add_supplied(&mut self, object: &Value, namespace: Option<&str>) {
        let is_near = can_share_namespace(namespace_of(object), namespace);
        let is_named_after =
            name(object).strip_prefix(&self.cluster.name).is_some_and(|rest| rest.starts_with('-'));
        let is_ours =
            is_near && is_named_after && ["", &self.cluster.name].contains(&label(object, keys::INSTANCE));
        let resource = match Kind::of(object) {
            Some(Kind::InstanceSet) if is_ours => Resource::InstanceSet,
            Some(Kind::Component) if is_ours => Resource::Component,
            Some(Kind::Pod) if is_ours => Resource::Pod,
            Some(Kind::OpsRequest) if is_near && Phase::named(text(&object["status"]["phase"])).is_some() => {
                Resource::OpsRequest
            }
            _ => return,
        };
        let key = self.key(resource, name(object));
        let mut object = object.clone();
        if resource == Resource::OpsRequest {
            // Cancels are changes, which come in their turn.
            if object["spec"]["cancel"] == true
                && matches!(text(&object["status"]["phase"]), "Creating" | "Running")
            {
                remove(&mut object["spec"], "cancel");
            }
        } else {
            *field(&mut object, &["metadata", "labels", keys::INSTANCE]) = self.cluster.name.as_str().into();
            if is_being_deleted(&object) {
                object["metadata"]["finalizers"] = json!(["simulation"]);
            }
        }
        if self.store.get(&key).is_none() {
            if object["metadata"]["creationTimestamp"].is_null() {
                *field(&mut object, &["metadata", "creationTimestamp"]) = "1970-01-01T00:00:00Z".into();
            }
            self.store.create(key, object);
        }
    }

    /// Gives every definition its exact name, as KubeBlocks does, and an empty one to those not supplied.
    pub fn resolve_definitions(&mut self, object: &mut Value) {
        let objects = self.input.objects();
        for component in Cluster::read(object, None).components() {
            let Some(stored) = crate::api::field_at(object, &component.path) else { continue };
            let named = component.sharding.as_ref().and_then(|sharding| sharding.definition.as_deref());
            if let Some(name) =
                sharding_definition_of(objects, component).found().map(|found| found.name.as_str()).or(named)
            {
                *field(stored, &["shardingDef"]) = name.into();
                self.supply_definition(Resource::ShardingDefinition, name);
            }
            let named = component.definition.as_deref();
            if let Some(name) =
                definition_of(objects, component).found().map(|found| found.name.as_str()).or(named)
            {
                let path = ["template", "componentDef"];
                *field(stored, &path[usize::from(component.sharding.is_none())..]) = name.into();
                self.supply_definition(Resource::ComponentDefinition, name);
            }
        }
    }

    fn supply_definition(&mut self, resource: Resource, name: &str) {
        let key = self.key(resource, name);
        if self.store.get(&key).is_none() {
            let supplied = self.supplied(resource, name, None).cloned().unwrap_or_default();
            self.store.create(key, supplied);
        }
    }

    fn supplied(&self, resource: Resource, wanted: &str, namespace: Option<&str>) -> Option<&'i Value> {
        self.input.documents().iter().map(|document| &document.value).find(|object| {
            Kind::of(object).is_some_and(|kind| kind.as_str() == resource.kind())
                && name(object) == wanted
                && can_share_namespace(namespace_of(object), namespace)
        })
    }

    /// A Backup that is not supplied is taken to be complete and to hold every volume.
    pub fn supply_backups(&mut self, request: &OpsRequest) {
        let cluster = self.store.get(&self.cluster).unwrap_or_default();
        for entry in &request.entries {
            let Some(backup) = entry.backup() else { continue };
            let namespace = backup.namespace.as_deref().unwrap_or(&self.cluster.namespace);
            let key = Key::new(Resource::Backup, namespace, &backup.name);
            let written = backup.namespace.as_deref().or(request.meta.namespace.as_deref());
            if let Some(supplied) = self.supplied(Resource::Backup, &backup.name, written) {
                self.store.create(key, supplied.clone());
                continue;
            }
            let spec = api::component_spec(&cluster, &entry.component).unwrap_or(&Value::Null);
            let claims = [spec]
                .into_iter()
                .chain(items(&spec["instances"]))
                .flat_map(|spec| items(&spec["volumeClaimTemplates"]));
            let mut assumed = self
                .store
                .get(&key)
                .map_or(json!({"status": {"phase": "Completed"}}), |known| Value::clone(&known));
            let volumes = field(&mut assumed, &["status", "backupMethod", "targetVolumes", "volumes"]);
            *volumes = items(volumes).iter().chain(claims.map(|claim| &claim["name"])).cloned().collect();
            self.store.create(key, assumed);
        }
    }

    /// A plan passes over annotations that it cannot read, and knows of a request under way even if the
    /// queue does not list it.
    fn mend_annotations(&self, object: &mut Value, cluster: &Cluster) {
        if read_marks(object).is_none() {
            remove(field(object, &["metadata", "annotations"]), APPLIED_ANNOTATION);
        }
        let mut queue = cluster.queue.clone().unwrap_or_default();
        for request in self.under_way.iter().filter(|request| request.phase != Some(Phase::Pending)) {
            if queue.iter().all(|entry| entry.name != request.meta.name) {
                let (name, request_type) = (request.meta.name.clone(), request.request_type.clone());
                queue.push(QueueEntry { name, request_type, ..QueueEntry::default() });
            }
        }
        api::write_queue(object, &queue);
    }

    /// Stores a new request under a name of its own, which it returns.
    pub fn submit(&mut self, written: &Value) -> String {
        let request = OpsRequest::read(written, None);
        self.supply_backups(&request);
        let stem = Some(request.meta.name.trim_end_matches('-'))
            .filter(|name| !name.is_empty())
            .unwrap_or("request");
        let mut key = self.key(Resource::OpsRequest, stem);
        for number in 2.. {
            if self.store.get(&key).is_none() {
                break;
            }
            key.name = format!("{stem}-{number}");
        }
        let mut object = written.clone();
        remove(&mut object, "status");
        for set_by_server in ["uid", "deletionTimestamp"] {
            remove(field(&mut object, &["metadata"]), set_by_server);
        }
        self.store.create(key.clone(), object);
        key.name
    }
}
