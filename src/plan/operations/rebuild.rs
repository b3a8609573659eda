//! RebuildInstance: a broken pod gets new disks, or another pod takes its place.

use serde_json::Value;

use super::draft::{Draft, Part};
use super::{Request, RequestType, Stage};
use crate::api::object::push;
use crate::api::{Kind, items, text};
use crate::diagnostic::Code;
use crate::diagnostic::wording::quoted;
use crate::plan::assess::Accepted;
use crate::plan::context::{Context, Refusal};
use crate::plan::effect::{Action, Transition, workloads};
use crate::validate::scaling::pod_hint;

pub(super) const TYPE: RequestType = RequestType {
    name: "RebuildInstance",
    phases: &["Updating", "Abnormal", "Failed"],
    shares_queue: true,
    aborts: &[],
    plan,
    roll_back: None,
};

fn plan(context: &Context, request: Request, stage: Stage) -> Result<Accepted, Refusal> {
    let mut draft = Draft::new(context, request);
    for part in draft.parts()? {
        let pods: Vec<String> = items(&part.entry["instances"])
            .iter()
            .map(|instance| text(&instance["name"]).to_owned())
            .collect();
        // Before 0.9 there is no other way.
        let is_in_place = part.entry["inPlace"] == true || !context.rules().has_sides;
        check_pods(context, &part, &pods, request.view.force, is_in_place)?;
        if is_in_place {
            check_backup(&mut draft, &part)?;
            draft.act(&part, Action::Rebuild(pods));
        } else if let Some(spec) = draft.spec(&part) {
            let offline = spec.entry("offlineInstances").or_insert(Value::Null);
            pods.into_iter().for_each(|pod| push(offline, pod.into()));
            draft.act(&part, Action::Replace);
        }
    }
    draft.finish(stage)
}

fn check_pods(
    context: &Context,
    part: &Part,
    pods: &[String],
    is_forced: bool,
    is_in_place: bool,
) -> Result<(), Refusal> {
    let (component, title) = (part.component, part.component.title());
    let refuse = |field: &str, problem: String, help: &str| {
        Err(part.refuse(Code::REBUILD_REFUSED, field, problem, help))
    };
    if !is_in_place && component.sharding.is_some() {
        return refuse("", format!("a pod of {title} can be rebuilt only in place"), "Set `inPlace: true`.");
    }
    let mut all = workloads::of(context, Transition::kept(component, component))?;
    all.iter_mut().for_each(|workload| workload.observe(context, component));
    context.budget.spend(pods.len() as i64, 16 * all.len() as i64)?;
    for (index, pod) in pods.iter().enumerate() {
        let field = format!(".instances[{index}].name");
        let Some(workload) = all.iter().find(|workload| workload.before.layout.contains(pod)) else {
            if all.iter().any(|workload| !workload.is_named) {
                context.doubt(
                    format!("the shard of {} (needs its Components)", quoted(pod)),
                    &[Code::DELETES_VOLUMES, Code::DELETES_LEADER],
                );
                continue;
            }
            let hint =
                all.first().map_or_else(String::new, |workload| pod_hint(pod, &workload.before.layout));
            return Err(part.refuse(
                Code::INSTANCE_NOT_ONLINE,
                &field,
                format!("{title} has no pod {}", quoted(pod)),
                &hint,
            ));
        };
        let facts = &workload.facts;
        let is_available = |pod: &str| {
            facts
                .is_ready(pod)
                .map(|is_ready| is_ready && (facts.declared_roles.is_empty() || facts.role(pod).is_some()))
        };
        match is_available(pod) {
            Some(true) if !is_forced => {
                return refuse(
                    &field,
                    format!("{} is healthy, and only a broken pod is rebuilt", quoted(pod)),
                    "Check the name, or set `force: true`.",
                );
            }
            None => context.lacks(
                Kind::Pod,
                "its Pods",
                &format!("leader and readiness of {}", quoted(&component.name)),
                &[Code::DELETES_LEADER],
            ),
            _ => {}
        }
        let mut others = workload.before.layout.pods().filter(|other| !pods.contains(&other.name));
        if !is_in_place && index == 0 && others.all(|other| is_available(&other.name) == Some(false)) {
            return refuse(
                "",
                format!("{title} has no other healthy pod for a new one to copy from"),
                "Rebuild it in place from a backup.",
            );
        }
    }
    Ok(())
}

fn check_backup(draft: &mut Draft, part: &Part) -> Result<(), Refusal> {
    let (context, name) = (draft.context, text(&part.entry["backupName"]));
    let title = format!("Backup {}", quoted(name));
    match context.objects.backup(name, context.namespace) {
        _ if name.is_empty() => {}
        None if context.knows_all(Kind::Backup) => {
            return Err(part.refuse(
                Code::BACKUP_NOT_FOUND,
                ".backupName",
                format!("{title} does not exist"),
                "Correct its name.",
            ));
        }
        None => context.lacks(
            Kind::Backup,
            &title,
            &format!("the restore of {}", quoted(&part.component.name)),
            &[],
        ),
        Some(backup) if backup.phase != "Completed" => {
            let help = "Wait until it is Completed, or choose one that is.";
            return Err(part.refuse(
                Code::BACKUP_NOT_COMPLETED,
                ".backupName",
                format!("{title} is not Completed"),
                help,
            ));
        }
        Some(_) => {}
    }
    Ok(())
}
