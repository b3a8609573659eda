//! The names that KubeBlocks gives to a request's labels, annotations and finalizer.

pub const FINALIZER: &str = "opsrequest.kubeblocks.io/finalizer";
/// Label: a request's type. KubeBlocks does not start a request until it has set this.
pub const OPS_TYPE: &str = "operations.kubeblocks.io/ops-type";
/// Label: the request that a Restore was made for.
pub const OPS_NAME: &str = "operations.kubeblocks.io/ops-name";
/// Annotation: the requests that must succeed first.
pub const DEPENDS_ON: &str = "operations.kubeblocks.io/dependent-on-successful-ops";
/// Annotation: the requests that depend on this one.
pub const DEPENDENTS: &str = "operations.kubeblocks.io/related-ops";
/// Annotation: changed in order to wake a request.
pub const WAKE: &str = "kubeblocks.io/reconcile";
/// Annotation: the ConfigMap that switches automatic failover.
pub const DISABLE_HA: &str = "operations.kubeblocks.io/disable-ha";
