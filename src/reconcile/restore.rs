//! Scale-out from a Backup: one Restore for each new pod, and the new counts only once all are done.
//!
//! The Backup has to be in the Cluster's namespace or a permitted one, since nothing later checks that the
//! requester may read its data. An edit of the counts meanwhile fails the request.

use std::sync::Arc;

use indexmap::IndexSet;
use serde_json::Value;

use super::pass::{Pass, Problem, Target};
use super::restore_spec::{RestoreSpecs, claim_names, restore_name};
use super::status::StatusEdit;
use super::{Change, Resource, Write, counts, planning};
use crate::api::object::{is_being_deleted, items, label, name, text, uid};
use crate::api::{self, OpsRequest};
use crate::diagnostic::wording::{listed, quoted};
use crate::instances::PodName;
use crate::progress::{ComponentChange, RESTORED};

/// How the message of a component starts once its restore is cancelled.
const CANCELLED: &str = "The restore was cancelled.";
/// So many are created in one step, so that a cancel does not wait for thousands.
const MOST_CREATED_AT_ONCE: usize = 100;

/// What the restores call for.
#[derive(Default)]
pub(super) struct Next<'c> {
    create: Vec<Value>,
    write: Vec<&'c ComponentChange>,
}

/// A new pod, and its Restore if that exists.
struct Needed {
    pod: PodName,
    name: String,
    restore: Option<Arc<Value>>,
}

fn needed(pass: &Pass, target: &Target, change: &ComponentChange) -> Result<Vec<Needed>, Problem> {
    let need = |pod: PodName| {
        let name = restore_name(pass.uid(), &target.object, change.name(), &pod);
        Needed { restore: pass.find(Resource::Restore, &name), name, pod }
    };
    Ok(change.new_pods(&target.cluster, pass)?.1.into_iter().map(need).collect())
}

/// Looks at the components whose counts wait for their restores. The inner error fails the request.
pub(super) fn advance<'c>(
    pass: &mut Pass,
    target: &Target,
    waiting: &[&'c ComponentChange],
    status: &mut StatusEdit,
) -> Result<Result<Next<'c>, String>, Problem> {
    let mut next = Next::default();
    for &change in waiting {
        let component = quoted(change.name());
        let needed = needed(pass, target, change)?;
        let existing: Vec<&Value> = needed.iter().filter_map(|needed| needed.restore.as_deref()).collect();
        if let Some(failed) = existing.iter().find(|restore| restore["status"]["phase"] == "Failed") {
            return Ok(Err(format!(
                "Restore {} has failed, so component {component} was not scaled.",
                quoted(name(failed))
            )));
        }
        if !change.is_at_start() {
            if !existing.is_empty() {
                return Ok(Err(format!(
                    "Component {component} was changed while its new pods' data was restored, so it was not scaled. {}",
                    leftover_claims(&existing)
                )));
            }
            pass.confirm_cluster(target);
            pass.confirm_absences();
            let request = counts::take_snapshot(pass, target, status, |name| name == change.name());
            return Ok(recheck(pass, target, &request, change)?.map(|()| Next::default()));
        }
        let mut names = IndexSet::new();
        if let Some(second) = needed.iter().find(|needed| !names.insert(&needed.name)) {
            let (pod, restore) = (quoted(&second.pod.name), quoted(&second.name));
            return Ok(Err(format!(
                "Pod {pod} would share Restore {restore} with another. Rename its template."
            )));
        }
        if existing.len() < needed.len() {
            let request = pass.request.clone();
            let specs = recheck(pass, target, &request, change)?
                .and_then(|()| RestoreSpecs::new(pass, target, change));
            let specs = match specs {
                Ok(specs) => specs,
                Err(why) => return Ok(Err(why)),
            };
            for needed in needed.iter().filter(|needed| needed.restore.is_none()).take(MOST_CREATED_AT_ONCE) {
                match specs.of(&needed.name, &needed.pod) {
                    Ok(restore) => next.create.push(restore),
                    Err(why) => return Ok(Err(why)),
                }
            }
            specs.sources.iter().for_each(|(key, seen)| pass.confirm(key, seen.as_deref()));
        } else if existing.iter().all(|restore| restore["status"]["phase"] == "Completed") {
            next.write.push(change);
        }
    }
    Ok(Ok(next))
}

/// Runs every check again for one entry, the Backup's among them.
fn recheck(
    pass: &Pass,
    target: &Target,
    request: &OpsRequest,
    change: &ComponentChange,
) -> Result<Result<(), String>, Problem> {
    let mut request = request.clone();
    request.entries.retain(|entry| entry.component == change.name());
    Ok(planning::check_change(pass, target, &request)?.map(|_| ()))
}

pub(super) fn carry_out(pass: &mut Pass, target: &Target, next: Next) {
    if !next.create.is_empty() {
        pass.confirm_cluster(target);
    }
    for restore in next.create {
        let key = pass.key_of(Resource::Restore, name(&restore));
        let events = vec![pass.event(false, "RestoreCreated", format!("Created Restore {}.", key.name))];
        pass.push(Write { key, change: Change::Create(restore), events, scales: true });
    }
    if !next.write.is_empty() {
        counts::write_counts(pass, target, &next.write);
    }
}

/// Records the claims that a cancelled restore may leave behind, while its Restores still name them.
pub(super) fn note_leftovers(
    pass: &Pass,
    target: &Target,
    changes: &[ComponentChange],
    status: &mut StatusEdit,
) {
    for change in given_up(changes) {
        // Asked for by name too, so that one which the view lacks is confirmed to be absent.
        let _ = needed(pass, target, change);
        if !text(&status.value["components"][change.name()]["message"]).starts_with(CANCELLED) {
            let restores = own_restores(pass);
            let restores: Vec<&Value> = restores
                .iter()
                .map(|restore| &**restore)
                .filter(|restore| component_of(restore) == change.name())
                .collect();
            let message = [CANCELLED, &leftover_claims(&restores)].join(" ");
            status.set(&["components", change.name(), "message"], message.trim_end());
        }
    }
}

/// What `note_leftovers` has recorded.
pub(super) fn leftovers<'s>(changes: &[ComponentChange], status: &'s StatusEdit) -> Vec<&'s str> {
    given_up(changes).map(|change| text(&status.value["components"][change.name()]["message"])).collect()
}

fn given_up(changes: &[ComponentChange]) -> impl Iterator<Item = &ComponentChange> {
    changes.iter().filter(|change| change.restores && !change.is_applied)
}

fn leftover_claims(restores: &[&Value]) -> String {
    let claims: Vec<String> = restores.iter().flat_map(|restore| claim_names(restore)).collect();
    if claims.is_empty() {
        return String::new();
    }
    format!(
        "These PersistentVolumeClaims may be left, and a later scale-out would use them: {}.",
        listed(&claims)
    )
}

/// Deletes the Restores whose pods will not be created, and says whether there were any.
pub(super) fn delete_unused(pass: &mut Pass) -> bool {
    let mut unused = own_restores(pass);
    unused.retain(|restore| {
        !is_being_deleted(restore)
            && pass.object["status"]["components"][component_of(restore)]["message"] != RESTORED
    });
    for restore in &unused {
        pass.delete(pass.key_of(Resource::Restore, name(restore)), restore);
    }
    !unused.is_empty()
}

fn own_restores(pass: &Pass) -> Vec<Arc<Value>> {
    if pass.request.entries.iter().all(|entry| entry.backup().is_none()) {
        return Vec::new();
    }
    let mut restores = pass.list(Resource::Restore);
    restores.retain(|restore| {
        items(&restore["metadata"]["ownerReferences"]).iter().any(|owner| owner["uid"] == uid(&pass.object))
    });
    restores
}

fn component_of(restore: &Value) -> &str {
    label(restore, api::keys::COMPONENT_NAME)
}
