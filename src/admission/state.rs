//! The stored objects that a review is planned against.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::{Value, json};

use super::references::{Gathering, Reference};
use super::review::name_of;
use crate::api::{Cluster, Kind, Phase};
use crate::diagnostic::{Diagnostic, has_errors};
use crate::plan::{Feature, Plan};
use crate::{Input, Options};

/// A view of the API server, usually a set of caches. Definitions have the empty namespace.
pub trait State {
    /// One object.
    fn get(&self, reference: &Reference) -> Option<Arc<Value>>;

    /// The objects of a kind that belong to a Cluster. Requests that have ended may be left out.
    /// For a kind of definition, all of them.
    fn of_cluster(&self, kind: Kind, namespace: &str, cluster: &str) -> Vec<Arc<Value>>;

    /// Whether an object of that kind that the view lacks does not exist.
    fn is_complete(&self, kind: Kind, namespace: &str) -> bool;

    /// The releases of KubeBlocks that run, if that is known.
    fn installed(&self) -> Vec<crate::Release> {
        Vec::new()
    }

    /// The settings that the operator is known to have on.
    fn features(&self) -> Vec<Feature> {
        Vec::new()
    }

    /// Why the answers so far may be wrong, such as a cache that is known to be stale.
    fn shortcomings(&self) -> Vec<Diagnostic> {
        Vec::new()
    }
}

/// A stored request as part of the present state, which the planner will not take for a change:
/// one that no controller has seen yet is `Pending`, and a `cancel` not yet acted on is dropped.
pub fn as_present_state(mut request: Value) -> Value {
    if request["status"]["phase"].as_str().and_then(Phase::named).is_none() {
        set_phase(&mut request, Phase::Pending.as_str());
    }
    if request["status"]["phase"] == "Creating" || request["status"]["phase"] == "Running" {
        remove(&mut request, "/spec", "cancel");
    }
    request
}

fn set_phase(object: &mut Value, phase: &str) {
    let Some(fields) = object.as_object_mut() else { return };
    match fields.get_mut("status").and_then(Value::as_object_mut) {
        Some(status) => status.insert("phase".into(), phase.into()),
        None => fields.insert("status".into(), json!({ "phase": phase })),
    };
}

pub(super) fn remove(object: &mut Value, parent: &str, key: &str) {
    if let Some(fields) = object.pointer_mut(parent).and_then(Value::as_object_mut) {
        fields.shift_remove(key);
    }
}

/// All that bears on one Cluster, bar the Cluster itself.
pub(super) struct Surroundings {
    /// The requests that have not ended, as stored, the oldest first.
    pub requests: Vec<Arc<Value>>,
    /// The definitions and Backups that are named.
    pub named: BTreeSet<Reference>,
    objects: Vec<Arc<Value>>,
    options: Options,
}

impl Surroundings {
    /// Gathers what belongs to a Cluster, and whatever `subjects` name.
    pub fn gather(
        state: &dyn State,
        namespace: &str,
        cluster: &str,
        subjects: &[&Value],
        mut options: Options,
    ) -> Self {
        options.features.extend(state.features());
        let mut requests = state.of_cluster(Kind::OpsRequest, namespace, cluster);
        requests.retain(|request| {
            !request["status"]["phase"].as_str().and_then(Phase::named).is_some_and(Phase::is_terminal)
        });
        let created = |request: &Value| request["metadata"]["creationTimestamp"].as_str().map(str::to_owned);
        requests.sort_by_cached_key(|request| (created(request), name_of(request).to_owned()));

        let parts = [Kind::Component, Kind::InstanceSet, Kind::Pod, Kind::PersistentVolumeClaim];
        let mut objects: Vec<_> =
            parts.iter().flat_map(|kind| state.of_cluster(*kind, namespace, cluster)).collect();
        let mut complete = Kind::ALL.to_vec();

        let naming = subjects.iter().copied().chain(requests.iter().map(|request| &**request));
        let mut gathering = Gathering::default();
        naming.for_each(|object| gathering.follow(object, namespace));
        while let Some(reference) = gathering.next() {
            let found = match state.get(&reference) {
                Some(object) => vec![object],
                None if gathering.widen(&reference) => {
                    objects.retain(|object| Kind::of(object) != Some(reference.kind));
                    state.of_cluster(reference.kind, "", "")
                }
                None => {
                    complete.retain(|kind| {
                        *kind != reference.kind || state.is_complete(*kind, &reference.namespace)
                    });
                    Vec::new()
                }
            };
            found.iter().for_each(|object| gathering.follow(object, namespace));
            objects.extend(found);
        }
        let named = gathering.into_named();
        // These come last, so that a view with little room leaves them out before any definition.
        let volumes = objects.iter().filter_map(|claim| claim["spec"]["volumeName"].as_str());
        let volumes = volumes.filter_map(|name| state.get(&Reference::new(Kind::PersistentVolume, "", name)));
        objects.extend(
            state.of_cluster(Kind::StorageClass, "", "").into_iter().chain(volumes).collect::<Vec<_>>(),
        );
        let is_unnamed =
            |backup: &Arc<Value>| !named.contains(&Reference::new(Kind::Backup, namespace, name_of(backup)));
        objects.extend(state.of_cluster(Kind::Backup, namespace, cluster).into_iter().filter(is_unnamed));
        complete.retain(|kind| state.is_complete(*kind, namespace));

        // The setting is for every Cluster, and the planner refuses a name that none has.
        options.voters.retain(|voter| {
            let mut clusters = subjects.iter().filter(|subject| Kind::of(subject) == Some(Kind::Cluster));
            clusters.next().is_some_and(|present| Cluster::read(present, None).component(voter).is_some())
        });
        Self {
            requests,
            named,
            objects,
            options: Options { complete, is_patient: true, installed: state.installed(), ..options },
        }
    }

    /// The plan of the last of `values`, which start with the Cluster.
    pub fn plan(&self, values: impl IntoIterator<Item = Value>) -> Plan {
        let others = self.objects.iter().map(|object| Value::clone(object));
        let mut report = crate::plan(&Input::from_values(others.chain(values)), &self.options);
        let mut plan = report.plans.pop().unwrap_or_default();
        if !has_errors(&plan.diagnostics) {
            plan.diagnostics.extend(report.diagnostics.into_iter().filter(Diagnostic::is_error));
        }
        plan
    }

    /// The plan of one change, beside the requests that are stored.
    pub fn plan_now(&self, cluster: &Value, change: &Value) -> Plan {
        let requests = self.requests.iter().map(|request| as_present_state(Value::clone(request)));
        self.plan([cluster.clone()].into_iter().chain(requests).chain([change.clone()]))
    }
}
