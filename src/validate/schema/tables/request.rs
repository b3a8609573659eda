//! The OpsRequest of `apps.kubeblocks.io/v1alpha1` (0.7 to 0.9) and of `operations.kubeblocks.io/v1alpha1`.

use super::cluster::{CLASS, COMPONENT_SERVICES, INSTANCE, OBJECT_NAME};
use super::kubernetes::{
    KEY_REFERENCE, NAME_AND_VALUE, PORTS, QUANTITIES, RESOURCE_CLAIMS, RESTORE_ENV, SELECTOR,
};
use super::metadata::METADATA;
use super::*;
use crate::api::Field;
use crate::diagnostic::Code;

const fn by_component(item: &'static Rule) -> Rule {
    keyed(item, &["componentName"])
}

pub(in crate::validate::schema) const REQUEST: Rule =
    mapping! { apiVersion: TEXT, kind: TEXT, metadata: METADATA, spec: SPEC, status: ANYTHING };

const SPEC: Rule = mapping! {
    type: one_of(&[
        "HorizontalScaling", "VerticalScaling", "VolumeExpansion", "Upgrade", "Restart", "Reconfiguring", "Start",
        "Stop", "Expose", "Switchover", "Backup", "DataScript",
    ]).required().immutable().only(V07),
    type: one_of(&[
        "HorizontalScaling", "VerticalScaling", "VolumeExpansion", "Upgrade", "Restart", "Reconfiguring", "Start",
        "Stop", "Expose", "Switchover", "Backup", "Restore", "RebuildInstance", "Custom", "DataScript",
    ]).required().immutable().only(V08 | V09),
    type: one_of(&[
        "HorizontalScaling", "VerticalScaling", "VolumeExpansion", "Upgrade", "Restart", "Reconfiguring", "Start",
        "Stop", "Expose", "Switchover", "Backup", "Restore", "RebuildInstance", "Custom",
    ]).required().immutable().only(V1),
    clusterRef: TEXT.immutable().required_in(BEFORE_09).only(LEGACY),
    clusterName: TEXT.immutable().only(SINCE_09),
    cancel: FLAG,
    force: FLAG.immutable().only(SINCE_09),
    enqueueOnForce: OFF.only(since(V091)),
    ttlSecondsBeforeAbort: INTEGER.default("0").only(BEFORE_09),
    preConditionDeadlineSeconds: INTEGER.default("0").only(SINCE_09),
    timeoutSeconds: INTEGER.only(SINCE_09),
    ttlSecondsAfterSucceed: INTEGER,
    ttlSecondsAfterUnsuccessfulCompletion: INTEGER.only(since(V091)),

    horizontalScaling: by_component(&HORIZONTAL_SCALING).immutable(),
    verticalScaling: by_component(&VERTICAL_SCALING).only(BEFORE_09),
    verticalScaling: by_component(&VERTICAL_SCALING).at_most(1024).only(SINCE_09),
    volumeExpansion: by_component(&VOLUME_EXPANSION),
    restart: COMPONENTS.only(BEFORE_09),
    restart: COMPONENTS.at_most(1024).only(SINCE_09),
    start: COMPONENTS.at_most(1024).only(since(V092)),
    stop: COMPONENTS.at_most(1024).only(since(V092)),
    upgrade: UPGRADE.immutable(),
    switchover: by_component(&SWITCHOVER).immutable().only(before(V093)),
    switchover: list(&SWITCHOVER).immutable().only(since(V093)),
    expose: by_component(&mapping! { componentName: NEEDED, services: COMPONENT_SERVICES.required() })
        .immutable().only(V07),
    expose: by_component(&EXPOSE).immutable().only(V08),
    expose: list(&EXPOSE).only(SINCE_09),
    reconfigure: RECONFIGURE.immutable_in(BEFORE_09).only(LEGACY),
    reconfigures: by_component(&RECONFIGURE).immutable_in(SINCE_09),
    rebuildFrom: by_component(&REBUILD).immutable().only(SINCE_08),
    customSpec: mapping! { componentName: NEEDED, opsDefinitionRef: NEEDED, params: list(&TEXT_MAP) }.only(V08),
    custom: CUSTOM.only(SINCE_09),
    scriptSpec: SCRIPT.only(LEGACY),
    backup: BACKUP.only(SINCE_09),
    backupSpec: BACKUP_SPEC.only(LEGACY),
    restore: RESTORE.only(SINCE_09),
    restoreSpec: RESTORE_SPEC.only(V08 | V09),
    restoreFrom: RESTORE_FROM.immutable().only(BEFORE_09),
}
.also(check_cancel);

const TEMPLATE_CHANGES: Rule = by_name(&mapping! { name: NEEDED, replicaChanges: COUNT.required() });

const HORIZONTAL_SCALING: Rule = mapping! {
    componentName: NEEDED,
    replicas: COUNT.required_in(BEFORE_09).only(LEGACY),
    instances: TEXTS.only(V08), nodes: TEXTS.only(V08),
    shards: INTEGER.only(since(V092)),
    scaleIn: mapping! { replicaChanges: COUNT, instances: TEMPLATE_CHANGES, onlineInstancesToOffline: TEXTS }
        .only(SINCE_09),
    scaleOut: mapping! {
        replicaChanges: COUNT, instances: TEMPLATE_CHANGES, offlineInstancesToOnline: TEXTS,
        newInstances: by_name(&INSTANCE),
        fromBackup: mapping! { name: NEEDED, namespace: TEXT, restorePointInTime: TEXT, restoreEnv: RESTORE_ENV }
            .only(since(V101)),
    }.only(SINCE_09),
}
.also(check_shards_alone);

const COMPONENTS: Rule = by_component(&mapping! { componentName: NEEDED }).immutable();

const VERTICAL_SCALING: Rule = mapping! {
    componentName: NEEDED, claims: RESOURCE_CLAIMS, limits: QUANTITIES, requests: QUANTITIES,
    classDefRef: CLASS.only(BEFORE_09),
    instances: by_name(&mapping! { name: NEEDED, claims: RESOURCE_CLAIMS, limits: QUANTITIES, requests: QUANTITIES })
        .only(SINCE_09),
};

const NEW_SIZES: Rule = by_name(&mapping! { name: NEEDED, storage: QUANTITY.required() }).required();

const VOLUME_EXPANSION: Rule = mapping! {
    componentName: NEEDED, volumeClaimTemplates: NEW_SIZES,
    instances: by_name(&mapping! { name: NEEDED, volumeClaimTemplates: NEW_SIZES }).only(V09),
};

const COMPONENT_UPGRADE: Rule =
    mapping! { componentName: NEEDED, componentDefinitionName: up_to(64), serviceVersion: up_to(32) }
        .also(check_upgrade);

const UPGRADE: Rule = mapping! {
    clusterVersionRef: TEXT.required_in(BEFORE_09).only(LEGACY),
    components: by_component(&COMPONENT_UPGRADE).at_most(1024).only(SINCE_09),
};

const SWITCHOVER: Rule = mapping! {
    componentName: TEXT.required_in(before(V093)), componentObjectName: TEXT.only(since(V093)),
    instanceName: NEEDED, candidateName: TEXT.only(V1),
}
.also(check_switchover);

const EXPOSE: Rule = mapping! {
    componentName: TEXT.required_in(V08),
    switch: one_of(&["Enable", "Disable"]).required(),
    services: list(&mapping! {
        name: NEEDED, annotations: TEXT_MAP, serviceType: TEXT, ports: PORTS,
        selector: TEXT_MAP.only(V08), podSelector: TEXT_MAP.only(SINCE_09),
        roleSelector: TEXT, ipFamilies: TEXTS, ipFamilyPolicy: TEXT,
        externalTrafficPolicy: TEXT.only(SINCE_11), internalTrafficPolicy: TEXT.only(SINCE_11),
    }).required(),
};

const SETTINGS: Rule = list(&mapping! { key: NEEDED, value: TEXT });

const RECONFIGURE: Rule = mapping! {
    componentName: NEEDED,
    parameters: SETTINGS.only(V1),
    configurations: by_name(&mapping! {
        name: OBJECT_NAME.required(),
        keys: keyed(&mapping! { key: NEEDED, fileContent: TEXT, parameters: SETTINGS }, &["key"])
            .not_empty().required(),
        policy: one_of(&["simple", "parallel", "rolling", "autoReload", "operatorSyncUpdate"]).only(V07),
        policy: one_of(&[
            "simple", "parallel", "rolling", "autoReload", "operatorSyncUpdate", "dynamicReloadBeginRestart",
        ]).only(V08 | V09),
    }).not_empty().required().only(LEGACY),
};

const REBUILT: Rule = list(&mapping! { name: NEEDED, targetNodeName: TEXT }).required();

const REBUILD: Rule = mapping! {
    componentName: NEEDED, inPlace: FLAG.required_in(V1).only(since(V091)),
    instances: REBUILT.only(before(V091)), instances: REBUILT.not_empty().only(since(V091)),
    backupName: TEXT, sourceBackupTargetName: TEXT.only(since(V093)),
    envForRestore: RESTORE_ENV.only(V08), restoreEnv: RESTORE_ENV.only(SINCE_09),
};

const CUSTOM: Rule = mapping! {
    opsDefinitionName: NEEDED, serviceAccountName: TEXT, maxConcurrentComponents: INTEGER_OR_TEXT,
    components: by_component(&mapping! {
        componentName: NEEDED,
        parameters: by_name(&mapping! {
            name: NEEDED, value: NEEDED,
            valueFrom: mapping! { configMapKeyRef: KEY_REFERENCE, secretKeyRef: KEY_REFERENCE }.only(V1),
        }),
    }).not_empty().at_most(1024).required(),
};

const SCRIPT: Rule = mapping! {
    componentName: NEEDED, image: TEXT, script: TEXTS.immutable(), selector: SELECTOR.immutable(),
    scriptFrom: mapping! { configMapRef: list(&KEY_REFERENCE), secretRef: list(&KEY_REFERENCE) }.immutable(),
    secret: mapping! {
        name: OBJECT_NAME.required(), usernameKey: TEXT.default("username"), passwordKey: TEXT.default("password"),
    },
};

const PARAMETERS: Rule = by_name(&NAME_AND_VALUE).at_most(128).immutable().only(since(V094));
const FIXED_PARAMETERS: Rule = PARAMETERS.unremovable().unaddable();

/// `backup` and `restore`, and their older spellings, which let `parameters` come and go.
macro_rules! backup_and_restore {
    ($backup:ident, $restore:ident, $parameters:ident) => {
        const $backup: Rule = mapping! {
            backupName: TEXT, backupMethod: TEXT, backupPolicyName: TEXT, parentBackupName: TEXT,
            retentionPeriod: TEXT, deletionPolicy: one_of(&["Delete", "Retain"]).default("Delete"),
            parameters: $parameters,
        };
        const $restore: Rule = mapping! {
            backupName: NEEDED, backupNamespace: TEXT.only(since(V093)), env: RESTORE_ENV.only(since(V091)),
            restorePointInTime: TEXT.only(SINCE_09), deferPostReadyUntilClusterRunning: FLAG.only(SINCE_09),
            restoreTimeStr: TEXT.only(V08), doReadyRestoreAfterClusterRunning: FLAG.only(V08),
            effectiveCommonComponentDef: FLAG.only(V08),
            volumeRestorePolicy: one_of(&["Serial", "Parallel"]).default("Parallel"),
            parameters: $parameters,
        };
    };
}
backup_and_restore!(BACKUP, RESTORE, FIXED_PARAMETERS);
backup_and_restore!(BACKUP_SPEC, RESTORE_SPEC, PARAMETERS);

const REFERENCE: Rule = mapping! { name: TEXT, namespace: TEXT };

const RESTORE_FROM: Rule = mapping! {
    backup: list(&mapping! { ref: REFERENCE }),
    pointInTime: mapping! { ref: REFERENCE, time: Rule::of(Shape::Text { pattern: Pattern::Time, longest: None }) },
};

fn check_cancel(spec: &Field, release: Releases) {
    let kind = &spec.value()["type"];
    if release & before(V11) != 0
        && spec.value()["cancel"] == true
        && kind != "HorizontalScaling"
        && kind != "VerticalScaling"
    {
        let help =
            "Only HorizontalScaling and VerticalScaling requests can be cancelled before KubeBlocks 1.1.";
        spec.get("cancel").report(Code::CONFLICTING_FIELDS, "cannot be true for this `type`", help);
    }
}

fn check_shards_alone(entry: &Field, release: Releases) {
    let has = |key| entry.get(key).is_set();
    if release & since(V092) != 0 && has("shards") && (has("scaleIn") || has("scaleOut")) {
        let help = "Change the shard count and the replicas in two requests.";
        entry.get("shards").report(
            Code::CONFLICTING_FIELDS,
            "cannot be combined with `scaleIn` or `scaleOut`",
            help,
        );
    }
}

fn check_upgrade(entry: &Field, _: Releases) {
    if !entry.get("componentDefinitionName").is_set() && !entry.get("serviceVersion").is_set() {
        let help = "Add `componentDefinitionName`, `serviceVersion` or both.";
        entry.report(Code::MISSING_FIELD, "does not say what to upgrade to", help);
    }
}

fn check_switchover(entry: &Field, release: Releases) {
    if release & since(V093) != 0
        && entry.get("componentName").is_set() == entry.get("componentObjectName").is_set()
    {
        let problem = "needs exactly one of `componentName` and `componentObjectName`";
        entry.report(Code::CONFLICTING_FIELDS, problem, "Name the component in one of the two ways.");
    }
}
