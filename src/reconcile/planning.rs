//! Calls to the planner, on the objects that a pass can see.

use super::pass::{Pass, Problem, Target};
use super::restore_spec::{from_backup, restore_time};
use super::{Key, Mode, Resource};
use crate::api::object::name;
use crate::api::{Kind, Objects, OpsRequest};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic};
use crate::plan::{self, Options, Plan};
use crate::progress::{Workloads, shards_of};

/// Enough to fix a request by.
const LISTED_ERRORS: usize = 5;

/// Why the request is refused before it is even queued, if it is.
pub(super) fn check_request(pass: &Pass, target: &Target) -> Option<String> {
    let objects = definitions(pass, target, &pass.request);
    refusal(&plan::check_request(&objects, &target.cluster, &pass.request, &options(pass, true)))
}

/// Runs every check against the Cluster as it is. Gives the requests to abort, or the refusal.
pub(super) fn check_change(
    pass: &Pass,
    target: &Target,
    request: &OpsRequest,
) -> Result<Result<Vec<String>, String>, Problem> {
    if let Err(why) = check_backups(pass, request) {
        return Ok(Err(why));
    }
    let objects = surroundings(pass, target, request);
    let mut plan = plan::plan_admitted(&objects, &target.cluster, request, &options(pass, true)).plan;
    pass.settings.policy().map_err(|invalid| invalid.message)?.apply(&mut plan.diagnostics);
    Ok(refusal(&plan.diagnostics).map_or(Ok(plan.aborts), Err))
}

/// What KubeBlocks will make of the request, from its snapshot if it has one.
pub(super) fn predict(pass: &Pass, target: &Target) -> Plan {
    let objects = surroundings(pass, target, &pass.request);
    // Backups are read only on the way to a write, so none is in view.
    plan::plan_admitted(
        &objects,
        &target.cluster.at_snapshot(&pass.request),
        &pass.request,
        &options(pass, false),
    )
    .plan
}

/// The errors among these, as a condition's message.
pub(super) fn refusal(diagnostics: &[Diagnostic]) -> Option<String> {
    let errors = diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).take(LISTED_ERRORS);
    let errors: Vec<String> =
        errors.map(|error| format!("{}: {}. {}", error.code, error.message, error.help)).collect();
    (!errors.is_empty()).then(|| errors.join(" "))
}

fn options(pass: &Pass, sees_backups: bool) -> Options {
    let mut complete = vec![Kind::OpsRequest, Kind::ComponentDefinition, Kind::ShardingDefinition];
    complete.extend(sees_backups.then_some(Kind::Backup));
    Options { complete, release: pass.settings.release, ..Options::default() }
}

fn check_backups(pass: &Pass, request: &OpsRequest) -> Result<(), String> {
    for entry in &request.entries {
        let Some(backup) = entry.backup() else { continue };
        // Nothing later checks that whoever made the request may read that namespace's data.
        let is_allowed = |namespace: &&String| {
            **namespace == pass.key.namespace || pass.settings.backup_namespaces.contains(namespace)
        };
        if let Some(namespace) = backup.namespace.as_ref().filter(|namespace| !is_allowed(namespace)) {
            return Err(format!(
                "{}: Backup {} is in namespace {}, not the Cluster's. List that in the controller's \
                 `--backup-namespaces` to allow it.",
                Code::BACKUP_NAMESPACE_NOT_ALLOWED,
                quoted(&backup.name),
                quoted(namespace)
            ));
        }
        restore_time(from_backup(&pass.object, &entry.component))?;
    }
    Ok(())
}

fn definitions(pass: &Pass, target: &Target, request: &OpsRequest) -> Objects {
    let mut objects = Objects::default();
    let scaled = || request.entries.iter().filter_map(|entry| target.cluster.component(&entry.component));
    if target.cluster.has_topology && scaled().any(|component| component.definition.is_none()) {
        let kinds = Kind::ALL.iter().filter(|kind| kind.is_cluster_wide());
        kinds.flat_map(|kind| pass.observed.definitions(*kind)).for_each(|found| objects.add(&found, None));
    }
    for component in scaled() {
        let sharding = component.sharding.as_ref().and_then(|sharding| sharding.definition.as_ref());
        let names = [
            (Resource::ComponentDefinition, component.definition.as_ref()),
            (Resource::ShardingDefinition, sharding),
        ];
        for (resource, name) in names {
            if let Some(definition) = name.and_then(|name| pass.find(resource, name)) {
                objects.add(&definition, None);
            }
        }
    }
    objects
}

/// All that bears on the plan.
fn surroundings(pass: &Pass, target: &Target, request: &OpsRequest) -> Objects {
    let mut objects = definitions(pass, target, request);
    let mut add =
        |object: Option<&serde_json::Value>| object.into_iter().for_each(|object| objects.add(object, None));
    for entry in target.queue.iter().filter(|entry| entry.name != pass.key.name) {
        add(pass.find(Resource::OpsRequest, &entry.name).as_deref());
    }
    let mut lacks_instance_set = false;
    for entry in &request.entries {
        if let Some(backup) = entry.backup() {
            let namespace = backup.namespace.as_ref().unwrap_or(&pass.key.namespace);
            add(pass.get(&Key::new(Resource::Backup, namespace, &backup.name)).as_deref());
        }
        let mut workloads = vec![target.cluster.workload_name(&entry.component)];
        if target.cluster.component(&entry.component).is_some_and(|component| component.sharding.is_some()) {
            let shards = shards_of(pass, &entry.component);
            shards.iter().for_each(|shard| add(Some(shard)));
            workloads = shards.iter().map(|shard| name(shard).to_owned()).collect();
        }
        for workload in workloads {
            let instance_set = pass.instance_set(&workload);
            lacks_instance_set |= instance_set.is_none();
            add(instance_set.as_deref());
        }
    }
    // Pods bear on hazards only, which count if they are denied or logged.
    if lacks_instance_set && (!pass.settings.deny.is_empty() || pass.settings.mode == Mode::Observe) {
        pass.pods().iter().for_each(|pod| add(Some(pod)));
    }
    objects
}
