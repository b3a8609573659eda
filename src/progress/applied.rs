//! The annotation in which a Cluster lists the unfinished requests that have changed it.
//!
//! A request's mark is written together with its counts, so that after any crash the Cluster itself says
//! whether the write happened. Equal counts would not: someone else may have written them.

use serde_json::{Value, json};

use crate::api::embedded_json;
use crate::api::object::{annotation, field, items, push, remove, text};
use crate::instances::{Assignment, OrdinalSet};

/// The annotation in which a Cluster lists the unfinished requests that have changed it.
pub const APPLIED_ANNOTATION: &str = "podplan.io/applied";
const VERSION: u64 = 1;

/// What one request has written. Fields that a later release adds are kept.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Mark(Value);

impl Mark {
    pub fn new(name: &str, uid: &str) -> Self {
        Self(json!({"uid": uid, "name": name, "components": []}))
    }

    pub fn name(&self) -> &str {
        text(&self.0["name"])
    }

    pub fn uid(&self) -> &str {
        text(&self.0["uid"])
    }

    /// The components whose counts the request has written.
    pub fn components(&self) -> impl Iterator<Item = &str> {
        items(&self.0["components"]).iter().map(text)
    }

    pub fn has(&self, component: &str) -> bool {
        self.components().any(|name| name == component)
    }

    pub fn add(&mut self, component: &str) {
        push(field(&mut self.0, &["components"]), component.into());
    }

    /// The Cluster's generation after the latest write.
    pub fn generation(&self) -> Option<i64> {
        self.0["generation"].as_i64()
    }

    pub fn set_generation(&mut self, generation: i64) {
        *field(&mut self.0, &["generation"]) = generation.into();
    }

    /// Whether a cancel has put the old counts back.
    pub fn is_rolled_back(&self) -> bool {
        self.0["rolledBack"] == true
    }

    pub fn set_rolled_back(&mut self) {
        *field(&mut self.0, &["rolledBack"]) = true.into();
    }

    /// A flat workload's ordinals just before the latest write. Its InstanceSet forgets them.
    pub fn assignment(&self, workload: &str) -> Option<Assignment> {
        let ordinal = |value: &Value| value.as_i64().filter(|ordinal| i32::try_from(*ordinal).is_ok());
        let read = |(template, runs): (&String, &Value)| {
            let runs = items(runs).iter().filter_map(|run| ordinal(&run[0]).zip(ordinal(&run[1])));
            (template.as_str().into(), runs.collect::<OrdinalSet>())
        };
        Some(Assignment(self.0["ordinals"][workload].as_object()?.iter().map(read).collect()))
    }

    pub fn set_assignment(&mut self, workload: &str, assignment: &Assignment) {
        let stored = field(&mut self.0, &["ordinals", workload]);
        *stored = json!({});
        for (template, ordinals) in &assignment.0 {
            stored[&**template] =
                ordinals.runs().iter().map(|&(first, last)| Value::from([first, last])).collect();
        }
    }
}

/// A Cluster's marks; `None` if the annotation is damaged or of a later format.
pub(crate) fn read_marks(cluster: &Value) -> Option<Vec<Mark>> {
    let stored = annotation(cluster, APPLIED_ANNOTATION);
    if stored.is_empty() {
        return Some(Vec::new());
    }
    let stored = embedded_json(stored).filter(|stored| stored["version"] == VERSION)?;
    Some(stored["requests"].as_array()?.iter().cloned().map(Mark).collect())
}

/// Stores the marks in a Cluster; none removes the annotation.
pub(crate) fn write_marks(cluster: &mut Value, marks: &[Mark]) {
    if !marks.is_empty() {
        let requests: Vec<&Value> = marks.iter().map(|mark| &mark.0).collect();
        *field(cluster, &["metadata", "annotations", APPLIED_ANNOTATION]) =
            json!({"version": VERSION, "requests": requests}).to_string().into();
    } else if let Some(annotations) = cluster.pointer_mut("/metadata/annotations") {
        remove(annotations, APPLIED_ANNOTATION);
    }
}
