use serde_json::Value;

/// The generation of KubeBlocks' API that a Cluster or request is written in.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum ApiVersion {
    /// `apps.kubeblocks.io/v1alpha1`, of 0.7 to 0.9.
    Older,
    /// `apps.kubeblocks.io/v1` and `operations.kubeblocks.io/v1alpha1`, of 1.0 and later.
    Current,
}

impl ApiVersion {
    pub fn of(object: &Value) -> Self {
        if super::meta::is_legacy(object) { Self::Older } else { Self::Current }
    }
}
