//! Rules for `apps.kubeblocks.io/v1alpha1` Clusters that no released CRD enforces, so all are warnings.

use indexmap::IndexMap;
use serde_json::Value;

use super::Context;
use super::pattern::is_root_folder;
use super::walk::describe_change;
use crate::api::{Field, Quantity, items};
use crate::derived::{components, definition_entry, effective_service_ref, missing_entry, name_of, text};
use crate::diagnostic::wording::{listed, quoted};
use crate::diagnostic::{Code, Diagnostic};

pub(super) fn check(cluster: &Field, old: Option<&Value>, context: &Context) {
    let spec = cluster.get("spec");
    let list = spec.get("componentSpecs");
    let templates = spec.get("shardingSpecs");
    templates.items().for_each(|sharding| check_component(&sharding.get("template")));
    list.items().for_each(|component| check_component(&component));
    check_service_refs(cluster.value(), &list);
    check_definitions(&spec, context);
    // Whoever names a release asks what it does, and neither applies these.
    let checks_unreleased = context.options.release.is_none();
    if checks_unreleased {
        if !list.is_set() && !templates.is_set() {
            list.report(
                Code::UNENFORCED_RULE,
                "is declared required, but is missing",
                "List the components.",
            );
        }
        list.items().for_each(|component| check_mount_points(&component.get("userResourceRefs")));
    }
    if let Some(old) = old {
        check_update(&list, components(old), checks_unreleased);
    }
}

fn check_component(component: &Field) {
    let issuer = component.get("issuer");
    if component.value()["tls"] == true && !issuer.is_set() {
        issuer.report(
            Code::INCOMPLETE_TLS,
            "is needed with `tls: true`",
            "Add `issuer: {name: KubeBlocks}`.",
        );
    } else if issuer.value()["name"] == "UserProvided" && issuer.value()["secretRef"].is_null() {
        let help = "Name the Secret and its `ca`, `cert` and `key` entries.";
        issuer.get("secretRef").report(Code::INCOMPLETE_TLS, "is needed for a `UserProvided` issuer", help);
    }
    let resources = component.get("resources");
    for section in ["requests", "limits"] {
        for (key, amount) in resources.get(section).entries() {
            if !matches!(key, "cpu" | "memory") && !key.starts_with("hugepages-") {
                let help = "Use `cpu`, `memory` or `hugepages-*`. Storage belongs in `volumeClaimTemplates`.";
                amount.report(Code::INVALID_RESOURCES, "is not a resource that a component can set", help);
            }
            let limit = Quantity::read(&resources.value()["limits"][key]);
            if let Some((request, limit)) =
                Quantity::read(amount.value()).zip(limit).filter(|(own, limit)| own > limit)
            {
                let problem = format!("is {request}, which is above its limit of {limit}");
                amount.report(Code::INVALID_RESOURCES, &problem, "Lower the request or raise the limit.");
            }
        }
    }
}

fn check_mount_points(references: &Field) {
    for key in ["configMapRefs", "secretRefs"] {
        for reference in references.get(key).items() {
            let point = reference.get("mountPoint");
            if point.text().is_some_and(|path| !is_root_folder(path)) {
                let help =
                    "KubeBlocks 0.8 to 0.9.2 take only a path such as `/scripts`; later ones take any.";
                point.report(Code::UNENFORCED_RULE, "is not one lower-case folder at the root", help);
            }
        }
    }
}

fn check_service_refs(cluster: &Value, list: &Field) {
    let mut targets = serde_json::Map::new();
    for component in list.items() {
        for reference in component.get("serviceRefs").items() {
            let effective = effective_service_ref(cluster, reference.value());
            let target =
                ["namespace", "cluster", "serviceDescriptor"].map(|key| text(&effective[key])).join("/");
            let name = text(&effective["name"]);
            if *targets.entry(name).or_insert(target.as_str().into()) != target {
                let problem = format!("has another target than the earlier reference named {}", quoted(name));
                reference.report(
                    Code::SERVICE_REF_CONFLICT,
                    &problem,
                    "Give both the same target, or rename one.",
                );
            }
        }
    }
}

fn check_definitions(spec: &Field, context: &Context) {
    let find = |kind, key| {
        let field = spec.get(key);
        let name = field.text()?;
        let found = context.catalog.named(kind, name, None);
        if found.is_none() {
            field.add(context.not_supplied(kind, name));
        }
        found
    };
    let definition = find("ClusterDefinition", "clusterDefinitionRef");
    find("ClusterVersion", "clusterVersionRef");
    let Some(definition) = definition else { return };
    for component in spec.get("componentSpecs").items() {
        let field = component.get("componentDefRef");
        let Some(reference) = field.text() else { continue };
        if definition_entry(definition, reference).is_none() {
            let (message, help) = missing_entry(definition, reference);
            field.add(Diagnostic::new(Code::UNKNOWN_DEFINITION, message, help));
        }
        check_logs(&component, definition, reference);
    }
}

/// The definition's entry is found ignoring case; the names of logs have to match exactly.
fn check_logs(component: &Field, definition: &Value, reference: &str) {
    let entries = items(&definition["spec"]["componentDefs"]).iter();
    let own = entries.filter(|entry| text(&entry["name"]).eq_ignore_ascii_case(reference));
    let known: Vec<&str> =
        own.flat_map(|entry| items(&entry["logConfigs"])).map(|log| text(&log["name"])).collect();
    let logs = component.get("enabledLogs");
    let unknown: Vec<&str> =
        items(logs.value()).iter().map(text).filter(|log| !known.contains(log)).collect();
    if !unknown.is_empty() {
        let problem = format!(
            "of component {} names {}, which ClusterDefinition {} does not offer",
            quoted(text(&component.value()["name"])),
            listed(&unknown),
            quoted(name_of(definition)),
        );
        logs.report(
            Code::UNKNOWN_LOG,
            &problem,
            &format!("The logs of {} are: {}.", quoted(reference), listed(&known)),
        );
    }
}

fn check_update(list: &Field, old: &[Value], checks_unreleased: bool) {
    const FIXED: &str = "Early builds after 0.7 refuse this; released ones accept it.";
    let mut positions = IndexMap::<String, usize>::new();
    let mut is_kept = vec![false; old.len()];
    for (position, component) in old.iter().enumerate() {
        positions.insert(text(&component["name"]).to_owned(), position);
    }
    for component in list.items() {
        let name = text(&component.value()["name"]);
        let Some(&position) = positions.get(name) else {
            if checks_unreleased {
                component.report(
                    Code::UNENFORCED_RULE,
                    &format!("adds the component {}", quoted(name)),
                    FIXED,
                );
            }
            continue;
        };
        is_kept[position] = true;
        let before = &old[position];
        let (reference, old_reference) = (component.get("componentDefRef"), &before["componentDefRef"]);
        if checks_unreleased
            && reference.is_set()
            && !old_reference.is_null()
            && reference.value() != old_reference
        {
            reference.report(
                Code::UNENFORCED_RULE,
                &describe_change(old_reference, reference.value()),
                FIXED,
            );
        }
        let claims = component.get("volumeClaimTemplates");
        if without_sizes(claims.value()) != without_sizes(&before["volumeClaimTemplates"]) {
            let help = "Existing claims can only grow: change nothing but `spec.resources`.";
            claims.report(Code::CLAIM_TEMPLATE_CHANGED, "changes in more than its sizes", help);
        }
    }
    let lost = old.iter().zip(is_kept).filter(|(_, is_kept)| !is_kept);
    let names: Vec<&str> = lost.map(|(component, _)| text(&component["name"])).collect();
    if checks_unreleased && !names.is_empty() {
        list.report(Code::UNENFORCED_RULE, &format!("loses {}", listed(&names)), FIXED);
    }
}

fn without_sizes(claims: &Value) -> Vec<[&Value; 6]> {
    fn fixed(claim: &Value) -> [&Value; 6] {
        let spec = &claim["spec"];
        let (name, labels, annotations) = (&claim["name"], &claim["labels"], &claim["annotations"]);
        [name, labels, annotations, &spec["accessModes"], &spec["storageClassName"], &spec["volumeMode"]]
    }
    items(claims).iter().map(fixed).collect()
}
