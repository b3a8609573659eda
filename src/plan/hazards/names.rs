//! Hazards of names that do not mean what their author thinks.

use std::sync::Arc;

use indexmap::IndexSet;

use super::{Cause, Found, Subject};
use crate::api::{Component, Direction, Entry};
use crate::diagnostic::wording::{did_you_mean, listed, quoted};
use crate::diagnostic::{Code, Diagnostic};
use crate::instances::{Layout, trailing_ordinal, unnamed_shard};
use crate::plan::derive::Names;
use crate::plan::workloads::Workload;
use crate::plan::{ComponentPlan, Fate};
use crate::validate::scaling::pod_hint;

#[derive(Default)]
pub(super) struct Findings {
    phantoms: Found,
    stay_offline: Found,
    /// Whether KubeBlocks follows other pods than those that come and go.
    tracks_wrong_pods: bool,
    never_come: Found,
    never_go: Found,
    /// For an edit, the new offline names that no workload has had a pod for yet.
    unmatched: Option<Vec<Arc<str>>>,
    unmatched_hint: String,
}

impl Findings {
    pub fn inspect(&mut self, subject: &Subject, workload: &Workload) {
        let (Some(before), Some(after), Fate::Kept) =
            (subject.transition.before, subject.transition.after, workload.fate)
        else {
            return;
        };
        match subject.cause {
            Cause::Request { entry, names } if entry.shards.is_none() => {
                names
                    .to_offline
                    .iter()
                    .filter(|name| !workload.before.layout.contains(name))
                    .for_each(|name| self.phantoms.push(name));
                names
                    .to_online
                    .iter()
                    .filter(|name| !workload.after.layout.contains(name))
                    .for_each(|name| self.stay_offline.push(name));
                self.compare_prediction(before, after, workload);
            }
            Cause::Rollback => self.compare_prediction(before, after, workload),
            Cause::Edit if before.spec.shape.offline != after.spec.shape.offline => {
                self.inspect_edit(before, after, workload)
            }
            _ => {}
        }
    }

    fn compare_prediction(&mut self, before: &Component, after: &Component, workload: &Workload) {
        let spec = workload.after.spec;
        if !spec.is_flat && spec.ordinals.ranges.is_empty() && workload.shard_template.is_empty() {
            return;
        }
        let [had, has] =
            [before, after].map(|component| Layout::predicted(workload.name, &component.spec.shape));
        let (to_come, to_go) = (has.without(&had), had.without(&has));
        let differ = |a: &Layout, b: &Layout| !a.without(b).is_empty() || !b.without(a).is_empty();
        self.tracks_wrong_pods |= differ(&to_come, &workload.created) || differ(&to_go, &workload.deleted);
        self.never_come.add(&to_come.without(&workload.after.layout));
        self.never_go.add(&to_go.shared_with(&workload.after.layout));
    }

    fn inspect_edit(&mut self, before: &Component, after: &Component, workload: &Workload) {
        let only_in = |one: &Component, other: &Component| {
            let others: IndexSet<&str> = other.spec.shape.offline.iter().map(|name| &**name).collect();
            one.spec
                .shape
                .offline
                .iter()
                .filter(|name| !others.contains(&***name))
                .cloned()
                .collect::<Vec<_>>()
        };
        let pods = &workload.before.layout;
        let unmatched = self.unmatched.get_or_insert_with(|| only_in(after, before));
        let shard_prefix = workload.name.strip_suffix(&unnamed_shard("")[1..]);
        unmatched.retain(|name| match shard_prefix {
            // Any id could be one of the shards that were not supplied.
            Some(prefix) => !name.starts_with(prefix),
            None if pods.is_flat() => !trailing_ordinal(name)
                .is_some_and(|ordinal| pods.contains(&format!("{}-{ordinal}", workload.name))),
            None => !pods.contains(name),
        });
        if let Some(first) = unmatched.first().filter(|_| self.unmatched_hint.is_empty()) {
            self.unmatched_hint = pod_hint(first, pods);
        }
        // Tidying the list is harmless unless another pod comes in the name's place.
        if workload.is_named && !workload.created.is_empty() {
            let stays_away =
                |name: &&Arc<str>| pods.split(name).is_some() && !workload.after.layout.contains(name);
            only_in(before, after).iter().filter(stays_away).for_each(|name| self.stay_offline.push(name));
        }
    }

    pub fn report(&self, subject: &Subject, plan: &ComponentPlan, found: &mut Vec<Diagnostic>) {
        found.extend(self.unfinished(subject, plan));
        if let Cause::Request { entry, names } = subject.cause {
            self.report_request(subject, plan, entry, names, found);
        }
        if let Some(absent) = self.stay_offline.if_any() {
            let instead = match plan.create.len() {
                0 => String::new(),
                _ => format!(
                    "; {} comes instead",
                    listed(&plan.create.iter().map(|pod| &pod.name).collect::<Vec<_>>())
                ),
            };
            let message = format!(
                "{} leaves the offline list of {} but does not come back{instead}",
                absent.list(),
                subject.title()
            );
            let help = "Pods take the lowest free ordinals. `podplan suggest --restore POD` writes the change that brings back that very pod.";
            found.push(subject.hazard(
                Code::INSTANCE_STAYS_OFFLINE,
                Direction::Out,
                message,
                help,
                &absent.first,
            ));
        }
        let component = subject.transition.latest;
        if let Some(unmatched) = self.unmatched.as_ref().filter(|names| !names.is_empty()) {
            let names: Vec<_> = unmatched.iter().collect();
            let index = component.spec.shape.offline.iter().position(|name| name == names[0]).unwrap_or(0);
            let message = format!(
                "{} has no pod {}, so listing it offline removes nothing",
                subject.title(),
                listed(&names)
            );
            let path = component.spec_path(&format!("offlineInstances[{index}]"));
            found.push(
                Diagnostic::new(Code::UNKNOWN_OFFLINE_INSTANCE, message, self.unmatched_hint.clone())
                    .at(None, path)
                    .with_pods(&names),
            );
        }
        found.extend(unknown_offline_shard(subject));
    }

    fn unfinished(&self, subject: &Subject, plan: &ComponentPlan) -> Option<Diagnostic> {
        const EDIT_INSTEAD: &str =
            "Make the change by editing the Cluster: `podplan suggest --as patch` writes the edit.";
        if subject.transition.stopped().1
            && matches!(subject.cause, Cause::Request { .. })
            && plan.totals.pods_created > 0
        {
            let message = format!(
                "{} is stopped, so the pods that the request waits for do not come until it is started",
                subject.title()
            );
            let pods: Vec<String> =
                plan.create.iter().take(Diagnostic::LISTED_PODS).map(|pod| pod.name.clone()).collect();
            return Some(subject.hazard(
                Code::MAY_NEVER_FINISH,
                Direction::Out,
                message,
                "Start the component first.",
                &pods,
            ));
        }
        if !self.tracks_wrong_pods {
            return None;
        }
        let (awaited, direction, outcome) = match (self.never_come.if_any(), self.never_go.if_any()) {
            (Some(pods), _) => {
                (&pods.first[..], Direction::Out, format!("waits for {}, which never comes", pods.list()))
            }
            (_, Some(pods)) => {
                (&pods.first[..], Direction::In, format!("waits for {} to go, which stays", pods.list()))
            }
            _ => (
                &[][..],
                Direction::In,
                "follows other pods than the real ones, so it can report success before they are done"
                    .to_owned(),
            ),
        };
        let message = format!(
            "KubeBlocks changes {} but {outcome}: its requests ignore a component's own ordinals, flat ordinals and shard templates",
            subject.title()
        );
        Some(subject.hazard(Code::MAY_NEVER_FINISH, direction, message, EDIT_INSTEAD, awaited))
    }

    fn report_request(
        &self,
        subject: &Subject,
        plan: &ComponentPlan,
        entry: &Entry,
        names: &Names,
        found: &mut Vec<Diagnostic>,
    ) {
        if let Some(phantoms) = self.phantoms.if_any() {
            let message = format!(
                "{} has no pod {}, yet KubeBlocks accepts the name and counts it",
                subject.title(),
                phantoms.list()
            );
            let help = "Its real pods follow other ordinals. `podplan suggest --remove POD` writes the change that removes a real one.";
            found.push(subject.hazard(Code::PHANTOM_INSTANCE, Direction::In, message, help, &phantoms.first));
        }
        if let Some(&(direction, index)) = names.dropped.first() {
            let dropped: Vec<_> =
                names.dropped.iter().map(|&(direction, index)| &entry.names(direction)[index]).collect();
            let message = format!(
                "the ignore annotation drops {} from the request for {}; a stated count still applies",
                listed(&dropped),
                subject.title()
            );
            let help = "Correct or remove the name, and drop the annotation so that wrong names are refused.";
            found.push(
                Diagnostic::new(Code::INSTANCE_IGNORED, message, help)
                    .at(None, entry.name_path(direction, index))
                    .with_pods(&dropped),
            );
        }
        if entry.names(Direction::In).is_empty() && entry.names(Direction::Out).is_empty() {
            return;
        }
        let is_named = |pod: &str| names.to_offline.binary_search_by(|name| (**name).cmp(pod)).is_ok();
        // With names only for the scale-out, a scale-in by count is what was asked for.
        if entry.names(Direction::In).is_empty() && entry.scale_in.is_some() {
            return;
        }
        let mut others = Found::default();
        plan.delete.iter().filter(|pod| !is_named(&pod.name)).for_each(|pod| others.push(&pod.name));
        if let Some(others) = others.if_any() {
            let message =
                format!("{} also loses {}, which the request does not name", subject.title(), others.list());
            let help =
                "Name every pod that should go, and let `replicaChanges` equal their number or leave it out.";
            found.push(subject.hazard(
                Code::DELETES_UNNAMED_INSTANCE,
                Direction::In,
                message,
                help,
                &others.first,
            ));
        }
    }
}

fn unknown_offline_shard(subject: &Subject) -> Option<Diagnostic> {
    let (before, after) = (subject.transition.before?, subject.transition.after?);
    let (had, has) = (&before.sharding.as_ref()?.offline, &after.sharding.as_ref()?.offline);
    if had == has {
        return None;
    }
    let shards = subject.context.shards(before);
    let known: IndexSet<&str> =
        shards.iter().map(|shard| &shard.name).chain(had).map(String::as_str).collect();
    let prefix = subject.context.cluster.workload_name(&after.name) + "-";
    let is_unknown =
        |name: &String| !known.contains(name.as_str()) && (!shards.is_empty() || !name.starts_with(&prefix));
    let index = has.iter().position(is_unknown)?;
    let message = format!(
        "{} has no shard {}, so listing it offline removes nothing",
        subject.title(),
        quoted(&has[index])
    );
    let help = format!(
        "{}Write the shard's full name, {}.",
        did_you_mean(&has[index], shards.iter().map(|shard| &shard.name)),
        quoted(&(prefix + "<id>"))
    );
    Some(
        Diagnostic::new(Code::UNKNOWN_OFFLINE_INSTANCE, message, help)
            .at(None, format!("{}.offline[{index}]", after.path)),
    )
}
