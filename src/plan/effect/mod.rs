//! What stands against what is wanted: the pods that are created, deleted and restarted, what becomes of
//! the claims, and where it stalls.

mod availability;
mod causes;
mod claims;
pub(super) mod drawing;
mod engine;
mod lagging;
mod names;
mod pods;
mod references;
mod resizing;
mod rollout;
mod stalls;
mod transition;
pub(super) mod workloads;

pub(super) use self::availability::{Low, Vote, majority};
pub(super) use self::causes::Layers;
use self::claims::Ledger;
pub(super) use self::engine::Engine;
pub(super) use self::names::Names;
pub(super) use self::rollout::Rollout;
pub(super) use self::stalls::Stall;
pub(super) use self::transition::{Action, Transition};
pub(super) use self::workloads::Workload;
use super::budget::Budget;
use super::context::{Context, Refusal};
use super::{ComponentPlan, Counts, Fate, ShardChanges, Totals, Volume};
use crate::api::Kind;
use crate::diagnostic::Code;
use crate::diagnostic::wording::quoted;

/// What a change does to one component.
pub(super) struct Effect<'e> {
    pub transition: Transition<'e>,
    pub workloads: Vec<Workload>,
    pub plan: ComponentPlan,
    pub stalls: Vec<Stall>,
    /// The claims that outlive their pods, by workload.
    pub retained: Vec<(String, Vec<Volume>)>,
    /// What a change of the claim templates fails to do, as the rest of a sentence about the component.
    pub ignored_claim_change: Option<String>,
    /// The workloads that lose their last disk.
    pub emptied: Names,
}

impl<'e> Effect<'e> {
    pub fn of(context: &Context, transition: Transition<'e>) -> Result<Self, Refusal> {
        let is_sharding = transition.latest.sharding.is_some();
        let absent = || Counts { shards: is_sharding.then_some(0), ..Counts::default() };
        let plan = ComponentPlan {
            name: transition.latest.name.clone(),
            fate: transition.fate(),
            before: transition.before.map_or_else(absent, Counts::from),
            after: transition.after.map_or_else(absent, Counts::from),
            shard_changes: is_sharding.then(ShardChanges::default),
            ..ComponentPlan::default()
        };
        let (stalls, retained, ignored_claim_change, emptied) = Default::default();
        let mut effect =
            Self { transition, workloads: Vec::new(), plan, stalls, retained, ignored_claim_change, emptied };
        let mut workloads = workloads::of(context, transition)?;
        let mut known = rollout::Known::new();
        for workload in &mut workloads {
            roll_out(context, transition, workload, &mut known)?;
            effect.add_pods(context, workload)?;
            Ledger::draw_up(context, transition, workload)?.add_to(&mut effect);
            effect.add_stall(stalls::find(context, transition, workload));
            effect.add_shard(context, workload);
        }
        effect.plan.availability = availability::summarise(context, transition, &workloads);
        if let Some(Action::Switchover(switchover)) = transition.action {
            effect.plan.switchover = Some(switchover.clone());
        }
        if is_sharding {
            for pods in [&mut effect.plan.create, &mut effect.plan.delete] {
                pods.sort_by_cached_key(|pod| pod.name.clone());
                pods.sort_by_cached_key(|pod| pod.ordinal);
                pods.sort_by_cached_key(|pod| pod.template.to_string());
            }
            effect.plan.restart.sort_by_cached_key(|pod| pod.wave);
        }
        Ok(Self { workloads, ..effect })
    }

    /// The workloads that are there before and after.
    pub fn staying(&self) -> impl Iterator<Item = &Workload> {
        self.workloads.iter().filter(|workload| workload.fate == Fate::Kept)
    }

    /// Those of them that lose pods and go on running. One that goes or stops whole has no members left to harm.
    pub fn shrinking(&self) -> impl Iterator<Item = &Workload> {
        self.staying().filter(|workload| !workload.deleted.is_empty() && !self.transition.stopped().1)
    }

    pub fn named(&self) -> impl Iterator<Item = &Workload> {
        self.workloads.iter().filter(|workload| workload.is_named)
    }

    /// Shards stall alike, so a few of them say it all.
    fn add_stall(&mut self, stall: Option<Stall>) {
        let is_news = |stall: &Stall| self.stalls.iter().all(|known| known.help != stall.help);
        self.stalls.extend(stall.filter(is_news));
    }

    fn add_pods(&mut self, context: &Context, workload: &Workload) -> Result<(), Refusal> {
        let (created, deleted) = (workload.created.len(), workload.deleted.len());
        let mut totals = Totals {
            pods_created: created.saturating_mul(workload.count),
            pods_deleted: deleted.saturating_mul(workload.count),
            pods_restarted: (workload.rollout.pods.len() as i64).saturating_mul(workload.count),
            ..Totals::default()
        };
        if workload.is_named {
            context.budget.spend_pods(created + deleted)?;
            context.budget.spend(created + deleted, Budget::NAME_COST + workload.name.len() as i64)?;
            let transition = self.transition;
            self.plan.create.extend(
                workload.created.groups().iter().flat_map(|group| pods::created(transition, workload, group)),
            );
            self.plan.delete.extend(
                workload.deleted.groups().iter().flat_map(|group| pods::deleted(transition, workload, group)),
            );
            self.plan.restart.extend_from_slice(&workload.rollout.pods);
        }
        let sides = [&workload.before, &workload.after];
        let [before, after] = sides.map(|side| pods::requested(&side.spec, &side.layout));
        totals.capacity.cpu = (after[0] + -before[0]) * workload.count;
        totals.capacity.memory = (after[1] + -before[1]) * workload.count;
        self.plan.totals.add(&totals);
        if sides.iter().any(|side| pods::has_unreadable_resources(&side.spec)) {
            context.doubt(
                format!(
                    "the capacity of {} (a `cpu` or `memory` value is no quantity)",
                    quoted(&self.plan.name)
                ),
                &[],
            );
        }
        Ok(())
    }

    fn add_shard(&mut self, context: &Context, workload: &Workload) {
        let Some(shards) = &mut self.plan.shard_changes else { return };
        match workload.fate {
            Fate::Created => shards.created += workload.count,
            Fate::Deleted => {
                shards.deleted += workload.count;
                shards.deleted_names.extend(workload.is_named.then(|| workload.name.clone()));
            }
            _ => {}
        }
        if workload.fate == Fate::Created || !workload.moves() {
            return;
        }
        let (memory, name) = (context.memory, &self.plan.name);
        let which = |why: &str| {
            context.doubt(
                format!("which shards {} has and loses ({why})", quoted(name)),
                &[Code::DELETES_LEADER],
            )
        };
        if memory.grown.contains(name) && memory.shards.get(name).is_some_and(|named| !named.is_empty()) {
            which("a change above adds some, with random names");
        } else if !workload.is_named {
            let checks = format!("the names of the shards and pods of {}", quoted(name));
            context.lacks(Kind::Component, "its Components", &checks, &[]);
        } else if workload.fate == Fate::Deleted
            && self.transition.after.is_some()
            && !context.rules().sorts_shards
        {
            which("this release picks any");
        }
    }
}

/// Works out what happens to the pods that stay, reading roles and readiness only if anything moves.
fn roll_out(
    context: &Context,
    transition: Transition,
    workload: &mut Workload,
    known: &mut rollout::Known,
) -> Result<(), Refusal> {
    let mut rollout = if workload.fate == Fate::Kept {
        Rollout::new(context, transition, workload, known)
    } else {
        Rollout::default()
    };
    if workload.moves() || rollout.has_updates() || transition.action.is_some() {
        workload.observe(context, transition.latest);
    }
    if let Some(Action::Rebuild(pods)) = transition.action {
        rollout = Rollout::rebuilding(workload, pods);
    } else if rollout.has_updates() {
        rollout.order(context, transition, workload)?;
    }
    workload.rollout = rollout;
    Ok(())
}
