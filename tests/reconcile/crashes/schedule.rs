//! One run of a scenario: in order with a single crash, or shuffled by a seed with every kind of fault.

use fastrand::Rng;
use jiff::{SignedDuration, Timestamp};
use podplan::api::{QueueEntry, read_queue, write_queue};
use podplan::reconcile::{Action, Key, Observed, Resource, Settings, Step};
use serde_json::{Value, json};

use super::controller::{Controller, History, View, key_of};
use super::referee::{Promise, Referee, Verdict, require};
use super::scenarios::{Deed, Scenario};
use crate::world::*;

/// The state machine, or a faulty one in its place.
pub type Machine = fn(&dyn Observed, &Key, Timestamp, &Settings) -> Step;

/// Where the one crash of an orderly run comes.
#[derive(Clone, Copy, Debug)]
pub struct Crash {
    /// The number of the write, from 0.
    pub write: usize,
    pub is_after: bool,
    /// Whether pods and Restores finish what they can before the controller is back.
    pub is_long: bool,
}

pub struct Schedule<'s> {
    pub world: World,
    machine: Machine,
    script: std::slice::Iter<'s, Deed>,
    referee: Referee,
    history: History,
    is_paused: bool,
    pub crash: Option<Crash>,
    pub writes: usize,
    /// Whether to print all that happens.
    pub is_traced: bool,
}

impl<'s> Schedule<'s> {
    pub fn new(scenario: &'s Scenario, machine: Machine) -> Self {
        Self {
            world: scenario.world.clone(),
            machine,
            script: scenario.script.iter(),
            referee: Referee::default(),
            history: vec![scenario.world.store.clone()],
            is_paused: false,
            crash: None,
            writes: 0,
            is_traced: false,
        }
    }

    fn trace(&self, line: impl FnOnce() -> String) {
        if self.is_traced {
            println!("{} {}", self.world.store.now, line());
        }
    }

    /// Lets users, pods, caches and controllers act in a random order, for a random time.
    pub fn shuffle(&mut self, random: &mut Rng) -> Verdict {
        // A second controller stands for a leader that has not yet noticed its loss, and for any call
        // that was given up on and still arrives.
        let mut controllers: Vec<Controller> =
            (0..random.usize(1..=2)).map(|_| Controller::default()).collect();
        let [faults, edits, lag] = [random.u32(0..25), random.u32(0..4), random.u32(0..95)];
        for _ in 0..random.usize(20..200) {
            let chosen = random.usize(..controllers.len());
            match random.u32(0..100) {
                0..8 => drop(self.next_deed()?),
                8..16 if !self.is_paused => drop(self.tick()?),
                16 => self.world.store.now += SignedDuration::from_secs(random.i64(1..50)),
                roll @ 17..21 if roll - 17 < edits => self.interfere(random),
                _ => self.drive(&mut controllers[chosen], random, faults, lag)?,
            }
        }
        // Whatever is in flight arrives after all.
        for controller in &mut controllers {
            while let Some(action) = controller.actions.pop_front() {
                if !self.perform(&controller.request, &action)? {
                    break;
                }
            }
        }
        Ok(())
    }

    /// The index in the history of the present state.
    fn present(&mut self) -> usize {
        if self.history.last().unwrap().revision() != self.world.store.revision() {
            self.history.push(self.world.store.clone());
        }
        self.history.len() - 1
    }

    /// Makes one call, or one pass. `faults` and `lag` are percentages.
    fn drive(&mut self, controller: &mut Controller, random: &mut Rng, faults: u32, lag: u32) -> Verdict {
        let present = self.present();
        let Some(action) = controller.actions.pop_front() else {
            for cache in
                controller.caches.iter_mut().filter(|_| random.u32(0..100) >= lag).collect::<Vec<_>>()
            {
                *cache = if random.bool() { present } else { random.usize(*cache..=present) };
            }
            let mut names = request_names(&self.history[controller.caches[Resource::OpsRequest as usize]]);
            names.extend(request_names(&self.world.store));
            if let Some(name) = random.choice(names) {
                let view = View { controller, history: &self.history };
                let step =
                    (self.machine)(&view, &request_key(&name), self.world.store.now, &self.world.settings);
                (controller.request, controller.actions) = (name, step.actions.into());
            }
            return Ok(());
        };
        let fault = (random.u32(0..100) < faults).then(|| random.u32(0..4));
        let (is_sent, is_crash) = (!matches!(fault, Some(0 | 1)), matches!(fault, Some(1 | 2)));
        let has_succeeded = is_sent && self.perform(&controller.request, &action)?;
        if fault.is_none() {
            controller.replies.insert(key_of(&action).clone(), self.present());
        } else {
            self.trace(|| {
                ["a call is refused", "crash before a call", "crash after a call", "a reply is lost"]
                    [fault.unwrap() as usize]
                    .into()
            });
        }
        if is_crash {
            // A list may be served from an API server's own cache, and so be older than what was known.
            *controller = Controller {
                caches: controller.caches.map(|_| random.usize(present / 2..=present)),
                ..Controller::default()
            };
        } else if fault.is_some() || !has_succeeded {
            controller.actions.clear();
        }
        Ok(())
    }

    fn perform(&mut self, request: &str, action: &Action) -> Result<bool, (Promise, String)> {
        let before = self.present();
        let has_succeeded = self.world.store.perform(action);
        self.trace(|| {
            format!("for {request}, {}: {action:?}", if has_succeeded { "done" } else { "conflict" })
        });
        if let (true, Action::Write(write)) = (has_succeeded, action) {
            self.writes += 1;
            self.referee.on_write(request, &write.key, &self.history[before], &self.world.store)?;
        }
        Ok(has_succeeded)
    }

    fn tick(&mut self) -> Result<bool, (Promise, String)> {
        let revision = self.world.store.revision();
        if let Some(tick) = self.world.model.tick(&mut self.world.store).unwrap() {
            self.trace(|| format!("{tick:?}"));
            self.referee.on_tick(&tick)?;
        }
        Ok(self.world.store.revision() != revision)
    }

    fn next_deed(&mut self) -> Result<bool, (Promise, String)> {
        let Some(deed) = self.script.next() else { return Ok(false) };
        self.trace(|| format!("{deed:?}"));
        match deed {
            Deed::Submit(name, request) => self.world.submit(name, request.clone()),
            Deed::Cancel(name) => {
                self.world.store.patch(&request_key(name), &json!({"spec": {"cancel": true}}))
            }
            Deed::Delete(name) => self.world.store.delete(&request_key(name)),
            Deed::Pause | Deed::Resume => self.is_paused = matches!(deed, Deed::Pause),
            Deed::Tick => drop(self.tick()?),
            Deed::Wait(seconds) => self.world.store.now += SignedDuration::from_secs(*seconds),
        }
        Ok(true)
    }

    /// Someone else edits the Cluster or a request.
    fn interfere(&mut self, random: &mut Rng) {
        let before = self.present();
        let (kind, token) = (random.u32(0..8), Value::from(format!("edit-{before}")));
        self.trace(|| format!("edit of kind {kind}"));
        let store = &mut self.world.store;
        if let (6.., Some(name)) = (
            kind,
            random
                .choice(request_names(store).into_iter().filter(|name| name != "expose").collect::<Vec<_>>()),
        ) {
            return store.patch(&request_key(&name), &json!({"spec": {"cancel": kind == 6}}));
        }
        if kind == 5 && store.get(&request_key("expose")).is_none() {
            store.create(request_key("expose"), json!({"spec": {"type": "Expose", "clusterName": "shop"}}));
        }
        let change = if random.bool() { 1 } else { -1 };
        store.update(&cluster_key(), &mut |cluster| {
            let (list, count) = if cluster["spec"]["shardings"].is_null() {
                ("componentSpecs", "replicas")
            } else {
                ("shardings", "shards")
            };
            let first = &mut cluster["spec"][list][0];
            match kind {
                0 | 1 => {
                    let in_templates: i64 = first["instances"]
                        .as_array()
                        .into_iter()
                        .flatten()
                        .map(|found| found["replicas"].as_i64().unwrap())
                        .sum();
                    first[count] = (first[count].as_i64().unwrap() + change).max(in_templates.max(1)).into();
                }
                2 if first.pointer("/instances/0/name") == Some(&"big".into()) => {
                    first["instances"][0]["labels"]["edit"] = token.clone()
                }
                2 | 3 => first["labels"]["edit"] = token.clone(),
                5 => {
                    let mut queue = read_queue(cluster).unwrap();
                    if queue.iter().all(|entry| entry.name != "expose") {
                        queue.push(QueueEntry {
                            name: "expose".into(),
                            request_type: "Expose".into(),
                            queues_by_itself: true,
                            ..QueueEntry::default()
                        });
                        write_queue(cluster, &queue);
                    }
                }
                _ => cluster["metadata"]["annotations"]["edit"] = token.clone(),
            }
        });
        self.referee.on_edit(&self.history[before], &self.world.store);
    }

    /// Plays the rest of the script with no fault but `crash`, each deed once all is quiet, and judges the end.
    pub fn finish(&mut self) -> Verdict {
        self.settle()?;
        while self.next_deed()? {
            self.settle()?;
        }
        for _ in 0..10 {
            let Some(wake) = self.settle()? else { break };
            self.world.store.now = wake;
        }
        self.referee.on_end(&self.world)?;
        let writes = self.writes;
        self.world.store.now += SignedDuration::from_hours(24);
        let wake = self.settle()?;
        require(self.writes == writes && wake.is_none(), Promise::QuietOnceSettled, || {
            "there was more to do a day later".into()
        })
    }

    fn settle(&mut self) -> Result<Option<Timestamp>, (Promise, String)> {
        for _ in 0..300 {
            let (mut wake, mut is_quiet) = (None, true);
            for name in request_names(&self.world.store) {
                let store = &self.world.store;
                let step = (self.machine)(store, &request_key(&name), store.now, &self.world.settings);
                require(step.problem.is_none(), Promise::QuietOnceSettled, || format!("{:?}", step.problem))?;
                is_quiet &= step.actions.is_empty();
                wake = [wake, step.wake].into_iter().flatten().min();
                self.carry_out(&name, &step)?;
            }
            if is_quiet && (self.is_paused || !self.tick()?) {
                return Ok(wake);
            }
        }
        Err((Promise::QuietOnceSettled, "the controller never stops writing".into()))
    }

    fn carry_out(&mut self, request: &str, step: &Step) -> Verdict {
        for action in &step.actions {
            let writes = self.writes;
            let crash =
                self.crash.take_if(|crash| crash.write == writes && matches!(action, Action::Write(_)));
            let has_succeeded = crash.is_none_or(|crash| crash.is_after) && self.perform(request, action)?;
            while crash.is_some_and(|crash| crash.is_long) && !self.is_paused && self.tick()? {}
            if crash.is_some() || !has_succeeded {
                break;
            }
        }
        Ok(())
    }
}
