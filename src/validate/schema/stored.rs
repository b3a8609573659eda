//! The spec as stored: what a release keeps of a Cluster or request, and why it would refuse it.

use std::borrow::Cow;

use serde_json::Value;

use super::api_server::{Subject, table_of};
use super::fields::{check_size, count_foreign, prune, visit};
use super::operator;
use super::releases::{LEGACY, Releases, V1, likeliest, release_of, serving, tag_of};
use crate::api::Faults;
use crate::diagnostic::{Code, Diagnostic};
use crate::release::Release;

/// An object after a release's API server has had it.
pub(crate) struct Stored<'v> {
    /// Without the fields that the release lacks. Defaults are left to those who read it.
    pub object: Cow<'v, Value>,
    /// The paths of the pruned fields that another release has, unless they were false or empty.
    pub dropped: Vec<String>,
    /// The errors of `validate` that need no other object, with paths but no document. Those that `old`
    /// has too are left out, so a Cluster that is written in short can still be edited.
    pub refusals: Vec<Diagnostic>,
}

/// Creates a Cluster or request, or updates `old` to it. Other kinds are kept as they are. If the release
/// does not serve the object's `apiVersion`, the one assumed for the object stands in.
pub(crate) fn store<'v>(object: &'v Value, old: Option<&Value>, release: Release) -> Stored<'v> {
    let tag = Some(tag_of(release)).filter(|tag| tag & serving(object) != 0);
    let tag = tag.unwrap_or_else(|| best_fit([object].into_iter().chain(old), serving(object)));
    let mut stored = store_in(object, old, tag);
    if let Some(old) = old.filter(|_| !stored.refusals.is_empty()) {
        remove_inherited(&mut stored.refusals, store_in(old, None, tag).refusals);
    }
    stored
}

/// The refusals of `store` when the release is only assumed: none if a release that has the object's
/// fields just as well would take it.
pub(crate) fn certain_refusals(object: &Value, old: Option<&Value>) -> Vec<Diagnostic> {
    let releases = serving(object);
    let (mut least, mut best) = (None, Vec::new());
    for tag in likeliest(releases) {
        let misfit = misfit([object].into_iter().chain(old), tag, releases);
        let refusals = store(object, old, release_of(tag)).refusals;
        if least.is_none_or(|least| (misfit, refusals.len()) < least) {
            (least, best) = (Some((misfit, refusals.len())), refusals);
        }
        if least == Some((0, 0)) {
            break;
        }
    }
    best
}

/// The newest stable release that has every field of these Clusters and requests, or else the oldest
/// preview that has, or else the one that lacks the fewest. The first of them decides the API version.
pub(crate) fn assumed_release<'v>(objects: impl IntoIterator<Item = &'v Value, IntoIter: Clone>) -> Release {
    let objects = objects.into_iter();
    let releases = objects.clone().find(|object| table_of(object).is_some()).map_or(V1, serving);
    release_of(best_fit(objects, releases))
}

fn best_fit<'v>(objects: impl Iterator<Item = &'v Value> + Clone, releases: Releases) -> Releases {
    let mut best = (usize::MAX, 0);
    for tag in likeliest(releases) {
        let count = misfit(objects.clone(), tag, releases);
        if count == 0 {
            return tag;
        } else if count < best.0 {
            best = (count, tag);
        }
    }
    best.1
}

fn misfit<'v>(objects: impl Iterator<Item = &'v Value>, tag: Releases, releases: Releases) -> usize {
    let others = likeliest(releases).sum();
    let served = objects.filter(|object| serving(object) == releases);
    served.filter_map(|object| Some(count_foreign(object, table_of(object)?, tag, others))).sum()
}

fn store_in<'v>(object: &'v Value, old: Option<&Value>, tag: Releases) -> Stored<'v> {
    let mut stored = Stored { object: Cow::Borrowed(object), dropped: Vec::new(), refusals: Vec::new() };
    let subject = match Subject::new(object, old, None) {
        Some(Ok(subject)) => subject,
        Some(Err(unserved)) => return Stored { refusals: vec![*unserved], ..stored },
        None => return stored,
    };
    let (faults, mut is_pruned) = (Faults::default(), false);
    let root = faults.root(object);
    visit(&root, subject.rule, tag, &mut |place| {
        is_pruned |= place.is_pruned();
        stored.dropped.extend(place.is_lost().then(|| place.field.path()));
        if tag & LEGACY == 0 {
            check_size(place);
        }
    });
    if is_pruned {
        prune(stored.object.to_mut(), subject.rule, tag);
    }
    stored.refusals = subject.refusals(tag);
    operator::check_alone(&root);
    // Where the API server and the operator mind the same field, the first says enough.
    for fault in operator::findings(&faults).filter(Diagnostic::is_error) {
        if !stored.refusals.iter().any(|known| known.path == fault.path) {
            stored.refusals.push(fault);
        }
    }
    stored
}

/// An item that moves in its list takes its fault along, so each old fault excuses one of its sort.
fn remove_inherited(refusals: &mut Vec<Diagnostic>, mut inherited: Vec<Diagnostic>) {
    // No operator runs a Cluster without definitions, so an old one that names none is written in short.
    if inherited.iter().any(|old| old.code == Code::NO_DEFINITION) {
        refusals.retain(|new| new.code != Code::NO_DEFINITION);
    }
    let is_same: fn(&Diagnostic, &Diagnostic) -> bool = |new, old| new == old;
    for matches in [is_same, |new, old| new.code == old.code && new.help == old.help && new.path != old.path]
    {
        refusals.retain(|new| {
            let excuse = inherited.iter().position(|old| matches(new, old));
            excuse.map(|index| inherited.swap_remove(index)).is_none()
        });
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn cluster(spec: &str) -> Value {
        let text = format!(
            "{{apiVersion: apps.kubeblocks.io/v1, kind: Cluster, metadata: {{name: a}}, spec: {{{spec}}}}}"
        );
        crate::Input::from_text(text).documents()[0].value.clone()
    }

    fn component(fields: &str) -> Value {
        cluster(&format!(
            "terminationPolicy: Delete, componentSpecs: [{{name: db, componentDef: db, {fields}}}]"
        ))
    }

    fn codes(refusals: &[Diagnostic]) -> Vec<String> {
        refusals.iter().map(|fault| format!("{} {}", fault.code, fault.path)).collect()
    }

    #[test]
    fn a_release_drops_the_fields_that_it_lacks() {
        let object = component("ordinals: {discrete: [4]}, flatInstanceOrdinal: false, replica: 3");
        let stored = store(&object, None, Release::V1_0);
        assert_eq!(stored.object["spec"]["componentSpecs"], json!([{"name": "db", "componentDef": "db"}]));
        assert_eq!(stored.dropped, ["spec.componentSpecs[0].ordinals"]);
        assert!(stored.refusals.is_empty());
        assert!(store(&object, None, Release::V1_1).dropped.is_empty());
        assert!(matches!(store(&component("replicas: 3"), None, Release::V1_0).object, Cow::Borrowed(_)));
    }

    #[test]
    fn the_assumed_release_has_every_field() {
        for (fields, release) in [
            ("replica: 3, enabledLogs: [slow]", Release::V1_0),
            ("configs: [{reconfigure: {exec: {}}}]", Release::V1_0),
            ("flatInstanceOrdinal: false", Release::V1_1),
            ("configs: [{reconfigure: true}]", Release::MAIN),
        ] {
            assert_eq!(assumed_release([&component(""), &component(fields)]), release, "{fields}");
        }
        let mut older = component("");
        older["apiVersion"] = "apps.kubeblocks.io/v1alpha1".into();
        assert_eq!([assumed_release([&older]), assumed_release([])], [Release::V0_9, Release::V1_0]);
    }

    #[test]
    fn only_the_faults_that_an_update_brings_refuse_it() {
        let old = cluster("topology: one, clusterDef: db, componentSpecs: [{name: a}, {name: B}]");
        let refusals = |spec| codes(&store(&cluster(spec), Some(&old), Release::V1_0).refusals);
        assert_eq!(refusals("topology: one, clusterDef: db, componentSpecs: [{name: B}]"), [""; 0]);
        assert_eq!(refusals("topology: two, clusterDef: db"), ["immutable-field spec.topology"]);

        let two = cluster("componentSpecs: [{name: a}, {name: b}]");
        let after = |old: &Value| codes(&store(&two, Some(old), Release::V1_0).refusals);
        assert_eq!(after(&cluster("componentSpecs: [{name: a}]")), [""; 0]);
        assert_eq!(
            after(&cluster("")),
            ["no-definition spec.componentSpecs[0]", "no-definition spec.componentSpecs[1]"]
        );
    }

    #[test]
    fn a_refusal_is_certain_if_no_release_with_those_fields_differs() {
        let sharded =
            cluster("terminationPolicy: Delete, shardings: [{name: part, shards: 2, shardingDef: db}]");
        assert_eq!(
            codes(&store(&sharded, None, Release::V1_0).refusals),
            ["missing-field spec.shardings[0].template"]
        );
        assert!(certain_refusals(&sharded, None).is_empty());
        let wrong = certain_refusals(&component("ordinals: {discrete: 1}"), None);
        assert_eq!(codes(&wrong), ["wrong-type spec.componentSpecs[0].ordinals.discrete"]);
    }
}
