//! What is legal but dangerous about one component's change.

mod clashes;
mod members;
mod names;
mod outcome;

use indexmap::IndexMap;

use super::ComponentPlan;
use super::context::Context;
use super::derive::Names;
use super::observe::Facts;
use super::workloads::{Transition, Workload};
use crate::api::{Direction, Entry};
use crate::diagnostic::{Code, Diagnostic};

/// What asked for a component's change, which decides what can go wrong and where to point.
#[derive(Clone, Copy)]
pub(super) enum Cause<'a> {
    Request { entry: &'a Entry, names: &'a Names },
    Edit,
    Rollback,
}

/// Pods, or whatever a hazard counts, gathered over a component's workloads.
#[derive(Default)]
struct Found {
    first: Vec<String>,
    total: usize,
}

impl Found {
    fn push(&mut self, name: &str) {
        self.total += 1;
        self.first.extend((self.first.len() < Diagnostic::LISTED_PODS).then(|| name.to_owned()));
    }

    fn add(&mut self, pods: &crate::instances::Layout) {
        self.total = self.total.saturating_add(usize::try_from(pods.len()).unwrap_or(usize::MAX));
        self.first.extend(pods.first_names(Diagnostic::LISTED_PODS - self.first.len()));
    }

    fn if_any(&self) -> Option<&Self> {
        Some(self).filter(|found| found.total > 0)
    }

    fn list(&self) -> String {
        use crate::diagnostic::wording::{joined, quoted};
        joined(self.first.iter().map(|name| quoted(name)), self.total)
    }
}

/// Looks at each workload of a component, then words each hazard once.
pub(super) struct Hazards<'h> {
    subject: Subject<'h>,
    members: members::Findings,
    names: names::Findings,
    clashes: clashes::Findings,
    outcome: outcome::Findings,
}

struct Subject<'h> {
    context: &'h Context<'h>,
    transition: Transition<'h>,
    all: &'h Touched<'h>,
    cause: Cause<'h>,
}

/// The components that one change touches.
pub(super) struct Touched<'h> {
    transitions: &'h [Transition<'h>],
    /// By name. A lone component needs no index, as it never looks for itself.
    positions: IndexMap<&'h str, usize>,
}

impl<'h> Touched<'h> {
    pub fn new(transitions: &'h [Transition<'h>]) -> Self {
        let mut positions = IndexMap::new();
        for (position, transition) in transitions.iter().enumerate().filter(|_| transitions.len() > 1) {
            positions.entry(transition.latest.name.as_str()).or_insert(position);
        }
        Self { transitions, positions }
    }

    fn other(&self, name: &str) -> Option<&Transition<'h>> {
        self.positions.get(name).map(|position| &self.transitions[*position])
    }
}

impl<'h> Hazards<'h> {
    pub fn new(
        context: &'h Context<'h>,
        transition: Transition<'h>,
        all: &'h Touched<'h>,
        cause: Cause<'h>,
    ) -> Self {
        Self {
            subject: Subject { context, transition, all, cause },
            members: members::Findings::default(),
            names: names::Findings::default(),
            clashes: clashes::Findings::default(),
            outcome: outcome::Findings::default(),
        }
    }

    pub fn inspect(&mut self, workload: &Workload, facts: &Facts) {
        self.members.inspect(&self.subject, workload, facts);
        self.names.inspect(&self.subject, workload);
        self.clashes.inspect(&self.subject, workload);
        self.outcome.inspect(workload);
    }

    /// Adds the hazards, gravest first. Their paths are set, their document is not.
    pub fn report(self, plan: &ComponentPlan, found: &mut Vec<Diagnostic>) {
        self.members.report(&self.subject, found);
        self.names.report(&self.subject, plan, found);
        self.outcome.report(&self.subject, plan, found);
        self.clashes.report(&self.subject, found);
    }
}

impl Subject<'_> {
    fn title(&self) -> String {
        self.transition.latest.title()
    }

    /// The field that makes pods go, or come.
    fn path(&self, direction: Direction) -> String {
        match (self.cause, self.transition.before, self.transition.after) {
            (Cause::Request { entry, .. }, ..) if entry.shards.is_some() => entry.path(".shards"),
            (Cause::Request { entry, .. }, ..) if entry.side(direction).is_some() => {
                entry.side_path(direction)
            }
            (Cause::Request { entry, .. }, ..) if entry.scale_in.is_some() => entry.side_path(Direction::In),
            (Cause::Request { entry, .. }, ..) => entry.side_path(Direction::Out),
            (Cause::Rollback, ..) => "spec.cancel".to_owned(),
            (Cause::Edit, Some(before), Some(after)) => {
                let (had, has) = (&before.spec.shape, &after.spec.shape);
                if before.shards() != after.shards() {
                    format!("{}.shards", after.path)
                } else if had.replicas != has.replicas {
                    after.spec_path("replicas")
                } else if had.offline != has.offline {
                    after.spec_path("offlineInstances")
                } else if had.templates != has.templates {
                    after.spec_path("instances")
                } else {
                    after.path.clone()
                }
            }
            (Cause::Edit, _, Some(after)) => after.path.clone(),
            (Cause::Edit, _, None) => "spec".to_owned(),
        }
    }

    fn hazard(
        &self,
        code: Code,
        direction: Direction,
        message: String,
        help: &str,
        pods: &[String],
    ) -> Diagnostic {
        Diagnostic::new(code, message, help).at(None, self.path(direction)).with_pods(pods)
    }
}
