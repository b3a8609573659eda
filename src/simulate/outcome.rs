//! The plans of what a simulation did, where a cancel, a failure or the controller made that something else.

use indexmap::IndexSet;
use serde_json::Value;

use super::{Actor, Controller, Ending, PodState, SimulateOptions, Simulation, TimelineStep, planned};
use crate::api::{Shape, Template, write_shape};
use crate::diagnostic::wording::{counted, listed, quoted};
use crate::diagnostic::{Code, Diagnostic};
use crate::input::Input;
use crate::plan::{ChangeKind, ComponentPlan, Counts, Options, Plan, Report, plan};

/// `cancelled` is the index of the plan whose scale was cancelled. `None` if all went as in `planned`.
pub(super) fn of(
    (input, planning, options): (&Input, &Options, &SimulateOptions),
    planned: &Report,
    simulation: &mut Simulation,
    cancelled: Option<u32>,
) -> Option<Report> {
    let is_ours = options.controller == Some(Controller::Podplan) && simulation.controllers_differ;
    let rolled_back = cancelled.zip(options.cancel_at).and_then(|(change, step)| {
        with_rollback(input, planning, &planned.plans, &mut simulation.timeline, change, step)
    });
    let has_failed = simulation.ending == Ending::Failed;
    let mut report = rolled_back.or_else(|| (is_ours || has_failed).then(|| planned.clone()))?;
    let moved = pods_in(&simulation.timeline, PodState::Starting);
    for plan in &mut report.plans {
        plan.diagnostics.retain(|found| !(is_ours && planned::is_fault_of_request(found)));
        for component in plan.components.iter_mut().filter(|_| has_failed) {
            let before = component.restart.len();
            component.restart.retain(|pod| moved.contains(&(&*component.name, &*pod.name)));
            let spared = (before - component.restart.len()) as i64;
            component.totals.pods_restarted -= spared;
            plan.totals.pods_restarted -= spared;
        }
        let drawn = plan.map.iter_mut().flat_map(|map| &mut map.components);
        drawn.filter(|_| has_failed).for_each(|component| component.serving = None);
    }
    report.sum_up();
    Some(report)
}

/// The components and names of the pods that got into a state.
fn pods_in(steps: &[TimelineStep], state: PodState) -> IndexSet<(&str, &str)> {
    let pods = steps.iter().filter(|step| step.actor == Actor::Workload).flat_map(|step| &step.pods);
    pods.filter(|pod| pod.state == state).map(|pod| (&*pod.component, &*pod.name)).collect()
}

/// Plans all again, with two edits in the scale's place: to the pods that there were at the cancel, and back.
fn with_rollback(
    input: &Input,
    planning: &Options,
    plans: &[Plan],
    timeline: &mut [TimelineStep],
    change: u32,
    cancel_at: u32,
) -> Option<Report> {
    let index = change as usize;
    let scale = plans.get(index).filter(|plan| plan.kind == ChangeKind::Request)?;
    let start = timeline.iter().position(|step| step.change == Some(change))?;
    let (done, later) = timeline.split_at_mut_checked(cancel_at as usize + 1)?;
    let [came, went] =
        [PodState::Starting, PodState::Terminating].map(|state| pods_in(&done[start..], state));
    let mut edits = [scale.wanted.clone()?, scale.wanted.clone()?];
    for component in &scale.components {
        let shapes = [halfway(component, &came, &went), shape_of(&component.before)];
        for (edit, shape) in edits.iter_mut().zip(shapes) {
            write_shape(edit, &component.name, &shape, &Value::Null);
            if let Some(shards) = component.before.shards {
                crate::api::write_shards(edit, &component.name, shards);
            }
        }
    }
    let has_moved = !came.is_empty() || !went.is_empty();
    let edits = &edits[usize::from(!has_moved)..];

    let changes: Vec<usize> = plans
        .iter()
        .filter(|plan| plan.kind != ChangeKind::Delete)
        .filter_map(|plan| plan.document)
        .collect();
    let mut objects: Vec<Value> = Vec::new();
    for document in
        (0..input.documents().len()).filter(|document| !changes.contains(document)).chain(changes.clone())
    {
        let is_scale = Some(document) == scale.document;
        objects.extend_from_slice(if is_scale {
            edits
        } else {
            std::slice::from_ref(input.object(Some(document)))
        });
    }
    let mut report = plan(&Input::from_values(objects), planning);
    let parts = report.plans.get_mut(index..index + edits.len())?;
    if let [done, rollback] = parts {
        let pairs =
            done.components.iter().flat_map(|done| rollback.components.iter().map(move |back| (done, back)));
        rollback.diagnostics.splice(0..0, pairs.filter_map(returns_empty).collect::<Vec<_>>());
        later
            .iter_mut()
            .flat_map(|step| &mut step.change)
            .filter(|other| **other >= change)
            .for_each(|other| *other += 1);
    }
    for (part, kind) in parts.iter_mut().zip([ChangeKind::Request, ChangeKind::Rollback]) {
        (part.kind, part.request, part.request_type) =
            (kind, scale.request.clone(), scale.request_type.clone());
        (part.source, part.patch, part.changed) = (scale.source.clone(), None, Vec::new());
        part.diagnostics.retain(|found| found.code != Code::NO_CHANGE);
        for found in &mut part.diagnostics {
            (found.path, found.source, found.remedy) = (String::new(), scale.source.clone(), None);
        }
    }
    Some(report)
}

fn shape_of(counts: &Counts) -> Shape {
    let templates = counts.instances.iter().map(|template| Template {
        name: template.name.clone(),
        replicas: template.replicas,
        ..Template::default()
    });
    Shape {
        replicas: counts.replicas,
        templates: templates.collect(),
        offline: counts.offline_instances.clone(),
    }
}

/// The counts that give the pods of a scale that is partly done. Shards move in step.
fn halfway(plan: &ComponentPlan, came: &IndexSet<(&str, &str)>, went: &IndexSet<(&str, &str)>) -> Shape {
    let listed: IndexSet<(&str, &str)> =
        plan.create.iter().chain(&plan.delete).map(|pod| (&*pod.template, &*pod.name)).collect();
    let growth = |template: Option<&str>| {
        let is_of = |pod: &str, template: &str| match plan.before.shards {
            None => listed.contains(&(template, pod)),
            Some(_) => pod.rsplit_once('-').is_some_and(|(stem, _)| stem.ends_with(&format!("-{template}"))),
        };
        let counts = |(component, pod): &&(&str, &str)| {
            *component == plan.name && template.is_none_or(|template| is_of(pod, template))
        };
        let [came, went] = [came, went].map(|pods| pods.iter().filter(counts).count() as i64);
        (came - went) / plan.before.shards.unwrap_or(1).max(1)
    };
    let (before, mut shape) = (shape_of(&plan.before), shape_of(&plan.after));
    shape.replicas = before.replicas + growth(None);
    for template in &mut shape.templates {
        template.replicas =
            before.template(&template.name).map_or(0, |had| had.replicas) + growth(Some(&template.name));
    }
    let still = before.offline.iter().filter(|pod| !came.contains(&(&*plan.name, &***pod)));
    let already = shape.offline.iter().filter(|pod| went.contains(&(&*plan.name, &***pod)));
    shape.offline = still.chain(already).cloned().collect();
    shape
}

fn returns_empty((done, rollback): (&ComponentPlan, &ComponentPlan)) -> Option<Diagnostic> {
    if done.name != rollback.name || done.totals.volumes_deleted == 0 || rollback.totals.volumes_created == 0
    {
        return None;
    }
    let pods: Vec<&String> = rollback.create.iter().map(|pod| &pod.name).collect();
    let which = if pods.is_empty() { counted(rollback.totals.pods_created, "pod") } else { listed(&pods) };
    let message = format!(
        "the rollback brings {which} of {} back empty: the disks went before the cancel",
        quoted(&done.name)
    );
    let help = "The data has to come from another pod or from a backup.";
    Some(Diagnostic::new(Code::REPLACES_INSTANCE, message, help).with_pods(&pods))
}
