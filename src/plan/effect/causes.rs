//! What differs in a pod between two versions of a Cluster, once every override is applied.

use serde_json::Value;

use super::{engine, references};
use crate::api::{Behaviour, Component, Quantity, items, keys, text};
use crate::plan::context::Context;
use crate::plan::fields::{is_same, keys_of, pod_spec_fields};

/// What a difference takes by itself, before any policy. From the mildest up.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub(in crate::plan) enum Takes {
    /// It depends on something that podplan cannot see.
    Unknown,
    Metadata,
    Resize,
    Image,
    NewPod,
}

/// A field of the Cluster, and what its difference takes.
pub(in crate::plan) type Cause = (&'static str, Takes);

/// The parts of one version of a Cluster that make up a pod, from the weakest up.
#[derive(Clone, Copy)]
pub(in crate::plan) struct Layers<'v> {
    pub view: &'v Component,
    cluster: &'v Value,
    component: &'v Value,
    pub shard_template: &'v Value,
    pub template: &'v Value,
}

impl<'v> Layers<'v> {
    pub fn new(cluster: &'v Value, view: &'v Component, shard_template: &str, template: &str) -> Self {
        let named = |list: &'v Value, name: &str| {
            items(list).iter().find(|item| item["name"] == name).unwrap_or(&Value::Null)
        };
        let item = view.written(cluster);
        let component = if view.sharding.is_some() { &item["template"] } else { item };
        let shard_template = named(&item["shardTemplates"], shard_template);
        let layers = Self { view, cluster, component, shard_template, template: &Value::Null };
        Self { template: named(layers.of_workload("instances"), template), ..layers }
    }

    /// A shard template replaces a field whole.
    pub fn of_workload(&self, field: &str) -> &'v Value {
        or(&self.shard_template[field], &self.component[field])
    }

    fn of_cluster(&self, field: &str) -> &'v Value {
        &self.cluster["spec"][field]
    }

    /// An instance template overrides key by key.
    pub fn entry(&self, field: &str, key: &str) -> &'v Value {
        or(&self.template[field][key], &self.of_workload(field)[key])
    }

    pub fn policy(&self) -> &'v Value {
        or(self.of_workload("schedulingPolicy"), self.of_cluster("schedulingPolicy"))
    }

    /// A list whose items an instance template overrides by name.
    pub fn merged(&self, field: &str) -> Vec<Value> {
        let mut merged = items(self.of_workload(field)).to_vec();
        for own in items(&self.template[field]) {
            match merged.iter_mut().find(|shared| shared["name"] == own["name"]) {
                Some(shared) => *shared = own.clone(),
                None => merged.push(own.clone()),
            }
        }
        merged
    }

    pub fn amounts(&self) -> [Quantity; 4] {
        amounts(&self.template["resources"], self.of_workload("resources"))
    }

    pub fn updates_on_delete(&self) -> bool {
        self.of_workload("instanceUpdateStrategy")["type"] == "OnDelete"
    }

    fn uses_host_network(&self) -> bool {
        text(&self.cluster["metadata"]["annotations"][keys::HOST_NETWORK])
            .split(',')
            .any(|name| name == self.view.name)
    }
}

pub(super) fn or<'v>(stronger: &'v Value, weaker: &'v Value) -> &'v Value {
    if stronger.is_null() { weaker } else { stronger }
}

pub(super) fn between(context: &Context, [before, after]: [Layers; 2]) -> Vec<Cause> {
    let behaviour = context.definition(after.view).map(|definition| &definition.behaviour);
    let pair = Pair { context, behaviour, before, after };
    references::doubt_new(context, before, after);
    let mut causes = engine::causes(context, before, after);
    causes.extend(
        pod_spec_fields("spec")
            .filter(|field| pair.differs(field, |side| side.of_cluster(field)))
            .map(new_pod),
    );
    causes.extend(
        pod_spec_fields("template")
            .filter(|field| pair.differs(field, |side| side.of_workload(field)))
            .map(new_pod),
    );
    causes.extend(
        pod_spec_fields("instances")
            .filter(|field| pair.differs(field, |side| &side.template[field]))
            .map(new_pod),
    );
    let checks = [
        ("env", pair.env()),
        ("resources", pair.resources()),
        ("schedulingPolicy", pair.scheduling()),
        ("affinity", pair.affinity()),
        ("labels", pair.labels()),
        ("annotations", pair.annotations()),
        ("configs", pair.configs()),
        ("issuer", pair.issuer()),
        ("disableExporter", pair.exporter()),
        ("serviceRefs", pair.service_refs()),
        ("canary", pair.differs("", |side| &side.template["canary"]).then_some(Takes::Metadata)),
        (
            keys::HOST_NETWORK,
            (before.uses_host_network() != after.uses_host_network()).then_some(Takes::NewPod),
        ),
    ];
    causes.extend(checks.into_iter().filter_map(|(field, takes)| Some((field, takes?))));
    causes
}

fn new_pod(field: &'static str) -> Cause {
    (field, Takes::NewPod)
}

struct Pair<'p> {
    context: &'p Context<'p>,
    behaviour: Option<&'p Behaviour>,
    before: Layers<'p>,
    after: Layers<'p>,
}

impl<'p> Pair<'p> {
    fn both<T>(&self, read: impl Fn(&Layers<'p>) -> T) -> [T; 2] {
        [read(&self.before), read(&self.after)]
    }

    fn differs(&self, field: &str, read: impl Fn(&Layers<'p>) -> &'p Value) -> bool {
        !is_same(field, read(&self.before), read(&self.after))
    }

    /// Every container gets the component's values, and only the first a template's.
    fn env(&self) -> Option<Takes> {
        let [had, has] = self.both(|side| Value::from(side.merged("env")));
        let has_others = |behaviour: &Behaviour| {
            behaviour.has_sidecars || (behaviour.has_agent && self.context.rules().gives_agent_env)
        };
        let reaches_others =
            self.behaviour.is_none_or(has_others) && self.differs("env", |side| side.of_workload("env"));
        let is_hidden = self.differs("", |side| hidden(side.of_workload("env")))
            || self.differs("", |side| hidden(&side.template["env"]));
        (reaches_others || is_hidden || !is_same("env", &had, &has)).then_some(Takes::NewPod)
    }

    fn resources(&self) -> Option<Takes> {
        let [had, has] = self.both(|side| side.of_workload("resources"));
        let has_other_names = ["requests", "limits"].into_iter().any(|section| {
            let mut others =
                keys_of([&had[section], &has[section]]).into_iter().filter(|name| !RESIZABLE.contains(name));
            others.any(|name| !is_same(section, &had[section][name], &has[section][name]))
        });
        if has_other_names || !is_same("claims", &had["claims"], &has["claims"]) {
            return Some(Takes::NewPod);
        }
        (self.before.amounts() != self.after.amounts()).then_some(Takes::Resize)
    }

    /// Tolerations reach a pod only when it is next made, and a scheduler's name is never taken off.
    fn scheduling(&self) -> Option<Takes> {
        let layers: Vec<[&Value; 2]> = if self.context.rules().merges_scheduling {
            vec![self.both(Layers::policy), self.both(|side| &side.template["schedulingPolicy"])]
        } else {
            vec![self.both(|side| or(&side.template["schedulingPolicy"], side.policy()))]
        };
        let differs = |[had, has]: [&Value; 2]| {
            let counts =
                |key: &&str| *key != "tolerations" && (*key != "schedulerName" || !has[key].is_null());
            keys_of([had, has]).into_iter().filter(counts).any(|key| !is_same(key, &had[key], &has[key]))
        };
        layers.into_iter().any(differs).then_some(Takes::NewPod)
    }

    /// The field of 0.9 and before, which any `schedulingPolicy` overrides.
    fn affinity(&self) -> Option<Takes> {
        let effective = |side: &Layers<'p>| match side.policy() {
            Value::Null => or(side.of_workload("affinity"), side.of_cluster("affinity")),
            _ => &Value::Null,
        };
        self.differs("affinity", effective).then_some(Takes::NewPod)
    }

    /// The keys that the pod would get anew. A key that is dropped stays on the pod.
    fn set_keys(&self, field: &str) -> Vec<&'p str> {
        let keys = keys_of([&self.after.template[field], self.after.of_workload(field)]).into_iter();
        keys.filter(|key| self.before.entry(field, key) != self.after.entry(field, key)).collect()
    }

    fn hides_change(&self, field: &str) -> bool {
        self.differs("", |side| hidden(side.of_workload(field)))
            || self.differs("", |side| hidden(&side.template[field]))
    }

    fn labels(&self) -> Option<Takes> {
        let reaches_pod = |key: &&str| {
            !self.context.rules().keeps_label_values
                || self.before.entry("labels", key).is_null()
                || !self.after.template["labels"][key].is_null()
        };
        (self.hides_change("labels") || self.set_keys("labels").iter().any(reaches_pod))
            .then_some(Takes::Metadata)
    }

    fn annotations(&self) -> Option<Takes> {
        let restarts = |key: &&str| {
            *key == keys::RESTART
                || (self.context.rules().restarts_on_config_marks
                    && key.starts_with("config.kubeblocks.io/restart"))
        };
        let set = self.set_keys("annotations");
        let [had, has] = self.both(|side| &side.template["annotations"]);
        let is_dropped = |key: &&str| restarts(key) && has[key].is_null();
        if set.iter().any(restarts) || keys_of([had, had]).iter().any(is_dropped) {
            return Some(Takes::NewPod);
        }
        (!set.is_empty() || self.hides_change("annotations")).then_some(Takes::Metadata)
    }

    fn configs(&self) -> Option<Takes> {
        let [had, has] = self.both(|side| side.of_workload("configs"));
        if is_same("configs", had, has) {
            return None;
        } else if self.context.rules().mounts_sources_directly {
            return Some(Takes::NewPod);
        } else if self.hides_change("configs") {
            return Some(Takes::Unknown);
        }
        let named = |list: &'p Value, name: &Value| {
            items(list).iter().find(|config| config["name"] == *name).unwrap_or(&Value::Null)
        };
        let names = items(had).iter().chain(items(has)).map(|config| &config["name"]);
        names.filter_map(|name| self.config(text(name), [named(had, name), named(has, name)])).max()
    }

    fn config(&self, name: &str, [had, has]: [&Value; 2]) -> Option<Takes> {
        let differs = |key: &str| !is_same(key, &had[key], &has[key]);
        let is_mounted = has["externalManaged"] == true;
        let changes_agent = differs("reconfigureAction")
            || (differs("reconfigure")
                && !(had["reconfigure"].is_boolean() || has["reconfigure"].is_boolean()));
        if differs("externalManaged") || (is_mounted && differs("configMap")) || changes_agent {
            return Some(Takes::NewPod);
        }
        let has_new_source = differs("configMap") && !has["configMap"].is_null();
        if !(differs("variables") || has_new_source || (is_mounted && differs("configHash"))) {
            return differs("reconfigure").then_some(Takes::Unknown);
        }
        let declared =
            self.behaviour.and_then(|behaviour| behaviour.configs.iter().find(|(known, _)| known == name));
        match declared {
            _ if has["restart"] == true => Some(Takes::NewPod),
            Some((_, restarts)) => restarts.then_some(Takes::NewPod),
            None => Some(Takes::Unknown),
        }
    }

    fn issuer(&self) -> Option<Takes> {
        let is_mounted =
            self.context.rules().mounts_sources_directly && *self.after.of_workload("tls") == true;
        (is_mounted && self.differs("issuer", |side| side.of_workload("issuer"))).then_some(Takes::NewPod)
    }

    fn exporter(&self) -> Option<Takes> {
        let [was_off, is_off] = self.both(|side| match side.of_workload("disableExporter") {
            Value::Null => *side.of_workload("monitor") == false,
            flag => *flag == true,
        });
        (was_off != is_off && self.behaviour.is_none_or(|behaviour| behaviour.has_exporter))
            .then_some(Takes::NewPod)
    }

    /// A reference that a variable reads can end up in the pod's spec, or only in a ConfigMap.
    fn service_refs(&self) -> Option<Takes> {
        let is_read = self.behaviour.is_none_or(|behaviour| behaviour.reads_service_refs);
        (is_read && self.differs("serviceRefs", |side| side.of_workload("serviceRefs")))
            .then_some(Takes::Unknown)
    }
}

const RESIZABLE: [&str; 2] = ["cpu", "memory"];

/// The requests and limits of CPU and memory. Kubernetes takes a missing request from the limit.
pub(super) fn amounts(stronger: &Value, weaker: &Value) -> [Quantity; 4] {
    let read =
        |section: &str, name: &str| Quantity::read(or(&stronger[section][name], &weaker[section][name]));
    let [cpu, memory] =
        RESIZABLE.map(|name| [read("requests", name).or(read("limits", name)), read("limits", name)]);
    [cpu[0], cpu[1], memory[0], memory[1]].map(Option::unwrap_or_default)
}

/// Redaction leaves a word in the place of a list or mapping that differs between versions.
fn hidden(value: &Value) -> &Value {
    if value.is_string() { value } else { &Value::Null }
}
