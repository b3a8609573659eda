//! What every call gets: a deadline, a word when it is slow, and a few more tries if that is safe.

use std::sync::Arc;
use std::time::Duration;

use http::request::Parts;
use http::{Method, Request, Response, StatusCode};
use kube::Client;
use kube::client::Body;
use serde_json::{Value, json};
use tokio::sync::Mutex;
use tokio::time::{sleep, timeout};
use tracing::warn;

use super::login::Login;
use super::proxy::{Route, without_secrets};
use super::{root_cause, status_code};

const PAUSES_IN_MILLISECONDS: [u64; 5] = [100, 200, 400, 800, 1600];
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(5);
const SLOW_AFTER: Duration = Duration::from_secs(5);

/// Why a call has no answer.
#[derive(Debug, thiserror::Error)]
enum Unanswered {
    #[error("it timed out after {0:?}{1}; --request-timeout sets that limit")]
    TimedOut(Duration, String),
    #[error("{0}")]
    Broken(String),
    #[error("{0}")]
    NoCredentials(String),
}

#[derive(Clone)]
struct Repeatable;

/// Marks a write that does no more when it is sent twice, so that it is tried again like a read.
pub fn repeatable<B>(mut request: Request<B>) -> Request<B> {
    request.extensions_mut().insert(Repeatable);
    request
}

/// Whether the call might succeed another time. A write that fails so may still have been stored.
pub fn is_transient(error: &kube::Error) -> bool {
    match status_code(error) {
        Some(code) => is_transient_status(code),
        None => !matches!(root_cause(error).downcast_ref(), Some(Unanswered::NoCredentials(_))),
    }
}

pub fn is_timeout(error: &kube::Error) -> bool {
    matches!(root_cause(error).downcast_ref(), Some(Unanswered::TimedOut(..)))
}

fn is_transient_status(code: u16) -> bool {
    matches!(code, 408 | 429 | 500..)
}

/// `deadline` covers a call with all its tries, but of a watch only the start.
pub fn client(login: Login, deadline: Duration, namespace: String) -> Client {
    let transport = Arc::new(Transport { route: login.route.clone(), login: Mutex::new(login), deadline });
    Client::new(tower::service_fn(move |request| transport.clone().call(request)), namespace)
}

/// Says what is `awaited` if `work` is slow.
pub async fn waiting_for<T>(awaited: impl FnOnce() -> String, work: impl Future<Output = T>) -> T {
    let mut work = std::pin::pin!(work);
    if let Ok(result) = timeout(SLOW_AFTER, &mut work).await {
        return result;
    }
    warn!("still waiting for {}", awaited());
    work.await
}

struct Transport {
    login: Mutex<Login>,
    route: Route,
    deadline: Duration,
}

impl Transport {
    async fn call(self: Arc<Self>, request: Request<Body>) -> Result<Response<Body>, Unanswered> {
        // Logging in can involve a person, so it has no deadline.
        let client = self.login.lock().await.client().await;
        let client = client.map_err(|error| Unanswered::NoCredentials(format!("{error:#}")))?;
        let (head, body) = request.into_parts();
        let body = body.collect_bytes().await.map_err(|error| self.broken(&error))?;
        let awaited = || format!("the API server to answer {}{}", title(&head), self.route);
        let reply = waiting_for(awaited, timeout(self.deadline, self.try_often(&client, &head, &body))).await;
        let reply = reply.map_err(|_| Unanswered::TimedOut(self.deadline, self.route.to_string()))??;
        if reply.status() == StatusCode::UNAUTHORIZED {
            self.login.lock().await.forget();
        }
        Ok(reply)
    }

    async fn try_often(
        &self,
        client: &Client,
        head: &Parts,
        body: &[u8],
    ) -> Result<Response<Body>, Unanswered> {
        let is_safe =
            (head.method == Method::GET && !is_watch(head)) || head.extensions.get::<Repeatable>().is_some();
        let mut pauses = PAUSES_IN_MILLISECONDS.into_iter().map(Duration::from_millis).enumerate();
        loop {
            let reply = send(client, head, body).await.map_err(|error| self.broken(&error));
            let (fault, asked) = match &reply {
                Ok(reply) if is_transient_status(reply.status().as_u16()) => {
                    (reply.status().to_string(), retry_after(reply))
                }
                Ok(_) => return reply,
                Err(error) => (error.to_string(), None),
            };
            let Some((earlier, pause)) = pauses.next().filter(|_| is_safe) else { return reply };
            // One slip is not worth a line.
            if earlier == 1 {
                warn!("trying {} again: {fault}", title(head));
            }
            sleep(asked.map_or(pause, |asked| asked.clamp(pause, LONGEST_RETRY_AFTER))).await;
        }
    }

    fn broken(&self, error: &kube::Error) -> Unanswered {
        Unanswered::Broken(format!("{}{}", without_secrets(error), self.route))
    }
}

/// Reads all of the reply, so that one which stalls or breaks off fails here.
async fn send(client: &Client, head: &Parts, body: &[u8]) -> kube::Result<Response<Body>> {
    let reply = client.send(Request::from_parts(head.clone(), body.to_vec().into())).await?;
    if is_watch(head) && reply.status().is_success() {
        return Ok(reply);
    }
    let (head, body) = reply.into_parts();
    let (code, body) = (head.status.as_u16(), body.collect_bytes().await?);
    // kube takes any JSON object for a Status, so a gateway's own error would lose its code.
    if code >= 400 && serde_json::from_slice(&body).is_ok_and(|said: Value| said["code"] != code) {
        let status = json!({ "code": code, "message": String::from_utf8_lossy(&body) });
        return Ok(Response::from_parts(head, status.to_string().into_bytes().into()));
    }
    Ok(Response::from_parts(head, body.into()))
}

fn is_watch(head: &Parts) -> bool {
    head.uri.query().unwrap_or_default().split('&').any(|parameter| parameter == "watch=true")
}

fn retry_after(reply: &Response<Body>) -> Option<Duration> {
    reply.headers().get(http::header::RETRY_AFTER)?.to_str().ok()?.parse().ok().map(Duration::from_secs)
}

fn title(head: &Parts) -> String {
    format!("{} {}", head.method, head.uri.path())
}
