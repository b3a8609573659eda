//! Watches every write as the API server sees it, and says which promise was broken.
//!
//! It reads neither the marks nor the snapshots that the state machine keeps, only what really happened.

use std::collections::{BTreeMap, BTreeSet};

use podplan::api::{Cluster, Component, InstanceSet, Objects, OpsRequest, Phase, read_queue};
use podplan::instances::{Assignment, Layout, shard_sets};
use podplan::plan::{Options, derive, plan_admitted};
use podplan::reconcile::{APPLIED_ANNOTATION, Key, Observed, Resource};
use podplan::simulate::{PodState, Store, Tick};
use serde_json::Value;

use crate::world::*;

/// A broken promise, and the particulars.
pub type Verdict = Result<(), (Promise, String)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Promise {
    AppliedAtMostOnce,
    NoPodOutsideThePlanIsDeleted,
    NoEditIsLost,
    CancelledRequestScalesNothing,
    OneAtATime,
    EndingsAreFinal,
    EndingsAreTrue,
    QueueEmpties,
    QuietOnceSettled,
}

pub fn require(holds: bool, promise: Promise, particulars: impl FnOnce() -> String) -> Verdict {
    if holds { Ok(()) } else { Err((promise, particulars())) }
}

/// What a request writes of a component.
type Counts = (i64, Vec<(String, i64)>, Vec<String>, Option<i64>);

fn counts(component: &Component) -> Counts {
    let shape = &component.spec.shape;
    let templates = shape.templates.iter().map(|template| (template.name.to_string(), template.replicas));
    (
        shape.replicas,
        templates.collect(),
        shape.offline.iter().map(|name| name.to_string()).collect(),
        component.shards(),
    )
}

struct Applied {
    before: Counts,
    after: Counts,
    /// The Cluster's, after the write.
    generation: i64,
    is_rolled_back: bool,
}

#[derive(Default)]
pub struct Referee {
    /// By request and component.
    applied: BTreeMap<(String, String), Applied>,
    /// The pods that some plan, rollback or edit has said will go.
    doomed: BTreeSet<String>,
}

impl Referee {
    /// Judges a write that the controller made for `request`.
    pub fn on_write(&mut self, request: &str, key: &Key, before: &Store, after: &Store) -> Verdict {
        let (old, new) = (before.get(key).unwrap_or_default(), after.get(key).unwrap_or_default());
        match key.resource {
            Resource::Cluster => {
                require(without_counts(&old) == without_counts(&new), Promise::NoEditIsLost, || {
                    format!("{old} became {new}")
                })?;
                let is_foreign = |entry: &podplan::api::QueueEntry| entry.queues_by_itself;
                let [was, is] = [&old, &new]
                    .map(|cluster| read_queue(cluster).unwrap().into_iter().filter(is_foreign).count());
                require(was == is, Promise::NoEditIsLost, || {
                    "another controller's queue entry was lost".into()
                })?;
                if old["spec"] == new["spec"] { Ok(()) } else { self.on_scaling(request, before, after) }
            }
            Resource::OpsRequest if !new.is_null() => {
                require(old["spec"] == new["spec"], Promise::NoEditIsLost, || {
                    format!("the spec of {key} changed")
                })?;
                let (was, is) = (phase(&old), phase(&new));
                let is_revived = was.is_some_and(Phase::is_terminal) && was != is;
                require(!is_revived, Promise::EndingsAreFinal, || {
                    format!("{key} went from {was:?} to {is:?}")
                })
            }
            _ => Ok(()),
        }
    }

    fn on_scaling(&mut self, name: &str, before: &Store, after: &Store) -> Verdict {
        let (old, new) = (cluster(before), cluster(after));
        let object = before.get(&request_key(name)).unwrap_or_default();
        let request = OpsRequest::read(&object, None);
        for (old_component, new_component) in old.components().iter().zip(new.components()) {
            let (from, to) = (counts(old_component), counts(new_component));
            let told = || format!("{name} took {} from {from:?} to {to:?}", old_component.name);
            let id = (name.to_owned(), old_component.name.clone());
            if from == to {
                continue;
            } else if let Some(applied) = self.applied.get_mut(&id) {
                // A replica change does not own the shard count: whatever it is by now has to stay.
                let owns_shards = applied.before.3 != applied.after.3;
                let now = |then: &Counts| {
                    (then.0, then.1.clone(), then.2.clone(), if owns_shards { then.3 } else { from.3 })
                };
                require(
                    to == now(&applied.before) && !applied.is_rolled_back,
                    Promise::AppliedAtMostOnce,
                    told,
                )?;
                require(from == now(&applied.after), Promise::NoEditIsLost, told)?;
                applied.is_rolled_back = true;
                self.doom(before, old_component, new_component);
                continue;
            }
            let is_cancelled = matches!(request.phase, Some(Phase::Cancelling | Phase::Cancelled));
            require(!is_cancelled, Promise::CancelledRequestScalesNothing, told)?;
            let entry = request.entry(&old_component.name);
            let due = entry.map(|entry| counts(&derive(&old, old_component, entry).unwrap()));
            require(due.as_ref() == Some(&to), Promise::NoEditIsLost, told)?;
            for (key, other) in
                before.list(Resource::OpsRequest, NAMESPACE).filter(|(key, _)| key.name != name)
            {
                let is_beside =
                    phase(other) == Some(Phase::Running) && other["spec"]["force"] != true && !request.force;
                require(!is_beside, Promise::OneAtATime, || format!("{}, while {key} is Running", told()))?;
            }
            let mut alone = request.clone();
            alone.entries.retain(|entry| entry.component == old_component.name);
            let workloads = before.objects.iter().filter(|(key, _)| key.resource != Resource::OpsRequest);
            let objects: Objects = workloads.map(|(_, object)| &**object).collect();
            for component in plan_admitted(&objects, &old, &alone, &Options::default()).plan.components {
                self.doomed.extend(component.delete.into_iter().map(|pod| pod.name));
            }
            let generation = after.get(&cluster_key()).unwrap()["metadata"]["generation"].as_i64().unwrap();
            self.applied.insert(id, Applied { before: from, after: to, generation, is_rolled_back: false });
        }
        Ok(())
    }

    /// Takes note of someone else's edit.
    pub fn on_edit(&mut self, before: &Store, after: &Store) {
        for (old, new) in cluster(before).components().iter().zip(cluster(after).components()) {
            self.doom(before, old, new);
        }
    }

    fn doom(&mut self, store: &Store, old: &Component, new: &Component) {
        let kept = pods(store, new);
        self.doomed.extend(pods(store, old).into_iter().filter(|pod| !kept.contains(pod)));
    }

    pub fn on_tick(&self, tick: &Tick) -> Verdict {
        let stray = tick
            .pods
            .iter()
            .find(|(pod, _, state)| *state == PodState::Terminating && !self.doomed.contains(pod));
        require(stray.is_none(), Promise::NoPodOutsideThePlanIsDeleted, || format!("{stray:?}"))
    }

    /// Judges the state that is left once all is quiet.
    pub fn on_end(&self, world: &World) -> Verdict {
        let annotations = &world.cluster()["metadata"]["annotations"];
        let is_left = read_queue(&world.cluster()).unwrap().iter().any(|entry| !entry.queues_by_itself);
        require(!is_left && annotations[APPLIED_ANNOTATION].is_null(), Promise::QueueEmpties, || {
            annotations.to_string()
        })?;
        for (key, object) in world
            .store
            .list(Resource::OpsRequest, NAMESPACE)
            .filter(|(_, object)| object["spec"]["type"] == OpsRequest::SCALING)
        {
            let request = OpsRequest::read(object, None);
            let has_ended = request.phase.is_some_and(Phase::is_terminal)
                && object["metadata"]["deletionTimestamp"].is_null();
            require(has_ended, Promise::QueueEmpties, || format!("{key} is left as {}", object["status"]))?;
            // An absolute shard count may have been there already.
            for entry in request.entries.iter().filter(|entry| entry.shards.is_none()) {
                let applied = self.applied.get(&(key.name.clone(), entry.component.clone()));
                let stands = applied.is_some_and(|applied| !applied.is_rolled_back);
                let is_true = match request.phase {
                    Some(Phase::Succeed) => stands,
                    Some(Phase::Cancelled) => {
                        !stands
                            && (applied.is_some() || entry.backup().is_none() || world.restores().is_empty())
                    }
                    _ => {
                        !stands
                            || object["status"]["clusterGeneration"].as_i64()
                                >= applied.map(|applied| applied.generation)
                    }
                };
                require(is_true, Promise::EndingsAreTrue, || format!("{key} is {}", object["status"]))?;
            }
        }
        Ok(())
    }
}

fn phase(request: &Value) -> Option<Phase> {
    request["status"]["phase"].as_str().and_then(Phase::named)
}

fn cluster(store: &Store) -> Cluster {
    Cluster::read(&store.get(&cluster_key()).unwrap(), None)
}

fn pods(store: &Store, component: &Component) -> Vec<String> {
    let objects: Objects = store.list(Resource::Component, NAMESPACE).map(|(_, shard)| &**shard).collect();
    let sets = shard_sets(component, &objects.shards("shop", &component.name, None));
    let shards = sets.into_iter().flat_map(|set| set.named);
    let workloads = shards.chain(component.sharding.is_none().then(|| format!("shop-{}", component.name)));
    let named = |workload: String| {
        let instance_set =
            InstanceSet::read(&store.get(&key(Resource::InstanceSet, &workload)).unwrap_or_default());
        Layout::real(&workload, &component.spec, &Assignment::from(&instance_set)).first_names(100)
    };
    workloads.flat_map(named).collect()
}

/// A Cluster without what the controller may change. Of templates, only `big` is there from the start.
fn without_counts(cluster: &Value) -> Value {
    let mut rest = cluster.clone();
    let remove = |object: &mut Value, keys: &[&str]| {
        if let Some(fields) = object.as_object_mut() {
            fields.retain(|key, _| !keys.contains(&key.as_str()));
        }
    };
    remove(&mut rest["metadata"], &["resourceVersion", "generation"]);
    if rest["metadata"]["annotations"].is_null() {
        rest["metadata"]["annotations"] = serde_json::json!({});
    }
    remove(&mut rest["metadata"]["annotations"], &[QUEUE, APPLIED_ANNOTATION]);
    for list in ["componentSpecs", "shardings"] {
        for component in rest["spec"][list].as_array_mut().into_iter().flatten() {
            remove(component, &["replicas", "offlineInstances", "shards"]);
            remove(&mut component["template"], &["replicas"]);
            if let Some(templates) = component["instances"].as_array_mut() {
                templates.retain(|template| template["name"] == "big");
                templates.iter_mut().for_each(|template| remove(template, &["replicas"]));
            }
        }
    }
    rest
}
