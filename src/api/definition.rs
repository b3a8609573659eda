use serde_json::Value;

use super::Behaviour;
use super::meta::items;

/// The fewest and the most replicas or shards.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Limits {
    /// The fewest.
    pub min: i64,
    /// The most.
    pub max: i64,
}

impl Limits {
    /// For replicas, where the definition sets none.
    pub const REPLICAS: Self = Self { min: 1, max: 16_384 };
    /// For shards, where the definition sets none.
    pub const SHARDS: Self = Self { min: 1, max: 2_048 };

    fn read(value: &Value, min: &str, max: &str) -> Option<Self> {
        value.is_object().then(|| Self {
            min: value[min].as_i64().unwrap_or(0).max(0),
            max: value[max].as_i64().unwrap_or(0).min(i32::MAX.into()),
        })
    }
}

/// A role that a pod can hold.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct Role {
    /// Its name, in lower case.
    pub name: String,
    /// Whether its holder takes the writes.
    pub leads: bool,
    /// Whether its holders form the quorum.
    pub votes: bool,
    /// Holders of a role with a lower one are updated first. A pod without a role has 0.
    pub(crate) priority: i64,
}

impl Role {
    /// A role that nothing declares, and so is not known to vote.
    pub(crate) fn new(name: &str, leads: bool) -> Self {
        Self { name: name.to_owned(), leads, votes: false, priority: leads.into() }
    }

    /// A role that an older status describes.
    pub(super) fn described(name: String, leads: bool, votes: bool) -> Self {
        Self { name, leads, votes, priority: older_priority(leads, votes, true) }
    }

    /// Reads a role as any release spells it.
    pub(super) fn read(role: &Value) -> Self {
        let any = |keys: &[&str]| keys.iter().any(|key| role[key] == true);
        let (leads, votes) =
            (any(&["writable", "isLeader"]), any(&["participatesInQuorum", "votable", "canVote"]));
        let is_older = ["writable", "isLeader", "votable", "canVote", "serviceable"]
            .iter()
            .any(|key| role[key].is_boolean());
        let serves = any(&["serviceable"]) || role["accessMode"].as_str().is_some_and(|mode| mode != "None");
        Self {
            name: role["name"].as_str().unwrap_or_default().to_ascii_lowercase(),
            leads,
            votes,
            priority: if is_older {
                older_priority(leads, votes, serves)
            } else {
                role["updatePriority"].as_i64().unwrap_or(0)
            },
        }
    }

    /// Reads declared roles. 1.x has no leader flag: the role that is updated last leads, and where
    /// priorities do not single one out, an exclusive role does.
    pub(super) fn read_all(list: &Value) -> Vec<Self> {
        let declared = items(list);
        let mut roles: Vec<Self> = declared.iter().map(Self::read).collect();
        if roles.iter().all(|role| !role.leads) {
            let priority = |role: &Value| role["updatePriority"].as_i64().unwrap_or(0);
            let highest = declared.iter().map(priority).max();
            let is_ranked = highest != declared.iter().map(priority).min();
            for (role, value) in roles.iter_mut().zip(declared) {
                role.leads =
                    if is_ranked { Some(priority(value)) == highest } else { value["isExclusive"] == true };
            }
        }
        roles
    }
}

/// Before 1.0 the order of an update follows from what a role does.
fn older_priority(leads: bool, votes: bool, serves: bool) -> i64 {
    match (leads, votes) {
        (true, _) => 4,
        (false, true) => 2 + i64::from(serves),
        (false, false) => 1,
    }
}

/// A ComponentDefinition or a ShardingDefinition.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Definition {
    /// Its name.
    pub name: String,
    /// Its limits on replicas or shards.
    pub limits: Option<Limits>,
    /// The roles that it declares.
    pub roles: Vec<Role>,
    /// Whether a pod has to run `memberLeave` before it is removed.
    pub has_member_leave: bool,
    /// The engine version that it provides.
    pub service_version: Option<String>,
    /// For a ShardingDefinition, the ComponentDefinition of its shards.
    pub component_definition: Option<String>,
    pub(crate) behaviour: Behaviour,
}

impl Definition {
    /// Reads either kind of definition.
    pub fn read(object: &Value) -> Self {
        let spec = &object["spec"];
        Self {
            name: object["metadata"]["name"].as_str().unwrap_or_default().to_owned(),
            limits: Limits::read(&spec["replicasLimit"], "minReplicas", "maxReplicas")
                .or_else(|| Limits::read(&spec["shardsLimit"], "minShards", "maxShards")),
            roles: Role::read_all(&spec["roles"]),
            has_member_leave: spec["lifecycleActions"]["memberLeave"].is_object(),
            service_version: spec["serviceVersion"].as_str().map(str::to_owned),
            component_definition: spec["template"]["compDef"].as_str().map(str::to_owned),
            behaviour: Behaviour::read(spec),
        }
    }
}
