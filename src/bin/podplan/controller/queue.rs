//! Which requests to look at, and when.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Duration;

use tokio::sync::Notify;
use tokio::time::{Instant, timeout_at};

use super::cache::Work;

const FIRST_RETRY: Duration = Duration::from_millis(100);
const SLOWEST_RETRY: Duration = Duration::from_secs(30);

/// The delay after this many failures in a row.
fn back_off(failures: u32) -> Duration {
    FIRST_RETRY.saturating_mul(2u32.saturating_pow(failures.saturating_sub(1))).min(SLOWEST_RETRY)
}

/// A namespace and a Cluster. Its requests share a queue annotation, so they take turns instead of
/// running into each other's writes.
pub type Lane = (String, String);

fn lane_of(work: &Work) -> Lane {
    (work.namespace.clone(), work.cluster.clone())
}

#[derive(Default)]
struct State {
    /// The woken requests of every lane that is waiting or being worked on.
    woken: BTreeMap<Lane, BTreeSet<String>>,
    /// Lanes that wait for a worker, oldest first.
    waiting: VecDeque<Lane>,
    timers: BTreeSet<(Instant, Work)>,
    timer_of: BTreeMap<Work, Instant>,
    failures: BTreeMap<Work, u32>,
    closed: bool,
}

#[derive(Default)]
pub struct Queue {
    state: RefCell<State>,
    lane_waiting: Notify,
    timer_set: Notify,
}

impl Queue {
    pub fn wake(&self, woken: impl IntoIterator<Item = Work>) {
        let State { woken: lanes, waiting, .. } = &mut *self.state.borrow_mut();
        for Work { namespace, cluster, request } in woken {
            let requests = lanes.entry((namespace, cluster)).or_insert_with_key(|lane| {
                waiting.push_back(lane.clone());
                self.lane_waiting.notify_one();
                BTreeSet::new()
            });
            requests.insert(request);
        }
    }

    /// Waits for a lane, which no other worker gets until `release`. `None` once the queue is closed.
    pub async fn take(&self) -> Option<(Lane, Vec<Work>)> {
        let lane = loop {
            if self.is_closed() {
                return None;
            }
            if let Some(lane) = self.state.borrow_mut().waiting.pop_front() {
                break lane;
            }
            self.lane_waiting.notified().await;
        };
        let work = |request: &String| Work {
            namespace: lane.0.clone(),
            cluster: lane.1.clone(),
            request: request.clone(),
        };
        let woken = self.state.borrow().woken.get(&lane).into_iter().flatten().map(work).collect();
        Some((lane, woken))
    }

    /// Notes that a pass over this request is about to see every change so far.
    pub fn seen(&self, work: &Work) {
        if let Some(requests) = self.state.borrow_mut().woken.get_mut(&lane_of(work)) {
            requests.remove(&work.request);
        }
    }

    pub fn release(&self, lane: Lane) {
        let mut state = self.state.borrow_mut();
        if state.woken.get(&lane).is_some_and(|requests| !requests.is_empty()) {
            state.waiting.push_back(lane);
            self.lane_waiting.notify_one();
        } else {
            state.woken.remove(&lane);
        }
    }

    /// A request needs nothing until something changes, or until `delay` has passed.
    pub fn settle(&self, work: &Work, delay: Option<Duration>) {
        self.state.borrow_mut().failures.remove(work);
        self.set_timer(work, delay);
    }

    /// Tries a request again later, and no later than `deadline` from now. Returns the delay.
    pub fn retry(&self, work: &Work, deadline: Option<Duration>) -> Duration {
        let failures = {
            let mut state = self.state.borrow_mut();
            let failures = state.failures.entry(work.clone()).or_default();
            *failures = failures.saturating_add(1);
            *failures
        };
        let delay = back_off(failures).min(deadline.filter(|left| !left.is_zero()).unwrap_or(SLOWEST_RETRY));
        self.set_timer(work, Some(delay));
        delay
    }

    /// Wakes requests as their timers fall due. Never returns.
    pub async fn run_timers(&self) {
        loop {
            let first = self.state.borrow().timers.first().cloned();
            match first {
                Some((due, work)) if due <= Instant::now() => {
                    self.set_timer(&work, None);
                    self.wake([work]);
                }
                Some((due, _)) => drop(timeout_at(due, self.timer_set.notified()).await),
                None => self.timer_set.notified().await,
            }
        }
    }

    pub fn waiting(&self) -> usize {
        self.state.borrow().waiting.len()
    }

    pub fn close(&self) {
        self.state.borrow_mut().closed = true;
        self.lane_waiting.notify_waiters();
    }

    pub fn is_closed(&self) -> bool {
        self.state.borrow().closed
    }

    fn set_timer(&self, work: &Work, delay: Option<Duration>) {
        let mut state = self.state.borrow_mut();
        if let Some(due) = state.timer_of.remove(work) {
            state.timers.remove(&(due, work.clone()));
        }
        if let Some(due) = delay.and_then(|delay| Instant::now().checked_add(delay)) {
            state.timer_of.insert(work.clone(), due);
            state.timers.insert((due, work.clone()));
            self.timer_set.notify_one();
        }
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;

    use super::*;

    fn work(cluster: &str, request: &str) -> Work {
        Work { namespace: "shop".into(), cluster: cluster.into(), request: request.into() }
    }

    #[test]
    fn one_worker_has_a_cluster_at_a_time_and_no_wake_is_lost() {
        let queue = Queue::default();
        queue.wake([work("db", "a"), work("db", "a")]);
        let (lane, woken) = queue.take().now_or_never().flatten().unwrap();
        assert_eq!(woken, [work("db", "a")]);
        queue.seen(&work("db", "a"));
        queue.wake([work("db", "b")]);
        assert!(queue.take().now_or_never().is_none());
        queue.release(lane);
        assert_eq!(queue.take().now_or_never().flatten().unwrap().1, [work("db", "b")]);
    }

    #[test]
    fn retries_slow_down_to_a_limit_but_keep_a_deadline() {
        assert_eq!(
            [1, 2, 3, 100, u32::MAX].map(|n| back_off(n).as_millis()),
            [100, 200, 400, 30_000, 30_000]
        );
        let (queue, soon) = (Queue::default(), Duration::from_millis(20));
        assert_eq!(queue.retry(&work("db", "a"), Some(soon)), soon);
        assert_eq!(queue.retry(&work("db", "a"), Some(Duration::ZERO)), back_off(2));
    }
}
