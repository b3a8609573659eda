//! The Cluster of `apps.kubeblocks.io/v1alpha1` (0.7 to 0.9) and of `apps.kubeblocks.io/v1`.

use super::kubernetes::{
    CLAIM_RESOURCES, DNS_CONFIG, ENV, NAME_AND_VALUE, RESOURCES, SCHEDULING, SERVICE_SPEC, TOLERATIONS,
};
use super::metadata::METADATA;
use super::volumes::{CLAIM_SPEC, CONFIG_MAP, MOUNTS, SECRET, VOLUMES};
use super::*;
use crate::api::Field;
use crate::diagnostic::Code;
use crate::validate::schema::pattern::is_root_folder;

pub(super) const OBJECT_NAME: Rule = matching(Pattern::Name, 63);
const REPLICAS: Rule = COUNT.default("1");
const SHARDS: Rule = between(0, 2048);
const SHARDING_NAME: Rule = matching(Pattern::Name, 15).required();
const TENANCY: Rule = one_of(&["SharedNode", "DedicatedNode"]);
const RETENTION: Rule = one_of(&["Retain", "Delete"]);
const IN_PLACE: Rule = one_of(&["StrictInPlace", "PreferInPlace"]);

pub(in crate::validate::schema) const CLUSTER: Rule =
    mapping! { apiVersion: TEXT, kind: TEXT, metadata: METADATA, spec: SPEC, status: ANYTHING };

const SPEC: Rule = mapping! {
    clusterDefinitionRef: OBJECT_NAME.immutable().required_in(V07).only(LEGACY),
    clusterVersionRef: OBJECT_NAME.only(LEGACY),
    clusterDef: matching(Pattern::LetterName, 63).immutable().only(V1),
    topology: up_to(32).only(V09),
    topology: up_to(32).immutable().unremovable().only(V1),
    terminationPolicy: one_of(&["DoNotTerminate", "Halt", "Delete", "WipeOut"]).required().only(LEGACY),
    terminationPolicy: one_of(&["DoNotTerminate", "Delete", "WipeOut"]).required().only(V1),
    componentSpecs: by_name(&COMPONENT).not_empty().only(V07),
    componentSpecs: by_name(&COMPONENT).not_empty().at_most(128).also(check_components).only(SINCE_08),
    shardingSpecs: by_name(&mapping! {
        name: SHARDING_NAME, shards: SHARDS, template: COMPONENT.required(),
        // Later releases have these under `shardings`, so here they are dropped rather than unknown.
        offline: TEXTS.only(SINCE_11), shardTemplates: TEXTS.only(SINCE_11),
    })
        .not_empty().at_most(128).only(V08 | V09),
    shardings: by_name(&SHARDING).not_empty().at_most(128).only(V1),
    services: list(&CLUSTER_SERVICE).only(SINCE_08),
    backup: BACKUP,
    restore: mapping! {
        parameters: TEXT_MAP, pitr: TEXT,
        source: mapping! { apiGroup: NEEDED, kind: NEEDED, name: NEEDED, namespace: TEXT }.required(),
    }.immutable().only(MAIN),
    runtimeClassName: TEXT.only(SINCE_09),
    schedulingPolicy: SCHEDULING.only(since(V091)),
    affinity: AFFINITY,
    tolerations: TOLERATIONS.only(LEGACY),
    tenancy: TENANCY.only(LEGACY),
    availabilityPolicy: one_of(&["zone", "node", "none"]).only(LEGACY),
    replicas: INTEGER.only(LEGACY),
    resources: mapping! { cpu: QUANTITY, memory: QUANTITY }.only(LEGACY),
    storage: mapping! { size: QUANTITY }.only(LEGACY),
    monitor: mapping! { monitoringInterval: INTEGER_OR_TEXT }.only(BEFORE_09),
    network: mapping! { hostNetworkAccessible: OFF, publiclyAccessible: OFF }.only(LEGACY),
};

const AFFINITY: Rule = mapping! {
    nodeLabels: TEXT_MAP,
    podAntiAffinity: one_of(&["Preferred", "Required"]).default("Preferred"),
    tenancy: TENANCY.default("SharedNode"),
    topologyKeys: TEXT_SET,
}
.only(LEGACY);

const BACKUP: Rule = mapping! {
    enabled: OFF, pitrEnabled: OFF, method: TEXT.required_in(SINCE_09), cronExpression: TEXT, repoName: TEXT,
    retentionPeriod: TEXT.default("7d"),
    startingDeadlineMinutes: between(0, 1440),
    continuousMethod: TEXT.only(since(V093)),
    incrementalBackupEnabled: OFF.only(since(V093)),
    incrementalCronExpression: TEXT.only(since(V093)),
};

const CLUSTER_SERVICE: Rule = mapping! {
    name: NEEDED.only(V08), serviceName: TEXT.only(V08),
    name: up_to(25).required().only(SINCE_09), serviceName: matching(Pattern::Label, 25).only(SINCE_09),
    annotations: TEXT_MAP, spec: SERVICE_SPEC,
    componentSelector: TEXT, roleSelector: TEXT, shardingSelector: TEXT.only(V08 | V09),
};

const SHARDING: Rule = mapping! {
    name: SHARDING_NAME, shards: SHARDS.required_in(since(V102)), shardingDef: up_to(64),
    template: COMPONENT.required_in(V10), offline: TEXTS.only(SINCE_11),
    shardTemplates: list(&mapping! {
        name: SHARDING_NAME, shards: SHARDS, shardIDs: TEXTS, replicas: REPLICAS,
        shardingDef: up_to(64), compDef: up_to(64), serviceVersion: up_to(32),
        annotations: TEXT_MAP, labels: TEXT_MAP, env: ENV, resources: RESOURCES, schedulingPolicy: SCHEDULING,
        instances: list(&INSTANCE), ordinals: ORDINALS, flatInstanceOrdinal: FLAG,
        volumeClaimTemplates: CLAIM_TEMPLATES,
    }).only(SINCE_11),
};

const COMPONENT: Rule = mapping! {
    name: matching(Pattern::Label, 22).required_in(V07).only(before(V102)),
    name: matching(Pattern::LabelOrEmpty, 22).only(since(V102)),
    componentDefRef: matching(Pattern::Label, 22).required_in(V07).only(LEGACY),
    componentDef: matching(Pattern::Name, 22).only(V08),
    componentDef: matching(Pattern::Name, 64).only(V09),
    componentDef: matching(Pattern::LetterName, 64).only(V1),
    serviceVersion: up_to(32).only(SINCE_09),
    classDefRef: CLASS.only(LEGACY),

    replicas: REPLICAS,
    instances: TEXTS.only(V08), nodes: TEXTS.only(V08),
    instances: by_name(&INSTANCE).only(SINCE_09),
    offlineInstances: TEXTS.only(SINCE_09),
    ordinals: ORDINALS.only(SINCE_11),
    flatInstanceOrdinal: OFF.only(SINCE_11),
    stop: FLAG.only(since(V091)),

    resources: RESOURCES,
    volumeClaimTemplates: CLAIM_TEMPLATES,
    persistentVolumeClaimRetentionPolicy: mapping! { whenDeleted: RETENTION, whenScaled: RETENTION }.only(V1),
    volumes: VOLUMES.only(SINCE_08),
    userResourceRefs: USER_RESOURCES.only(V08 | V09),
    configs: list(&CONFIG).only(V1),
    annotations: TEXT_MAP.only(SINCE_08),
    labels: TEXT_MAP.only(SINCE_08),
    env: ENV.only(SINCE_08),

    affinity: AFFINITY,
    tolerations: TOLERATIONS.only(LEGACY),
    schedulingPolicy: SCHEDULING.only(since(V091)),

    services: COMPONENT_SERVICES,
    serviceRefs: list(&SERVICE_REFERENCE),
    network: NETWORK.only(SINCE_11),
    serviceAccountName: TEXT,
    systemAccounts: list(&ACCOUNT).only(SINCE_09),
    tls: FLAG,
    issuer: ISSUER,

    monitor: OFF.only(BEFORE_09),
    monitor: FLAG.only(V09),
    disableExporter: FLAG.only(SINCE_09),
    enabledLogs: TEXT_SET.only(LEGACY),
    enableInstanceAPI: FLAG.only(SINCE_11),

    noCreatePDB: OFF.only(BEFORE_09),
    rsmTransformPolicy: one_of(&["ToPod", "ToSts"]).default("ToSts").only(V08),
    switchPolicy: mapping! { type: one_of(&["Noop"]).default("Noop") }.only(LEGACY),
    updateStrategy: one_of(&["Serial", "BestEffortParallel", "Parallel"]).only(V08 | V09),
    instanceUpdateStrategy: mapping! {
        maxUnavailable: INTEGER_OR_TEXT.only(V09),
        partition: INTEGER.only(V09),
        type: one_of(&["RollingUpdate", "OnDelete"]).only(V1),
        rollingUpdate: mapping! { maxUnavailable: INTEGER_OR_TEXT, replicas: INTEGER_OR_TEXT }.only(V1),
    }.only(since(V091)),
    parallelPodManagementConcurrency: INTEGER_OR_TEXT.only(since(V091)),
    podUpdatePolicy: IN_PLACE.only(V091 | V100 | V101),
    podUpdatePolicy: one_of(&["StrictInPlace", "PreferInPlace", "Recreate"]).only(V09 & since(V092)),
    podUpdatePolicy: IN_PLACE.default("PreferInPlace").only(since(V102)),
    podUpgradePolicy: IN_PLACE.only(since(V102)),
}
.also(check_component);

pub(super) const CLASS: Rule = mapping! { class: NEEDED, name: OBJECT_NAME };

pub(super) const INSTANCE: Rule = mapping! {
    name: matching(Pattern::Name, 54).required(), replicas: REPLICAS,
    annotations: TEXT_MAP, labels: TEXT_MAP, env: ENV, resources: RESOURCES,
    schedulingPolicy: SCHEDULING.only(since(V091)),
    nodeName: TEXT.only(V090), nodeSelector: TEXT_MAP.only(V090), tolerations: TOLERATIONS.only(V090),
    volumeClaimTemplates: CLAIM_TEMPLATES.only(ALL & !V100),
    image: TEXT.only(V09), volumes: VOLUMES.only(V09), volumeMounts: MOUNTS.only(V09),
    canary: FLAG.only(SINCE_11), compDef: up_to(64).only(SINCE_11), serviceVersion: up_to(32).only(SINCE_11),
    ordinals: ORDINALS.only(V1),
};

const ORDINALS: Rule = mapping! {
    discrete: list(&INTEGER),
    ranges: list(&mapping! { start: INTEGER.required(), end: INTEGER.required() }),
};

const CLAIM_TEMPLATES: Rule = list(&mapping! {
    name: NEEDED,
    annotations: TEXT_MAP.only(since(V094)),
    labels: TEXT_MAP.only(since(V094)),
    persistentVolumeClaimName: TEXT.only(SINCE_11),
    spec: mapping! {
        accessModes: TEXTS, resources: CLAIM_RESOURCES.open(), storageClassName: TEXT, volumeMode: TEXT,
        volumeAttributesClassName: TEXT.only(V1),
    }.only(before(V11)),
    spec: CLAIM_SPEC.only(SINCE_11),
});

pub(super) const COMPONENT_SERVICES: Rule = list(&mapping! {
    name: up_to(15).required().only(BEFORE_09),
    name: up_to(25).required().only(SINCE_09),
    annotations: TEXT_MAP,
    serviceType: one_of(&["ClusterIP", "NodePort", "LoadBalancer"]).default("ClusterIP"),
    podService: FLAG.only(V090 | V091 | V092),
    podService: OFF.only(since(V093)),
});

const SERVICE_REFERENCE: Rule = mapping! {
    name: NEEDED, namespace: TEXT, serviceDescriptor: TEXT, cluster: TEXT.only(before(V11)),
    clusterServiceSelector: mapping! {
        cluster: NEEDED,
        credential: mapping! { component: NEEDED, name: NEEDED },
        service: mapping! { component: TEXT, port: TEXT, service: NEEDED },
        podFQDNs: mapping! { component: NEEDED, role: TEXT }.only(V1),
    }.only(SINCE_09),
};

const ISSUER: Rule = mapping! {
    name: one_of(&["KubeBlocks", "UserProvided"]).default("KubeBlocks"),
    secretRef: mapping! { name: NEEDED, ca: NEEDED, cert: NEEDED, key: NEEDED, namespace: TEXT.only(V1) },
};

const MOUNT_POINT: Rule = up_to(256).also(check_mount_point);

const USER_RESOURCES: Rule = mapping! {
    configMapRefs: by_name(&mapping! {
        name: OBJECT_NAME.required(), mountPoint: MOUNT_POINT.required(), subPath: TEXT, asVolumeFrom: TEXT_SET,
        configMap: CONFIG_MAP.required(),
    }),
    secretRefs: by_name(&mapping! {
        name: OBJECT_NAME.required(), mountPoint: MOUNT_POINT.required(), subPath: TEXT, asVolumeFrom: TEXT_SET,
        secret: SECRET.required(),
    }),
};

const ACCOUNT: Rule = mapping! {
    name: NEEDED,
    disabled: OFF.only(V1),
    passwordConfig: mapping! {
        length: between(8, 32).default("16"),
        numDigits: between(0, 8).default("4"),
        numSymbols: between(0, 8).default("0"),
        letterCase: one_of(&["LowerCases", "UpperCases", "MixedCases"]).default("MixedCases"),
        seed: TEXT, symbolCharacters: TEXT.only(V095 | since(V101)),
    },
    secretRef: mapping! { name: NEEDED, namespace: TEXT.required_in(before(V102)), password: TEXT.default("password").only(V1) },
    secretRefRevision: TEXT.only(SINCE_11),
}
.also(check_account);

const NETWORK: Rule = mapping! {
    hostNetwork: OFF, dnsPolicy: TEXT, dnsConfig: DNS_CONFIG,
    hostAliases: list(&mapping! { hostnames: TEXTS, ip: TEXT }),
    hostPorts: list(&mapping! { name: NEEDED, port: between(1, 65535).required() }),
};

const CONFIG: Rule = mapping! {
    name: OBJECT_NAME, configMap: CONFIG_MAP, variables: TEXT_MAP, externalManaged: FLAG,
    reconfigure: ACTION.only(before(MAIN)),
    reconfigure: FLAG.only(MAIN), reconfigureAction: ACTION.only(MAIN), reconfigureArgs: list(&TEXTS).only(MAIN),
    configHash: TEXT.only(MAIN), restart: FLAG.only(MAIN),
};

const TARGET_PODS: Rule = one_of(&["Any", "All", "Role", "Ordinal"]);

const ACTION: Rule = mapping! {
    exec: mapping! {
        command: TEXTS, args: TEXTS, env: ENV, image: TEXT, container: TEXT,
        targetPodSelector: TARGET_PODS, matchingKey: TEXT,
    },
    grpc: mapping! {
        host: TEXT, port: NEEDED, service: NEEDED, method: NEEDED,
        request: TEXT_MAP, response: mapping! { message: TEXT, status: TEXT },
    }.only(since(V101)),
    http: mapping! {
        host: TEXT, port: NEEDED, headers: list(&NAME_AND_VALUE), body: TEXT,
        scheme: one_of(&["HTTP", "HTTPS"]).default("HTTP"),
        method: one_of(&["GET", "POST", "PUT", "DELETE", "HEAD", "PATCH"]).default("GET"),
        path: Rule::of(Shape::Text { pattern: Pattern::AbsolutePath, longest: None }).default("/"),
    }.only(since(V101)),
    targetPodSelector: TARGET_PODS.only(since(V101)), matchingKey: TEXT.only(since(V101)),
    preCondition: TEXT, nonBlocking: OFF.only(MAIN),
    retryPolicy: mapping! {
        maxRetries: LONG.default("0"), retryInterval: LONG.default("0"), retryIntervalSeconds: LONG_COUNT.only(SINCE_11),
    },
    timeoutSeconds: INTEGER.default("0"),
};

fn check_component(component: &Field, release: Releases) {
    if release == V08 && !component.either("componentDefRef", "componentDef").is_set() {
        component.report(
            Code::MISSING_FIELD,
            "names no definition",
            "Add `componentDefRef` or `componentDef`.",
        );
    }
}

fn check_mount_point(point: &Field, release: Releases) {
    if release & before(V093) != 0 && point.text().is_some_and(|path| !is_root_folder(path)) {
        let help = "Use a path such as `/scripts`. KubeBlocks 0.9.3 and later take any.";
        point.report(Code::INVALID_VALUE, "is not one lower-case folder at the root", help);
    }
}

fn check_components(list: &Field, release: Releases) {
    let has_definition = |component: &Field| !component.value()["componentDef"].is_null();
    let any_has_definition = list.items().any(|component| has_definition(&component));
    for component in list.items().filter(|component| component.value().is_object()) {
        // The schema calls `name` optional, but its rule for unique names fails without one.
        if !component.get("name").is_set() {
            component.get("name").report_missing();
        }
        if release & SINCE_09 != 0 && any_has_definition && !has_definition(&component) {
            let problem = "is required, because another component has one";
            let help = "Set `componentDef` on every component or on none.";
            component.get("componentDef").report(Code::MISSING_FIELD, problem, help);
        }
    }
}

fn check_account(account: &Field, release: Releases) {
    let has_revision =
        account.value()["secretRefRevision"].as_str().is_some_and(|revision| !revision.is_empty());
    if release & SINCE_11 != 0 && has_revision && !account.get("secretRef").is_set() {
        let problem = "is required with `secretRefRevision`";
        account.get("secretRef").report(
            Code::MISSING_FIELD,
            problem,
            "Name the Secret, or remove the revision.",
        );
    }
}
