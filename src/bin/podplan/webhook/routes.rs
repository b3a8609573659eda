//! The HTTP endpoints.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::HttpBody;
use axum::extract::{Request, State};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use futures::TryStreamExt;
use http::header::CONTENT_TYPE;
use http::{StatusCode, Uri};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

use super::reviewer::{Reviewer, Unanswered};

/// Room for an object and its old version, each at an API server's limit of 3 MiB.
const MAX_BODY: usize = 7 * 1024 * 1024;
/// Every connection may hold a body of this size, so that large ones never hold up the usual ones.
const SMALL_BODY: usize = 128 * 1024;
/// The larger bodies that are held at once.
const LARGE_BODIES: usize = 4;
const BODY_TIMEOUT: Duration = Duration::from_secs(10);
const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

type Refusal = (StatusCode, &'static str);

const TOO_LARGE: Refusal = (StatusCode::PAYLOAD_TOO_LARGE, "the body is past the limit of 7 MiB\n");
const TOO_SLOW: Refusal = (StatusCode::REQUEST_TIMEOUT, "the body did not arrive within 10 s\n");
const TOO_BUSY: Refusal = (StatusCode::SERVICE_UNAVAILABLE, "too many large reviews are waiting\n");

/// A review's text, with its claim on memory.
pub struct Body {
    pub bytes: Vec<u8>,
    _place: Option<OwnedSemaphorePermit>,
}

pub fn routes(reviewer: Arc<Reviewer>) -> Router {
    let places = Arc::new(Semaphore::new(LARGE_BODIES));
    let metrics =
        async |State(reviewer): State<Arc<Reviewer>>| ([(CONTENT_TYPE, OPEN_METRICS)], reviewer.metrics());
    Router::new()
        .route("/validate", post(move |State(reviewer), request| validate(reviewer, places, request)))
        .route("/healthz", get(async || "ok\n"))
        .route("/readyz", get(readiness))
        .route("/metrics", get(metrics))
        .with_state(reviewer)
}

async fn readiness(State(reviewer): State<Arc<Reviewer>>, uri: Uri) -> Response {
    match reviewer.failing_watches() {
        Ok(failing) if failing.is_empty() || uri.query() == Some("exclude=watches") => "ok\n".into_response(),
        Ok(failing) => (StatusCode::SERVICE_UNAVAILABLE, failing.concat()).into_response(),
        Err(unanswered) => unanswered.into_response(),
    }
}

/// Any status but 200 leaves the outcome to the registration's `failurePolicy`.
async fn validate(
    reviewer: Arc<Reviewer>,
    places: Arc<Semaphore>,
    request: Request,
) -> Result<Response, Refusal> {
    let body = read(request.into_body(), places).await?;
    let answer = reviewer.review(Arc::new(body)).await;
    Ok(answer.map(|response| ([(CONTENT_TYPE, "application/json")], response)).into_response())
}

async fn read(body: axum::body::Body, places: Arc<Semaphore>) -> Result<Body, Refusal> {
    let length = body.size_hint().exact().map(|length| usize::try_from(length).unwrap_or(usize::MAX));
    let place = match length {
        Some(..=SMALL_BODY) => None,
        Some(length) if length > MAX_BODY => return Err(TOO_LARGE),
        _ => timeout(BODY_TIMEOUT, places.acquire_owned()).await.map_err(|_| TOO_BUSY)?.ok(),
    };
    let mut bytes = Vec::with_capacity(length.unwrap_or(MAX_BODY));
    let arriving = async {
        let mut chunks = body.into_data_stream();
        // After an error the connection is broken, and no one gets the answer.
        while let Some(chunk) = chunks.try_next().await.map_err(|_| TOO_SLOW)? {
            if bytes.len() + chunk.len() > MAX_BODY {
                return Err(TOO_LARGE);
            }
            bytes.extend_from_slice(&chunk);
        }
        Ok(())
    };
    timeout(BODY_TIMEOUT, arriving).await.map_err(|_| TOO_SLOW)??;
    Ok(Body { bytes, _place: place })
}

impl IntoResponse for Unanswered {
    fn into_response(self) -> Response {
        let is_malformed = matches!(self, Self::Malformed(_));
        let status = if is_malformed { StatusCode::BAD_REQUEST } else { StatusCode::SERVICE_UNAVAILABLE };
        (status, format!("{self}\n")).into_response()
    }
}
