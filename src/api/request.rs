use serde_json::Value;

use super::component::check_unique;
use super::meta::{annotation, is_legacy, is_stored, items, text, unserved_version};
use super::{Component, Entry, Faults, Field, Kind, Meta, Quantity, Shape, keys};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Severity};

/// Where a request stands.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[allow(missing_docs, reason = "each is named as in KubeBlocks")]
pub enum Phase {
    Pending,
    Creating,
    Running,
    Cancelling,
    Succeed,
    Failed,
    Cancelled,
    Aborted,
}

impl Phase {
    /// The phase of that name.
    pub fn named(name: &str) -> Option<Self> {
        use Phase::{Aborted, Cancelled, Cancelling, Creating, Failed, Pending, Running, Succeed};
        let all = [Pending, Creating, Running, Cancelling, Succeed, Failed, Cancelled, Aborted];
        all.into_iter().find(|phase| phase.as_str() == name)
    }

    /// A request's phase, if it has one.
    pub fn of(request: &Value) -> Option<Self> {
        Self::named(request["status"]["phase"].as_str()?)
    }

    /// The value of `status.phase`.
    pub fn as_str(self) -> &'static str {
        match self {
            Phase::Pending => "Pending",
            Phase::Creating => "Creating",
            Phase::Running => "Running",
            Phase::Cancelling => "Cancelling",
            Phase::Succeed => "Succeed",
            Phase::Failed => "Failed",
            Phase::Cancelled => "Cancelled",
            Phase::Aborted => "Aborted",
        }
    }

    /// Whether the request has ended.
    pub fn is_terminal(self) -> bool {
        matches!(self, Phase::Succeed | Phase::Failed | Phase::Cancelled | Phase::Aborted)
    }
}

/// What a request recorded of one component before changing it.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct Snapshot {
    /// The component or sharding.
    pub component: String,
    /// Its replicas, templates and offline names, for a replica change.
    pub shape: Option<Shape>,
    /// Its shard count, for a change of that.
    pub shards: Option<i64>,
}

impl Snapshot {
    /// The component with the recorded values put back.
    pub fn restoring(&self, component: &Component) -> Component {
        let mut restored = component.clone();
        if let Some(shape) = &self.shape {
            restored.spec.shape = shape.clone();
        }
        if let (Some(sharding), Some(shards)) = (&mut restored.sharding, self.shards) {
            sharding.shards = shards;
        }
        restored
    }
}

/// An OpsRequest of any type and release.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct OpsRequest {
    /// Which object it is.
    pub meta: Meta,
    /// Whether it is of the API that KubeBlocks 0.7 to 0.9 serve.
    pub is_legacy: bool,
    /// The Cluster that it names.
    pub cluster: String,
    /// The path of the field that names the Cluster.
    pub cluster_path: &'static str,
    /// Its `spec.type`.
    pub request_type: String,
    /// Whether it is, or was clearly meant to be, a HorizontalScaling request.
    pub is_scaling: bool,
    /// Whether it skips the phase check.
    pub force: bool,
    /// Whether it waits for its turn even when forced.
    pub enqueue_on_force: bool,
    /// Whether it is to be cancelled.
    pub cancel: bool,
    /// Whether wrong pod names are dropped instead of refused.
    pub ignores_wrong_names: bool,
    /// How long it waits for the Cluster's phase; 0 is not at all.
    pub precondition_deadline_seconds: i64,
    /// For a request whose deadline is yet to start, the path of an entry's field that KubeBlocks writes back in another form than it was given.
    pub rewritten_field: Option<String>,
    /// What it asks of each component.
    pub entries: Vec<Entry>,
    /// Its `status.phase`.
    pub phase: Option<Phase>,
    /// Its `status.lastConfiguration`.
    pub snapshots: Vec<Snapshot>,
    /// Whether it came from an API server, and when that took it.
    pub(crate) is_stored: bool,
    pub(crate) created: String,
    /// The components that its type's own list names.
    pub(crate) components: Vec<String>,
    /// The path of a field of its type's own list that KubeBlocks writes back in another form.
    pub(crate) respelled_field: Option<String>,
    /// What is wrong with the fields above.
    pub faults: Vec<Diagnostic>,
}

impl OpsRequest {
    /// The `spec.type` that podplan's controller carries out.
    pub const SCALING: &str = "HorizontalScaling";

    /// Reads a request; `document` is its index in the input, if it has one.
    pub fn read(object: &Value, document: Option<usize>) -> Self {
        let faults = Faults::new(document);
        let root = faults.root(object);
        let spec = root.get("spec");
        let is_legacy = is_legacy(object);
        if let Some(fault) = unserved_version(object, Kind::OpsRequest) {
            root.get("apiVersion").add(fault);
        }
        spec.expect_spelling(&["clusterName", "horizontalScaling", "force", "cancel", "enqueueOnForce"]);
        let (cluster, cluster_path) = match spec.get("clusterName").name() {
            None if spec.get("clusterRef").is_set() => (spec.get("clusterRef").name(), "spec.clusterRef"),
            name => (name, "spec.clusterName"),
        };
        if !is_legacy && cluster_path == "spec.clusterRef" {
            let problem =
                "is planned as in 0.9, but KubeBlocks 1.x has no such field and would find no Cluster";
            spec.get("clusterRef").report(Code::UNKNOWN_FIELD, problem, "Rename it to `clusterName`.");
        }
        let entries = spec.get("horizontalScaling");
        check_unique(&entries, "componentName");
        for key in ["timeoutSeconds", "ttlSecondsAfterSucceed", "ttlSecondsAfterUnsuccessfulCompletion"] {
            spec.get(key).integer();
        }
        let deadline = spec.either("preConditionDeadlineSeconds", "ttlSecondsBeforeAbort").integer();
        let respelled_field =
            IMMUTABLE_LISTS.iter().find_map(|key| rewritten_field(&spec.get(key), "", is_legacy));
        let mut request = Self {
            meta: Meta::read(&root, document),
            is_legacy,
            cluster: cluster.unwrap_or_default().to_owned(),
            cluster_path,
            request_type: spec.value()["type"].as_str().unwrap_or_default().to_owned(),
            is_scaling: is_scaling(&spec),
            force: spec.get("force").flag(),
            enqueue_on_force: spec.get("enqueueOnForce").flag(),
            cancel: spec.get("cancel").flag(),
            ignores_wrong_names: !is_legacy && annotation(object, keys::IGNORE_VALIDATION) == Some("true"),
            precondition_deadline_seconds: deadline.unwrap_or(0),
            rewritten_field: respelled_field.clone().filter(|_| {
                deadline.is_some() && annotation(object, keys::QUEUE_END).is_none_or(str::is_empty)
            }),
            respelled_field,
            components: Vec::new(),
            is_stored: is_stored(object),
            created: text(&object["metadata"]["creationTimestamp"]).to_owned(),
            entries: entries.items().map(|entry| Entry::read(&entry, is_legacy)).collect(),
            phase: Phase::of(object),
            snapshots: read_snapshots(&root.get("status").get("lastConfiguration").get("components")),
            faults: Vec::new(),
        };
        if object["metadata"]["annotations"][keys::IGNORE_VALIDATION].is_boolean() {
            root.get("metadata").get("annotations").get(keys::IGNORE_VALIDATION).report_type("text");
        }
        if request.meta.name.is_empty() && object["metadata"]["name"].is_null() {
            let nameless = Diagnostic::new(
                Code::MISSING_FIELD,
                "the request has no name, so it cannot be created",
                "Add `metadata.name`.",
            );
            root.get("metadata").add(nameless.with_severity(Severity::Warning));
        }
        let named = items(request.list_of(object)).iter().filter_map(|entry| entry["componentName"].as_str());
        request.components = named.map(str::to_owned).collect();
        request.faults = faults.take();
        request
    }

    /// Whether it waits for the requests ahead of it.
    pub(crate) fn takes_its_turn(&self) -> bool {
        !self.force || self.enqueue_on_force
    }

    /// The keys under `spec` that lead to its type's own list.
    fn list_keys(&self) -> impl Iterator<Item = String> {
        let mut key = if self.is_scaling { Self::SCALING } else { &self.request_type }
            .replace("RebuildInstance", "RebuildFrom");
        key.get_mut(..1).into_iter().for_each(str::make_ascii_lowercase);
        let inner = (key == "upgrade").then(|| "components".to_owned());
        [key].into_iter().chain(inner)
    }

    /// The path of that list, such as `spec.restart`.
    pub(crate) fn list_path(&self) -> String {
        self.list_keys().fold("spec".to_owned(), |path, key| format!("{path}.{key}"))
    }

    pub(crate) fn list_of<'v>(&self, object: &'v Value) -> &'v Value {
        self.list_keys().fold(&object["spec"], |parent, key| &parent[key])
    }

    /// Its entry for that component.
    pub fn entry(&self, component: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.component == component)
    }

    /// What it recorded of that component.
    pub fn snapshot(&self, component: &str) -> Option<&Snapshot> {
        self.snapshots.iter().find(|snapshot| snapshot.component == component)
    }
}

fn is_scaling(spec: &Field) -> bool {
    let field = spec.get("type");
    if field.value() == OpsRequest::SCALING {
        return true;
    }
    let has_entries = spec.get("horizontalScaling").is_set();
    match field.value().as_str() {
        None if has_entries => field.report_missing(),
        Some(other) if other.to_ascii_lowercase().starts_with("h") && (has_entries || other.len() > 5) => {
            field.report(
                Code::INVALID_VALUE,
                &format!("is {}", quoted(other)),
                "Did you mean `HorizontalScaling`?",
            );
        }
        _ => return false,
    }
    true
}

/// The fields of a request that the API server does not let change.
const IMMUTABLE_LISTS: [&str; 7] =
    ["horizontalScaling", "upgrade", "start", "stop", "restart", "switchover", "rebuildFrom"];

/// KubeBlocks drops empty lists, writes quantities in canonical form and, from 1.0, gives a template `ordinals`.
/// Before 1.0 it drops `inPlace: false`.
fn rewritten_field(field: &Field, key: &str, is_legacy: bool) -> Option<String> {
    let is_canonical =
        |value: &Value| Quantity::read(value).is_none_or(|quantity| *value == quantity.to_string());
    match field.value() {
        Value::Array(items) if items.is_empty() => Some(field.path()),
        Value::Array(_) => field.items().find_map(|item| {
            let lacks_ordinals = !is_legacy && key == "newInstances" && item.value()["ordinals"].is_null();
            if lacks_ordinals { Some(item.path()) } else { rewritten_field(&item, "", is_legacy) }
        }),
        Value::Object(_) => field.entries().find_map(|(child, field)| match key {
            "requests" | "limits" => (!is_canonical(field.value())).then(|| field.path()),
            _ => rewritten_field(&field, child, is_legacy),
        }),
        Value::Bool(false) if is_legacy && key == "inPlace" => Some(field.path()),
        _ => None,
    }
}

fn read_snapshots(components: &Field) -> Vec<Snapshot> {
    let read = |(component, field): (&str, Field)| Snapshot {
        component: component.to_owned(),
        shape: field.get("replicas").is_set().then(|| Shape::read(&field)),
        shards: field.get("shards").count(),
    };
    components.entries().map(read).collect()
}
