//! The part of a Cluster edit that adds, removes or renames pods. Stopping and starting do not count.

use serde_json::{Map, Value};

use crate::api::{Cluster, Component, Ordinals, WorkloadSpec, component_spec_mut};
use crate::plan::Counts;

/// The fields of a component that decide which pods and disks a scale takes, and its limits.
const SCALE_FIELDS: [&str; 9] = [
    "replicas",
    "instances",
    "offlineInstances",
    "ordinals",
    "flatInstanceOrdinal",
    "stop",
    "persistentVolumeClaimRetentionPolicy",
    "componentDef",
    "serviceVersion",
];

pub(super) fn is_scaled(old: &Value, new: &Value) -> bool {
    !rescaled(&Cluster::read(old, None), &Cluster::read(new, None)).is_empty()
}

/// The edited Cluster without the changes that have no bearing on its scale.
pub(super) fn alone(old: &Value, new: &Value) -> Value {
    let (mut earlier, mut edited) = (old.clone(), new.clone());
    for component in Cluster::read(old, None).components() {
        let specs = component_spec_mut(&mut earlier, &component.name)
            .zip(component_spec_mut(&mut edited, &component.name));
        if let Some((had, has)) = specs {
            copy_fields(&SCALE_FIELDS, has, had);
            std::mem::swap(had, has);
        }
    }
    if let (Some(had), Some(has)) = (old["spec"].as_object(), edited["spec"].as_object_mut()) {
        let written = std::mem::replace(has, had.clone());
        copy_fields(&["componentSpecs", "shardings", "shardingSpecs"], &written, has);
    }
    edited
}

pub(super) fn copy_fields(keys: &[&str], from: &Map<String, Value>, to: &mut Map<String, Value>) {
    for key in keys {
        match from.get(*key) {
            Some(value) => to.insert((*key).to_owned(), value.clone()),
            None => to.shift_remove(*key),
        };
    }
}

/// The components and shardings that are added, removed, or given other pods.
pub(super) fn rescaled<'c>(old: &'c Cluster, new: &'c Cluster) -> Vec<&'c str> {
    let is_same = |old: &Component, new: &Component| {
        Counts::from(old) == Counts::from(new) && has_same_naming(old, new)
    };
    let changed =
        new.components().iter().filter(|new| !old.component(&new.name).is_some_and(|old| is_same(old, new)));
    let removed = old.components().iter().filter(|old| new.component(&old.name).is_none());
    changed.chain(removed).map(|component| component.name.as_str()).collect()
}

/// Whether two versions agree in all that decides pod names and that no request can change.
pub(super) fn has_same_naming(old: &Component, new: &Component) -> bool {
    let has_same_shards = match (&old.sharding, &new.sharding) {
        (None, None) => true,
        (Some(before), Some(after)) => {
            // Laid over nothing, a shard template shows only what it overrides.
            let nothing = WorkloadSpec::default();
            before.offline == after.offline
                && before.templates.len() == after.templates.len()
                && before.templates.iter().zip(&after.templates).all(|(before, after)| {
                    let (old, new) = (before.overriding(&nothing), after.overriding(&nothing));
                    (&before.name, before.shards, &before.shard_ids)
                        == (&after.name, after.shards, &after.shard_ids)
                        && before.replicas == after.replicas
                        && template_sizes(&old).eq(template_sizes(&new))
                        && has_same_ordinals(&old, &new)
                })
        }
        _ => false,
    };
    has_same_shards && has_same_ordinals(&old.spec, &new.spec)
}

fn template_sizes(spec: &WorkloadSpec) -> impl Iterator<Item = (&str, i64)> {
    spec.shape.templates.iter().map(|template| (&*template.name, template.replicas))
}

fn has_same_ordinals(old: &WorkloadSpec, new: &WorkloadSpec) -> bool {
    let keeps = |name: &str, ordinals: &Ordinals| {
        new.shape.template(name).is_none_or(|new| new.ordinals == *ordinals)
    };
    (old.is_flat, &old.ordinals) == (new.is_flat, &new.ordinals)
        && old.shape.templates.iter().all(|template| keeps(&template.name, &template.ordinals))
}
