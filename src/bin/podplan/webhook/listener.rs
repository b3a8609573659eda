//! HTTPS connections: accepted, bounded in time, and drained at shutdown.

use std::pin::pin;
use std::time::Duration;

use axum::Router;
use hyper_util::rt::{TokioExecutor, TokioIo, TokioTimer};
use hyper_util::server::conn::auto::Builder;
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsAcceptor;
use tracing::{debug, warn};

use super::certificate::Certificate;

const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);
/// Longer than the 90 s for which an API server keeps an idle connection, so that it closes first.
const IDLE_TIMEOUT: Duration = Duration::from_secs(120);
const DRAIN_TIMEOUT: Duration = Duration::from_secs(10);
const AFTER_ACCEPT_ERROR: Duration = Duration::from_millis(100);

/// Serves until `stop` ends, and then finishes the calls in flight.
pub async fn serve(
    listener: TcpListener,
    mut certificate: Certificate,
    routes: Router,
    stop: impl Future<Output = ()>,
) {
    let (stopping, _) = watch::channel(());
    let mut stop = pin!(stop);
    loop {
        tokio::select! {
            () = &mut stop => break,
            accepted = listener.accept() => match accepted {
                Ok((stream, _)) => {
                    tokio::spawn(converse(stream, certificate.acceptor(), routes.clone(), stopping.subscribe()));
                }
                Err(error) => {
                    warn!("cannot accept a connection: {error}");
                    sleep(AFTER_ACCEPT_ERROR).await;
                }
            },
        }
    }
    drop(listener);
    stopping.send_replace(());
    if timeout(DRAIN_TIMEOUT, stopping.closed()).await.is_err() {
        warn!("closing connections that did not finish");
    }
}

async fn converse(
    stream: TcpStream,
    acceptor: TlsAcceptor,
    routes: Router,
    mut stopping: watch::Receiver<()>,
) {
    let served = async {
        stream.set_nodelay(true)?;
        let stream = timeout(HANDSHAKE_TIMEOUT, acceptor.accept(stream)).await??;
        let mut builder = Builder::new(TokioExecutor::new()).http1_only();
        builder.http1().timer(TokioTimer::new()).header_read_timeout(IDLE_TIMEOUT);
        let mut connection =
            pin!(builder.serve_connection(TokioIo::new(stream), TowerToHyperService::new(routes)));
        tokio::select! {
            ended = connection.as_mut() => return ended,
            _ = stopping.changed() => connection.as_mut().graceful_shutdown(),
        }
        connection.await
    };
    if let Err(error) = served.await {
        debug!("a connection failed: {error}");
    }
}
