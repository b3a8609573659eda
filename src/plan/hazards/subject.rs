//! What a hazard's check looks at.

use serde_json::Value;

use super::Names;
use crate::api::{Definition, Direction, Entry, Kind, OpsRequest};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic};
use crate::plan::context::Context;
use crate::plan::effect::{Effect, Stall, Vote};
use crate::plan::fields::{Bearing, Difference};
use crate::plan::operations::scaling::SelectedNames;
use crate::plan::{Backups, ChangedField};
use crate::validate::definition_of;

/// How a change was asked for.
#[derive(Clone, Copy)]
pub(in crate::plan) enum Origin<'a> {
    Request(&'a OpsRequest),
    Rollback(&'a OpsRequest),
    Edit,
    Creation,
    Deletion,
}

/// What asked for one component's change, which decides what can go wrong and where to point.
#[derive(Clone, Copy)]
pub(in crate::plan) enum Cause<'a> {
    Scaling {
        entry: &'a Entry,
        names: &'a SelectedNames,
    },
    /// The rollback of a scale.
    Rollback,
    /// The field of any other request.
    Field(&'a str),
    Edit,
    Deletion,
}

/// A whole new version of the Cluster.
pub(in crate::plan) struct Revision<'a> {
    pub objects: [&'a Value; 2],
    pub differences: &'a [Difference],
    /// Whether a redacted side may hide more of them.
    pub is_partial: bool,
}

/// An accepted change.
pub(in crate::plan) struct Assessment<'a> {
    pub context: &'a Context<'a>,
    pub origin: Origin<'a>,
    pub effects: &'a [Effect<'a>],
    /// One for each effect.
    pub causes: &'a [Cause<'a>],
    pub revision: Option<&'a Revision<'a>>,
    pub changed: &'a [ChangedField],
    pub backups: &'a Backups,
}

/// One component's part of it.
pub(in crate::plan) struct Subject<'a> {
    pub context: &'a Context<'a>,
    pub effect: &'a Effect<'a>,
    pub cause: Cause<'a>,
    differences: &'a [Difference],
}

impl<'a> Assessment<'a> {
    pub fn subjects(&self) -> impl Iterator<Item = Subject<'a>> {
        let differences = self.revision.map_or(&[][..], |revision| revision.differences);
        let subject = move |(effect, cause): (_, &Cause<'a>)| Subject {
            context: self.context,
            effect,
            cause: *cause,
            differences,
        };
        self.effects.iter().zip(self.causes).map(subject)
    }

    /// Whether it leaves the spec, the pods and the disks as they are.
    pub fn is_idle(&self) -> bool {
        self.revision.is_none_or(|revision| revision.differences.is_empty() && !revision.is_partial)
            && self.effects.iter().all(|effect| !effect.plan.changes_anything())
    }

    /// Where to point for a field of the Cluster, which a request does not have.
    pub fn path_of(&self, field: &str) -> String {
        match self.origin {
            Origin::Request(request) => request.list_path(),
            Origin::Rollback(_) => "spec.cancel".to_owned(),
            _ => field.to_owned(),
        }
    }
}

impl<'a> Subject<'a> {
    pub fn name(&self) -> &'a str {
        &self.effect.transition.latest.name
    }

    pub fn title(&self) -> String {
        self.effect.transition.latest.title()
    }

    pub fn definition(&self) -> Option<&'a Definition> {
        self.context.definition(self.effect.transition.latest)
    }

    /// The field that makes pods go, or come.
    pub fn path(&self, direction: Direction) -> String {
        match self.cause {
            Cause::Scaling { entry, .. } if entry.shards.is_some() => entry.path(".shards"),
            Cause::Scaling { entry, .. } if entry.side(direction).is_some() => entry.side_path(direction),
            Cause::Scaling { entry, .. } if entry.scale_in.is_some() => entry.side_path(Direction::In),
            Cause::Scaling { entry, .. } => entry.side_path(Direction::Out),
            Cause::Rollback => "spec.cancel".to_owned(),
            Cause::Field(path) => path.to_owned(),
            Cause::Deletion => "spec.terminationPolicy".to_owned(),
            Cause::Edit => {
                let counts = ["stop", "shards", "replicas", "offlineInstances"];
                let named =
                    counts.iter().find_map(|field| self.edited(|difference| difference.field == *field));
                let any = || self.edited(|difference| difference.bearing != Bearing::Nothing);
                let whole = self.effect.transition.after.map_or("spec", |after| &after.path);
                named.or_else(any).unwrap_or(whole).to_owned()
            }
        }
    }

    /// The first of the component's edited fields that is of some sort, or else one of the Cluster's own.
    fn edited(&self, is_wanted: impl Fn(&Difference) -> bool) -> Option<&'a str> {
        let within = |component: Option<&str>| {
            let mut own =
                self.differences.iter().filter(|difference| difference.component.as_deref() == component);
            own.find(|difference| !difference.is_removed_item && is_wanted(difference))
        };
        within(Some(self.name())).or_else(|| within(None)).map(|difference| &*difference.path)
    }

    /// Points a hazard at an edited field of some sort, if there is one.
    pub fn point_at(&self, mut hazard: Diagnostic, is_wanted: impl Fn(&Difference) -> bool) -> Diagnostic {
        if let Some(path) = self.edited(is_wanted).filter(|_| matches!(self.cause, Cause::Edit)) {
            hazard.path = path.to_owned();
        }
        hazard
    }

    pub fn hazard(
        &self,
        code: Code,
        direction: Direction,
        message: String,
        help: &str,
        pods: &Names,
    ) -> Diagnostic {
        Diagnostic::new(code, message, help).at(None, self.path(direction)).with_pods(pods.first())
    }

    pub fn stall(&self, code: Code, stall: &Stall) -> Diagnostic {
        let found = self
            .hazard(code, stall.direction, stall.message.clone(), &stall.help, &stall.pods)
            .with_remedy(stall.remedy);
        self.point_at(found, |difference| stall.refusal.is_some() && difference.bearing == Bearing::Claims)
    }

    /// Records that a hazard could not be judged for want of the pods' roles and readiness.
    pub fn doubt_roles(&self, code: Code) {
        let name = quoted(self.name());
        let is_observed = self.effect.workloads.iter().any(|workload| workload.facts.are_observed());
        if !is_observed && !self.context.knows_all(Kind::Pod) {
            self.context.lacks(Kind::Pod, "its Pods", &format!("leader and readiness of {name}"), &[code]);
        } else if is_observed || self.effect.workloads.iter().any(|workload| !workload.is_named) {
            self.context.doubt(format!("the leader of {name} (none of its pods is known to lead)"), &[code]);
        }
    }

    /// The first vote that is at fault as voters go, and the voters that go wherever one is.
    pub fn votes(&self, code: Code, is_at_fault: impl Fn(&Vote) -> bool) -> Option<(Vote, Names)> {
        let (mut first, mut going) = (None, Names::default());
        for workload in self.effect.shrinking() {
            self.doubt_voters(workload, code);
            let Some(vote) = Vote::of(self.effect.transition, workload).filter(&is_at_fault) else {
                continue;
            };
            first.get_or_insert(vote);
            let pods = workload.deleted.pods().take(if workload.is_named { usize::MAX } else { 0 });
            pods.filter(|pod| workload.facts.votes(&pod.name)).for_each(|pod| going.push(&pod.name));
        }
        first.map(|vote| (vote, going))
    }

    /// Records what is not known of who votes.
    pub fn doubt_voters(&self, workload: &crate::plan::effect::Workload, code: Code) {
        let (context, facts, component) = (self.context, &workload.facts, self.effect.transition.latest);
        let mut roles = facts.declared_roles.iter().chain(facts.pods.values().flat_map(|pod| &pod.role));
        if facts.all_vote || roles.any(|role| role.votes) {
            if !facts.are_observed() || !(facts.has_roles || facts.votes_by_default()) {
                self.doubt_roles(code);
            }
        } else if context.is_named_as_voter(self.name()).is_some() {
            // The user has named the voters, and this is none of them.
        } else if facts.has_definition || !facts.declared_roles.is_empty() {
            // Whoever writes to an API server cannot give a flag.
            let means =
                if context.options.is_patient { "the annotation `podplan.io/voters`" } else { "`--voters`" };
            let check = format!(
                "the quorum of {} (its definition declares no voters; if its pods vote, use {means})",
                quoted(self.name())
            );
            context.doubt_unlikely(check, code);
        } else if component.definition.is_none() && context.rules().serves_old_api {
            context.lacks(
                Kind::InstanceSet,
                "its InstanceSet",
                &format!("quorum of {}", quoted(self.name())),
                &[code],
            );
        } else {
            context.rely_on(
                definition_of(context.objects, component),
                Kind::ComponentDefinition,
                component,
                &[code],
            );
        }
    }
}
