//! The claims that come and go with a workload's pods.

use indexmap::IndexSet;

use super::{Action, Effect, Stall, Transition, Workload};
use crate::api::{Claim, Kind, Quantity, WorkloadSpec};
use crate::diagnostic::wording::quoted;
use crate::instances::{Group, GroupClaim, Layout, claims};
use crate::plan::budget::Budget;
use crate::plan::context::{Context, Refusal};
use crate::plan::{Fate, Totals, Volume, Volumes};

/// What becomes of one workload's claims.
pub(super) struct Ledger<'l> {
    pub context: &'l Context<'l>,
    pub transition: Transition<'l>,
    pub workload: &'l Workload,
    /// Empty where the workload has no known name.
    pub volumes: Volumes,
    pub totals: Totals,
    pub stall: Option<Stall>,
    /// What a change of the claim templates fails to do.
    pub ignored: Option<String>,
}

#[derive(Clone, Copy)]
pub(super) enum Outcome {
    Create,
    Delete,
    Keep,
    Reuse,
}

impl<'l> Ledger<'l> {
    pub fn draw_up(
        context: &'l Context<'l>,
        transition: Transition<'l>,
        workload: &'l Workload,
    ) -> Result<Self, Refusal> {
        let (volumes, totals) = Default::default();
        let mut ledger = Self { context, transition, workload, volumes, totals, stall: None, ignored: None };
        workload.created.groups().iter().try_for_each(|group| ledger.add_created(group))?;
        workload.deleted.groups().iter().try_for_each(|group| ledger.add_deleted(group))?;
        match (workload.fate, transition.action) {
            (Fate::Deleted, _) => ledger.add_leftovers()?,
            (Fate::Kept, Some(Action::Rebuild(pods))) => ledger.add_rebuilt(pods),
            (Fate::Kept, _) => {
                ledger.add_surplus_of_start()?;
                ledger.add_changed_templates()?;
            }
            _ => {}
        }
        Ok(ledger)
    }

    pub fn add_to(self, effect: &mut Effect) {
        if self.loses_all_data() {
            effect.emptied.push(&self.workload.name);
        }
        let (all, own) = (&mut effect.plan.volumes, self.volumes);
        if !own.keep.is_empty() {
            effect.retained.push((self.workload.name.clone(), own.keep.clone()));
        }
        all.create.extend(own.create);
        all.delete.extend(own.delete);
        all.keep.extend(own.keep);
        all.reuse.extend(own.reuse);
        all.resize.extend(own.resize);
        effect.plan.totals.add(&self.totals);
        effect.add_stall(self.stall);
        effect.ignored_claim_change = effect.ignored_claim_change.take().or(self.ignored);
    }

    fn loses_all_data(&self) -> bool {
        let (workload, volumes) = (self.workload, &self.volumes);
        let has_survivor = match self.transition.action {
            Some(Action::Rebuild(_)) => (workload.rollout.pods.len() as i64) < workload.after.layout.len(),
            Some(Action::Replace) => true,
            _ => !workload.remaining().is_empty() || !volumes.reuse.is_empty(),
        };
        let is_retained = !volumes.delete.is_empty() && volumes.delete.iter().all(Volume::data_survives);
        self.totals.volumes_deleted > 0 && self.totals.volumes_kept == 0 && !has_survivor && !is_retained
    }

    /// A group's claim templates, paid for once for each of its pods.
    pub fn claims_of<'s>(
        &self,
        spec: &'s WorkloadSpec,
        layout: &Layout,
        group: &Group,
    ) -> Result<Vec<GroupClaim<'s>>, Refusal> {
        let claims = claims(spec, layout, group);
        let each = claims.iter().map(|claim| Budget::NAME_COST + 2 * claim.prefix.len() as i64).sum();
        self.context.budget.spend(if self.workload.is_named { group.ordinals.len() } else { 1 }, each)?;
        if claims.iter().any(|claim| claim.template.size.is_none()) {
            let name = quoted(&self.transition.latest.name);
            self.context.doubt(
                format!("the storage of {name} (a claim template's size is missing or no quantity)"),
                &[],
            );
        }
        Ok(claims)
    }

    /// The supplied claim of that name, unless it is going or gone.
    pub fn supplied(&self, name: &str) -> Option<&'l Claim> {
        let is_gone = self.context.memory.claims.get(name) == Some(&false);
        self.context
            .objects
            .claim(name, self.context.namespace)
            .filter(|claim| !claim.is_being_deleted && !is_gone)
    }

    /// Whether a claim exists, if anything shows that.
    pub fn exists(&self, name: &str) -> Option<bool> {
        let supplied =
            || self.context.objects.claim(name, self.context.namespace).map(|claim| !claim.is_being_deleted);
        self.context.memory.claims.get(name).copied().or_else(supplied)
    }

    /// A claim, with the size of the real one where that is known.
    pub fn volume(&self, name: String, pod: String, size: Option<Quantity>) -> Volume {
        let supplied = self.supplied(&name);
        let size =
            self.context.memory.sizes.get(&name).copied().or(supplied.and_then(|claim| claim.size)).or(size);
        let reclaim_policy =
            supplied.and_then(|claim| self.context.objects.reclaim_policy(claim)).map(str::to_owned);
        Volume { name, pod, size, reclaim_policy }
    }

    pub fn record(&mut self, outcome: Outcome, mut volume: Volume) {
        // It bears only on a claim that goes, and `--live` reads no other's volume.
        volume.reclaim_policy.take_if(|_| !matches!(outcome, Outcome::Delete));
        self.count(outcome, 1, volume.size);
        match outcome {
            Outcome::Create => self.volumes.create.push(volume),
            Outcome::Delete => self.volumes.delete.push(volume),
            Outcome::Keep => self.volumes.keep.push(volume),
            Outcome::Reuse => self.volumes.reuse.push(volume),
        }
    }

    /// Counts a claim of so many pods, in each of the workload's shards.
    pub fn count(&mut self, outcome: Outcome, pods: i64, size: Option<Quantity>) {
        let (total, sign) = match outcome {
            Outcome::Create => (&mut self.totals.volumes_created, 1),
            Outcome::Delete => (&mut self.totals.volumes_deleted, -1),
            Outcome::Keep => (&mut self.totals.volumes_kept, 0),
            Outcome::Reuse => return,
        };
        let count = pods.saturating_mul(self.workload.count);
        *total = total.saturating_add(count);
        self.totals.capacity.storage += size.unwrap_or_default() * count * sign;
    }

    fn add_created(&mut self, group: &Group) -> Result<(), Refusal> {
        let (workload, context) = (self.workload, self.context);
        let claims = self.claims_of(&workload.after.spec, &workload.created, group)?;
        // Stopping keeps the claims of the pods that there were.
        let is_started = self.transition.stopped().0;
        let resumed = if is_started {
            workload.specified.ordinals_with_stem(workload.created.stem(group))
        } else {
            Default::default()
        };
        if !workload.is_named {
            let fresh = group.ordinals.without(&resumed).len();
            claims.iter().for_each(|claim| self.count(Outcome::Create, fresh, claim.template.size));
            return Ok(());
        }
        let (knows_claims, mut is_guess) = (context.knows_claims_of(&workload.name), false);
        for ordinal in group.ordinals.iter().filter(|_| !claims.is_empty()) {
            for claim in &claims {
                let volume = self.volume(
                    claim.name(ordinal),
                    workload.created.name(group, ordinal),
                    claim.template.size,
                );
                let exists = self.exists(&volume.name);
                is_guess |= exists.is_none() && !knows_claims;
                let is_reused = exists.unwrap_or(!knows_claims && resumed.contains(ordinal));
                self.record(if is_reused { Outcome::Reuse } else { Outcome::Create }, volume);
            }
        }
        let keeps = |before: &crate::api::Component| {
            if context.rules().retains_when_scaled {
                before.retains_when_scaled
            } else {
                workload.before.layout.is_empty()
            }
        };
        if is_guess && (is_started || self.transition.before.is_some_and(keeps)) {
            let checks = format!("which claims of {} exist already", quoted(&self.transition.latest.name));
            context.lacks(Kind::PersistentVolumeClaim, "its PersistentVolumeClaims", &checks, &[]);
        }
        Ok(())
    }

    fn add_deleted(&mut self, group: &Group) -> Result<(), Refusal> {
        let workload = self.workload;
        let claims = self.claims_of(&workload.before.spec, &workload.deleted, group)?;
        if !workload.is_named {
            claims
                .iter()
                .for_each(|claim| self.count(self.outcome(None), group.ordinals.len(), claim.template.size));
            return Ok(());
        }
        let finds_any = workload.fate == Fate::Deleted || self.context.rules().deletes_claims_by_label;
        for ordinal in group.ordinals.iter().take(if claims.is_empty() { 0 } else { usize::MAX }) {
            for claim in &claims {
                let volume = self.volume(
                    claim.name(ordinal),
                    workload.deleted.name(group, ordinal),
                    claim.template.size,
                );
                let is_found = finds_any
                    || workload.before.spec.claims.iter().any(|own| own.name == claim.template.name);
                self.record(
                    if is_found { self.outcome(self.supplied(&volume.name)) } else { Outcome::Keep },
                    volume,
                );
            }
        }
        if finds_any && workload.fate == Fate::Kept && matches!(self.outcome(None), Outcome::Delete) {
            self.add_labelled(|pod| {
                workload.deleted.find(pod).is_some_and(|(home, _)| home.template == group.template)
            });
        }
        Ok(())
    }

    /// What becomes of a claim whose pod goes. A workload that goes whole keeps the policy that it had.
    fn outcome(&self, claim: Option<&Claim>) -> Outcome {
        let (rules, transition) = (self.context.rules(), self.transition);
        let is_kept = match (transition.action, transition.before) {
            (Some(Action::DeleteCluster { keeps_claims: true }), _) => true,
            (_, Some(before)) if self.workload.fate == Fate::Deleted => {
                let is_free = rules.disowns_retained_claims || claim.is_none_or(|claim| !claim.has_owner);
                rules.retains_when_deleted && before.retains_when_deleted && is_free
            }
            _ if transition.stopped().1 => true,
            _ if rules.retains_when_scaled => transition.latest.retains_when_scaled,
            _ => self.workload.after.spec.shape.replicas == 0,
        };
        if is_kept { Outcome::Keep } else { Outcome::Delete }
    }

    /// Adds the claims that are labelled as those of some pods, or were retained above, and are not listed yet.
    fn add_labelled(&mut self, is_of: impl Fn(&str) -> bool) {
        let (context, name) = (self.context, &self.workload.name);
        let supplied = context.objects.claims_of(name, context.namespace).into_iter();
        let supplied =
            supplied.map(|claim| (&claim.name, claim.pod.as_deref().unwrap_or_default(), claim.size));
        let retained = context
            .memory
            .retained
            .get(name)
            .into_iter()
            .flatten()
            .map(|claim| (&claim.name, &*claim.pod, claim.size));
        let found: Vec<_> = supplied.chain(retained).filter(|(_, pod, _)| is_of(pod)).collect();
        context.budget.observe(found.len());
        let listed = self.volumes.delete.iter().chain(&self.volumes.keep).filter(|_| !found.is_empty());
        let mut listed: IndexSet<String> = listed.map(|claim| claim.name.clone()).collect();
        for (name, pod, size) in found {
            if self.exists(name) == Some(true) && listed.insert(name.clone()) {
                self.record(
                    self.outcome(self.supplied(name)),
                    self.volume(name.clone(), pod.to_owned(), size),
                );
            }
        }
    }

    /// A workload that goes whole also takes the claims that a stop or earlier scale-ins left behind.
    fn add_leftovers(&mut self) -> Result<(), Refusal> {
        if self.transition.stopped().0 {
            self.add_idle(&self.workload.specified)?;
        }
        self.add_labelled(|_| true);
        Ok(())
    }

    /// A frozen workload starts with the pods that it was stopped with, and is then scaled in.
    fn add_surplus_of_start(&mut self) -> Result<(), Refusal> {
        let (context, workload) = (self.context, self.workload);
        if self.transition.stopped() != (true, false)
            || !context.rules().freezes_while_stopped
            || !matches!(self.outcome(None), Outcome::Delete)
        {
            return Ok(());
        }
        let mut had = workload.specified.clone();
        had.add(
            context
                .objects
                .claims_of(&workload.name, context.namespace)
                .iter()
                .filter_map(|claim| claim.pod.as_deref()),
        );
        had.add(context.memory.retained.get(&workload.name).into_iter().flatten().map(|claim| &*claim.pod));
        self.add_idle(&had.without(&workload.after.layout))
    }

    /// Adds the claims of those of these pods that do not run.
    fn add_idle(&mut self, pods: &Layout) -> Result<(), Refusal> {
        let (workload, idle) = (self.workload, pods.without(&self.workload.before.layout));
        for group in idle.groups() {
            for claim in self.claims_of(&workload.before.spec, &idle, group)? {
                if !workload.is_named {
                    self.count(self.outcome(None), group.ordinals.len(), claim.template.size);
                    continue;
                }
                for ordinal in group.ordinals.iter() {
                    let volume =
                        self.volume(claim.name(ordinal), idle.name(group, ordinal), claim.template.size);
                    if self.exists(&volume.name).unwrap_or(!self.context.knows_claims_of(&workload.name)) {
                        self.record(self.outcome(self.supplied(&volume.name)), volume);
                    }
                }
            }
        }
        Ok(())
    }

    /// A rebuilt pod gets new claims of the component's own templates, under the old names.
    fn add_rebuilt(&mut self, pods: &[String]) {
        let (spec, layout) = (&self.workload.after.spec, &self.workload.after.layout);
        for (pod, (group, ordinal)) in pods.iter().filter_map(|pod| Some((pod, layout.find(pod)?))) {
            for claim in claims(spec, layout, group).iter().take(spec.claims.len()) {
                let old = self.volume(claim.name(ordinal), pod.clone(), claim.template.size);
                self.record(
                    Outcome::Create,
                    Volume { size: claim.template.size, reclaim_policy: None, ..old.clone() },
                );
                self.record(Outcome::Delete, old);
            }
        }
    }
}
