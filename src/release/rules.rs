//! One row for each release that behaves differently from the one before it.

use super::Release;

/// How a release behaves.
#[derive(Debug)]
pub(crate) struct Rules {
    /// The first version that behaves so.
    since: [u16; 3],
    /// Whether Clusters and requests are `apps.kubeblocks.io/v1alpha1`.
    pub serves_old_api: bool,
}

const V0_7: Rules = Rules { since: [0, 7, 0], serves_old_api: true };
const V1_0: Rules = Rules { since: [1, 0, 0], serves_old_api: false };

const ROWS: &[Rules] = &[V0_7, V1_0];

impl Rules {
    pub(super) fn of(release: Release) -> &'static Self {
        ROWS.iter().rfind(|row| row.since <= release.version).unwrap_or(&V0_7)
    }
}
