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
