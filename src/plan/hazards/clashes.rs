//! Names are joined with dashes, so `a` with template `b` and a component `a-b` name their pods alike.

use super::{Found, Subject};
use crate::api::{Cluster, Component, Direction};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic};
use crate::instances::{Group, Layout, shard_sets};
use crate::plan::context::Context;
use crate::plan::workloads::Workload;

#[derive(Default)]
pub(super) struct Findings {
    pods: Found,
    rival: String,
}

impl Findings {
    pub fn inspect(&mut self, subject: &Subject, workload: &Workload) {
        if !workload.is_named {
            return;
        }
        let context = subject.context;
        for group in workload.created.groups() {
            let prefix = workload.created.prefix(group);
            // Every way to read the name as cluster, component and the rest is a possible rival.
            for (cluster_end, _) in prefix.match_indices('-') {
                let name = &prefix[..cluster_end];
                let is_own = name == context.cluster.meta.name;
                let neighbour = || context.neighbours?.cluster_named(name, context.namespace);
                let Some(cluster) = (if is_own { Some(context.cluster) } else { neighbour() }) else {
                    continue;
                };
                let rest = &prefix[cluster_end + 1..];
                for (end, _) in rest.match_indices('-') {
                    let name = &rest[..end];
                    let rival = match subject.all.other(name).filter(|_| is_own) {
                        _ if is_own && name == subject.transition.latest.name => None,
                        Some(changed) => changed.after,
                        None => cluster.component(name),
                    };
                    if let Some(rival) = rival {
                        self.compare(context, &workload.created, group, &prefix, cluster, rival);
                    }
                }
            }
        }
    }

    fn compare(
        &mut self,
        context: &Context,
        created: &Layout,
        group: &Group,
        prefix: &str,
        cluster: &Cluster,
        rival: &Component,
    ) {
        let mut compare_with = |workload: &str, spec| {
            let Some(stem) = prefix.strip_prefix(workload).filter(|rest| rest.starts_with('-')) else {
                return;
            };
            let pods = Layout::real(workload, spec, &context.assignment(workload).unwrap_or_default());
            let shared = group.ordinals.intersection(&pods.ordinals_with_stem(stem.trim_matches('-')));
            for ordinal in shared.iter() {
                self.pods.push(&created.name(group, ordinal));
            }
            if !shared.is_empty() {
                self.rival = format!("{} of Cluster {}", rival.title(), quoted(&cluster.meta.name));
            }
        };
        if rival.sharding.is_none() {
            return compare_with(&cluster.workload_name(&rival.name), &rival.spec);
        }
        let sets =
            shard_sets(rival, &context.objects.shards(&cluster.meta.name, &rival.name, context.namespace));
        for set in &sets {
            set.named.iter().for_each(|shard| compare_with(shard, &set.spec));
        }
    }

    pub fn report(&self, subject: &Subject, found: &mut Vec<Diagnostic>) {
        if let Some(pods) = self.pods.if_any() {
            let message =
                format!("{} and {} would both have a pod {}", subject.title(), self.rival, pods.list());
            let help = "Only one can exist. Give the template another name, or `ordinals` that the other does not use.";
            found.push(subject.hazard(Code::INSTANCE_NAME_CLASH, Direction::Out, message, help, &pods.first));
        }
    }
}
