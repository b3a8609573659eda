use indexmap::IndexSet;

use super::{Assessment, Cause, Subject};
use crate::diagnostic::wording::{did_you_mean, listed, quoted};
use crate::diagnostic::{Code, Diagnostic};
use crate::instances::{trailing_ordinal, unnamed_shard};
use crate::validate::scaling::pod_hint;

hazard!(
    UNKNOWN_OFFLINE_INSTANCE = "unknown-offline-instance",
    check,
    r#"
summary: A new `offlineInstances` entry matches no pod.
details: |
  Nothing checks that list in a Cluster edit. With a misspelt name and a lower `replicas`, the highest ordinal
  goes instead of the pod that was meant. Use the pod's full name.
sample:
  component: {}
  edit: {replicas: 2, offlineInstances: [db-1]}
miss: {edit: {offlineInstances: [demo-db-1]}}
"#
);

fn check(change: &Assessment, found: &mut Vec<Diagnostic>) {
    for subject in change.subjects().filter(|subject| matches!(subject.cause, Cause::Edit)) {
        found.extend(unknown_pods(&subject));
        found.extend(unknown_shard(&subject));
    }
}

fn unknown_pods(subject: &Subject) -> Option<Diagnostic> {
    let (before, after) = subject.effect.transition.both()?;
    let mut unmatched = after.spec.shape.offline_unlike(&before.spec.shape);
    let mut hint = None;
    for workload in subject.effect.staying() {
        let has = |name: &str| workload.specified.contains(name) || workload.before.layout.contains(name);
        // A name below a pod that comes keeps its ordinal from being taken instead.
        let bridges_gap = |name: &str| {
            let place = workload.after.layout.split(name);
            place.is_some_and(|(stem, ordinal)| {
                workload.created.ordinals_with_stem(stem).last() > Some(ordinal)
            })
        };
        unmatched.retain(|name| !bridges_gap(name));
        let shard_prefix = workload.name.strip_suffix(&unnamed_shard("")[1..]);
        unmatched.retain(|name| match shard_prefix {
            // Any id could be one of the shards that were not supplied.
            Some(prefix) => !name.starts_with(prefix),
            None if workload.specified.is_flat() => {
                !trailing_ordinal(name).is_some_and(|ordinal| has(&format!("{}-{ordinal}", workload.name)))
            }
            None => !has(name),
        });
        let first = unmatched.first()?;
        hint.get_or_insert_with(|| pod_hint(first, &workload.specified));
    }
    let index = after.spec.shape.offline.iter().position(|name| Some(name) == unmatched.first())?;
    let message = format!(
        "{} has no pod {}, so listing it offline removes nothing",
        subject.title(),
        listed(&unmatched)
    );
    let hazard = Diagnostic::new(Code::UNKNOWN_OFFLINE_INSTANCE, message, hint?);
    Some(hazard.at(None, after.spec_path(&format!("offlineInstances[{index}]"))).with_pods(&unmatched))
}

fn unknown_shard(subject: &Subject) -> Option<Diagnostic> {
    let (before, after) = subject.effect.transition.both()?;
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
