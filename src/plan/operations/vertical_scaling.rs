//! VerticalScaling: other CPU and memory for a component or some of its templates.

use serde_json::Value;

use super::draft::{Draft, Part, named_item};
use super::following::{self, Followed};
use super::{Request, RequestType, Stage};
use crate::api::object::mapping;
use crate::api::{ACCEPTING_PHASES, Ordinals, Quantity, Resources, Shape, Template, items, text};
use crate::diagnostic::wording::{did_you_mean, listed, quoted};
use crate::diagnostic::{Code, Diagnostic};
use crate::plan::assess::Accepted;
use crate::plan::context::{Context, Refusal};
use crate::plan::effect::Layers;
use crate::plan::fields::is_same;

pub(super) const TYPE: RequestType = RequestType {
    name: "VerticalScaling",
    phases: &ACCEPTING_PHASES,
    shares_queue: true,
    aborts: &["VerticalScaling"],
    plan,
    roll_back: Some(roll_back),
};

fn plan(context: &Context, request: Request, stage: Stage) -> Result<Accepted, Refusal> {
    let mut draft = Draft::new(context, request);
    for part in draft.parts()? {
        check(&part)?;
        draft.needs_running(&part);
        let Some(spec) = draft.spec(&part) else { continue };
        // Each is replaced whole, so requests alone take the limits away.
        let own = resources_in(part.entry);
        if !is_same("resources", &own, &Value::Null) {
            spec.insert("resources".into(), own);
        }
        let listed = items(&part.entry["instances"]);
        for wanted in listed {
            let source = listed.last().filter(|_| context.rules().shares_last_resources).unwrap_or(wanted);
            named_item(spec, "instances", &wanted["name"])
                .into_iter()
                .for_each(|template| template["resources"] = resources_in(source));
        }
        draft.waits(part, for_resources);
    }
    draft.finish(stage)
}

/// The request picks pods, and waits until each has the resources that it expects there.
fn for_resources(followed: &Followed) -> Option<String> {
    let (asked, every_pod) = (Resources::read(followed.entry), &followed.workload.after.layout);
    let picked = picked_pods(followed, asked);
    let zero_is_unset = followed.context.rules().mistakes_zero_requests;
    let lacks = |expected: Resources, pod: Layers| {
        let amounts = pod.amounts();
        [0, 1].into_iter().any(|key| {
            let request = expected.requests[key].filter(|request| !(zero_is_unset && request.is_zero()));
            let limit = expected.limits[key];
            request.or(limit).is_some_and(|request| request != amounts[2 * key])
                || limit.is_some_and(|limit| limit != amounts[2 * key + 1])
        })
    };
    let what = match zero_is_unset && asked.requests.iter().flatten().any(|request| request.is_zero()) {
        true => "the resources asked for, taking a request of 0 to mean the limit",
        false => "other resources than their template and the component give them",
    };
    // With none to pick, it holds every pod to what it asked for the component.
    if picked.replicas == 0 {
        return following::by_count(followed)
            .or_else(|| followed.lacking(every_pod, what, |_, pod| lacks(asked, pod)));
    }
    followed.find(&picked).map_or_else(Some, |pods| {
        followed.lacking(&pods, what, |template, pod| {
            let template = picked.template(template).filter(|_| !pods.is_flat());
            lacks(template.map_or(asked, |template| template.resources), pod)
        })
    })
}

/// The pods that an entry follows, with the resources that it expects in each template.
fn picked_pods(followed: &Followed, asked: Resources) -> Shape {
    let Followed { context, entry, component, .. } = followed;
    let (shape, rules, listed) = (&component.spec.shape, context.rules(), items(&entry["instances"]));
    let sets_own = !is_same("resources", &resources_in(entry), &Value::Null);
    let pick = |(template, written): (&Template, &Value)| {
        let place = listed.iter().position(|wanted| wanted["name"] == *template.name);
        let resources = match (rules.follows_resized_templates, place) {
            (true, Some(_)) => template.resources,
            (true, None) if sets_own && written["resources"].is_null() => asked,
            (false, Some(0)) => asked,
            _ => return None,
        };
        let ordinals =
            if rules.resizes_by_ordinals { template.ordinals.clone() } else { Ordinals::default() };
        Some(Template { resources, ordinals, ..template.clone() })
    };
    let templates: Vec<_> =
        shape.templates.iter().zip(items(followed.own().of_workload("instances"))).filter_map(pick).collect();
    let others =
        if sets_own && !shape.templates.is_empty() { shape.replicas - shape.template_replicas() } else { 0 };
    let replicas = others.max(0) + templates.iter().map(|template| template.replicas).sum::<i64>();
    Shape { replicas, templates, offline: shape.offline.clone() }
}

fn resources_in(entry: &Value) -> Value {
    mapping([("requests", entry["requests"].clone()), ("limits", entry["limits"].clone())])
}

fn check(part: &Part) -> Result<(), Refusal> {
    let (shape, title) = (&part.component.spec.shape, part.component.title());
    for (index, name) in
        items(&part.entry["instances"]).iter().map(|template| text(&template["name"])).enumerate()
    {
        if shape.template(name).is_none() {
            let names: Vec<&str> = shape.templates.iter().map(|template| &*template.name).collect();
            let help = format!("{}Its templates: {}.", did_you_mean(name, &names), listed(&names));
            let field = format!(".instances[{index}].name");
            return Err(part.refuse(
                Code::UNKNOWN_TEMPLATE,
                &field,
                format!("{title} has no template {}", quoted(name)),
                &help,
            ));
        }
    }
    for section in ["requests", "limits"] {
        for (name, amount) in part.entry[section].as_object().into_iter().flatten() {
            let limit = Quantity::read(&part.entry["limits"][name]);
            let (message, help) = if !["cpu", "memory"].contains(&&**name) && !name.starts_with("hugepages-")
            {
                (
                    format!("a request cannot change {} of {title}", quoted(name)),
                    "It takes `cpu`, `memory` and `hugepages-…`. Edit the Cluster for the others.",
                )
            } else if limit.is_some() && Quantity::read(amount) > limit {
                (
                    format!("{title} would request more {} than its limit", quoted(name)),
                    "Raise the limit, or lower the request.",
                )
            } else {
                continue;
            };
            return Err(part.refuse(Code::INVALID_VALUE, &format!(".{section}"), message, help));
        }
    }
    Ok(())
}

/// Puts back what the request recorded, so the pods that have changed roll again.
fn roll_back(context: &Context, request: Request, stage: Stage) -> Result<Accepted, Refusal> {
    let mut draft = Draft::new(context, request);
    for part in draft.parts()? {
        let recorded = &request.object["status"]["lastConfiguration"]["components"][&part.component.name];
        if recorded.is_null() {
            let message = format!(
                "request {} has no record of {} to go back to",
                quoted(&request.view.meta.name),
                part.component.title()
            );
            let help = "Give the request as the API server holds it, with `status.lastConfiguration`.";
            return Err(vec![
                Diagnostic::new(Code::CANCEL_NOT_SUPPORTED, message, help).at(None, "spec.cancel"),
            ]);
        }
        let Some(spec) = draft.spec(&Part { path: "spec.cancel".into(), ..part }) else { continue };
        spec.insert("resources".into(), resources_in(recorded));
        for earlier in items(&recorded["instances"]) {
            named_item(spec, "instances", &earlier["name"])
                .into_iter()
                .for_each(|template| template["resources"] = resources_in(&earlier["resources"]));
        }
    }
    draft.finish(stage)
}
