//! The part of a goal that is about CPU, memory and the size of disks.

use serde_json::{Value, json};

use super::{Goal, Ground, invalid, requests, unreachable};
use crate::api::object::field;
use crate::api::{Component, Quantity, component_spec_mut};
use crate::diagnostic::wording::{did_you_mean, listed, quoted};
use crate::diagnostic::{Code, Diagnostic};
use crate::plan::Plan;
use crate::plan::context::Refusal;

/// Writes the goal's CPU and memory into `cluster`, and gives the entry of a VerticalScaling that does the same.
pub(super) fn set_resources(
    component: &Component,
    goal: &Goal,
    cluster: &mut Value,
) -> Result<Option<Value>, Refusal> {
    if !goal.sets_resources() {
        return Ok(None);
    }
    let resources = own_field(component, cluster, "resources")?;
    let had = &component.spec.resources;
    for (index, (name, wanted, least)) in
        [("cpu", &goal.cpu, "1m"), ("memory", &goal.memory, "1Mi")].into_iter().enumerate()
    {
        let Some(wanted) = wanted else { continue };
        let wanted = amount(name, wanted, least)?;
        // A limit that was the request stays so, and a higher one stays while it leaves room.
        let limit = had.limits[index].map(|limit| match had.requests[index] {
            Some(request) if request < limit => limit.max(wanted),
            _ => wanted,
        });
        for template in &component.spec.shape.templates {
            let limit = template.resources.limits[index].or(limit);
            if limit.is_some_and(|limit| limit < template.resources.requests[index].unwrap_or(wanted)) {
                let message = format!(
                    "template {} of {} would request more {name} than its limit",
                    quoted(&template.name),
                    component.title()
                );
                return Err(unreachable(
                    message,
                    "Give the template both a request and a limit of its own first.",
                ));
            }
        }
        *field(resources, &["requests", name]) = json!(wanted);
        if let Some(limit) = limit {
            *field(resources, &["limits", name]) = json!(limit);
        }
    }
    // The request replaces `resources` whole, and some releases start it only if each amount is canonical.
    let mut entry = json!({"componentName": component.name});
    for (section, amounts) in resources.as_object().into_iter().flatten() {
        entry[section] = amounts.clone();
        for amount in entry[section].as_object_mut().into_iter().flat_map(|amounts| amounts.values_mut()) {
            *amount = Quantity::read(amount).map_or_else(|| amount.clone(), |amount| json!(amount));
        }
    }
    Ok(Some(entry))
}

/// Writes the goal's sizes into `cluster`, and gives the entry of a VolumeExpansion that does the same.
pub(super) fn set_storage(
    component: &Component,
    goal: &Goal,
    cluster: &mut Value,
) -> Result<Option<Value>, Refusal> {
    let mut listed: Vec<Value> = Vec::new();
    for (name, size) in &goal.storage {
        let (name, size) = (claim_template(component, name)?, json!(amount("storage", size, "1Mi")?));
        if listed.iter().any(|other| other["name"] == name) {
            return Err(invalid(format!("the goal gives two sizes for {}", quoted(name)), "Give one."));
        }
        let claims =
            own_field(component, cluster, "volumeClaimTemplates")?.as_array_mut().into_iter().flatten();
        for claim in claims.filter(|claim| claim["name"] == name) {
            *field(claim, &["spec", "resources", "requests", "storage"]) = size.clone();
        }
        listed.push(json!({"name": name, "storage": size}));
    }
    Ok((!listed.is_empty()).then(|| json!({"componentName": component.name, "volumeClaimTemplates": listed})))
}

/// The request of that type, if it does what the edit does; or why not.
pub(super) fn find(
    ground: &Ground,
    (kind, action): (&str, &str),
    entries: Vec<Value>,
    edit: &Plan,
) -> Result<(String, Plan), String> {
    let entries = ground.with_drafted_entries(kind, entries);
    if entries.iter().any(|entry| !entry["claims"].is_null()) {
        return Err("a request would drop `resources.claims`".to_owned());
    }
    let (plan, _) = requests::try_out(ground, kind, entries.clone());
    if let Some(obstacle) = requests::obstacle(&plan, edit) {
        return Err(obstacle.message.clone());
    }
    if plan.totals != edit.totals {
        return Err("KubeBlocks would change other pods or disks".to_owned());
    }
    Ok(requests::write(ground, kind, action, entries))
}

/// Sets `whenScaled` or `whenDeleted` to `Retain`.
pub(super) fn retain(component: &Component, cluster: &mut Value, when: &str) -> Result<(), Refusal> {
    *field(own_field(component, cluster, "persistentVolumeClaimRetentionPolicy")?, &[when]) = "Retain".into();
    Ok(())
}

/// A field of the component's spec, or of the sharding's template, to write to.
fn own_field<'c>(component: &Component, cluster: &'c mut Value, key: &str) -> Result<&'c mut Value, Refusal> {
    let spec = component_spec_mut(cluster, &component.name).ok_or_else(|| {
        let message =
            format!("{} comes from the topology, and the Cluster has no entry for it", component.title());
        unreachable(message, "Add it to the Cluster's `componentSpecs` first.")
    })?;
    Ok(spec.entry(key).or_insert(Value::Null))
}

/// Below `least`, a unit has been forgotten or mistaken, as with `512m` of memory.
fn amount(name: &str, text: &str, least: &str) -> Result<Quantity, Refusal> {
    Quantity::parse(text).filter(|amount| Some(*amount) >= Quantity::parse(least)).ok_or_else(|| {
        let example = if name == "cpu" { "`2` or `500m`" } else { "`512Mi` or `20Gi`" };
        let message = format!("{} is not an amount of {name} from {least} up", quoted(text));
        invalid(message, &format!("Give the amount to end with, such as {example}."))
    })
}

fn claim_template<'c>(component: &'c Component, name: &str) -> Result<&'c str, Refusal> {
    let names: Vec<&str> = component.spec.claims.iter().map(|claim| &*claim.name).collect();
    let title = component.title();
    match names[..] {
        [] => Err(unreachable(
            format!("{title} has no claim template"),
            "Name another component with `--component`.",
        )),
        [only] if name.is_empty() => Ok(only),
        _ if name.is_empty() => Err(invalid(
            format!("{title} has several claim templates: {}", listed(&names)),
            "Say which, with `--storage NAME=SIZE`.",
        )),
        _ => names.iter().copied().find(|known| *known == name).ok_or_else(|| {
            let help = format!("{}Its claim templates: {}.", did_you_mean(name, &names), listed(&names));
            vec![Diagnostic::new(
                Code::UNKNOWN_VOLUME,
                format!("{title} has no claim template {}", quoted(name)),
                help,
            )]
        }),
    }
}
