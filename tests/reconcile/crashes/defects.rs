//! The state machine with one of KubeBlocks' defects put back, by bending what it sees or decides.

use std::sync::Arc;

use jiff::Timestamp;
use podplan::api::restore_snapshot;
use podplan::reconcile::{APPLIED_ANNOTATION, Action, Change, Key, Observed, Resource, Settings, Step, step};
use serde_json::{Value, json};

use crate::world::text;

struct Bent<'a> {
    observed: &'a dyn Observed,
    bend: &'a dyn Fn(Resource, &mut Value),
}

impl Observed for Bent<'_> {
    fn get(&self, key: &Key) -> Option<Arc<Value>> {
        let mut object = Value::clone(&self.observed.get(key).unwrap_or_default());
        if !object.is_null() || key.resource == Resource::Restore {
            (self.bend)(key.resource, &mut object);
        }
        (!object.is_null()).then(|| Arc::new(object))
    }

    fn of_cluster(&self, resource: Resource, namespace: &str, cluster: &str) -> Vec<Arc<Value>> {
        self.observed.of_cluster(resource, namespace, cluster)
    }

    fn clusters_holding(&self, namespace: &str, request: &str) -> Vec<Arc<Value>> {
        self.observed.clusters_holding(namespace, request)
    }
}

/// While cancelling it finds no Restore to wait for, and so goes on to write the scale-out.
pub fn scales_out_on_cancel(observed: &dyn Observed, key: &Key, now: Timestamp, settings: &Settings) -> Step {
    if observed.get(key).is_some_and(|request| request["status"]["phase"] == "Cancelling") {
        let bend = |resource, object: &mut Value| match resource {
            Resource::Restore => *object = json!({"status": {"phase": "Completed"}}),
            Resource::OpsRequest => {
                (object["spec"]["cancel"], object["status"]["phase"]) = (false.into(), "Running".into())
            }
            Resource::Cluster => {
                let marks = &mut object["metadata"]["annotations"][APPLIED_ANNOTATION];
                *marks = text(marks).replace(r#""rolledBack":true"#, r#""rolledBack":false"#).into();
            }
            _ => {}
        };
        let mut bent = step(&Bent { observed, bend: &bend }, key, now, settings);
        bent.actions.retain(|action| matches!(action, Action::Write(write) if write.scales));
        if !bent.actions.is_empty() {
            return bent;
        }
    }
    step(observed, key, now, settings)
}

/// It applies the change to its snapshot without asking whether the Cluster has moved since.
pub fn trusts_its_snapshot(observed: &dyn Observed, key: &Key, now: Timestamp, settings: &Settings) -> Step {
    let request = observed.get(key).unwrap_or_default();
    let bend = |resource, object: &mut Value| {
        let snapshots = request["status"]["lastConfiguration"]["components"].as_object();
        if resource == Resource::Cluster && request["status"]["phase"] == "Creating" {
            for (component, recorded) in snapshots.into_iter().flatten() {
                restore_snapshot(object, component, recorded);
            }
        }
    };
    step(&Bent { observed, bend: &bend }, key, now, settings)
}

/// It leaves the queue before it writes the phase that ends it.
pub fn leaves_the_queue_first(
    observed: &dyn Observed,
    key: &Key,
    now: Timestamp,
    settings: &Settings,
) -> Step {
    let mut step = step(observed, key, now, settings);
    let ends = |action: &Action| {
        matches!(action, Action::Write(write) if write.key == *key
            && matches!(&write.change, Change::PatchStatus(patch) if patch["status"]["completionTimestamp"].is_string()))
    };
    if let Some(position) = step.actions.iter().position(ends) {
        step.actions[position..].rotate_left(1);
    }
    step
}

/// It writes status whatever the request's version.
pub fn writes_status_blindly(
    observed: &dyn Observed,
    key: &Key,
    now: Timestamp,
    settings: &Settings,
) -> Step {
    let mut step = step(observed, key, now, settings);
    for action in &mut step.actions {
        if let Action::Write(write) = action
            && let Change::PatchStatus(patch) = &mut write.change
        {
            patch.as_object_mut().unwrap().shift_remove("metadata");
        }
    }
    step
}
