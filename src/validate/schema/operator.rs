//! What the operator asks of an object that the API server has stored.

use serde_json::Value;

use super::Context;
use super::releases::{LEGACY, Releases, V1, serving};
use crate::api::{Faults, Field, Kind, Topology, is_being_deleted, items};
use crate::derived::text;
use crate::diagnostic::wording::quoted;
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
    let Some(topologies) = context.objects.topologies(name) else {
        return spec.get("clusterDef").add(context.not_supplied("ClusterDefinition", name));
    };
    let wanted = spec.value()["topology"].as_str().filter(|name| !name.is_empty());
    let Some(topology) = Topology::choose(topologies, wanted) else {
        return spec.get("topology").add(Topology::unknown(name, wanted, topologies));
    };
    for (key, is_sharding) in [("componentSpecs", false), ("shardings", true)] {
        for part in spec.get(key).items() {
            let name = text(&part.value()["name"]);
            if topology.part(name, is_sharding).is_none() {
                part.get("name").add(topology.lacks(name, is_sharding));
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
