//! The health, readiness and Prometheus endpoints.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::routing::get;
use http::{StatusCode, header};
use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

type By<Metric> = Family<Vec<(&'static str, String)>, Metric>;

/// Clones share their values.
#[derive(Clone)]
pub struct Metrics {
    ready: Gauge,
    leader: Gauge,
    waiting: Gauge,
    cached: By<Gauge>,
    reconciles: By<Counter>,
    reconcile_seconds: Histogram,
    finished: By<Counter>,
    observations: By<Counter>,
    calls: By<Counter>,
    watch_errors: By<Counter>,
    missing_fence: Counter,
}

fn count(family: &By<Counter>, labels: &[(&'static str, &str)]) {
    family.get_or_create(&labels.iter().map(|&(name, value)| (name, value.to_owned())).collect()).inc();
}

fn set(gauge: &Gauge, value: usize) {
    gauge.set(i64::try_from(value).unwrap_or(i64::MAX));
}

impl Metrics {
    /// The metrics, and the endpoints that show them.
    pub fn with_router() -> (Self, Router) {
        let mut registry = Registry::with_prefix("podplan");
        macro_rules! register {
            ($name:literal, $help:literal) => {
                register!($name, $help, Default::default())
            };
            ($name:literal, $help:literal, $metric:expr) => {
                registered(&mut registry, $name, $help, $metric)
            };
        }
        let metrics = Self {
            ready: register!("ready", "Whether the caches are filled, or this replica stands by"),
            leader: register!("leader", "Whether this replica is the one that acts"),
            waiting: register!("waiting_clusters", "Clusters whose requests wait for a worker"),
            cached: register!("cached_objects", "Objects held in memory"),
            reconciles: register!("reconciles", "Turns that requests have had"),
            reconcile_seconds: register!(
                "reconcile_duration_seconds",
                "How long a turn took",
                Histogram::new(exponential_buckets(0.001, 4.0, 8))
            ),
            finished: register!("requests_finished", "Requests that this process brought to an end"),
            observations: register!("observations", "Plans and outcomes seen in observe mode"),
            calls: register!("api_calls", "Calls to the API server, apart from lists and watches"),
            watch_errors: register!("watch_errors", "Lists and watches that failed"),
            missing_fence: register!(
                "fence_missing",
                "Times that a request was not taken for lack of the fence"
            ),
        };
        let (registry, ready) = (Arc::new(registry), metrics.ready.clone());
        let readiness = move || async move {
            if ready.get() == 1 {
                (StatusCode::OK, "ok\n")
            } else {
                (StatusCode::SERVICE_UNAVAILABLE, "not ready\n")
            }
        };
        let scrape = move || async move {
            let mut text = String::new();
            encode(&mut text, &registry).map_err(|_| StatusCode::INTERNAL_SERVER_ERROR).map(|()| {
                ([(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], text)
            })
        };
        let router = Router::new()
            .route("/healthz", get(|| async { "ok\n" }))
            .route("/readyz", get(readiness))
            .route("/metrics", get(scrape));
        (metrics, router)
    }

    pub fn set_ready(&self, ready: bool) {
        self.ready.set(ready.into());
    }

    pub fn set_leader(&self, leader: bool) {
        self.leader.set(leader.into());
    }

    pub fn set_waiting(&self, clusters: usize) {
        set(&self.waiting, clusters);
    }

    pub fn set_cached(&self, resource: &str, objects: usize) {
        set(&self.cached.get_or_create(&vec![("resource", resource.to_owned())]), objects);
    }

    pub fn count_reconcile(&self, succeeded: bool, took: Duration) {
        count(&self.reconciles, &[("result", if succeeded { "success" } else { "error" })]);
        self.reconcile_seconds.observe(took.as_secs_f64());
    }

    pub fn count_finished(&self, phase: &str) {
        count(&self.finished, &[("phase", phase)]);
    }

    pub fn count_observation(&self, verdict: &str) {
        count(&self.observations, &[("verdict", verdict)]);
    }

    pub fn count_call(&self, verb: &str, resource: &str, code: Option<u16>) {
        let code = code.map_or_else(|| "none".to_owned(), |code| code.to_string());
        count(&self.calls, &[("verb", verb), ("resource", resource), ("code", &code)]);
    }

    pub fn count_watch_error(&self, resource: &str) {
        count(&self.watch_errors, &[("resource", resource)]);
    }

    pub fn count_missing_fence(&self) {
        self.missing_fence.inc();
    }
}

fn registered<M>(registry: &mut Registry, name: &str, help: &str, metric: M) -> M
where
    M: prometheus_client::registry::Metric + Clone,
{
    registry.register(name, help, metric.clone());
    metric
}
