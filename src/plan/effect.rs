//! The pods, claims and capacity that a workload's change comes to.

use indexmap::IndexSet;

use super::context::{Budget, Context, Refusal};
use super::observe::Facts;
use super::workloads::{Transition, Workload};
use super::{ComponentPlan, Counts, Fate, PodChange, Reason, ShardChanges, Totals, Volume};
use crate::api::{Kind, Quantity, WorkloadSpec};
use crate::diagnostic::wording::quoted;
use crate::instances::{Group, GroupClaim, Layout, claims};

/// A component's plan, built up workload by workload.
pub(super) struct Effect<'e> {
    context: &'e Context<'e>,
    transition: Transition<'e>,
    plan: ComponentPlan,
}

impl<'e> Effect<'e> {
    pub fn new(context: &'e Context<'e>, transition: Transition<'e>) -> Self {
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
        Self { context, transition, plan }
    }

    /// Adds a workload, and gives the claims of it that outlive their pods.
    pub fn add(&mut self, workload: &Workload, facts: &Facts) -> Result<&[Volume], Refusal> {
        let (kept_before, deleted_before) = (self.plan.volumes.keep.len(), self.plan.volumes.delete.len());
        let (created, deleted) = (workload.created.len(), workload.deleted.len());
        let mut totals = Totals {
            pods_created: created.saturating_mul(workload.count),
            pods_deleted: deleted.saturating_mul(workload.count),
            ..Totals::default()
        };
        if workload.is_named {
            self.context.budget.spend_pods(created + deleted)?;
            self.context.budget.spend(created + deleted, Budget::NAME_COST + workload.name.len() as i64)?;
            self.plan.create.reserve(created as usize);
            self.plan.delete.reserve(deleted as usize);
        }
        for group in workload.created.groups() {
            self.add_created(workload, group, &mut totals)?;
        }
        for group in workload.deleted.groups() {
            self.add_deleted(workload, group, facts, &mut totals)?;
        }
        if workload.is_named && workload.fate == Fate::Deleted && !self.keeps_claims(workload) {
            self.add_leftover_claims(workload, deleted_before, &mut totals);
        }
        let [before, after] =
            [&workload.before, &workload.after].map(|pods| requested(pods.spec, &pods.layout));
        totals.capacity.cpu = (after[0] + -before[0]) * workload.count;
        totals.capacity.memory = (after[1] + -before[1]) * workload.count;
        self.plan.totals.add(&totals);
        self.note_unreadable_resources(workload.before.spec);
        self.note_unreadable_resources(workload.after.spec);
        self.add_shard(workload);
        Ok(&self.plan.volumes.keep[kept_before..])
    }

    pub fn finish(mut self) -> ComponentPlan {
        if self.plan.shard_changes.is_some() {
            for pods in [&mut self.plan.create, &mut self.plan.delete] {
                pods.sort_by(|a, b| {
                    (&a.template, a.ordinal, &a.name).cmp(&(&b.template, b.ordinal, &b.name))
                });
            }
        }
        self.plan
    }

    fn add_shard(&mut self, workload: &Workload) {
        let Some(shards) = &mut self.plan.shard_changes else { return };
        match workload.fate {
            Fate::Created => shards.created += workload.count,
            Fate::Deleted => {
                shards.deleted += workload.count;
                shards.deleted_names.extend(workload.is_named.then(|| workload.name.to_owned()));
            }
            _ => {}
        }
        let changes_pods = !workload.created.is_empty() || !workload.deleted.is_empty();
        if workload.fate == Fate::Created || !changes_pods {
            return;
        }
        let (memory, name) = (self.context.memory, &self.plan.name);
        if memory.grown.contains(name) && memory.shards.get(name).is_some_and(|named| !named.is_empty()) {
            self.context.assume(format!(
                "which shards {} has and loses (a change above adds some, with random names)",
                quoted(name)
            ));
        } else if !workload.is_named {
            let checks = format!("the names of the shards and pods of {}", quoted(&self.plan.name));
            self.context.lacks(Kind::Component, "its Components", &checks);
        }
    }

    fn note_unreadable_resources(&self, spec: &WorkloadSpec) {
        if spec.resources.is_unreadable
            || spec.shape.templates.iter().any(|template| template.resources.is_unreadable)
        {
            self.context.assume(format!(
                "the capacity of {} (a `cpu` or `memory` value is no quantity)",
                quoted(&self.plan.name)
            ));
        }
    }

    /// A group's claim templates, paid for once for each of its pods.
    fn claims_of<'s>(
        &self,
        workload: &Workload,
        spec: &'s WorkloadSpec,
        layout: &Layout,
        group: &Group,
    ) -> Result<Vec<GroupClaim<'s>>, Refusal> {
        let claims = claims(spec, layout, group);
        let each = claims.iter().map(|claim| Budget::NAME_COST + 2 * claim.prefix.len() as i64).sum();
        self.context.budget.spend(if workload.is_named { group.ordinals.len() } else { 1 }, each)?;
        if claims.iter().any(|claim| claim.template.size.is_none()) {
            self.context.assume(format!(
                "the storage of {} (a claim template's size is missing or no quantity)",
                quoted(&self.plan.name)
            ));
        }
        Ok(claims)
    }

    /// A pod's claim, with the size of the real one where that is supplied, and whether it exists, if known.
    fn volume(&self, claim: &GroupClaim, pod: &PodChange) -> (Volume, Option<bool>) {
        let name = format!("{}{}", claim.prefix, pod.ordinal);
        let remembered = self.context.memory.claims.get(&name).copied();
        let supplied = self.context.objects.claim(&name, self.context.namespace);
        let exists = remembered.or(supplied.map(|claim| !claim.is_being_deleted));
        let supplied = supplied.filter(|claim| !claim.is_being_deleted && remembered != Some(false));
        let size = supplied.and_then(|claim| claim.size).or(claim.template.size);
        (Volume { name, pod: pod.name.clone(), size }, exists)
    }

    fn add_created(
        &mut self,
        workload: &Workload,
        group: &Group,
        totals: &mut Totals,
    ) -> Result<(), Refusal> {
        let claims = self.claims_of(workload, workload.after.spec, &workload.created, group)?;
        let is_started = workload.stopped.is_some() && workload.fate == Fate::Kept;
        // Stopping keeps the claims of the pods that there were.
        let resumed =
            workload.stopped.as_ref().map(|pods| pods.ordinals_with_stem(workload.created.stem(group)));
        if !workload.is_named {
            let fresh =
                resumed.map_or(group.ordinals.len(), |resumed| group.ordinals.without(&resumed).len());
            let (count, size) = unnamed_claims(workload, fresh, &claims);
            totals.volumes_created = totals.volumes_created.saturating_add(count);
            totals.capacity.storage += size;
            return Ok(());
        }
        let knows_claims = self.context.knows_all(Kind::PersistentVolumeClaim)
            || self.context.objects.has_claims_of(workload.name, self.context.namespace);
        let mut is_guess = false;
        let (before, after) = (&workload.before.layout, &workload.after.layout);
        let sizes = [before, after].map(|layout| layout.group(&group.template).map(|group| group.wanted));
        let usual = match sizes {
            _ if workload.fate == Fate::Created => Reason::NewComponent,
            _ if is_started => Reason::Started,
            [None, _] => Reason::NewTemplate,
            [had, has] if has > had => Reason::LowestFreeOrdinal,
            _ => Reason::Replacement,
        };
        let was_offline = before.offline_with_stem(workload.created.stem(group));
        for ordinal in group.ordinals.iter() {
            let reason = if was_offline.contains(ordinal) { Reason::BroughtOnline } else { usual };
            let pod = pod_change(&workload.created, group, ordinal, reason);
            for claim in &claims {
                let (volume, exists) = self.volume(claim, &pod);
                is_guess |= exists.is_none() && !knows_claims;
                if exists
                    .unwrap_or(!knows_claims && resumed.as_ref().is_some_and(|pods| pods.contains(ordinal)))
                {
                    self.plan.volumes.reuse.push(volume);
                } else {
                    totals.volumes_created += 1;
                    totals.capacity.storage += volume.size.unwrap_or_default();
                    self.plan.volumes.create.push(volume);
                }
            }
            self.plan.create.push(pod);
        }
        if is_guess && (is_started || self.may_have_leftovers(workload)) {
            let checks = format!("which claims of {} exist already", quoted(&self.plan.name));
            self.context.lacks(Kind::PersistentVolumeClaim, "its PersistentVolumeClaims", &checks);
        }
        Ok(())
    }

    fn add_deleted(
        &mut self,
        workload: &Workload,
        group: &Group,
        facts: &Facts,
        totals: &mut Totals,
    ) -> Result<(), Refusal> {
        let claims = self.claims_of(workload, workload.before.spec, &workload.deleted, group)?;
        let keeps_claims = self.keeps_claims(workload);
        if !workload.is_named {
            let (count, size) = unnamed_claims(workload, group.ordinals.len(), &claims);
            let total = if keeps_claims { &mut totals.volumes_kept } else { &mut totals.volumes_deleted };
            *total = total.saturating_add(count);
            totals.capacity.storage += size * -i64::from(!keeps_claims);
            return Ok(());
        }
        let (before, after) = (&workload.before.layout, &workload.after.layout);
        let usual = match [before, after].map(|layout| layout.group(&group.template)) {
            _ if self.transition.after.is_none() => Reason::ComponentRemoved,
            _ if workload.fate == Fate::Deleted => Reason::ShardRemoved,
            _ if self.transition.stopped() == (false, true) => Reason::Stopped,
            [Some(had), Some(has)] if had.declared != has.declared || before.is_flat() != after.is_flat() => {
                Reason::Renumbered
            }
            [Some(had), Some(has)] if has.wanted < had.wanted => Reason::HighestOrdinal,
            [_, Some(_)] if after.is_flat() => Reason::Renumbered,
            [_, Some(_)] => Reason::Displaced,
            [_, None] => Reason::TemplateRemoved,
        };
        let is_offline = after.offline_with_stem(workload.deleted.stem(group));
        for ordinal in group.ordinals.iter() {
            let reason = if is_offline.contains(ordinal) { Reason::TakenOffline } else { usual };
            let mut pod = pod_change(&workload.deleted, group, ordinal, reason);
            pod.role = facts.role(&pod.name).map(|role| role.name.clone());
            for claim in &claims {
                let (volume, _) = self.volume(claim, &pod);
                if keeps_claims {
                    totals.volumes_kept += 1;
                    self.plan.volumes.keep.push(volume);
                } else {
                    totals.volumes_deleted += 1;
                    totals.capacity.storage += -volume.size.unwrap_or_default();
                    self.plan.volumes.delete.push(volume);
                }
            }
            self.plan.delete.push(pod);
        }
        Ok(())
    }

    /// A workload that goes whole also takes the claims that earlier scale-ins left behind.
    fn add_leftover_claims(&mut self, workload: &Workload, first_own: usize, totals: &mut Totals) {
        let memory = self.context.memory;
        let supplied = self.context.objects.claims_of(workload.name, self.context.namespace).into_iter();
        let supplied = supplied.filter(|claim| !claim.is_being_deleted).map(|claim| Volume {
            name: claim.name.clone(),
            pod: claim.pod.clone().unwrap_or_default(),
            size: claim.size,
        });
        let mut claims =
            supplied.chain(memory.retained.get(workload.name).into_iter().flatten().cloned()).peekable();
        if claims.peek().is_none() {
            return;
        }
        let mut listed: IndexSet<String> =
            self.plan.volumes.delete[first_own..].iter().map(|claim| claim.name.clone()).collect();
        for claim in claims.filter(|claim| {
            memory.claims.get(&claim.name) != Some(&false) && listed.insert(claim.name.clone())
        }) {
            totals.volumes_deleted += 1;
            totals.capacity.storage += -claim.size.unwrap_or_default();
            self.plan.volumes.delete.push(claim);
        }
    }

    /// Whether an earlier scale-in could have left claims for new pods to take up.
    fn may_have_leftovers(&self, workload: &Workload) -> bool {
        self.transition.before.is_some_and(|before| {
            before.retains_when_scaled
                || (self.context.cluster.is_legacy && workload.before.layout.is_empty())
        })
    }

    fn keeps_claims(&self, workload: &Workload) -> bool {
        let component = self.transition.latest;
        if workload.fate == Fate::Deleted {
            component.retains_when_deleted
        } else if self.transition.stopped() == (false, true) {
            true
        } else if self.context.cluster.is_legacy {
            workload.after.spec.shape.replicas == 0
        } else {
            component.retains_when_scaled
        }
    }
}

fn pod_change(layout: &Layout, group: &Group, ordinal: i64, reason: Reason) -> PodChange {
    PodChange {
        name: layout.name(group, ordinal),
        template: group.template.clone(),
        ordinal,
        reason,
        why: reason.explain(),
        role: None,
    }
}

/// The number and total size of the claims of `pods` pods in each of a workload's unnamed shards.
fn unnamed_claims(workload: &Workload, pods: i64, claims: &[GroupClaim]) -> (i64, Quantity) {
    let pods = pods.saturating_mul(workload.count);
    let size = claims
        .iter()
        .filter_map(|claim| claim.template.size)
        .fold(Quantity::default(), |sum, size| sum + size);
    (pods.saturating_mul(claims.len() as i64), size * pods)
}

/// The CPU and memory that all these pods request.
fn requested(spec: &WorkloadSpec, layout: &Layout) -> [Quantity; 2] {
    let mut sum = [Quantity::default(); 2];
    let templates = spec.shape.templates.iter().map(|template| (&*template.name, Some(&template.resources)));
    for (name, overrides) in templates.chain([("", None)]) {
        let each = spec.resources.requested(overrides);
        if each.iter().any(|quantity| !quantity.is_zero()) {
            let pods = layout.group(name).map_or(0, |group| group.ordinals.len());
            sum = [sum[0] + each[0] * pods, sum[1] + each[1] * pods];
        }
    }
    sum
}
