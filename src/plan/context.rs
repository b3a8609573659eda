//! What the planning of one change works with.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};

use indexmap::{IndexMap, IndexSet};

use super::Options;
use super::present::Present;
use crate::api::{Cluster, Component, Kind, Objects, Shard};
use crate::diagnostic::wording::{joined, quoted};
use crate::diagnostic::{Code, Diagnostic};
use crate::instances::Assignment;
use crate::validate::Lookup;

/// The most pods that one answer lists.
pub const MAX_LISTED_PODS: i64 = 1_000_000;
/// Each change that removes pods reads all that is known of their workload, so a long chain needs a bound.
const MAX_OBSERVATIONS: usize = 1_000_000;
/// Roughly the bytes that one answer may take, which also bounds the time to make it.
const MAX_COST: i64 = 512 << 20;

/// A refusal: its errors, the deciding one first.
pub(super) type Refusal = Vec<Diagnostic>;

/// What a whole report has used of its limits.
#[derive(Default)]
pub(super) struct Budget {
    pods: Cell<i64>,
    cost: Cell<i64>,
    observations: Cell<usize>,
    most_cost: Option<i64>,
}

impl Budget {
    /// What each name in an answer costs beyond its own length.
    pub const NAME_COST: i64 = 128;

    pub fn within(most_cost: Option<i64>) -> Self {
        Self { most_cost, ..Self::default() }
    }

    pub fn spend_pods(&self, count: i64) -> Result<(), Refusal> {
        let total = self.pods.get().saturating_add(count);
        if total > MAX_LISTED_PODS {
            return Err(too_large(format!(
                "the answer would list {total} pods, past the limit of {MAX_LISTED_PODS}"
            )));
        }
        self.pods.set(total);
        Ok(())
    }

    /// Counts pods whose role or readiness was read. The next `spend` refuses if they are too many.
    pub fn observe(&self, count: usize) {
        self.observations.set(self.observations.get().saturating_add(count));
    }

    pub fn spend(&self, count: i64, each: i64) -> Result<(), Refusal> {
        if self.observations.get() > MAX_OBSERVATIONS {
            return Err(too_large(format!(
                "the changes would read the state of a pod more than {MAX_OBSERVATIONS} times"
            )));
        }
        self.cost.set(self.cost.get().saturating_add(count.saturating_mul(each)));
        let most = self.most_cost.unwrap_or(MAX_COST);
        if self.cost.get() > most {
            return Err(too_large(format!(
                "the answer's pods, claims and offline names would pass the limit of {} MiB",
                most >> 20
            )));
        }
        Ok(())
    }

    /// Pays for naming a component's pods and repeating its lists in the answer.
    pub fn spend_on(&self, component: &Component) -> Result<(), Refusal> {
        let shape = &component.spec.shape;
        self.spend(shape.offline.iter().map(|name| name.len() as i64).sum(), 1)?;
        let ranges: usize = shape.templates.iter().map(|template| template.ordinals.ranges.len() + 1).sum();
        let of_sharding = component
            .sharding
            .as_ref()
            .map_or(0, |sharding| sharding.templates.len() * (ranges + 1) + sharding.offline.len());
        self.spend(
            (shape.offline.len() + ranges + component.spec.ordinals.ranges.len() + of_sharding) as i64,
            Self::NAME_COST,
        )
    }
}

fn too_large(message: String) -> Refusal {
    vec![Diagnostic::new(Code::PLAN_TOO_LARGE, message, "Check the counts, or plan fewer changes at a time.")]
}

/// What earlier changes did that the supplied objects do not show.
#[derive(Clone, Default)]
pub(super) struct Memory {
    /// Flat ordinals, by workload.
    pub assignments: IndexMap<String, Assignment>,
    /// The shards that are left, by sharding.
    pub shards: IndexMap<String, Vec<Shard>>,
    /// The shardings that gained shards, whose random names `shards` lacks.
    pub grown: IndexSet<String>,
    /// Pods that were created or deleted, so that what was observed of them no longer holds.
    pub touched_pods: IndexSet<String>,
    /// Whether a claim whose pod went is still there.
    pub claims: IndexMap<String, bool>,
    /// The claims that outlived their pods, by workload.
    pub retained: IndexMap<String, Vec<super::Volume>>,
    /// Requests that were aborted or rolled back.
    pub ended_requests: IndexSet<String>,
}

pub(super) struct Context<'a> {
    pub objects: &'a Objects,
    pub options: &'a Options,
    pub cluster: &'a Cluster,
    pub namespace: Option<&'a str>,
    pub memory: &'a Memory,
    pub budget: &'a Budget,
    pub neighbours: Option<&'a Present<'a>>,
    unchecked: RefCell<Vec<String>>,
}

impl<'a> Context<'a> {
    pub fn new(
        objects: &'a Objects,
        options: &'a Options,
        cluster: &'a Cluster,
        memory: &'a Memory,
        budget: &'a Budget,
    ) -> Self {
        let namespace = cluster.meta.namespace.as_deref();
        Self {
            objects,
            options,
            cluster,
            namespace,
            memory,
            budget,
            neighbours: None,
            unchecked: RefCell::default(),
        }
    }

    /// Whether an object of this kind that the input lacks does not exist.
    pub fn knows_all(&self, kind: Kind) -> bool {
        self.options.complete.contains(&kind)
    }

    pub fn shards(&self, component: &Component) -> Cow<'a, [Shard]> {
        match self.memory.shards.get(&component.name) {
            _ if component.sharding.is_none() => Cow::Borrowed(&[]),
            Some(shards) => Cow::Borrowed(shards),
            None => Cow::Owned(self.objects.shards(&self.cluster.meta.name, &component.name, self.namespace)),
        }
    }

    /// The flat ordinals that a workload holds, if they are known.
    pub fn assignment(&self, workload: &str) -> Option<Assignment> {
        let stored = || self.objects.instance_set(workload, self.namespace).map(Assignment::from);
        self.memory
            .assignments
            .get(workload)
            .cloned()
            .or_else(stored)
            .filter(|assigned| !assigned.0.is_empty())
    }

    /// Records that `checks` lacked `object`, which is of `kind`.
    pub fn lacks(&self, kind: Kind, object: &str, checks: &str) {
        if !self.knows_all(kind) {
            self.assume([checks, " (needs ", object, ")"].concat());
        }
    }

    /// Records a check that could not be made.
    pub fn assume(&self, unchecked: String) {
        let mut all = self.unchecked.borrow_mut();
        if all.len() < 100 && !all.contains(&unchecked) {
            all.push(unchecked);
        }
    }

    /// Records how sure a definition is, or refuses over one that is known not to exist.
    pub fn rely_on(&self, lookup: Lookup, kind: Kind, component: &Component) -> Option<Diagnostic> {
        let checks =
            if kind == Kind::ShardingDefinition { "shard limits of " } else { "limits and roles of " };
        let checks = || [checks, &quoted(&component.name)].concat();
        match lookup {
            Lookup::Exact(_) => {}
            Lookup::Unnamed if kind == Kind::ShardingDefinition => {}
            Lookup::Unnamed => self.lacks(kind, "its ComponentDefinition", &checks()),
            Lookup::Matched(found) => {
                self.assume(format!("{} (taking {} {})", checks(), kind.as_str(), quoted(&found.name)))
            }
            Lookup::Missing(name) if self.knows_all(kind) => {
                let message = format!(
                    "{} {}, which {} names, does not exist",
                    kind.as_str(),
                    quoted(name),
                    component.title()
                );
                return Some(Diagnostic::new(
                    Code::DEFINITION_NOT_FOUND,
                    message,
                    "Install the addon that provides it, or correct the name in the Cluster.",
                ));
            }
            Lookup::Missing(name) => {
                self.lacks(kind, &[kind.as_str(), " ", &quoted(name)].concat(), &checks())
            }
        }
        None
    }

    /// Runs something that looks at components which the change does not touch.
    pub fn without_notes<T>(&self, look: impl FnOnce() -> T) -> T {
        let unchecked = self.unchecked.take();
        let seen = look();
        self.unchecked.replace(unchecked);
        seen
    }

    /// One note for all that was not checked.
    pub fn take_unchecked(&self) -> Option<Diagnostic> {
        let unchecked = Some(self.unchecked.take()).filter(|unchecked| !unchecked.is_empty())?;
        let total = unchecked.len();
        let message = ["not checked: ", &joined(unchecked, total)].concat();
        Some(Diagnostic::new(
            Code::UNCHECKED,
            message,
            "Add those objects to the input. The command reads them itself with `--live`.",
        ))
    }
}
