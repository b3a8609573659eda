//! What follows from a Cluster's `status.components`.

use serde::Serialize;
use serde_json::Value;

use super::text;
use crate::api::items;

/// The message that a Cluster's status holds about one of a component's objects; empty if it has none.
pub fn object_message<'c>(cluster: &'c Value, component: &str, kind: &str, name: &str) -> &'c str {
    text(&cluster["status"]["components"][component]["message"][[kind, "/", name].concat()])
}

/// Whether a 0.7 Cluster's status says that a component's pods are ready.
pub fn pods_ready(cluster: &Value, component: &str) -> bool {
    cluster["status"]["components"][component]["podsReady"] == true
}

/// A role, and the pod that holds it.
#[derive(Clone, Debug, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RoleHolder {
    /// The pod's name, or `Unknown`.
    pub pod: String,
    /// The role's name.
    pub role: String,
    /// Whether the pod reads, writes or neither; replication sets do not say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub access_mode: Option<String>,
    /// Whether it is the leader or the primary.
    pub leads: bool,
}

/// The roles in a 0.7 Cluster's status, with the defaults that the API server fills in.
///
/// # Errors
/// The path, below the component's status, of a `leader` or `primary` that is required and absent.
pub fn role_holders(cluster: &Value, component: &str) -> Result<Vec<RoleHolder>, &'static str> {
    let status = &cluster["status"]["components"][component];
    let (consensus, replication) = (&status["consensusSetStatus"], &status["replicationSetStatus"]);
    if consensus.is_object() && !consensus["leader"].is_object() {
        return Err("consensusSetStatus.leader");
    }
    if replication.is_object() && !replication["primary"].is_object() {
        return Err("replicationSetStatus.primary");
    }
    let or = |value: &Value, default: &str| value.as_str().unwrap_or(default).to_owned();
    let mut holders = Vec::new();
    let mut add = |pod: &Value, role: String, access_mode: Option<String>, leads: bool| {
        holders.push(RoleHolder { pod: or(pod, "Unknown"), role, access_mode, leads });
    };
    let members = items(&status["membersStatus"]);
    for member in members {
        let role = &member["role"];
        let access_mode = Some(or(&role["accessMode"], "ReadWrite"));
        add(&member["podName"], or(&role["name"], "leader"), access_mode, role["isLeader"] == true);
    }
    // The older fields repeat `membersStatus` where both are written.
    if members.is_empty() {
        for key in ["leader", "followers", "learner"] {
            for holder in one_or_many(&consensus[key]) {
                let access_mode = Some(or(&holder["accessMode"], "ReadWrite"));
                add(&holder["pod"], or(&holder["name"], "leader"), access_mode, key == "leader");
            }
        }
        for (key, role) in [("primary", "primary"), ("secondaries", "secondary")] {
            for holder in one_or_many(&replication[key]) {
                add(&holder["pod"], role.to_owned(), None, key == "primary");
            }
        }
    }
    Ok(holders)
}

fn one_or_many(value: &Value) -> &[Value] {
    if value.is_object() { std::slice::from_ref(value) } else { items(value) }
}
