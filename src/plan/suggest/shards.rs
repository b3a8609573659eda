//! The part of a goal that is about whole shards.

use serde_json::Value;

use super::target::{Named, Wish};
use super::{Goal, invalid, unreachable};
use crate::api::{Component, write_field};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic};
use crate::instances::shard_sets;
use crate::plan::context::{Context, Refusal};

/// Takes the shard names out of `named`, and sets the shard counts and the offline shards.
pub(super) fn edit(
    context: &Context,
    goal: &Goal,
    named: &mut Named,
    after: &mut Component,
    cluster: &mut Value,
    wish: &mut Wish,
) -> Result<(), Refusal> {
    let component = wish.component;
    let (Some(had), Some(sharding)) = (&component.sharding, &mut after.sharding) else {
        let message = format!("{} is not a sharding, so it has no shard count", component.title());
        let refusal = Diagnostic::new(Code::SHARDS_ON_COMPONENT, message, "Use `--replicas`.");
        return if goal.shards.is_some() { Err(vec![refusal]) } else { Ok(()) };
    };
    let sets = shard_sets(component, &context.shards(component));
    let names_something = goal.keep_leader
        || [&named.removed, &named.replaced, &named.kept].iter().any(|names| !names.is_empty());
    if names_something && sets.iter().any(|set| set.unnamed > 0) {
        let message = format!("the input does not name every shard of {}", component.title());
        return Err(unreachable(message, "Add its Components to the input, or use `--live`."));
    }
    let set_of = |name: &str| {
        sets.iter().position(|set| set.named.binary_search_by(|shard| shard.as_str().cmp(name)).is_ok())
    };
    let take_shards =
        |names: &mut Vec<String>| names.extract_if(.., |name| set_of(name).is_some()).collect::<Vec<_>>();
    let (removed, replaced, kept) =
        (take_shards(&mut named.removed), take_shards(&mut named.replaced), take_shards(&mut named.kept));
    if let Some(shard) = named.restored.iter().find(|name| had.offline.contains(name)) {
        let message = format!("shard {} went with its data, and a new shard gets a new name", quoted(shard));
        return Err(unreachable(message, "Add a shard with `--shards`."));
    }

    sharding.shards = goal.shards.map_or(had.shards - removed.len() as i64, i64::from);
    for position in removed.iter().filter_map(|shard| set_of(shard)?.checked_sub(1)) {
        sharding.templates[position].shards -= 1;
        write_field(
            cluster,
            &format!("{}.shardTemplates[{position}].shards", component.path),
            sharding.templates[position].shards.into(),
        );
    }
    let default_size = (sharding.shards
        - sharding.templates.iter().map(|template| template.shards).sum::<i64>())
    .max(0) as usize;
    let holds_kept = |shard: &&String| {
        kept.contains(shard) || named.kept.iter().any(|pod| pod.starts_with(&format!("{shard}-")))
    };
    let left = sets[0].named.iter().filter(|shard| !removed.contains(shard) && !replaced.contains(shard));
    let (mut staying, others): (Vec<&String>, Vec<&String>) = left.partition(holds_kept);
    if staying.len() > default_size {
        let message = format!(
            "the goal keeps {} shards of {}, and leaves room for {default_size}",
            staying.len(),
            component.title()
        );
        return Err(invalid(message, "Ask for more shards, or keep fewer."));
    }
    staying.extend(others.iter().take(default_size - staying.len()));
    staying.sort_by_cached_key(|shard| shard.to_string());

    // The count alone removes the names that sort last; any other shard has to be listed.
    let by_count: Vec<&String> = sets[0].named.iter().take(default_size).collect();
    if by_count != staying || removed.iter().chain(&replaced).any(|shard| set_of(shard) != Some(0)) {
        let rules = context.rules();
        if !rules.chooses_shards && (context.is_release_certain() || rules.serves_old_api) {
            let message = format!("{} cannot be told which shard goes", context.release_title());
            return Err(unreachable(message, "Lower the count with `--shards`, or upgrade to 1.1 first."));
        }
        let going = sets[0].named.iter().filter(|shard| staying.binary_search(shard).is_err());
        let of_templates = removed.iter().chain(&replaced).filter(|shard| set_of(shard) != Some(0));
        sharding.offline.extend(going.chain(of_templates).cloned());
        write_field(cluster, &format!("{}.offline", component.path), sharding.offline.clone().into());
        wish.obstacle =
            Some("a request sets only the number of shards, and those whose names sort last go".into());
    }
    Ok(())
}
