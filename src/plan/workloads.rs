//! The workloads of a component before and after a change: one, or one for each shard.

use indexmap::IndexMap;

use super::Fate;
use super::context::{Budget, Context, Refusal};
use crate::api::{Component, Kind, Shard, WorkloadSpec};
use crate::diagnostic::wording::quoted;
use crate::instances::{Layout, ShardSet, shard_sets, unnamed_shard};

/// A component before and after a change. It is absent on one side if an edit adds or removes it.
#[derive(Clone, Copy)]
pub(super) struct Transition<'a> {
    pub before: Option<&'a Component>,
    pub after: Option<&'a Component>,
    /// The later of the two.
    pub latest: &'a Component,
}

impl<'a> Transition<'a> {
    pub fn kept(before: &'a Component, after: &'a Component) -> Self {
        Self { before: Some(before), after: Some(after), latest: after }
    }

    pub fn created(after: &'a Component) -> Self {
        Self { before: None, after: Some(after), latest: after }
    }

    pub fn deleted(before: &'a Component) -> Self {
        Self { before: Some(before), after: None, latest: before }
    }

    pub fn fate(&self) -> Fate {
        fate(self.before.is_some(), self.after.is_some())
    }

    /// Whether the component is stopped before, and after.
    pub fn stopped(&self) -> (bool, bool) {
        let is_stopped =
            |component: Option<&Component>| component.is_some_and(|component| component.is_stopped);
        (is_stopped(self.before), is_stopped(self.after))
    }
}

fn fate(is_there_before: bool, is_there_after: bool) -> Fate {
    match (is_there_before, is_there_after) {
        (false, _) => Fate::Created,
        (_, false) => Fate::Deleted,
        _ => Fate::Kept,
    }
}

/// One side of a workload's change. Where the workload does not exist it has no pods.
pub(super) struct Pods<'a> {
    pub spec: &'a WorkloadSpec,
    pub layout: Layout,
}

/// A component, a shard, or several alike shards whose names are not known.
pub(super) struct Workload<'a> {
    pub name: &'a str,
    pub is_named: bool,
    pub count: i64,
    pub shard_template: &'a str,
    pub fate: Fate,
    pub before: Pods<'a>,
    pub after: Pods<'a>,
    /// For a workload that is started, the pods that its spec had while it was stopped.
    pub stopped: Option<Layout>,
    pub created: Layout,
    pub deleted: Layout,
}

pub(super) type Visitor<'v> = &'v mut dyn FnMut(&Workload) -> Result<(), Refusal>;

struct Walk<'w, 'a> {
    context: &'w Context<'a>,
    transition: Transition<'w>,
    visitor: Visitor<'w>,
}

/// Calls `visitor` for each workload: named shards by name, then the unnamed ones.
pub(super) fn visit<'w>(
    context: &'w Context,
    transition: Transition<'w>,
    visitor: Visitor<'w>,
) -> Result<(), Refusal> {
    let name = context.cluster.workload_name(&transition.latest.name);
    let mut walk = Walk { context, transition, visitor };
    if transition.latest.sharding.is_none() {
        return walk.visit(
            &name,
            None,
            "",
            transition.before.map(|before| &before.spec),
            transition.after.map(|after| &after.spec),
        );
    }
    let supplied = transition.before.map(|before| context.shards(before)).unwrap_or_default();
    context.budget.spend(supplied.len() as i64, Budget::NAME_COST)?;
    let before = transition.before.map_or_else(Vec::new, |before| shard_sets(before, &supplied));
    let existing = members(&before);
    let after = transition.after.map_or_else(Vec::new, |after| shard_sets(after, &existing));

    let mut named = IndexMap::<&str, [Option<&ShardSet>; 2]>::new();
    let mut unnamed = IndexMap::<&str, [Option<&ShardSet>; 2]>::new();
    for (side, sets) in [&before, &after].into_iter().enumerate() {
        for set in sets {
            set.named.iter().for_each(|shard| named.entry(shard).or_default()[side] = Some(set));
            unnamed.entry(set.template).or_default()[side] = Some(set);
        }
    }
    let mut named: Vec<_> = named.into_iter().collect();
    named.sort_by_key(|(shard, _)| *shard);
    for (shard, sets) in named {
        let template = sets[1].or(sets[0]).map_or("", |set| set.template);
        let [before, after] = sets.map(|set| set.map(|set| &*set.spec));
        walk.visit(shard, None, template, before, after)?;
    }
    let name = unnamed_shard(&name);
    for (template, sets) in unnamed {
        let [had, has] = sets.map(|set| set.map_or(0, |set| set.unnamed));
        let [before, after] = sets.map(|set| set.map(|set| &*set.spec));
        for (count, before, after) in
            [(had.min(has), before, after), (has - had, None, after), (had - has, before, None)]
        {
            if count > 0 {
                walk.visit(&name, Some(count), template, before, after)?;
            }
        }
    }
    Ok(())
}

/// The named shards of these sets, each with the set that it is now in.
fn members(sets: &[ShardSet]) -> Vec<Shard> {
    let of_set =
        |set: &ShardSet| set.named.iter().map(|name| Shard::new(name, set.template)).collect::<Vec<_>>();
    sets.iter().flat_map(of_set).collect()
}

impl Walk<'_, '_> {
    fn visit(
        &mut self,
        name: &str,
        unnamed_count: Option<i64>,
        shard_template: &str,
        before: Option<&WorkloadSpec>,
        after: Option<&WorkloadSpec>,
    ) -> Result<(), Refusal> {
        let Some(latest) = after.or(before) else { return Ok(()) };
        let context = self.context;
        if self.transition.latest.sharding.is_some() {
            let names = latest.shape.offline.len() + 4 * latest.shape.templates.len() + 4;
            context.budget.spend(names as i64, Budget::NAME_COST / 4)?;
        }
        let is_flat = |spec: Option<&WorkloadSpec>| spec.is_some_and(|spec| spec.is_flat);
        let assigned = is_flat(before).then(|| context.assignment(name)).flatten();
        if is_flat(before) && assigned.is_none() && unnamed_count.is_none() {
            let checks = format!(
                "the flat ordinals of {}, taken as freshly assigned",
                quoted(&self.transition.latest.name)
            );
            let object = if self.transition.latest.sharding.is_some() {
                "its InstanceSets".into()
            } else {
                format!("InstanceSet {}", quoted(name))
            };
            context.lacks(Kind::InstanceSet, &object, &checks);
        }
        let lay_out = |spec: Option<&WorkloadSpec>, assigned| {
            spec.map_or_else(Layout::default, |spec| Layout::real(name, spec, assigned))
        };
        let held = assigned.clone().unwrap_or_default();
        let mut pods_before = lay_out(before, &held);
        let held =
            assigned.unwrap_or_else(|| if is_flat(before) { pods_before.assignment() } else { held.clone() });
        let mut pods_after = lay_out(after, &held);
        let mut stopped = None;
        match self.transition.stopped() {
            (true, false) if after.is_some() => stopped = Some(std::mem::take(&mut pods_before)),
            (false, true) => pods_after = Layout::default(),
            _ => {}
        }
        (self.visitor)(&Workload {
            name,
            is_named: unnamed_count.is_none(),
            count: unnamed_count.unwrap_or(1),
            shard_template,
            fate: fate(before.is_some(), after.is_some()),
            stopped,
            created: pods_after.without(&pods_before),
            deleted: pods_before.without(&pods_after),
            before: Pods { spec: before.unwrap_or(latest), layout: pods_before },
            after: Pods { spec: latest, layout: pods_after },
        })
    }
}
