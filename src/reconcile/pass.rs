//! One pass over one request: what it has read, and the actions that it has decided on.
//!
//! Safety under stale reads rests on two rules, both kept here. Every write carries the version that
//! was read. And no other object is written before the request itself has been written or confirmed in
//! the same step, so nothing is done for a request that has meanwhile moved on.

use std::cell::RefCell;
use std::sync::Arc;

use jiff::Timestamp;
use serde_json::{Value, json};

use super::status::StatusEdit;
use super::{Action, Change, Event, Key, Observed, Resource, Settings, Step, Write};
use crate::api::object::{field, is_valid_name, later, merge_patch, name, time, uid, version};
use crate::api::{self, OpsRequest, Phase, QueueEntry};
use crate::progress::Workloads;
use crate::progress::applied::{APPLIED_ANNOTATION, Mark, read_marks, write_marks};

/// Why a pass could not go on. It is tried again.
pub(super) type Problem = String;

/// A Cluster as observed, with its two annotations read.
pub(super) struct Target {
    pub key: Key,
    pub object: Arc<Value>,
    pub cluster: api::Cluster,
    pub queue: Vec<QueueEntry>,
    pub marks: Vec<Mark>,
}

impl Target {
    pub fn read(namespace: &str, object: Arc<Value>) -> Result<Self, Problem> {
        let unreadable = |key| format!("the annotation {key} of Cluster {} cannot be read", name(&object));
        let cluster = api::Cluster::read(&object, None);
        Ok(Self {
            key: Key::new(Resource::Cluster, namespace, name(&object)),
            queue: cluster.queue.clone().ok_or_else(|| unreadable(api::keys::QUEUE))?,
            marks: read_marks(&object).ok_or_else(|| unreadable(APPLIED_ANNOTATION))?,
            cluster,
            object,
        })
    }

    pub fn place_of(&self, request: &str) -> Option<usize> {
        self.queue.iter().position(|entry| entry.name == request)
    }

    pub fn mark(&self, uid: &str) -> Option<&Mark> {
        self.marks.iter().find(|mark| mark.uid() == uid)
    }

    /// A copy to edit, in which `mark` replaces that request's.
    pub fn with_mark(&self, mut edited: Value, mut mark: Mark) -> Value {
        let generation = self.object["metadata"]["generation"].as_i64().unwrap_or(0);
        mark.set_generation(generation.saturating_add((edited["spec"] != self.object["spec"]).into()));
        let mut marks = self.marks.clone();
        marks.retain(|other| other.uid() != mark.uid());
        marks.push(mark);
        write_marks(&mut edited, &marks);
        edited
    }

    /// A copy of the Cluster with another queue.
    pub fn with_queue(&self, queue: &[QueueEntry]) -> Value {
        let mut edited = Value::clone(&self.object);
        if queue != self.queue {
            api::write_queue(&mut edited, queue);
        }
        edited
    }
}

pub(super) struct Pass<'a> {
    pub observed: &'a dyn Observed,
    pub settings: &'a Settings,
    pub now: Timestamp,
    pub key: &'a Key,
    /// The request; null if it is gone.
    pub object: Arc<Value>,
    pub request: OpsRequest,
    /// What was looked for and not found.
    missed: RefCell<Vec<Key>>,
    checks: Vec<Action>,
    writes: Vec<Write>,
    /// Set once a write had to wait for the next pass, and with it all that comes after.
    is_sealed: bool,
    wake: Option<Timestamp>,
}

impl<'a> Pass<'a> {
    pub fn new(observed: &'a dyn Observed, key: &'a Key, now: Timestamp, settings: &'a Settings) -> Self {
        let object = observed.get(key).unwrap_or_default();
        Self {
            request: OpsRequest::read(&object, None),
            observed,
            settings,
            now: later(now, 0),
            key,
            object,
            missed: RefCell::default(),
            checks: Vec::new(),
            writes: Vec::new(),
            is_sealed: false,
            wake: None,
        }
    }

    pub fn uid(&self) -> &str {
        uid(&self.object)
    }

    /// The key of an object in the request's namespace.
    pub fn key_of(&self, resource: Resource, name: &str) -> Key {
        Key::new(resource, &self.key.namespace, name)
    }

    pub fn get(&self, key: &Key) -> Option<Arc<Value>> {
        let found = self.observed.get(key);
        if found.is_none() {
            self.missed.borrow_mut().push(key.clone());
        }
        found
    }

    pub fn find(&self, resource: Resource, name: &str) -> Option<Arc<Value>> {
        self.get(&self.key_of(resource, name))
    }

    /// The objects of the request's Cluster, by name.
    pub fn list(&self, resource: Resource) -> Vec<Arc<Value>> {
        let mut objects = self.observed.of_cluster(resource, &self.key.namespace, &self.request.cluster);
        objects.sort_by_cached_key(|object| name(object).to_owned());
        objects
    }

    pub fn clusters_holding_request(&self) -> Vec<Arc<Value>> {
        self.observed.clusters_holding(&self.key.namespace, &self.key.name)
    }

    /// The time in one of the request's status fields plus the seconds in one of its spec fields, if
    /// both are set.
    pub fn deadline(&self, since: &str, seconds: &str) -> Option<Timestamp> {
        let seconds = self.object["spec"][seconds].as_i64().filter(|seconds| *seconds > 0)?;
        Some(later(time(&self.object["status"][since])?, seconds))
    }

    /// Whether that time has come. If not, the request is woken then.
    pub fn is_due(&mut self, time: Timestamp) -> bool {
        if time > self.now {
            self.wake = Some(self.wake.map_or(time, |wake| wake.min(time)));
        }
        time <= self.now
    }

    pub fn event(&self, warning: bool, reason: &'static str, message: String) -> Event {
        Event { request: self.key.clone(), uid: self.uid().to_owned(), warning, reason, message }
    }

    /// Makes this step's writes depend on the object being as it was seen.
    pub fn confirm(&mut self, key: &Key, seen: Option<&Value>) {
        let check = Action::Confirm { key: key.clone(), version: seen.map(|seen| version(seen).to_owned()) };
        let is_addressable =
            is_valid_name(&key.name) && (key.namespace.is_empty() || is_valid_name(&key.namespace));
        if is_addressable && !self.is_sealed && !self.checks.contains(&check) {
            self.checks.push(check);
        }
    }

    /// Makes this step's writes depend on all that was not found being absent indeed.
    pub fn confirm_absences(&mut self) {
        // A cache that lacks more than this many is caught out by the first few as well.
        const MOST: usize = 32;
        for key in self.missed.take().iter().take(MOST) {
            self.confirm(key, None);
        }
    }

    pub fn confirm_cluster(&mut self, target: &Target) {
        self.confirm(&target.key, Some(&target.object));
    }

    pub fn write(&mut self, key: Key, change: Change, events: Vec<Event>) {
        self.push(Write { key, change, events, scales: false });
    }

    pub fn push(&mut self, write: Write) {
        // Restores have names of their own, and there may be thousands.
        let is_repeat =
            write.key.resource != Resource::Restore && self.writes.iter().any(|other| other.key == write.key);
        self.is_sealed |= is_repeat;
        if !self.is_sealed {
            self.writes.push(write);
        }
    }

    /// Writes whatever differs between an object and its edited copy.
    pub fn patch(&mut self, key: &Key, seen: &Value, edited: &Value, events: Vec<Event>) {
        if let Some(patch) = merge_patch(seen, edited) {
            self.write(key.clone(), Change::Patch(checked(patch, seen)), events);
        }
    }

    pub fn annotate(&mut self, key: &Key, seen: &Value, annotation: &str, value: &str) {
        let patch = json!({"metadata": {"annotations": {annotation: value}}});
        self.write(key.clone(), Change::Patch(checked(patch, seen)), Vec::new());
    }

    pub fn patch_cluster(&mut self, target: &Target, edited: &Value) {
        self.patch(&target.key, &target.object, edited, Vec::new());
    }

    /// Writes a Cluster with the request's new counts.
    pub fn scale_cluster(&mut self, target: &Target, edited: &Value) {
        if let Some(patch) = merge_patch(&target.object, edited) {
            let change = Change::Patch(checked(patch, &target.object));
            self.push(Write { key: target.key.clone(), change, events: Vec::new(), scales: true });
        }
    }

    pub fn delete(&mut self, key: Key, seen: &Value) {
        self.write(
            key,
            Change::Delete { uid: uid(seen).to_owned(), version: version(seen).to_owned() },
            Vec::new(),
        );
    }

    /// The request's status, to edit and then `save`. One that has none yet is `Pending` first, which
    /// costs no write of its own.
    pub fn status(&self) -> StatusEdit {
        let mut status = StatusEdit::of(self.key, &self.object, self.now);
        if self.request.phase.is_none() {
            status.wait("The request was received.".to_owned());
        }
        status
    }

    pub fn save(&mut self, status: StatusEdit) {
        if let Some(patch) = merge_patch(&status.object["status"], &status.value) {
            let patch = checked(json!({"status": patch}), &status.object);
            self.write(status.key, Change::PatchStatus(patch), status.events);
        }
    }

    /// Whether the request has yet to be admitted.
    pub fn is_pending(&self) -> bool {
        matches!(self.request.phase, None | Some(Phase::Pending))
    }

    pub fn into_step(mut self, problem: Option<Event>) -> Step {
        let mut actions = Vec::new();
        if let Some(first) = self.writes.first() {
            if first.key != *self.key {
                let (key, object) = (self.key, self.object.clone());
                self.is_sealed = false;
                self.confirm(key, Some(&*object).filter(|object| !object.is_null()));
            }
            actions = self.checks;
            actions.extend(self.writes.into_iter().map(Action::Write));
        }
        Step { actions, wake: self.wake, problem }
    }
}

impl Workloads for Pass<'_> {
    fn instance_set(&self, name: &str) -> Option<Arc<Value>> {
        self.find(Resource::InstanceSet, name)
    }

    fn definition(&self, name: &str) -> Option<Arc<Value>> {
        self.find(Resource::ComponentDefinition, name)
    }

    fn components(&self) -> Vec<Arc<Value>> {
        self.list(Resource::Component)
    }

    fn pods(&self) -> Vec<Arc<Value>> {
        self.list(Resource::Pod)
    }
}

fn checked(mut patch: Value, seen: &Value) -> Value {
    *field(&mut patch, &["metadata", "resourceVersion"]) = version(seen).into();
    patch
}
