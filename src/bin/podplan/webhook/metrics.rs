//! What `/metrics` shows.

use std::time::Duration;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

use super::watches::Watches;

type By<Metric> = Family<[(&'static str, &'static str); 1], Metric>;

pub struct ReviewMetrics {
    registry: Registry,
    reviews: By<Counter>,
    seconds: Histogram,
    watch_up: By<Gauge>,
    stale_seconds: By<Gauge>,
}

impl ReviewMetrics {
    pub fn new() -> Self {
        let (reviews, seconds) = (By::default(), Histogram::new(exponential_buckets(0.000_25, 2.0, 14)));
        let (watch_up, stale_seconds) = (By::default(), By::default());
        let mut registry = Registry::with_prefix("podplan_admission");
        registry.register("reviews", "Reviews answered, by verdict", reviews.clone());
        registry.register("duration_seconds", "Time taken to decide a review", seconds.clone());
        registry.register("watch_up", "Whether a kind is listed and its watch works", watch_up.clone());
        registry.register(
            "stale_seconds",
            "For how long a kind's watch has been failing",
            stale_seconds.clone(),
        );
        Self { registry, reviews, seconds, watch_up, stale_seconds }
    }

    pub fn count(&self, verdict: &'static str, took: Duration) {
        self.reviews.get_or_create(&[("verdict", verdict)]).inc();
        self.seconds.observe(took.as_secs_f64());
    }

    pub fn text(&self, watches: Option<&Watches>) -> String {
        for watched in watches.into_iter().flat_map(Watches::all) {
            let (labels, staleness) = ([("resource", watched.kind.plural)], watched.staleness());
            self.watch_up.get_or_create(&labels).set((watched.is_listed && staleness.is_none()).into());
            let seconds = staleness.unwrap_or_default().as_secs();
            self.stale_seconds.get_or_create(&labels).set(seconds.try_into().unwrap_or(i64::MAX));
        }
        let mut text = String::new();
        // Writing to a string cannot fail.
        let _ = prometheus_client::encoding::text::encode(&mut text, &self.registry);
        text
    }
}
