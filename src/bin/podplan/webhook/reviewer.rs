//! Hands each review, with the caches, to the library, and records the verdict.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Context;
use podplan::admission::{Review, Settings, State, Verdict, decide, needs_plan};
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;
use tracing::info;

use super::cache::Caches;

/// Objects read afresh in a second, at most, so that a flood of bad requests stops here.
const READS_PER_SECOND: usize = 20;
/// Well within the registration's timeout; after it, the caches' verdict stands.
const READ_TIMEOUT: Duration = Duration::from_secs(1);

pub struct Reviewer {
    settings: Arc<Settings>,
    caches: OnceLock<Arc<Caches>>,
    /// When the current second began, and the reads in it.
    reads: Mutex<(Instant, usize)>,
    registry: Registry,
    reviews: Family<[(&'static str, &'static str); 1], Counter>,
    seconds: Histogram,
}

impl Reviewer {
    pub fn new(settings: Settings) -> Self {
        let (reviews, seconds) = (Family::default(), Histogram::new(exponential_buckets(0.000_25, 2.0, 14)));
        let mut registry = Registry::with_prefix("podplan_admission");
        registry.register("reviews", "Reviews answered, by verdict", reviews.clone());
        registry.register("duration_seconds", "Time taken to decide a review", seconds.clone());
        let reads = Mutex::new((Instant::now(), 0));
        Self { settings: Arc::new(settings), caches: OnceLock::new(), reads, registry, reviews, seconds }
    }

    pub fn start(&self, caches: Caches) {
        self.caches.get_or_init(|| Arc::new(caches));
    }

    pub fn is_ready(&self) -> bool {
        self.caches.get().is_some()
    }

    pub fn metrics(&self) -> String {
        let mut text = String::new();
        // Writing to a string cannot fail.
        let _ = prometheus_client::encoding::text::encode(&mut text, &self.registry);
        text
    }

    pub async fn review(&self, review: &Arc<Review>) -> anyhow::Result<Verdict> {
        let started = Instant::now();
        if !needs_plan(review, &self.settings) {
            self.count("passed", started);
            return Ok(Verdict::default());
        }
        let caches = self.caches.get().context("the caches are not filled yet")?;
        let mut verdict = self.decide(review, caches.clone()).await?;
        // One apply can write a Cluster and send its request faster than a watch reports the first.
        if !verdict.doubts.is_empty()
            && self.may_read(verdict.doubts.len())
            && let Ok(fresh) =
                tokio::time::timeout(READ_TIMEOUT, caches.clone().refreshed(&verdict.doubts)).await
        {
            verdict = self.decide(review, Arc::new(fresh)).await?;
        }
        let outcome = match (verdict.is_allowed(), verdict.diagnostics.is_empty()) {
            (false, _) => "denied",
            (true, false) => "warned",
            (true, true) => "allowed",
        };
        self.count(outcome, started);
        let codes: Vec<_> = verdict.diagnostics.iter().map(|diagnostic| diagnostic.code.as_str()).collect();
        let accepted: Vec<_> = verdict.accepted.iter().map(|code| code.as_str()).collect();
        info!(
            kind = review.object["kind"].as_str(),
            namespace = review.namespace,
            name = review.name(),
            user = review.user,
            dry_run = review.is_dry_run,
            codes = codes.join(","),
            accepted = accepted.join(","),
            "{outcome}"
        );
        Ok(verdict)
    }

    /// Off the threads that serve connections, since the plan of a huge Cluster takes a while.
    async fn decide(
        &self,
        review: &Arc<Review>,
        state: Arc<dyn State + Send + Sync>,
    ) -> anyhow::Result<Verdict> {
        let (review, settings) = (review.clone(), self.settings.clone());
        Ok(tokio::task::spawn_blocking(move || decide(&review, &*state, &settings)).await?)
    }

    fn may_read(&self, objects: usize) -> bool {
        let mut reads = self.reads.lock().unwrap_or_else(PoisonError::into_inner);
        if reads.0.elapsed() >= Duration::from_secs(1) {
            *reads = (Instant::now(), 0);
        }
        let has_room = reads.1 + objects <= READS_PER_SECOND;
        reads.1 += if has_room { objects } else { 0 };
        has_room
    }

    fn count(&self, verdict: &'static str, started: Instant) {
        self.reviews.get_or_create(&[("verdict", verdict)]).inc();
        self.seconds.observe(started.elapsed().as_secs_f64());
    }
}
