//! Asks the state machine what to do about a request, and does it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{anyhow, bail};
use podplan::api::Phase;
use podplan::reconcile::{self, Action, Change, Key, Mode, Observed, Resource, Step, Verdict, Write};
use serde_json::Value;
use tracing::{Instrument, debug, info, info_span, warn};

use super::api::{Call, Failure, kind_of};
use super::cache::{WATCHED, Work};
use super::events::Notice;
use super::view::{Fetched, PassView};
use super::{Controller, now};
use crate::kubernetes::{MAX_DEPTH, Object};

/// After this many steps in a row a request gives up its turn and backs off, so that neither a
/// contested object nor a fault can cause a storm of writes.
const MAX_STEPS: usize = 24;

/// How an action ended.
enum Outcome {
    /// A confirmation or a probe held, and nothing changed.
    Held,
    Written,
    /// The view was out of date and has been corrected.
    Stale,
    /// The API server will never take this scaling.
    Invalid(String),
}

/// One request's turn.
struct Turn<'a> {
    controller: &'a Controller,
    work: &'a Work,
    request: Key,
    fetched: Fetched,
    /// When the last step wanted to be asked again.
    wake: Option<jiff::Timestamp>,
}

impl Controller {
    /// Works through the queue until it is closed.
    pub(super) async fn work(&self) {
        while let Some((lane, mut woken)) = self.queue.take().await {
            self.metrics.set_waiting(self.queue.waiting());
            if woken.len() > 1 {
                woken.sort_by_cached_key(|work| self.arrival(work));
            }
            for work in &woken {
                let Work { namespace, cluster, request } = work;
                self.attend(work).instrument(info_span!("request", namespace, cluster, request)).await;
            }
            self.queue.release(lane);
            tokio::task::yield_now().await;
        }
    }

    /// Orders requests as they were created; the version breaks ties within a second.
    fn arrival(&self, work: &Work) -> (Option<String>, Option<u64>) {
        let (cache, key) = (self.cache.borrow(), Key::request(&work.namespace, &work.request));
        let created = cache.get(&key).map(|request| request["metadata"]["creationTimestamp"].to_string());
        (created, cache.version(&key))
    }

    async fn attend(&self, work: &Work) {
        let request = Key::request(&work.namespace, &work.request);
        let mut turn = Turn { controller: self, work, request, fetched: Fetched::new(), wake: None };
        let started = Instant::now();
        let result =
            if self.settings.mode == Mode::Observe { turn.observe() } else { turn.reconcile().await };
        self.metrics.count_reconcile(result.is_ok(), started.elapsed());
        let until_wake =
            turn.wake.map(|wake| Duration::try_from(wake.duration_since(now())).unwrap_or_default());
        match result {
            Ok(()) => self.queue.settle(work, until_wake),
            Err(error) => {
                let delay = self.queue.retry(work, until_wake);
                warn!(%error, retry_in_seconds = delay.as_secs_f64(), "cannot go on with the request; retrying");
            }
        }
    }
}

impl Turn<'_> {
    /// Runs part of the state machine. Should that ever panic, only this request suffers.
    fn decide<T>(&self, decision: impl FnOnce(&dyn Observed) -> T) -> anyhow::Result<T> {
        self.controller.queue.seen(self.work);
        let cache = self.controller.cache.borrow();
        catch_unwind(AssertUnwindSafe(|| decision(&PassView::new(&cache, &self.fetched))))
            .map_err(|_| anyhow!("podplan has a fault that this request shows; please report it"))
    }

    fn observe(&self) -> anyhow::Result<()> {
        let Controller { observer, settings, metrics, .. } = self.controller;
        for finding in self.decide(|view| observer.borrow_mut().look(view, &self.request, settings))? {
            let verdict = finding.verdict.as_str();
            metrics.count_observation(verdict);
            if finding.verdict == Verdict::Differed {
                warn!(verdict, "{}", finding.message);
            } else {
                info!(verdict, "{}", finding.message);
            }
        }
        Ok(())
    }

    async fn reconcile(&mut self) -> anyhow::Result<()> {
        let Controller { settings, queue, events, .. } = self.controller;
        let mut rejection: Option<String> = None;
        for _ in 0..MAX_STEPS {
            if queue.is_closed() {
                return Ok(());
            }
            let Step { actions, wake, problem, .. } = self.decide(|view| match rejection.take() {
                Some(message) => reconcile::reject(view, &self.request, now(), settings, &message),
                None => reconcile::step(view, &self.request, now(), settings),
            })?;
            self.wake = wake;
            let mut changed = false;
            for action in actions {
                let outcome = self.act(action).await?;
                changed |= !matches!(outcome, Outcome::Held);
                match outcome {
                    Outcome::Held | Outcome::Written => continue,
                    Outcome::Stale => {}
                    Outcome::Invalid(message) => rejection = Some(message),
                }
                break;
            }
            if let Some(problem) = problem {
                let error = anyhow!("{}", problem.message);
                events.record(problem.into()).await;
                return Err(error);
            }
            if !changed {
                return Ok(());
            }
        }
        bail!("still not settled after {MAX_STEPS} steps; something else may be changing the same objects")
    }

    async fn act(&mut self, action: Action) -> anyhow::Result<Outcome> {
        match action {
            Action::Confirm { key, version } => {
                let found = self.refresh(&key).await?;
                Ok(if found == version { Outcome::Held } else { Outcome::Stale })
            }
            Action::ProbeFence { key, patch } => self.probe_fence(&key, &patch).await,
            Action::Write(write) => match self.write(&write).await {
                Err(error) => {
                    self.warn(write.failure_reason(), error.to_string()).await;
                    Err(error)
                }
                outcome => outcome,
            },
        }
    }

    async fn write(&mut self, write: &Write) -> anyhow::Result<Outcome> {
        let Write { key, change, .. } = write;
        let (call, body) = match change {
            Change::Patch(body) => (Call::Patch(body), body),
            Change::PatchStatus(body) => (Call::PatchStatus(body), body),
            Change::Replace(body) => (Call::Replace(body), body),
            Change::Create(body) => (Call::Create(body), body),
            Change::Delete { uid, version } => (Call::Delete { uid, version }, &Value::Null),
        };
        let known = self.controller.cache.borrow().version(key);
        let new_phase = self.new_phase(key, body);
        let reply = match self.call(key, call).await {
            Ok(reply) => reply,
            Err(failure) if failure.is_stale() => return self.refresh(key).await.map(|_| Outcome::Stale),
            Err(failure) if write.scales && matches!(failure.code(), Some(400 | 422)) => {
                return Ok(Outcome::Invalid(failure.server_message().to_owned()));
            }
            Err(failure) => return Err(failure.explain()),
        };
        debug!(verb = call.verb(), object = %key, "wrote");
        // A deletion that nothing holds back is answered with a nameless Status.
        let gone = reply.name().is_empty() || reply.is_released();
        if !gone && body["metadata"]["resourceVersion"] == reply.version() {
            bail!("the API server took a write to {key} but stored none of it; its CRD may lack a field");
        }
        if let Some(phase) = new_phase {
            info!(name = key.name, phase = phase.as_str(), "phase changed");
            if phase.is_terminal() {
                self.controller.metrics.count_finished(phase.as_str());
            }
        }
        self.remember(key, (!gone).then_some(reply), known);
        for event in &write.events {
            self.controller.events.record(event.clone().into()).await;
        }
        Ok(Outcome::Written)
    }

    /// The phase that a write moves a request to. Asked before the write, whose watch event can come
    /// ahead of its reply.
    fn new_phase(&self, key: &Key, patch: &Value) -> Option<Phase> {
        let phase = Phase::of(patch).filter(|_| key.resource == Resource::OpsRequest)?;
        (Phase::of(&self.controller.cache.borrow().get(key)?) != Some(phase)).then_some(phase)
    }

    /// Holds only if the fence's own policy denies the label that KubeBlocks would add.
    async fn probe_fence(&mut self, request: &Key, patch: &Value) -> anyhow::Result<Outcome> {
        let policy = &self.controller.fence_policy;
        let denial = format!("ValidatingAdmissionPolicy '{policy}'");
        let found = match self.call(request, Call::DryRunPatch(patch)).await {
            Err(failure) if failure.server_message().contains(&denial) => return Ok(Outcome::Held),
            Err(failure) if failure.is_stale() => return self.refresh(request).await.map(|_| Outcome::Stale),
            Err(failure) => failure.explain().to_string(),
            Ok(_) => "the API server would let KubeBlocks label it".to_owned(),
        };
        self.controller.metrics.count_missing_fence();
        bail!("not taking the request, because the fence ({denial}) is not in force: {found}")
    }

    /// Reads an object into the view, and returns its version.
    async fn refresh(&mut self, key: &Key) -> anyhow::Result<Option<String>> {
        let known = self.controller.cache.borrow().version(key);
        let found = self.controller.api.find(kind_of(key.resource), &key.namespace, &key.name).await;
        let found = found.map_err(|failure| failure.explain())?;
        if found.as_ref().is_some_and(|object| object.value.is_none()) {
            bail!("{key} nests deeper than {MAX_DEPTH} levels");
        }
        let version = found.as_ref().map(|object| object.version().to_owned());
        self.remember(key, found, known);
        Ok(version)
    }

    fn remember(&mut self, key: &Key, found: Option<Object>, known: Option<u64>) {
        if WATCHED.contains(&key.resource) {
            let mut cache = self.controller.cache.borrow_mut();
            self.controller.queue.wake(match found {
                Some(object) => cache.replied(key.resource, object),
                None => cache.gone(key, known),
            });
        } else if let Some(value) = found.and_then(|object| object.value) {
            self.fetched.insert(key.clone(), Arc::new(value));
        } else {
            self.fetched.remove(key);
        }
    }

    async fn call(&self, key: &Key, call: Call<'_>) -> Result<Object, Failure> {
        self.controller.api.call(kind_of(key.resource), &key.namespace, &key.name, call).await
    }

    async fn warn(&self, reason: &'static str, message: String) {
        let request = self.controller.cache.borrow().get(&self.request).unwrap_or_default();
        if let Some(uid) = request["metadata"]["uid"].as_str() {
            let notice =
                Notice { request: self.request.clone(), uid: uid.to_owned(), warning: true, reason, message };
            self.controller.events.record(notice).await;
        }
    }
}
