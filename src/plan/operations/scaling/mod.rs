//! HorizontalScaling, taken through KubeBlocks' steps in KubeBlocks' order.

mod backup;
mod derive;
mod overlap;
mod rollback;

use std::borrow::Cow;

pub(in crate::plan) use self::derive::SelectedNames;
pub use self::derive::derive;
pub(crate) use self::derive::derive_for;
use self::derive::{derive_target, predict};
use super::draft::unknown_component;
use super::feasibility::{self, NO_LIMITS};
use super::{RequestType, Stage};
use crate::api::{ACCEPTING_PHASES, Cluster, Component, Direction, Entry, Limits, OpsRequest, Spelling};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic};
use crate::plan::Counts;
use crate::plan::assess::{self, Accepted, Wanted};
use crate::plan::context::{Context, Refusal, errors_in, refuse_if_any};
use crate::plan::effect::Transition;
use crate::plan::hazards::{Cause, Origin, partly_applied};
use crate::validate::limits::Bounds;
use crate::validate::scaling::Target;

pub(super) const TYPE: RequestType = RequestType {
    name: OpsRequest::SCALING,
    phases: &ACCEPTING_PHASES,
    shares_queue: true,
    // Which scales it aborts depends on their entries, and is in `overlap`.
    aborts: &[],
    plan: |context, request, stage| plan(context, request.view, stage),
    roll_back: Some(|context, request, _| rollback::plan(context, request.view)),
};

/// One entry, in today's terms, and the component that it names.
pub(in crate::plan) struct Step<'a> {
    pub workload: String,
    pub component: &'a Component,
    pub entry: Cow<'a, Entry>,
}

impl Step<'_> {
    pub fn target(&self) -> Target<'_> {
        Target { workload: &self.workload, component: self.component, entry: &self.entry }
    }
}

pub(in crate::plan) fn plan<'a>(
    context: &Context<'a>,
    request: &'a OpsRequest,
    stage: Stage,
) -> Result<Accepted, Refusal> {
    let steps = check(context, request)?;
    let overlap = if matches!(stage, Stage::Unsent | Stage::Admitted) {
        check_running(context, request)?;
        overlap::check(context, request, &steps)?
    } else {
        overlap::Overlap::default()
    };
    let mut derived = derive_all(context, request, &steps, stage)?;
    let stalls = check_feasible(context, &derived)?;

    derived.sort_by_cached_key(|(step, ..)| step.entry.index);
    let mut accepted = assess(context, request, &derived)?;
    accepted.wanted = Wanted::Counts(derived.into_iter().map(|(_, after, _)| after).collect());
    accepted.aborts = overlap.aborts;
    accepted.diagnostics.extend(stalls.into_iter().chain(overlap.hazards));
    if let Some(entry) = request.entries.iter().find(|entry| entry.spelling == Spelling::Proposal) {
        let message = "the request is in the proposal dialect, which no KubeBlocks release accepts";
        let help = "`podplan convert` rewrites it in today's form.";
        accepted
            .diagnostics
            .push(Diagnostic::new(Code::PROPOSAL_DIALECT, message, help).at(None, entry.path("")));
    }
    Ok(accepted)
}

type Derived<'s> = (&'s Step<'s>, Component, SelectedNames);

fn assess(context: &Context, request: &OpsRequest, derived: &[Derived]) -> Result<Accepted, Refusal> {
    let transitions: Vec<_> =
        derived.iter().map(|(step, after, _)| Transition::kept(step.component, after)).collect();
    let causes: Vec<_> =
        derived.iter().map(|(step, _, names)| Cause::Scaling { entry: &step.entry, names }).collect();
    assess::assess(context, Origin::Request(request), (&transitions, &causes), None)
}

/// Whether the Cluster still has the counts that a started request found.
pub(super) fn is_unapplied(cluster: &Cluster, request: &OpsRequest) -> bool {
    let is_as_found = |snapshot: &crate::api::Snapshot| {
        cluster
            .component(&snapshot.component)
            .is_none_or(|now| Counts::from(now) == Counts::from(&snapshot.restoring(now)))
    };
    let has_started_blind =
        request.snapshots.is_empty() && request.phase != Some(crate::api::Phase::Creating);
    !has_started_blind && request.snapshots.iter().all(is_as_found)
}

/// Even a forced request cannot scale a stopped Cluster.
fn check_running(context: &Context, request: &OpsRequest) -> Result<(), Refusal> {
    let Some(phase @ ("Stopped" | "Stopping")) = context.cluster.phase.as_deref() else { return Ok(()) };
    let message = format!("Cluster {} is {phase}", quoted(&context.cluster.meta.name));
    let refusal = Diagnostic::new(Code::CLUSTER_STOPPED, message, "Start it first; `force` does not help.");
    Err(vec![refusal.at(None, request.cluster_path)])
}

/// The checks made before a request may start. Gives its entries in the Cluster's order.
pub(in crate::plan) fn check<'a>(
    context: &Context<'a>,
    request: &'a OpsRequest,
) -> Result<Vec<Step<'a>>, Refusal> {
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
    let unknown: Vec<_> = unknown
        .take(100)
        .map(|entry| unknown_component(cluster, &entry.component).at(None, entry.path(".componentName")))
        .collect();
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
    steps.sort_by_cached_key(|step| cluster.position(&step.component.name).unwrap_or_default());
    let mut errors = Vec::new();
    for step in &steps {
        errors.extend(step.target().check_backup_use());
        match bounds(context, step) {
            Ok(bounds) => step.target().check(bounds, &mut errors),
            Err(missing) => errors.push(missing.at(None, step.entry.path(".componentName"))),
        }
    }
    refuse_if_any(errors).map(|()| steps)
}

/// The limits outside which the request fails.
fn bounds<'a>(context: &Context<'a>, step: &Step<'a>) -> Result<Bounds<'a>, Box<Diagnostic>> {
    let (rules, component) = (context.rules(), step.component);
    let is_mistaken =
        rules.mistakes_replicas_for_shards && component.sharding.is_some() && context.is_release_certain();
    match (rules.fails_outside_limits, step.entry.shards.is_some() || is_mistaken) {
        (true, true) => feasibility::shard_bounds(context, component, Limits::SHARDS),
        (true, false) => feasibility::replica_bounds(context, component, Limits::REPLICAS),
        (false, true) => Ok(Bounds { limits: Limits { min: 0, ..Limits::SHARDS }, definition: None }),
        (false, false) => Ok(Bounds { limits: NO_LIMITS, definition: None }),
    }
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
        match derive_target(context.rules(), &step.target(), !request.ignores_wrong_names) {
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
    if matches!(stage, Stage::Unsent | Stage::Waiting)
        && !is_retried(deciding.code)
        && context.rules().stores_failed_scales
    {
        let written: Vec<_> = derived
            .into_iter()
            .zip(written_anyway)
            .filter_map(|(derived, is_written)| is_written.then_some(derived))
            .collect();
        errors.extend(stored_anyway(context, request, &written));
    }
    Err(errors)
}

/// Whether KubeBlocks tries a request with this fault again and again, instead of failing it.
pub(in crate::plan) fn is_retried(fault: Code) -> bool {
    [Code::NOT_ENOUGH_ORDINALS, Code::INVERTED_ORDINAL_RANGE].contains(&fault)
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
fn stored_anyway(context: &Context, request: &OpsRequest, written: &[Derived]) -> Option<Diagnostic> {
    let plans = context.without_doubts(|| assess(context, request, written)).ok()?.components;
    let changed: Vec<_> = plans.iter().filter(|plan| plan.changes_anything()).collect();
    let (first, ..) = written
        .iter()
        .find(|(step, ..)| changed.first().is_some_and(|plan| plan.name == step.component.name))?;
    Some(partly_applied::stored_anyway(&changed).at(None, first.entry.path("")))
}

/// Refuses what KubeBlocks accepts and then can never finish, or warns of it if the release is not certain.
fn check_feasible(context: &Context, derived: &[Derived]) -> Result<Vec<Diagnostic>, Refusal> {
    let mut found = Vec::new();
    for (step, after, _) in derived {
        let mut faults = feasibility::impossible_pods(context, Some(step.component), after);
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
        let rules = context.rules();
        if !rules.fails_outside_limits || rules.mistakes_replicas_for_shards {
            faults.extend(feasibility::outside_limits(context, Some(step.component), after));
        }
        found.extend(faults.into_iter().map(|fault| {
            let path = blamed_field(step, after, &fault);
            fault.at(None, path)
        }));
        found.extend(backup::check(context, &step.entry, after));
    }
    found.sort_by_cached_key(|fault| fault.code.rank());
    refuse_if_any(errors_in(&found)).map(|()| found)
}

/// The field of the request that leads to a fault of the new spec.
fn blamed_field(step: &Step, after: &Component, fault: &Diagnostic) -> String {
    let entry = &step.entry;
    let mut added = step.component.spec.shape.templates.len()..after.spec.shape.templates.len();
    match added.position(|index| fault.path == after.spec_path(&format!("instances[{index}].ordinals"))) {
        Some(new) => entry.new_template_path(new) + ".ordinals",
        None if entry.shards.is_some() => entry.path(".shards"),
        None => entry.side_path(if entry.scale_out.is_some() { Direction::Out } else { Direction::In }),
    }
}
