use std::borrow::Cow;

use indexmap::{IndexMap, IndexSet};

use crate::api::{Component, Shard, WorkloadSpec};

/// The shards of one shard template, or the default ones.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ShardSet<'c> {
    /// The shard template; empty for the default set.
    pub template: &'c str,
    /// The spec of each of these shards.
    pub spec: Cow<'c, WorkloadSpec>,
    /// The existing shards that stay in it, by name.
    pub named: Vec<String>,
    /// How many more it wants. Their names are random, or were not supplied.
    pub unnamed: i64,
}

/// What stands for the name of a shard that is not known.
pub fn unnamed_shard(workload: &str) -> String {
    [workload, "-???"].concat()
}

/// Which of the existing shards a sharding keeps, set by set, with the default set first. A set
/// that is too large loses the names that sort last. Empty for a plain component.
pub fn shard_sets<'c>(component: &'c Component, existing: &[Shard]) -> Vec<ShardSet<'c>> {
    let Some(sharding) = &component.sharding else { return Vec::new() };
    let in_templates: i64 = sharding.templates.iter().map(|template| template.shards).sum();
    let set =
        |template, spec, wanted: i64| ShardSet { template, spec, named: Vec::new(), unnamed: wanted.max(0) };
    let mut sets = vec![set("", Cow::Borrowed(&component.spec), sharding.shards - in_templates)];
    let (mut by_template, mut by_id) = (IndexMap::new(), IndexMap::new());
    for template in &sharding.templates {
        by_template.insert(template.name.as_str(), sets.len());
        for id in &template.shard_ids {
            by_id.insert(id.as_str(), sets.len());
        }
        sets.push(set(&template.name, Cow::Owned(template.overriding(&component.spec)), template.shards));
    }

    let mut passed_over: IndexSet<&str> = sharding.offline.iter().map(String::as_str).collect();
    for shard in existing.iter().filter(|shard| !shard.is_being_deleted && passed_over.insert(&shard.name)) {
        let position = match shard.template.as_str() {
            "" => Some(shard.name.rsplit('-').next().and_then(|id| by_id.get(id)).unwrap_or(&0)),
            template => by_template.get(template),
        };
        if let Some(&position) = position {
            sets[position].named.push(shard.name.clone());
        }
    }
    for set in &mut sets {
        set.named.sort_by_cached_key(String::clone);
        set.named.truncate(usize::try_from(set.unnamed).unwrap_or(usize::MAX));
        set.unnamed -= set.named.len() as i64;
    }
    sets
}
