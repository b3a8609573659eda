//! Turns what happens in the store into steps of the timeline.

use indexmap::IndexMap;
use jiff::Timestamp;
use serde_json::Value;

use super::model::Tick;
use super::{Actor, PodState, PodUpdate, RequestState, Store, TimelineEvent, TimelineStep};
use crate::api::object::{items, text};
use crate::api::{Phase, read_queue};
use crate::diagnostic::wording::{counted, joined};
use crate::progress::Detail;
use crate::progress::applied::read_marks;
use crate::reconcile::{Change, Event, Key, Observed, Resource, Write};

/// The timeline of one Cluster.
pub(super) struct Recorder<'t> {
    pub timeline: &'t mut Vec<TimelineStep>,
    /// The index of the plan that is being played.
    pub change: Option<u32>,
    cluster: Key,
    start: Timestamp,
    /// The seconds that other Clusters' timelines took.
    offset: u32,
    /// In the order in which they came. One that has been deleted keeps its last state.
    pub requests: Vec<RequestState>,
    pods: IndexMap<String, (PodState, &'static str)>,
}

impl<'t> Recorder<'t> {
    pub fn new<'p>(
        timeline: &'t mut Vec<TimelineStep>,
        cluster: Key,
        start: Timestamp,
        pods: impl Iterator<Item = (&'p str, PodState)>,
    ) -> Self {
        let offset = timeline.last().map_or(0, |last| last.time);
        let mut recorder = Self {
            timeline,
            change: None,
            cluster,
            start,
            offset,
            requests: Vec::new(),
            pods: IndexMap::new(),
        };
        for (pod, state) in pods {
            recorder.pods.insert(pod.to_owned(), (state, ""));
        }
        recorder
    }

    pub fn steps(&self) -> u32 {
        self.timeline.len() as u32
    }

    pub fn follow(&mut self, name: String) {
        let (phase, progress) = (Phase::Pending.as_str().to_owned(), "-/-".to_owned());
        self.requests.push(RequestState { name, phase, progress, message: String::new() });
    }

    pub fn unfinished(&self) -> impl Iterator<Item = &RequestState> {
        self.requests.iter().filter(|request| !Phase::named(&request.phase).is_some_and(Phase::is_terminal))
    }

    pub fn user(&mut self, store: &Store, summary: String) {
        self.record(store, Actor::User, summary, Vec::new(), &[]);
    }

    pub fn note(&mut self, store: &Store, summary: String) {
        self.record(store, Actor::Workload, summary, Vec::new(), &[]);
    }

    pub fn workload(&mut self, store: &Store, tick: Tick) {
        let mut sentences = Vec::new();
        for (state, one, many) in [
            (PodState::Starting, "starts", "start"),
            (PodState::Ready, "is ready", "are ready"),
            (PodState::Failed, "keeps crashing", "keep crashing"),
            (PodState::Terminating, "is terminating", "are terminating"),
            (PodState::Absent, "is gone", "are gone"),
        ] {
            let pods = || tick.pods.iter().filter(|(.., new)| *new == state).map(|(pod, ..)| pod.clone());
            match pods().count() {
                0 => {}
                1 => sentences.push(format!("Pod {} {one}.", joined(pods(), 1))),
                count => sentences.push(format!("Pods {} {many}.", joined(pods().take(3), count))),
            }
        }
        sentences.extend(Some(tick.note).filter(|note| !note.is_empty()));
        let mut changes = Vec::new();
        for (name, component, state) in tick.pods {
            let known = self.pods.entry(name.clone()).or_insert((state, ""));
            known.0 = state;
            changes.push(PodUpdate { name, component, state, progress: known.1.to_owned(), drawn_as: None });
        }
        self.record(store, Actor::Workload, sentences.join(" "), changes, &[]);
    }

    /// Records a write that has succeeded. `before` is its object as it was.
    pub fn write(&mut self, store: &Store, write: &Write, before: &Value) {
        let after = store.get(&write.key).unwrap_or_default();
        let pods = if write.key.resource == Resource::OpsRequest {
            self.progress_of_pods(&after)
        } else {
            Vec::new()
        };
        self.record(store, Actor::Controller, describe(write, before, &after), pods, &write.events);
    }

    /// Records many writes of Restores as one step.
    pub fn restores(&mut self, store: &Store, writes: &[&Write]) {
        let is_created = writes.iter().all(|write| matches!(write.change, Change::Create(_)));
        let verb = if is_created { "Created" } else { "Deleted" };
        let events: Vec<Event> = writes.iter().flat_map(|write| write.events.clone()).collect();
        self.record(
            store,
            Actor::Controller,
            format!("{verb} {}.", counted(writes.len() as i64, "Restore")),
            Vec::new(),
            &events,
        );
    }

    fn progress_of_pods(&mut self, request: &Value) -> Vec<PodUpdate> {
        let mut changes = Vec::new();
        for (component, status) in request["status"]["components"].as_object().into_iter().flatten() {
            for detail in Detail::read_all(&status["progressDetails"]) {
                let Some(name) = detail.pod() else { continue };
                let (state, progress) = self.pods.entry(name.to_owned()).or_insert((PodState::Absent, ""));
                if *progress != detail.status.as_str() {
                    *progress = detail.status.as_str();
                    let (name, component) = (name.to_owned(), component.clone());
                    changes.push(PodUpdate {
                        name,
                        component,
                        state: *state,
                        progress: (*progress).to_owned(),
                        drawn_as: None,
                    });
                }
            }
        }
        changes
    }

    /// Brings the requests' states up to date.
    pub fn refresh(&mut self, store: &Store) {
        for request in &mut self.requests {
            let object = store.get(&Key::request(&self.cluster.namespace, &request.name)).unwrap_or_default();
            let status = &object["status"];
            if let Some(phase) = status["phase"].as_str() {
                request.phase = phase.to_owned();
                request.progress = status["progress"].as_str().unwrap_or("-/-").to_owned();
                request.message =
                    items(&status["conditions"]).last().map_or("", |last| text(&last["message"])).to_owned();
            }
        }
    }

    fn record(
        &mut self,
        store: &Store,
        actor: Actor,
        summary: String,
        pods: Vec<PodUpdate>,
        events: &[Event],
    ) {
        self.refresh(store);
        let event = |event: &Event| TimelineEvent {
            request: event.request.name.clone(),
            kind: if event.warning { "Warning" } else { "Normal" },
            reason: event.reason,
            message: event.message.clone(),
        };
        let elapsed = u32::try_from(store.now.as_second() - self.start.as_second()).unwrap_or(u32::MAX);
        self.timeline.push(TimelineStep {
            step: self.steps(),
            time: self.offset.saturating_add(elapsed),
            actor,
            summary,
            cluster: self.cluster.name.clone(),
            cluster_phase: text(&store.get(&self.cluster).unwrap_or_default()["status"]["phase"]).to_owned(),
            requests: self.requests.clone(),
            pods,
            events: events.iter().map(event).collect(),
            change: self.change,
            can_cancel: false,
        });
    }
}

fn describe(write: &Write, before: &Value, after: &Value) -> String {
    let name = &write.key.name;
    let (old, new) = (&before["status"], &after["status"]);
    match (&write.change, write.key.resource) {
        (_, Resource::Cluster) => describe_cluster_write(write, before, after),
        (Change::PatchStatus(_), _) if old["phase"] != new["phase"] => {
            format!("Request {name} is {}.", text(&new["phase"]))
        }
        (Change::PatchStatus(_), _) if old["conditions"] != new["conditions"] => {
            let latest = items(&new["conditions"]).last().map_or("", |last| text(&last["reason"]));
            format!("Request {name} reports {latest}.")
        }
        (Change::PatchStatus(_), _) => format!("Request {name} is at {}.", text(&new["progress"])),
        (Change::Delete { .. }, _) => format!("Request {name} is deleted."),
        _ if before["metadata"]["annotations"] != after["metadata"]["annotations"] => {
            format!("Request {name} is annotated.")
        }
        _ if after.is_null() => format!("Request {name} is gone."),
        _ => format!("Request {name} gets its finalizer, labels and owner."),
    }
}

fn describe_cluster_write(write: &Write, before: &Value, after: &Value) -> String {
    let cluster = &write.key.name;
    let [old, new] = [before, after].map(|cluster| read_queue(cluster).unwrap_or_default());
    if let Some(entry) = new.iter().find(|entry| !old.contains(entry)) {
        let is_new = old.iter().all(|other| other.name != entry.name);
        let news = match (is_new, entry.is_waiting) {
            (true, true) => "joins the queue and waits",
            (true, false) => "joins the queue, and has its turn",
            (false, _) => "has its turn",
        };
        return format!("Request {} {news}.", entry.name);
    }
    if let Some(entry) = old.iter().find(|entry| !new.contains(entry)) {
        return format!("Request {} leaves the queue.", entry.name);
    }
    let marks = read_marks(after).unwrap_or_default();
    let request = marks.last().map_or("", |mark| mark.name());
    match (write.scales, before["spec"] != after["spec"]) {
        (true, true) => format!("Cluster {cluster} gets the counts of request {request}."),
        (false, true) => format!("Cluster {cluster} gets back the counts from before request {request}."),
        (_, false) => format!("Cluster {cluster} is annotated; its spec stays as it is."),
    }
}
