//! HTTPS connections: accepted, bounded in number and time, and drained at shutdown.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use futures::FutureExt;
use hyper_util::rt::{TokioExecutor, TokioIo, TokioTimer};
use hyper_util::server::conn::auto::Builder;
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{Notify, OwnedSemaphorePermit, Semaphore, watch};
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsAcceptor;
use tracing::{debug, warn};

use super::certificate::Certificate;

const MOST_CONNECTIONS: usize = 256;
/// For headers, and for a body on its way in.
const BUFFER_BYTES: usize = 32 * 1024;
/// A younger connection is not closed to make room, since its first call may be on the way.
const SHORTEST_LIFE: Duration = Duration::from_secs(2);
/// The time that a connection gets to make room before the next is asked too.
const MAKING_ROOM: Duration = Duration::from_millis(50);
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
    let (places, crowded) = (Arc::new(Semaphore::new(MOST_CONNECTIONS)), Arc::new(Notify::new()));
    let mut stop = pin!(stop);
    loop {
        tokio::select! {
            () = &mut stop => break,
            accepted = accept(&listener, &places, &crowded) => match accepted {
                Ok((stream, place)) => {
                    let (mut stopping, crowded) = (stopping.subscribe(), crowded.clone());
                    let (acceptor, routes) = (certificate.acceptor(), routes.clone());
                    tokio::spawn(async move {
                        let leave = async {
                            tokio::select! {
                                _ = stopping.changed() => {}
                                () = sleep(SHORTEST_LIFE).then(|()| crowded.notified()) => {}
                            }
                        };
                        if let Err(error) = converse(stream, acceptor, routes, leave).await {
                            debug!("a connection failed: {error}");
                        }
                        drop(place);
                    });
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

/// At the limit, the oldest connections make room, so that idle ones cannot lock an API server out.
async fn accept(
    listener: &TcpListener,
    places: &Arc<Semaphore>,
    crowded: &Notify,
) -> std::io::Result<(TcpStream, OwnedSemaphorePermit)> {
    let (stream, _) = listener.accept().await?;
    loop {
        if places.available_permits() == 0 {
            crowded.notify_one();
        }
        if let Ok(Ok(place)) = timeout(MAKING_ROOM, places.clone().acquire_owned()).await {
            return Ok((stream, place));
        }
    }
}

/// Serves one connection. Once `leave` ends, only the call in flight is finished.
async fn converse(
    stream: TcpStream,
    acceptor: TlsAcceptor,
    routes: Router,
    leave: impl Future<Output = ()>,
) -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
    let mut leave = pin!(leave);
    stream.set_nodelay(true)?;
    let stream = tokio::select! {
        stream = timeout(HANDSHAKE_TIMEOUT, acceptor.accept(stream)) => stream??,
        () = &mut leave => return Ok(()),
    };
    let mut builder = Builder::new(TokioExecutor::new()).http1_only();
    builder.http1().timer(TokioTimer::new()).header_read_timeout(IDLE_TIMEOUT).max_buf_size(BUFFER_BYTES);
    let mut connection =
        pin!(builder.serve_connection(TokioIo::new(stream), TowerToHyperService::new(routes)));
    tokio::select! {
        ended = connection.as_mut() => return ended,
        () = leave => connection.as_mut().graceful_shutdown(),
    }
    timeout(DRAIN_TIMEOUT, connection).await?
}
