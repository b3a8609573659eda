//! One row for each release that behaves differently from the one before it.
//!
//! `make generate` writes docs/reference/release-rules.md from the comments and the rows.

use super::Release;

/// How a release behaves. The fields that it has are in the schema's tables.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rules {
    /// The first version that behaves so.
    since: [u16; 3],
    /// Whether Clusters and requests are `apps.kubeblocks.io/v1alpha1`.
    pub serves_old_api: bool,

    /// Whether a request can add and remove by name and by difference, and not only state a total.
    pub has_sides: bool,
    /// Which pods that are named to come online add a replica.
    pub online: OnlineRule,
    /// Whether a request on a sharding gets the counts that it leaves out.
    pub infers_for_shardings: bool,
    /// Whether a pod that a request names twice is an error, and does not count twice.
    pub checks_repeated_names: bool,
    /// Whether a request waits for every pod that it names to come online, even one that the count does not reach.
    pub awaits_named_pods: bool,
    /// Whether a request that is no scale ends only once some pod is done, and so never on a component with none.
    pub awaits_some_pod: bool,
    /// Whether a request outside the limits fails, instead of being written to the Cluster.
    pub fails_outside_limits: bool,
    /// Whether a request that changes the replicas of a sharding is held to the limits on its shards.
    pub mistakes_replicas_for_shards: bool,
    /// Whether each new request is written back whole, which the API server rejects if a field comes out changed.
    pub rewrites_new_requests: bool,
    /// Whether a scale that fails over one entry still stores the entries before it.
    pub stores_failed_scales: bool,
    /// Whether `cancel` may be set on a request of any type.
    pub cancels_any_type: bool,
    /// Whether a Switchover's `instanceName` is the pod that takes over, not the one that gives up its role.
    pub switchover_names_candidate: bool,
    /// Whether a Switchover can name a sharding, and not only one of its shards.
    pub finds_shard_of_pod: bool,
    /// Whether a VolumeExpansion follows only the claims that pods have mounted.
    pub finds_claims_by_pod: bool,
    /// Whether every template that a VerticalScaling entry lists gets the resources of the last.
    pub shares_last_resources: bool,
    /// Whether a VerticalScaling holds a template's pods to that template's resources, and not to the component's.
    pub follows_resized_templates: bool,
    /// Whether a VerticalScaling knows a template's `ordinals`, and so the names of its pods.
    pub resizes_by_ordinals: bool,
    /// Whether a VerticalScaling that requests 0 beside a limit waits for the pods to request the limit.
    pub mistakes_zero_requests: bool,

    /// The limits outside which a component is left as it is.
    pub replica_limits: LimitRule,
    /// Whether a component or shard that the spec no longer has is removed.
    pub removes_workloads: bool,
    /// Whether the shards that go are those whose names sort last.
    pub sorts_shards: bool,
    /// Whether `shards: 0` crashes the operator, and with it the care of every other Cluster.
    pub crashes_without_shards: bool,
    /// Whether a sharding can list the shards that go.
    pub chooses_shards: bool,
    /// Whether a workload stops moving while it has a pod of a template that is gone.
    pub hangs_on_orphans: bool,
    /// Whether a scale-out first makes its claims, and waits until every pod has all of them.
    pub makes_claims_ahead: bool,
    /// Whether a component that the spec drops can stay Deleting after its pods have gone.
    pub lingers_when_dropped: bool,
    /// Whether a stopped workload keeps its old spec, and is started with it.
    pub freezes_while_stopped: bool,
    /// Whether a component of no replicas is Running again once it is started.
    pub starts_without_pods: bool,
    /// Whether a definition without a `podManagementPolicy` takes it from its `updateStrategy`.
    pub manages_pods_as_it_updates: bool,

    /// Whether `whenScaled` can keep a removed pod's claims. If not, they stay only on scaling to 0.
    pub retains_when_scaled: bool,
    /// Whether `whenDeleted` can keep a removed workload's claims.
    pub retains_when_deleted: bool,
    /// Whether a claim that is to be kept is freed from its owner, so that it is not collected with it.
    pub disowns_retained_claims: bool,
    /// Whether a removed pod's claims are found by label, and not from the component's own claim templates.
    pub deletes_claims_by_label: bool,
    /// Whether every claim is held to the size of the component's claim template, and a larger one blocks.
    pub enforces_claim_size: bool,
    /// Whether `terminationPolicy: Halt` deletes the pods and keeps the claims, instead of refusing.
    pub halts: bool,
    /// Which Backups go with a Cluster.
    pub backups: BackupRule,

    /// Whether new images follow `podUpgradePolicy`, and the definition has a say in both policies.
    pub has_upgrade_policy: bool,
    /// Whether a rollout calls the definition's `switchover` action.
    pub switches_over_in_rollouts: bool,
    /// Whether a rollout's `replicas` or `partition` is all the pods that it updates, and not a batch.
    pub partitions_rollouts: bool,
    /// Whether that limit also holds back updates that interrupt no pod, such as a new label.
    pub limits_quiet_updates: bool,
    /// Whether a percentage in a rollout's `replicas` or `partition` is rounded up.
    pub rounds_partition_up: bool,
    /// Whether an instance template's `schedulingPolicy` is merged into the component's, instead of replacing it.
    pub merges_scheduling: bool,
    /// Whether the container that runs lifecycle actions gets the component's `env`.
    pub gives_agent_env: bool,
    /// Whether changing a pod's label has no effect, unlike adding one.
    pub keeps_label_values: bool,
    /// Whether the annotations `config.kubeblocks.io/restart…` restart pods.
    pub restarts_on_config_marks: bool,
    /// Whether `configs` and `issuer` name what the pod itself mounts.
    pub mounts_sources_directly: bool,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum OnlineRule {
    /// Those that today's count would reach.
    WithinCount,
    /// Those too, that directly follow a pod which is reached.
    WithinCountOrNext,
    /// Those that one more replica for each name would reach, up to the first that it would not.
    OneMoreEach,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum LimitRule {
    /// There are none.
    None,
    /// Those that its definition declares.
    Declared,
    /// Those, or else 1 to 16,384.
    DeclaredOrDefault,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) struct BackupRule {
    /// Whether `deletionPolicy: Retain` protects a Backup, and not a label.
    pub protects_by_policy: bool,
    /// Whether the Backups that are labelled as a component's go with it, whatever the policies.
    pub go_with_component: bool,
}

const V0_7: Rules = Rules {
    since: [0, 7, 0],
    serves_old_api: true,
    has_sides: false,
    online: OnlineRule::WithinCount,
    infers_for_shardings: true,
    checks_repeated_names: false,
    awaits_named_pods: false,
    awaits_some_pod: false,
    fails_outside_limits: false,
    mistakes_replicas_for_shards: false,
    rewrites_new_requests: true,
    stores_failed_scales: false,
    cancels_any_type: false,
    switchover_names_candidate: true,
    finds_shard_of_pod: false,
    finds_claims_by_pod: false,
    shares_last_resources: true,
    follows_resized_templates: false,
    resizes_by_ordinals: false,
    mistakes_zero_requests: false,
    replica_limits: LimitRule::None,
    removes_workloads: false,
    sorts_shards: false,
    crashes_without_shards: false,
    chooses_shards: false,
    hangs_on_orphans: false,
    makes_claims_ahead: true,
    lingers_when_dropped: false,
    freezes_while_stopped: false,
    starts_without_pods: true,
    manages_pods_as_it_updates: true,
    retains_when_scaled: false,
    retains_when_deleted: false,
    disowns_retained_claims: false,
    deletes_claims_by_label: false,
    enforces_claim_size: true,
    halts: true,
    backups: BackupRule { protects_by_policy: false, go_with_component: false },
    has_upgrade_policy: false,
    switches_over_in_rollouts: false,
    partitions_rollouts: true,
    limits_quiet_updates: false,
    rounds_partition_up: false,
    merges_scheduling: true,
    gives_agent_env: false,
    keeps_label_values: true,
    restarts_on_config_marks: true,
    mounts_sources_directly: true,
};
const V0_8: Rules = Rules { since: [0, 8, 0], replica_limits: LimitRule::Declared, ..V0_7 };
const V0_9_0: Rules = Rules {
    since: [0, 9, 0],
    has_sides: true,
    awaits_some_pod: true,
    mistakes_zero_requests: true,
    removes_workloads: true,
    crashes_without_shards: true,
    backups: BackupRule { protects_by_policy: false, go_with_component: true },
    ..V0_8
};
const V0_9_1: Rules =
    Rules { since: [0, 9, 1], replica_limits: LimitRule::DeclaredOrDefault, halts: false, ..V0_9_0 };
const V0_9_2: Rules = Rules {
    since: [0, 9, 2],
    sorts_shards: true,
    backups: BackupRule { protects_by_policy: true, go_with_component: true },
    ..V0_9_1
};
const V0_9_4: Rules =
    Rules { since: [0, 9, 4], online: OnlineRule::WithinCountOrNext, infers_for_shardings: false, ..V0_9_2 };
const V1_0_0: Rules = Rules {
    since: [1, 0, 0],
    serves_old_api: false,
    crashes_without_shards: false,
    online: OnlineRule::WithinCount,
    infers_for_shardings: true,
    checks_repeated_names: true,
    awaits_named_pods: true,
    fails_outside_limits: true,
    mistakes_replicas_for_shards: true,
    stores_failed_scales: true,
    switchover_names_candidate: false,
    shares_last_resources: false,
    follows_resized_templates: true,
    makes_claims_ahead: false,
    lingers_when_dropped: true,
    freezes_while_stopped: true,
    starts_without_pods: false,
    manages_pods_as_it_updates: false,
    retains_when_scaled: true,
    retains_when_deleted: true,
    deletes_claims_by_label: true,
    backups: BackupRule { protects_by_policy: true, go_with_component: false },
    has_upgrade_policy: true,
    switches_over_in_rollouts: true,
    partitions_rollouts: false,
    limits_quiet_updates: true,
    merges_scheduling: false,
    gives_agent_env: true,
    keeps_label_values: false,
    mounts_sources_directly: false,
    ..V0_9_4
};
const V1_0_1: Rules = Rules {
    since: [1, 0, 1],
    online: OnlineRule::OneMoreEach,
    awaits_named_pods: false,
    mistakes_replicas_for_shards: false,
    lingers_when_dropped: false,
    ..V1_0_0
};
const V1_0_2: Rules = Rules {
    since: [1, 0, 2],
    hangs_on_orphans: true,
    disowns_retained_claims: true,
    resizes_by_ordinals: true,
    awaits_some_pod: false,
    ..V1_0_1
};
const V1_1: Rules = Rules {
    since: [1, 1, 0],
    rewrites_new_requests: false,
    cancels_any_type: true,
    chooses_shards: true,
    mistakes_zero_requests: false,
    hangs_on_orphans: false,
    enforces_claim_size: false,
    partitions_rollouts: true,
    ..V1_0_2
};
const MAIN: Rules = Rules {
    since: [1, 2, 0],
    finds_shard_of_pod: true,
    finds_claims_by_pod: true,
    starts_without_pods: true,
    rounds_partition_up: true,
    restarts_on_config_marks: false,
    ..V1_1
};

const ROWS: &[Rules] = &[V0_7, V0_8, V0_9_0, V0_9_1, V0_9_2, V0_9_4, V1_0_0, V1_0_1, V1_0_2, V1_1, MAIN];

impl Rules {
    pub(super) fn of(release: Release) -> &'static Self {
        ROWS.iter().rfind(|row| row.since <= release.version).unwrap_or(&V0_7)
    }
}
