//! What all three kinds of change share: once the new spec is known, what follows from it.

use indexmap::IndexMap;

use super::context::{Context, Memory, Refusal};
use super::effect::Effect;
use super::hazards::{Cause, Hazards, Touched};
use super::observe::Facts;
use super::workloads::{self, Transition};
use super::{ClusterMap, ComponentPlan, Fate, mapping};
use crate::api::{Component, Shard};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic};
use crate::instances::{Assignment, shard_sets, workload_faults};

/// An accepted change.
#[derive(Default)]
pub(super) struct Accepted {
    pub components: Vec<ComponentPlan>,
    /// For a request or a rollback, its components as they will be, in the order of `components`.
    /// For an edit, the shardings that it changes, as the API server stores them.
    pub after: Vec<Component>,
    /// Hazards and notes. Those without a document are about the change's own.
    pub diagnostics: Vec<Diagnostic>,
    pub aborts: Vec<String>,
    pub map: Option<ClusterMap>,
    assignments: IndexMap<String, Assignment>,
    shards: IndexMap<String, Vec<Shard>>,
    retained: Vec<(String, Vec<super::Volume>)>,
}

impl Accepted {
    /// Works out each component's pods, claims and hazards.
    pub fn assess<'c>(
        context: &Context,
        transitions: &[Transition],
        cause: &dyn Fn(usize) -> Cause<'c>,
    ) -> Result<Self, Refusal> {
        let (mut accepted, touched) = (Self::default(), Touched::new(transitions));
        accepted.components.reserve_exact(transitions.len());
        for (index, &transition) in transitions.iter().enumerate() {
            let mut effect = Effect::new(context, transition);
            let mut hazards = Hazards::new(context, transition, &touched, cause(index));
            let mut shards = Vec::new();
            workloads::visit(context, transition, &mut |workload| {
                let facts = match workload.deleted.is_empty() {
                    true => Facts::default(),
                    false => Facts::gather(context, transition.latest, workload),
                };
                let retained = effect.add(workload, &facts)?;
                if !retained.is_empty() {
                    accepted.retained.push((workload.name.to_owned(), retained.to_vec()));
                }
                hazards.inspect(workload, &facts);
                if workload.is_named && (workload.before.spec.is_flat || workload.after.spec.is_flat) {
                    accepted.assignments.insert(workload.name.to_owned(), workload.after.layout.assignment());
                }
                if workload.is_named && workload.fate == Fate::Kept && transition.latest.sharding.is_some() {
                    shards.push(Shard::new(workload.name, workload.shard_template));
                }
                Ok(())
            })?;
            let plan = effect.finish();
            hazards.report(&plan, &mut accepted.diagnostics);
            if transition.latest.sharding.is_some() {
                accepted.shards.insert(plan.name.clone(), shards);
            }
            accepted.components.push(plan);
        }
        if context.options.pod_map {
            accepted.map = Some(context.without_notes(|| mapping::draw(context, transitions))?);
        }
        Ok(accepted)
    }

    /// Whether any count, list, pod or requested resource changes.
    pub fn changes_anything(&self) -> bool {
        self.components.iter().any(ComponentPlan::changes_anything)
    }

    /// Records what the next change has to know of this one.
    pub fn remember(&mut self, plan: &super::Plan, memory: &mut Memory) {
        memory.assignments.extend(std::mem::take(&mut self.assignments));
        memory.shards.extend(std::mem::take(&mut self.shards));
        for (workload, claims) in self.retained.drain(..) {
            memory.retained.entry(workload).or_default().extend(claims);
        }
        memory.ended_requests.extend(plan.aborts.iter().cloned());
        for plan in &plan.components {
            if plan.shard_changes.as_ref().is_some_and(|shards| shards.created > 0) {
                memory.grown.insert(plan.name.clone());
            }
            memory.touched_pods.extend(plan.create.iter().chain(&plan.delete).map(|pod| pod.name.clone()));
            memory.claims.extend(plan.volumes.keep.iter().map(|claim| (claim.name.clone(), true)));
            memory.claims.extend(plan.volumes.delete.iter().map(|claim| (claim.name.clone(), false)));
        }
    }
}

impl ComponentPlan {
    /// Whether any count, list, pod or requested resource changes.
    pub fn changes_anything(&self) -> bool {
        self.fate != Fate::Kept || self.before != self.after || self.totals != super::Totals::default()
    }
}

/// Why KubeBlocks would store this spec and then never carry it out. Paths are into the Cluster.
pub(super) fn stalls(
    context: &Context,
    workload: &str,
    before: Option<&Component>,
    after: &Component,
) -> Vec<Diagnostic> {
    let shards = context.shards(after);
    let mut faults = workload_faults(workload, after, &shards);
    if let Some(sharding) = &after.sharding {
        for template in
            sharding.templates.iter().filter(|template| template.replicas.is_none() && template.shards > 0)
        {
            context.assume(format!(
                "the replicas of shard template {} (it has none, and the API server would store 1)",
                quoted(&template.name)
            ));
        }
    }
    let Some(before) =
        before.filter(|_| !context.cluster.is_legacy && !after.retains_when_scaled && !after.is_stopped)
    else {
        return faults;
    };
    let empties = |had: &crate::api::WorkloadSpec, has: &crate::api::WorkloadSpec| {
        had.shape.replicas > 0 && has.shape.replicas == 0 && !has.claims.is_empty()
    };
    let goes_to_zero = match after.sharding {
        None => empties(&before.spec, &after.spec),
        Some(_) => {
            let had = shard_sets(before, &[]);
            let in_use = shard_sets(after, &[]).into_iter().filter(|set| set.unnamed > 0);
            in_use.into_iter().any(|has| {
                had.iter().any(|had| {
                    had.template == has.template && had.unnamed > 0 && empties(&had.spec, &has.spec)
                })
            })
        }
    };
    if goes_to_zero {
        let message = format!(
            "{} has volume claims, and KubeBlocks will not scale it to 0 while they would be deleted",
            after.title()
        );
        let help = "First set `persistentVolumeClaimRetentionPolicy.whenScaled: Retain` on it, or send a Stop request instead.";
        faults.push(
            Diagnostic::new(Code::SCALE_TO_ZERO_STALLS, message, help).at(None, after.spec_path("replicas")),
        );
    }
    faults
}

pub(super) fn no_change(message: String, help: &str, path: &str) -> Diagnostic {
    Diagnostic::new(Code::NO_CHANGE, message, help).at(None, path)
}

/// The faults that refuse a change.
pub(super) fn errors_in(faults: &[Diagnostic]) -> Refusal {
    faults.iter().filter(|fault| fault.is_error()).cloned().collect()
}

/// Passes on to the next step unless this one found errors.
pub(super) fn refuse_if_any(errors: Refusal) -> Result<(), Refusal> {
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}
