//! Pods that an earlier change has not reached. For them the present spec is not what runs, so the Pod itself
//! decides whether a field differs from what is wanted.

use serde_json::Value;

use super::causes::{Cause, Layers, Takes, or};
use super::engine::{self, Engine};
use crate::api::{annotation, items, keys, label, text};
use crate::plan::context::Context;
use crate::plan::fields::{holds, is_same, keys_of};

const ENGINE: &[&str] = &["serviceVersion", "componentDef", "image"];

/// The causes for one pod, from those between the present and the wanted spec.
pub(super) fn correct(context: &Context, causes: &[Cause], sides: [Layers; 2], pod: &Value) -> Vec<Cause> {
    let (mut causes, spec) = (causes.to_vec(), &pod["spec"]);
    let main = &spec["containers"][0];
    // Each check says whether the pod is as the present spec has it, and as the wanted one.
    let mut check = |fields: &[&'static str], takes: Takes, [is_present, is_wanted]: [bool; 2]| {
        let is_about = |(field, its): &Cause| fields.contains(field) && *its == takes;
        // A Pod shows all of its images, but of the rest only a part.
        if is_wanted && (!is_present || takes == Takes::Image) {
            causes.retain(|cause| !is_about(cause));
        } else if !is_wanted && !is_present && !causes.iter().any(is_about) {
            causes.push((fields[0], takes));
        }
    };
    check(&["env"], Takes::NewPod, has_items(&main["env"], sides.map(|side| side.merged("env"))));
    check(&["volumes"], Takes::NewPod, has_items(&spec["volumes"], sides.map(|side| side.merged("volumes"))));
    check(&["resources"], Takes::Resize, has_resources(main, sides));
    check(&["schedulingPolicy"], Takes::NewPod, has_scheduling(spec, sides));
    let restarts = sides.map(|side| side.entry("annotations", keys::RESTART).as_str());
    check(
        &["annotations"],
        Takes::NewPod,
        restarts.map(|mark| mark.is_none() || mark == annotation(pod, keys::RESTART)),
    );

    let components = sides.map(engine::of_pod);
    let engines = components.each_ref().map(|component| Engine::of(context, component));
    if let ([Some(had), Some(has)], Some(name)) =
        (engines.each_ref().map(|engine| engine.definition), label(pod, keys::DEFINITION))
    {
        check(&ENGINE[..2], Takes::NewPod, [had.name == name, has.name == name]);
    }
    let runs = |side: usize| runs_images(context, &engines[side], &sides[side].template["image"], spec);
    if let Some(is_wanted) = runs(1) {
        check(ENGINE, Takes::Image, [runs(0) == Some(true), is_wanted]);
    }
    causes
}

/// A Pod has more items than a Cluster gives it, so only those count that either spec names.
fn has_items(shown: &Value, lists: [Vec<Value>; 2]) -> [bool; 2] {
    let find =
        |list: &'_ [Value], item: &Value| list.iter().find(|other| other["name"] == item["name"]).cloned();
    lists.each_ref().map(|own| {
        lists.iter().flatten().all(|item| match (find(own, item), find(items(shown), item)) {
            (Some(own), Some(shown)) => holds(&shown, &own),
            (own, shown) => own == shown,
        })
    })
}

/// An amount that neither spec sets may come from the definition or a LimitRange.
fn has_resources(container: &Value, sides: [Layers; 2]) -> [bool; 2] {
    let shown = super::causes::amounts(&container["resources"], &Value::Null);
    let specified = sides.map(|side| side.amounts());
    let is_set = |index: &usize| specified.iter().any(|amounts| !amounts[*index].is_zero());
    specified.map(|amounts| (0..shown.len()).filter(is_set).all(|index| amounts[index] == shown[index]))
}

fn has_scheduling(spec: &Value, sides: [Layers; 2]) -> [bool; 2] {
    let policies = sides.map(|side| or(&side.template["schedulingPolicy"], side.policy()));
    policies.map(|policy| {
        // Kubernetes adds tolerations, and gives every pod a node and a scheduler.
        let is_open =
            |key: &str| key == "tolerations" || (key.ends_with("Name") && text(&policy[key]).is_empty());
        keys_of(policies).into_iter().all(|key| is_open(key) || is_same(key, &policy[key], &spec[key]))
    })
}

/// `None` if the engine's images are not known. The operator may change their registry.
fn runs_images(context: &Context, engine: &Engine, pinned: &Value, spec: &Value) -> Option<bool> {
    let (offered, own) = engine.images(context)?;
    let containers = items(&spec["containers"]).iter().chain(items(&spec["initContainers"]));
    let is_as_offered = |(index, container): (usize, &Value)| {
        let offer = offered.iter().find_map(|images| images[text(&container["name"])].as_str());
        let of_main = || pinned.as_str().or(offer).or(own.first().map(String::as_str));
        let wanted = if index == 0 { of_main() } else { offer };
        wanted.is_none_or(|wanted| wanted.rsplit('/').next() == text(&container["image"]).rsplit('/').next())
    };
    Some(containers.enumerate().all(is_as_offered))
}
