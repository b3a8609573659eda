//! How a request ends, for the controller that ends it and for `status`, which foretells that.

use crate::api::Phase;

/// What has become of all that a request waited for.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Outcome {
    Done,
    /// A pod or shard did not start.
    Failed,
    /// Nothing failed, but a later change to the Cluster has taken some of it back.
    Overtaken,
}

impl Outcome {
    /// A rollback ends as `Cancelled` whether or not it worked.
    pub fn phase(self, is_rollback: bool) -> Phase {
        match self {
            _ if is_rollback => Phase::Cancelled,
            Self::Done => Phase::Succeed,
            Self::Failed => Phase::Failed,
            Self::Overtaken => Phase::Aborted,
        }
    }
}
