//! The Restore that fills one new pod's claims.

use std::sync::Arc;

use jiff::Timestamp;
use serde_json::{Map, Value, json};

use super::pass::{Pass, Target};
use super::{Key, Resource, keys};
use crate::api::object::{field, items, mapping, name, parse_time, remove, stamp, text, uid};
use crate::api::{self, Backup};
use crate::diagnostic::Code;
use crate::diagnostic::wording::quoted;
use crate::instances::{Layout, PodName, claims};
use crate::progress::ComponentChange;

const LONGEST_NAME: usize = 63;
const CLAIM_TEMPLATE_LABEL: &str = "apps.kubeblocks.io/vct-name";
const INSTANCE_TEMPLATE_LABEL: &str = "apps.kubeblocks.io/instance-template";
const SCHEDULING_FIELDS: [&str; 6] =
    ["affinity", "tolerations", "topologySpreadConstraints", "nodeSelector", "nodeName", "schedulerName"];

/// The name that KubeBlocks gives this pod's Restore, so that either can finish what the other began.
pub(super) fn restore_name(request_uid: &str, cluster: &Value, component: &str, pod: &PodName) -> String {
    let mut full = format!("{request_uid:.8}-{}-{component}-{:.8}-preparedata", name(cluster), uid(cluster));
    if !pod.template.is_empty() {
        full = format!("{full}-{}", pod.template);
    }
    if pod.ordinal != 0 {
        full = format!("{full}-{}", pod.ordinal);
    }
    if full.len() <= LONGEST_NAME {
        return full;
    }
    let fnv1a =
        full.bytes().fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    let kept = format!("{full:.54}");
    format!("{}-{fnv1a:08x}", kept.strip_suffix('-').unwrap_or(&kept))
}

/// The claims that a Restore makes.
pub(super) fn claim_names(restore: &Value) -> impl Iterator<Item = String> {
    let claims = &restore["spec"]["prepareDataConfig"]["volumeClaimsTemplate"];
    let ordinal = claims["startingIndex"].as_i64().unwrap_or(0);
    items(&claims["templates"]).iter().map(move |template| format!("{}-{ordinal}", name(template)))
}

/// An entry's `fromBackup`, as written.
pub(super) fn from_backup<'r>(request: &'r Value, component: &str) -> &'r Value {
    let entry =
        items(&request["spec"]["horizontalScaling"]).iter().find(|entry| entry["componentName"] == component);
    &entry.unwrap_or(&Value::Null)["scaleOut"]["fromBackup"]
}

/// A `restorePointInTime` in UTC, the only form that a Restore takes.
pub(super) fn restore_time(from_backup: &Value) -> Result<Option<String>, String> {
    let written = text(&from_backup["restorePointInTime"]).trim();
    if written.is_empty() {
        return Ok(None);
    }
    let time = parse_time(written).or_else(|| parse_documented_time(written));
    time.map(|time| Some(stamp(time))).ok_or_else(|| {
        format!(
            "{}: `restorePointInTime` is {}. Write it as `2023-07-25T10:52:53Z` or `Jul 25,2023 18:52:53 UTC+0800`.",
            Code::INVALID_VALUE,
            quoted(written)
        )
    })
}

/// Reads `Jul 25,2023 18:52:53 UTC+0800`.
fn parse_documented_time(written: &str) -> Option<Timestamp> {
    const MONTHS: [&str; 12] =
        ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
    let parts: Vec<&str> = written.split([' ', ',']).filter(|part| !part.is_empty()).collect();
    let [month, day, year, time, zone] = parts[..] else { return None };
    let month = MONTHS.iter().position(|name| name.eq_ignore_ascii_case(month))? + 1;
    let offset = match zone.strip_prefix("UTC")? {
        "" => "Z",
        offset => offset,
    };
    parse_time(&format!("{year}-{month:02}-{day:0>2}T{time:0>8}{offset}"))
}

/// What all Restores of one component have in common.
pub(super) struct RestoreSpecs {
    /// The objects that they are built from, as seen.
    pub sources: Vec<(Key, Option<Arc<Value>>)>,
    /// The Restore, less what depends on the pod.
    common: Value,
    /// The component's spec in the Cluster, once scaled.
    spec: Value,
    layout: Layout,
    scaled: api::WorkloadSpec,
    volumes: Vec<String>,
    claim_labels: Map<String, Value>,
    scheduling: Value,
    storage_class: Option<String>,
}

impl RestoreSpecs {
    pub fn new(pass: &Pass, target: &Target, change: &ComponentChange) -> Result<Self, String> {
        let (cluster, workload) = (&target.key.name, target.cluster.workload_name(change.name()));
        let from_backup = from_backup(&pass.object, change.name());
        let namespace =
            from_backup["namespace"].as_str().filter(|name| !name.is_empty()).unwrap_or(&pass.key.namespace);
        let backup_key = Key::new(Resource::Backup, namespace, text(&from_backup["name"]));
        let backup = pass.get(&backup_key).unwrap_or_default();
        let component_key = pass.key_of(Resource::Component, &workload);
        let found = pass.get(&component_key);
        let component = found.clone().unwrap_or_default();
        let definition = component["spec"]["compDef"].as_str().or(change.to.definition.as_deref());
        let definition =
            definition.and_then(|name| pass.find(Resource::ComponentDefinition, name)).unwrap_or_default();
        let mut scaled = Value::clone(&target.object);
        api::write_shape(&mut scaled, change.name(), &change.to.spec.shape, &pass.object);
        let spec = api::component_spec(&scaled, change.name()).cloned().unwrap_or_default();

        let identity = json!({
            api::keys::MANAGED_BY: "kubeblocks", api::keys::INSTANCE: cluster, api::keys::COMPONENT_NAME: change.name(),
        });
        let own = if found.is_some() { &component["spec"] } else { &spec };
        let labels =
            [&component["metadata"]["labels"], &definition["spec"]["labels"], &own["labels"], &identity];
        let policies = [
            &component["spec"]["schedulingPolicy"],
            &spec["schedulingPolicy"],
            &scaled["spec"]["schedulingPolicy"],
            &definition["spec"]["runtime"],
        ];
        let scheduling = policies.into_iter().find(|policy| policy.is_object()).cloned().unwrap_or_default();
        let (source_target, is_one_to_one) = source_target(from_backup, &backup);
        let common = json!({
            "apiVersion": Resource::Restore.api_version(),
            "kind": "Restore",
            "metadata": {
                "namespace": pass.key.namespace,
                "labels": {keys::OPS_NAME: pass.key.name, api::keys::INSTANCE: cluster, api::keys::COMPONENT_NAME: change.name()},
                "ownerReferences": [{
                    "apiVersion": Resource::OpsRequest.api_version(), "kind": "OpsRequest", "name": pass.key.name,
                    "uid": pass.uid(), "controller": true, "blockOwnerDeletion": true,
                }],
            },
            "spec": mapping([
                ("backup", mapping([
                    ("name", backup_key.name.as_str().into()),
                    ("namespace", namespace.into()),
                    ("sourceTargetName", source_target.into()),
                ])),
                ("restoreTime", restore_time(from_backup)?.into()),
                ("env", from_backup["restoreEnv"].clone()),
                ("prepareDataConfig", mapping([
                    ("volumeClaimRestorePolicy", "Parallel".into()),
                    ("requiredPolicyForAllPodSelection", is_one_to_one.then(|| json!({"dataRestorePolicy": "OneToOne"})).into()),
                ])),
            ]),
        });
        let mut claim_labels = Map::new();
        labels
            .into_iter()
            .filter_map(Value::as_object)
            .for_each(|labels| claim_labels.extend(labels.clone()));
        Ok(Self {
            common,
            layout: change.new_pods(&target.cluster, pass)?.0,
            scaled: change.to.spec.clone(),
            volumes: Backup::read(&backup).volumes,
            claim_labels,
            scheduling,
            storage_class: pass.settings.default_storage_class.clone(),
            sources: vec![(component_key, found)],
            spec,
        })
    }

    /// The Restore for one pod.
    pub fn of(&self, restore_name: &str, pod: &PodName) -> Result<Value, String> {
        let template =
            items(&self.spec["instances"]).iter().find(|template| template["name"] == *pod.template);
        let template = template.unwrap_or(&Value::Null);
        let group = self.layout.group(&pod.template);
        let mut restored = Vec::new();
        for claim in group.map(|group| claims(&self.scaled, &self.layout, group)).unwrap_or_default() {
            let mut written = items(&template["volumeClaimTemplates"])
                .iter()
                .chain(items(&self.spec["volumeClaimTemplates"]));
            let written = written.find(|written| written["name"] == claim.template.name);
            if let Some(written) = written.filter(|_| self.volumes.contains(&claim.template.name)) {
                restored.push(self.claim(written, &claim.prefix, pod));
            }
        }
        if restored.is_empty() {
            let pod = quoted(&pod.name);
            return Err(format!(
                "{}: the Backup holds none of the volumes of pod {pod}.",
                Code::BACKUP_WITHOUT_VOLUMES
            ));
        }
        let policy = Some(&template["schedulingPolicy"])
            .filter(|policy| policy.is_object())
            .unwrap_or(&self.scheduling);
        let mut restore = self.common.clone();
        restore["metadata"]["name"] = restore_name.into();
        let config = field(&mut restore, &["spec", "prepareDataConfig"]);
        config["schedulingSpec"] = mapping(SCHEDULING_FIELDS.map(|key| (key, policy[key].clone())));
        config["volumeClaimsTemplate"] =
            json!({"replicas": 1, "startingIndex": pod.ordinal, "templates": restored});
        Ok(restore)
    }

    fn claim(&self, written: &Value, prefix: &str, pod: &PodName) -> Value {
        let mut labels = self.claim_labels.clone();
        labels.insert(CLAIM_TEMPLATE_LABEL.into(), written["name"].clone());
        if !pod.template.is_empty() {
            labels.insert(INSTANCE_TEMPLATE_LABEL.into(), Value::from(&*pod.template));
        }
        let mut spec = Value::Object(written["spec"].as_object().cloned().unwrap_or_default());
        if text(&spec["storageClassName"]).is_empty() {
            match &self.storage_class {
                Some(class) => spec["storageClassName"] = class.as_str().into(),
                None => remove(&mut spec, "storageClassName"),
            }
        }
        // The restore controller appends the ordinal.
        let stem = prefix.strip_suffix('-').unwrap_or(prefix);
        json!({"metadata": {"name": stem, "labels": labels}, "volumeSource": written["name"], "volumeClaimSpec": spec})
    }
}

/// Which of the Backup's targets to name, and whether its pods map to ours one to one.
fn source_target<'v>(from_backup: &'v Value, backup: &'v Value) -> (Option<&'v str>, bool) {
    if let Some(named) = from_backup["sourceTargetName"].as_str().filter(|name| !name.is_empty()) {
        return (Some(named), true);
    }
    let status = &backup["status"];
    let (name, target) = if status["target"].is_object() {
        (None, &status["target"])
    } else {
        (status["targets"][0]["name"].as_str(), &status["targets"][0])
    };
    (name, target["podSelector"]["strategy"] == "All")
}
