use indexmap::IndexMap;

use super::{Assessment, Names};
use crate::api::{Cluster, Component, Direction};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic};
use crate::instances::{Layout, OrdinalSet, shard_sets};
use crate::plan::context::Context;

hazard!(
    INSTANCE_NAME_CLASH = "instance-name-clash",
    check,
    r#"
summary: Two components would produce the same pod name.
details: |
  The template `large` of component `db` and a component `db-large` both name their pods `<cluster>-db-large-N`.
  Rename the template, or give it `ordinals` that the other does not use.
sample:
  cluster: {spec: {componentSpecs: [{name: db, replicas: 3}, {name: db-large, replicas: 1}]}}
  scale: {scaleOut: {newInstances: [{name: large}]}}
miss: {scale: {scaleOut: {newInstances: [{name: big}]}}}
"#
);

/// The components that the change touches, as they will be.
type Changed<'c> = IndexMap<&'c str, Option<&'c Component>>;

fn check(change: &Assessment, found: &mut Vec<Diagnostic>) {
    let mut changed = Changed::new();
    for effect in change.effects {
        changed.entry(&effect.transition.latest.name).or_insert(effect.transition.after);
    }
    for subject in change.subjects() {
        let (mut pods, mut other) = (Names::default(), String::new());
        for created in subject.effect.named().map(|workload| &workload.created) {
            for group in created.groups() {
                let prefix = created.prefix(group);
                for (cluster, rival) in rivals(change.context, &changed, subject.name(), &prefix) {
                    let shared = group.ordinals.intersection(&taken(change.context, cluster, rival, &prefix));
                    shared.iter().for_each(|ordinal| pods.push(&created.name(group, ordinal)));
                    if !shared.is_empty() {
                        other = format!("{} of Cluster {}", rival.title(), quoted(&cluster.meta.name));
                    }
                }
            }
        }
        if !pods.is_empty() {
            let message = format!("{} and {other} would both have a pod {pods}", subject.title());
            let help = "Only one can exist. Give the template another name, or `ordinals` that the other does not use.";
            found.push(subject.hazard(Code::INSTANCE_NAME_CLASH, Direction::Out, message, help, &pods));
        }
    }
}

/// Names are joined with dashes, so every way to read a prefix as cluster, component and the rest is a rival.
fn rivals<'c>(
    context: &Context<'c>,
    changed: &Changed<'c>,
    own: &str,
    prefix: &str,
) -> Vec<(&'c Cluster, &'c Component)> {
    let mut rivals = Vec::new();
    for (cluster_end, _) in prefix.match_indices('-') {
        let (name, rest) = (&prefix[..cluster_end], &prefix[cluster_end + 1..]);
        let is_own = name == context.cluster.meta.name;
        let neighbour = || context.neighbours?.cluster_named(name, context.namespace);
        let Some(cluster) = (if is_own { Some(context.cluster) } else { neighbour() }) else { continue };
        for name in
            rest.match_indices('-').map(|(end, _)| &rest[..end]).filter(|name| !is_own || *name != own)
        {
            let rival =
                changed.get(name).filter(|_| is_own).copied().unwrap_or_else(|| cluster.component(name));
            rivals.extend(rival.map(|rival| (cluster, rival)));
        }
    }
    rivals
}

/// The ordinals of the rival's pods whose names have that prefix.
fn taken(context: &Context, cluster: &Cluster, rival: &Component, prefix: &str) -> OrdinalSet {
    let of_workload = |workload: &str, spec| {
        let stem = prefix.strip_prefix(workload).filter(|rest| rest.starts_with('-'))?;
        let pods = Layout::real(workload, spec, &context.assignment(workload).unwrap_or_default());
        Some(pods.ordinals_with_stem(stem.trim_matches('-')).into_owned())
    };
    if rival.sharding.is_none() {
        return of_workload(&cluster.workload_name(&rival.name), &rival.spec).unwrap_or_default();
    }
    let sets = shard_sets(rival, &context.objects.shards(&cluster.meta.name, &rival.name, context.namespace));
    let of_shards =
        sets.iter().flat_map(|set| set.named.iter().filter_map(|shard| of_workload(shard, &set.spec)));
    of_shards.fold(OrdinalSet::EMPTY, |all, taken| all.union(&taken))
}
