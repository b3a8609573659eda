//! What the operator asks of an object that the API server has stored.

use serde_json::Value;

use super::Context;
use super::releases::{LEGACY, Releases, V1, serving};
use crate::api::{Faults, Field, Kind, is_being_deleted, items};
use crate::derived::{name_of, text};
use crate::diagnostic::wording::{did_you_mean, listed, quoted};
use crate::diagnostic::{Code, Diagnostic};

/// What the checks found, bar values of the wrong type, which the releases that refuse them report.
pub(super) fn findings(faults: &Faults) -> impl Iterator<Item = Diagnostic> {
    faults.take().into_iter().filter(|fault| fault.code != Code::WRONG_TYPE)
}

/// The rules for a Cluster or request that need no other object.
pub(super) fn check_alone(object: &Field) {
    let (spec, releases) = (object.get("spec"), serving(object.value()));
    match Kind::of(object.value()) {
        Some(Kind::Cluster | Kind::OpsRequest) if !spec.is_set() => {
            spec.report(
                Code::INCOMPLETE_OBJECT,
                "is missing",
                "Add it, and check its spelling and indentation.",
            );
        }
        Some(Kind::Cluster) if releases == V1 && spec.get("clusterDef").text().is_none() => {
            check_named_definitions(&spec);
        }
        Some(Kind::OpsRequest) => check_request(&spec, releases),
        _ => {}
    }
}

fn check_request(spec: &Field, releases: Releases) {
    let is_named = |key| !text(spec.get(key).value()).is_empty();
    if !(is_named("clusterName") || (releases == LEGACY && is_named("clusterRef"))) {
        let problem = "is missing, so KubeBlocks finds no Cluster and fails the request";
        spec.get("clusterName").report(Code::INCOMPLETE_OBJECT, problem, "Name the Cluster.");
    }
    let entries = spec.get("horizontalScaling");
    if spec.value()["type"] == "HorizontalScaling" && items(entries.value()).is_empty() {
        let problem = "has no entries, so KubeBlocks fails the request";
        entries.report(Code::INCOMPLETE_OBJECT, problem, "Add one for each component to scale.");
    }
}

pub(super) fn check_deletion(cluster: &Field) {
    let spec = cluster.get("spec");
    let policy = spec.get("terminationPolicy");
    if is_being_deleted(cluster.value()) && policy.value() == "DoNotTerminate" {
        let problem = "is `DoNotTerminate`, so the Cluster is not deleted";
        policy.report(Code::DELETION_REFUSED, problem, "Change the policy to let it go.");
    }
}

/// The topology of an `apps.kubeblocks.io/v1` Cluster that names a ClusterDefinition covers every part.
pub(super) fn check_topology(spec: &Field, context: &Context) {
    let Some(name) = spec.get("clusterDef").text() else { return };
    let Some(definition) = context.catalog.named("ClusterDefinition", name, None) else {
        return spec.get("clusterDef").add(context.not_supplied("ClusterDefinition", name));
    };
    let Some(topology) = topology_of(spec.value(), definition) else {
        return report_unknown_topology(&spec.get("topology"), definition);
    };
    for (key, entries_key) in [("componentSpecs", "components"), ("shardings", "shardings")] {
        for part in spec.get(key).items() {
            let name = text(&part.value()["name"]);
            if entry_for(&topology[entries_key], name).is_none() {
                let known = names(&topology[entries_key]);
                let problem =
                    format!("is {}, which topology {} lacks", quoted(name), quoted(text(&topology["name"])));
                let help =
                    format!("{}Its {entries_key} are: {}.", did_you_mean(name, &known), listed(&known));
                part.get("name").report(Code::NOT_IN_TOPOLOGY, &problem, &help);
            }
        }
    }
}

fn check_named_definitions(spec: &Field) {
    let is_named = |value: &Value| !text(value).is_empty();
    // The definition is named, in a field that only `--deny unknown-field` or kubectl would refuse.
    if is_named(&spec.value()["clusterDefinitionRef"]) {
        let problem = "is missing, so KubeBlocks 1.x finds no definition and creates nothing";
        let help = "Rename `clusterDefinitionRef` to `clusterDef`.";
        let names_all = |part: &Value| is_named(&part["componentDef"]);
        if !items(&spec.value()["componentSpecs"]).iter().all(names_all) {
            return spec.get("clusterDef").report(Code::INCOMPLETE_OBJECT, problem, help);
        }
    }
    if is_named(&spec.value()["topology"]) {
        let help = "Name the ClusterDefinition that has this topology, or remove `topology`.";
        spec.get("topology").report(Code::NO_DEFINITION, "needs `spec.clusterDef`", help);
    }
    for component in
        spec.get("componentSpecs").items().filter(|part| !is_named(&part.value()["componentDef"]))
    {
        let problem = format!("({}) has no definition", quoted(text(&component.value()["name"])));
        component.report(Code::NO_DEFINITION, &problem, "Set its `componentDef`, or `spec.clusterDef`.");
    }
    for sharding in spec.get("shardings").items() {
        let value = sharding.value();
        if !is_named(&value["shardingDef"]) && !is_named(&value["template"]["componentDef"]) {
            let problem = format!("({}) has no definition", quoted(text(&value["name"])));
            let help = "Set its `shardingDef` or `template.componentDef`, or `spec.clusterDef`.";
            sharding.report(Code::NO_DEFINITION, &problem, help);
        }
    }
}

/// The topology that the spec names, or else the definition's default one.
pub(super) fn topology_of<'d>(spec: &Value, definition: &'d Value) -> Option<&'d Value> {
    let name = text(&spec["topology"]);
    let is_chosen = |topology: &&Value| {
        if name.is_empty() { topology["default"] == true } else { topology["name"] == name }
    };
    items(&definition["spec"]["topologies"]).iter().find(is_chosen)
}

/// A topology's entry for a part. An entry marked `template` stands for every name that starts with its own.
pub(super) fn entry_for<'t>(entries: &'t Value, name: &str) -> Option<&'t Value> {
    let covers = |entry: &&Value| {
        entry["name"] == name || (entry["template"] == true && name.starts_with(text(&entry["name"])))
    };
    items(entries).iter().find(covers)
}

fn report_unknown_topology(field: &Field, definition: &Value) {
    let (name, known) = (text(field.value()), names(&definition["spec"]["topologies"]));
    let lacks =
        if name.is_empty() { "default topology".to_owned() } else { format!("topology {}", quoted(name)) };
    let message = format!("ClusterDefinition {} has no {lacks}", quoted(name_of(definition)));
    let help = format!("{}Set `topology` to one of: {}.", did_you_mean(name, &known), listed(&known));
    field.add(Diagnostic::new(Code::UNKNOWN_TOPOLOGY, message, help));
}

fn names(list: &Value) -> Vec<&str> {
    items(list).iter().map(|item| text(&item["name"])).collect()
}
