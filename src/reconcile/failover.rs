//! The switch that holds automatic failover off while a request runs.

use serde_json::Value;

use super::pass::Pass;
use super::{Change, Resource, keys};
use crate::api::object::{annotation, field, is_being_deleted};
use crate::api::{Phase, QueueEntry};

const SWITCH: &str = "enable";

pub(super) fn switch_off(pass: &mut Pass) {
    switch(pass, "false");
}

/// Switches it on again, unless another request in the queue still needs it off.
pub(super) fn switch_on(pass: &mut Pass, queue: &[QueueEntry]) {
    let object = pass.object.clone();
    let name = annotation(&object, keys::DISABLE_HA);
    if name.is_empty() || (pass.is_pending() || object["status"]["lastConfiguration"]["components"].is_null())
    {
        return;
    }
    for entry in queue.iter().filter(|entry| entry.name != pass.key.name && !entry.is_waiting) {
        let key = pass.key_of(Resource::OpsRequest, &entry.name);
        let Some(other) = pass.get(&key).filter(|other| annotation(other, keys::DISABLE_HA) == name) else {
            continue;
        };
        pass.confirm(&key, Some(&other));
        match Phase::of(&other) {
            Some(Phase::Running) => return,
            Some(Phase::Creating | Phase::Cancelling) if !is_being_deleted(&other) => return,
            _ => {}
        }
    }
    switch(pass, "true");
}

fn switch(pass: &mut Pass, position: &str) {
    let name = annotation(&pass.object, keys::DISABLE_HA);
    if name.is_empty() {
        return;
    }
    let key = pass.key_of(Resource::ConfigMap, name);
    match pass.get(&key) {
        Some(map) if map["metadata"]["annotations"][SWITCH].as_str().is_some_and(|now| now != position) => {
            let mut edited = Value::clone(&map);
            *field(&mut edited, &["metadata", "annotations", SWITCH]) = position.into();
            pass.write(key, Change::Replace(edited), Vec::new());
        }
        seen => pass.confirm(&key, seen.as_deref()),
    }
}
