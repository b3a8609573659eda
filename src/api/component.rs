use std::sync::Arc;

use indexmap::IndexSet;
use serde_json::Value;

use super::entry::read_names;
use super::meta::items;
use super::{Field, Quantity, keys};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic};

/// The longest list of templates, of changes to them or of a request's entries. These are searched by
/// name, and flat ordinals are assigned, at a cost that is quadratic in their number.
const MOST_NAMED_ITEMS: usize = 2_048;

/// The ordinals that a group of pods may take.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
pub struct Ordinals {
    /// Inclusive ranges as written, with each discrete value as a range of one.
    pub ranges: Vec<(i64, i64)>,
}

/// The CPU and memory that a pod asks for.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub struct Resources {
    /// CPU, then memory.
    pub requests: [Option<Quantity>; 2],
    /// CPU, then memory.
    pub limits: [Option<Quantity>; 2],
    /// Whether a value was not a quantity.
    pub is_unreadable: bool,
}

/// The template of one claim for each pod.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct ClaimTemplate {
    /// Its name, which is the volume's.
    pub name: String,
    /// What replaces `<name>-<workload>` in its claims' names.
    pub name_prefix: Option<String>,
    /// The storage that it requests.
    pub size: Option<Quantity>,
    pub(crate) class: Option<String>,
    pub(crate) access_modes: Value,
}

/// An instance template: a named group of pods within a component.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
#[non_exhaustive]
pub struct Template {
    /// Its name.
    pub name: Arc<str>,
    /// How many of the component's replicas it takes.
    pub replicas: i64,
    /// The ordinals that it draws from; any, if empty.
    pub ordinals: Ordinals,
    /// What it overrides of the component's resources.
    pub resources: Resources,
    /// Claim templates that replace the component's of the same name, or add to them.
    pub claims: Vec<ClaimTemplate>,
}

/// The three fields that a request changes in a component.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
pub struct Shape {
    /// All replicas, the templates' included.
    pub replicas: i64,
    /// The instance templates, in order.
    pub templates: Vec<Template>,
    /// Pod names that are skipped.
    pub offline: Arc<[Arc<str>]>,
}

/// All that decides a workload's pods, claims and capacity.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
#[non_exhaustive]
pub struct WorkloadSpec {
    /// Replicas, templates and offline names.
    pub shape: Shape,
    /// The ordinals of the pods outside any template.
    pub ordinals: Ordinals,
    /// Whether pod names leave out the template.
    pub is_flat: bool,
    /// Each pod's resources.
    pub resources: Resources,
    /// Each pod's claim templates.
    pub claims: Vec<ClaimTemplate>,
}

/// A named set of shards that overrides parts of the sharding's template, each whole.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct ShardTemplate {
    /// Its name.
    pub name: String,
    /// How many of the sharding's shards it takes.
    pub shards: i64,
    /// The ids of default shards that it takes over.
    pub shard_ids: Vec<String>,
    /// Its own replica count.
    pub replicas: Option<i64>,
    templates: Option<Vec<Template>>,
    ordinals: Option<Ordinals>,
    is_flat: Option<bool>,
    resources: Option<Resources>,
    claims: Option<Vec<ClaimTemplate>>,
}

/// What a sharding has beyond its template.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
#[non_exhaustive]
pub struct Sharding {
    /// All shards, the shard templates' included.
    pub shards: i64,
    /// The ShardingDefinition that it names.
    pub definition: Option<String>,
    /// Its shard templates.
    pub templates: Vec<ShardTemplate>,
    /// The full names of shards that are to go.
    pub offline: Vec<String>,
}

/// A component or a sharding of a Cluster.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
#[non_exhaustive]
pub struct Component {
    /// The name that requests use.
    pub name: String,
    /// Where it stands in the Cluster, such as `spec.shardings[0]`.
    pub path: String,
    /// Its spec, or for a sharding that of its template.
    pub spec: WorkloadSpec,
    /// Present for a sharding.
    pub sharding: Option<Sharding>,
    /// The name, prefix or pattern of its ComponentDefinition.
    pub definition: Option<String>,
    /// The engine version that it asks for.
    pub service_version: Option<String>,
    /// Whether a removed pod's claims stay.
    pub retains_when_scaled: bool,
    /// Whether a removed component's or shard's claims stay.
    pub retains_when_deleted: bool,
    /// Whether it is stopped, and so has no pods.
    pub is_stopped: bool,
    /// Its index in the Cluster's list; `None` if only the topology has it.
    pub(crate) index: Option<usize>,
    /// What is wrong with the fields above.
    pub faults: Vec<Diagnostic>,
}

impl Ordinals {
    pub(super) fn read(field: &Field) -> Self {
        if !field.is_set() {
            return Self::default();
        }
        field.expect_keys(&["ranges", "discrete"]);
        let bound = |bound: Field| {
            if !bound.is_set() {
                bound.report_missing();
            }
            bound.integer().unwrap_or(0)
        };
        let read_range = |range: Field| {
            range.expect_keys(&["start", "end"]);
            (bound(range.get("start")), bound(range.get("end")))
        };
        let mut ranges: Vec<_> = field.get("ranges").items().map(read_range).collect();
        ranges.extend(
            field.get("discrete").items().filter_map(|value| value.integer()).map(|value| (value, value)),
        );
        Self { ranges }
    }
}

impl Resources {
    pub(crate) fn read(value: &Value) -> Self {
        let mut is_unreadable = false;
        let mut read = |section: &str| {
            ["cpu", "memory"].map(|key| {
                let value = &value[section][key];
                let quantity = Quantity::read(value);
                is_unreadable |= quantity.is_none() && !value.is_null();
                quantity
            })
        };
        Self { requests: read("requests"), limits: read("limits"), is_unreadable }
    }

    /// The CPU and memory that a pod requests once a template's values are laid over these.
    /// As in Kubernetes, a limit without a request is the request.
    pub fn requested(&self, overrides: Option<&Resources>) -> [Quantity; 2] {
        let overrides = overrides.unwrap_or(self);
        [0, 1].map(|key| {
            let request = overrides.requests[key].or(self.requests[key]);
            request.or(overrides.limits[key]).or(self.limits[key]).unwrap_or_default()
        })
    }
}

impl ClaimTemplate {
    fn read_all(field: &Field) -> Vec<Self> {
        let read = |claim: Field| {
            let value = claim.value();
            let prefix = value["persistentVolumeClaimName"].as_str().filter(|prefix| !prefix.is_empty());
            Self {
                name: claim.get("name").required_name().to_owned(),
                name_prefix: prefix
                    .or(value["annotations"][keys::PVC_NAME_PREFIX].as_str())
                    .map(str::to_owned),
                size: Quantity::read(&value["spec"]["resources"]["requests"]["storage"]),
                class: value["spec"]["storageClassName"].as_str().map(str::to_owned),
                access_modes: value["spec"]["accessModes"].clone(),
            }
        };
        field.items().map(read).collect()
    }
}

impl Template {
    pub(super) fn read(field: &Field) -> Self {
        Self {
            name: field.get("name").required_name().into(),
            replicas: field.get("replicas").count().unwrap_or(1),
            ordinals: Ordinals::read(&field.get("ordinals")),
            resources: Resources::read(&field.value()["resources"]),
            claims: ClaimTemplate::read_all(&field.get("volumeClaimTemplates")),
        }
    }

    fn read_all(field: &Field) -> Vec<Self> {
        // 0.8 kept pod names under the same key.
        if items(field.value()).iter().all(Value::is_string) && field.value().is_array() {
            return Vec::new();
        }
        check_unique(field, "name");
        let read = |template: Field| {
            template.expect_spelling(&["name", "replicas", "ordinals", "resources", "volumeClaimTemplates"]);
            Self::read(&template)
        };
        field.items().take(MOST_NAMED_ITEMS).map(read).collect()
    }
}

/// Reports a list of named things that is too long or repeats a name. An item without `key` goes by `name`.
pub(super) fn check_unique(list: &Field, key: &str) {
    match items(list.value()).len() {
        0 | 1 => return,
        length if length > MOST_NAMED_ITEMS => {
            let problem = format!("has {length} entries, and podplan reads at most {MOST_NAMED_ITEMS}");
            return list.report(Code::INPUT_TOO_LARGE, &problem, "Use fewer entries.");
        }
        _ => {}
    }
    let mut seen = IndexSet::new();
    for item in list.items() {
        let key = if item.value()[key].is_null() { "name" } else { key };
        if let Some(name) = item.value()[key].as_str().filter(|name| !seen.insert(*name)) {
            let problem = format!("repeats {}", quoted(name));
            item.get(key).report(Code::DUPLICATE_NAME, &problem, "Merge the two entries, or rename one.");
        }
    }
}

impl Shape {
    pub(super) fn read(field: &Field) -> Self {
        Self {
            replicas: field.get("replicas").count().unwrap_or(1),
            templates: Template::read_all(&field.get("instances")),
            offline: read_names(&field.get("offlineInstances")).into(),
        }
    }

    /// The template of that name.
    pub fn template(&self, name: &str) -> Option<&Template> {
        self.templates.iter().find(|template| &*template.name == name)
    }

    /// Its offline names that `other` lacks.
    pub(crate) fn offline_unlike(&self, other: &Shape) -> Vec<Arc<str>> {
        if Arc::ptr_eq(&self.offline, &other.offline) {
            return Vec::new();
        }
        let others: IndexSet<&str> = other.offline.iter().map(|name| &**name).collect();
        self.offline.iter().filter(|name| !others.contains(&***name)).cloned().collect()
    }

    /// The replicas that the templates take together.
    pub fn template_replicas(&self) -> i64 {
        self.templates.iter().map(|template| template.replicas).sum()
    }
}

impl ShardTemplate {
    fn read(field: &Field) -> Self {
        let if_set = |key| Some(field.get(key)).filter(Field::is_set);
        Self {
            name: field.get("name").required_name().to_owned(),
            shards: field.get("shards").count().unwrap_or(0),
            shard_ids: names(&field.get("shardIDs")),
            replicas: field.get("replicas").count(),
            templates: if_set("instances").map(|field| Template::read_all(&field)),
            ordinals: if_set("ordinals").map(|field| Ordinals::read(&field)),
            is_flat: if_set("flatInstanceOrdinal").map(|field| field.flag()),
            resources: if_set("resources").map(|field| Resources::read(field.value())),
            claims: if_set("volumeClaimTemplates").map(|field| ClaimTemplate::read_all(&field)),
        }
    }

    /// The spec of this template's shards.
    pub fn overriding(&self, spec: &WorkloadSpec) -> WorkloadSpec {
        WorkloadSpec {
            shape: Shape {
                replicas: self.replicas.unwrap_or(spec.shape.replicas),
                templates: self.templates.as_ref().unwrap_or(&spec.shape.templates).clone(),
                offline: spec.shape.offline.clone(),
            },
            ordinals: self.ordinals.as_ref().unwrap_or(&spec.ordinals).clone(),
            is_flat: self.is_flat.unwrap_or(spec.is_flat),
            resources: self.resources.unwrap_or(spec.resources),
            claims: self.claims.as_ref().unwrap_or(&spec.claims).clone(),
        }
    }
}

impl Component {
    pub(super) fn read(field: &Field) -> Self {
        field.expect_spelling(&[
            "replicas",
            "instances",
            "offlineInstances",
            "ordinals",
            "flatInstanceOrdinal",
            "volumeClaimTemplates",
            "persistentVolumeClaimRetentionPolicy",
        ]);
        let retention = field.get("persistentVolumeClaimRetentionPolicy");
        retention.expect_keys(&["whenScaled", "whenDeleted"]);
        let retains = |key| {
            let policy = retention.get(key);
            if let Some(other) = policy.text().filter(|policy| !["Retain", "Delete", ""].contains(policy)) {
                policy.report(
                    Code::INVALID_VALUE,
                    &format!("is {}", quoted(other)),
                    "Use `Retain` or `Delete`.",
                );
            }
            policy.value() == "Retain"
        };
        Self {
            name: field.get("name").name().unwrap_or_default().to_owned(),
            path: field.path(),
            index: Some(field.index()),
            spec: WorkloadSpec {
                shape: Shape::read(field),
                ordinals: Ordinals::read(&field.get("ordinals")),
                is_flat: field.get("flatInstanceOrdinal").flag(),
                resources: Resources::read(&field.value()["resources"]),
                claims: ClaimTemplate::read_all(&field.get("volumeClaimTemplates")),
            },
            sharding: None,
            definition: field.get("componentDef").name().map(str::to_owned),
            service_version: field.value()["serviceVersion"].as_str().map(str::to_owned),
            retains_when_scaled: retains("whenScaled"),
            retains_when_deleted: retains("whenDeleted"),
            is_stopped: field.get("stop").flag(),
            faults: Vec::new(),
        }
    }

    pub(super) fn read_sharding(field: &Field) -> Self {
        field.expect_spelling(&["shards", "template", "shardTemplates", "offline", "shardingDef"]);
        let templates = field.get("shardTemplates");
        check_unique(&templates, "name");
        let sharding = Sharding {
            shards: field.get("shards").count().unwrap_or(0),
            definition: field.get("shardingDef").name().map(str::to_owned),
            templates: templates
                .items()
                .take(MOST_NAMED_ITEMS)
                .map(|item| ShardTemplate::read(&item))
                .collect(),
            offline: names(&field.get("offline")),
        };
        Self {
            name: field.get("name").required_name().to_owned(),
            path: field.path(),
            index: Some(field.index()),
            sharding: Some(sharding),
            ..Self::read(&field.get("template"))
        }
    }

    /// What a topology makes of it once the Cluster no longer lists it.
    pub(crate) fn blank(&self) -> Self {
        Self {
            name: self.name.clone(),
            path: "spec".to_owned(),
            sharding: self
                .sharding
                .as_ref()
                .map(|sharding| Sharding { definition: sharding.definition.clone(), ..Sharding::default() }),
            definition: self.definition.clone(),
            service_version: self.service_version.clone(),
            ..Self::default()
        }
    }

    /// Its item in the object of the Cluster that it was read from, or null.
    pub(crate) fn written<'v>(&self, cluster: &'v Value) -> &'v Value {
        let spec = &cluster["spec"];
        let list = match &spec["shardings"] {
            _ if self.sharding.is_none() => &spec["componentSpecs"],
            Value::Null => &spec["shardingSpecs"],
            shardings => shardings,
        };
        self.index.map_or(&Value::Null, |index| &list[index])
    }

    /// The shard count of a sharding.
    pub fn shards(&self) -> Option<i64> {
        self.sharding.as_ref().map(|sharding| sharding.shards)
    }

    /// The path of one of its spec's fields, which for a sharding is under `template`.
    pub fn spec_path(&self, field: &str) -> String {
        [self.path.as_str(), if self.sharding.is_some() { ".template." } else { "." }, field].concat()
    }

    /// ``component `mysql` `` or ``sharding `part` ``, for messages.
    pub fn title(&self) -> String {
        [if self.sharding.is_some() { "sharding " } else { "component " }, &quoted(&self.name)].concat()
    }
}

fn names(list: &Field) -> Vec<String> {
    list.items().filter_map(|name| name.text()).map(str::to_owned).collect()
}
