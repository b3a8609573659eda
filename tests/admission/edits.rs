use podplan::api::{Cluster, OpsRequest, Shape, take_snapshot, write_shape, write_shards};
use serde_json::{Value, json};

use crate::support;
use crate::world::*;

fn strict(objects: &[Value]) -> World {
    World::of(objects).with_policy(&["warnings"], &[])
}

fn replicas(count: i64) -> Value {
    with(&cluster(), "db.replicas", count)
}

#[test]
fn an_edit_is_planned_against_the_old_object_and_not_the_cache() {
    let verdict = World::of(&[replicas(9)]).update(&cluster(), &replicas(2));
    assert_eq!(outcome(&verdict), "allowed deletes-volumes");
    assert_eq!(verdict.diagnostics[0].pods, ["shop-db-2"]);
}

#[test]
fn an_edit_that_can_never_finish_is_denied_and_its_repair_passes() {
    let broken = with(&cluster(), "db.instances", json!([{"name": "big", "replicas": 4}]));
    assert_eq!(outcome(&World::default().update(&cluster(), &broken)), "denied templates-exceed-replicas");
    assert!(World::default().update(&broken, &cluster()).is_allowed());
}

#[test]
fn every_way_of_losing_a_pod_is_reviewed() {
    for (path, value) in [
        ("db.offlineInstances", json!(["shop-db-1"])),
        ("db.instances", json!([{"name": "big"}])),
        ("db.ordinals", json!({"ranges": [{"start": 5, "end": 9}]})),
        ("db.name", json!("other")),
    ] {
        let verdict = strict(&[]).update(&cluster(), &with(&cluster(), path, value));
        assert!(
            !verdict.is_allowed() && outcome(&verdict).contains("deletes-volumes"),
            "{path}: {verdict:?}"
        );
    }
}

#[test]
fn shard_counts_and_shard_templates_are_reviewed() {
    let sharded = |shards: i64, replicas: i64, cpu: &str| {
        let template =
            json!({"name": "big", "shards": 1, "replicas": replicas, "resources": {"limits": {"cpu": cpu}}});
        let sharding = json!({"name": "part", "shards": shards, "template": cluster()["spec"]["componentSpecs"][0], "shardTemplates": [template]});
        with(&cluster(), "spec", json!({"shardings": [sharding]}))
    };
    let (world, old) = (strict(&[]), sharded(3, 3, "1"));
    assert!(outcome(&world.update(&old, &sharded(2, 3, "1"))).contains("removes-shard"));
    assert!(!world.update(&old, &sharded(3, 2, "1")).is_allowed());
    assert_eq!(outcome(&world.update(&old, &sharded(3, 3, "2"))), "allowed restarts-pods unchecked");
}

#[test]
fn unrelated_edits_pass_even_on_a_broken_cluster() {
    let broken = with(&cluster(), "db.instances", json!([{"name": "big", "replicas": 4}]));
    for (path, value) in [
        ("db.resources", json!({"limits": {"cpu": "2"}})),
        ("db.componentDef", json!("mysql-8")),
        ("db.stop", json!(true)),
        ("db.offlineInstances", json!([])),
        ("db.instances", json!([{"name": "big", "replicas": 4, "env": []}])),
        ("spec.terminationPolicy", json!("WipeOut")),
        ("metadata.finalizers", json!([])),
        ("status.phase", json!("Failed")),
    ] {
        assert!(strict(&[]).update(&broken, &with(&broken, path, value)).is_allowed(), "{path}");
    }
    assert_eq!(outcome(&strict(&[]).create(&broken)), "allowed");
}

#[test]
fn a_cluster_on_its_way_out_is_left_alone() {
    let leaving = |cluster: &Value| with(cluster, "metadata.deletionTimestamp", "2026-01-01T00:00:00Z");
    assert_eq!(outcome(&strict(&[]).update(&leaving(&cluster()), &leaving(&replicas(1)))), "allowed");
}

#[test]
fn an_operator_is_known_by_name() {
    let mut world = strict(&[]);
    assert!(!world.update(&cluster(), &replicas(2)).is_allowed());
    world.settings.operators = vec!["someone".to_owned()];
    assert_eq!(outcome(&world.update(&cluster(), &replicas(2))), "allowed");
}

#[test]
fn the_write_that_a_request_asks_for_passes_and_no_other() {
    // The cache may be any number of phases behind the operator.
    for stored in [shrink(1), with(&shrink(1), "status.phase", "Pending"), started(&shrink(1), "Creating")] {
        let world = strict(&[stored]);
        assert_eq!(outcome(&world.update(&cluster(), &replicas(2))), "allowed");
        assert!(!world.update(&cluster(), &replicas(1)).is_allowed());
        let renumbered = with(&replicas(2), "db.ordinals", json!({"discrete": [7, 8]}));
        assert!(!world.update(&cluster(), &renumbered).is_allowed());
    }
    assert!(!strict(&[started(&shrink(1), "Running")]).update(&replicas(2), &replicas(1)).is_allowed());
    assert!(!strict(&[started(&shrink(1), "Succeed")]).update(&cluster(), &replicas(2)).is_allowed());
}

#[test]
#[cfg_attr(debug_assertions, ignore = "slow unless optimised")]
fn the_operators_write_and_its_rollback_pass_for_every_accepted_vector() {
    for case in support::vectors("plan").iter().filter(|case| case["expect"]["ok"] == true) {
        let mut objects = case["objects"].as_array().unwrap().clone();
        let (old, request) = (objects[0].clone(), objects.pop().unwrap());
        let mut new = old.clone();
        for expected in case["expect"]["components"].as_array().unwrap() {
            write_expected(&mut new, expected, &request);
        }
        let recorded = take_snapshot(&old, &OpsRequest::read(&request, None));
        let status = json!({"phase": "Creating", "lastConfiguration": {"components": recorded}});
        let request = with(&request, "status", status);
        let beside = |request: Value| strict(&[objects.clone(), vec![request]].concat());
        assert_eq!(outcome(&beside(request.clone()).update(&old, &new)), "allowed", "{}", case["id"]);
        let cancelled = beside(with(&request, "spec.cancel", true));
        assert_eq!(outcome(&cancelled.update(&new, &old)), "allowed", "{}", case["id"]);
    }
}

fn write_expected(cluster: &mut Value, expected: &Value, request: &Value) {
    let name = expected["name"].as_str().unwrap();
    let read = Cluster::read(&with(&crate::world::cluster(), "spec.componentSpecs", json!([expected])), None);
    let shape: &Shape = &read.components()[0].spec.shape;
    write_shape(cluster, name, shape, request);
    if let Some(shards) = expected["shards"].as_i64() {
        write_shards(cluster, name, shards);
    }
}

#[test]
fn going_back_to_the_snapshot_passes_only_on_a_cancel() {
    let (running, grown) =
        (started(&grow(2), "Running"), queueing(&replicas(5), &[("grow", "HorizontalScaling")]));
    let verdict = strict(std::slice::from_ref(&running)).update(&grown, &cluster());
    assert!(!verdict.is_allowed());
    assert_eq!(verdict.doubts[0].name, "grow");
    assert_eq!(
        outcome(&strict(&[with(&running, "spec.cancel", true)]).update(&grown, &cluster())),
        "allowed"
    );
}

#[test]
fn a_started_request_that_podplan_would_refuse_is_not_held_up() {
    let template = json!({"name": "big", "replicas": 2, "ordinals": {"discrete": [0]}});
    let doomed = request("doomed", json!({"scaleOut": {"newInstances": [template]}}));
    let written = with(&replicas(5), "db.instances", json!([template]));
    assert!(!strict(&[]).update(&cluster(), &written).is_allowed());
    assert_eq!(outcome(&strict(&[started(&doomed, "Creating")]).update(&cluster(), &written)), "allowed");
}

#[test]
fn nothing_is_denied_while_a_request_of_another_type_resizes_the_cluster() {
    let verdict = |kind| strict(&[]).update(&queueing(&cluster(), &[("other", kind)]), &replicas(2));
    assert_eq!(outcome(&verdict("RebuildInstance")), "allowed deletes-volumes");
    assert_eq!(outcome(&verdict("Restart")), "denied deletes-volumes");
}

#[test]
fn an_edit_may_come_before_its_definition() {
    let edited = with(&replicas(4), "db.componentDef", "mysql");
    assert!(strict(&[]).update(&cluster(), &edited).is_allowed());
}
