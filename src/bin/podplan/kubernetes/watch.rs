//! A list and watch that goes on for ever.
//!
//! kube's own watcher repeats a watch that got an HTTP 410, and one that is closed at once without a pause.

use std::pin::pin;
use std::time::Duration;

use futures::channel::mpsc;
use futures::{FutureExt, SinkExt, Stream, TryStreamExt, stream};
use kube::api::{WatchEvent, WatchParams};
use kube::runtime::watcher::Event;
use tokio::time::{Instant, sleep, timeout};
use tracing::warn;

use super::{Kind, MAX_DEPTH, Object, Pages, status_code};

const FIRST_RECONNECT: Duration = Duration::from_millis(100);
const SLOWEST_RECONNECT: Duration = Duration::from_secs(5);
/// A list and watch that lasted this long was sound, so the next failure starts with a short pause.
const SOUND_AFTER: Duration = Duration::from_secs(30);
/// The server ends each watch after this long, so a connection that is silent for longer is dead.
const WATCH_SECONDS: u32 = 60;
const DEAD_AFTER: Duration = Duration::from_secs(WATCH_SECONDS as u64 + 10);
/// A watch that ends sooner has failed, unless it brought news.
const SHORTEST_WATCH: Duration = Duration::from_secs(1);

/// An error comes with the verb for [`Kind::explain`].
type Item = Result<Event<Object>, (&'static str, kube::Error)>;

/// Lists and watches a kind, in all namespaces for `None`. After an error it waits and lists again, so
/// what it has shown may be stale from an `Err` until the next [`Event::InitDone`].
pub fn watch(
    client: &kube::Client,
    kind: Kind,
    namespace: Option<&str>,
    labels: Option<&str>,
) -> impl Stream<Item = Item> + Send + use<> {
    let api = match namespace.filter(|_| kind.namespaced) {
        Some(namespace) => kube::Api::namespaced_with(client.clone(), namespace, &kind.resource()),
        None => kube::Api::all_with(client.clone(), &kind.resource()),
    };
    let (sender, items) = mpsc::channel(0);
    let watcher = Watcher {
        api,
        kind,
        namespace: namespace.map(str::to_owned),
        labels: labels.map(str::to_owned),
        sender,
    };
    // The watcher runs only while the stream is polled, and ends with it.
    stream::select(items, watcher.run().into_stream())
}

struct Watcher {
    api: kube::Api<Object>,
    kind: Kind,
    namespace: Option<String>,
    labels: Option<String>,
    sender: mpsc::Sender<Item>,
}

impl Watcher {
    async fn run(mut self) -> Item {
        let mut pause = FIRST_RECONNECT;
        loop {
            let started = Instant::now();
            let (verb, error) = match self.list().await {
                Ok(version) => ("watch", self.follow(version).await),
                Err(error) => ("list", error),
            };
            if verb == "watch" && started.elapsed() > SOUND_AFTER {
                pause = FIRST_RECONNECT;
            }
            // That a watch's version has expired is routine.
            if (verb, status_code(&error)) != ("watch", Some(410)) {
                self.sender.send(Err((verb, error))).await.ok();
            }
            sleep(pause).await;
            pause = SLOWEST_RECONNECT.min(pause * 2);
        }
    }

    /// Returns the list's version.
    async fn list(&mut self) -> kube::Result<String> {
        self.send(Event::Init).await;
        let client = self.api.clone().into_client();
        let mut pages = Pages::new(&client, self.kind, self.namespace.as_deref(), self.labels.clone());
        while let Some(object) = pages.next().await? {
            self.send(Event::InitApply(object)).await;
        }
        let version = pages.version.ok_or_else(|| failure("a list has no version"))?;
        self.send(Event::InitDone).await;
        Ok(version)
    }

    async fn follow(&mut self, mut version: String) -> kube::Error {
        loop {
            let (started, before) = (Instant::now(), version.clone());
            match self.watch_once(&mut version).await {
                Ok(()) if version == before && started.elapsed() < SHORTEST_WATCH => {
                    return failure("the watch was closed at once");
                }
                Ok(()) => sleep(FIRST_RECONNECT.saturating_sub(started.elapsed())).await,
                Err(error) => return error,
            }
        }
    }

    async fn watch_once(&mut self, version: &mut String) -> kube::Result<()> {
        let mut parameters = WatchParams::default().timeout(WATCH_SECONDS);
        parameters.label_selector.clone_from(&self.labels);
        let mut events = pin!(self.api.watch(&parameters, version).await?);
        loop {
            let next = timeout(DEAD_AFTER, events.try_next()).await;
            let event = match next.map_err(|_| failure("the watch has fallen silent"))?? {
                Some(WatchEvent::Added(object) | WatchEvent::Modified(object)) => Event::Apply(object),
                Some(WatchEvent::Deleted(object)) => Event::Delete(object),
                Some(WatchEvent::Bookmark(bookmark)) => {
                    *version = bookmark.metadata.resource_version;
                    continue;
                }
                Some(WatchEvent::Error(status)) => return Err(kube::Error::Api(status)),
                None => return Ok(()),
            };
            if let Event::Apply(object) | Event::Delete(object) = &event {
                object.version().clone_into(version);
            }
            self.send(event).await;
        }
    }

    async fn send(&mut self, event: Event<Object>) {
        if let Event::Apply(object) | Event::InitApply(object) = &event
            && object.value.is_none()
        {
            let (kind, namespace, name) = (self.kind.kind, object.namespace(), object.name());
            warn!(kind, namespace, name, "passing over an object that nests deeper than {MAX_DEPTH} levels");
        }
        self.sender.send(Ok(event)).await.ok();
    }
}

fn failure(cause: &'static str) -> kube::Error {
    kube::Error::Service(cause.into())
}
