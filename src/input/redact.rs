//! Cuts objects down to what a plan or a status reads, so that they can be shared.

use serde::Serialize;
use serde_json::{Map, Value};

use super::{Input, to_yaml};
use crate::api::{Kind, annotation, keys};
use crate::diagnostic::Diagnostic;

/// Paths to keep: `a.b` descends, through lists too, `*` is any key, and `(x,y)` is a choice. A kept
/// path keeps all that is under it; one that ends in `.()` is kept as an empty mapping.
const METADATA: &str =
    "apiVersion,kind,metadata.(name,generateName,namespace,generation,creationTimestamp,deletionTimestamp)";
const CLAIMS: &str = "volumeClaimTemplates.(name,persistentVolumeClaimName,spec.(accessModes,resources))";
const CONDITIONS: &str = "conditions.(type,status,reason,lastTransitionTime)";

/// Annotation on a Cluster whose spec has lost fields, which applying it would erase.
const REDACTED: &str = "podplan.io/redacted";

const KEPT_LABELS: &[&str] = &[
    REDACTED,
    keys::INSTANCE,
    keys::MANAGED_BY,
    keys::COMPONENT_NAME,
    keys::SHARDING_NAME,
    keys::SHARD_TEMPLATE,
    keys::POD_NAME,
    keys::ROLE,
    keys::QUEUE,
    keys::QUEUE_END,
    keys::IGNORE_VALIDATION,
    keys::PVC_NAME_PREFIX,
    "apps.kubeblocks.io/instance-template",
    "controller-revision-hash",
    "kubeblocks.io/generation",
    "argocd.argoproj.io/instance",
    "argocd.argoproj.io/tracking-id",
    "helm.toolkit.fluxcd.io/name",
    "kustomize.toolkit.fluxcd.io/name",
    "kustomize.toolkit.fluxcd.io/reconcile",
];

fn kept_paths(kind: Kind) -> String {
    let template = format!("name,replicas,replicasToAdd,ordinals,resources.(requests,limits),{CLAIMS}");
    let shape = format!("{template},instances.({template}),offlineInstances,flatInstanceOrdinal");
    let component = format!(
        "{shape},componentDef,componentDefRef,serviceVersion,persistentVolumeClaimRetentionPolicy,stop"
    );
    let names = "onlineInstancesToOffline,offlineInstancesToOnline";
    let side = format!(
        "replicaChanges,instances,{names},newInstances.({template}),fromBackup.(name,namespace,restorePointInTime,sourceTargetName)"
    );
    let containers = "(name,ready,state.(waiting.reason,terminated.(exitCode,reason)))";
    let paths = match kind {
        Kind::Cluster => format!(
            "metadata.(resourceVersion,managedFields.manager),\
             spec.(clusterDef,clusterDefinitionRef,topology,terminationPolicy,componentSpecs.({component}),\
             (shardings,shardingSpecs).(name,shards,shardingDef,offline,template.({component}),shardTemplates.(shards,shardIDs,{shape}))),\
             status.(phase,observedGeneration,{CONDITIONS},\
             (components,shardings).*.(phase,observedGeneration,podsReady,membersStatus,consensusSetStatus,replicationSetStatus))"
        ),
        Kind::OpsRequest => format!(
            "spec.(clusterName,clusterRef,type,force,enqueueOnForce,cancel,preConditionDeadlineSeconds,ttlSecondsBeforeAbort,timeoutSeconds,\
             horizontalScaling.(componentName,name,shards,replicas,replicasToAdd,replicasToDelete,nodes,{names},\
             instances.(add.({template}),change),(scaleIn,scaleOut).({side}))),\
             status.(phase,progress,startTimestamp,cancelTimestamp,completionTimestamp,{CONDITIONS},\
             lastConfiguration.components.*.(shards,targetResources,{shape}),\
             components.*.(phase,message,progressDetails.(objectKey,group,status,startTime,endTime)))"
        ),
        Kind::ComponentDefinition => "spec.(serviceVersion,replicasLimit,roles,lifecycleActions.memberLeave.())".to_owned(),
        Kind::ClusterDefinition => {
            "spec.topologies.(name,default,components.(name,compDef,template),shardings.(name,shardingDef))".to_owned()
        }
        Kind::ComponentVersion => {
            "spec.(compatibilityRules.(compDefs,releases),releases.(name,serviceVersion))".to_owned()
        }
        Kind::ShardingDefinition => "spec.(shardsLimit,template.compDef)".to_owned(),
        Kind::InstanceSet => "spec.(replicas,roles,minReadySeconds),\
             status.(replicas,assignedOrdinals,currentRevisions,instanceStatus.(podName,role),membersStatus,conditions)"
            .to_owned(),
        Kind::Component => format!("spec.(compDef,replicas),status.(phase,observedGeneration,{CONDITIONS})"),
        Kind::Pod => format!("status.(phase,{CONDITIONS},(containerStatuses,initContainerStatuses).{containers})"),
        Kind::PersistentVolumeClaim => "spec.resources,status.(phase,capacity)".to_owned(),
        Kind::Backup => {
            "status.(phase,backupMethod.(name,targetVolumes.(volumes,volumeMounts.name)),(target,targets).name)".to_owned()
        }
    };
    format!("{METADATA},{paths}")
}

/// A step of the kept paths; without `children`, all under it is kept.
#[derive(Clone)]
struct Rule<'p> {
    key: &'p str,
    children: Option<Vec<Rule<'p>>>,
}

/// Reads a comma-separated list of paths, up to its closing bracket.
fn read_rules<'p>(text: &mut &'p str) -> Vec<Rule<'p>> {
    let mut rules = Vec::new();
    while !text.is_empty() && !skip(text, ')') {
        rules.extend(read_path(text));
        skip(text, ',');
    }
    rules
}

fn read_path<'p>(text: &mut &'p str) -> Vec<Rule<'p>> {
    let mut rules = if skip(text, '(') {
        read_rules(text)
    } else {
        let (key, rest) = text.split_at(text.find(['.', ',', ')']).unwrap_or(text.len()));
        *text = rest;
        vec![Rule { key, children: None }]
    };
    if skip(text, '.') {
        let children = read_path(text);
        rules.iter_mut().for_each(|rule| rule.children = Some(children.clone()));
    }
    rules
}

fn skip(text: &mut &str, mark: char) -> bool {
    text.strip_prefix(mark).map(|rest| *text = rest).is_some()
}

fn keep(value: &Value, rules: &[&Rule]) -> Value {
    match value {
        Value::Array(items) => items.iter().map(|item| keep(item, rules)).collect(),
        Value::Object(fields) => {
            let mut kept = Map::new();
            for (key, value) in fields {
                let matching: Vec<_> =
                    rules.iter().filter(|rule| rule.key == key || rule.key == "*").collect();
                if matching.iter().any(|rule| rule.children.is_none()) {
                    kept.insert(key.clone(), value.clone());
                } else if !matching.is_empty() {
                    let children: Vec<_> =
                        matching.iter().flat_map(|rule| rule.children.iter().flatten()).collect();
                    kept.insert(key.clone(), keep(value, &children));
                } else if key == "labels" || key == "annotations" {
                    let marks = value
                        .as_object()
                        .into_iter()
                        .flatten()
                        .filter(|(key, _)| KEPT_LABELS.contains(&key.as_str()));
                    let marks: Map<_, _> = marks.map(|(key, value)| (key.clone(), value.clone())).collect();
                    kept.extend((!marks.is_empty()).then(|| (key.clone(), marks.into())));
                }
            }
            kept.into()
        }
        scalar => scalar.clone(),
    }
}

/// Only the fields of an object that a plan or a status reads; `None` for a kind that neither does.
/// It keeps known fields rather than dropping known secrets, so a new field never leaks.
pub fn redact_object(object: &Value) -> Option<Value> {
    let paths = kept_paths(Kind::of(object)?);
    Some(keep(object, &read_rules(&mut paths.as_str()).iter().collect::<Vec<_>>()))
}

/// Whether `redact` has cut this Cluster's spec.
pub(crate) fn is_redacted(cluster: &Value) -> bool {
    annotation(cluster, REDACTED).is_some()
}

fn mark_if_cut(kept: &mut Value, whole: &Value) {
    if kept["kind"] == "Cluster"
        && kept["spec"] != whole["spec"]
        && let Some(metadata) = kept["metadata"].as_object_mut()
    {
        let mut annotations =
            metadata.get("annotations").and_then(Value::as_object).cloned().unwrap_or_default();
        annotations.insert(REDACTED.into(), "fields are left out; do not apply".into());
        metadata.insert("annotations".into(), annotations.into());
    }
}

/// Manifests that are safe to share.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Redacted {
    /// The version of this format.
    pub version: u32,
    /// Whether the input could be read. If not, `text` is empty.
    pub ok: bool,
    /// What was wrong with the input.
    pub diagnostics: Vec<Diagnostic>,
    /// The kept objects, as YAML documents.
    pub text: String,
    /// `Kind/name` of each object that `text` holds a part of.
    pub kept: Vec<String>,
    /// `Kind/name` of each object that was left out whole.
    pub left_out: Vec<String>,
}

/// The input without Secrets, environment values, comments or anything else that no plan reads.
/// A Cluster whose spec is cut gets the annotation `podplan.io/redacted`.
pub fn redact(input: &Input) -> Redacted {
    let mut redacted = Redacted {
        version: 1,
        ok: input.is_readable(),
        diagnostics: input.diagnostics().to_vec(),
        ..Redacted::default()
    };
    for document in input.documents().iter().filter(|_| input.is_readable()) {
        let object = &document.value;
        let title =
            [&object["kind"], &object["metadata"]["name"]].map(|part| part.as_str().unwrap_or("?")).join("/");
        match redact_object(object) {
            Some(mut kept) => {
                mark_if_cut(&mut kept, object);
                redacted.text.push_str(if redacted.kept.is_empty() { "" } else { "---\n" });
                redacted.text.push_str(&to_yaml(&kept));
                redacted.kept.push(title);
            }
            None => redacted.left_out.push(title),
        }
    }
    redacted
}
