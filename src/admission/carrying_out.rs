//! Recognises what KubeBlocks writes to a Cluster for a stored request, which was reviewed when it was made.
//! The request may come from a cache, and so be any number of phases behind.

use std::sync::Arc;

use serde_json::{Map, Value};

use super::scale::{copy_fields, has_same_naming, rescaled};
use crate::Release;
use crate::api::object::field;
use crate::api::{Cluster, Component, OpsRequest, Phase, component_spec_mut, items, keys, write_shards};
use crate::plan::{Counts, derive_for, is_same};

/// The edited Cluster, with what the requests ask for set back to how `old` has it.
pub(super) fn unasked(requests: &[Arc<Value>], old: &Value, new: &Value) -> Value {
    let (before, after) = (Cluster::read(old, None), Cluster::read(new, None));
    let requests: Vec<_> =
        requests.iter().map(|stored| (OpsRequest::read(stored, None), &**stored)).collect();
    let scaled = rescaled(&before, &after);
    let is_scale_asked = scaled.iter().all(|name| {
        let written = after.component(name);
        written
            .is_some_and(|written| requests.iter().any(|(request, _)| scales_to(request, &before, written)))
    });
    let (mut old, mut rest) = (old.clone(), new.clone());
    for component in before.components() {
        let name = component.name.as_str();
        let (Some(had), Some(has)) =
            (component_spec_mut(&mut old, name), component_spec_mut(&mut rest, name))
        else {
            continue;
        };
        for (request, object) in &requests {
            set_back(request, object, name, had, has);
        }
        if is_scale_asked && scaled.contains(&name) {
            copy_fields(&["replicas", "instances", "offlineInstances"], had, has);
            if let Some(sharding) = &component.sharding {
                write_shards(&mut rest, name, sharding.shards);
            }
        }
    }
    let version = &new["spec"]["clusterVersionRef"];
    if version.is_string()
        && requests.iter().any(|(_, object)| object["spec"]["upgrade"]["clusterVersionRef"] == *version)
    {
        rest["spec"]["clusterVersionRef"] = old["spec"]["clusterVersionRef"].clone();
    }
    rest
}

/// Whether carrying the request out, or rolling it back, gives the component these counts.
fn scales_to(request: &OpsRequest, cluster: &Cluster, written: &Component) -> bool {
    let (Some(entry), Some(present)) = (request.entry(&written.name), cluster.component(&written.name))
    else {
        return false;
    };
    let is_written = |component: &Component| Counts::from(component) == Counts::from(written);
    // Whichever release carries it out, the write is not the user's.
    let leads_there = |base: &Component| {
        Release::NEWEST
            .iter()
            .any(|release| derive_for(*release, cluster, base, entry).is_ok_and(|target| is_written(&target)))
    };
    let recorded = request.snapshot(&written.name).map(|snapshot| snapshot.restoring(present));
    let may_take_snapshot = !matches!(request.phase, Some(Phase::Running | Phase::Cancelling));
    request.is_scaling
        && has_same_naming(present, written)
        && (recorded.is_some_and(|recorded| {
            leads_there(&recorded) || (is_rolling_back(request) && is_written(&recorded))
        }) || (may_take_snapshot && leads_there(present)))
}

fn is_rolling_back(request: &OpsRequest) -> bool {
    request.cancel || request.phase == Some(Phase::Cancelling)
}

type Spec = Map<String, Value>;

/// Undoes in one component's spec what a request of another type than a scale writes there.
fn set_back(request: &OpsRequest, object: &Value, name: &str, had: &Spec, has: &mut Spec) {
    let entries = items(request.list_of(object));
    let entry = entries.iter().find(|entry| entry["componentName"] == name);
    let (before, mut after) = (Value::Object(had.clone()), Value::Object(std::mem::take(has)));
    let restore = |after: &mut Value, key: &str| after[key] = before[key].clone();
    match (request.request_type.as_str(), entry) {
        (kind @ ("Stop" | "Start"), _)
            if (entry.is_some() || entries.is_empty()) && (after["stop"] == true) == (kind == "Stop") =>
        {
            restore(&mut after, "stop");
        }
        ("Restart", Some(_)) => {
            *field(&mut after, &["annotations", keys::RESTART]) =
                before["annotations"][keys::RESTART].clone();
        }
        ("Upgrade", Some(entry)) => {
            for (asked, key) in
                [("serviceVersion", "serviceVersion"), ("componentDefinitionName", "componentDef")]
            {
                if is_same(key, &entry[asked], &after[key]) {
                    restore(&mut after, key);
                }
            }
        }
        ("VerticalScaling", Some(entry)) => {
            let recorded = &object["status"]["lastConfiguration"]["components"][name];
            let recorded = Some(recorded).filter(|recorded| is_rolling_back(request) && recorded.is_object());
            for asked in [entry].into_iter().chain(recorded) {
                set_back_resources([asked], &before, &mut after);
                // Some releases give each listed template the resources of the last.
                let listed = items(&asked["instances"]);
                for (before, after) in named_in(listed, "instances", &before, &mut after) {
                    set_back_resources(listed, before, after);
                }
            }
        }
        ("VolumeExpansion", Some(entry)) => {
            set_back_sizes(entry, &before, &mut after);
            for asked in items(&entry["instances"]) {
                for (before, after) in named_in(std::slice::from_ref(asked), "instances", &before, &mut after)
                {
                    set_back_sizes(asked, before, after);
                }
            }
        }
        // A cache keeps nothing of a configuration.
        ("Reconfiguring", _) => restore(&mut after, "configs"),
        _ => {}
    }
    if let Value::Object(after) = after {
        *has = after;
    }
}

/// Both versions of each item of a list that `asked` names.
fn named_in<'v>(
    asked: &'v [Value],
    list: &str,
    before: &'v Value,
    after: &'v mut Value,
) -> impl Iterator<Item = (&'v Value, &'v mut Value)> + use<'v> {
    let earlier = items(&before[list]);
    after.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten().filter_map(move |item| {
        let is_namesake = |other: &&Value| item["name"].is_string() && other["name"] == item["name"];
        asked.iter().find(is_namesake)?;
        Some((earlier.iter().find(is_namesake)?, item))
    })
}

fn set_back_resources<'v>(choices: impl IntoIterator<Item = &'v Value>, before: &Value, after: &mut Value) {
    let is_written = |asked: &Value| {
        // A recorded template has them under `resources`. A cache keeps no huge pages.
        let asked = asked.get("resources").unwrap_or(asked);
        ["requests", "limits"].into_iter().all(|part| {
            ["cpu", "memory"]
                .iter()
                .all(|key| is_same(part, &asked[part][key], &after["resources"][part][key]))
        })
    };
    if choices.into_iter().any(is_written) {
        after["resources"] = before["resources"].clone();
    }
}

fn set_back_sizes(entry: &Value, before: &Value, after: &mut Value) {
    for asked in items(&entry["volumeClaimTemplates"]) {
        for (before, after) in named_in(std::slice::from_ref(asked), "volumeClaimTemplates", before, after) {
            let size = field(after, &["spec", "resources", "requests", "storage"]);
            if is_same("storage", &asked["storage"], size) {
                *size = before["spec"]["resources"]["requests"]["storage"].clone();
            }
        }
    }
}
