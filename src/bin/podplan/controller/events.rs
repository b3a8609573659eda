//! Sends Kubernetes events in the background, so that they never hold up a request.

use std::collections::HashMap;

use futures::{StreamExt, stream};
use podplan::reconcile::{Event, Key};
use serde_json::{Value, json};
use tokio::sync::mpsc;
use tracing::{info, warn};

use super::api::{Api, Call};
use super::now;
use crate::kubernetes::Kind;

/// Workers wait once this many events are unsent.
const BACKLOG: usize = 16_384;
const IN_FLIGHT: usize = 8;
/// How many warnings are remembered, to count a repeat instead of adding another event.
const REMEMBERED: usize = 4096;
/// The limit of the newer events API, which serves the same objects.
const MAX_MESSAGE: usize = 1024;

/// Something to say about a request.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Notice {
    pub request: Key,
    pub uid: String,
    pub warning: bool,
    pub reason: &'static str,
    pub message: String,
}

impl From<Event> for Notice {
    fn from(Event { request, uid, warning, reason, message, .. }: Event) -> Self {
        Self { request, uid, warning, reason, message }
    }
}

/// Which events become Kubernetes objects. All are logged.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Sent {
    /// One for each condition and each pod's progress, as KubeBlocks does
    All,
    /// Only warnings; the rest is in each request's status
    Warnings,
}

/// `None` marks the end.
type Message = Option<(Notice, jiff::Timestamp)>;

pub struct Recorder {
    sender: mpsc::Sender<Message>,
    sent: Sent,
}

pub struct Outbox(mpsc::Receiver<Message>);

pub fn channel(sent: Sent) -> (Recorder, Outbox) {
    let (sender, receiver) = mpsc::channel(BACKLOG);
    (Recorder { sender, sent }, Outbox(receiver))
}

impl Recorder {
    pub async fn record(&self, notice: Notice) {
        info!(
            name = notice.request.name,
            reason = notice.reason,
            warning = notice.warning,
            "{}",
            notice.message
        );
        if notice.warning || matches!(self.sent, Sent::All) {
            self.sender.send(Some((notice, now()))).await.ok();
        }
    }

    /// Lets [`Outbox::send_all`] return once it has sent what is recorded.
    pub async fn close(&self) {
        self.sender.send(None).await.ok();
    }
}

impl Outbox {
    pub async fn send_all(mut self, api: &Api) {
        let mut warnings: HashMap<Notice, (String, u32)> = HashMap::new();
        let mut serial = 0;
        stream::poll_fn(|context| self.0.poll_recv(context).map(Option::flatten))
            .for_each_concurrent(IN_FLIGHT, |(notice, time)| {
                // As in client-go, names end in the time, so that they sort as things happened.
                serial = time.as_nanosecond().max(serial + 1);
                let stem = clip(&notice.request.name, 230).trim_end_matches(['-', '.']);
                let mut sent = (format!("{stem}.{serial:x}"), 1);
                if notice.warning {
                    if warnings.len() >= REMEMBERED {
                        warnings.clear();
                    }
                    sent = warnings
                        .entry(notice.clone())
                        .and_modify(|(_, count)| *count += 1)
                        .or_insert(sent)
                        .clone();
                }
                send(api, notice, time, sent)
            })
            .await;
    }
}

fn clip(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

async fn send(api: &Api, notice: Notice, time: jiff::Timestamp, (name, count): (String, u32)) {
    let (namespace, time) = (&notice.request.namespace, format!("{time:.0}"));
    let repeat = json!({"count": count, "lastTimestamp": time});
    if count > 1 && api.call(Kind::EVENT, namespace, &name, Call::Patch(&repeat)).await.is_ok() {
        return;
    }
    let event = body(&notice, &name, &time, count);
    if let Err(failure) = api.call(Kind::EVENT, namespace, &name, Call::Create(&event)).await {
        warn!(error = %failure.explain(), reason = notice.reason, "dropping an event");
    }
}

fn body(notice: &Notice, name: &str, time: &str, count: u32) -> Value {
    let Key { resource, namespace, name: request } = &notice.request;
    json!({
        "apiVersion": "v1",
        "kind": "Event",
        "metadata": {"name": name, "namespace": namespace},
        "involvedObject": {
            "apiVersion": resource.api_version(),
            "kind": resource.kind(),
            "namespace": namespace,
            "name": request,
            "uid": notice.uid,
        },
        "type": if notice.warning { "Warning" } else { "Normal" },
        "reason": notice.reason,
        "message": clip(&notice.message, MAX_MESSAGE),
        "source": {"component": "podplan"},
        "reportingComponent": "podplan",
        "firstTimestamp": time,
        "lastTimestamp": time,
        "count": count,
    })
}
