//! Switchover: a role changes hands, and no pod or claim is touched.

use serde_json::Value;

use super::draft::{Draft, Part};
use super::{Request, RequestType, Stage};
use crate::api::{ACCEPTING_PHASES, Kind, text};
use crate::diagnostic::Code;
use crate::diagnostic::wording::quoted;
use crate::plan::Switchover;
use crate::plan::assess::Accepted;
use crate::plan::context::{Context, Refusal};
use crate::plan::effect::{Action, Transition, Workload, workloads};
use crate::validate::definition_of;
use crate::validate::scaling::pod_hint;

pub(super) const TYPE: RequestType = RequestType {
    name: "Switchover",
    phases: &ACCEPTING_PHASES,
    shares_queue: true,
    aborts: &[],
    plan,
    roll_back: None,
};

fn plan(context: &Context, request: Request, stage: Stage) -> Result<Accepted, Refusal> {
    let mut draft = Draft::new(context, request);
    let parts = draft
        .entries()
        .into_iter()
        .map(|(entry, path)| draft.part(entry, path, component_name(context, entry)));
    for part in draft.require_any(parts.collect::<Result<_, _>>()?)? {
        let switchover = check(&mut draft, &part)?;
        draft.act(&part, Action::Switchover(switchover));
    }
    draft.finish(stage)
}

/// `componentObjectName` is `<cluster>-<component>`, or the name of a shard.
fn component_name<'e>(context: &Context, entry: &'e Value) -> &'e str {
    let Some(object) = entry["componentObjectName"].as_str().filter(|name| !name.is_empty()) else {
        return text(&entry["componentName"]);
    };
    let name = object.strip_prefix(&context.cluster.workload_name("")).unwrap_or(object);
    let is_sharding =
        |name: &&str| context.cluster.component(name).is_some_and(|component| component.sharding.is_some());
    let sharding = name.rsplit_once('-').map(|(sharding, _)| sharding).filter(is_sharding);
    sharding.filter(|_| context.cluster.component(name).is_none()).unwrap_or(name)
}

fn check(draft: &mut Draft, part: &Part) -> Result<Switchover, Refusal> {
    let (context, component) = (draft.context, part.component);
    let refuse = |field: &str, problem: String, help: &str| {
        part.refuse(Code::SWITCHOVER_REFUSED, field, format!("{} {problem}", component.title()), help)
    };
    let lookup = definition_of(context.objects, component);
    match lookup.found() {
        Some(definition) if !definition.behaviour.has_switchover || definition.roles.is_empty() => {
            let problem = format!(
                "cannot switch over: definition {} has no `switchover` action or no roles",
                quoted(&definition.name)
            );
            return Err(refuse("", problem, "Switch over with the engine's own tools."));
        }
        _ => drop(context.rely_on(lookup, Kind::ComponentDefinition, component, &[])),
    }
    let named = |field: &'static str| {
        Some((field, text(&part.entry[&field[1..]]))).filter(|(_, name)| !name.is_empty())
    };
    let instance = named(".instanceName")
        .ok_or_else(|| refuse("", "is given no `instanceName`".into(), "Name the pod."))?;
    let (from, to) = match context.rules().switchover_names_candidate {
        true => (None, Some(instance).filter(|(_, name)| *name != "*")),
        false => (Some(instance), named(".candidateName")),
    };
    if component.sharding.is_some()
        && part.entry["componentObjectName"].is_null()
        && !context.rules().finds_shard_of_pod
    {
        let message = format!(
            "{} finds no Component for {}, and tries for ever",
            context.release_title(),
            component.title()
        );
        draft.hangs(part, message, "Name the shard in `componentObjectName` instead.");
    }

    let mut all = workloads::of(context, Transition::kept(component, component))?;
    let is_home = |workload: &Workload| match from.or(to) {
        Some((_, pod)) => workload.before.layout.contains(pod),
        None => component.sharding.is_none() || part.entry["componentObjectName"] == *workload.name,
    };
    let home = all.iter().position(is_home);
    let switchover = |from: Option<&str>| Switchover {
        from: from.map(str::to_owned),
        to: to.map(|(_, pod)| pod.to_owned()),
    };
    if home.is_none() && all.iter().any(|workload| !workload.is_named) {
        return Ok(switchover(from.map(|(_, pod)| pod)));
    }
    let Some(workload) = all.get_mut(home.unwrap_or(0)) else {
        return Err(refuse("", "has no pods".into(), "Scale it out first."));
    };
    workload.observe(context, component);
    let (pods, facts) = (&workload.before.layout, &workload.facts);
    if let Some((field, pod)) = from.into_iter().chain(to).find(|(_, pod)| !pods.contains(pod)) {
        return Err(part.refuse(
            Code::INSTANCE_NOT_ONLINE,
            field,
            format!("{} has no pod {}", component.title(), quoted(pod)),
            &pod_hint(pod, pods),
        ));
    }
    match from.or(to).map(|(field, pod)| {
        (field, pod, facts.pods.get(pod).filter(|known| known.is_supplied || known.role.is_some()))
    }) {
        Some((field, pod, Some(known))) if known.role.is_none() => {
            return Err(refuse(
                field,
                format!("shows no role for {}", quoted(pod)),
                "Wait until the pod is ready and has its role.",
            ));
        }
        Some((field, pod, Some(known)))
            if from.is_none() && known.role.as_ref().is_some_and(|role| role.leads) =>
        {
            let help = "Before 1.0, `instanceName` is the pod that takes over. Name another, or `*` for any.";
            return Err(refuse(field, format!("is led by {} already", quoted(pod)), help));
        }
        Some((.., None)) => {
            context.lacks(Kind::Pod, "its Pods", &format!("the roles of {}", quoted(&component.name)), &[])
        }
        _ => {}
    }
    if let Some((_, pod)) = to.filter(|(_, pod)| facts.is_ready(pod) == Some(false)) {
        draft.hangs(
            part,
            format!("{} is not ready, so it may never take the role", quoted(pod)),
            "Choose a ready pod.",
        );
    }
    Ok(switchover(from.map(|(_, pod)| pod).or(facts.leaders().next().map(|(pod, _)| pod.as_str()))))
}
