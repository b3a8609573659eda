//! Flat ordinals: all of a workload's templates share one run of numbers, so which pod a template
//! gets depends on which it had.

use std::sync::Arc;

use super::{Group, OrdinalSet};
use crate::api::InstanceSet;

/// Handing an ordinal from one template to another takes two rounds; this is ample.
const MOST_ROUNDS: usize = 8;

/// The ordinals that each template holds; `""` is the default group.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
pub struct Assignment(pub Vec<(Arc<str>, OrdinalSet)>);

impl From<&InstanceSet> for Assignment {
    fn from(set: &InstanceSet) -> Self {
        let read = |(template, ordinals): &(String, Vec<i64>)| {
            (template.as_str().into(), ordinals.iter().map(|ordinal| (*ordinal, *ordinal)).collect())
        };
        Self(set.assigned_ordinals.iter().map(read).collect())
    }
}

/// The number after a name's last dash, which is all that flat mode reads of an offline name.
pub(crate) fn trailing_ordinal(name: &str) -> Option<i64> {
    name.rsplit_once('-')?.1.parse::<i32>().ok().map(i64::from)
}

pub(super) fn offline_ordinals(offline: &[Arc<str>]) -> OrdinalSet {
    offline.iter().filter_map(|name| trailing_ordinal(name)).map(|ordinal| (ordinal, ordinal)).collect()
}

/// An empty default group does not exist for KubeBlocks, so its declared ordinals reserve nothing.
pub(super) fn takes_part(group: &Group) -> bool {
    group.wanted > 0 || !group.template.is_empty()
}

fn union<'s>(sets: impl Iterator<Item = &'s OrdinalSet>) -> OrdinalSet {
    sets.flat_map(OrdinalSet::runs).copied().collect()
}

/// Gives each group its ordinals, feeding each round's result back until it settles.
pub(super) fn assign(groups: &mut [Group], offline: &[Arc<str>], assigned: &Assignment) {
    let offline = offline_ordinals(offline);
    let reserved =
        union(groups.iter().filter(|group| takes_part(group)).map(|group| &group.declared)).union(&offline);
    let mut of_unknown_templates = Vec::new();
    for (template, ordinals) in &assigned.0 {
        match groups.binary_search_by(|group| group.template.cmp(template)) {
            Ok(position) => groups[position].ordinals = ordinals.clone(),
            Err(_) => of_unknown_templates.push(ordinals),
        }
    }
    let mut stale = union(of_unknown_templates.into_iter());
    for _ in 0..MOST_ROUNDS {
        if !run_round(groups, &std::mem::take(&mut stale), &offline, &reserved) {
            break;
        }
    }
    groups[0].offline = offline;
}

/// Returns whether a group is still short of ordinals, which a later round may free.
fn run_round(groups: &mut [Group], stale: &OrdinalSet, offline: &OrdinalSet, reserved: &OrdinalSet) -> bool {
    let of_default = groups[0].ordinals.clone();
    let of_templates = union(groups[1..].iter().map(|group| &group.ordinals)).union(stale);
    let used = of_default.union(&of_templates);
    // Free ordinals are only ever taken from the bottom, so one pool serves every group in turn.
    let mut free = OrdinalSet::unbounded().without(&used).without(reserved);
    let mut is_short = false;
    for group in groups {
        let usable = group.declared.without(offline);
        let kept = if group.declared.is_empty() {
            group.ordinals.without(reserved)
        } else {
            group.ordinals.intersection(&usable)
        };
        let missing = group.wanted - kept.len();
        group.ordinals = if missing <= 0 {
            kept.lowest(group.wanted)
        } else if group.declared.is_empty() {
            let added = free.clone().lowest(missing);
            free = free.without(&added);
            kept.union(&added)
        } else {
            // An ordinal passes directly only between the default group and a template.
            let passing = if group.template.is_empty() { &of_templates } else { &of_default };
            let unheld = usable.without(&kept);
            let added = unheld.without(&used).union(&unheld.intersection(passing)).lowest(missing);
            is_short |= added.len() < missing;
            kept.union(&added)
        };
    }
    is_short
}
