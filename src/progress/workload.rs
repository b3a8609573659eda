//! Which pods of a component or shard exist, and how they are doing.

use std::sync::Arc;

use base64::Engine;
use indexmap::{IndexMap, IndexSet};
use jiff::Timestamp;
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};
use serde_json::Value;

use crate::api::object::{condition, is_being_deleted, items, label, later, name, text, time};
use crate::api::{embedded_json, keys};

/// The most that a compressed revision map may hold. 16,384 pods with the longest names need under 2 MB.
const MOST_REVISION_BYTES: usize = 16 * 1024 * 1024;
/// How long containers may be in trouble before KubeBlocks calls their pod failed.
const CONTAINER_TIMEOUT_SECONDS: i64 = 10;

/// The pods of one component or shard, by name.
#[derive(Debug, Default)]
pub(super) struct PodStates {
    pub present: IndexSet<String>,
    pub unready: IndexSet<String>,
    pub unavailable: IndexSet<String>,
    pub with_role: IndexSet<String>,
    /// With the time since which each has been failing, if known.
    pub failing: IndexMap<String, Option<Timestamp>>,
    /// Whether those times are one time, which tells of the pod that failed first.
    pub shares_failure_time: bool,
    pub declares_roles: bool,
}

impl PodStates {
    /// Reads an InstanceSet. Status that cannot be read is an error, since "no pods" would complete
    /// any scale-in.
    pub fn of_instance_set(object: &Value) -> Result<Self, String> {
        let unreadable = |part: &str, why: &str| format!("{part} of InstanceSet {} {why}", name(object));
        let names = |kind: &str, status: &str| {
            let condition = condition(object, kind);
            if condition["status"] != status || text(&condition["message"]).is_empty() {
                return Ok(IndexSet::new());
            }
            let names = embedded_json(text(&condition["message"]));
            match names {
                Some(names @ (Value::Array(_) | Value::Null)) => {
                    Ok(items(&names).iter().map(|name| text(name).to_owned()).collect())
                }
                _ => Err(unreadable(&format!("condition {kind}"), "does not list pod names")),
            }
        };
        let status = &object["status"];
        let members = items(&status["instanceStatus"]).iter().chain(items(&status["membersStatus"]));
        let with_role = members
            .filter(|member| !text(&member["role"]).is_empty() || !text(&member["role"]["name"]).is_empty());
        let since = time(&condition(object, "InstanceFailure")["lastTransitionTime"]);
        Ok(Self {
            present: pod_names(&status["currentRevisions"])
                .map_err(|why| unreadable("status.currentRevisions", why))?,
            unready: names("InstanceReady", "False")?,
            unavailable: names("InstanceAvailable", "False")?,
            with_role: with_role.map(|member| text(&member["podName"]).to_owned()).collect(),
            failing: names("InstanceFailure", "True")?.into_iter().map(|pod| (pod, since)).collect(),
            shares_failure_time: true,
            declares_roles: !items(&object["spec"]["roles"]).is_empty(),
        })
    }

    /// Reads a component's Pods.
    pub fn of_pods(pods: &[Arc<Value>]) -> Self {
        let mut workload = Self::default();
        for pod in pods {
            let name = name(pod).to_owned();
            if condition(pod, "Ready")["status"] != "True" || is_being_deleted(pod) {
                workload.unready.insert(name.clone());
            }
            if !label(pod, keys::ROLE).is_empty() {
                workload.with_role.insert(name.clone());
            }
            if let Some(since) = failing_since(pod) {
                workload.failing.insert(name.clone(), Some(since));
            }
            workload.present.insert(name);
        }
        workload
    }
}

/// When a pod whose containers are in trouble counts as failing, which may be a moment ahead.
fn failing_since(pod: &Value) -> Option<Timestamp> {
    let (_, kind) = [("initContainerStatuses", "Initialized"), ("containerStatuses", "ContainersReady")]
        .into_iter()
        .find(|(list, _)| items(&pod["status"][list]).iter().any(crate::api::is_in_trouble))?;
    Some(later(time(&condition(pod, kind)["lastTransitionTime"])?, CONTAINER_TIMEOUT_SECONDS))
}

/// The keys of a revision map, which KubeBlocks compresses once it is large.
pub(crate) fn pod_names(revisions: &Value) -> Result<IndexSet<String>, &'static str> {
    let keys = |map: &Value| match map {
        Value::Object(map) => Ok(map.keys().cloned().collect()),
        Value::Null => Ok(IndexSet::new()),
        _ => Err("is not a map of pod names"),
    };
    let Some(packed) = revisions.get("zstd") else { return keys(revisions) };
    let frame =
        base64::engine::general_purpose::STANDARD.decode(text(packed)).map_err(|_| "is not base64")?;
    let (mut decoder, mut rest) = (FrameDecoder::new(), frame.as_slice());
    decoder.init(&mut rest).map_err(|_| "is not a zstd frame")?;
    let is_whole = decoder
        .decode_blocks(&mut rest, BlockDecodingStrategy::UptoBytes(MOST_REVISION_BYTES + 1))
        .map_err(|_| "is a damaged zstd frame")?;
    let json = decoder
        .collect()
        .filter(|json| is_whole && json.len() <= MOST_REVISION_BYTES)
        .ok_or("unpacks to more than the limit of 16 MiB")?;
    // Parsed, 16 MiB of nested values would take forty times that, and a map of names has none.
    if json.iter().filter(|byte| b"[{".contains(byte)).count() > usize::from(json.contains(&b'{')) {
        return Err("is not a map of pod names");
    }
    let json = std::str::from_utf8(&json).ok().and_then(|json| json.parse().ok());
    keys(&json.ok_or("does not unpack to JSON")?)
}
