//! The HTTP endpoints.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::{HttpBody, to_bytes};
use axum::extract::{Request, State};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use http::StatusCode;
use http::header::CONTENT_TYPE;
use podplan::admission::Review;
use tokio::time::timeout;

use super::reviewer::Reviewer;

/// Room for an object and its old version, each at an API server's limit of 3 MiB.
const MAX_BODY: usize = 7 * 1024 * 1024;
const BODY_TIMEOUT: Duration = Duration::from_secs(10);
const NOT_READY: &str = "the caches are not filled yet\n";
const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

type Shared = State<Arc<Reviewer>>;

pub fn routes(reviewer: Arc<Reviewer>) -> Router {
    Router::new()
        .route("/validate", post(validate))
        .route("/healthz", get(async || "ok\n"))
        .route("/readyz", get(readiness))
        .route(
            "/metrics",
            get(async |State(reviewer): Shared| ([(CONTENT_TYPE, OPEN_METRICS)], reviewer.metrics())),
        )
        .with_state(reviewer)
}

async fn readiness(State(reviewer): Shared) -> (StatusCode, &'static str) {
    if reviewer.is_ready() { (StatusCode::OK, "ok\n") } else { (StatusCode::SERVICE_UNAVAILABLE, NOT_READY) }
}

/// Any status but 200 leaves the outcome to the registration's `failurePolicy`.
async fn validate(State(reviewer): Shared, request: Request) -> Response {
    let too_large = (StatusCode::PAYLOAD_TOO_LARGE, "the body is past the limit of 7 MiB\n");
    let body = request.into_body();
    if body.size_hint().lower() > MAX_BODY as u64 {
        return too_large.into_response();
    }
    let body = match timeout(BODY_TIMEOUT, to_bytes(body, MAX_BODY)).await {
        Ok(Ok(body)) => body,
        // Otherwise the connection broke, and no one gets the answer.
        Ok(Err(_)) => return too_large.into_response(),
        Err(_) => {
            return (StatusCode::REQUEST_TIMEOUT, "the body did not arrive within 10 s\n").into_response();
        }
    };
    let review = match Review::from_json(&body) {
        Ok(review) => Arc::new(review),
        Err(error) => return (StatusCode::BAD_REQUEST, format!("{error}\n")).into_response(),
    };
    match reviewer.review(&review).await {
        Ok(verdict) => {
            ([(CONTENT_TYPE, "application/json")], verdict.response(&review.uid).to_string()).into_response()
        }
        Err(error) => (StatusCode::SERVICE_UNAVAILABLE, format!("{error}\n")).into_response(),
    }
}
