//! The Kubernetes driver: it shows the state machine what the API server holds, and sends what the
//! state machine decides. It decides nothing about a request itself.
//!
//! Everything runs on one thread and within one future, so dropping that future stops every write.

mod access;
mod api;
mod cache;
mod events;
mod lease;
mod metrics;
mod queue;
mod release;
mod view;
mod worker;

use std::cell::RefCell;
use std::net::SocketAddr;
use std::pin::pin;
use std::time::Duration;

use anyhow::Context;
use futures::StreamExt;
use futures::stream::FuturesUnordered;
use kube::runtime::watcher::Event;
use podplan::reconcile::{Mode, Observer, Settings};
use tokio::net::TcpListener;
use tokio::time::{sleep, timeout};
use tracing::{error, info, warn};

use self::api::Api;
pub use self::api::RateLimit;
use self::cache::{Cache, OPTIONAL, watched_kinds};
pub use self::events::Sent as SentEvents;
use self::events::{Outbox, Recorder};
use self::lease::Election;
use self::metrics::Metrics;
use self::queue::Queue;
use crate::kubernetes::{self, Connection, Kind, is_missing_kind, is_out_of_reach, now};
use crate::store;

/// How long a shutdown waits for steps under way and unsent events, and then again for the Lease.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(10);

pub struct ControllerSetup {
    pub connection: Connection,
    pub settings: Settings,
    pub allow_untested_release: bool,
    pub fence_policy: String,
    pub lease: Option<Lease>,
    pub listen: SocketAddr,
    pub workers: u32,
    pub rate_limit: RateLimit,
    pub events: SentEvents,
}

pub struct Lease {
    /// By default the context's or the pod's own.
    pub namespace: Option<String>,
    pub name: String,
    pub duration: Duration,
}

pub enum Ending {
    Signalled,
    LostLease,
}

struct Controller {
    api: Api,
    /// `None` for all of them.
    namespace: Option<String>,
    settings: Settings,
    fence_policy: String,
    cache: RefCell<Cache>,
    /// The kinds whose first list is still to come.
    unlisted: tokio::sync::watch::Sender<Vec<Kind>>,
    queue: Queue,
    observer: RefCell<Observer>,
    events: Recorder,
    metrics: Metrics,
}

/// Runs the controller until it is told to stop or loses its Lease.
pub async fn run(options: ControllerSetup) -> anyhow::Result<Ending> {
    let ControllerSetup {
        connection,
        settings,
        allow_untested_release,
        fence_policy,
        lease,
        listen,
        workers,
        rate_limit,
        events,
    } = options;
    let mut signalled = pin!(kubernetes::termination()?);

    let client = Connection { namespace: None, ..connection.clone() }.connect().await?;
    let home = client.default_namespace().to_owned();
    let (metrics, router) = Metrics::with_router();
    let api = Api::new(client, rate_limit, metrics.clone());

    let listener = TcpListener::bind(listen).await.with_context(|| format!("cannot listen on {listen}"))?;
    info!(address = %listener.local_addr()?, "serving /healthz, /readyz and /metrics");
    tokio::spawn(axum::serve(listener, router).into_future());

    let writes = settings.mode != Mode::Observe;
    if lease.is_some() && !writes {
        info!("observe mode writes nothing, so it takes no lease");
    }
    let lease =
        lease.filter(|_| writes).map(|lease| (lease.namespace.unwrap_or(home), lease.name, lease.duration));
    let (events, outbox) = events::channel(events);
    let mut controller = Controller {
        api,
        namespace: connection.namespace,
        settings,
        fence_policy,
        cache: RefCell::default(),
        unlisted: tokio::sync::watch::Sender::new(watched_kinds().collect()),
        queue: Queue::default(),
        observer: RefCell::default(),
        events,
        metrics,
    };
    let scope = access::Scope {
        namespace: controller.namespace.as_deref(),
        writes,
        lease: lease.as_ref().map(|(namespace, name, _)| (namespace.as_str(), name.as_str())),
    };
    let checks = async {
        scope.check(&controller.api).await?;
        release::find(&controller.api.client, &controller.settings, allow_untested_release).await
    };
    controller.settings.release = tokio::select! {
        release = checks => release?,
        () = &mut signalled => return Ok(Ending::Signalled),
    };

    let Some((namespace, name, duration)) = lease else {
        controller.lead(workers, outbox, signalled).await;
        return Ok(Ending::Signalled);
    };
    let mut election = Election::new(&controller.api, namespace, name, duration);
    // A replica that stands by must count as ready, or a rolling update would never go on.
    controller.metrics.set_ready(true);
    tokio::select! {
        () = election.acquire() => {}
        () = &mut signalled => return Ok(Ending::Signalled),
    }
    tokio::select! {
        biased;
        error = election.hold() => {
            error!(%error, "stopping at once");
            return Ok(Ending::LostLease);
        }
        () = controller.lead(workers, outbox, signalled) => {}
    }
    timeout(SHUTDOWN_GRACE, election.release()).await.ok();
    Ok(Ending::Signalled)
}

impl Controller {
    /// Watches and reconciles until `signalled`. The watches start only now, so that their first
    /// lists hold everything that an earlier leader wrote.
    async fn lead(&self, workers: u32, outbox: Outbox, signalled: impl Future<Output = ()>) {
        self.metrics.set_leader(true);
        self.metrics.set_ready(false);
        let watches: FuturesUnordered<_> = watched_kinds().map(|kind| self.watch(kind)).collect();
        let working = async {
            self.unlisted.subscribe().wait_for(Vec::is_empty).await.ok();
            if !self.queue.is_closed() {
                self.metrics.set_ready(true);
                info!(mode = ?self.settings.mode, namespace = self.namespace, "ready");
            }
            (0..workers).map(|_| self.work()).collect::<FuturesUnordered<_>>().count().await;
            self.events.close().await;
        };
        let stopping = async {
            signalled.await;
            self.metrics.set_ready(false);
            self.queue.close();
            self.unlisted.send_modify(Vec::clear);
            sleep(SHUTDOWN_GRACE).await;
            warn!("leaving unfinished steps to the next start");
        };
        tokio::select! {
            _ = async { tokio::join!(working, outbox.send_all(&self.api)) } => {}
            () = stopping => {}
            _ = watches.count() => {}
            () = self.queue.run_timers() => {}
        }
    }

    /// Keeps the cache of one kind up to date. Never returns.
    async fn watch(&self, kind: Kind) {
        let (namespace, labels) = (self.namespace.as_deref(), store::selector(kind));
        let mut events = pin!(kubernetes::watch(&self.api.client, kind, namespace, labels.as_deref()));
        let settle = || self.unlisted.send_modify(|unlisted| unlisted.retain(|other| *other != kind));
        while let Some(event) = events.next().await {
            let mut cache = self.cache.borrow_mut();
            match event {
                Ok(event) => {
                    let ends_list = matches!(event, Event::InitDone);
                    self.queue.wake(cache.watched(kind, event));
                    if ends_list {
                        settle();
                    }
                }
                Err((verb, error)) if OPTIONAL.contains(&kind) && is_out_of_reach(&error) => {
                    // Where the CRD is missing, there is nothing to miss.
                    if self.unlisted.borrow().contains(&kind) && !is_missing_kind(&error) {
                        warn!(error = %kind.explain(verb, &error), "going on without this kind");
                    }
                    settle();
                }
                Err((verb, error)) => {
                    self.metrics.count_watch_error(kind.plural);
                    warn!(error = %kind.explain(verb, &error), "a watch failed; retrying");
                }
            }
            self.metrics.set_cached(kind.plural, cache.len(kind));
        }
    }
}
