//! The checks, the snapshot and the write to the Cluster.

use podplan::reconcile::{self, APPLIED_ANNOTATION, Action, Resource};
use serde_json::{Value, json};

use crate::world::*;

/// A request as KubeBlocks leaves it, with a snapshot of three replicas.
pub fn begun_by_kubeblocks(world: &mut World, entry: Value, phase: &str) {
    let mut begun = request(entry, json!({}));
    begun["status"] = json!({
        "phase": phase, "progress": "-/-", "startTimestamp": "2025-01-01T00:00:00Z",
        "lastConfiguration": {"components": {"db": {"replicas": 3}}},
    });
    world.submit("a", begun);
    world.set_queue(json!([{"name": "a", "type": "HorizontalScaling"}]));
}

fn of_proxy(side: &str) -> Value {
    json!({"componentName": "proxy", side: {"replicaChanges": 1}})
}

#[test]
fn only_the_counts_change_and_new_templates_arrive_whole() {
    let big =
        json!({"name": "big", "replicas": 1, "labels": {"tier": "hot"}, "unheardOf": [1.5, {"a": true}]});
    let mut world = World::new(with_db(json!({"instances": [big], "alsoUnheardOf": "kept"})));
    let mut expected = world.cluster()["spec"].take();
    let ssd = json!({"name": "ssd", "env": [{"name": "DISK", "value": "ssd"}]});
    let entry = json!({
        "componentName": "db",
        "scaleIn": {"onlineInstancesToOffline": ["shop-db-0"]},
        "scaleOut": {"instances": [{"name": "big", "replicaChanges": 1}], "newInstances": [ssd]},
    });
    world.start("a", entry, json!({}));
    world.settle();

    let db = &mut expected["componentSpecs"][0];
    (db["replicas"], db["offlineInstances"], db["instances"][0]["replicas"]) =
        (4.into(), json!(["shop-db-0"]), 2.into());
    db["instances"].as_array_mut().unwrap().push(ssd);
    assert_eq!(world.cluster()["spec"], expected);
    assert_eq!(world.pods("shop-db-"), ["1", "big-0", "big-1", "ssd-0"]);
}

#[test]
fn a_request_check_fails_validation_and_an_apply_check_fails_the_request_with_nothing_written() {
    let mut world = World::default();
    let spec = world.cluster()["spec"].take();
    world.start("a", shrink(3), json!({}));
    world.assert_ended("a", "Failed", "ValidateFailed", "below-min-replicas");
    assert_eq!(world.status("a")["startTimestamp"], Value::Null);
    world.start("b", json!([shrink(1), {"componentName": "proxy", "scaleOut": {"offlineInstancesToOnline": ["shop-proxy-7"]}}]), json!({}));
    world.assert_ended("b", "Failed", "OpsRequestFailed", "instance-not-offline");
    assert_eq!(world.conditions("b").last().unwrap(), "Failed False OpsRequestFailed");
    assert_eq!(
        (world.reasons(true), world.cluster()["spec"].take()),
        (vec!["ValidateFailed", "OpsRequestFailed"], spec)
    );
}

#[test]
fn even_a_forced_request_fails_on_a_stopped_cluster() {
    let mut world = World::default();
    world.set_status(Resource::Cluster, "shop", json!({"phase": "Stopped"}));
    world.start("a", out(1), json!({"force": true}));
    world.assert_ended("a", "Failed", "OpsRequestFailed", "cluster-stopped");
}

#[test]
fn what_makes_kubeblocks_panic_is_refused_or_cancelled() {
    let mut world = World::default();
    world.start("no-dash", offline("pod"), json!({}));
    world.assert_ended("no-dash", "Failed", "ValidateFailed", "malformed-instance-name");
    world.start("born-cancelled", out(1), json!({"cancel": true}));
    assert_eq!((world.phase("born-cancelled"), &world.db()["replicas"]), ("Cancelled".into(), &json!(3)));

    let mut world = World::new(with_sharding());
    world.start("a", shards(4), json!({}));
    world.start(
        "b",
        json!({"componentName": "part", "scaleOut": {"replicaChanges": 1}}),
        json!({"force": true}),
    );
    world.assert_ended("b", "Failed", "OpsRequestFailed", "mixed-sharding-requests");
}

#[test]
fn a_definition_that_the_cache_lacks_is_asked_for_before_the_request_fails() {
    let mut world = World::new(with_db(json!({"componentDef": "mysql"})));
    world.submit("a", request(out(1), json!({})));
    world.run_until("a", |world| !world.writes.is_empty());
    let lagging = world.step("a");
    let mut without = world.clone();
    world.store.create(key(Resource::ComponentDefinition, "mysql"), json!({"spec": {}}));
    assert!(!lagging.actions.iter().all(|action| world.perform(action)));
    world.settle();
    assert_eq!(world.phase("a"), "Succeed");
    without.reconcile();
    without.assert_ended("a", "Failed", "ValidateFailed", "definition-not-found");
}

#[test]
fn the_mark_is_written_with_the_counts_in_a_format_that_stays() {
    let mut world = World::new(with_db(json!({"flatInstanceOrdinal": true})));
    world.submit("a", request(out(1), json!({})));
    world.run_until("a", |world| world.db()["replicas"] == 4);
    let uid = text(&world.get(Resource::OpsRequest, "a")["metadata"]["uid"]);
    let mark = format!(
        r#"{{"uid":"{uid}","name":"a","components":["db"],"ordinals":{{"shop-db":{{"":[[0,2]]}}}},"generation":2}}"#
    );
    assert_eq!(
        world.cluster()["metadata"]["annotations"]["podplan.io/applied"],
        format!(r#"{{"version":1,"requests":[{mark}]}}"#)
    );
    assert_eq!(world.status("a")["conditions"][2]["message"], "podplan is scaling Cluster `shop`.");
}

#[test]
fn an_edit_after_the_snapshot_means_a_new_snapshot_even_if_it_equals_the_goal() {
    for (edited, replicas) in [(7, 8), (4, 5)] {
        let mut world = World::default();
        world.submit("a", request(out(1), json!({})));
        world.run_until("a", |world| world.phase("a") == "Creating");
        world.edit_db("replicas", edited);
        world.settle();
        assert_eq!((world.phase("a"), &world.db()["replicas"]), ("Succeed".into(), &json!(replicas)));
        assert_eq!(world.status("a")["lastConfiguration"]["components"]["db"]["replicas"], edited);
    }
}

#[test]
fn an_edit_after_the_snapshot_means_new_checks() {
    let mut world = World::default();
    world.submit("a", request(shrink(1), json!({})));
    world.run_until("a", |world| world.phase("a") == "Creating");
    world.edit_db("replicas", 1);
    world.reconcile();
    world.assert_ended("a", "Failed", "ValidateFailed", "below-min-replicas");
}

#[test]
fn two_forced_requests_with_the_same_snapshot_both_count() {
    let mut world = World::default();
    for name in ["a", "b"] {
        world.submit(name, request(out(1), json!({"force": true})));
        world.run_until(name, |world| world.phase(name) == "Creating");
    }
    world.settle();
    assert_eq!(
        (world.phase("a"), world.phase("b"), &world.db()["replicas"]),
        ("Succeed".into(), "Succeed".into(), &json!(5))
    );
}

#[test]
fn a_request_that_kubeblocks_began_is_applied_once_wherever_it_stopped() {
    for (phase, found, replicas) in
        [("Creating", 3, 4), ("Creating", 4, 4), ("Creating", 6, 7), ("Running", 4, 4)]
    {
        let mut world = World::default();
        begun_by_kubeblocks(&mut world, out(1), phase);
        world.edit_db("replicas", found);
        world.settle();
        assert_eq!(
            (world.phase("a"), &world.db()["replicas"]),
            ("Succeed".into(), &json!(replicas)),
            "{phase} at {found}"
        );
        assert_eq!(world.cluster()["metadata"]["annotations"][APPLIED_ANNOTATION], Value::Null);
    }
}

#[test]
fn a_forced_request_may_not_delete_a_pod_that_another_is_adding() {
    let mut world = World::default();
    world.start("a", out(1), json!({}));
    world.start("b", shrink(1), json!({"force": true}));
    world.assert_ended("b", "Failed", "OpsRequestFailed", "`shop-db-3`, which request `a`");
}

#[test]
fn an_overlap_in_a_later_entry_of_the_earlier_request_is_refused_too() {
    let mut world = World::default();
    world.start("a", json!([of_proxy("scaleOut"), out(1)]), json!({}));
    world.start("b", shrink(1), json!({"force": true}));
    world.assert_ended("b", "Failed", "OpsRequestFailed", "overlaps-running-request");
    assert_eq!(world.db()["replicas"], 4);
}

#[test]
fn an_earlier_request_is_aborted_only_once_the_checks_have_passed_and_is_told_by_whom() {
    let mut spec = with_sharding();
    spec["componentSpecs"] = with_db(json!({}))["componentSpecs"].take();
    let mut world = World::new(spec);
    world.start("a", shards(5), json!({}));
    world.start("bad", json!([shards(4), offline("shop-db-9")]), json!({"force": true}));
    assert_eq!((world.phase("a"), world.phase("bad")), ("Running".into(), "Failed".into()));
    world.start("good", shards(4), json!({"force": true}));
    world.assert_ended("a", "Aborted", "Aborted", "`good`");
    assert_eq!(world.queue(), json!([{"name": "good", "type": "HorizontalScaling"}]));
}

#[test]
fn a_start_request_ahead_is_aborted_and_leaves_the_queue() {
    let mut world = World::default();
    world.submit(
        "start",
        json!({"spec": {"type": "Start", "clusterName": "shop"}, "status": {"phase": "Running"}}),
    );
    world.set_queue(json!([{"name": "start", "type": "Start"}]));
    world.start("a", out(1), json!({"force": true}));
    world.assert_ended("start", "Aborted", "Aborted", "`a`");
    assert_eq!(world.queue(), json!([{"name": "a", "type": "HorizontalScaling"}]));
}

#[test]
fn a_named_pod_that_does_not_really_exist_is_refused() {
    let mut world = World::new(with_db(json!({"ordinals": {"ranges": [{"start": 10, "end": 19}]}})));
    world.start("phantom", offline("shop-db-1"), json!({}));
    world.assert_ended("phantom", "Failed", "OpsRequestFailed", "phantom-instance");
    world.start("real", offline("shop-db-11"), json!({}));
    world.assert_ended("real", "Failed", "OpsRequestFailed", "offlineInstances");
    assert_eq!(world.db()["replicas"], 3);
}

#[test]
fn denied_hazards_are_refused_and_others_are_not() {
    let mut world = World::default();
    world.settings.deny.push("deletes-volumes".into());
    world.start("a", shrink(1), json!({}));
    world.assert_ended("a", "Failed", "OpsRequestFailed", "deletes-volumes");
    world.start("b", of_proxy("scaleIn"), json!({}));
    assert_eq!((world.phase("b"), &world.db()["replicas"]), ("Running".into(), &json!(3)));
}

#[test]
fn a_write_that_the_api_server_finds_invalid_fails_the_request() {
    let mut world = World::default();
    world.submit("a", request(out(1), json!({})));
    world.run_until("a", |world| world.phase("a") == "Creating");
    let Some(Action::Write(write)) = world.step("a").actions.pop() else { panic!("no write") };
    assert_eq!((write.scales, write.failure_reason()), (true, "DoActionFailed"));
    let step =
        reconcile::reject(&world.store, &request_key("a"), world.store.now, &world.settings, "too many");
    assert!(step.actions.iter().all(|action| world.perform(action)));
    world.assert_ended("a", "Failed", "OpsRequestFailed", "too many");
}

#[test]
fn a_list_of_entries_that_is_swapped_after_the_start_is_never_applied() {
    let mut world = World::default();
    world.start("a", out(1), json!({}));
    let spec = world.cluster()["spec"].take();
    world.store.patch(&request_key("a"), &json!({"spec": {"horizontalScaling": [of_proxy("scaleIn")]}}));
    world.settle();
    world.assert_ended("a", "Failed", "OpsRequestFailed", "no record of `proxy`");
    assert_eq!(world.cluster()["spec"], spec);
}
