//! The workloads of a component before and after a change: one, or one for each shard.

use std::rc::Rc;

use indexmap::IndexMap;

use super::Rollout;
use super::transition::{Transition, fate};
use crate::api::{Component, Kind, Shard, WorkloadSpec};
use crate::diagnostic::Code;
use crate::diagnostic::wording::quoted;
use crate::instances::{Layout, ShardSet, shard_sets, unnamed_shard};
use crate::plan::Fate;
use crate::plan::budget::Budget;
use crate::plan::context::{Context, Refusal};
use crate::plan::standing::{Facts, running};

/// One side of a workload's change. Where the workload does not exist or is stopped, it has no pods.
pub(in crate::plan) struct Pods {
    pub spec: Rc<WorkloadSpec>,
    pub shard_template: String,
    pub layout: Layout,
}

/// A component, a shard, or several alike shards whose names are not known.
pub(in crate::plan) struct Workload {
    pub name: String,
    pub is_named: bool,
    pub count: i64,
    pub shard_template: String,
    pub fate: Fate,
    /// The pods of the present spec, even if it is stopped or others are running.
    pub specified: Layout,
    /// Whether the pods that run are not those of the present spec.
    pub has_drifted: bool,
    pub before: Pods,
    pub after: Pods,
    pub created: Layout,
    pub deleted: Layout,
    /// Empty until `observe` is called.
    pub facts: Facts,
    pub rollout: Rollout,
}

impl Workload {
    /// Reads the roles and readiness of its pods.
    pub fn observe(&mut self, context: &Context, component: &Component) {
        self.facts = Facts::gather(context, component, self.is_named.then_some(&self.before.layout));
    }

    /// The pods that are there before and after, in their later groups.
    pub fn remaining(&self) -> Layout {
        self.after.layout.without(&self.created)
    }

    /// Whether any pod comes, goes or is interrupted.
    pub fn moves(&self) -> bool {
        !self.created.is_empty() || !self.deleted.is_empty() || !self.rollout.pods.is_empty()
    }
}

/// A set of shards, or a plain component, on one side of the change.
#[derive(Clone)]
struct Side<'s> {
    template: &'s str,
    spec: Rc<WorkloadSpec>,
}

/// Named shards come by name, then the unnamed ones.
pub(in crate::plan) fn of(context: &Context, transition: Transition) -> Result<Vec<Workload>, Refusal> {
    let name = context.cluster.workload_name(&transition.latest.name);
    if transition.latest.sharding.is_none() {
        let side = |component: &Component| Side { template: "", spec: Rc::new(component.spec.clone()) };
        let sides = [transition.before.map(side), transition.after.map(side)];
        return Ok(Vec::from_iter(workload(context, transition, &name, None, sides)));
    }
    let supplied = transition.before.map(|before| context.shards(before)).unwrap_or_default();
    context.budget.spend(supplied.len() as i64, Budget::NAME_COST)?;
    let standing = transition.before.map(|before| running::with_every_shard(context, before, &supplied));
    let before = standing.as_ref().map_or_else(Vec::new, |before| shard_sets(before, &supplied));
    let after = transition.after.map_or_else(Vec::new, |after| shard_sets(after, &members(&before)));
    let has_surplus =
        standing.as_ref().map(|before| before.shards()) != transition.before.map(Component::shards);

    let mut named = IndexMap::<&str, [Option<Side>; 2]>::new();
    let mut unnamed = IndexMap::<&str, ([i64; 2], [Option<Side>; 2])>::new();
    for (index, sets) in [&before, &after].into_iter().enumerate() {
        for set in sets {
            let side = Side { template: set.template, spec: Rc::new(set.spec.clone().into_owned()) };
            set.named.iter().for_each(|shard| named.entry(shard).or_default()[index] = Some(side.clone()));
            let (counts, sides) = unnamed.entry(set.template).or_default();
            (counts[index], sides[index]) = (set.unnamed, Some(side));
        }
    }
    named.sort_by_cached_key(|name, _| name.to_string());
    let name = unnamed_shard(&name);
    let unnamed = unnamed.into_values().flat_map(|([had, has], [before, after])| {
        let kept = [before.clone(), after.clone()];
        [(had.min(has), kept), (has - had, [None, after]), (had - has, [before, None])]
    });
    let unnamed =
        unnamed.filter(|(count, _)| *count > 0).map(|(count, sides)| (name.as_str(), Some(count), sides));
    let mut workloads = Vec::new();
    for (name, count, sides) in named.into_iter().map(|(name, sides)| (name, None, sides)).chain(unnamed) {
        let shapes = sides.iter().flatten().map(|side| &side.spec.shape);
        let parts =
            shapes.map(|shape| shape.offline.len() + 16 * (shape.templates.len() + 1)).max().unwrap_or(0);
        context.budget.spend(parts as i64, Budget::NAME_COST / 4)?;
        workloads.extend(workload(context, transition, name, count, sides));
    }
    if let Some(last) = workloads.last_mut().filter(|_| has_surplus) {
        last.has_drifted = true;
    }
    Ok(workloads)
}

/// The named shards of these sets, each with the set that it is now in.
fn members(sets: &[ShardSet]) -> Vec<Shard> {
    let of_set =
        |set: &ShardSet| set.named.iter().map(|name| Shard::new(name, set.template)).collect::<Vec<_>>();
    sets.iter().flat_map(of_set).collect()
}

fn workload(
    context: &Context,
    transition: Transition,
    name: &str,
    unnamed_count: Option<i64>,
    [before, after]: [Option<Side>; 2],
) -> Option<Workload> {
    let latest = after.as_ref().or(before.as_ref())?;
    let was_flat = before.as_ref().is_some_and(|side| side.spec.is_flat);
    let assigned = was_flat.then(|| context.assignment(name)).flatten();
    if was_flat && assigned.is_none() && unnamed_count.is_none() {
        let component = transition.latest;
        let checks = format!("the flat ordinals of {}, taken as freshly assigned", quoted(&component.name));
        let object = if component.sharding.is_some() {
            "its InstanceSets".into()
        } else {
            format!("InstanceSet {}", quoted(name))
        };
        context.lacks(Kind::InstanceSet, &object, &checks, &[Code::DELETES_LEADER]);
    }
    let lay_out = |side: &Option<Side>, held| {
        side.as_ref().map_or_else(Layout::default, |side| Layout::real(name, &side.spec, held))
    };
    let held = assigned.clone().unwrap_or_default();
    let specified = lay_out(&before, &held);
    let held = if was_flat && assigned.is_none() { specified.assignment() } else { held.clone() };
    let (was_stopped, is_stopped) = transition.stopped();
    let wanted = lay_out(&after, &held);
    let wanted = if is_stopped { wanted.emptied() } else { wanted };
    let expected = if was_stopped { specified.emptied() } else { specified.clone() };
    let is_observable = unnamed_count.is_none() && !context.memory.is_settled(&transition.latest.name);
    let spec_before = before.as_ref().filter(|_| is_observable).map(|side| &*side.spec);
    let drifted = spec_before.and_then(|spec| running::pods(context, spec, &held, &expected, &wanted));
    let (has_drifted, there) = (drifted.is_some(), drifted.unwrap_or(expected));
    let pods = |side: &Side, layout| Pods {
        spec: side.spec.clone(),
        shard_template: side.template.to_owned(),
        layout,
    };
    Some(Workload {
        name: name.to_owned(),
        is_named: unnamed_count.is_none(),
        count: unnamed_count.unwrap_or(1),
        shard_template: latest.template.to_owned(),
        fate: fate(before.is_some(), after.is_some()),
        specified,
        has_drifted,
        created: wanted.without(&there),
        deleted: there.without(&wanted),
        before: pods(before.as_ref().unwrap_or(latest), there),
        after: pods(latest, wanted),
        facts: Facts::default(),
        rollout: Rollout::default(),
    })
}
