//! The details of one component in KubeBlocks 0.7: a goal says which pods are awaited, and each of
//! those has a standing.

use indexmap::IndexMap;
use jiff::Timestamp;

use crate::progress::{Detail, DetailStatus};

/// What a request wants of a component's pods.
pub(super) enum Goal<'a> {
    /// More of them. Those made since the start are the new ones.
    Grow,
    /// Fewer of the pods that it recorded. Those that are seen to go are the ones meant.
    Shrink { recorded: Vec<&'a str> },
    /// Each replaced, by the change of that name or by its rollback.
    Replace { change: &'static str, is_rollback: bool },
}

/// What is known of a pod that exists.
pub(super) struct PodFacts<'a> {
    /// It was made since the request started.
    pub is_new: bool,
    /// It was made since the request was cancelled.
    pub is_restored: bool,
    /// It needs no replacing: some changes need no new pod, and its component has settled.
    pub is_settled: bool,
    pub is_leaving: bool,
    pub is_available: bool,
    /// How it stands for as long as it is awaited and not available.
    pub meanwhile: Standing<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum Standing<'a> {
    NotBegun,
    UnderWay,
    Done,
    /// With the cause that the Cluster's status gives.
    Failed(&'a str),
    /// Nothing can be said, as when its component's trouble lies with another pod.
    Unknown,
}

impl<'a> PodFacts<'a> {
    fn starting(&self) -> Standing<'a> {
        if self.is_available { Standing::Done } else { self.meanwhile }
    }

    fn being_replaced(&self, is_rollback: bool) -> Standing<'a> {
        let is_replaced = if is_rollback { self.is_restored } else { self.is_new };
        if is_replaced || (self.is_settled && self.is_available && !is_rollback) {
            self.starting()
        } else if self.is_leaving {
            self.meanwhile
        } else if is_rollback {
            Standing::Unknown
        } else {
            Standing::NotBegun
        }
    }
}

/// The pods that exist, by the key of their detail.
pub(super) type Pods<'a> = IndexMap<String, PodFacts<'a>>;

/// A component's details, in stored order.
pub(super) struct Ledger<'a> {
    component: &'a str,
    now: Timestamp,
    pub details: IndexMap<String, Detail>,
}

impl<'a> Ledger<'a> {
    pub fn new(component: &'a str, stored: Vec<Detail>, now: Timestamp) -> Self {
        Self {
            component,
            now,
            details: stored.into_iter().map(|detail| (detail.object_key.clone(), detail)).collect(),
        }
    }

    /// Records the standing of each awaited pod, and counts those that are completed.
    pub fn follow(&mut self, goal: &Goal, pods: &Pods) -> usize {
        match *goal {
            Goal::Grow => {
                let new = pods.iter().filter(|(_, pod)| pod.is_new);
                new.filter(|(key, pod)| self.record(key, "creation", pod.starting())).count()
            }
            Goal::Shrink { ref recorded } => {
                self.notice_departures(recorded, pods);
                let awaited: Vec<String> = self.details.keys().cloned().collect();
                awaited.iter().filter(|key| self.follow_departure(key, pods.get(*key))).count()
            }
            Goal::Replace { change, is_rollback } => {
                let action =
                    if is_rollback { format!("rollback of the {change}") } else { change.to_owned() };
                // What had not begun needs no rolling back.
                self.details.retain(|_, detail| !is_rollback || detail.status != DetailStatus::Pending);
                pods.iter()
                    .filter(|(key, pod)| self.record(key, &action, pod.being_replaced(is_rollback)))
                    .count()
            }
        }
    }

    fn notice_departures(&mut self, recorded: &[&str], pods: &Pods) {
        for (key, _) in pods.iter().filter(|(_, pod)| pod.is_leaving) {
            self.record(key, "deletion", Standing::UnderWay);
        }
        // A pod can go between two passes without ever being seen to terminate.
        for key in recorded.iter().map(|name| Detail::pod_key(name)).filter(|key| !pods.contains_key(key)) {
            self.detail(&key);
        }
    }

    /// A pod that went may be back under its name, and is then followed until it has started.
    fn follow_departure(&mut self, key: &str, pod: Option<&PodFacts>) -> bool {
        self.detail(key).status.is_completed()
            || match pod {
                None => self.record(key, "deletion", Standing::Done),
                Some(pod) if pod.is_leaving && !pod.is_available => false,
                Some(pod) => self.record(key, "re-creation", pod.starting()),
            }
    }

    fn detail(&mut self, key: &str) -> &mut Detail {
        self.details.entry(key.to_owned()).or_insert_with(|| Detail::new(String::new(), key.to_owned()))
    }

    /// Says whether the standing completes the pod.
    fn record(&mut self, key: &str, action: &str, standing: Standing) -> bool {
        let (status, outcome) = match standing {
            Standing::NotBegun => (DetailStatus::Pending, "has not begun".to_owned()),
            Standing::UnderWay => (DetailStatus::Processing, "is under way".to_owned()),
            Standing::Done => (DetailStatus::Succeed, "is done".to_owned()),
            Standing::Failed(cause) => (DetailStatus::Failed, format!("failed: {cause}")),
            Standing::Unknown => return false,
        };
        let (message, now) =
            (format!("The {action} of {key} in component {} {outcome}", self.component), self.now);
        self.detail(key).update(status, message, now);
        status.is_completed()
    }
}
