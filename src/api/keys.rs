//! Labels, annotations and phrases that KubeBlocks sets or reads.

/// Label: the Cluster that an object belongs to.
pub const INSTANCE: &str = "app.kubernetes.io/instance";
/// Label: `kubeblocks` on what the operator made.
pub const MANAGED_BY: &str = "app.kubernetes.io/managed-by";
/// Label: the component, or `<sharding>-<id>` for a shard.
pub const COMPONENT_NAME: &str = "apps.kubeblocks.io/component-name";
/// Label: the sharding that a shard belongs to.
pub const SHARDING_NAME: &str = "apps.kubeblocks.io/sharding-name";
/// Label: the shard template that a shard was made from.
pub const SHARD_TEMPLATE: &str = "apps.kubeblocks.io/shard-template";
/// Label: the pod that a claim was made for.
pub const POD_NAME: &str = "apps.kubeblocks.io/pod-name";
/// Label: the ComponentDefinition that a pod runs.
pub(crate) const DEFINITION: &str = "app.kubernetes.io/component";
/// Label: a pod's role.
pub const ROLE: &str = "kubeblocks.io/role";
/// Annotation on a Cluster: its queue of requests.
pub const QUEUE: &str = "kubeblocks.io/ops-request";
/// Annotation on a request: `true` drops wrong pod names instead of failing over them.
pub const IGNORE_VALIDATION: &str = "apps.kubeblocks.io/ignore-strict-horizontal-scale-validation";
/// Annotation on a request: when it left the queue, from which its deadline counts.
pub const QUEUE_END: &str = "operations.kubeblocks.io/queue-end-time";
/// Annotation on a claim template: the start of its claims' names.
pub const PVC_NAME_PREFIX: &str = "apps.kubeblocks.io/pvc-name-prefix";
/// A component's message in a request while its Restores run.
pub(crate) const RESTORING: &str = "Restore Data In Progress";
/// Its message once its counts are written after a restore. KubeBlocks reads it as state.
pub(crate) const RESTORED: &str = "Restore Data Completed";
/// Annotation on a Cluster: the API version whose operator runs it, while two are installed.
pub const API_VERSION: &str = "kubeblocks.io/crd-api-version";
/// Annotation on a component's pods: a new value restarts them.
pub const RESTART: &str = "kubeblocks.io/restart";
/// Annotation on a Cluster: the components that use the host's network.
pub const HOST_NETWORK: &str = "kubeblocks.io/host-network";
/// Label on a Backup: `retain` kept it from a `WipeOut` before 0.9.2.
pub const BACKUP_PROTECTION: &str = "kubeblocks.io/backup-protection";
/// Label on a Backup: `Full`, `Incremental` or `Continuous`.
pub const BACKUP_TYPE: &str = "dataprotection.kubeblocks.io/backup-type";
/// Annotation on a StorageClass: `true` on the one that claims get by default.
pub const DEFAULT_CLASS: &str = "storageclass.kubernetes.io/is-default-class";
/// Annotation on a Cluster, for podplan: the components whose pods all vote, separated by commas.
pub const VOTERS: &str = "podplan.io/voters";
/// Annotation on a Cluster, for podplan: the release that runs it, as a snapshot records it.
pub const RELEASE: &str = "podplan.io/release";
/// Annotation on a Cluster, for podplan: the operator's features, as a snapshot records them.
pub const FEATURES: &str = "podplan.io/features";
/// Annotation on a Cluster, for podplan: the kinds of which a snapshot looked for objects and found none.
pub const ABSENT: &str = "podplan.io/absent";
