//! Moving the leading role: because the goal says so, or because the leader has to go.

use indexmap::IndexSet;
use serde_json::json;

use super::answer::Answer;
use super::{Ground, invalid, requests, unreachable};
use crate::api::Component;
use crate::diagnostic::wording::{listed, quoted};
use crate::diagnostic::{Code, Diagnostic};
use crate::plan::context::{Refusal, errors_in};
use crate::plan::effect::Workload;
use crate::validate::scaling::pod_hint;
use crate::validate::schema::store;

pub(super) const TYPE: &str = "Switchover";
const NEEDS_PODS: &str = "Add its Pods or its InstanceSet to the input, or use `--live`.";

/// The role of one workload changing hands.
pub(super) struct Handover {
    workload: String,
    from: Option<String>,
    to: Option<String>,
}

impl Handover {
    fn of(workload: &Workload, to: Option<&str>) -> Self {
        let from = workload.facts.leaders().next().map(|(pod, _)| pod.clone());
        Self { workload: workload.name.clone(), from, to: to.map(str::to_owned) }
    }

    pub fn title(&self) -> String {
        self.to
            .as_ref()
            .map_or_else(|| "Switch over".to_owned(), |pod| format!("Switch over to {}", quoted(pod)))
    }
}

/// The handover that a goal asks for. The engine is left to choose only if no pod is `going`.
pub(super) fn asked(
    ground: &Ground,
    component: &Component,
    to: Option<&str>,
    going: &IndexSet<&str>,
) -> Result<Handover, Refusal> {
    let title = component.title();
    ground.observing(component, |_, all| {
        if all.iter().any(|workload| !workload.is_named) {
            let message = format!("the input does not name every shard of {title}");
            return Err(unreachable(message, "Add its Components to the input, or use `--live`."));
        }
        let Some(pod) = to else {
            let [workload] = all else {
                let message = format!("each shard of {title} has a leader of its own");
                return Err(invalid(message, "Name the pod that is to lead, with `--switchover POD`."));
            };
            if workload.before.layout.len() < 2 {
                return Err(unreachable(
                    format!("{title} has no other pod to lead it"),
                    "Scale it out first.",
                ));
            }
            let staying = successor(workload, going).filter(|_| !going.is_empty());
            return Ok(Handover::of(workload, staying.as_deref()));
        };
        let Some(workload) = all.iter().find(|workload| workload.before.layout.contains(pod)) else {
            let nearest = all.iter().find(|workload| pod.starts_with(&workload.name)).or(all.first());
            let help = nearest.map(|workload| pod_hint(pod, &workload.before.layout)).unwrap_or_default();
            let message = format!("{title} has no pod {}", quoted(pod));
            return Err(vec![Diagnostic::new(Code::INSTANCE_NOT_ONLINE, message, help)]);
        };
        if workload.facts.role(pod).is_some_and(|role| role.leads) {
            return Err(invalid(format!("{} leads already", quoted(pod)), "Name another pod, or none."));
        }
        Ok(Handover::of(workload, to))
    })?
}

/// A handover for each leader that is `going`, where the definition has the action and a pod can take over.
pub(super) fn needed(
    ground: &Ground,
    component: &Component,
    going: &IndexSet<&str>,
) -> Result<Vec<Handover>, Refusal> {
    ground.observing(component, |context, all| {
        let has_action =
            context.definition(component).is_some_and(|definition| definition.behaviour.has_switchover);
        let loses_leader = |workload: &&Workload| {
            has_action && workload.facts.leaders().any(|(pod, _)| going.contains(&**pod))
        };
        let handover = |workload| Some(Handover::of(workload, Some(&successor(workload, going)?)));
        all.iter().filter(loses_leader).filter_map(handover).collect()
    })
}

/// Of the pods that stay and are not down, the first with the highest role.
fn successor(workload: &Workload, going: &IndexSet<&str>) -> Option<String> {
    let facts = &workload.facts;
    let can_lead = |pod: &String| {
        !going.contains(&**pod)
            && facts.is_ready(pod) != Some(false)
            && facts.role(pod).is_none_or(|role| !role.leads)
    };
    let pods = workload.before.layout.pods().map(|pod| pod.name).filter(can_lead);
    pods.min_by_key(|pod| std::cmp::Reverse(facts.role(pod).map(|role| (role.votes, role.priority))))
}

/// The request, as the release spells it.
pub(super) fn request(
    ground: &Ground,
    component: &Component,
    handover: &Handover,
) -> Result<Answer, Refusal> {
    let release = ground.start.release.name;
    let mut entry = match component.sharding {
        Some(_) => json!({"componentObjectName": handover.workload}),
        None => json!({"componentName": component.name}),
    };
    if release.rules().switchover_names_candidate {
        entry["instanceName"] = handover.to.as_deref().unwrap_or("*").into();
    } else {
        let unknown = || {
            unreachable(format!("the input does not show which pod leads {}", component.title()), NEEDS_PODS)
        };
        entry["instanceName"] = handover.from.as_deref().ok_or_else(unknown)?.into();
        if let Some(pod) = &handover.to {
            entry["candidateName"] = pod.as_str().into();
        }
    }
    let dropped = store(&requests::object(ground, TYPE, "trial", vec![entry.clone()]), None, release).dropped;
    if !dropped.is_empty() {
        let message = format!("the switchover needs {}, which KubeBlocks {release} lacks", listed(&dropped));
        return Err(unreachable(message, "Switch over with the engine's own tools."));
    }
    let (plan, result) = requests::try_out(ground, TYPE, vec![entry.clone()]);
    if let Some(hang) = plan.diagnostics.iter().find(|found| found.code == Code::MAY_NEVER_FINISH) {
        return Err(unreachable(hang.message.clone(), &hang.help));
    }
    let result = result.ok_or_else(|| errors_in(&plan.diagnostics))?;
    Ok(Answer { request: Ok(requests::write(ground, TYPE, "switchover", vec![entry])), edit: None, result })
}
