//! The queue, dependencies and the Cluster's phase.

use podplan::reconcile::Resource;
use serde_json::{Value, json};

use crate::world::*;

fn phases<const N: usize>(world: &World, names: [&str; N]) -> [String; N] {
    names.map(|name| world.phase(name))
}

fn add_other(world: &mut World, name: &str, kind: &str, phase: &str) {
    world.submit(name, json!({"spec": {"type": kind, "clusterName": "shop"}, "status": {"phase": phase}}));
}

fn depend(world: &mut World, name: &str, entry: Value, dependencies: &str) {
    world.submit(name, annotated(request(entry, json!({})), DEPENDS_ON, dependencies));
    world.reconcile();
}

#[test]
fn waiting_requests_start_in_order_and_a_newcomer_does_not_overtake_them() {
    let mut world = World::default();
    world.start("first", out(1), json!({}));
    world.start("second", out(1), json!({}));
    assert_eq!(world.queue()[1], json!({"name": "second", "type": "HorizontalScaling", "inQueue": true}));
    assert_eq!(
        (world.phase("second"), &world.status("second")["progress"]),
        ("Pending".into(), &json!("-/-"))
    );
    while world.tick() {}
    world.run_until("first", |world| world.queue()[0]["name"] == "second");

    // No entry is active now, and the newcomer's pass comes first.
    world.start("a-newcomer", out(1), json!({}));
    assert_eq!(phases(&world, ["second", "a-newcomer"]), ["Running", "Pending"]);
    world.settle();
    assert_eq!(world.status("a-newcomer")["lastConfiguration"]["components"]["db"]["replicas"], 5);
}

#[test]
fn a_forced_request_skips_the_queue_unless_it_asks_to_wait_on_every_pass() {
    let mut world = World::default();
    world.start("a", out(1), json!({}));
    world.start("patient", out(1), json!({"force": true, "enqueueOnForce": true}));
    world.start("urgent", out(1), json!({"force": true}));
    world.wait(5);
    assert_eq!(phases(&world, ["a", "patient", "urgent"]), ["Running", "Pending", "Running"]);
    world.settle();
    assert_eq!(world.db()["replicas"], 6);
}

#[test]
fn other_types_block_unless_they_queue_by_themselves_and_their_entries_survive() {
    let mut world = World::default();
    add_other(&mut world, "expose", "Expose", "Running");
    add_other(&mut world, "restart", "Restart", "Running");
    let expose = json!({"name": "expose", "type": "Expose", "queueBySelf": true, "later": 1});
    world.set_queue(json!([expose, {"name": "restart", "type": "Restart"}]));
    let restart = world.get(Resource::OpsRequest, "restart");
    world.start("a", out(0), json!({}));
    assert_eq!((world.phase("a"), world.get(Resource::OpsRequest, "restart")), ("Pending".into(), restart));
    world.set_queue(json!([expose, world.queue()[2]]));
    world.reconcile();
    assert_eq!((world.phase("a"), world.queue()), ("Succeed".into(), json!([expose])));
}

#[test]
fn the_twenty_first_request_fails() {
    let mut world = World::default();
    (0..21).for_each(|number| world.start(&format!("r{number:02}"), out(1), json!({})));
    assert_eq!(world.phase("r19"), "Pending");
    world.assert_ended("r20", "Failed", "ValidateFailed", "queue-full");
    assert_eq!(world.queue().as_array().unwrap().len(), 20);
}

#[test]
fn when_the_first_fails_those_waiting_are_cancelled_and_the_active_and_later_ones_are_not() {
    let mut world = World::default();
    world.start("a", from_backup(1), json!({}));
    world.start("b", out(1), json!({}));
    world.start(
        "forced",
        json!({"componentName": "proxy", "scaleOut": {"replicaChanges": 1}}),
        json!({"force": true}),
    );
    add_other(&mut world, "restart", "Restart", "Pending");
    let mut queue = world.queue();
    queue.as_array_mut().unwrap().push(json!({"name": "restart", "type": "Restart", "inQueue": true}));
    world.set_queue(queue);
    let restore = text(&world.restores()[0]["metadata"]["name"]);
    world.set_status(Resource::Restore, &restore, json!({"phase": "Failed"}));
    world.run_until("a", |world| world.phase("a") == "Failed");
    world.start("0-later", out(1), json!({}));

    for name in ["b", "restart"] {
        world.assert_ended(name, "Cancelled", "CancelByController", "`a`");
    }
    assert_eq!(phases(&world, ["forced", "0-later"]), ["Running", "Pending"]);
    assert!(!world.reasons(false).contains(&"CancelByController"));
}

#[test]
fn the_phase_is_written_before_the_queue_is_left_and_a_later_pass_leaves_it() {
    let mut world = World::default();
    world.start("a", out(1), json!({}));
    world.start("b", out(1), json!({}));
    while world.tick() {}
    world.run_until("a", |world| world.phase("a") == "Succeed");
    assert_eq!((&world.queue()[0]["name"], world.step("b").actions), (&json!("a"), vec![]));
    world.reconcile();
    assert_eq!((&world.queue()[0]["name"], world.phase("b")), (&json!("b"), "Running".into()));
}

#[test]
fn a_pass_that_lags_cannot_revive_a_finished_request() {
    let mut world = World::default();
    world.start("a", out(1), json!({}));
    world.tick();
    let lagging = world.step("a");
    world.settle();
    assert!(!lagging.actions.is_empty() && !world.perform(&lagging.actions[0]));
    assert_eq!(world.phase("a"), "Succeed");
}

#[test]
fn a_dependent_stays_out_of_the_queue_until_its_dependency_has_succeeded() {
    let mut world = World::default();
    world.submit("z-first", request(out(2), json!({})));
    // Its pass comes first, and KubeBlocks has already given it the slot.
    world.set_queue(json!([{"name": "dependent", "type": "HorizontalScaling"}]));
    depend(&mut world, "dependent", shrink(1), " z-first ,");
    assert_eq!(phases(&world, ["z-first", "dependent"]), ["Running", "Pending"]);
    assert_eq!(world.queue().as_array().unwrap().len(), 1);
    world.settle();
    assert_eq!((world.phase("dependent"), &world.db()["replicas"]), ("Succeed".into(), &json!(4)));
    let [first, dependent] =
        ["z-first", "dependent"].map(|name| world.get(Resource::OpsRequest, name)["metadata"].take());
    assert_eq!(first["annotations"]["operations.kubeblocks.io/related-ops"], "dependent");
    assert_eq!(dependent["annotations"]["kubeblocks.io/reconcile"], first["resourceVersion"]);
}

#[test]
fn a_dependency_that_is_missing_circular_or_unsuccessful_ends_the_dependent() {
    let mut world = World::default();
    depend(&mut world, "a", out(1), "nowhere");
    world.assert_ended("a", "Failed", "ValidateFailed", "`nowhere`");
    depend(&mut world, "b", out(1), "a");
    assert_eq!((world.phase("b"), world.conditions("b").len()), ("Cancelled".into(), 1));
    world.submit("d", annotated(request(out(1), json!({})), DEPENDS_ON, "c"));
    depend(&mut world, "c", out(1), "d");
    world.assert_ended("c", "Failed", "ValidateFailed", "depends on itself");
    assert_eq!((world.phase("d"), &world.db()["replicas"]), ("Cancelled".into(), &json!(3)));
}

#[test]
fn two_finished_dependencies_do_not_take_turns_at_waking_a_dependent() {
    let mut world = World::default();
    world.start("a", out(0), json!({}));
    world.start("b", out(0), json!({}));
    add_other(&mut world, "slow", "Restart", "Running");
    depend(&mut world, "c", out(1), "a,b,slow");
    let writes = world.writes.len();
    world.wait(60);
    assert_eq!((world.phase("c"), world.writes.len()), ("Pending".into(), writes));
}

#[test]
fn a_cluster_that_is_not_up_fails_a_request_at_once_or_at_its_deadline() {
    let mut world = World::default();
    world.set_status(Resource::Cluster, "shop", json!({"phase": "Updating"}));
    world.start("hasty", out(1), json!({}));
    world.assert_ended("hasty", "Failed", "ValidateFailed", "cluster-phase-not-allowed");

    world.start("late", out(1), json!({"preConditionDeadlineSeconds": 100}));
    let annotations = &world.get(Resource::OpsRequest, "late")["metadata"]["annotations"];
    assert_eq!(annotations["operations.kubeblocks.io/queue-end-time"], "2025-01-01T00:00:00Z");
    world.wait(99);
    assert_eq!(world.phase("late"), "Pending");
    world.wait(1);
    assert_eq!(world.phase("late"), "Failed");

    world.start("lucky", out(1), json!({"preConditionDeadlineSeconds": 100}));
    world.set_status(Resource::Cluster, "shop", json!({"phase": "Abnormal"}));
    world.wait(50);
    assert_eq!(world.phase("lucky"), "Running");
}

#[test]
fn a_request_that_has_queued_gives_the_cluster_a_moment_to_stop_updating() {
    for (seconds, phase) in [(29, "Pending"), (30, "Failed")] {
        let mut world = World::default();
        world.start("a", out(1), json!({}));
        world.start("b", out(1), json!({}));
        world.tick();
        world.tick();
        world.reconcile();
        assert_eq!(
            (world.phase("a"), &world.cluster()["status"]["phase"]),
            ("Succeed".into(), &json!("Updating"))
        );
        world.wait(seconds);
        assert_eq!(world.phase("b"), phase);
        world.settle();
        assert_eq!(world.phase("b") == "Succeed", phase == "Pending");
    }
}

#[test]
fn with_another_type_waiting_a_request_ends_only_once_the_cluster_is_up_or_the_grace_has_passed() {
    type Release = fn(&mut World);
    let releases: [Release; 2] = [
        |world| world.set_status(Resource::Cluster, "shop", json!({"observedGeneration": 2})),
        |world| world.wait(1),
    ];
    for release in releases {
        let mut world = World::default();
        world.start("a", out(1), json!({"timeoutSeconds": 110}));
        world.wait(100);
        world.tick();
        world.tick();
        add_other(&mut world, "restart", "Restart", "Pending");
        world.set_queue(json!([world.queue()[0], {"name": "restart", "type": "Restart", "inQueue": true}]));
        assert_eq!(world.reconcile().unwrap().to_string(), "2025-01-01T00:02:10Z");
        world.set_status(Resource::Cluster, "shop", json!({"phase": "Running", "observedGeneration": 1}));
        world.wait(29);
        assert_eq!((world.phase("a"), &world.status("a")["progress"]), ("Running".into(), &json!("1/1")));
        release(&mut world);
        world.reconcile();
        assert_eq!(world.phase("a"), "Succeed");
    }
}
