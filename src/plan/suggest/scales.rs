//! The smallest HorizontalScaling whose plan equals that of an edit.

use serde_json::{Map, Value, json};

use super::target::Wish;
use super::{Ground, requests};
use crate::api::{
    Cluster, Component, Direction, OpsRequest, Side, Template, TemplateChange, component_spec, items,
    sides_between,
};
use crate::plan::Plan;

/// The request and its plan, or why there is none.
pub(super) fn find(
    ground: &Ground,
    wishes: &[Wish],
    (target, edited): (&Cluster, &Value),
    edit: &Plan,
) -> Result<(String, Plan), String> {
    let entries = wishes.iter().map(|wish| {
        let after = target.component(&wish.component.name).unwrap_or(wish.component);
        let templates = component_spec(edited, &after.name).map_or(&[][..], |spec| items(&spec["instances"]));
        match &wish.obstacle {
            Some(obstacle) => Err(obstacle.clone()),
            None => {
                smallest_entry(ground, candidates(ground, wish.component, after, templates)?, after, edit)
            }
        }
    });
    let entries = ground.with_drafted_entries(OpsRequest::SCALING, entries.collect::<Result<_, _>>()?);
    let has = |key: &str| entries.iter().any(|entry| entry.get(key).is_some());
    let action = match (has("scaleIn"), has("scaleOut")) {
        (true, false) => "scale-in",
        (false, true) => "scale-out",
        _ => "scale",
    };
    Ok(requests::write(ground, OpsRequest::SCALING, action, entries))
}

fn smallest_entry(
    ground: &Ground,
    candidates: Vec<Value>,
    after: &Component,
    edit: &Plan,
) -> Result<Value, String> {
    let wanted = edit.components.iter().find(|plan| plan.name == after.name);
    let mut reason = String::new();
    for entry in candidates {
        let plan = requests::try_out(ground, OpsRequest::SCALING, vec![entry.clone()]).0;
        let obstacle = requests::obstacle(&plan, edit);
        let is_the_same = plan.components.first().is_some_and(|plan| match wanted {
            Some(wanted) => {
                plan.after == wanted.after && plan.create == wanted.create && plan.delete == wanted.delete
            }
            None => !plan.changes_anything(),
        });
        if is_the_same && obstacle.is_none() {
            return Ok(entry);
        }
        reason = obstacle
            .map_or_else(|| "KubeBlocks would change other pods".to_owned(), |found| found.message.clone());
    }
    Err(reason)
}

/// Entries that may lead from one spec to the other, from the one that states least to the one that
/// leaves KubeBlocks nothing to infer.
fn candidates(
    ground: &Ground,
    before: &Component,
    after: &Component,
    templates: &[Value],
) -> Result<Vec<Value>, String> {
    let entry = |fields: Vec<(&str, Value)>| {
        let fields = [("componentName", json!(before.name))].into_iter().chain(fields);
        Value::Object(fields.map(|(key, value)| (key.to_owned(), value)).collect())
    };
    let changes_replicas = before.spec.shape != after.spec.shape;
    match after.shards().filter(|shards| before.shards() != Some(*shards)) {
        Some(_) if changes_replicas => {
            return Err("one request cannot change both the shards and the replicas of a sharding".into());
        }
        Some(shards) => return Ok(vec![entry(vec![("shards", shards.into())])]),
        None if !changes_replicas => {
            return Ok(vec![entry(vec![("scaleOut", json!({"replicaChanges": 0}))])]);
        }
        None => {}
    }
    let sides =
        sides_between(&ground.cluster.workload_name(&before.name), &before.spec.shape, &after.spec.shape);
    let rules = ground.start.release.name.rules();
    if !rules.has_sides {
        return Ok(vec![entry(vec![("replicas", after.spec.shape.replicas.into())])]);
    }
    // Where the release is not certain, the request has to suit those that infer no count.
    let must_state_counts = rules.serves_old_api && before.sharding.is_some();
    let templates: Vec<Value> = templates
        .iter()
        .map(|template| as_written_back(template, rules.rewrites_new_requests && !rules.serves_old_api))
        .collect();
    let templates = &templates[..];
    let mut entries: Vec<Value> = Vec::new();
    // Each bit states one more field: the two counts, then the two lists of templates.
    for stated in [
        0b0000, 0b0001, 0b0010, 0b0100, 0b1000, 0b0011, 0b0101, 0b0110, 0b1001, 0b1010, 0b1100, 0b0111,
        0b1011, 0b1101, 0b1110, 0b1111,
    ] {
        let fields = [Direction::In, Direction::Out].into_iter().zip(&sides).enumerate().map(
            |(bit, (direction, side))| {
                (
                    direction.key(),
                    side_object(
                        side,
                        templates,
                        direction,
                        must_state_counts || stated >> bit & 1 == 1,
                        stated >> (bit + 2) & 1 == 1,
                    ),
                )
            },
        );
        let candidate = entry(
            fields.filter(|(_, side)| !side.is_empty()).map(|(key, side)| (key, side.into())).collect(),
        );
        if !entries.contains(&candidate) {
            entries.push(candidate);
        }
    }
    Ok(entries)
}

/// A release that writes new requests back never starts one whose template lacks `ordinals`.
fn as_written_back(template: &Value, needs_ordinals: bool) -> Value {
    let mut template = template.clone();
    if needs_ordinals && template.is_object() && template["ordinals"].is_null() {
        template["ordinals"] = json!({});
    }
    template
}

fn side_object(
    side: &Side,
    templates: &[Value],
    direction: Direction,
    states_count: bool,
    states_templates: bool,
) -> Map<String, Value> {
    let mut fields = Map::new();
    if let Some(changes) =
        side.changes.filter(|changes| states_count && (*changes > 0 || !side.new_templates.is_empty()))
    {
        fields.insert("replicaChanges".into(), changes.into());
    }
    let resized = |change: &TemplateChange| json!({"name": change.name, "replicaChanges": change.changes});
    let added = |template: &Template| {
        let mut object = templates.iter().find(|object| object["name"] == *template.name)?.clone();
        object["replicas"] = template.replicas.into();
        Some(object)
    };
    let changes = side.templates.iter().filter(|_| states_templates);
    for (key, list) in [
        ("instances", changes.map(resized).collect::<Vec<_>>()),
        ("newInstances", side.new_templates.iter().filter_map(added).collect()),
        (direction.names_key(), side.names.iter().map(|name| Value::from(&**name)).collect()),
    ] {
        fields.extend((!list.is_empty()).then(|| (key.to_owned(), list.into())));
    }
    fields
}
