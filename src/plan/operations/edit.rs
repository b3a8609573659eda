//! A later version of a Cluster, planned against the present one.

use std::borrow::Cow;

use serde_json::Value;

use super::revision::{self, Asked, Version};
use crate::Release;
use crate::api::object::field;
use crate::api::{Cluster, annotation, keys};
use crate::diagnostic::{Code, Diagnostic};
use crate::input::is_redacted;
use crate::plan::assess::Accepted;
use crate::plan::context::{Context, Refusal, errors_in, refuse_if_any};
use crate::plan::effect::Names;
use crate::plan::hazards::{
    Origin, deletes_cluster, field_not_in_release, undoes_request, weakens_protection,
};
use crate::plan::standing::Manifest;
use crate::plan::{PlannedRelease, ReleaseSource};
use crate::validate::schema::{certain_refusals, store};

const LISTS: [&str; 3] = ["componentSpecs", "shardings", "shardingSpecs"];

pub(in crate::plan) fn plan(
    context: &Context,
    manifest: &Manifest,
    edited: &Cluster,
    object: &Value,
) -> Result<Accepted, Refusal> {
    let mut accepted = plan_as_stored(context, manifest, edited, object)?;
    if let Some(applied) = manifest.applied {
        // In a diff, most manifests are meant to change nothing.
        accepted.diagnostics.retain(|found| found.code != Code::NO_CHANGE);
        accepted.diagnostics.extend(
            deletes_cluster::by_sync(object).or_else(|| weakens_protection::unguarded(applied, object)),
        );
    }
    accepted.diagnostics.extend(on_stable_release(context, manifest, edited, object));
    Ok(accepted)
}

fn plan_as_stored(
    context: &Context,
    manifest: &Manifest,
    edited: &Cluster,
    object: &Value,
) -> Result<Accepted, Refusal> {
    refuse_if_any([errors_in(&context.cluster.faults), errors_in(&edited.faults)].concat())?;
    let whole = completed(context.object, manifest.applied, object);
    let stored = store(&whole, Some(context.object), context.release.name);
    let is_as_read = stored.dropped.is_empty() && matches!(whole, Cow::Borrowed(_));
    let cluster = if is_as_read {
        edited.clone()
    } else {
        Cluster::read(if stored.dropped.is_empty() { &whole } else { &stored.object }, edited.meta.document)
    };
    // Reading a component says best what is wrong with it.
    if cluster.components().iter().all(|component| errors_in(&component.faults).is_empty()) {
        let mut refusals = if context.is_release_certain() {
            stored.refusals.clone()
        } else {
            certain_refusals(&whole, Some(context.object))
        };
        refusals.retain(|refusal| !is_redacted(object) || refusal.code == Code::IMMUTABLE_FIELD);
        refuse_if_any(refusals)?;
    }
    let dropped = field_not_in_release::dropped(context, &stored.dropped);
    let undone = undoes_request::find(manifest, context.cluster, &cluster);
    let kept = if stored.dropped.is_empty() { Value::clone(&whole) } else { Value::clone(&stored.object) };
    let version = Version { cluster, object: kept, written: Some(&whole), dropped: &stored.dropped };
    let mut outcome = revision::plan(context, Origin::Edit, version, &Asked::new());
    let found = match &mut outcome {
        Ok(accepted) => &mut accepted.diagnostics,
        Err(errors) => errors,
    };
    found.extend(dropped.into_iter().chain(undone).chain(edited.faults.iter().cloned()));
    outcome
}

/// The edit with the fields that it leaves to the present Cluster.
///
/// Without a `spec` it changes none. Without the required `terminationPolicy` it is a patch, of which only
/// the lists of components are whole. Any edit leaves alone what the operator has filled in, and one
/// that follows the manifest `applied` whatever neither of the two has.
fn completed<'v>(present: &Value, applied: Option<&Value>, edit: &'v Value) -> Cow<'v, Value> {
    let (has_spec, is_patch) = (!edit["spec"].is_null(), edit["spec"]["terminationPolicy"].is_null());
    let is_inherited = |key: &str| {
        let is_filled_in = ["topology", "resources", "storage", "monitor"].contains(&key);
        edit["spec"].get(key).is_none()
            && if LISTS.contains(&key) { !has_spec } else { is_patch || is_filled_in }
    };
    let mut whole = Cow::Borrowed(edit);
    for (key, value) in present["spec"].as_object().into_iter().flatten().filter(|(key, _)| is_inherited(key))
    {
        if !has_spec || edit["spec"].is_object() {
            *field(whole.to_mut(), &["spec", key]) = value.clone();
        }
    }
    let network = |object| annotation(object, keys::HOST_NETWORK);
    if let Some(value) = network(present).filter(|_| network(edit).is_none())
        && applied.map_or(is_patch, |applied| network(applied).is_none())
    {
        *field(whole.to_mut(), &["metadata", "annotations", keys::HOST_NETWORK]) = value.into();
    }
    if let Some(applied) = applied.filter(|applied| has_spec && applied["spec"] != present["spec"]) {
        keep_foreign(field(whole.to_mut(), &["spec"]), &present["spec"], &applied["spec"]);
    }
    whole
}

fn keep_foreign(edit: &mut Value, present: &Value, applied: &Value) {
    let Some(fields) = edit.as_object_mut() else { return };
    for (key, value) in present.as_object().into_iter().flatten() {
        match fields.get_mut(key) {
            Some(own) => keep_foreign(own, value, &applied[key]),
            None if applied[key].is_null() => _ = fields.insert(key.clone(), value.clone()),
            None => {}
        }
    }
}

/// Where only the edit's own fields made a preview the assumed release, what the stable one would do.
fn on_stable_release(
    context: &Context,
    manifest: &Manifest,
    edited: &Cluster,
    object: &Value,
) -> Option<Diagnostic> {
    let stable = Release::NEWEST_STABLE;
    if context.is_release_certain() || context.release.name <= stable {
        return None;
    }
    let dropped = store(object, None, stable).dropped;
    let path = dropped.first().filter(|_| store(context.object, None, stable).dropped.is_empty())?;
    let there = context.on_release(PlannedRelease { name: stable, source: ReleaseSource::Option });
    let outcome = match plan_as_stored(&there, manifest, edited, object) {
        Err(errors) => format!("there it is refused: {}", errors.first().map_or("", |error| &error.message)),
        Ok(accepted) => {
            let plans = || accepted.components.iter();
            let pods: Names = plans().flat_map(|plan| &plan.delete).map(|pod| &*pod.name).collect();
            let claims: Names =
                plans().flat_map(|plan| &plan.volumes.delete).map(|claim| &*claim.name).collect();
            match plans().map(|plan| plan.totals.pods_deleted).sum::<i64>() {
                0 => "there no pod goes".to_owned(),
                total => format!(
                    "there it deletes {}{}",
                    if pods.is_empty() { format!("{total} pods of other shards") } else { pods.to_string() },
                    claims.after(" with ")
                ),
            }
        }
    };
    let message = format!(
        "KubeBlocks {stable}, the newest stable release, drops {}; {outcome}",
        crate::diagnostic::wording::listed(&dropped)
    );
    let help = "Say which release you run with `--release`, or plan with `--live`.";
    Some(Diagnostic::new(Code::RELEASE_DEPENDENT, message, help).at(None, path))
}
