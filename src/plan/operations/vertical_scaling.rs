//! VerticalScaling: other CPU and memory for a component or some of its templates.

use serde_json::Value;

use super::draft::{Draft, Part, named_item};
use super::{Request, RequestType, Stage};
use crate::api::object::mapping;
use crate::api::{ACCEPTING_PHASES, Quantity, items, text};
use crate::diagnostic::wording::{did_you_mean, listed, quoted};
use crate::diagnostic::{Code, Diagnostic};
use crate::plan::assess::Accepted;
use crate::plan::context::{Context, Refusal};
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
    }
    draft.finish(stage)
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
