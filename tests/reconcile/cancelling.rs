//! Cancels and rollbacks.

use podplan::reconcile::Resource;
use serde_json::json;

use crate::applying::begun_by_kubeblocks;
use crate::world::*;

#[test]
fn a_pending_request_is_cancelled_at_once_and_without_a_condition() {
    let mut world = World::default();
    world.start("a", out(1), json!({}));
    world.start("b", out(1), json!({}));
    world.cancel("b");
    assert_eq!((world.phase("b"), world.conditions("b").len()), ("Cancelled".into(), 1));
    assert_eq!(world.queue().as_array().unwrap().len(), 1);
}

#[test]
fn a_rollback_restores_the_spec_and_created_and_deleted_pods_trade_places() {
    let mut world = World::default();
    let spec = world.cluster()["spec"].take();
    let mut entry = offline("shop-db-0");
    entry["scaleOut"] = json!({"newInstances": [{"name": "ssd"}]});
    world.start("a", entry, json!({}));
    while world.tick() {}
    world.cancel("a");
    assert_eq!(world.conditions("a").last().unwrap(), "Cancelled False Canceling");
    assert_eq!(
        world.details("a", "db"),
        ["db/Create Pod/shop-db-0 Pending", "db/Delete Pod/shop-db-ssd-0 Pending"]
    );
    assert!(world.status("a")["cancelTimestamp"].is_string());
    world.settle();
    world.assert_ended("a", "Cancelled", "CancelSucceed", "cancelled");
    assert_eq!((world.cluster()["spec"].take(), world.pods("shop-db-")), (spec, vec!["0", "1", "2"]));
}

#[test]
fn a_rollback_whose_pod_does_not_come_back_has_failed() {
    let mut world = World::default();
    world.model.fail_pods.push("shop-db-2".into());
    world.start("a", shrink(1), json!({}));
    while world.tick() {}
    world.cancel("a");
    world.settle();
    world.wait(120);
    world.assert_ended("a", "Cancelled", "CancelFailed", "`shop-db-2`");
}

#[test]
fn once_the_rollback_is_written_clearing_cancel_has_no_effect() {
    let mut world = World::default();
    world.start("a", out(1), json!({}));
    world.store.patch(&request_key("a"), &json!({"spec": {"cancel": true}}));
    world.run_until("a", |world| world.db()["replicas"] == 3);
    world.store.patch(&request_key("a"), &json!({"spec": {"cancel": false}}));
    world.settle();
    assert_eq!((world.phase("a"), &world.db()["replicas"]), ("Cancelled".into(), &json!(3)));
}

#[test]
fn a_cancel_defeats_an_apply_that_is_still_in_flight() {
    let mut world = World::default();
    world.submit("a", request(out(1), json!({})));
    world.run_until("a", |world| world.phase("a") == "Creating");
    let in_flight = world.step("a").actions.pop().unwrap();
    world.store.patch(&request_key("a"), &json!({"spec": {"cancel": true}}));
    world.run_until("a", |world| world.phase("a") == "Cancelling");
    assert!(!world.perform(&in_flight));
    world.settle();
    assert_eq!(
        (world.phase("a"), &world.cluster()["metadata"]["generation"]),
        ("Cancelled".into(), &json!(1))
    );
}

#[test]
fn a_cancel_does_not_write_over_later_changes_but_warns_once_and_goes_on() {
    let mut world = World::default();
    world.start("a", out(1), json!({}));
    world.start("b", out(1), json!({"force": true}));
    world.cancel("a");
    world.wait(5);
    assert_eq!((world.phase("a"), world.reasons(true)), ("Running".into(), vec!["CancelActionFailed"]));
    world.settle();
    assert_eq!(
        (world.phase("a"), world.phase("b"), &world.db()["replicas"]),
        ("Succeed".into(), "Succeed".into(), &json!(5))
    );
}

#[test]
fn a_rollback_keeps_other_edits_to_a_template() {
    let mut world = World::new(with_db(json!({"instances": [{"name": "big", "replicas": 1}]})));
    world.start(
        "a",
        json!({"componentName": "db", "scaleOut": {"instances": [{"name": "big", "replicaChanges": 1}]}}),
        json!({}),
    );
    world.edit_db("instances", json!([{"name": "big", "replicas": 2, "labels": {"tier": "hot"}}]));
    world.cancel("a");
    assert_eq!(world.db()["instances"], json!([{"name": "big", "replicas": 1, "labels": {"tier": "hot"}}]));
}

#[test]
fn a_change_of_the_shard_count_cannot_be_cancelled() {
    let mut world = World::new(with_sharding());
    world.start("a", shards(4), json!({}));
    world.cancel("a");
    world.settle();
    assert_eq!((world.phase("a"), world.reasons(true)), ("Succeed".into(), vec!["CancelActionNotSupported"]));
    assert_eq!(world.store.list(Resource::Component, NAMESPACE).count(), 4);
}

#[test]
fn a_request_that_kubeblocks_began_is_rolled_back_wherever_it_stopped() {
    for (phase, found) in
        [("Creating", 3), ("Creating", 4), ("Running", 4), ("Running", 3), ("Cancelling", 3)]
    {
        let mut world = World::default();
        begun_by_kubeblocks(&mut world, out(1), phase);
        world.edit_db("replicas", found);
        world.tick();
        world.cancel("a");
        world.settle();
        assert_eq!(
            (world.phase("a"), world.pods("shop-db-").len()),
            ("Cancelled".into(), 3),
            "{phase} at {found}"
        );
    }
}
