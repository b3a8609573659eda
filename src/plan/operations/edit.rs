//! A later version of a Cluster, planned against the present one.

use std::borrow::Cow;

use serde_json::Value;

use super::revision::{self, Asked, Version};
use crate::Release;
use crate::api::Cluster;
use crate::diagnostic::{Code, Diagnostic};
use crate::input::is_redacted;
use crate::plan::assess::Accepted;
use crate::plan::context::{Context, Refusal, errors_in, refuse_if_any};
use crate::plan::effect::Names;
use crate::plan::hazards::{Origin, field_not_in_release};
use crate::plan::{PlannedRelease, ReleaseSource};
use crate::validate::schema::{certain_refusals, store};

const LISTS: [&str; 3] = ["componentSpecs", "shardings", "shardingSpecs"];

pub(in crate::plan) fn plan(
    context: &Context,
    edited: &Cluster,
    object: &Value,
) -> Result<Accepted, Refusal> {
    let mut accepted = plan_as_stored(context, edited, object)?;
    accepted.diagnostics.extend(on_stable_release(context, edited, object));
    Ok(accepted)
}

fn plan_as_stored(context: &Context, edited: &Cluster, object: &Value) -> Result<Accepted, Refusal> {
    refuse_if_any([errors_in(&context.cluster.faults), errors_in(&edited.faults)].concat())?;
    let whole = completed(context.object, object);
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
    let kept = if stored.dropped.is_empty() { Value::clone(&whole) } else { Value::clone(&stored.object) };
    let version = Version { cluster, object: kept, written: Some(&whole), dropped: &stored.dropped };
    let mut outcome = revision::plan(context, Origin::Edit, version, &Asked::new());
    let found = match &mut outcome {
        Ok(accepted) => &mut accepted.diagnostics,
        Err(errors) => errors,
    };
    found.extend(dropped.into_iter().chain(edited.faults.iter().cloned()));
    outcome
}

/// The edit with the fields that it leaves to the present Cluster.
///
/// Without a `spec` it changes none. Without the required `terminationPolicy` it is a patch, of which only
/// the lists of components are whole. Any edit leaves alone what the operator has filled in.
fn completed<'v>(present: &Value, edit: &'v Value) -> Cow<'v, Value> {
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
            *crate::api::object::field(whole.to_mut(), &["spec", key]) = value.clone();
        }
    }
    whole
}

/// Where only the edit's own fields made a preview the assumed release, what the stable one would do.
fn on_stable_release(context: &Context, edited: &Cluster, object: &Value) -> Option<Diagnostic> {
    let stable = Release::NEWEST_STABLE;
    if context.is_release_certain() || context.release.name <= stable {
        return None;
    }
    let dropped = store(object, None, stable).dropped;
    let path = dropped.first().filter(|_| store(context.object, None, stable).dropped.is_empty())?;
    let there = context.on_release(PlannedRelease { name: stable, source: ReleaseSource::Option });
    let outcome = match plan_as_stored(&there, edited, object) {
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
