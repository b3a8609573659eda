//! What the webhook knows of the cluster: a shelf for each kind, and how its watch is doing.

use std::collections::BTreeMap;
use std::pin::pin;
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard};
use std::time::{Duration, Instant};

use futures::StreamExt;
use kube::Client;
use kube::runtime::watcher::Event;
use podplan::Release;
use podplan::api::Kind;
use podplan::input::redact_object;
use serde_json::Value;
use tokio::sync::{oneshot, watch};
use tracing::{info, warn};

use crate::kubernetes::{self, Installation, Object, is_missing_kind, is_out_of_reach};
use crate::live::Served;
use crate::live::objects::has_ended;
use crate::store::{self, Shelf};

/// A quiet watch gives no sign that it works, so this long after a list without an error counts as one.
const RECOVERED_AFTER: Duration = Duration::from_secs(5);
/// How soon an upgrade of KubeBlocks is noticed.
const RELEASE_INTERVAL: Duration = Duration::from_secs(60);

/// One kind.
pub struct Watched {
    pub kind: kubernetes::Kind,
    pub shelf: Shelf,
    /// Whether a list has come in, so that what the shelf lacks did not exist.
    pub is_listed: bool,
    outage: Option<Outage>,
}

struct Outage {
    since: Instant,
    /// When a list last came in, if no error has followed.
    listed: Option<Instant>,
}

impl Watched {
    fn new(kind: kubernetes::Kind) -> Self {
        Self { kind, shelf: Shelf::new(kind, trim), is_listed: false, outage: None }
    }

    /// For how long the watch has been failing, if it is.
    pub fn staleness(&self) -> Option<Duration> {
        let Outage { since, listed } = self.outage.as_ref()?;
        listed.is_none_or(|listed| listed.elapsed() < RECOVERED_AFTER).then(|| since.elapsed())
    }

    fn take(&mut self, event: Event<Object>) {
        match (&event, &mut self.outage) {
            (Event::InitDone, Some(outage)) => outage.listed = Some(Instant::now()),
            (Event::InitDone, None) => self.is_listed = true,
            (Event::Apply(_) | Event::Delete(_), _) => self.outage = None,
            _ => {}
        }
        self.shelf.watched(event);
    }

    fn fail(&mut self, error: &kube::Error) {
        if is_missing_kind(error) {
            *self = Self::new(self.kind);
        } else if self.is_listed {
            let since = Instant::now() - self.staleness().unwrap_or_default();
            self.outage = Some(Outage { since, listed: None });
        }
    }
}

/// Keeps what a plan reads, and no request that has ended.
pub fn trim(_: kubernetes::Kind, object: Value) -> Option<Value> {
    redact_object(&object).filter(|object| Kind::of(object) != Some(Kind::OpsRequest) || !has_ended(object))
}

/// Every kind that bears on a plan.
pub struct Watches {
    pub client: Client,
    /// The one namespace that is watched, if not all.
    namespace: Option<String>,
    kinds: BTreeMap<Kind, Arc<RwLock<Watched>>>,
    /// The KubeBlocks that was last found.
    pub installed: watch::Receiver<Installation>,
}

impl Watches {
    /// Starts the watches, and returns once each kind is listed or known to be out of reach.
    pub async fn start(client: Client, served: Served, namespace: Option<String>) -> Self {
        let mut kinds = BTreeMap::new();
        let mut first_lists = Vec::new();
        for (kind, resource) in Kind::ALL.iter().filter_map(|kind| Some((*kind, served.kind(*kind)?))) {
            let watched = Arc::new(RwLock::new(Watched::new(resource)));
            let (settled, first_list) = oneshot::channel();
            tokio::spawn(keep_current(client.clone(), resource, namespace.clone(), watched.clone(), settled));
            kinds.insert(kind, watched);
            first_lists.push(first_list);
        }
        futures::future::join_all(first_lists).await;
        let (found, mut installed) = watch::channel(Installation::default());
        tokio::spawn(follow_releases(client.clone(), found));
        installed.changed().await.ok();
        Self { client, namespace, kinds, installed }
    }

    /// `None` for a kind that is not watched.
    pub fn of(&self, kind: Kind) -> Option<RwLockReadGuard<'_, Watched>> {
        // A shelf is never left half changed, so it outlives a panic elsewhere.
        self.kinds.get(&kind).map(|watched| watched.read().unwrap_or_else(PoisonError::into_inner))
    }

    pub fn all(&self) -> impl Iterator<Item = RwLockReadGuard<'_, Watched>> {
        self.kinds.keys().filter_map(|kind| self.of(*kind))
    }

    pub fn covers(&self, namespace: &str) -> bool {
        namespace.is_empty() || self.namespace.as_ref().is_none_or(|watched| watched == namespace)
    }
}

async fn follow_releases(client: Client, found: watch::Sender<Installation>) {
    loop {
        let known = found.borrow().clone();
        let installed = Installation::find_if_permitted(&client).await.unwrap_or_else(|error| {
            warn!("cannot tell which KubeBlocks is installed: {error:#}");
            known.clone()
        });
        if installed != known {
            info!(
                            releases = installed.releases.iter().map(Release::to_string).collect::<Vec<_>>().join(","),
            features = ?installed.features,
                            "found KubeBlocks"
                        );
        }
        found.send_replace(installed);
        tokio::time::sleep(RELEASE_INTERVAL).await;
    }
}

async fn keep_current(
    client: Client,
    kind: kubernetes::Kind,
    namespace: Option<String>,
    watched: Arc<RwLock<Watched>>,
    settled: oneshot::Sender<()>,
) {
    let labels = store::selector(kind);
    let mut events = pin!(kubernetes::watch(&client, kind, namespace.as_deref(), labels.as_deref()));
    let (mut settled, mut last_problem) = (Some(settled), String::new());
    while let Some(event) = events.next().await {
        let mut watched = watched.write().unwrap_or_else(PoisonError::into_inner);
        match event {
            Ok(event) => watched.take(event),
            Err((verb, error)) => {
                let problem = kind.explain(verb, &error).to_string();
                if problem != last_problem || (watched.is_listed && watched.staleness().is_none()) {
                    warn!(kind = kind.kind, "{problem}");
                    last_problem = problem;
                }
                watched.fail(&error);
                settled.take_if(|_| is_out_of_reach(&error));
            }
        }
        settled.take_if(|_| watched.is_listed);
    }
}
