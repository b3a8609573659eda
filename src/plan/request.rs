//! A request, taken through KubeBlocks' steps in KubeBlocks' order.

use std::borrow::Cow;

use super::assess::{Accepted, errors_in, no_change, refuse_if_any, stalls};
use super::context::{Context, Refusal};
use super::derive::{Names, derive_target, predict};
use super::hazards::Cause;
use super::workloads::Transition;
use super::{admission, backup, overlap};
use crate::api::{Component, Direction, Entry, Kind, Limits, OpsRequest, Spelling};
use crate::diagnostic::wording::{did_you_mean, joined, listed, quoted};
use crate::diagnostic::{Code, Diagnostic};
use crate::validate::limits::Bounds;
use crate::validate::scaling::Target;
use crate::validate::{definition_of, sharding_definition_of};

/// How far a request has come.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    /// It is only written.
    Unsent,
    /// It is past the queue and the phase check.
    Admitted,
    /// It is judged as if the Cluster were running and had no other request.
    Alone,
}

/// One entry, in today's terms, and the component that it names.
pub(super) struct Step<'a> {
    pub workload: String,
    pub component: &'a Component,
    pub entry: Cow<'a, Entry>,
}

impl Step<'_> {
    pub fn target(&self) -> Target<'_> {
        Target { workload: &self.workload, component: self.component, entry: &self.entry }
    }
}

pub(super) fn plan<'a>(
    context: &Context<'a>,
    request: &'a OpsRequest,
    stage: Stage,
) -> Result<Accepted, Refusal> {
    let steps = check(context, request)?;
    let waiting = if stage == Stage::Unsent { admission::admit(context, request)? } else { None };
    let overlap = if waiting.is_none() && stage != Stage::Alone {
        admission::check_running(context, request)?;
        overlap::check(context, request, &steps)?
    } else {
        overlap::Overlap::default()
    };
    let mut derived = derive_all(context, request, &steps, stage)?;
    check_feasible(context, &derived)?;

    derived.sort_by_key(|(step, ..)| step.entry.index);
    let mut accepted = assess(context, &derived)?;
    accepted.after = derived.into_iter().map(|(_, after, _)| after).collect();
    accepted.aborts = overlap.aborts;
    accepted.diagnostics.extend(overlap.hazards);
    accepted.diagnostics.extend(waiting);
    accepted.diagnostics.extend(admission::stuck_deadline(request).filter(|_| stage == Stage::Unsent));
    let cluster = || quoted(&context.cluster.meta.name);
    if !accepted.changes_anything() {
        let help = "There is no need to send it. If it was meant to scale, check its field names and counts.";
        accepted.diagnostics.push(no_change(
            format!("the request changes nothing in Cluster {}", cluster()),
            help,
            "spec.horizontalScaling",
        ));
    } else if let Some(tool) = context.cluster.managed_by {
        let message = format!("{tool} manages Cluster {}, so its next sync undoes this request", cluster());
        let help = "Make the change in Git instead: `podplan suggest --as patch` writes the edit.";
        accepted
            .diagnostics
            .push(Diagnostic::new(Code::GITOPS_MANAGED, message, help).at(None, request.cluster_path));
    }
    if let Some(entry) = request.entries.iter().find(|entry| entry.spelling == Spelling::Proposal) {
        let message = "the request is in the proposal dialect, which no KubeBlocks release accepts";
        let help = "`podplan convert` rewrites it in today's form.";
        accepted
            .diagnostics
            .push(Diagnostic::new(Code::PROPOSAL_DIALECT, message, help).at(None, entry.path("")));
    }
    Ok(accepted)
}

type Derived<'s> = (&'s Step<'s>, Component, Names);

fn assess(context: &Context, derived: &[Derived]) -> Result<Accepted, Refusal> {
    let transitions: Vec<_> =
        derived.iter().map(|(step, after, _)| Transition::kept(step.component, after)).collect();
    Accepted::assess(context, &transitions, &|index| Cause::Request {
        entry: &derived[index].0.entry,
        names: &derived[index].2,
    })
}

/// The checks made before a request may start. Gives its entries in the Cluster's order.
pub(super) fn check<'a>(context: &Context<'a>, request: &'a OpsRequest) -> Result<Vec<Step<'a>>, Refusal> {
    refuse_if_any(errors_in(&request.faults))?;
    if request.entries.is_empty() {
        let help = "Add an entry with a `componentName` and one of `scaleIn`, `scaleOut` and `shards`.";
        return Err(vec![
            Diagnostic::new(Code::EMPTY_REQUEST, "`spec.horizontalScaling` names no component", help)
                .at(None, "spec.horizontalScaling"),
        ]);
    }
    let cluster = context.cluster;
    let unknown = request.entries.iter().filter(|entry| cluster.position(&entry.component).is_none());
    let unknown: Vec<_> = unknown.take(100).map(|entry| unknown_component(context, entry)).collect();
    if !unknown.is_empty() {
        // A list that could not be read is the cause, and the unknown name only its symptom.
        return Err([errors_in(&cluster.faults), unknown].concat());
    }

    let mut steps = Vec::with_capacity(request.entries.len());
    for (entry, component) in
        request.entries.iter().filter_map(|entry| Some((entry, cluster.component(&entry.component)?)))
    {
        refuse_if_any(errors_in(&component.faults))?;
        context.budget.spend_on(component)?;
        let workload = cluster.workload_name(&component.name);
        let entry = entry.resolve(&workload, &component.spec.shape, component.sharding.is_some());
        steps.push(Step { workload, component, entry });
    }
    steps.sort_by_key(|step| cluster.position(&step.component.name));
    // A Cluster of today's API is held to its limits, however the request is written.
    let is_unlimited = request.is_legacy && cluster.is_legacy;
    let mut errors = Vec::new();
    for step in &steps {
        errors.extend(step.target().check_backup_use());
        match bounds(context, is_unlimited, step.component, step.entry.shards.is_some()) {
            Ok(bounds) => step.target().check(bounds, &mut errors),
            Err(missing) => errors.push(missing.at(None, step.entry.path(".componentName"))),
        }
    }
    refuse_if_any(errors).map(|()| steps)
}

fn unknown_component(context: &Context, entry: &Entry) -> Diagnostic {
    let cluster = context.cluster;
    let names: Vec<&str> =
        cluster.components().iter().take(200).map(|component| component.name.as_str()).collect();
    let message = format!(
        "Cluster {} has no component or sharding {}",
        quoted(&cluster.meta.name),
        quoted(&entry.component)
    );
    let all = joined(names.iter().map(|name| quoted(name)), cluster.components().len());
    let help = format!("{}It has {all}.", did_you_mean(&entry.component, &names));
    Diagnostic::new(Code::UNKNOWN_COMPONENT, message, help).at(None, entry.path(".componentName"))
}

/// The limits on a component's replicas, or on a sharding's shards. Releases before 1.0 check none.
pub(super) fn bounds<'a>(
    context: &Context<'a>,
    is_legacy: bool,
    component: &'a Component,
    of_shards: bool,
) -> Result<Bounds<'a>, Box<Diagnostic>> {
    let (lookup, kind, default) = if of_shards {
        (sharding_definition_of(context.objects, component), Kind::ShardingDefinition, Limits::SHARDS)
    } else {
        (definition_of(context.objects, component), Kind::ComponentDefinition, Limits::REPLICAS)
    };
    if is_legacy {
        let max = if of_shards { default.max } else { i32::MAX.into() };
        return Ok(Bounds { limits: Limits { min: 0, max }, definition: None });
    }
    if let Some(missing) = context.rely_on(lookup, kind, component) {
        return Err(Box::new(missing));
    }
    Ok(Bounds::of(lookup, default))
}

/// The checks made as a request is applied, and the spec that each entry leads to.
fn derive_all<'s>(
    context: &Context,
    request: &OpsRequest,
    steps: &'s [Step<'s>],
    stage: Stage,
) -> Result<Vec<Derived<'s>>, Refusal> {
    let (mut derived, mut errors, mut written_anyway) =
        (Vec::with_capacity(steps.len()), Vec::new(), Vec::new());
    for step in steps {
        match derive_target(&step.target(), !request.ignores_wrong_names) {
            Ok((after, _))
                if step.entry.shards.is_none()
                    && after.spec.shape.template_replicas() > after.spec.shape.replicas =>
            {
                errors.push(templates_exceed_replicas(step, &after));
            }
            Ok((after, names)) => {
                written_anyway.push(
                    step.entry.shards.is_some() || (errors.is_empty() && step.entry.backup().is_none()),
                );
                derived.push((step, after, names));
            }
            Err(error) => errors.push(*error),
        }
    }
    let Some(deciding) = errors.first() else { return Ok(derived) };
    let is_retried = [Code::NOT_ENOUGH_ORDINALS, Code::INVERTED_ORDINAL_RANGE].contains(&deciding.code);
    if stage == Stage::Unsent && !is_retried && !request.is_legacy {
        let written: Vec<_> = derived
            .into_iter()
            .zip(written_anyway)
            .filter_map(|(derived, is_written)| is_written.then_some(derived))
            .collect();
        errors.extend(partly_applied(context, &written));
    }
    Err(errors)
}

fn templates_exceed_replicas(step: &Step, after: &Component) -> Diagnostic {
    let shape = &after.spec.shape;
    let message = format!(
        "the instance templates of {} would take {} replicas, but it would have only {}",
        after.title(),
        shape.template_replicas(),
        shape.replicas
    );
    let help = "A bare count removes only pods outside any template. Say which templates shrink under `scaleIn.instances`, or name the pods.";
    let direction = if step.entry.scale_in.is_some() { Direction::In } else { Direction::Out };
    Diagnostic::new(Code::TEMPLATES_EXCEED_REPLICAS, message, help).at(None, step.entry.count_path(direction))
}

/// When KubeBlocks fails a request at this step, it still stores the entries that it had worked out.
fn partly_applied(context: &Context, written: &[Derived]) -> Option<Diagnostic> {
    let plans = context.without_notes(|| assess(context, written)).ok()?.components;
    let changed: Vec<_> = plans.iter().filter(|plan| plan.changes_anything()).collect();
    let first = written
        .iter()
        .find(|(step, ..)| changed.first().is_some_and(|plan| plan.name == step.component.name))?;
    let deleted: Vec<&String> = changed.iter().flat_map(|plan| &plan.delete).map(|pod| &pod.name).collect();
    let names: Vec<&String> = changed.iter().map(|plan| &plan.name).collect();
    let loss = if deleted.is_empty() { String::new() } else { format!(", deleting {}", listed(&deleted)) };
    let message = format!("KubeBlocks fails this request but still scales {}{loss}", listed(&names));
    let help = "Do not send it as it is. Mend the error, or use one request for each component.";
    Some(
        Diagnostic::new(Code::PARTLY_APPLIED, message, help)
            .at(None, first.0.entry.path(""))
            .with_pods(&deleted),
    )
}

/// Refuses what KubeBlocks accepts and then can never finish.
fn check_feasible(context: &Context, derived: &[Derived]) -> Result<(), Refusal> {
    let mut errors = Vec::new();
    for (step, after, _) in derived {
        let mut faults = stalls(context, &step.workload, Some(step.component), after);
        let shape = &after.spec.shape;
        if step.entry.shards.is_some() {
            // The spec of each shard is as it was, so its faults have no bearing on their number.
            faults.retain(|fault| {
                [Code::SHARD_TEMPLATES_EXCEED_SHARDS, Code::DUPLICATE_NAME].contains(&fault.code)
            });
        } else if faults.is_empty()
            && shape.templates.iter().any(|template| !template.ordinals.ranges.is_empty())
        {
            faults.extend(predict(&step.target(), shape).err().map(|fault| *fault));
        }
        errors.extend(faults.into_iter().map(|fault| {
            let path = blamed_field(step, &fault);
            fault.at(None, path)
        }));
        errors.extend(backup::check(context, &step.entry, after));
    }
    errors.sort_by_key(|error| error.code.rank());
    refuse_if_any(errors)
}

/// The field of the request that leads to a fault of the new spec.
fn blamed_field(step: &Step, fault: &Diagnostic) -> String {
    let entry = &step.entry;
    let template =
        fault.path.strip_suffix("].ordinals").and_then(|path| path.rsplit('[').next()?.parse::<usize>().ok());
    match template.and_then(|index| index.checked_sub(step.component.spec.shape.templates.len())) {
        Some(new) => entry.new_template_path(new) + ".ordinals",
        None if entry.shards.is_some() => entry.path(".shards"),
        None => entry.side_path(if entry.scale_out.is_some() { Direction::Out } else { Direction::In }),
    }
}
