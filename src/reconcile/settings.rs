//! How the state machine is set up.

use std::time::Duration;

use crate::Release;
use crate::diagnostic::{Code, Diagnostic, Policy};

/// How podplan shares a cluster with KubeBlocks' own operations controller.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// Write nothing. An [`Observer`](super::Observer) compares plans with what KubeBlocks does.
    #[default]
    Observe,
    /// KubeBlocks' operations controller is off. Requests of other types are not run.
    Exclusive,
    /// KubeBlocks runs every other type, and an admission policy keeps it from scaling requests.
    Fenced,
}

/// The controller's settings.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// How it shares the cluster with KubeBlocks.
    pub mode: Mode,
    /// The release of KubeBlocks that makes the pods. Without it, one is assumed.
    pub release: Option<Release>,
    /// Hazard codes to refuse besides `phantom-instance` and `overlaps-running-request`, or `warnings`.
    pub deny: Vec<String>,
    /// Hazard codes to let pass, even those two.
    pub allow: Vec<String>,
    /// The namespaces, besides a Cluster's own, whose Backups may be restored.
    pub backup_namespaces: Vec<String>,
    /// The storage class of restored claims whose template names none, as KubeBlocks' own
    /// `DEFAULT_STORAGE_CLASS`. Without it, Kubernetes chooses.
    pub default_storage_class: Option<String>,
    /// How long a new pod must have been failing before it counts as failed.
    pub failure_grace: Duration,
    /// How long the queue waits, between two requests, for the Cluster to stop `Updating`.
    pub updating_grace: Duration,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            mode: Mode::default(),
            release: None,
            deny: Vec::new(),
            allow: Vec::new(),
            backup_namespaces: Vec::new(),
            default_storage_class: None,
            failure_grace: crate::progress::DEFAULT_FAILURE_GRACE,
            updating_grace: Duration::from_secs(30),
        }
    }
}

impl Settings {
    /// The default settings of a mode.
    pub fn new(mode: Mode) -> Self {
        Self { mode, ..Self::default() }
    }

    /// Which hazards are refused.
    ///
    /// # Errors
    /// `deny` or `allow` holds something that is no code. Check this once before running.
    pub fn policy(&self) -> Result<Policy, Box<Diagnostic>> {
        Policy::new(&self.denied(), &self.allow)
    }

    pub(crate) fn denied(&self) -> Vec<String> {
        let always = [Code::PHANTOM_INSTANCE, Code::OVERLAPS_RUNNING_REQUEST];
        always.iter().map(Code::to_string).chain(self.deny.iter().cloned()).collect()
    }
}
