//! A model of KubeBlocks' other controllers: those that make shards and pods, restore volumes and
//! report a Cluster's phase. It names pods as the planner does.

use std::borrow::Cow;

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::workload::ModelWorkload;
use super::{PodState, PodUpdate, Store, UnnamedPod};
use crate::api::object::{field, is_being_deleted, items, label, stamp, text};
use crate::api::{self, Cluster, Component, InstanceSet, OpsRequest, Shard, WorkloadSpec, keys};
use crate::diagnostic::wording::counted;
use crate::instances::{Assignment, Layout, shard_sets, unnamed_shard};
use crate::plan::{Fate, PodRestart};
use crate::progress::pod_names;
use crate::reconcile::{Key, Observed, Resource};
use crate::status::aggregate_phase;

/// The most pods that the components of a simulation may have at one time.
pub const MAX_PODS: i64 = 50_000;
/// A shard costs about as much to simulate as this many pods.
const SHARD_WEIGHT: i64 = 8;
const SHARD_FINALIZER: &str = "component.kubeblocks.io/finalizer";

/// The components have more than [`MAX_PODS`] pods.
#[derive(Clone, Copy, Debug)]
pub struct TooLarge;

/// What the model did in one step.
#[derive(Clone, Debug, Default)]
pub struct Tick {
    /// What happened other than to pods, if anything.
    pub note: String,
    /// The pods that changed, with their component or sharding.
    pub pods: Vec<(String, String, PodState)>,
}

/// The workloads of some of one Cluster's components.
#[derive(Clone, Debug)]
pub struct Model {
    /// New or restarted pods that crash.
    pub fail_pods: Vec<String>,
    /// Whether Restores fail.
    pub fail_restore: bool,
    /// The request whose plan is being played.
    pub(super) played: Option<String>,
    cluster: Key,
    components: Vec<String>,
    workloads: IndexMap<String, ModelWorkload>,
    /// Whether the Cluster's status is the model's to write. Until then it stays as the input gave it.
    is_active: bool,
    first_generation: Value,
    shards_made: u32,
    /// The shards whose names are made up, and whether each was there at the start.
    made_up: IndexMap<String, bool>,
}

/// One workload that should exist, or with no spec, should go.
type Wanted<'c> = (String, Option<Cow<'c, WorkloadSpec>>);

impl Model {
    /// Gives the named components the pods of `initial`, or those that their InstanceSets list if a
    /// request `is_under_way`.
    pub fn new(
        store: &mut Store,
        cluster: Key,
        initial: &Cluster,
        components: Vec<String>,
        is_under_way: bool,
    ) -> Result<Self, TooLarge> {
        let mut model = Self {
            fail_pods: Vec::new(),
            fail_restore: false,
            played: None,
            first_generation: store.get(&cluster).unwrap_or_default()["metadata"]["generation"].clone(),
            cluster,
            components: components.clone(),
            workloads: IndexMap::new(),
            is_active: is_under_way || matches!(initial.phase.as_deref(), Some("Creating" | "Updating")),
            shards_made: 0,
            made_up: IndexMap::new(),
        };
        let mut room = MAX_PODS;
        for component in components.iter().filter_map(|name| initial.component(name)) {
            for (name, spec) in model.wanted(store, &component.name, Some(component), &mut room, true)? {
                let spec = spec.unwrap_or(Cow::Borrowed(&component.spec));
                let workload = model.adopt(store, &name, component, &spec, is_under_way, &mut room)?;
                model.workloads.insert(name.clone(), workload);
                model.publish(store, &name, false);
            }
        }
        Ok(model)
    }

    /// How much there is to simulate.
    pub fn size(&self) -> usize {
        self.workloads.values().map(|workload| workload.pods.len() + SHARD_WEIGHT as usize).sum()
    }

    /// Every pod.
    pub fn pods(&self) -> impl Iterator<Item = (&str, PodState)> {
        self.workloads.values().flat_map(|workload| &workload.pods).map(|(pod, state)| (pod.as_str(), *state))
    }

    pub(super) fn has_pod(&self, name: &str) -> bool {
        self.workloads.values().any(|workload| workload.pods.contains_key(name))
    }

    /// Where the pod map has a pod whose name is made up. Ask at the end, when its shard's fate is known.
    pub(super) fn drawn_as(&self, pod: &PodUpdate) -> Option<UnnamedPod> {
        let sharding = [&self.cluster.name, "-", &pod.component].concat();
        let end = sharding.len() + 1 + pod.name.get(sharding.len() + 1..)?.find('-')?;
        let (name, rest) = pod.name.split_at(end);
        let shard = match self.made_up.get(name)? {
            false => Fate::Created,
            true if self.workloads.contains_key(name) => Fate::Kept,
            true => Fate::Deleted,
        };
        Some(UnnamedPod { name: unnamed_shard(&sharding) + rest, shard })
    }

    /// Has a pod restart in its wave, once the pods that come and go have done so. False if there is no such pod.
    pub(super) fn restart(&mut self, pod: &PodRestart) -> bool {
        let workload = self.workloads.values_mut().find(|workload| workload.pods.contains_key(&pod.name));
        workload.map(|found| found.restarts.push_back(pod.clone())).is_some()
    }

    /// Takes one step; `None` if there is nothing left to do.
    pub fn tick(&mut self, store: &mut Store) -> Result<Option<Tick>, TooLarge> {
        let Some(object) = store.get(&self.cluster) else { return Ok(None) };
        let cluster = Cluster::read(&object, None);
        let is_edited = object["metadata"]["generation"] != self.first_generation;
        let mut tick = Tick { note: self.finish_other_work(store), pods: Vec::new() };
        let mut phases = Vec::new();
        let mut room = MAX_PODS;
        for owner in self.components.clone() {
            let component = cluster.component(&owner);
            let mut phase = "Running";
            for (name, spec) in self.wanted(store, &owner, component, &mut room, false)? {
                let usual_role = component.and_then(|component| usual_role(store, component, None));
                let fresh = || ModelWorkload { usual_role, ..ModelWorkload::default() };
                let workload = self.workloads.entry(name.clone()).or_insert_with(fresh);
                let assigned = workload.assignment.clone().unwrap_or_default();
                let running =
                    spec.as_deref().filter(|_| !component.is_some_and(|component| component.is_stopped));
                let layout = running.map(|spec| Layout::real(&name, spec, &assigned)).unwrap_or_default();
                take(&mut room, layout.len())?;
                let moved = workload.advance(&layout, &self.fail_pods);
                let is_reassigned =
                    layout.is_flat() && (is_edited || self.is_active) && layout.assignment() != assigned;
                if is_reassigned {
                    workload.assignment = Some(layout.assignment());
                }
                let own_phase = if moved.is_empty() { workload.settled_phase() } else { "Updating" };
                if phase != "Updating" && own_phase != "Running" {
                    phase = own_phase;
                }
                let is_gone = spec.is_none() && workload.pods.is_empty();
                if is_gone {
                    self.workloads.swap_remove(&name);
                    store.delete(&self.key(Resource::InstanceSet, &name));
                    store.patch(
                        &self.key(Resource::Component, &name),
                        &json!({"metadata": {"finalizers": null}}),
                    );
                } else if !moved.is_empty() || is_reassigned || self.is_active {
                    self.publish(store, &name, true);
                    let status = json!({"status": {"phase": own_phase}});
                    store.patch(&self.key(Resource::Component, &name), &status);
                }
                self.is_active |= is_gone || is_reassigned;
                tick.pods.extend(moved.into_iter().map(|(pod, state)| (pod, owner.clone(), state)));
            }
            phases.push((owner, phase));
        }
        self.is_active |= is_edited || !tick.pods.is_empty();
        if self.is_active
            && self.report(store, &cluster, &phases)
            && tick.note.is_empty()
            && tick.pods.is_empty()
        {
            let object = store.get(&self.cluster).unwrap_or_default();
            tick.note = format!("Cluster {} is {}.", self.cluster.name, text(&object["status"]["phase"]));
        }
        Ok(Some(tick).filter(|tick| !tick.note.is_empty() || !tick.pods.is_empty()))
    }

    fn key(&self, resource: Resource, name: &str) -> Key {
        Key::new(resource, &self.cluster.namespace, name)
    }

    /// A component's workloads. For a sharding, makes and deletes Components to match.
    fn wanted<'c>(
        &mut self,
        store: &mut Store,
        owner: &str,
        component: Option<&'c Component>,
        room: &mut i64,
        is_initial: bool,
    ) -> Result<Vec<Wanted<'c>>, TooLarge> {
        let stem = [&self.cluster.name, "-", owner].concat();
        let mut existing = store.of_cluster(Resource::Component, &self.cluster.namespace, &self.cluster.name);
        existing.retain(|shard| label(shard, keys::SHARDING_NAME) == owner);
        let existing: Vec<Shard> = existing.iter().map(|shard| Shard::read(shard)).collect();
        let mut wanted = IndexMap::new();
        if let Some(plain) = component.filter(|component| component.sharding.is_none()) {
            wanted.insert(stem.clone(), Some(Cow::Borrowed(&plain.spec)));
        } else if self.workloads.contains_key(&stem) {
            wanted.insert(stem.clone(), None);
        }
        for set in component.map(|component| shard_sets(component, &existing)).unwrap_or_default() {
            take(room, (set.unnamed + set.named.len() as i64).saturating_mul(SHARD_WEIGHT))?;
            let made: Vec<String> =
                (0..set.unnamed).map(|_| self.make_shard(store, owner, set.template, is_initial)).collect();
            for name in set.named.into_iter().chain(made) {
                wanted.insert(name, Some(set.spec.clone()));
            }
        }
        for shard in existing {
            if !wanted.contains_key(&shard.name) {
                let key = self.key(Resource::Component, &shard.name);
                if !is_initial {
                    store.patch(&key, &json!({"metadata": {"finalizers": [SHARD_FINALIZER]}}));
                    store.delete(&key);
                }
                wanted.insert(shard.name, None);
            }
        }
        Ok(wanted.into_iter().collect())
    }

    /// Real ids are random. These are not, so that a simulation can be repeated.
    fn make_shard(&mut self, store: &mut Store, sharding: &str, template: &str, is_initial: bool) -> String {
        const LETTERS: &[u8; 27] = b"bcdfghjklmnpqrstvwxz2456789";
        loop {
            self.shards_made += 1;
            let (number, round) = (self.shards_made as usize % 19_683 * 7_919, self.shards_made / 19_683);
            let mut id: String =
                [729, 27, 1].iter().map(|unit| char::from(LETTERS[number / unit % 27])).collect();
            id.extend((round > 0).then(|| round.to_string()));
            let component = format!("{sharding}-{id}");
            let key = self.key(Resource::Component, &format!("{}-{component}", self.cluster.name));
            if store.get(&key).is_none() {
                let mut shard = json!({"status": {"phase": if is_initial { "Running" } else { "Creating" }}});
                let labels = [
                    (keys::INSTANCE, self.cluster.name.as_str()),
                    (keys::SHARDING_NAME, sharding),
                    (keys::COMPONENT_NAME, &component),
                    (keys::SHARD_TEMPLATE, template),
                ];
                shard["metadata"]["labels"] = labels.into_iter().collect();
                if is_initial {
                    shard["metadata"]["creationTimestamp"] = "1970-01-01T00:00:00Z".into();
                }
                store.create(key.clone(), shard);
                self.made_up.insert(key.name.clone(), is_initial);
                return key.name;
            }
        }
    }

    /// A workload as it stands at the start, with what the input says of roles and readiness.
    fn adopt(
        &self,
        store: &Store,
        name: &str,
        component: &Component,
        spec: &WorkloadSpec,
        is_under_way: bool,
        room: &mut i64,
    ) -> Result<ModelWorkload, TooLarge> {
        let supplied = store.get(&self.key(Resource::InstanceSet, name)).unwrap_or_default();
        let instance_set = InstanceSet::read(&supplied);
        let assigned = Assignment::from(&instance_set);
        let layout =
            if component.is_stopped { Layout::default() } else { Layout::real(name, spec, &assigned) };
        let listed = pod_names(&supplied["status"]["currentRevisions"])
            .ok()
            .filter(|pods| is_under_way && !pods.is_empty());
        take(room, listed.as_ref().map_or(layout.len(), |pods| pods.len() as i64))?;
        let mut workload = ModelWorkload {
            usual_role: usual_role(store, component, Some(&instance_set)),
            assignment: spec
                .is_flat
                .then(|| if assigned.0.is_empty() { layout.assignment() } else { assigned }),
            ..ModelWorkload::default()
        };
        let names: Vec<String> =
            listed.map_or_else(|| layout.pods().map(|pod| pod.name).collect(), Vec::from_iter);
        for name in names {
            let pod = store.get(&self.key(Resource::Pod, &name)).map(|pod| api::Pod::read(&pod));
            let is_ready = pod.as_ref().and_then(|pod| pod.is_ready).unwrap_or(true);
            if let Some(role) = pod.and_then(|pod| pod.role) {
                workload.roles.insert(name.clone(), role);
            }
            workload.pods.insert(name, if is_ready { PodState::Ready } else { PodState::Starting });
        }
        for pod in instance_set.unready.into_iter().flatten() {
            workload.pods.entry(pod).and_modify(|state| *state = PodState::Starting);
        }
        for member in instance_set.members {
            workload.roles.entry(member.pod).or_insert(member.role.name);
        }
        Ok(workload)
    }

    fn publish(&mut self, store: &mut Store, name: &str, has_moved: bool) {
        let key = self.key(Resource::InstanceSet, name);
        let Some(workload) = self.workloads.get_mut(name) else { return };
        if store.get(&key).is_none() {
            store.create(key.clone(), json!({"metadata": {"labels": {keys::INSTANCE: self.cluster.name}}}));
        }
        let now = stamp(store.now);
        store.update(&key, &mut |instance_set| workload.publish(instance_set, &now, has_moved));
    }

    /// Moves Restores on, and lets requests of other types that were under way succeed. Says what it did.
    fn finish_other_work(&self, store: &mut Store) -> String {
        let mut note = String::new();
        let ending = if self.fail_restore { "Failed" } else { "Completed" };
        let mut moves = Vec::new();
        for (key, restore) in store.list(Resource::Restore, &self.cluster.namespace) {
            match text(&restore["status"]["phase"]) {
                "" => moves.push((key.clone(), "Running")),
                "Running" => moves.push((key.clone(), ending)),
                _ => {}
            }
        }
        if let Some((_, phase)) = moves.last() {
            note = format!("{}: {phase}.", counted(moves.len() as i64, "Restore"));
        }
        for (key, request) in store.list(Resource::OpsRequest, &self.cluster.namespace) {
            let is_unfinished = matches!(
                text(&request["status"]["phase"]),
                "Pending" | "Creating" | "Running" | "Cancelling"
            );
            let is_other = request["spec"]["type"] != OpsRequest::SCALING;
            if is_unfinished
                && is_other
                && self.played.as_ref() != Some(&key.name)
                && !is_being_deleted(request)
            {
                note = format!("Request {}, which is not simulated, is taken to succeed.", key.name);
                moves.push((key.clone(), "Succeed"));
            }
        }
        for (key, phase) in moves {
            store.patch(&key, &json!({"status": {"phase": phase}}));
        }
        note
    }

    /// Writes the Cluster's status, and says whether that changed it.
    fn report(&self, store: &mut Store, cluster: &Cluster, phases: &[(String, &'static str)]) -> bool {
        let before = store.get(&self.cluster);
        store.update(&self.cluster, &mut |object| {
            let mut all = Vec::new();
            for component in cluster.components() {
                let list = if component.sharding.is_some() { "shardings" } else { "components" };
                let stored = field(object, &["status", list, &component.name, "phase"]);
                match phases.iter().find(|(name, _)| *name == component.name) {
                    Some((_, "Running")) if component.is_stopped => *stored = "Stopped".into(),
                    Some((_, phase)) => *stored = (*phase).into(),
                    None if matches!(text(stored), "Failed" | "Stopped") => {}
                    None => *stored = "Running".into(),
                }
                all.push(text(stored).to_owned());
            }
            let all: Vec<&str> = all.iter().map(String::as_str).collect();
            if let Some(phase) = aggregate_phase(&all) {
                *field(object, &["status", "phase"]) = phase.into();
            }
        });
        store.get(&self.cluster) != before
    }
}

fn take(room: &mut i64, count: i64) -> Result<(), TooLarge> {
    *room = room.saturating_sub(count);
    if *room < 0 { Err(TooLarge) } else { Ok(()) }
}

/// The role of a pod that joins: one that does not lead, if roles are declared at all.
fn usual_role(store: &Store, component: &Component, instance_set: Option<&InstanceSet>) -> Option<String> {
    let definition = component
        .definition
        .as_ref()
        .and_then(|name| store.get(&Key::new(Resource::ComponentDefinition, "", name)));
    let definition = definition.filter(|definition| !items(&definition["spec"]["roles"]).is_empty());
    let mut roles = definition.map(|definition| api::Definition::read(&definition).roles).unwrap_or_default();
    roles.extend(instance_set.into_iter().flat_map(|instance_set| instance_set.roles.clone()));
    let role = roles.iter().find(|role| !role.leads).or(roles.first())?;
    Some(if role.name.is_empty() { "member".to_owned() } else { role.name.clone() })
}
