//! The fields that survive redaction, and a lean reading. Whatever a plan or a status reads needs its leaf here.
//!
//! | Notation | Keeps |
//! |---|---|
//! | `a.b` | `b` within `a`, or within each item if `a` is a list |
//! | `(a, b)` | Each of them |
//! | `'a.b/c'` | The key with those very characters |
//! | `*` | Any key that could name a component, a template or a pod |
//! | `a` | A number, a flag or one word |
//! | `a[]` | A list of those |
//! | `a.()` | Only that `a` is there |
//! | `a=text` | Several words too |
//! | `a=state` | Only the phrases that KubeBlocks reads back as state |
//! | `a=json.b`, `a=json[]` | The same, within the JSON that the text of `a` holds |

use crate::api::keys::*;

/// Annotation on a Cluster whose spec has lost fields, which applying it would erase.
pub(super) const REDACTED: &str = "podplan.io/redacted";

const CONDITIONS: &str = "conditions.(type, status, reason, lastTransitionTime)";
const QUANTITIES: &str = "(cpu, memory, storage, ephemeral-storage)";
const ORDINALS: &str = "(ranges.(start, end), discrete[])";
const ROLE_FIELDS: &str = "(name, updatePriority, participatesInQuorum, isExclusive, serviceable, writable,
    votable, isLeader, canVote, accessMode)";
const MEMBER: &str = "(name, pod, accessMode)";

/// What every kind keeps.
pub(in crate::input) fn common() -> String {
    let marks = format!(
        "('{REDACTED}'=text, '{INSTANCE}', '{MANAGED_BY}', '{COMPONENT_NAME}', '{SHARDING_NAME}',
        '{SHARD_TEMPLATE}', '{POD_NAME}', '{ROLE}', '{QUEUE_END}', '{IGNORE_VALIDATION}', '{PVC_NAME_PREFIX}',
        '{QUEUE}'=json.(name, type, inQueue, queueBySelf),
        'apps.kubeblocks.io/instance-template', controller-revision-hash,
        'kubeblocks.io/generation', 'kubeblocks.io/crd-api-version', 'podplan.io/voters'=text, '{RELEASE}',
        '{FEATURES}', '{ABSENT}',
        '{HOST_NETWORK}', '{BACKUP_PROTECTION}', '{BACKUP_TYPE}', '{DEFAULT_CLASS}',
        'argocd.argoproj.io/instance', 'argocd.argoproj.io/tracking-id', 'helm.toolkit.fluxcd.io/name',
        'kustomize.toolkit.fluxcd.io/name', 'kustomize.toolkit.fluxcd.io/reconcile')"
    );
    format!(
        "apiVersion, kind, metadata.(name, generateName, namespace, generation, creationTimestamp,
        deletionTimestamp, (labels, annotations).{marks})"
    )
}

/// What each kind keeps besides.
pub(super) fn by_kind() -> Vec<(&'static str, String)> {
    let resources = format!("resources.(requests, limits).{QUANTITIES}");
    let template = format!(
        "name, replicas, replicasToAdd, compDef, serviceVersion, annotations.'{RESTART}',
        ordinals.{ORDINALS}, {resources}, volumeClaimTemplates.(name,
        persistentVolumeClaimName, annotations.'{PVC_NAME_PREFIX}', spec.(accessModes[], storageClassName, {resources}))"
    );
    let shape = format!("{template}, instances.({template}), offlineInstances[], flatInstanceOrdinal");
    let component = format!(
        "{shape}, componentDef, componentDefRef, stop, podUpdatePolicy, podUpgradePolicy,
        parallelPodManagementConcurrency,
        instanceUpdateStrategy.(type, partition, maxUnavailable, rollingUpdate.(replicas, maxUnavailable)),
        persistentVolumeClaimRetentionPolicy.(whenScaled, whenDeleted)"
    );
    let members = format!("membersStatus.(podName, role.{ROLE_FIELDS})");
    let names = "onlineInstancesToOffline[], offlineInstancesToOnline[]";

    let cluster = format!(
        "metadata.(resourceVersion, managedFields.manager),
        spec.(clusterDef, clusterDefinitionRef, topology, terminationPolicy, componentSpecs.({component}),
            (shardings, shardingSpecs).(name, shards, shardingDef, offline[], template.({component}),
                shardTemplates.(shards, shardIDs[], {shape}))),
        status.(phase, observedGeneration, {CONDITIONS},
            (components, shardings).*.(phase, observedGeneration, podsReady, {members},
                consensusSetStatus.(leader, followers, learner).{MEMBER},
                replicationSetStatus.(primary, secondaries).{MEMBER}))"
    );
    let request = format!(
        "spec.(clusterName, clusterRef, type, force, enqueueOnForce, cancel, preConditionDeadlineSeconds,
            ttlSecondsBeforeAbort, timeoutSeconds,
            (restart, stop, start).componentName,
            verticalScaling.(componentName, (requests, limits).{QUANTITIES}, instances.(name, (requests, limits).{QUANTITIES})),
            volumeExpansion.(componentName, volumeClaimTemplates.(name, storage),
                instances.(name, volumeClaimTemplates.(name, storage))),
            upgrade.(clusterVersionRef, components.(componentName, componentDefinitionName, serviceVersion)),
            switchover.(componentName, componentObjectName, instanceName, candidateName),
            rebuildFrom.(componentName, instances.name, inPlace, backupName),
            horizontalScaling.(componentName, name, shards, replicas, replicasToAdd, replicasToDelete,
                nodes.(), {names},
                instances.(add.({template}), change.(name, replicas, replicasToAdd, replicasToDelete)),
                (scaleIn, scaleOut).(replicaChanges, instances.(name, replicaChanges), {names},
                    newInstances.({template}),
                    fromBackup.(name, namespace, restorePointInTime=text, sourceTargetName)))),
        status.(phase, progress, startTimestamp, cancelTimestamp, completionTimestamp, {CONDITIONS},
            lastConfiguration.components.*.(shards, targetResources.pods[], (requests, limits).{QUANTITIES}, {shape}),
            components.*.(phase, message=state, progressDetails.(objectKey, group, status, startTime, endTime)))"
    );
    let component_definition = format!(
        "spec.(serviceVersion, replicasLimit.(minReplicas, maxReplicas), roles.{ROLE_FIELDS},
        podManagementPolicy, updateStrategy, podUpdatePolicy, podUpgradePolicy, exporter.(),
        configs.(name, restartOnFileChange), vars.valueFrom.serviceRefVarRef.(),
        lifecycleActions.(memberLeave, switchover, preTerminate).())"
    );
    let cluster_definition = "spec.(componentDefs.(name, workloadType),
        topologies.(name, default, components.(name, compDef, template), shardings.(name, shardingDef)))";
    let component_version =
        "spec.(compatibilityRules.(compDefs[], releases[]), releases.(name, serviceVersion))";
    let instance_set = format!(
        "spec.(replicas, stop, roles.{ROLE_FIELDS}, minReadySeconds, podManagementPolicy, memberUpdateStrategy),
        status.(observedGeneration, replicas, assignedOrdinals.*.{ORDINALS}, updatedReplicas, updateRevision, currentRevisions.*,
            instanceStatus.(podName, role), {members}, {CONDITIONS}, conditions.message=json[])"
    );
    let pod = format!(
        "spec.nodeName, status.(phase, {CONDITIONS}, (containerStatuses, initContainerStatuses).(name, ready,
            state.(waiting.(reason, message.()), terminated.(exitCode, reason))))"
    );
    let backup = "spec.deletionPolicy, status.(phase, backupMethod.(name, targetVolumes.(volumes[], volumeMounts.name)),
        (target, targets).name)";
    vec![
        ("Cluster", cluster),
        ("OpsRequest", request),
        ("ComponentDefinition", component_definition),
        (
            "ShardingDefinition",
            "spec.(shardsLimit.(minShards, maxShards), template.compDef, lifecycleActions.shardRemove.())"
                .into(),
        ),
        ("ClusterDefinition", cluster_definition.into()),
        ("ComponentVersion", component_version.into()),
        ("InstanceSet", instance_set),
        (
            "Component",
            format!(
                "spec.(compDef, serviceVersion, replicas), status.(phase, observedGeneration, {CONDITIONS})"
            ),
        ),
        ("Pod", pod),
        (
            "PersistentVolumeClaim",
            format!(
                "metadata.ownerReferences.kind, spec.(storageClassName, volumeName, {resources}), status.(phase, capacity.storage)"
            ),
        ),
        ("PersistentVolume", "spec.persistentVolumeReclaimPolicy".into()),
        ("StorageClass", "allowVolumeExpansion".into()),
        ("Backup", backup.into()),
    ]
}
