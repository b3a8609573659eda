//! Which names have to be offline for a workload to end with exactly the pods asked for.

use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::target::Named;
use super::{invalid, unreachable};
use crate::diagnostic::wording::{counted, quoted};
use crate::instances::{Group, Layout, OrdinalSet};
use crate::plan::context::{Context, Refusal};
use crate::plan::effect::Workload;

/// Past this many names, a list of offline pods is no longer something to review.
const MOST_NAMES: i64 = 20_000;
/// A wider gap is bridged with `ordinals` instead of offline names.
const WIDEST_GAP: i64 = 100;

#[derive(Default)]
pub(super) struct Choice {
    /// Names to add to the offline list.
    pub offline: Vec<String>,
    /// New `ordinals` for templates; `""` is the component's own.
    pub ordinals: Vec<(Arc<str>, Value)>,
    pub deletions: i64,
    pub obstacle: Option<String>,
}

/// `workload` has the new sizes and the old offline list.
pub(super) fn choose(
    context: &Context,
    workload: &Workload,
    named: &Named,
    homes: &IndexMap<String, Arc<str>>,
    choice: &mut Choice,
) -> Result<(), Refusal> {
    if !workload.is_named {
        return Ok(());
    }
    let (before, after) = (&workload.before.layout, &workload.after.layout);
    let assigned = context.assignment(&workload.name).filter(|_| after.is_flat()).unwrap_or_default();
    for group in after.groups() {
        let ordinals_of = |names: &[String]| -> OrdinalSet {
            let own = names.iter().filter(|name| homes.get(*name) == Some(&group.template));
            own.filter_map(|name| after.split(name)).map(|(_, ordinal)| (ordinal, ordinal)).collect()
        };
        let had = before.group(&group.template).map(|group| group.ordinals.clone()).unwrap_or_default();
        let named_to_go = ordinals_of(&named.removed).union(&ordinals_of(&named.replaced));
        let (returning, kept) = (ordinals_of(&named.restored), ordinals_of(&named.kept));
        let room = group.wanted - returning.len() - kept.len();
        if room < 0 {
            let message = format!(
                "the goal keeps {} of {}, which is to have {}",
                counted(group.wanted - room, "pod"),
                quoted(&after.prefix(group)),
                group.wanted
            );
            return Err(invalid(message, "Ask for more replicas, or keep less."));
        }
        let others = had.without(&named_to_go).without(&kept).lowest(room);
        let wanted = others.union(&kept).union(&returning);
        let going = had.without(&wanted);
        choice.deletions += going.len();

        // A count alone drops the highest, so names are needed only if one that goes is below one that stays.
        let is_plain_shrink =
            named_to_go.is_empty() && going.runs().first().is_none_or(|run| Some(run.0) > wanted.last());
        let mut offline = if is_plain_shrink { OrdinalSet::EMPTY } else { going };
        if !returning.is_empty() {
            let mut free = free_ordinals(before, after, group).without(&had).without(&returning);
            for (template, ordinals) in &assigned.0 {
                free = free.without(ordinals);
                // An emptied template gets its old ordinals back before any other.
                if *template == group.template {
                    offline = offline.union(
                        &ordinals.without(&had).without(&returning).without(after.offline_with_stem("")),
                    );
                }
            }
            let filling = free.clone().lowest(room - others.len());
            let below = OrdinalSet::from_ranges(vec![(i32::MIN.into(), returning.last().unwrap_or(0))]);
            let gap = free.without(&filling).intersection(&below);
            let is_allowed = returning.without(&pool(group)).is_empty();
            if !is_allowed || gap.len() > WIDEST_GAP {
                let pod = after.name(group, returning.last().unwrap_or(0));
                choice.obstacle = Some(format!(
                    "{} can come back only if the `ordinals` of its template change",
                    quoted(&pod)
                ));
                choice.ordinals.push((group.template.clone(), declare(&wanted.union(&filling), group)));
            } else if let Some(&(first, _)) = gap.runs().first() {
                let pod = quoted(&after.name(group, first));
                choice.obstacle = Some(format!(
                    "pods take the lowest free ordinals, so {pod} has to be listed offline, and a request can list only pods that exist"
                ));
                offline = offline.union(&gap);
            }
        }
        if choice.offline.len() as i64 + offline.len() > MOST_NAMES {
            return Err(unreachable(
                format!("the goal would take more than {MOST_NAMES} offline names"),
                "Switch over to a low ordinal, then scale in by count.",
            ));
        }
        choice.offline.extend(offline.iter().map(|ordinal| after.name(group, ordinal)));
    }
    Ok(())
}

fn pool(group: &Group) -> OrdinalSet {
    if group.declared.is_empty() { OrdinalSet::unbounded() } else { group.declared.clone() }
}

/// The ordinals that a group would take for new pods.
fn free_ordinals(before: &Layout, after: &Layout, group: &Group) -> OrdinalSet {
    let mut free = pool(group).without(after.offline_with_stem(after.stem(group)));
    if after.is_flat() {
        free = free.without(&before.ordinals_with_stem(""));
        for other in after.groups().iter().filter(|other| other.template != group.template) {
            free = free.without(&other.declared);
        }
    }
    free
}

/// `ordinals` that give exactly these pods, and keep those that were declared above them.
fn declare(wanted: &OrdinalSet, group: &Group) -> Value {
    let above = OrdinalSet::from_ranges(vec![(wanted.last().unwrap_or(0), i32::MAX.into())]);
    let declared = wanted.union(&group.declared.intersection(&above));
    json!({"ranges": declared.runs().iter().map(|(start, end)| json!({"start": start, "end": end})).collect::<Value>()})
}
