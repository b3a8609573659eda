//! The cluster as one review sees it: the shelves, under whatever was just read.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use podplan::admission::{Reference, State, weight_of};
use podplan::api::Kind;
use podplan::plan::Feature;
use podplan::{Code, Diagnostic, Release};
use serde_json::Value;

use super::fresh::{Fresh, Question, Subject};
use super::watches::Watches;
use crate::store::Stored;

/// The keys and values of stored objects that one review may parse, which bounds its memory.
const MOST_WEIGHT: usize = 150_000;

pub struct ReviewView<'a> {
    watches: &'a Watches,
    fresh: &'a Fresh,
    /// Each question is answered once, so that a review sees one state.
    answers: RefCell<BTreeMap<Question, Vec<Arc<Value>>>>,
    weight: Cell<usize>,
    /// The kinds of which objects were left out for their weight.
    too_heavy: RefCell<BTreeSet<Kind>>,
}

impl From<&Reference> for Question {
    fn from(reference: &Reference) -> Self {
        let Reference { kind, namespace, name, .. } = reference.clone();
        Self { kind, namespace, subject: Subject::Named(name) }
    }
}

impl<'a> ReviewView<'a> {
    pub fn new(watches: &'a Watches, fresh: &'a Fresh) -> Self {
        Self {
            watches,
            fresh,
            answers: RefCell::default(),
            weight: Cell::new(0),
            too_heavy: RefCell::default(),
        }
    }

    /// The questions so far that a shelf has answered, with how long its watch has been failing.
    pub fn answered_from_shelves(&self) -> Vec<(Question, Option<Duration>)> {
        let answers = self.answers.borrow();
        let cached = answers.keys().filter(|question| !self.fresh.contains_key(question));
        let with_staleness = |question: &Question| {
            let watched =
                self.watches.of(question.kind).filter(|_| self.watches.covers(&question.namespace))?;
            watched.is_listed.then(|| (question.clone(), watched.staleness()))
        };
        cached.filter_map(with_staleness).collect()
    }

    fn answer(&self, question: Question) -> Vec<Arc<Value>> {
        let parse = |question: &Question| {
            let stored = self.stored(question);
            let weight = stored.iter().map(|stored| weight_of(stored.json.as_bytes())).sum::<usize>();
            if self.weight.get() + weight > MOST_WEIGHT {
                self.too_heavy.borrow_mut().insert(question.kind);
                return Vec::new();
            }
            self.weight.update(|before| before + weight);
            stored.iter().filter_map(Stored::value).map(Arc::new).collect()
        };
        self.answers.borrow_mut().entry(question).or_insert_with_key(parse).clone()
    }

    fn stored(&self, question: &Question) -> Vec<Stored> {
        if let Some(fresh) = self.fresh.get(question) {
            return fresh.clone();
        }
        let Some(watched) = self.watches.of(question.kind) else { return Vec::new() };
        let cluster = match &question.subject {
            Subject::Named(name) => {
                return watched.shelf.get(&question.namespace, name).cloned().into_iter().collect();
            }
            Subject::OfCluster(cluster) => cluster,
        };
        let mut found: Vec<_> = watched.shelf.of_cluster(&question.namespace, cluster).cloned().collect();
        for (Question { kind, namespace, subject }, fresh) in self.fresh {
            if let Subject::Named(name) = subject
                && (kind, namespace) == (&question.kind, &question.namespace)
            {
                found.retain(|cached| cached.name != *name);
                found.extend(fresh.iter().filter(|object| object.cluster == *cluster).cloned());
            }
        }
        found
    }
}

impl State for ReviewView<'_> {
    fn get(&self, reference: &Reference) -> Option<Arc<Value>> {
        self.answer(reference.into()).pop()
    }

    fn of_cluster(&self, kind: Kind, namespace: &str, cluster: &str) -> Vec<Arc<Value>> {
        self.answer(Question {
            kind,
            namespace: namespace.to_owned(),
            subject: Subject::OfCluster(cluster.to_owned()),
        })
    }

    fn is_complete(&self, kind: Kind, namespace: &str) -> bool {
        self.watches.covers(namespace)
            && self.watches.of(kind).is_some_and(|watched| watched.is_listed)
            && !self.too_heavy.borrow().contains(&kind)
    }

    fn installed(&self) -> Vec<Release> {
        self.watches.installed.borrow().releases.clone()
    }

    fn features(&self) -> Vec<Feature> {
        self.watches.installed.borrow().features.clone()
    }

    fn shortcomings(&self) -> Vec<Diagnostic> {
        let warning = |message: String| {
            Diagnostic::new(Code::UNCHECKED, message, "`podplan plan --live` reads the cluster as it is now.")
        };
        let stale = self.answered_from_shelves().into_iter();
        let stale: BTreeMap<_, _> = stale.filter_map(|(question, age)| Some((question.kind, age?))).collect();
        let stale = stale.into_iter().map(|(kind, age)| {
            let (kind, seconds) = (kind.as_str(), age.as_secs());
            format!("the webhook's watch of {kind}s has been failing for {seconds} s, so this may rest on stale objects")
        });
        let too_heavy = self.too_heavy.borrow();
        let left_out = too_heavy.iter().map(|kind| {
            format!("the {}s are too many for the webhook, so this is checked without them", kind.as_str())
        });
        stale.chain(left_out).map(warning).collect()
    }
}
