//! Edits to a request's status, each with the event that goes with it.

use std::sync::Arc;

use jiff::Timestamp;
use serde_json::{Value, json};

use super::{Event, Key};
use crate::api::Phase;
use crate::api::object::{condition, field, push, remove, stamp, text, uid};
use crate::diagnostic::wording::counted;
use crate::progress::{Detail, DetailStatus, Progress};

/// The API server takes 32,768 characters in a condition, and events are meant to be short.
const LONGEST_MESSAGE: usize = 4_000;
/// More changes than this in one write get one event for the rest.
const MOST_DETAIL_EVENTS: usize = 50;
/// The component phases that a request's schema allows.
const COMPONENT_PHASES: [&str; 8] =
    ["Creating", "Deleting", "Updating", "Stopping", "Starting", "Running", "Stopped", "Failed"];

/// A condition's type, status and reason.
#[derive(Clone, Copy)]
pub(super) struct Condition(pub &'static str, bool, &'static str);

impl Condition {
    pub const WAITING: Self = Self("WaitForProgressing", true, "WaitForProgressing");
    pub const VALIDATED: Self = Self("Validated", true, "ValidateOpsRequestPassed");
    pub const STARTED: Self = Self("HorizontalScaling", true, "HorizontalScalingStarted");
    pub const NO_CLUSTER: Self = Self("Validated", false, "ClusterNotFound");
    pub const INVALID: Self = Self("Validated", false, "ValidateFailed");
    pub const FAILED: Self = Self("Failed", false, "OpsRequestFailed");
    pub const SUCCEEDED: Self = Self("Succeed", true, "OpsRequestProcessedSuccessfully");
    pub const CANCELLING: Self = Self("Cancelled", false, "Canceling");
    pub const ROLLED_BACK: Self = Self("Cancelled", true, "CancelSucceed");
    pub const ROLLBACK_FAILED: Self = Self("Cancelled", true, "CancelFailed");
    pub const CANCELLED_IN_QUEUE: Self = Self("Cancelled", true, "CancelByController");
    pub const ABORTED: Self = Self("Aborted", true, "Aborted");
    /// Stands only from the decision to roll back until the phase says so.
    pub const CANCEL_ACCEPTED: Self = Self("Cancellable", true, "CancelAccepted");
    // KubeBlocks has these two as events only. Stored, they are seen, and are reported just once.
    pub const CANCEL_UNSUPPORTED: Self = Self("Cancellable", false, "CancelActionNotSupported");
    pub const CANCEL_REFUSED: Self = Self("Cancellable", false, "CancelActionFailed");

    pub fn is_set_on(self, request: &Value) -> bool {
        condition(request, self.0)["reason"] == self.2
    }
}

/// A request's status while it is edited.
pub(super) struct StatusEdit {
    pub key: Key,
    pub object: Arc<Value>,
    pub value: Value,
    pub events: Vec<Event>,
    now: Timestamp,
}

impl StatusEdit {
    pub fn of(key: &Key, object: &Arc<Value>, now: Timestamp) -> Self {
        Self {
            key: key.clone(),
            object: object.clone(),
            value: object["status"].clone(),
            events: Vec::new(),
            now,
        }
    }

    pub fn set(&mut self, path: &[&str], value: impl Into<Value>) {
        *field(&mut self.value, path) = value.into();
    }

    pub fn enter(&mut self, phase: Phase) {
        self.set(&["phase"], phase.as_str());
        if self.value["progress"].is_null() {
            self.set(&["progress"], "-/-");
        }
        let timestamp = match phase {
            Phase::Pending | Phase::Running => return,
            Phase::Creating => "startTimestamp",
            Phase::Cancelling => "cancelTimestamp",
            Phase::Succeed | Phase::Failed | Phase::Cancelled | Phase::Aborted => "completionTimestamp",
        };
        self.set(&[timestamp], stamp(self.now));
    }

    pub fn wait(&mut self, message: String) {
        self.enter(Phase::Pending);
        self.report(Condition::WAITING, message);
    }

    /// Sets a condition, with an event unless it had that reason already.
    pub fn report(&mut self, condition: Condition, message: String) {
        let Condition(kind, _, reason) = condition;
        let has_just_failed = self.value["phase"] == "Failed" && self.object["status"]["phase"] != "Failed";
        let message = shortened(message);
        if self.set_condition(condition, &message) {
            self.record(has_just_failed || kind == Condition::CANCEL_REFUSED.0, reason, message);
        }
    }

    /// Sets a condition without an event. Returns whether its reason is new.
    pub fn set_condition(&mut self, Condition(kind, holds, reason): Condition, message: &str) -> bool {
        let status = if holds { "True" } else { "False" };
        let mut condition = json!({
            "type": kind, "status": status, "reason": reason, "message": message, "lastTransitionTime": stamp(self.now),
        });
        let conditions = field(&mut self.value, &["conditions"]);
        let old = conditions.as_array_mut().and_then(|all| all.iter_mut().find(|old| old["type"] == kind));
        if let Some(old) = old {
            if old["status"] == status && old["lastTransitionTime"].is_string() {
                condition["lastTransitionTime"] = old["lastTransitionTime"].clone();
            }
            if old["reason"] == reason {
                *old = condition;
                return false;
            }
        }
        // People and programs take the last condition for the latest news.
        self.remove_conditions("type", kind);
        push(field(&mut self.value, &["conditions"]), condition);
        true
    }

    pub fn remove_condition(&mut self, Condition(_, _, reason): Condition) {
        self.remove_conditions("reason", reason);
    }

    fn remove_conditions(&mut self, key: &str, value: &str) {
        if let Some(all) = self.value.get_mut("conditions").and_then(Value::as_array_mut) {
            all.retain(|found| found[key] != value);
        }
    }

    /// Ends the last condition's message with `news` instead of `outdated`, and warns of it.
    pub fn correct_ending(&mut self, outdated: &str, reason: &'static str, news: String) {
        if let Some(last) = self.value.get_mut("conditions").and_then(|all| all.as_array_mut()?.last_mut()) {
            let message = format!("{} {news}", text(&last["message"]).trim_end_matches(outdated).trim_end());
            *field(last, &["message"]) = message.into();
        }
        self.record(true, reason, news);
    }

    /// Forgets the progress of a scale that is about to be rolled back.
    pub fn clear_details(&mut self) {
        if let Some(components) = self.value.get_mut("components").and_then(Value::as_object_mut) {
            components.values_mut().for_each(|component| remove(component, "progressDetails"));
        }
    }

    pub fn set_progress(&mut self, progress: &Progress) {
        self.set(&["progress"], progress.to_string());
        for component in &progress.components {
            let stored = field(&mut self.value, &["components", &component.name]);
            if !stored.is_object() {
                *stored = json!({});
            }
            if COMPONENT_PHASES.contains(&component.phase.as_str()) {
                stored["phase"] = component.phase.as_str().into();
            }
            if !component.message.is_empty() {
                stored["message"] = component.message.as_str().into();
            }
            if component.details.is_empty() {
                remove(stored, "progressDetails");
            } else {
                stored["progressDetails"] = component.details.iter().map(Detail::to_value).collect();
            }
        }
        let details = progress.components.iter().flat_map(|component| &component.details);
        let changed: Vec<&Detail> = details.filter(|detail| detail.is_news).collect();
        let (listed, rest) = changed.split_at(changed.len().min(MOST_DETAIL_EVENTS));
        for detail in listed {
            self.record(
                detail.status == DetailStatus::Failed,
                detail.status.as_str(),
                detail.message.clone(),
            );
        }
        for status in [DetailStatus::Processing, DetailStatus::Succeed, DetailStatus::Failed] {
            let count = rest.iter().filter(|detail| detail.status == status).count();
            if count > 0 {
                let message = format!("{} became {}.", counted(count as i64, "more object"), status.as_str());
                self.record(status == DetailStatus::Failed, status.as_str(), message);
            }
        }
    }

    fn record(&mut self, warning: bool, reason: &'static str, message: String) {
        self.events.push(Event {
            request: self.key.clone(),
            uid: uid(&self.object).to_owned(),
            warning,
            reason,
            message,
        });
    }
}

fn shortened(mut message: String) -> String {
    if let Some((end, _)) = message.char_indices().nth(LONGEST_MESSAGE) {
        message.truncate(end);
        message.push('…');
    }
    message
}
