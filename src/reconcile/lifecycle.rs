//! What every pass does before it looks at the phase: whose request it is, its Cluster, its finalizer.

use serde_json::{Value, json};

use super::pass::{Pass, Problem, Target};
use super::status::{Condition, StatusEdit};
use super::{Mode, Resource, admit, apply, cancel, ending, failover, keys, run};
use crate::api::object::{field, is_being_deleted, items, label, name, push, uid};
use crate::api::{self, OpsRequest, Phase};
use crate::derived::Lifecycle;
use crate::diagnostic::wording::quoted;

const LONGEST_LABEL: usize = 63;

pub(super) fn advance(pass: &mut Pass) -> Result<(), Problem> {
    let namespace = &pass.key.namespace;
    if pass.object.is_null() {
        for cluster in pass.clusters_holding_request() {
            if let Ok(target) = Target::read(namespace, cluster) {
                ending::leave_queue(pass, &target, &[]);
            }
        }
        return Ok(());
    }
    let cluster = pass.find(Resource::Cluster, &pass.request.cluster);
    let has_ended = pass.request.phase.is_some_and(Phase::is_terminal);
    if !is_ours(pass) {
        // Its entry would otherwise block the queue, if it was podplan that ended it.
        if let Some(Ok(target)) =
            cluster.filter(|_| has_ended).map(|cluster| Target::read(namespace, cluster))
        {
            ending::leave_queue(pass, &target, &[]);
        }
        return Ok(());
    }
    let Some(cluster) = cluster else {
        without_cluster(pass);
        return Ok(());
    };
    let cluster_is_going = Lifecycle::of(&cluster).is_deleting;
    let target = Target::read(namespace, cluster.clone());
    if is_being_deleted(&pass.object) {
        if pass.request.phase != Some(Phase::Running) || cluster_is_going {
            if let Ok(target) = &target {
                // Leaving the queue defeats an apply that is in flight, and a stale Cluster may lack the entry.
                pass.confirm_cluster(target);
                ending::tidy(pass, target, pass.request.phase);
            }
            release(pass);
            return Ok(());
        }
    } else if cluster_is_going {
        let (key, object) = (pass.key.clone(), pass.object.clone());
        pass.confirm(&pass.key_of(Resource::Cluster, name(&cluster)), Some(&cluster));
        pass.delete(key, &object);
        return Ok(());
    } else {
        claim(pass, &cluster);
    }
    if has_ended {
        if let Ok(target) = &target {
            ending::tidy(pass, target, pass.request.phase);
        }
        ending::after_the_end(pass);
        return Ok(());
    }
    if pass.request.cancel && pass.is_pending() {
        let mut status = pass.status();
        status.enter(Phase::Cancelled);
        pass.save(status);
        return Ok(());
    }
    let target = target.inspect_err(|_| ending::time_out_blind(pass))?;
    if cancel::handle(pass, &target) {
        return Ok(());
    }
    match pass.request.phase {
        None | Some(Phase::Pending) => admit::admit(pass, &target),
        Some(Phase::Creating) => apply::resume(pass, &target),
        _ => run::run(pass, &target),
    }
}

pub(super) fn reject(pass: &mut Pass, message: &str) -> Result<(), Problem> {
    let is_scaling_now = matches!(pass.request.phase, Some(Phase::Creating | Phase::Running));
    if let Some(cluster) =
        pass.find(Resource::Cluster, &pass.request.cluster).filter(|_| is_scaling_now && is_ours(pass))
    {
        let target = Target::read(&pass.key.namespace, cluster)?;
        ending::fail(
            pass,
            &target,
            Condition::FAILED,
            format!("The API server refused the change: {message}"),
        );
    }
    Ok(())
}

/// Behind the fence, a request that carries the type label is one that KubeBlocks has taken.
fn is_ours(pass: &Pass) -> bool {
    let is_taken =
        pass.settings.mode == Mode::Fenced && label(&pass.object, keys::OPS_TYPE) == OpsRequest::SCALING;
    pass.request.request_type == OpsRequest::SCALING && !is_taken
}

fn without_cluster(pass: &mut Pass) {
    pass.confirm_absences();
    let has_ended = pass.request.phase.is_some_and(Phase::is_terminal);
    if !has_ended {
        failover::switch_on(pass, &[]);
    }
    if is_being_deleted(&pass.object) {
        return release(pass);
    }
    let mut status = StatusEdit::of(pass.key, &pass.object, pass.now);
    if !has_ended {
        status.enter(Phase::Failed);
    }
    let (cluster, namespace) = (quoted(&pass.request.cluster), quoted(&pass.key.namespace));
    status.report(Condition::NO_CLUSTER, format!("There is no Cluster {cluster} in namespace {namespace}."));
    pass.save(status);
    if has_ended {
        ending::after_the_end(pass);
    }
}

/// Sets the finalizer, the labels and the owner, in one write.
fn claim(pass: &mut Pass, cluster: &Value) {
    let object = pass.object.clone();
    let seen = json!({"metadata": object["metadata"]});
    let mut edited = seen.clone();
    let metadata = field(&mut edited, &["metadata"]);
    if !items(&metadata["finalizers"]).iter().any(|finalizer| finalizer == keys::FINALIZER) {
        push(field(metadata, &["finalizers"]), keys::FINALIZER.into());
    }
    if name(cluster).len() <= LONGEST_LABEL {
        *field(metadata, &["labels", api::keys::INSTANCE]) = name(cluster).into();
    }
    if pass.settings.mode != Mode::Fenced {
        *field(metadata, &["labels", keys::OPS_TYPE]) = OpsRequest::SCALING.into();
    }
    let is_cluster = |owner: &Value| owner["kind"] == "Cluster" && owner["name"] == name(cluster);
    if !items(&metadata["ownerReferences"]).iter().any(is_cluster) {
        let owner = json!({
            "apiVersion": Resource::Cluster.api_version(), "kind": "Cluster", "name": name(cluster), "uid": uid(cluster),
        });
        push(field(metadata, &["ownerReferences"]), owner);
    }
    pass.patch(pass.key, &seen, &edited, Vec::new());
}

/// Lets a deleted request go.
fn release(pass: &mut Pass) {
    let seen = json!({"metadata": pass.object["metadata"]});
    let mut edited = seen.clone();
    if let Some(finalizers) = edited.pointer_mut("/metadata/finalizers").and_then(Value::as_array_mut) {
        finalizers.retain(|finalizer| finalizer != keys::FINALIZER);
    }
    let events = vec![
        pass.event(false, "DeletingCR", "The request is being deleted. Nothing is rolled back.".to_owned()),
        pass.event(false, "DeletedCR", "The request has left the queue and may go.".to_owned()),
    ];
    pass.patch(pass.key, &seen, &edited, events);
}
