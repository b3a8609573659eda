//! Which deleted Cluster a created one was meant to be. Kubernetes itself knows no renaming.

use indexmap::IndexMap;

use super::versions::Versions;
use crate::api::Cluster;
use crate::input::Input;

/// For each Cluster that goes, the `NAMESPACE/NAME` or `NAME` of the new one that is like it.
pub(super) fn find(input: &Input, clusters: &[Versions], is_live: bool) -> Vec<Option<String>> {
    let (mut gone, mut created) = (Vec::new(), Vec::new());
    for (position, versions) in clusters.iter().enumerate() {
        match (versions.old, versions.new) {
            (Some(old), None) => gone.push((position, old)),
            (None, Some(new)) if versions.present(is_live).is_none() => created.push((position, new)),
            _ => {}
        }
    }
    // From the surest down. A chart can write the name into the spec, so the last asks only for the same parts.
    let likenesses: [&dyn Fn(&Cluster) -> String; 4] = [
        &|cluster| [&cluster.meta.name, "/", &parts(cluster)].concat(),
        &|cluster| {
            [namespace(cluster), "/", &input.object(cluster.meta.document)["spec"].to_string()].concat()
        },
        &|cluster| input.object(cluster.meta.document)["spec"].to_string(),
        &|cluster| [namespace(cluster), "/", &parts(cluster)].concat(),
    ];
    let mut successors = vec![None; clusters.len()];
    let mut is_paired = vec![false; clusters.len()];
    for likeness in likenesses.iter().filter(|_| !gone.is_empty() && !created.is_empty()) {
        let mut groups = IndexMap::<String, [Vec<usize>; 2]>::new();
        for (side, members) in [&gone, &created].into_iter().enumerate() {
            for (position, cluster) in members.iter().filter(|(position, _)| !is_paired[*position]) {
                groups.entry(likeness(cluster)).or_default()[side].push(*position);
            }
        }
        for [old, new] in groups.values().filter(|[old, new]| old.len() == new.len()) {
            for (old, new) in old.iter().zip(new) {
                (is_paired[*old], is_paired[*new]) = (true, true);
                successors[*old] = clusters[*new].new.map(|new| new.meta.title());
            }
        }
    }
    successors
}

fn namespace(cluster: &Cluster) -> &str {
    cluster.meta.namespace.as_deref().unwrap_or_default()
}

fn parts(cluster: &Cluster) -> String {
    let parts = cluster.components().iter();
    let names = parts.flat_map(|part| [&part.name, "=", part.definition.as_deref().unwrap_or_default(), ","]);
    names.chain(cluster.definition.as_deref()).collect()
}
