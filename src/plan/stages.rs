//! The planner's steps on their own, for a caller that carries a request out.

use super::assess::Accepted;
use super::context::{Budget, Context, Memory, Refusal};
use super::request::{self, Stage};
use super::{ChangeKind, Options, Plan};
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
    let (memory, budget) = (Memory::default(), Budget::default());
    request::check(&Context::new(objects, options, cluster, &memory, &budget), request)
        .err()
        .unwrap_or_default()
}

/// Plans a request that is past the queue and the phase check. To work from the snapshot that it
/// took, pass `cluster.at_snapshot(request)`. A name in `deny` or `allow` that is no code refuses it.
pub fn plan_admitted(
    objects: &Objects,
    cluster: &Cluster,
    request: &OpsRequest,
    options: &Options,
) -> Outcome {
    let (memory, budget) = (Memory::default(), Budget::default());
    let context = Context::new(objects, options, cluster, &memory, &budget);
    let mut plan = Plan::of_request(request, ChangeKind::Request);
    let (outcome, policy) = match Policy::new(&options.deny, &options.allow) {
        Ok(policy) => (request::plan(&context, request, Stage::Admitted), policy),
        Err(error) => (Err(vec![*error]), Policy::default()),
    };
    let accepted = plan.conclude(outcome, context.take_unchecked(), &policy);
    Outcome { plan, after: accepted.map(|accepted| accepted.after).unwrap_or_default() }
}

impl Plan {
    pub(super) fn of_request(request: &OpsRequest, kind: ChangeKind) -> Self {
        Self {
            cluster: request.cluster.clone(),
            namespace: request.meta.namespace.clone(),
            request: Some(request.meta.name.clone()),
            kind,
            diagnostics: request.faults.iter().filter(|fault| !fault.is_error()).cloned().collect(),
            document: request.meta.document,
            ..Self::default()
        }
    }

    pub(super) fn of_edit(edited: &Cluster) -> Self {
        let meta = &edited.meta;
        Self {
            cluster: meta.name.clone(),
            namespace: meta.namespace.clone(),
            kind: ChangeKind::Edit,
            document: meta.document,
            ..Self::default()
        }
    }

    /// Fills the plan in, and hands back what is left of an accepted change.
    pub(super) fn conclude(
        &mut self,
        outcome: Result<Accepted, Refusal>,
        unchecked: Option<Diagnostic>,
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
        self.diagnostics.extend(unchecked);
        policy.apply(&mut self.diagnostics);
        self.ok = !has_errors(&self.diagnostics);
        if let Some(accepted) = &mut accepted {
            self.components = std::mem::take(&mut accepted.components);
            self.aborts = std::mem::take(&mut accepted.aborts);
            self.map = accepted.map.take();
            self.components.iter().for_each(|component| self.totals.add(&component.totals));
        }
        accepted
    }
}
