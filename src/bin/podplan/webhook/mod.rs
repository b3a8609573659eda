//! The admission server. It keeps caches and speaks HTTPS; `podplan::admission` decides.

mod certificate;
mod fresh;
mod listener;
mod metrics;
mod reviewer;
mod routes;
mod view;
mod watches;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use kube::Client;
use podplan::admission::Settings;
use tokio::net::TcpListener;
use tracing::{error, info};

use self::certificate::Certificate;
pub use self::certificate::CertificateFiles;
use self::reviewer::Reviewer;
pub use self::reviewer::TURNS;
use self::watches::Watches;
use crate::kubernetes::{Connection, termination};
use crate::live::Served;

const DISCOVERY_INTERVAL: Duration = Duration::from_secs(5);

/// Serves reviews until SIGTERM or SIGINT.
pub async fn serve(
    address: SocketAddr,
    files: CertificateFiles,
    connection: Connection,
    settings: Settings,
) -> anyhow::Result<()> {
    let stop = termination()?;
    let certificate = Certificate::load(files)?;
    let client = connection.connect().await?;
    let listener = TcpListener::bind(address).await.with_context(|| format!("cannot listen on {address}"))?;
    info!(address = %listener.local_addr()?, "listening");
    let reviewer = Arc::new(Reviewer::new(settings));
    tokio::spawn(fill_caches(client, connection.namespace, reviewer.clone()));
    listener::serve(listener, certificate, routes::routes(reviewer), stop).await;
    Ok(())
}

/// Waits for KubeBlocks rather than exiting, so that the two can be installed in either order.
async fn fill_caches(client: Client, namespace: Option<String>, reviewer: Arc<Reviewer>) {
    let served = loop {
        match Served::discover(&client).await {
            Ok(served) => break served,
            Err(problem) => error!("{problem:#}"),
        }
        tokio::time::sleep(DISCOVERY_INTERVAL).await;
    };
    reviewer.start(Watches::start(client, served, namespace).await);
    info!(api = served.clusters().api_version(), "ready");
}
