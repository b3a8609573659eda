//! Which release a plan is for, and what differs between them.

use podplan::plan::ReleaseSource;
use podplan::{Code, Input, Options, Release};

use crate::fixtures::*;

fn release_of(options: Options, text: &str) -> (String, ReleaseSource) {
    let release = podplan::plan(&Input::from_text(text), &options).plans[0].release;
    (release.name.to_string(), release.source)
}

#[test]
fn the_release_is_asked_for_found_annotated_or_assumed() {
    let grow = request("scaleOut: {replicaChanges: 1}");
    let annotated =
        |mark: &str| cluster("").replace("demo}", &format!("demo, annotations: {{{mark}}}}}")) + &grow;
    let (plain, left_behind) =
        (annotated(""), annotated("kubeblocks.io/crd-api-version: apps.kubeblocks.io/v1alpha1"));
    let (mut asked, mut found) = (Options::default(), Options::default());
    asked.release = Some("1.0.1".parse().unwrap());
    found.installed = vec!["0.9.4".parse().unwrap(), Release::V1_0];
    for (options, text, name, source) in [
        (&asked, &plain, "1.0.1", ReleaseSource::Option),
        (&found, &plain, "1.0.2", ReleaseSource::Cluster),
        (&found, &left_behind, "0.9.4", ReleaseSource::Cluster),
        (&asked, &left_behind, "0.9.5", ReleaseSource::Input),
        (&Options::default(), &annotated("podplan.io/release: main"), "main", ReleaseSource::Input),
        (&Options::default(), &plain, "1.0.2", ReleaseSource::Assumed),
        (&Options::default(), &legacy(&plain), "0.9.5", ReleaseSource::Assumed),
        (
            &Options::default(),
            &(cluster("flatInstanceOrdinal: true") + &grow),
            "1.1.0-beta.9",
            ReleaseSource::Assumed,
        ),
    ] {
        assert_eq!(release_of(options.clone(), text), (name.to_owned(), source), "{text}");
    }
}

#[test]
fn a_field_that_the_release_drops_changes_which_shard_goes() {
    let sharding = |fields: &str| {
        format!("shardings: [{{name: db, template: {{name: db, replicas: 1, {DISK}}}, {fields}}}]")
    };
    let present = running(&sharding("shards: 2")) + &shards(&["aaa", "zzz"]);
    let change = edit(&sharding("shards: 1, offline: [demo-db-aaa]"));
    let (stable, newer, assumed) = (
        last_on("1.0", &[&present, &change]),
        last_on("1.1", &[&present, &change]),
        last(&[&present, &change]),
    );
    assert_eq!([pods(&stable), pods(&newer), pods(&assumed)], ["-zzz-0", "-aaa-0", "-aaa-0"]);
    assert!(said(&stable, Code::FIELD_NOT_IN_RELEASE).contains("shardings[0].offline"));
    assert!(
        said(&assumed, Code::RELEASE_DEPENDENT).contains("deletes `demo-db-zzz-0` with `data-demo-db-zzz-0`")
    );
    assert_eq!(said(&newer, Code::RELEASE_DEPENDENT) + &said(&newer, Code::FIELD_NOT_IN_RELEASE), "");

    let older = |text: &str| legacy(text).replace("shardings", "shardingSpecs");
    let plan = last(&[&older(&present), &older(&change)]);
    assert_eq!((pods(&plan).as_str(), warnings(&plan).contains(&"field-not-in-release")), ("-zzz-0", true));
}

#[test]
fn what_only_an_assumed_release_stalls_on_is_no_refusal() {
    let limits = definition("db", "replicasLimit: {minReplicas: 1, maxReplicas: 3}");
    let over = legacy(
        &(cluster("replicas: 3, componentDef: db") + &limits + &request("scaleOut: {replicaChanges: 1}")),
    );
    let larger = cluster(&format!("replicas: 1, {DISK}"))
        + &bound_claim(0, "30Gi", "")
        + &request("scaleOut: {replicaChanges: 1}");
    for (text, release, refusal) in
        [(over, "0.9", "above-max-replicas"), (larger.clone(), "1.0", "volume-shrinks")]
    {
        assert_eq!(pods(&last_on(release, &[&text])), refusal);
        let assumed = last(&[&text]);
        assert_eq!((assumed.ok, warnings(&assumed)), (true, vec!["may-never-finish"]));
    }
    assert_eq!(warnings(&last_on("main", &[&larger])), [""; 0]);
}

#[test]
fn each_release_brings_pods_online_by_its_own_rule() {
    let text = |offline: &str, name: &str| {
        cluster(&format!("replicas: 2, offlineInstances: [{offline}]"))
            + &request(&format!("scaleOut: {{offlineInstancesToOnline: [{name}]}}"))
    };
    let (next, second) = (text("demo-db-2", "demo-db-2"), text("demo-db-2, demo-db-3", "demo-db-3"));
    for (release, expected) in [
        ("0.9.3", ["", ""]),
        ("0.9.5", ["+2", ""]),
        ("1.0.0", ["", ""]),
        ("1.0.1", ["+2", "+3"]),
        ("main", ["+2", "+3"]),
    ] {
        let on = |text: &String| {
            pods(&last_on(release, &[&if release < "1" { legacy(text) } else { text.clone() }]))
        };
        assert_eq!([on(&next), on(&second)], expected, "{release}");
    }
}

#[test]
fn only_1_0_2_hangs_on_a_dropped_template_and_only_1_0_on_one_without_ordinals() {
    let dropping =
        [cluster("replicas: 3, instances: [{name: big, replicas: 2}]"), edit(&db("replicas: 3"))].concat();
    let adding = |fields: &str| {
        cluster("") + &request(&format!("scaleOut: {{newInstances: [{{name: big, {fields}}}]}}"))
    };
    let hangs = |release, text: &str| warnings(&last_on(release, &[text])).contains(&"may-never-finish");
    assert_eq!(["1.0.1", "1.0.2", "1.1"].map(|release| hangs(release, &dropping)), [false, true, false]);
    assert_eq!(["1.0.1", "1.0.2", "1.1"].map(|release| hangs(release, &adding(""))), [true, true, false]);
    assert!(!hangs("1.0", &adding("ordinals: {}")));
}

#[test]
fn a_shard_that_goes_keeps_the_policy_that_it_had() {
    let sharding = |shards, policy| {
        format!(
            "shardings: [{{name: db, shards: {shards}, template: {{name: db, replicas: 1, {DISK}, persistentVolumeClaimRetentionPolicy: {{whenDeleted: {policy}}}}}}}]"
        )
    };
    let deleted = |had, has| {
        last(&[&running(&sharding(2, had)), &shards(&["a", "z"]), &edit(&sharding(1, has))])
            .totals
            .volumes_deleted
    };
    assert_eq!([deleted("Delete", "Retain"), deleted("Retain", "Delete")], [1, 0]);
}

#[test]
fn before_0_9_no_shard_is_removed() {
    let sharding = |shards| {
        format!("shardingSpecs: [{{name: db, shards: {shards}, template: {{name: db, replicas: 1}}}}]")
    };
    let plan = last_on("0.8", &[&legacy(&(running(&sharding(2)) + &edit(&sharding(1))))]);
    assert!(said(&plan, Code::MAY_NEVER_FINISH).contains("does not remove a shard"));
}
