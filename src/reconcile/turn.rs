//! A request's turn in its Cluster's queue.
//!
//! The queue is KubeBlocks' own annotation, shared with requests of other types. Requests start one at a
//! time in the order in which they joined; `force` skips the queue unless `enqueueOnForce` is set. When
//! the first entry fails, all that were waiting behind it are cancelled.

use super::pass::{Pass, Target};
use super::status::{Condition, StatusEdit};
use super::{Resource, ending};
use crate::api::{OpsRequest, QUEUE_CAPACITY, QueueEntry, blockers};
use crate::diagnostic::Code;
use crate::diagnostic::wording::quoted;

/// Whether the request's entry in the queue is active. If not, does what brings that about.
pub(super) fn has_turn(pass: &mut Pass, target: &Target) -> bool {
    let place = target.place_of(&pass.key.name);
    if place.is_some_and(|place| !target.queue[place].is_waiting) {
        return true;
    }
    let is_blocked = !blockers(&target.queue, &pass.request).is_empty();
    let mut queue = target.queue.clone();
    match place {
        Some(place) => queue[place].is_waiting = is_blocked,
        // A failure cancels those who were waiting behind it, and this request was not.
        None if first_has_failed(pass, target) => return false,
        None if queue.len() >= QUEUE_CAPACITY => {
            let cluster = quoted(&target.key.name);
            let why = format!(
                "{}: Cluster {cluster} already has {QUEUE_CAPACITY} requests in its queue",
                Code::QUEUE_FULL
            );
            ending::fail(pass, target, Condition::INVALID, why);
            return false;
        }
        None => queue.push(QueueEntry {
            name: pass.key.name.clone(),
            request_type: OpsRequest::SCALING.to_owned(),
            is_waiting: is_blocked,
            ..QueueEntry::default()
        }),
    }
    // Only a request that is known to wait is stored as `Pending`.
    if place.is_some() {
        wait(pass, format!("Waiting for its turn in the queue of Cluster {}.", quoted(&target.key.name)));
    }
    if queue != target.queue {
        pass.patch_cluster(target, &target.with_queue(&queue));
    }
    false
}

fn first_has_failed(pass: &Pass, target: &Target) -> bool {
    let first = target.queue.first().and_then(|first| pass.find(Resource::OpsRequest, &first.name));
    first.is_some_and(|first| {
        first["status"]["phase"] == "Failed" && first["spec"]["clusterName"] == target.key.name
    })
}

/// Stores a request that has yet to be admitted as `Pending`, with the reason.
pub(super) fn wait(pass: &mut Pass, why: String) {
    if pass.is_pending() {
        let mut status = StatusEdit::of(pass.key, &pass.object, pass.now);
        status.wait(why);
        pass.save(status);
    }
}
