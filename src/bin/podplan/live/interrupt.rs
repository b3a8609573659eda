//! Ctrl-C, for commands that must say what they have done by then.

use std::process::ExitCode;
use std::time::Duration;

use crate::signals::{CtrlC, ctrl_c};

/// What shells report for a command that Ctrl-C ended.
const INTERRUPTED: u8 = 130;
/// How long a call may hold up a command that is ending.
const PARTING_CALL: Duration = Duration::from_secs(3);

pub struct Interrupt(CtrlC);

/// As an error, this means that nothing was written.
#[derive(Debug, thiserror::Error)]
#[error("Interrupted. Nothing was changed.")]
pub struct Interrupted;

impl From<Interrupted> for ExitCode {
    fn from(_: Interrupted) -> Self {
        INTERRUPTED.into()
    }
}

impl Interrupt {
    /// From now on Ctrl-C only ends what runs under [`Self::guard`].
    pub fn catch() -> std::io::Result<Self> {
        ctrl_c().map(Self)
    }

    /// Drops `work` at Ctrl-C, and does not start it after one.
    pub async fn guard<T>(&mut self, work: impl Future<Output = T>) -> Result<T, Interrupted> {
        tokio::select! {
            biased;
            _ = self.0.recv() => Err(Interrupted),
            result = work => Ok(result),
        }
    }
}

/// The result of a last call, unless it is slow.
pub async fn briefly<T>(call: impl Future<Output = T>) -> Option<T> {
    tokio::time::timeout(PARTING_CALL, call).await.ok()
}
