//! Calls that were given up on and arrive after all, and marks that are dropped.

use jiff::SignedDuration;
use podplan::reconcile::{self, APPLIED_ANNOTATION, Action};
use serde_json::{Value, json};

use crate::world::*;

/// Carries a step out up to its write to the Cluster, and returns that call instead of making it.
fn hold_cluster_write(world: &mut World) -> Action {
    let mut actions = world.step("a").actions;
    let held = actions.pop().unwrap();
    assert!(matches!(&held, Action::Write(write) if write.key == cluster_key()), "{held:?}");
    assert!(actions.iter().all(|action| world.perform(action)));
    held
}

fn creating(spec: Value) -> World {
    let mut world = World::default();
    world.submit("a", request(out(1), spec));
    world.run_until("a", |world| world.phase("a") == "Creating");
    world
}

fn drop_annotations(world: &mut World) {
    world.store.patch(&cluster_key(), &json!({"metadata": {"annotations": null}}));
}

#[test]
fn a_deleted_request_is_not_let_go_on_a_view_of_the_cluster_from_before_it_queued() {
    let mut world = creating(json!({}));
    let apply = hold_cluster_write(&mut world);
    world.store.delete(&request_key("a"));
    let mut stale = world.store.clone();
    stale.objects[&cluster_key()] = World::default().store.objects[&cluster_key()].clone();
    let step = reconcile::step(&stale, &request_key("a"), stale.now, &world.settings);
    assert!(!step.actions.iter().all(|action| world.perform(action)));
    assert_eq!(world.phase("a"), "Creating");
    world.reconcile();
    assert_eq!((world.phase("a"), world.perform(&apply)), (String::new(), false));
}

#[test]
fn an_apply_that_arrives_just_after_a_timeout_corrects_the_ending() {
    let mut world = creating(json!({"timeoutSeconds": 5}));
    let apply = hold_cluster_write(&mut world);
    world.store.now += SignedDuration::from_secs(5);
    world.run_until("a", |world| world.phase("a") == "Aborted");
    world.assert_ended("a", "Aborted", "Aborted", "5 seconds. The Cluster's spec was not changed.");
    assert!(world.perform(&apply));
    world.settle();
    world.assert_ended("a", "Aborted", "Aborted", "5 seconds. Its counts for `db` reached the Cluster");
    assert_eq!(
        (world.reasons(true), &world.status("a")["clusterGeneration"]),
        (vec!["AppliedLate"], &json!(2))
    );
    assert_eq!(world.cluster()["metadata"]["annotations"][APPLIED_ANNOTATION], Value::Null);
}

#[test]
fn a_cancel_stands_once_its_rollback_is_on_its_way() {
    let mut world = World::default();
    world.start("a", out(1), json!({}));
    while world.tick() {}
    world.store.patch(&request_key("a"), &json!({"spec": {"cancel": true}}));
    hold_cluster_write(&mut world);
    world.store.patch(&request_key("a"), &json!({"spec": {"cancel": false}}));
    world.settle();
    assert_eq!((world.phase("a"), &world.db()["replicas"]), ("Cancelled".into(), &json!(3)));
    assert!(world.conditions("a").iter().all(|condition| !condition.starts_with("Cancellable")));
}

#[test]
fn dropping_the_annotations_right_after_the_apply_never_causes_a_second() {
    for (edited, phase) in [(4, "Succeed"), (6, "Failed")] {
        let mut world = creating(json!({}));
        world.run_until("a", |world| world.db()["replicas"] == 4);
        drop_annotations(&mut world);
        world.edit_db("replicas", edited);
        world.settle();
        assert_eq!((world.phase("a"), &world.db()["replicas"]), (phase.into(), &json!(edited)));
    }
}

#[test]
fn dropping_the_annotations_before_the_apply_only_costs_the_place_in_the_queue() {
    let mut world = creating(json!({}));
    drop_annotations(&mut world);
    world.settle();
    assert_eq!((world.phase("a"), &world.db()["replicas"]), ("Succeed".into(), &json!(4)));
}

#[test]
fn an_older_view_of_the_mark_is_not_taken_for_a_late_write() {
    let mut world = World::default();
    let entries = json!([from_backup(1), {"componentName": "proxy", "scaleIn": {"replicaChanges": 1}}]);
    world.start("a", entries, json!({"timeoutSeconds": 600}));
    let older = world.store.objects[&cluster_key()].clone();
    while world.db()["replicas"] == 3 {
        assert!(world.tick());
        world.reconcile();
    }
    world.wait(600);
    assert_eq!(world.phase("a"), "Aborted");
    let (status, mut stale) = (world.status("a"), world.store.clone());
    stale.objects[&cluster_key()] = older;
    let step = reconcile::step(&stale, &request_key("a"), stale.now, &world.settings);
    assert!(!step.actions.iter().all(|action| world.perform(action)));
    assert_eq!(world.status("a"), status);
}
