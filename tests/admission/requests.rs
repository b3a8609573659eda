use podplan::api::Kind;
use podplan::{Code, Input, Options};
use serde_json::{Value, json};

use crate::support;
use crate::world::*;

const SCALING: &str = "HorizontalScaling";

#[test]
#[cfg_attr(debug_assertions, ignore = "slow unless optimised")]
fn every_vector_gets_the_verdict_and_the_words_of_its_plan() {
    for case in support::vectors("plan") {
        let objects = case["objects"].as_array().unwrap();
        let (request, stored) = objects.split_last().unwrap();
        let mut world = World::of(stored);
        // The vectors take a Backup to exist without giving it.
        world.unreadable = vec![Kind::Backup];
        let (verdict, id) = (world.create(request), &case["id"]);
        let report = podplan::plan(&Input::from_values(objects.clone()), &Options::default());
        match case["expect"]["code"].as_str() {
            None => assert!(verdict.is_allowed(), "{id}: {verdict:?}"),
            Some("cluster-not-found") => assert_eq!(outcome(&verdict), "allowed cluster-not-found", "{id}"),
            Some(code) => {
                assert!(!verdict.is_allowed(), "{id}: {verdict:?}");
                let (planned, message) = (&report.plans.last().unwrap().diagnostics[0], denial(&verdict));
                assert!(message.starts_with(&format!("{code}: {}", planned.message)), "{id}: {message}");
                assert!(message.contains(&planned.help), "{id}: {message}");
            }
        }
    }
}

#[test]
fn a_harmless_request_passes_in_silence() {
    let response = World::of(&[cluster()]).create(&grow(1)).response("7");
    assert_eq!(response["response"], json!({"uid": "7", "allowed": true}));
}

#[test]
fn a_missing_cluster_is_a_warning_even_when_warnings_are_denied() {
    let verdict = World::default().with_policy(&["warnings"], &[]).create(&shrink(1));
    assert_eq!(outcome(&verdict), "allowed cluster-not-found");
    assert_eq!((verdict.doubts[0].kind, verdict.doubts[0].name.as_str()), (Kind::Cluster, "shop"));
}

#[test]
fn a_request_that_names_no_cluster_is_denied() {
    assert!(!World::of(&[cluster()]).create(&with(&grow(1), "spec.clusterName", Value::Null)).is_allowed());
}

#[test]
fn a_cluster_that_may_not_be_read_is_unchecked_rather_than_missing() {
    let mut world = World::of(&[cluster()]);
    world.unreadable = vec![Kind::Cluster];
    assert_eq!(outcome(&world.create(&shrink(9))), "allowed unchecked");
}

#[test]
fn a_phase_is_a_warning_only_if_the_request_waits_for_it() {
    let world = World::of(&[with(&cluster(), "status.phase", "Updating")]);
    let patient = |request: &Value| with(request, "spec.preConditionDeadlineSeconds", 60);
    assert_eq!(outcome(&world.create(&grow(1))), "denied cluster-phase-not-allowed");
    assert_eq!(outcome(&world.create(&patient(&grow(1)))), "allowed cluster-phase-not-allowed");
    assert!(outcome(&world.create(&patient(&shrink(1)))).contains("deletes-volumes"));
    let wrong_pod = request("wrong", json!({"scaleIn": {"onlineInstancesToOffline": ["shop-db-7"]}}));
    assert!(outcome(&world.create(&patient(&wrong_pod))).starts_with("denied instance-not-online"));
}

#[test]
fn waiting_behind_a_running_request_is_a_warning() {
    let busy = with(
        &with(&queueing(&cluster(), &[("grow", SCALING)]), "db.replicas", 5),
        "status.phase",
        "Updating",
    );
    let world = World::of(&[busy, started(&grow(2), "Running")]).with_policy(&["warnings"], &[]);
    assert_eq!(outcome(&world.create(&with(&grow(1), "metadata.name", "more"))), "allowed waits-in-queue");
    assert!(outcome(&world.create(&shrink(5))).starts_with("denied below-min-replicas"));
}

#[test]
fn what_an_earlier_request_will_make_right_only_waits() {
    // KubeBlocks looks for the pod only when the request starts.
    let offline = request("offline", json!({"scaleIn": {"onlineInstancesToOffline": ["shop-db-2"]}}));
    let online = request("online", json!({"scaleOut": {"offlineInstancesToOnline": ["shop-db-2"]}}));
    assert_eq!(outcome(&World::of(&[cluster()]).create(&online)), "denied instance-not-offline");
    let queued = queueing(&cluster(), &[("offline", SCALING)]);
    for stored in [
        [cluster(), offline.clone()],
        [queued.clone(), with(&offline, "status.phase", "Pending")],
        [queued, started(&offline, "Creating")],
    ] {
        let verdict = World::of(&stored).create(&online);
        assert_eq!(outcome(&verdict), "allowed waits-in-queue");
        assert!(warnings(&verdict)[0].contains("`offline`"), "{verdict:?}");
        assert!(!World::of(&stored).create(&with(&online, "spec.force", true)).is_allowed());
    }
    let ended = World::of(&[cluster(), with(&offline, "status.phase", "Failed")]);
    assert_eq!(outcome(&ended.create(&online)), "denied instance-not-offline");
}

#[test]
fn what_an_earlier_request_will_make_wrong_is_a_warning() {
    let earlier = with(&shrink(2), "metadata.name", "first");
    let verdict = World::of(&[cluster(), earlier]).create(&shrink(1));
    assert_eq!(outcome(&verdict), "allowed deletes-volumes below-min-replicas waits-in-queue");
}

#[test]
fn a_missing_definition_is_excused_only_on_a_cluster_that_is_brand_new() {
    let defined = with(&cluster(), "db.componentDef", "mysql");
    assert_eq!(
        outcome(&World::of(std::slice::from_ref(&defined)).create(&grow(1))),
        "denied definition-not-found"
    );
    let new = World::of(&[with(&defined, "status", Value::Null)]);
    assert_eq!(outcome(&new.create(&grow(1))), "allowed definition-not-found");
}

#[test]
fn a_prefix_finds_its_definition() {
    let definition = json!({"apiVersion": "apps.kubeblocks.io/v1", "kind": "ComponentDefinition",
        "metadata": {"name": "mysql-8"}, "spec": {"replicasLimit": {"minReplicas": 1, "maxReplicas": 3}}});
    let world = World::of(&[with(&cluster(), "db.componentDef", "mysql"), definition]);
    assert!(outcome(&world.create(&grow(1))).starts_with("denied above-max-replicas"));
}

#[test]
fn a_missing_backup_is_excused_only_while_the_request_waits() {
    let restore =
        request("restore", json!({"scaleOut": {"replicaChanges": 1, "fromBackup": {"name": "nightly"}}}));
    let verdict = World::of(&[cluster()]).create(&restore);
    assert_eq!(outcome(&verdict), "denied backup-not-found");
    assert!(verdict.doubts.iter().any(|doubt| doubt.kind == Kind::Backup && doubt.name == "nightly"));
    let busy = World::of(&[queueing(&cluster(), &[("restart", "Restart")])]);
    assert!(outcome(&busy.create(&restore)).starts_with("allowed backup-not-found"));
}

#[test]
fn updates_that_leave_the_scale_alone_pass() {
    let world = World::of(&[cluster()]).with_policy(&["warnings"], &[]);
    let stored = started(&shrink(9), "Running");
    for (path, value) in [
        ("spec.cancel", json!(true)),
        ("spec.ttlSecondsAfterSucceed", json!(30)),
        ("metadata.finalizers", json!(["opsrequest.kubeblocks.io/finalizer"])),
        ("metadata.labels", json!({"team": "a"})),
        ("status.phase", json!("Failed")),
    ] {
        assert_eq!(outcome(&world.update(&stored, &with(&stored, path, value))), "allowed", "{path}");
    }
}

#[test]
fn entries_swapped_in_two_writes_are_reviewed() {
    let emptied = with(&shrink(1), "spec.horizontalScaling", Value::Null);
    let world = World::of(&[cluster(), emptied.clone()]);
    assert!(outcome(&world.update(&emptied, &shrink(9))).starts_with("denied below-min-replicas"));
    assert_eq!(outcome(&world.update(&emptied, &shrink(1))), "allowed deletes-volumes");
    let verdict = world.update(&started(&shrink(1), "Running"), &started(&emptied, "Running"));
    assert_eq!(verdict.diagnostics[0].code, Code::REQUEST_ALREADY_STARTED);
    assert_eq!(outcome(&verdict), "denied request-already-started");
}
