//! Whether the operator can give a stored Cluster the pods and shards that it asks for.

use serde_json::Value;

use super::Context;
use crate::api::{ApiVersion, Cluster, Component, Kind, Limits};
use crate::diagnostic::wording::{did_you_mean, listed, quoted};
use crate::diagnostic::{Code, Diagnostic, Severity, has_errors};
use crate::instances;
use crate::validate::limits::Bounds;
use crate::validate::{Lookup, definition_of, sharding_definition_of};

pub(super) fn check(object: &Value, document: Option<usize>, context: &Context) -> Vec<Diagnostic> {
    let cluster = Cluster::read(object, document);
    let version = ApiVersion::of(object);
    let mut resolved = cluster.clone();
    if let Some(topology) = context.objects.topology_of(&cluster) {
        resolved.follow(topology);
    }
    let mut counts = Counts { context, document, found: Vec::new(), unsupplied: Vec::new() };
    for (component, resolved) in cluster.components().iter().zip(resolved.components()) {
        if !has_errors(&component.faults) {
            counts.found.extend(instances::faults(&cluster, component, context.objects));
        }
        if version == ApiVersion::Current {
            // Of what the reader finds, the schema leaves only repeated names and podplan's own limits.
            let is_news =
                |fault: &&Diagnostic| matches!(fault.code, Code::DUPLICATE_NAME | Code::INPUT_TOO_LARGE);
            counts.found.extend(component.faults.iter().filter(is_news).cloned());
            counts.check_limits(component, resolved);
        }
    }
    if version == ApiVersion::Older {
        counts.found.iter_mut().for_each(|fault| fault.severity = Severity::Warning);
    }
    if !counts.unsupplied.is_empty() {
        let message = format!("not checked: the limits that {} may set", listed(&counts.unsupplied));
        let help = "Supply those ComponentDefinitions and ShardingDefinitions.";
        counts.found.push(Diagnostic::new(Code::UNCHECKED, message, help).at(document, "spec"));
    }
    counts.found
}

struct Counts<'a> {
    context: &'a Context<'a>,
    document: Option<usize>,
    found: Vec<Diagnostic>,
    unsupplied: Vec<String>,
}

impl Counts<'_> {
    /// `component` is `written` with the definitions that its topology gives it.
    fn check_limits(&mut self, written: &Component, component: &Component) {
        let objects = self.context.objects;
        let lookup = definition_of(objects, component);
        let path = written.definition.as_ref().map(|_| component.spec_path("componentDef"));
        self.check_supplied(lookup, Kind::ComponentDefinition, path);
        let Some(sharding) = &component.sharding else {
            return self.check_replicas(
                component,
                component.spec.shape.replicas,
                component.spec_path("replicas"),
                lookup,
            );
        };
        let mut default_shards = sharding.shards;
        for (index, template) in
            sharding.templates.iter().enumerate().filter(|(_, template)| template.shards > 0)
        {
            let path = format!("{}.shardTemplates[{index}].replicas", component.path);
            self.check_replicas(component, template.replicas.unwrap_or(1), path, lookup);
            default_shards -= template.shards;
        }
        if default_shards > 0 {
            self.check_replicas(
                component,
                component.spec.shape.replicas,
                component.spec_path("replicas"),
                lookup,
            );
        }
        let lookup = sharding_definition_of(objects, component);
        let is_written = written.sharding.as_ref().is_some_and(|sharding| sharding.definition.is_some());
        self.check_supplied(
            lookup,
            Kind::ShardingDefinition,
            is_written.then(|| format!("{}.shardingDef", component.path)),
        );
        // Unlike a request, a Cluster has no default limit on its shards.
        let fault =
            Bounds::of(lookup, Limits { min: 0, max: i64::MAX }).check_shards(component, sharding.shards);
        self.found.extend(fault.map(|fault| fault.at(self.document, format!("{}.shards", component.path))));
    }

    /// `path` is where the Cluster itself names the definition.
    fn check_supplied(&mut self, lookup: Lookup, kind: Kind, path: Option<String>) {
        let Lookup::Missing(name) = lookup else { return };
        if let Some(path) = path.filter(|_| self.context.options.complete.contains(&kind)) {
            let known = self.context.objects.definitions(kind).iter().map(|definition| &definition.name);
            let message = format!("no {} answers to {}", kind.as_str(), quoted(name));
            let help = format!("{}Install the addon that provides it.", did_you_mean(name, known));
            self.found
                .push(Diagnostic::new(Code::DEFINITION_NOT_FOUND, message, help).at(self.document, path));
        } else if !self.unsupplied.iter().any(|known| known == name) {
            self.unsupplied.push(name.to_owned());
        }
    }

    fn check_replicas(&mut self, component: &Component, replicas: i64, path: String, lookup: Lookup) {
        let bounds = Bounds::of(lookup, Limits::REPLICAS);
        let Some(mut fault) = bounds.check_replicas(component, None, replicas, replicas) else { return };
        if lookup.found().is_none() {
            let help = "Supply its ComponentDefinition, whose `replicasLimit` may allow this.";
            fault = Diagnostic::new(Code::OUTSIDE_DEFAULT_LIMITS, fault.message + " by default", help);
        }
        self.found.push(fault.at(self.document, path));
    }
}
