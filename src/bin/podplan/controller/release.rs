//! Keeps the modes that write away from releases of KubeBlocks that they were not shown to work beside.

use anyhow::bail;
use kube::Client;
use podplan::Release;
use podplan::reconcile::{Mode, Settings};
use tracing::{info, warn};

use crate::kubernetes::Installation;

/// The releases beside whose managers `tests/peer` passes in exclusive and in fenced mode.
const TESTED: [Release; 2] = [Release::V1_0, Release::MAIN];

/// The release to plan for: the one that was named, or else the installed one. Fails if the mode may not run there.
pub async fn find(
    client: &Client,
    settings: &Settings,
    allow_untested: bool,
) -> anyhow::Result<Option<Release>> {
    let installed = match settings.release {
        Some(named) => vec![named],
        None => Installation::find_if_permitted(client).await?.releases,
    };
    // While two operators run, the newer one has the Clusters of the API that the controller reads.
    let Some(&newest) = installed.iter().max() else {
        warn!("cannot tell which release of KubeBlocks is installed; name it with --release");
        return Ok(None);
    };
    info!(release = %newest, "planning for this release of KubeBlocks");
    let name = match settings.mode {
        Mode::Observe => return Ok(Some(newest)),
        Mode::Exclusive => "exclusive",
        Mode::Fenced => "fenced",
    };
    if let Some(untested) = installed.iter().find(|release| !TESTED.contains(release)) {
        let tested = TESTED.map(|release| release.to_string()).join(", ");
        let problem =
            format!("{name} mode was not shown to work beside KubeBlocks {untested}, only beside {tested}");
        if !allow_untested {
            bail!("{problem}. Use --mode observe, or --allow-untested-release to start all the same");
        }
        warn!("{problem}");
    }
    Ok(Some(newest))
}
