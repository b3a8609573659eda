//! The planner's steps on their own, for a caller that carries a request out.

use serde_json::Value;

use super::assess::{Accepted, Wanted};
use super::budget::Budget;
use super::context::{Context, Refusal, World};
use super::doubts::Doubts;
use super::operations::{Stage, scaling};
use super::standing::{Change, Standing};
use super::{ChangeKind, Options, Plan, PlannedRelease, ReleaseSource};
use crate::Release;
use crate::api::{Cluster, Component, Objects, OpsRequest};
use crate::diagnostic::{Diagnostic, Policy, has_errors};

/// The plan of one request, and the spec that it leads to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The plan.
    pub plan: Plan,
    /// The request's components as they will be, in its order; empty if refused.
    pub after: Vec<Component>,
}

/// The errors of the checks that KubeBlocks makes before it lets a request start, deciding one first.
pub fn check_request(
    objects: &Objects,
    cluster: &Cluster,
    request: &OpsRequest,
    options: &Options,
) -> Vec<Diagnostic> {
    from_spec(objects, cluster, options, |context| scaling::check(context, request).err().unwrap_or_default())
}

/// A controller asks again while the pods move, so its plans start from the spec that it passes. Without a
/// release it follows `main`, which refuses least.
fn from_spec<T>(
    objects: &Objects,
    cluster: &Cluster,
    options: &Options,
    plan: impl FnOnce(&Context) -> T,
) -> T {
    let assumed = if cluster.needs_old_operator { Release::V0_9 } else { Release::MAIN };
    let mut standing = Standing::new(cluster, &Value::Null);
    standing.run_by(
        PlannedRelease { name: options.release.unwrap_or(assumed), source: ReleaseSource::Assumed },
        objects,
    );
    standing.memory.is_all_settled = true;
    plan(
        &World { objects, options, budget: &Budget::default(), neighbours: None, input: None }
            .on(&standing, None),
    )
}

/// Plans a request that is past the queue and the phase check. To work from the snapshot that it
/// took, pass `cluster.at_snapshot(request)`. A name in `deny` or `allow` that is no code refuses it.
pub fn plan_admitted(
    objects: &Objects,
    cluster: &Cluster,
    request: &OpsRequest,
    options: &Options,
) -> Outcome {
    from_spec(objects, cluster, options, |context| {
        let mut plan =
            Plan { release: context.release, ..Plan::of_change(Change::Request(request), options) };
        let (outcome, policy) = match Policy::new(&options.deny, &options.allow) {
            Ok(policy) => (scaling::plan(context, request, Stage::Admitted), policy),
            Err(error) => (Err(vec![*error]), Policy::default()),
        };
        let after =
            match plan.conclude(outcome, context.take_doubts(), &policy).map(|accepted| accepted.wanted) {
                Some(Wanted::Counts(after)) => after,
                _ => Vec::new(),
            };
        Outcome { plan, after }
    })
}

impl Plan {
    /// A plan that says only what the change is.
    pub(super) fn of_change(change: Change, options: &Options) -> Self {
        let (kind, request) = match change {
            Change::Request(request) => (ChangeKind::Request, Some(request)),
            Change::Rollback(request, _) => (ChangeKind::Rollback, Some(request)),
            Change::Edit(_) => (ChangeKind::Edit, None),
            Change::Creation(_) => (ChangeKind::Create, None),
            Change::Deletion(..) => (ChangeKind::Delete, None),
        };
        let (cluster, namespace) = change.cluster();
        let asked = options.release.map(|name| PlannedRelease { name, source: ReleaseSource::Option });
        Self {
            cluster: cluster.to_owned(),
            namespace: namespace.map(str::to_owned),
            request: request.map(|request| request.meta.name.clone()),
            kind,
            request_type: request.map(|request| request.request_type.clone()),
            release: asked.unwrap_or_default(),
            diagnostics: request
                .iter()
                .flat_map(|request| &request.faults)
                .filter(|fault| !fault.is_error())
                .cloned()
                .collect(),
            document: change.document(),
            ..Self::default()
        }
    }

    /// Fills the plan in, and hands back what is left of an accepted change.
    pub(super) fn conclude(
        &mut self,
        outcome: Result<Accepted, Refusal>,
        doubts: Doubts,
        policy: &Policy,
    ) -> Option<Accepted> {
        let (found, mut accepted) = match outcome {
            Ok(mut accepted) => (std::mem::take(&mut accepted.diagnostics), Some(accepted)),
            Err(errors) => (errors, None),
        };
        self.diagnostics.extend(found);
        for diagnostic in &mut self.diagnostics {
            diagnostic.document = diagnostic.document.or(self.document);
        }
        self.is_refused = accepted.is_none();
        self.unjudged = if self.is_refused { Vec::new() } else { doubts.unjudged(policy) };
        self.diagnostics.extend(doubts.into_note(&self.unjudged));
        policy.apply(&mut self.diagnostics);
        self.ok = !has_errors(&self.diagnostics);
        if let Some(accepted) = &mut accepted {
            self.components = std::mem::take(&mut accepted.components);
            self.aborts = std::mem::take(&mut accepted.aborts);
            self.changed = std::mem::take(&mut accepted.changed);
            self.backups = std::mem::take(&mut accepted.backups);
            self.map = accepted.map.take();
            self.components.iter().for_each(|component| self.totals.add(&component.totals));
        }
        accepted
    }
}
