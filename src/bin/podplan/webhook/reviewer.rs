//! Hands each review, with a view of the cluster, to the library, and records the verdict.
//!
//! Parsed JSON can take a hundred times its text. So a review waits as text, and is parsed only
//! during one of a few turns, which end before anything else is awaited.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use podplan::admission::{MalformedReview, Review, Settings, Verdict, can_deny, decide, needs_plan};
use podplan::api::Kind;
use tokio::sync::Semaphore;
use tracing::info;

use super::fresh::{Allowance, Fresh, Question, READS_PER_SECOND};
use super::metrics::ReviewMetrics;
use super::routes::Body;
use super::view::ReviewView;
use super::watches::Watches;

/// Reviews that are parsed and planned at once.
pub const TURNS: usize = 2;
/// A watch that fails for longer makes the server unready. An API server's restart takes less.
const TOLERATED_STALENESS: Duration = Duration::from_secs(15);
/// The longest name of an object.
const LONGEST_NAME: usize = 253;

/// Why a review gets no verdict.
#[derive(Debug, thiserror::Error)]
pub enum Unanswered {
    #[error(transparent)]
    Malformed(#[from] MalformedReview),
    #[error("the caches are not filled yet")]
    NotReady,
    #[error("podplan has a fault that this review shows; please report it")]
    Fault,
}

pub struct Reviewer {
    settings: Settings,
    watches: OnceLock<Watches>,
    turns: Arc<Semaphore>,
    reads: Allowance,
    metrics: ReviewMetrics,
}

/// A verdict, in little memory.
#[derive(Default)]
struct Decision {
    response: String,
    /// What to read afresh before it stands.
    questions: Vec<Question>,
    /// `None` for a review that needed no plan.
    record: Option<Record>,
}

/// What the log says of a review.
struct Record {
    outcome: &'static str,
    subject: [String; 4],
    is_dry_run: bool,
    codes: [String; 2],
}

impl Reviewer {
    pub fn new(settings: Settings) -> Self {
        let turns = Arc::new(Semaphore::new(TURNS));
        Self {
            settings,
            watches: OnceLock::new(),
            turns,
            reads: Allowance::new(),
            metrics: ReviewMetrics::new(),
        }
    }

    pub fn start(&self, watches: Watches) {
        self.watches.get_or_init(|| watches);
    }

    /// A line for each watch that has been failing for too long.
    pub fn failing_watches(&self) -> Result<Vec<String>, Unanswered> {
        let failing = self.watches.get().ok_or(Unanswered::NotReady)?.all().filter_map(|watched| {
            let seconds = watched.staleness().filter(|age| *age > TOLERATED_STALENESS)?.as_secs();
            Some(format!("the watch of {} has been failing for {seconds} s\n", watched.kind.full_name()))
        });
        Ok(failing.collect())
    }

    pub fn metrics(&self) -> String {
        self.metrics.text(self.watches.get())
    }

    /// The AdmissionReview that answers this one.
    pub async fn review(self: Arc<Self>, body: Arc<Body>) -> Result<String, Unanswered> {
        let started = Instant::now();
        let mut decision = self.take_turn(&body, Fresh::new()).await?;
        if let Some(watches) = self.watches.get() {
            let fresh = self.reads.ask(watches, std::mem::take(&mut decision.questions)).await;
            if !fresh.is_empty() {
                decision = self.take_turn(&body, fresh).await?;
            }
        }
        self.metrics
            .count(decision.record.as_ref().map_or("passed", |record| record.outcome), started.elapsed());
        if let Some(Record { outcome, subject, is_dry_run, codes: [codes, accepted] }) = decision.record {
            let [kind, namespace, name, user] = subject;
            info!(kind, namespace, name, user, dry_run = is_dry_run, codes, accepted, "{outcome}");
        }
        Ok(decision.response)
    }

    async fn take_turn(self: &Arc<Self>, body: &Arc<Body>, fresh: Fresh) -> Result<Decision, Unanswered> {
        let turn = self.turns.clone().acquire_owned().await;
        let (reviewer, body) = (self.clone(), body.clone());
        let deciding = tokio::task::spawn_blocking(move || {
            // Held here, because a caller that hangs up does not stop the work.
            let _turn = turn;
            reviewer.decide(&Review::from_json(&body.bytes)?, &fresh)
        });
        deciding.await.map_err(|_| Unanswered::Fault)?
    }

    fn decide(&self, review: &Review, fresh: &Fresh) -> Result<Decision, Unanswered> {
        let respond = |verdict: &Verdict| verdict.response(&review.uid).to_string();
        let is_early = || self.watches.get().is_none() && !can_deny(review, &self.settings);
        if !needs_plan(review, &self.settings) || is_early() {
            return Ok(Decision { response: respond(&Verdict::default()), ..Decision::default() });
        }
        let view = ReviewView::new(self.watches.get().ok_or(Unanswered::NotReady)?, fresh);
        let verdict = decide(review, &view, &self.settings);
        let questions = self.questions(&verdict, &view);
        Ok(Decision { response: respond(&verdict), questions, record: Some(Record::of(review, &verdict)) })
    }

    fn questions(&self, verdict: &Verdict, view: &ReviewView) -> Vec<Question> {
        // A watch can be dead for a minute before that shows, and a leader can change in less.
        let guards_pods = verdict.deletes_pods && self.settings.policy.denies_a_hazard();
        let is_needed = |(question, staleness): &(Question, Option<Duration>)| {
            staleness.is_some() || (guards_pods && [Kind::Pod, Kind::InstanceSet].contains(&question.kind))
        };
        let mut questions: Vec<_> = view
            .answered_from_shelves()
            .into_iter()
            .filter(is_needed)
            .map(|(question, _)| question)
            .collect();
        // One apply can write a Cluster and send its request faster than a watch reports the first.
        let doubts: Vec<_> =
            verdict.doubts.iter().map(Question::from).filter(|doubt| !questions.contains(doubt)).collect();
        questions.extend(doubts);
        questions.truncate(READS_PER_SECOND);
        questions
    }
}

impl Record {
    fn of(review: &Review, verdict: &Verdict) -> Self {
        let outcome = match (verdict.is_allowed(), verdict.diagnostics.is_empty()) {
            (false, _) => "denied",
            (true, false) => "warned",
            (true, true) => "allowed",
        };
        let kind = review.subject()["kind"].as_str().unwrap_or_default();
        let subject = [kind, &review.namespace, review.name(), &review.user];
        let mut found: Vec<_> =
            verdict.diagnostics.iter().map(|diagnostic| diagnostic.code.as_str()).collect();
        let mut seen = std::collections::BTreeSet::new();
        found.retain(|code| seen.insert(*code));
        let accepted = verdict.accepted.iter().map(|code| code.as_str()).collect();
        Self {
            outcome,
            subject: subject.map(|text| text.chars().take(LONGEST_NAME).collect()),
            is_dry_run: review.is_dry_run,
            codes: [found, accepted].map(|codes| codes.join(",")),
        }
    }
}
