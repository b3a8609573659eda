//! Runs the controller's state machine against a cluster in memory, with virtual time.

mod model;
mod outcome;
mod planned;
mod recorder;
mod run;
mod stage;
mod store;
mod timeline;
mod workload;

use serde_json::Value;

pub use timeline::{
    Actor, CancelResult, Controller, Ending, PodState, PodUpdate, RequestState, SimulateOptions, Simulation,
    TimelineEvent, TimelineStep, UnnamedPod,
};
// For the crash tests, which take the same store and model through faults. Not a stable interface.
#[doc(hidden)]
pub use {
    model::{Model, Tick, TooLarge},
    store::Store,
};

use crate::api::{Cluster, OpsRequest};
use crate::diagnostic::wording::{did_you_mean, quoted};
use crate::diagnostic::{Code, Diagnostic, has_errors};
use crate::input::{File, Input};
use crate::plan::{ChangeKind, Options, Plan, ReleaseSource, plan};
use crate::reconcile::{Mode, Settings};
use model::MAX_PODS;
use recorder::Recorder;
use run::{Extras, MAX_STEPS, Run};
use stage::Stage;

/// The most changes in one simulation.
const MAX_CHANGES: usize = 100;

/// Carries the input's changes out, one after another, and returns what happened step by step.
///
/// ```
/// use podplan::simulate::{SimulateOptions, simulate};
///
/// let input = podplan::Input::from_text(
///     "{apiVersion: apps.kubeblocks.io/v1, kind: Cluster, metadata: {name: shop},
///       spec: {componentSpecs: [{name: mysql, replicas: 3}]}}
/// ---
/// {apiVersion: operations.kubeblocks.io/v1alpha1, kind: OpsRequest, metadata: {name: grow},
///       spec: {clusterName: shop, type: HorizontalScaling,
///              horizontalScaling: [{componentName: mysql, scaleOut: {replicaChanges: 1}}]}}",
/// );
/// let mut options = SimulateOptions::default();
/// assert_eq!(simulate(&input, &options).requests[0].phase, "Succeed");
/// options.fail_pods.push("shop-mysql-3".into());
/// assert_eq!(simulate(&input, &options).requests[0].phase, "Failed");
/// ```
pub fn simulate(input: &Input, options: &SimulateOptions) -> Simulation {
    let mut settings = Settings::new(Mode::Exclusive);
    (settings.deny, settings.allow) = (options.deny.clone(), options.allow.clone());
    let planning = Options {
        deny: if options.controller == Some(Controller::KubeBlocks) {
            options.deny.clone()
        } else {
            settings.denied()
        },
        pod_map: options.pod_map,
        allow: options.allow.clone(),
        release: options.release,
        features: options.features.clone(),
        voters: options.voters.clone(),
        delete: options.delete.clone(),
        installed: options.installed.clone(),
        keeps_wanted: true,
        ..Options::default()
    };
    let report = plan(input, &planning);
    let mut simulation =
        Simulation { version: 1, diagnostics: report.diagnostics.clone(), ..Simulation::default() };
    if input
        .objects()
        .requests()
        .iter()
        .any(|request| request.phase.is_some_and(|phase| !phase.is_terminal()))
    {
        simulation.diagnostics.retain(|diagnostic| diagnostic.code != Code::NOTHING_TO_PLAN);
    }
    let second = options.second.as_ref().map(|text| Input::from_files([File::new("<second>", text)]));
    let second = second.as_ref().and_then(|second| read_second(second, &mut simulation.diagnostics));
    if has_errors(&simulation.diagnostics) {
        return simulation;
    }
    simulation.diagnostics.extend(report.plans.iter().flat_map(|plan| plan.diagnostics.clone()));
    let requests = input.objects().requests().iter().chain(second.map(|(request, _)| request));
    let backups = requests.flat_map(|request| &request.entries).filter_map(|entry| entry.backup());
    settings.backup_namespaces = backups.filter_map(|backup| backup.namespace.clone()).collect();

    let mut director = Director { input, options, settings, second, simulation };
    let outcome =
        if report.plans.len() > MAX_CHANGES { Err(TooLarge) } else { director.play_all(&report.plans) };
    let mut simulation = director.simulation;
    simulation.controllers_differ = report.plans.iter().any(planned::depends_on_controller);
    if let Ok(cancelled) = outcome {
        simulation.outcome = outcome::of((input, &planning, options), &report, &mut simulation, cancelled);
    } else {
        (simulation.timeline, simulation.requests) = (Vec::new(), Vec::new());
        let message = format!(
            "the simulation would pass one of its limits: {MAX_CHANGES} changes, {MAX_PODS} pods in the components \
             that change, {MAX_STEPS} steps, and fewer steps the more pods there are"
        );
        let help = "Simulate fewer changes at a time, or the same change on fewer replicas.";
        simulation.diagnostics.push(Diagnostic::new(Code::SIMULATION_TOO_LARGE, message, help));
    }
    let went_wrong = |request: &RequestState| match request.phase.as_str() {
        "Succeed" | "Cancelled" => false,
        "Aborted" => report.plans.iter().all(|plan| !plan.aborts.contains(&request.name)),
        _ => true,
    };
    simulation.ok = !has_errors(&simulation.diagnostics)
        && simulation.ending != Ending::Waiting
        && !simulation.requests.iter().any(went_wrong);
    simulation.plans = report.plans;
    simulation
}

fn read_second<'i>(
    second: &'i Input,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<(&'i OpsRequest, &'i Value)> {
    diagnostics.extend_from_slice(second.diagnostics());
    match second.objects().requests() {
        [request] if request.request_type == OpsRequest::SCALING => {
            return Some((request, second.object(request.meta.document)));
        }
        _ if second.is_readable() => diagnostics.push(Diagnostic::new(
            Code::INVALID_OPTION,
            "the second request must be exactly one OpsRequest of type `HorizontalScaling`",
            "Give other objects, and further requests, with the rest of the input.",
        )),
        _ => {}
    }
    None
}

struct Director<'i> {
    input: &'i Input,
    options: &'i SimulateOptions,
    settings: Settings,
    second: Option<(&'i OpsRequest, &'i Value)>,
    simulation: Simulation,
}

impl<'i> Director<'i> {
    /// Gives the index of the plan whose scale was cancelled, if one was.
    fn play_all(&mut self, plans: &'i [Plan]) -> Result<Option<u32>, TooLarge> {
        let mut extras = Extras {
            cancel_at: self.options.cancel_at,
            second: self.second.map(|(_, object)| object),
            second_at: self.options.second_at,
            work: 0,
            cancelled: None,
        };
        let objects = self.input.objects();
        let mut left: Vec<(u32, &Plan)> = (0..).zip(plans).collect();
        for cluster in objects.clusters() {
            if plans
                .iter()
                .any(|plan| plan.kind == ChangeKind::Edit && plan.document == cluster.meta.document)
            {
                continue;
            }
            let namespace = cluster.meta.namespace.as_deref();
            let is_ours = |(_, plan): &mut (u32, &Plan)| {
                plan.cluster == cluster.meta.name
                    && crate::api::can_share_namespace(plan.namespace.as_deref(), namespace)
            };
            let ours: Vec<_> = left.extract_if(.., is_ours).collect();
            if !ours.is_empty() || !objects.requests_under_way(&cluster.meta.name, namespace).is_empty() {
                extras.work += self.input.documents().len();
                self.play(cluster, &ours, &mut extras)?;
            }
        }
        self.report_unused(&extras);
        Ok(self.conclude(extras.cancelled))
    }

    fn conclude(&mut self, cancelled: Option<(String, Option<u32>)>) -> Option<u32> {
        let Simulation { timeline, requests, ending, cancel, .. } = &mut self.simulation;
        let (name, change) = cancelled.unwrap_or_default();
        let gave_way = |request: &RequestState| request.name == name && request.phase.starts_with("Cancel");
        let is_accepted = timeline.iter().flat_map(|step| &step.requests).any(gave_way);
        let is_declined = timeline
            .iter()
            .flat_map(|step| &step.events)
            .any(|event| event.reason.starts_with("CancelAction"));
        *cancel = self.options.cancel_at.map(|_| match (is_accepted, is_declined) {
            (true, _) => CancelResult::Accepted,
            (_, true) => CancelResult::Declined,
            _ => CancelResult::TooLate,
        });
        let has_phase = |phase: &str| requests.iter().any(|request| request.phase == phase);
        let has_crash = timeline.iter().flat_map(|step| &step.pods).any(|pod| pod.state == PodState::Failed);
        *ending = match *ending {
            Ending::Waiting => Ending::Waiting,
            _ if has_phase("Failed") || (has_crash && !is_accepted) => Ending::Failed,
            _ if has_phase("Cancelled") => Ending::Cancelled,
            _ => Ending::Finished,
        };
        change.filter(|_| is_accepted)
    }

    fn play(
        &mut self,
        cluster: &Cluster,
        numbered: &[(u32, &'i Plan)],
        extras: &mut Extras<'i>,
    ) -> Result<(), TooLarge> {
        let (input, first_step) = (self.input, self.simulation.timeline.len());
        let plans: Vec<&Plan> = numbered.iter().map(|(_, plan)| *plan).collect();
        let namespace =
            cluster.meta.namespace.as_deref().or(plans.iter().find_map(|plan| plan.namespace.as_deref()));
        let mut stage = Stage::new(input, cluster, namespace.unwrap_or("default"));
        let second =
            self.second.map(|(request, _)| request).filter(|request| request.cluster == cluster.meta.name);
        let mut requests: Vec<&OpsRequest> = stage.under_way.iter().copied().chain(second).collect();
        let mut components = Vec::new();
        for plan in &plans {
            components.extend(plan.components.iter().map(|component| component.name.clone()));
            requests.extend(
                input.objects().requests().iter().find(|request| request.meta.document == plan.document),
            );
        }
        components.extend(
            requests.iter().flat_map(|request| &request.entries).map(|entry| entry.component.clone()),
        );
        components.sort_by_cached_key(String::clone);
        components.dedup();

        let mut initial =
            Cluster::read(&stage.store.objects.get(&stage.cluster).cloned().unwrap_or_default(), None);
        for request in stage.under_way.iter().rev() {
            initial = initial.at_snapshot(request);
        }
        let is_under_way = !stage.under_way.is_empty();
        let mut model =
            Model::new(&mut stage.store, stage.cluster.clone(), &initial, components, is_under_way)?;
        (model.fail_pods, model.fail_restore) = (self.options.fail_pods.clone(), self.options.fail_restore);
        let mut recorder = Recorder::new(
            &mut self.simulation.timeline,
            stage.cluster.clone(),
            stage.store.now,
            model.pods(),
        );
        stage.under_way.iter().for_each(|request| recorder.follow(request.meta.name.clone()));
        recorder.refresh(&stage.store);
        let known =
            plans.iter().map(|plan| plan.release).find(|release| release.source != ReleaseSource::Assumed);
        self.settings.release = known.map(|release| release.name).or(self.options.release);
        let (settings, takes_second) = (&self.settings, second.is_some());
        let mut run = Run {
            stage,
            model,
            recorder,
            settings,
            extras,
            takes_second,
            problem: None,
            omissions: Vec::new(),
            controller: self.options.controller,
            hangs: false,
            submitted: None,
        };
        run.play(numbered)?;
        for pod in run.recorder.timeline[first_step..].iter_mut().flat_map(|step| &mut step.pods) {
            pod.drawn_as = run.model.drawn_as(pod);
        }
        if run.hangs || run.recorder.unfinished().next().is_some() {
            self.simulation.ending = Ending::Waiting;
        }
        self.simulation.diagnostics.append(&mut run.omissions);
        for request in run.recorder.unfinished() {
            let why = run.problem.as_ref().unwrap_or(&request.message);
            let message = format!(
                "request {} stays {}: {}",
                quoted(&request.name),
                request.phase,
                why.trim_end_matches('.')
            );
            let help = "Supply what it waits for, or give it `timeoutSeconds`.";
            self.simulation.diagnostics.push(Diagnostic::new(Code::REQUEST_STALLS, message, help));
        }
        self.simulation.requests.append(&mut run.recorder.requests);
        Ok(())
    }

    fn report_unused(&mut self, extras: &Extras) {
        let Simulation { timeline, diagnostics, .. } = &mut self.simulation;
        let mut unused = |message: String, help: &str| {
            diagnostics.push(Diagnostic::new(Code::OPTION_UNUSED, message, help))
        };
        if let Some(step) = extras.cancel_at {
            unused(
                format!("no scale is unfinished after step {step}, so none was cancelled"),
                "Choose an earlier step.",
            );
        }
        if let Some((request, _)) = self.second.filter(|_| extras.second.is_some()) {
            let message = format!(
                "the second request is for Cluster {}, which is not simulated",
                quoted(&request.cluster)
            );
            unused(message, "Give it the `clusterName` of the first.");
        }
        let pods = |state| {
            timeline
                .iter()
                .flat_map(|step| &step.pods)
                .filter(move |pod| pod.state == state)
                .map(|pod| &pod.name)
        };
        for pod in self
            .options
            .fail_pods
            .iter()
            .take(MAX_CHANGES)
            .filter(|pod| pods(PodState::Failed).all(|other| other != *pod))
        {
            let help = format!(
                "{}Only a pod that a change creates or restarts can fail.",
                did_you_mean(pod, pods(PodState::Starting))
            );
            unused(format!("pod {} never starts, so it does not fail", quoted(pod)), &help);
        }
        let has_restores =
            timeline.iter().flat_map(|step| &step.events).any(|event| event.reason == "RestoreCreated");
        if self.options.fail_restore && !has_restores {
            unused(
                "nothing is restored, so no restore fails".to_owned(),
                "Only `scaleOut.fromBackup` makes Restores.",
            );
        }
    }
}
