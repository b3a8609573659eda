//! What controllers report of pods, workloads, shards and claims. None of it can refuse a change,
//! so whatever cannot be read counts as absent.

use serde_json::Value;

use super::meta::{is_behind, is_being_deleted, items, label};
use super::{Behaviour, Quantity, Role, keys};

/// A pod's role, as the status of an InstanceSet or an older Cluster gives it.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct Member {
    /// The pod's name.
    pub pod: String,
    /// Its role.
    pub role: Role,
    /// Whether the status also says whether that role leads and votes.
    pub describes_role: bool,
}

impl Member {
    pub(super) fn read_all(status: &Value) -> Vec<Self> {
        let mut members = Vec::new();
        let mut add = |pod: &Value, role: Role, describes_role: bool| {
            if let Some(pod) = pod.as_str().filter(|pod| *pod != "Unknown" && !role.name.is_empty()) {
                members.push(Self { pod: pod.to_owned(), role, describes_role });
            }
        };
        for instance in items(&status["instanceStatus"]) {
            let name = instance["role"].as_str().unwrap_or_default().to_ascii_lowercase();
            add(&instance["podName"], Role::new(&name, false), false);
        }
        for member in items(&status["membersStatus"]) {
            let role = &member["role"];
            add(
                &member["podName"],
                Role::read(role),
                role["isLeader"].is_boolean() || role["canVote"].is_boolean(),
            );
        }
        for (set, key, name, leads, votes) in [
            ("consensusSetStatus", "leader", "leader", true, true),
            ("consensusSetStatus", "followers", "follower", false, true),
            ("consensusSetStatus", "learner", "learner", false, false),
            ("replicationSetStatus", "primary", "primary", true, false),
            ("replicationSetStatus", "secondaries", "secondary", false, false),
        ] {
            let holders = &status[set][key];
            for holder in holders.as_array().map_or(std::slice::from_ref(holders), Vec::as_slice) {
                let name = holder["name"].as_str().unwrap_or(name).to_ascii_lowercase();
                add(&holder["pod"], Role::described(name, leads, votes), true);
            }
        }
        members
    }
}

/// A Pod.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pod {
    /// Its name.
    pub name: String,
    /// Its role label, in lower case.
    pub role: Option<String>,
    /// Whether it is ready; unknown if it has no status.
    pub is_ready: Option<bool>,
    /// The node that it is scheduled on.
    pub node: Option<String>,
    pub(crate) is_being_deleted: bool,
    /// `<cluster>-<component>`, if its labels say.
    pub(crate) workload: Option<String>,
    pub(crate) document: Option<usize>,
}

impl Pod {
    /// Reads a Pod.
    pub fn read(object: &Value) -> Self {
        let status = &object["status"];
        let is_ready = condition(status, "Ready")
            .is_some_and(|ready| ready["status"] == "True" || ready["status"] == true);
        let has_verdict = status["conditions"].is_array()
            || status["phase"].as_str().is_some_and(|phase| phase != "Running");
        Self {
            name: object["metadata"]["name"].as_str().unwrap_or_default().to_owned(),
            role: label(object, keys::ROLE).map(str::to_ascii_lowercase),
            is_ready: has_verdict.then(|| is_ready && !is_being_deleted(object)),
            is_being_deleted: is_being_deleted(object),
            node: object["spec"]["nodeName"].as_str().filter(|node| !node.is_empty()).map(str::to_owned),
            workload: workload_of(object),
            document: None,
        }
    }
}

/// An InstanceSet: the workload of one component or shard.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct InstanceSet {
    /// With flat ordinals, those that each template holds; `""` is the default one.
    pub assigned_ordinals: Vec<(String, Vec<i64>)>,
    /// The roles that it declares.
    pub roles: Vec<Role>,
    /// The roles of its ready pods.
    pub members: Vec<Member>,
    /// The pods that are not ready, if its status says.
    pub unready: Option<Vec<String>>,
    /// The replicas that it has been told to have, which can lag behind the Cluster's.
    pub(crate) replicas: Option<i64>,
    /// The pods that it has, if its status lists them.
    pub(crate) pods: Option<Vec<String>>,
    pub(crate) behaviour: Behaviour,
    /// Whether its status shows pods that its spec has yet to reach.
    pub(crate) is_behind: bool,
}

impl InstanceSet {
    /// Reads an InstanceSet.
    pub fn read(object: &Value) -> Self {
        let status = &object["status"];
        let read_assigned = |(template, ordinals): (&String, &Value)| {
            let values = items(&ordinals["discrete"]).iter().filter_map(Value::as_i64);
            (template.clone(), values.filter(|value| i32::try_from(*value).is_ok()).collect())
        };
        let unready = condition(status, "InstanceReady").and_then(|ready| {
            if ready["status"] == "True" {
                return Some(Vec::new());
            }
            let names = super::embedded_json(ready["message"].as_str()?)?;
            Some(items(&names).iter().filter_map(Value::as_str).map(str::to_owned).collect())
        });
        // A count of 0 is left out.
        let updated =
            status["updatedReplicas"].as_i64().or(status["updateRevision"].is_string().then_some(0));
        Self {
            assigned_ordinals: status["assignedOrdinals"]
                .as_object()
                .into_iter()
                .flatten()
                .map(read_assigned)
                .collect(),
            roles: Role::read_all(&object["spec"]["roles"]),
            members: Member::read_all(status),
            unready,
            replicas: (if object["spec"]["stop"] == true {
                Some(0)
            } else {
                object["spec"]["replicas"].as_i64()
            })
            .filter(|replicas| (0..=i32::MAX.into()).contains(replicas)),
            // A long list is compressed under one key.
            pods: status["currentRevisions"]
                .as_object()
                .filter(|pods| !pods.is_empty() && !pods.contains_key("zstd"))
                .map(|pods| pods.keys().cloned().collect())
                .or_else(|| (status["replicas"] == 0).then(Vec::new)),
            behaviour: Behaviour::read(&object["spec"]),
            is_behind: is_behind(object)
                || updated.is_some_and(|updated| Some(updated) < status["replicas"].as_i64()),
        }
    }
}

/// What KubeBlocks last handed to a Component.
#[derive(Clone, Debug)]
pub(crate) struct Handed {
    pub version: Option<String>,
    /// Whether it has yet to reach the pods.
    pub is_behind: bool,
}

impl Handed {
    pub fn read(object: &Value) -> Self {
        Self {
            version: object["spec"]["serviceVersion"].as_str().map(str::to_owned),
            is_behind: is_behind(object),
        }
    }
}

/// The Component that stands for one shard.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct Shard {
    /// `<cluster>-<sharding>-<id>`.
    pub name: String,
    /// The shard template that it belongs to; empty for the default set.
    pub template: String,
    /// Whether it is already on its way out.
    pub is_being_deleted: bool,
}

impl Shard {
    /// A shard of that name in that shard template.
    pub fn new(name: &str, template: &str) -> Self {
        Self { name: name.to_owned(), template: template.to_owned(), is_being_deleted: false }
    }

    /// Reads a Component.
    pub fn read(object: &Value) -> Self {
        Self {
            name: object["metadata"]["name"].as_str().unwrap_or_default().to_owned(),
            template: label(object, keys::SHARD_TEMPLATE).unwrap_or_default().to_owned(),
            is_being_deleted: is_being_deleted(object),
        }
    }
}

/// A PersistentVolumeClaim.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Claim {
    /// Its name.
    pub name: String,
    /// The pod that it was made for, if its label says.
    pub pod: Option<String>,
    /// The storage that it requests or holds, whichever is more.
    pub size: Option<Quantity>,
    /// Whether it is already on its way out.
    pub is_being_deleted: bool,
    pub(crate) requested: Option<Quantity>,
    pub(crate) capacity: Option<Quantity>,
    pub(crate) class: Option<String>,
    /// The PersistentVolume that it is bound to.
    pub(crate) volume: Option<String>,
    pub(crate) has_owner: bool,
}

impl Claim {
    /// Reads a PersistentVolumeClaim.
    pub fn read(object: &Value) -> Self {
        let requested = Quantity::read(&object["spec"]["resources"]["requests"]["storage"]);
        let capacity = Quantity::read(&object["status"]["capacity"]["storage"]);
        Self {
            requested,
            capacity,
            class: object["spec"]["storageClassName"].as_str().map(str::to_owned),
            volume: object["spec"]["volumeName"].as_str().map(str::to_owned),
            has_owner: !items(&object["metadata"]["ownerReferences"]).is_empty(),
            name: object["metadata"]["name"].as_str().unwrap_or_default().to_owned(),
            pod: label(object, keys::POD_NAME).map(str::to_owned),
            size: requested.max(capacity),
            is_being_deleted: is_being_deleted(object),
        }
    }
}

/// `<cluster>-<component>`, from an object's labels.
pub(super) fn workload_of(object: &Value) -> Option<String> {
    Some([label(object, keys::INSTANCE)?, "-", label(object, keys::COMPONENT_NAME)?].concat())
}

/// The condition of that type in a status.
pub(crate) fn condition<'v>(status: &'v Value, name: &str) -> Option<&'v Value> {
    items(&status["conditions"]).iter().find(|condition| condition["type"] == name)
}

/// Whether a container's status says that it cannot start, or has failed.
pub(crate) fn is_in_trouble(container: &Value) -> bool {
    let state = &container["state"];
    !super::text(&state["waiting"]["message"]).is_empty()
        || state["terminated"]["exitCode"].as_i64().unwrap_or(0) != 0
}
