//! What the claim templates do to the claims of pods that stay.

use super::claims::{Ledger, Outcome};
use super::{Names, Stall};
use crate::api::{ClaimTemplate, Direction, Kind, Quantity};
use crate::diagnostic::Code;
use crate::diagnostic::wording::quoted;
use crate::input::is_redacted;
use crate::instances::{Group, GroupClaim, Layout, claims};
use crate::plan::Resize;
use crate::plan::context::Refusal;

impl Ledger<'_> {
    pub fn add_changed_templates(&mut self) -> Result<(), Refusal> {
        let workload = self.workload;
        if self.transition.stopped().1 {
            let is_changed = workload.before.spec.claims != workload.after.spec.claims;
            self.ignored =
                is_changed.then(|| "is stopped, so its claims change only once it is started".to_owned());
            return Ok(());
        }
        for group in workload.after.layout.groups().iter().filter(|group| !group.ordinals.is_empty()) {
            let layout = &workload.after.layout;
            let (had, has) =
                (claims(&workload.before.spec, layout, group), claims(&workload.after.spec, layout, group));
            if workload.specified.ordinals_with_stem(layout.stem(group)).is_empty() {
                continue;
            }
            if !had.iter().map(|claim| claim.template).eq(has.iter().map(|claim| claim.template)) {
                self.claims_of(&workload.after.spec, layout, group)?;
            }
            for claim in &has {
                match had.iter().find(|earlier| earlier.prefix == claim.prefix) {
                    Some(earlier) => self.compare(layout, group, earlier.template, claim),
                    None => self.add_to_running_pods(group, claim),
                }
            }
            let is_dropped = |earlier: &&GroupClaim| has.iter().all(|claim| claim.prefix != earlier.prefix);
            if let Some(dropped) = had.iter().find(is_dropped) {
                self.ignored = Some(format!(
                    "drops the claim template {}: its claims stay with their data, and a pod is without that data from its next restart",
                    quoted(&dropped.template.name)
                ));
            }
        }
        self.check_larger_claims();
        Ok(())
    }

    fn add_to_running_pods(&mut self, group: &Group, claim: &GroupClaim) {
        let workload = self.workload;
        let running = group
            .ordinals
            .intersection(&workload.before.layout.ordinals_with_stem(workload.after.layout.stem(group)));
        if !running.is_empty() {
            let name = quoted(&claim.template.name);
            self.ignored.get_or_insert(format!(
                "gets empty claims for {name}, which a pod mounts only from its next restart"
            ));
        }
        if !workload.is_named {
            return self.count(Outcome::Create, running.len(), claim.template.size);
        }
        for ordinal in running.iter() {
            let volume = self.volume(
                claim.name(ordinal),
                workload.after.layout.name(group, ordinal),
                claim.template.size,
            );
            self.record(
                if self.exists(&volume.name) == Some(true) { Outcome::Reuse } else { Outcome::Create },
                volume,
            );
        }
    }

    /// The size that a claim is held to. Some releases hold it to the component's as well as to its template's.
    fn size_of(&self, template: &ClaimTemplate, spec: &crate::api::WorkloadSpec) -> Option<Quantity> {
        let of_component = spec
            .claims
            .iter()
            .find(|own| own.name == template.name)
            .filter(|_| self.context.rules().enforces_claim_size);
        template.size.max(of_component.and_then(|own| own.size))
    }

    fn compare(&mut self, layout: &Layout, group: &Group, earlier: &ClaimTemplate, claim: &GroupClaim) {
        let (context, workload, template) = (self.context, self.workload, claim.template);
        let name = || quoted(&template.name);
        // Older snapshots leave the class out.
        let is_known = earlier.class.is_some() || !is_redacted(context.object);
        if earlier.class != template.class && template.class.is_some() && is_known {
            self.ignored =
                Some(format!("gives {} another StorageClass, which only the claims of new pods get", name()));
        }
        if earlier.access_modes != template.access_modes
            && !earlier.access_modes.is_null()
            && !template.access_modes.is_null()
        {
            let message = format!(
                "{} changes the access modes of {}, which Kubernetes refuses for a bound claim",
                self.transition.latest.title(),
                name()
            );
            self.stall = Some(Stall::new(
                Direction::Out,
                message,
                "Keep the access modes, or move the data by backup and restore.",
            ));
        }
        let (Some(had), Some(wanted)) =
            (self.size_of(earlier, &workload.before.spec), self.size_of(template, &workload.after.spec))
        else {
            return;
        };
        // New claims are made at the new size, so only those that exist count.
        let fresh = workload.created.ordinals_with_stem(layout.stem(group));
        let assumed = if self.transition.stopped().0 {
            workload.specified.ordinals_with_stem(layout.stem(group)).into_owned()
        } else {
            group.ordinals.without(&fresh)
        };
        if !workload.is_named {
            let pods = assumed.intersection(&group.ordinals).len().saturating_mul(workload.count);
            return self.resize(template, None, had, wanted, pods);
        }
        let supplied = context.objects.claims_with_stem(claim.stem(), context.namespace);
        context.budget.observe(supplied.len());
        let supplied = supplied
            .iter()
            .filter_map(|existing| claim.ordinal_of(&existing.name))
            .map(|ordinal| (ordinal, ordinal));
        let mut ordinals: crate::instances::OrdinalSet = supplied.collect();
        if had != wanted {
            ordinals = ordinals.union(&assumed);
        }
        for ordinal in ordinals.intersection(&group.ordinals).iter() {
            let name = claim.name(ordinal);
            let requested = context
                .memory
                .sizes
                .get(&name)
                .copied()
                .or(self.supplied(&name).and_then(|claim| claim.requested));
            if requested.is_some() || assumed.contains(ordinal) {
                let from = requested.unwrap_or(had);
                if from < wanted || wanted < had {
                    self.resize(template, Some(name), from, wanted, 1);
                }
            }
        }
    }

    fn resize(
        &mut self,
        template: &ClaimTemplate,
        name: Option<String>,
        from: Quantity,
        to: Quantity,
        count: i64,
    ) {
        let (context, title) = (self.context, self.transition.latest.title());
        let supplied = name.as_deref().and_then(|name| self.supplied(name));
        let subject =
            name.as_deref().map_or_else(|| format!("the claims of {}", quoted(&template.name)), quoted);
        // An expansion that has not happened can be taken back.
        let is_taken_back = supplied.and_then(|claim| claim.capacity).is_some_and(|held| held <= to)
            && context.rules().enforces_claim_size;
        if from == to || count == 0 {
            return;
        } else if to < from && !is_taken_back {
            let sizes = format!("from {} to {}", from.rounded(), to.rounded());
            if context.rules().enforces_claim_size || !context.is_release_certain() {
                let message = format!("{title} would shrink {subject} {sizes}, and no volume can shrink");
                let help = "Keep the size. For a smaller disk, restore a backup into a new Cluster.";
                self.stall.get_or_insert(
                    Stall::new(Direction::Out, message, help).refusing(Code::VOLUME_SHRINKS, true),
                );
            } else {
                self.ignored = Some(format!(
                    "shrinks {} {sizes}, which only the claims of new pods follow",
                    quoted(&template.name)
                ));
            }
            return;
        }
        let class_name = supplied.and_then(|claim| claim.class.as_deref()).or(template.class.as_deref());
        match context.objects.storage_class(class_name) {
            Some(class) if !class.can_expand && from < to => {
                let message = format!(
                    "{title} would grow {subject} to {}, but StorageClass {} does not allow expansion",
                    to.rounded(),
                    quoted(&class.name)
                );
                let help = "Set `allowVolumeExpansion: true` on the class if its driver can expand, or restore a backup into a larger Cluster.";
                self.stall.get_or_insert(
                    Stall::new(Direction::Out, message, help).refusing(Code::VOLUME_NOT_EXPANDABLE, true),
                );
            }
            Some(_) => {}
            None => {
                let object = class_name.map_or_else(
                    || "the default StorageClass".to_owned(),
                    |name| format!("StorageClass {}", quoted(name)),
                );
                let check =
                    format!("whether the claims of {} can grow", quoted(&self.transition.latest.name));
                if context.knows_all(Kind::StorageClass) {
                    let message = format!("{title} would grow {subject}, but {object} does not exist");
                    self.stall.get_or_insert(Stall::new(
                        Direction::Out,
                        message,
                        "Only a claim whose class allows expansion can grow.",
                    ));
                }
                context.lacks(Kind::StorageClass, &object, &check, &[Code::MAY_NEVER_FINISH]);
            }
        }
        self.totals.volumes_resized = self.totals.volumes_resized.saturating_add(count);
        self.totals.capacity.storage += (to + -from) * count;
        self.volumes.resize.extend(name.map(|name| Resize { name, from, to }));
    }

    /// Some releases apply nothing to a workload while a running pod's claim is larger than the component's template.
    fn check_larger_claims(&mut self) {
        let (context, workload) = (self.context, self.workload);
        if !context.rules().enforces_claim_size || self.stall.is_some() || !workload.is_named {
            return;
        }
        // A retained claim counts once its pod is back.
        let layouts = [&workload.before.layout, &workload.created];
        for (layout, group) in
            layouts.into_iter().flat_map(|layout| layout.groups().iter().map(move |group| (layout, group)))
        {
            for claim in
                claims(&workload.before.spec, layout, group).iter().take(workload.before.spec.claims.len())
            {
                let own = workload.after.spec.claims.iter().find(|own| own.name == claim.template.name);
                let Some(size) = own.and_then(|own| own.size) else { continue };
                let supplied = context.objects.claims_with_stem(claim.stem(), context.namespace).into_iter();
                let running = supplied.filter(|existing| {
                    claim.ordinal_of(&existing.name).is_some_and(|ordinal| group.ordinals.contains(ordinal))
                });
                let larger =
                    running.filter_map(|existing| self.supplied(&existing.name)).filter(|existing| {
                        existing.requested > Some(size)
                            && existing.capacity.is_none_or(|held| Some(held) == existing.requested)
                    });
                let larger: Vec<_> = larger.collect();
                let Some(largest) = larger.iter().filter_map(|claim| claim.requested).max() else { continue };
                let names: Names = larger.iter().map(|claim| &*claim.name).collect();
                let message = format!(
                    "{} applies no change to {} while {names} is larger than the {} of its claim template",
                    context.release_title(),
                    self.transition.latest.title(),
                    size.rounded()
                );
                let help =
                    format!("Raise the claim template {} to {largest} first.", quoted(&claim.template.name));
                self.stall =
                    Some(Stall::new(Direction::Out, message, &help).refusing(Code::VOLUME_SHRINKS, false));
            }
        }
    }
}
