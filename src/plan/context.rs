//! What the planning of one change works with.

use std::borrow::Cow;
use std::cell::RefCell;

use serde_json::Value;

use super::budget::Budget;
use super::doubts::Doubts;
use super::standing::{Memory, Present, Standing};
use super::{Feature, Options, PlannedRelease, ReleaseSource};
use crate::api::{Cluster, Component, Definition, Kind, Objects, Shard};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic};
use crate::input::Input;
use crate::instances::Assignment;
use crate::release::Rules;
use crate::validate::{Lookup, definition_of};

/// A refusal: its errors, the deciding one first.
pub(super) type Refusal = Vec<Diagnostic>;

/// What is the same for every change of an input.
#[derive(Clone, Copy)]
pub(super) struct World<'a> {
    pub objects: &'a Objects,
    pub options: &'a Options,
    pub budget: &'a Budget,
    pub neighbours: Option<&'a Present<'a>>,
    pub input: Option<&'a Input>,
}

pub(super) struct Context<'a> {
    pub objects: &'a Objects,
    pub options: &'a Options,
    pub budget: &'a Budget,
    pub neighbours: Option<&'a Present<'a>>,
    pub input: Option<&'a Input>,
    pub cluster: &'a Cluster,
    /// The Cluster's object. It lacks earlier scales until `Standing::write_out` has run.
    pub object: &'a Value,
    pub release: PlannedRelease,
    pub namespace: Option<&'a str>,
    pub memory: &'a Memory,
    doubts: RefCell<Doubts>,
}

impl<'a> World<'a> {
    pub fn of(input: &'a Input, options: &'a Options, budget: &'a Budget, present: &'a Present<'a>) -> Self {
        Self { objects: input.objects(), options, budget, neighbours: Some(present), input: Some(input) }
    }

    /// The context of a change to that Cluster. `namespace` is the change's own.
    pub fn on(self, standing: &'a Standing, namespace: Option<&'a str>) -> Context<'a> {
        Context {
            objects: self.objects,
            options: self.options,
            budget: self.budget,
            neighbours: self.neighbours,
            input: self.input,
            cluster: &standing.cluster,
            object: &standing.object,
            release: standing.release,
            namespace: standing.first.meta.namespace.as_deref().or(namespace),
            memory: &standing.memory,
            doubts: RefCell::default(),
        }
    }
}

impl<'a> Context<'a> {
    pub fn rules(&self) -> &'static Rules {
        self.release.name.rules()
    }

    /// The same, for another release and with doubts of its own.
    pub fn on_release(&self, release: PlannedRelease) -> Self {
        Self { release, doubts: RefCell::default(), ..*self }
    }

    /// The same, going on with the doubts of another context.
    pub fn with_doubts(self, doubts: Doubts) -> Self {
        Self { doubts: doubts.into(), ..self }
    }

    /// Whether the release is known, so that its own faults may refuse a change.
    pub fn is_release_certain(&self) -> bool {
        self.release.source != ReleaseSource::Assumed
    }

    /// `KubeBlocks 1.0.2`, for messages.
    pub fn release_title(&self) -> String {
        format!("KubeBlocks {}", self.release.name)
    }

    /// A fault that this release stalls on, and others may not: a refusal if the release is certain.
    pub fn stall_of_release(&self, fault: Diagnostic) -> Diagnostic {
        if self.is_release_certain() {
            return fault;
        }
        let message = format!("{}; {} would hang on that", fault.message, self.release_title());
        Diagnostic::new(Code::MAY_NEVER_FINISH, message, fault.help)
            .at(fault.document, fault.path)
            .with_pods(&fault.pods)
    }

    /// Whether an object of this kind that the input lacks does not exist.
    pub fn knows_all(&self, kind: Kind) -> bool {
        // A request may name the Backup of another Cluster, for which no snapshot looks.
        self.options.complete.contains(&kind) || (kind != Kind::Backup && self.cluster.absent.contains(&kind))
    }

    /// The same, for the Cluster's own Backups.
    pub fn knows_own_backups(&self) -> bool {
        self.knows_all(Kind::Backup) || self.cluster.absent.contains(&Kind::Backup)
    }

    pub fn has_feature(&self, feature: Feature) -> bool {
        self.options.features.contains(&feature) || self.cluster.features.contains(&feature)
    }

    /// Whether a claim of that workload that the input lacks can be taken not to exist.
    pub fn knows_claims_of(&self, workload: &str) -> bool {
        self.knows_all(Kind::PersistentVolumeClaim) || self.objects.has_claims_of(workload, self.namespace)
    }

    pub fn definition<'c>(&self, component: &'c Component) -> Option<&'c Definition>
    where
        'a: 'c,
    {
        definition_of(self.objects, component).found()
    }

    /// Whether all of a component's pods vote; `None` if the user has named no voters at all.
    pub fn is_named_as_voter(&self, component: &str) -> Option<bool> {
        let named = || self.options.voters.iter().chain(self.cluster.voters.iter().flatten());
        named().next().map(|_| named().any(|name| name == component))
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

    /// Records that `checks`, which could have found `codes`, lacked `object` of `kind`.
    pub fn lacks(&self, kind: Kind, object: &str, checks: &str, codes: &[Code]) {
        if !self.knows_all(kind) {
            self.doubt([checks, " (needs ", object, ")"].concat(), codes);
        }
    }

    /// Records a check that could not be made, and the hazards that it could have found.
    pub fn doubt(&self, check: String, codes: &[Code]) {
        if codes.is_empty() || !codes.iter().all(|code| self.options.overlooked.contains(code)) {
            self.doubts.borrow_mut().add(check, codes);
        }
    }

    pub fn doubt_unlikely(&self, check: String, code: Code) {
        if self.options.overlooked.is_empty() {
            self.doubts.borrow_mut().add_unlikely(check, code);
        }
    }

    /// Records how sure a definition is, or refuses over one that is known not to exist.
    pub fn rely_on(
        &self,
        lookup: Lookup,
        kind: Kind,
        component: &Component,
        codes: &[Code],
    ) -> Option<Diagnostic> {
        let checks =
            if kind == Kind::ShardingDefinition { "shard limits of " } else { "limits and roles of " };
        let checks = || [checks, &quoted(&component.name)].concat();
        match lookup {
            Lookup::Exact(_) => {}
            Lookup::Unnamed
                if self.cluster.has_topology && self.objects.topology_of(self.cluster).is_none() =>
            {
                self.doubt(checks() + " (needs its ClusterDefinition)", codes);
            }
            Lookup::Unnamed if kind == Kind::ShardingDefinition => {}
            Lookup::Unnamed => self.lacks(kind, "its ComponentDefinition", &checks(), codes),
            Lookup::Matched(_) if self.knows_all(kind) => {}
            Lookup::Matched(found) => {
                self.doubt(format!("{} (taking {} {})", checks(), kind.as_str(), quoted(&found.name)), &[]);
            }
            Lookup::Missing(name) if self.knows_all(kind) => {
                let message = format!(
                    "{} {}, which {} names, does not exist",
                    kind.as_str(),
                    quoted(name),
                    component.title()
                );
                let help = "Install the addon that provides it, or correct the name in the Cluster.";
                return Some(Diagnostic::new(Code::DEFINITION_NOT_FOUND, message, help));
            }
            Lookup::Missing(name) => {
                self.lacks(kind, &[kind.as_str(), " ", &quoted(name)].concat(), &checks(), codes)
            }
        }
        None
    }

    /// Runs something whose doubts are not about this change.
    pub fn without_doubts<T>(&self, look: impl FnOnce() -> T) -> T {
        let doubts = self.doubts.take();
        let seen = look();
        self.doubts.replace(doubts);
        seen
    }

    pub fn take_doubts(&self) -> Doubts {
        self.doubts.take()
    }
}

/// The faults that refuse a change.
pub(super) fn errors_in(faults: &[Diagnostic]) -> Refusal {
    faults.iter().filter(|fault| fault.is_error()).cloned().collect()
}

/// Passes on to the next step unless this one found errors.
pub(super) fn refuse_if_any(errors: Refusal) -> Result<(), Refusal> {
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}
