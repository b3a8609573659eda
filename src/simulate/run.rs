//! Plays one Cluster's changes: the user, the controller and the model take turns until all is quiet.

use jiff::Timestamp;
use serde_json::{Value, json};

use super::model::{Model, TooLarge};
use super::recorder::Recorder;
use super::stage::Stage;
use super::{Controller, PodState, planned};
use crate::api::object::later;
use crate::diagnostic::Diagnostic;
use crate::plan::{ChangeKind, Plan};
use crate::reconcile::{self, Action, Key, Observed, Resource, Settings, Write};

/// How long a pod takes to start or stop, and a Restore to start or finish.
const TICK_SECONDS: i64 = 5;
/// The most steps in a timeline.
pub(super) const MAX_STEPS: u32 = 5_000;
/// The most pods and objects, summed over all steps. It bounds the time that a simulation takes.
const MAX_WORK: usize = 3_000_000;

/// Something that the user does to a scale.
enum Move<'i> {
    Submit(&'i Value),
    Cancel(&'i str),
}

/// What the options ask for, until it has been done.
pub(super) struct Extras<'i> {
    pub cancel_at: Option<u32>,
    pub second: Option<&'i Value>,
    pub second_at: Option<u32>,
    pub work: usize,
    /// The request that was asked to cancel, and the index of its plan if it has one.
    pub cancelled: Option<(String, Option<u32>)>,
}

pub(super) struct Run<'r, 'i> {
    pub stage: Stage<'i>,
    pub model: Model,
    pub recorder: Recorder<'r>,
    pub settings: &'r Settings,
    pub extras: &'r mut Extras<'i>,
    /// Whether the second request is for this Cluster.
    pub takes_second: bool,
    /// What last kept the controller from going on.
    pub problem: Option<String>,
    /// What the timeline leaves out.
    pub omissions: Vec<Diagnostic>,
    pub controller: Option<Controller>,
    /// Whether the timeline has ended at a change that waits for ever.
    pub hangs: bool,
    /// The name that the latest change's request got.
    pub submitted: Option<String>,
}

impl Run<'_, '_> {
    /// Each change follows once the one before has played out, as a plan assumes.
    pub fn play(&mut self, plans: &[(u32, &Plan)]) -> Result<(), TooLarge> {
        let mut is_cut_short = false;
        for &(index, plan) in plans {
            (self.recorder.change, self.submitted) = (Some(index), None);
            if is_cut_short {
                let why = if self.hangs {
                    "it follows a change that never finishes"
                } else {
                    "it follows a change that is left out"
                };
                self.omissions.push(planned::not_simulated(plan, "", why));
            } else if planned::is_scale(plan) && !self.is_left_to_kubeblocks(plan) {
                self.make(&match (plan.kind, &plan.request) {
                    (ChangeKind::Rollback, Some(name)) => Move::Cancel(name),
                    _ => Move::Submit(self.stage.input.object(plan.document)),
                })?;
                self.settle()?;
            } else if planned::is_unjudged(plan) {
                self.omissions.push(planned::not_simulated(plan, "", "podplan does not know what it does"));
            } else if plan.ok {
                is_cut_short = !self.play_plan(plan)?;
            }
        }
        if self.hangs {
            return Ok(());
        }
        self.finish_requests()?;
        if let Some(second) = self.extras.second.take_if(|_| self.takes_second) {
            self.make(&Move::Submit(second))?;
            self.settle()?;
        }
        self.recorder.refresh(&self.stage.store);
        Ok(())
    }

    fn hang<'p>(&self, plan: &'p Plan) -> Option<&'p Diagnostic> {
        planned::hang(plan, self.controller?)
    }

    /// Whether the state machine would give a scale an ending that it does not have.
    fn is_left_to_kubeblocks(&self, plan: &Plan) -> bool {
        let is_chosen = self.controller == Some(Controller::KubeBlocks);
        self.hang(plan).is_some() || (is_chosen && plan.ok && planned::depends_on_controller(plan))
    }

    /// Lets the requests that were under way come to their end.
    fn finish_requests(&mut self) -> Result<(), TooLarge> {
        let is_busy = self.recorder.unfinished().next().is_some();
        if is_busy { self.settle() } else { Ok(()) }
    }

    /// Plays a change that KubeBlocks carries out, and says whether that could be done.
    fn play_plan(&mut self, plan: &Plan) -> Result<bool, TooLarge> {
        if plan.kind == ChangeKind::Request && plan.aborts.is_empty() {
            self.finish_requests()?;
        }
        let key = self.stage.cluster.clone();
        let cluster = self.stage.store.get(&key).unwrap_or_default();
        let is_unasked = self.controller.is_none() && planned::hang(plan, Controller::KubeBlocks).is_some();
        let obstacle = || planned::obstacle(plan, &cluster, &self.model);
        if let Some(why) = is_unasked.then_some("it may never finish").or_else(obstacle) {
            self.omissions.push(planned::not_simulated(plan, "", why));
            return Ok(false);
        }
        self.announce(plan)?;
        let hang = self.hang(plan);
        if let Some(stall) = hang.filter(|stall| !planned::is_fault_of_request(stall)) {
            if plan.kind != ChangeKind::Delete {
                self.stage.store.patch(&key, &json!({"status": {"phase": "Updating"}}));
            }
            self.wait_for_ever(stall);
            return Ok(false);
        }
        if let Some(mut wanted) = plan.wanted.clone() {
            self.stage.resolve_definitions(&mut wanted);
            self.stage.store.update(&key, &mut |cluster| cluster["spec"] = wanted["spec"].clone());
        }
        for sentence in planned::side_effects(plan) {
            self.recorder.note(&self.stage.store, sentence);
        }
        let restarts = plan.components.iter().flat_map(|component| &component.restart);
        if (restarts.filter(|pod| self.model.restart(pod)).count() as i64) < plan.totals.pods_restarted {
            let why = "their pods are not known by name";
            self.omissions.push(planned::not_simulated(plan, "restarts of ", why));
        }
        let had_failures = self.failures();
        self.settle()?;
        if let Some(stall) = hang {
            self.wait_for_ever(stall);
            return Ok(false);
        }
        if let Some(name) = self.model.played.take() {
            let (phase, message) = match plan.kind {
                _ if self.failures() > had_failures => ("Failed", "A pod keeps crashing."),
                ChangeKind::Rollback => ("Cancelled", "Its rollback went as planned."),
                _ => ("Succeed", "It went as planned."),
            };
            self.report(&name, phase, message);
        }
        if plan.kind == ChangeKind::Delete {
            self.recorder.note(&self.stage.store, planned::remains(plan));
        }
        Ok(true)
    }

    fn wait_for_ever(&mut self, stall: &Diagnostic) {
        (self.hangs, self.problem) = (true, Some(stall.message.clone()));
        self.recorder.note(&self.stage.store, format!("It goes no further: {}.", stall.message));
    }

    /// The user's step, and a request's start.
    fn announce(&mut self, plan: &Plan) -> Result<(), TooLarge> {
        let cluster = self.stage.cluster.clone();
        let summary = match (plan.kind, &plan.request) {
            (ChangeKind::Rollback, Some(name)) => {
                self.model.played = Some(name.clone());
                format!("Request {name} is asked to cancel.")
            }
            (ChangeKind::Request, _) => {
                let name = self.stage.submit(self.stage.input.object(plan.document));
                self.recorder.follow(name.clone());
                format!("Request {} is submitted.", self.model.played.insert(name))
            }
            (ChangeKind::Delete, _) => {
                self.stage.store.patch(&cluster, &json!({"spec": null, "status": {"phase": "Deleting"}}));
                format!("Cluster {} is deleted.", cluster.name)
            }
            _ => format!("Cluster {} is edited.", cluster.name),
        };
        self.recorder.user(&self.stage.store, summary);
        if let Some(name) = self.model.played.clone() {
            let phase = if plan.kind == ChangeKind::Rollback { "Cancelling" } else { "Running" };
            self.report(&name, phase, "KubeBlocks carries it out.");
        }
        self.after_step()
    }

    fn report(&mut self, request: &str, phase: &str, message: &str) {
        let status = json!({"status": {"phase": phase, "conditions": [{"message": message}]}});
        self.stage.store.patch(&self.stage.key(Resource::OpsRequest, request), &status);
        self.recorder.note(&self.stage.store, format!("Request {request} is {phase}."));
    }

    fn failures(&self) -> usize {
        self.model.pods().filter(|(_, state)| *state == PodState::Failed).count()
    }

    fn make(&mut self, next: &Move) -> Result<(), TooLarge> {
        let summary = match *next {
            Move::Submit(request) => {
                let name = self.stage.submit(request);
                self.recorder.follow(name.clone());
                self.submitted.get_or_insert_with(|| name.clone());
                format!("Request {name} is submitted.")
            }
            Move::Cancel(name) => {
                let key = self.stage.key(Resource::OpsRequest, name);
                self.stage.store.patch(&key, &json!({"spec": {"cancel": true}}));
                format!("Request {name} is asked to cancel.")
            }
        };
        self.recorder.user(&self.stage.store, summary);
        self.after_step()
    }

    /// Checks the limits, and does what the options ask for at this step.
    fn after_step(&mut self) -> Result<(), TooLarge> {
        self.extras.work += self.model.size() + self.stage.store.objects.len();
        if self.recorder.steps() >= MAX_STEPS || self.extras.work > MAX_WORK {
            return Err(TooLarge);
        }
        // A plan does not say what a cancel or another request would do midway.
        if self.model.played.is_some() {
            return Ok(());
        }
        let step = self.recorder.steps().saturating_sub(1);
        let oldest = self.recorder.unfinished().next().map(|request| request.name.clone());
        if let Some(last) = self.recorder.timeline.last_mut() {
            last.can_cancel = oldest.is_some();
        }
        if let Some(name) = oldest.filter(|_| self.extras.cancel_at == Some(step)) {
            let change = self.recorder.change.filter(|_| self.submitted.as_ref() == Some(&name));
            (self.extras.cancel_at, self.extras.cancelled) = (None, Some((name.clone(), change)));
            self.make(&Move::Cancel(&name))?;
        }
        let is_running = || self.recorder.requests.iter().any(|request| request.phase == "Running");
        let is_due = self.takes_second && self.extras.second_at.map_or_else(is_running, |at| step >= at);
        match self.extras.second.take_if(|_| is_due) {
            Some(second) => self.make(&Move::Submit(second)),
            None => Ok(()),
        }
    }

    fn settle(&mut self) -> Result<(), TooLarge> {
        loop {
            let wake = self.reconcile()?;
            let now = self.stage.store.now;
            let next_tick = later(now, TICK_SECONDS);
            if let Some(wake) = wake.filter(|wake| *wake < next_tick) {
                self.stage.store.now = wake;
                continue;
            }
            self.stage.store.now = next_tick;
            let revision = self.stage.store.revision();
            if let Some(tick) = self.model.tick(&mut self.stage.store)? {
                self.recorder.workload(&self.stage.store, tick);
                self.after_step()?;
            } else if self.stage.store.revision() == revision {
                self.stage.store.now = wake.unwrap_or(now);
                if wake.is_none() {
                    return Ok(());
                }
            }
        }
    }

    /// Runs the state machine until it has nothing to do, and gives the time at which an unfinished
    /// request wants to be woken.
    fn reconcile(&mut self) -> Result<Option<Timestamp>, TooLarge> {
        loop {
            let steps = self.recorder.steps();
            let unfinished: Vec<String> = self
                .recorder
                .unfinished()
                .map(|request| request.name.clone())
                .filter(|name| self.model.played.as_ref() != Some(name))
                .collect();
            let mut names =
                reconcile::requests_of(&self.stage.store.get(&self.stage.cluster).unwrap_or_default());
            names.retain(|name| !unfinished.contains(name));
            let mut wake = None;
            // Newest first, so that a new request meets the others as its plan did.
            for name in names.iter().chain(unfinished.iter().rev()) {
                let key = self.stage.key(Resource::OpsRequest, name);
                let asked = loop {
                    let steps = self.recorder.steps();
                    let asked = self.pass(&key)?;
                    if self.recorder.steps() == steps {
                        break asked;
                    }
                };
                wake = [wake, asked.filter(|_| unfinished.contains(name))].into_iter().flatten().min();
            }
            if self.recorder.steps() == steps {
                return Ok(wake);
            }
        }
    }

    fn pass(&mut self, request: &Key) -> Result<Option<Timestamp>, TooLarge> {
        let step = reconcile::step(&self.stage.store, request, self.stage.store.now, self.settings);
        if let Some(problem) = step.problem {
            self.problem = Some(problem.message);
        }
        let mut restores: Vec<&Write> = Vec::new();
        for (index, action) in step.actions.iter().enumerate() {
            let Action::Write(write) = action else {
                // Confirmations come first, and the store is never out of date.
                continue;
            };
            let before = self.stage.store.get(&write.key).unwrap_or_default();
            if !self.stage.store.perform(action) {
                break;
            }
            if write.key.resource == Resource::Restore {
                restores.push(write);
                if matches!(step.actions.get(index + 1), Some(Action::Write(next)) if next.key.resource == Resource::Restore)
                {
                    continue;
                }
                self.recorder.restores(&self.stage.store, &std::mem::take(&mut restores));
            } else {
                self.recorder.write(&self.stage.store, write, &before);
            }
            self.after_step()?;
        }
        Ok(step.wake)
    }
}
