//! The smallest request whose plan equals that of an edit.

use indexmap::IndexSet;
use serde_json::{Map, Value, json};

use super::target::Wish;
use super::{Goal, Ground, invalid};
use crate::api::{
    Cluster, Component, Direction, OpsRequest, Side, Template, TemplateChange, component_spec, items,
    sides_between,
};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Policy, Severity};
use crate::plan::Plan;
use crate::plan::context::Refusal;
use crate::plan::operations::request::{self, Planned};
use crate::plan::operations::{Request, Stage, scaling};
use crate::plan::standing::Change;

/// A request with one of these does not do what it says, or does not finish.
const DISQUALIFYING: [Code; 3] =
    [Code::MAY_NEVER_FINISH, Code::PHANTOM_INSTANCE, Code::INSTANCE_STAYS_OFFLINE];
/// KubeBlocks copies a request's name into labels.
const LONGEST_NAME: usize = 63;

pub(super) fn check_name(name: &str) -> Result<(), Refusal> {
    if name.len() <= LONGEST_NAME && crate::api::is_valid_name(name) {
        return Ok(());
    }
    Err(invalid(
        format!("{} cannot name a request", quoted(name)),
        "Use at most 63 lower-case letters, digits and dashes.",
    ))
}

/// The request and its plan, or why there is none.
pub(super) fn find(
    ground: &Ground,
    wishes: &[Wish],
    (target, edited): (&Cluster, &Value),
    edit: &Plan,
    goal: &Goal,
) -> Result<(Value, Plan), String> {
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
    entries.collect::<Result<Vec<_>, _>>().map(|entries| {
        let name = goal.name.clone().unwrap_or_else(|| default_name(ground, goal, &entries));
        let request = request_object(ground, &name, entries);
        let plan = plan(ground, &request, Stage::Unsent);
        if plan.ok {
            return (request, plan);
        }
        // It is the right request, though the Cluster cannot take it at this moment.
        let mut later = self::plan(ground, &request, Stage::Alone);
        later.diagnostics.splice(
            0..0,
            plan.diagnostics.into_iter().take(1).map(|error| error.with_severity(Severity::Warning)),
        );
        (request, later)
    })
}

fn smallest_entry(
    ground: &Ground,
    candidates: Vec<Value>,
    after: &Component,
    edit: &Plan,
) -> Result<Value, String> {
    let wanted = edit.components.iter().find(|plan| plan.name == after.name);
    // What holds the edit up too, such as a pod that cannot leave, is no reason to prefer it.
    let is_shared = |found: &Diagnostic| edit.diagnostics.iter().any(|other| other.message == found.message);
    let mut reason = String::new();
    for entry in candidates {
        let plan = plan(ground, &request_object(ground, "trial", vec![entry.clone()]), Stage::Alone);
        let obstacle = plan
            .diagnostics
            .iter()
            .find(|found| found.is_error() || (DISQUALIFYING.contains(&found.code) && !is_shared(found)));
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
    if needs_ordinals && template["ordinals"].is_null() {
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

/// Such as `shop-scale-in`, numbered if a supplied request has that name.
fn default_name(ground: &Ground, goal: &Goal, entries: &[Value]) -> String {
    let has = |key: &str| entries.iter().any(|entry| entry.get(key).is_some());
    let action = match (has("scaleIn"), has("scaleOut")) {
        (true, false) => "scale-in",
        (false, true) => "scale-out",
        _ => "scale",
    };
    let cluster: String = ground.cluster.meta.name.chars().take(LONGEST_NAME - 18).collect();
    let name = format!("{}-{action}", cluster.trim_end_matches(['-', '.']));
    let mut taken = IndexSet::new();
    for request in ground.objects.requests() {
        if ground.is_near(&request.meta) && !goal.supersedes(request) {
            taken.insert(request.meta.name.as_str());
        }
    }
    let is_free = |name: &String| !taken.contains(name.as_str());
    std::iter::once(name.clone())
        .chain((2..).map(|number| format!("{name}-{number}")))
        .find(is_free)
        .unwrap_or(name)
}

fn request_object(ground: &Ground, name: &str, entries: Vec<Value>) -> Value {
    let group = if ground.start.release.name.rules().serves_old_api { "apps" } else { "operations" };
    let mut request = json!({
        "apiVersion": format!("{group}.kubeblocks.io/v1alpha1"),
        "kind": "OpsRequest",
        "metadata": {"name": name},
        "spec": {"clusterName": ground.object["metadata"]["name"], "type": OpsRequest::SCALING},
    });
    if !ground.start.release.name.rules().has_sides {
        request["spec"] =
            json!({"clusterRef": ground.object["metadata"]["name"], "type": OpsRequest::SCALING});
    }
    request["spec"]["horizontalScaling"] = entries.into();
    if let Some(namespace) = &ground.cluster.meta.namespace {
        request["metadata"]["namespace"] = namespace.as_str().into();
    }
    request
}

fn plan(ground: &Ground, object: &Value, stage: Stage) -> Plan {
    let view = OpsRequest::read(object, None);
    let mut plan =
        Plan { release: ground.start.release, ..Plan::of_change(Change::Request(&view), ground.options) };
    let Planned { outcome, doubts, .. } = match stage {
        Stage::Unsent => ground.in_world(|world| {
            request::plan(world, ground.input, ground.now, Request { view: &view, object })
        }),
        _ => ground.planning(|context| Planned::of(context, scaling::plan(context, &view, stage))),
    };
    plan.conclude(outcome, doubts, &Policy::default());
    plan
}
