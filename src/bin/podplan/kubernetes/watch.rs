//! A list and watch that goes on for ever.

use std::time::Duration;

use futures::{Stream, StreamExt, stream};
use kube::runtime::watcher::{Config, Error, Event, watcher};
use tokio::time::{Instant, sleep};
use tracing::warn;

use super::{Kind, MAX_DEPTH, Object};

/// Small pages bound the memory that a list takes before it is trimmed.
const PAGE_SIZE: u32 = 100;
const FIRST_RECONNECT: Duration = Duration::from_millis(100);
const SLOWEST_RECONNECT: Duration = Duration::from_secs(5);
/// A quiet watch gives no sign that it has recovered, so this long without an error counts as one.
const RECOVERED_AFTER: Duration = Duration::from_secs(60);

/// Lists and watches a kind, in all namespaces for `None`. After an error it waits and tries again.
/// [`Kind::explain`] words an error, with the verb that comes beside it.
pub fn watch(
    client: &kube::Client,
    kind: Kind,
    namespace: Option<&str>,
    labels: Option<&str>,
) -> impl Stream<Item = Result<Event<Object>, (&'static str, kube::Error)>> + Send + use<> {
    let api: kube::Api<Object> = match namespace.filter(|_| kind.namespaced) {
        Some(namespace) => kube::Api::namespaced_with(client.clone(), namespace, &kind.resource()),
        None => kube::Api::all_with(client.clone(), &kind.resource()),
    };
    let mut config = Config::default().page_size(PAGE_SIZE);
    config.label_selector = labels.map(str::to_owned);
    let (mut delay, mut last_error) = (FIRST_RECONNECT, Instant::now());
    watcher(api, config).flat_map(move |event| {
        let mut pause = None;
        match &event {
            Ok(Event::Apply(object) | Event::InitApply(object)) if object.value.is_none() => {
                let (kind, namespace, name) = (kind.kind, object.namespace(), object.name());
                warn!(
                    kind,
                    namespace, name, "passing over an object that nests deeper than {MAX_DEPTH} levels"
                );
            }
            Ok(_) => {}
            Err(_) => {
                let recovered = last_error.elapsed() > RECOVERED_AFTER;
                delay = if recovered { FIRST_RECONNECT } else { SLOWEST_RECONNECT.min(delay * 2) };
                last_error = Instant::now();
                pause = Some(delay);
            }
        }
        let item = event.map_or_else(|error| cause(error).map(Err), |event| Some(Ok(event)));
        stream::iter(item).chain(stream::iter(pause).then(sleep).filter_map(|()| async { None }))
    })
}

/// `None` for a watch that has merely expired, which is routine.
fn cause(error: Error) -> Option<(&'static str, kube::Error)> {
    Some(match error {
        Error::InitialListFailed(cause) => ("list", cause),
        Error::WatchStartFailed(cause) | Error::WatchFailed(cause) => ("watch", cause),
        Error::WatchError(status) if status.code == 410 => return None,
        Error::WatchError(status) => ("watch", kube::Error::Api(status)),
        other => ("watch", kube::Error::Service(other.into())),
    })
}
