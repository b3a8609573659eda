//! Progress of pods and shards.

use base64::Engine;
use podplan::progress::Supplied;
use podplan::reconcile::Resource;
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use serde_json::{Value, json};

use crate::applying::begun_by_kubeblocks;
use crate::world::*;

const NOW: &str = "2025-01-01T00:00:00Z";

/// Has the InstanceSet of `db` report these pods and conditions.
fn report(world: &mut World, ordinals: &[u32], conditions: Value) {
    let revisions: Value = ordinals.iter().map(|ordinal| (format!("shop-db-{ordinal}"), "1")).collect();
    world.set_status(Resource::InstanceSet, "shop-db", json!({"currentRevisions": null}));
    world.set_status(
        Resource::InstanceSet,
        "shop-db",
        json!({"currentRevisions": revisions, "conditions": conditions}),
    );
    world.reconcile();
}

fn naming(kind: &str, status: &str, ordinals: &[u32], since: &str) -> Value {
    let names: Value = ordinals.iter().map(|ordinal| format!("shop-db-{ordinal}")).collect();
    json!({"type": kind, "status": status, "message": names.to_string(), "lastTransitionTime": since})
}

fn packed(bytes: &[u8]) -> Value {
    let frame = compress_to_vec(bytes, CompressionLevel::Fastest);
    json!({"currentRevisions": {"zstd": base64::engine::general_purpose::STANDARD.encode(frame)}})
}

fn add_shard(world: &mut World, id: &str, phase: &str) {
    let labels = json!({"app.kubernetes.io/instance": "shop", "apps.kubeblocks.io/sharding-name": "part"});
    let shard = json!({"metadata": {"labels": labels}, "status": {"phase": phase}});
    world.store.create(key(Resource::Component, &format!("shop-part-{id}")), shard);
    world.reconcile();
}

#[test]
fn a_new_pod_is_pending_then_processing_and_succeeds_only_once_available() {
    let mut world = World::default();
    world.start("a", out(1), json!({}));
    assert_eq!(world.details("a", "db"), ["db/Create Pod/shop-db-3 Pending"]);
    world.set_status(Resource::Cluster, "shop", json!({"components": {"db": {"phase": "Updating"}}}));
    report(&mut world, &[0, 1, 2, 3], json!([naming("InstanceReady", "False", &[3], NOW)]));
    world.wait(10);
    report(&mut world, &[0, 1, 2, 3], json!([naming("InstanceAvailable", "False", &[3], NOW)]));
    assert_eq!(world.details("a", "db"), ["db/Create Pod/shop-db-3 Processing"]);
    report(&mut world, &[0, 1, 2, 3], json!([]));
    let detail = json!({
        "group": "db/Create", "objectKey": "Pod/shop-db-3", "status": "Succeed",
        "message": "Created Pod/shop-db-3 in component db", "startTime": NOW, "endTime": "2025-01-01T00:00:10Z",
    });
    assert_eq!(
        world.status("a")["components"]["db"],
        json!({"phase": "Updating", "progressDetails": [detail]})
    );
    assert_eq!(world.phase("a"), "Succeed");
}

#[test]
fn a_leaving_pod_is_pending_while_ready_and_succeeds_once_gone() {
    let mut world = World::default();
    world.start("a", shrink(2), json!({}));
    report(&mut world, &[0, 1, 2], json!([naming("InstanceReady", "False", &[2], NOW)]));
    assert_eq!(
        world.details("a", "db"),
        ["db/Delete Pod/shop-db-1 Pending", "db/Delete Pod/shop-db-2 Processing"]
    );
    report(&mut world, &[0, 1], json!([]));
    assert_eq!((world.phase("a"), &world.status("a")["progress"]), ("Running".into(), &json!("1/2")));
}

#[test]
fn a_crashing_pod_fails_the_request_after_a_grace_period_and_a_brief_error_does_not() {
    for (recovers, phase) in [(false, "Failed"), (true, "Succeed")] {
        let mut world = World::default();
        world.start("a", out(1), json!({}));
        report(&mut world, &[0, 1, 2, 3], json!([naming("InstanceFailure", "True", &[3], NOW)]));
        assert_eq!(world.reconcile().unwrap().to_string(), "2025-01-01T00:02:00Z");
        world.wait(119);
        assert_eq!(world.details("a", "db"), ["db/Create Pod/shop-db-3 Processing"]);
        if recovers {
            report(&mut world, &[0, 1, 2, 3], json!([]));
        }
        world.wait(1);
        assert_eq!(world.phase("a"), phase);
        assert_eq!(world.reasons(true), if recovers { vec![] } else { vec!["Failed", "OpsRequestFailed"] });
    }
}

#[test]
fn an_old_failure_of_another_pod_does_not_cut_the_grace_period_short() {
    let mut world = World::default();
    world.start("a", out(1), json!({}));
    report(
        &mut world,
        &[0, 1, 2, 3],
        json!([naming("InstanceFailure", "True", &[0, 3], "2024-01-01T00:00:00Z")]),
    );
    world.wait(119);
    assert_eq!(world.phase("a"), "Running");
    world.wait(1);
    world.assert_ended("a", "Failed", "OpsRequestFailed", "`shop-db-3` failed");
}

#[test]
fn failed_yields_only_to_succeed() {
    let mut world = World::default();
    world.start("a", out(2), json!({}));
    report(
        &mut world,
        &[0, 1, 2, 3],
        json!([naming("InstanceFailure", "True", &[3], "2024-01-01T00:00:00Z")]),
    );
    report(&mut world, &[0, 1, 2, 3], json!([naming("InstanceReady", "False", &[3], NOW)]));
    assert_eq!(
        (world.details("a", "db").remove(0), &world.status("a")["progress"]),
        ("db/Create Pod/shop-db-3 Failed".into(), &json!("1/2"))
    );
    report(&mut world, &[0, 1, 2, 3, 4], json!([]));
    assert_eq!(world.phase("a"), "Succeed");
}

#[test]
fn where_roles_are_declared_a_new_pod_needs_one() {
    let in_either_spelling = [
        json!({"instanceStatus": [{"podName": "shop-db-3", "role": "follower"}]}),
        json!({"membersStatus": [{"podName": "shop-db-3", "role": {"name": "follower"}}]}),
    ];
    for (declarer, status) in
        [Resource::ComponentDefinition, Resource::InstanceSet].into_iter().zip(in_either_spelling)
    {
        let definition = (key(Resource::ComponentDefinition, "shop-db"), json!({}));
        let mut world = World::with_objects(with_db(json!({"componentDef": "shop-db"})), vec![definition]);
        world.store.patch(&key(declarer, "shop-db"), &json!({"spec": {"roles": [{"name": "follower"}]}}));
        world.start("a", out(1), json!({}));
        report(&mut world, &[0, 1, 2, 3], json!([]));
        assert_eq!(world.phase("a"), "Running");
        world.set_status(Resource::InstanceSet, "shop-db", status);
        world.reconcile();
        assert_eq!(world.phase("a"), "Succeed");
    }
}

#[test]
fn compressed_revisions_are_read() {
    let mut world = World::default();
    world.start("a", shrink(1), json!({}));
    world.set_status(Resource::InstanceSet, "shop-db", json!({"currentRevisions": null}));
    for (pods, phase) in
        [(r#"{"shop-db-0":"1","shop-db-2":"1"}"#, "Running"), (r#"{"shop-db-0":"1"}"#, "Succeed")]
    {
        world.set_status(Resource::InstanceSet, "shop-db", packed(pods.as_bytes()));
        world.reconcile();
        assert_eq!(world.phase("a"), phase);
    }
}

#[test]
fn status_that_cannot_be_read_is_retried_instead_of_taken_for_no_pods() {
    // Blocks that each repeat one byte 131,072 times: 4 GiB from 128 KiB.
    let bomb = [&[0x28, 0xb5, 0x2f, 0xfd, 0x00, 0x58][..], &[0x02, 0x00, 0x10, b' '].repeat(32_768)].concat();
    let cases = [
        (json!({"currentRevisions": {"zstd": "not base64"}}), "is not base64"),
        (json!({"currentRevisions": {"zstd": "AAAA"}}), "is not a zstd frame"),
        (packed(b"[1]"), "is not a map"),
        (packed(b"{"), "does not unpack to JSON"),
        (
            json!({"currentRevisions": {"zstd": base64::engine::general_purpose::STANDARD.encode(bomb)}}),
            "limit of 16 MiB",
        ),
        (
            json!({"conditions": [{"type": "InstanceReady", "status": "False", "message": "oops"}]}),
            "InstanceReady",
        ),
    ];
    for (status, says) in cases {
        let mut world = World::default();
        world.start("a", shrink(1), json!({}));
        world.set_status(Resource::InstanceSet, "shop-db", status);
        let step = world.step("a");
        assert!(step.actions.is_empty() && step.problem.as_ref().unwrap().message.contains(says), "{step:?}");
    }
}

#[test]
fn without_an_instance_set_the_pods_themselves_are_read() {
    let waiting = json!([{"state": {"waiting": {"message": "back-off"}}}]);
    let exited = json!([{"state": {"terminated": {"exitCode": 1}}}]);
    let changed = |kind| json!([{"type": kind, "status": "False", "lastTransitionTime": NOW}]);
    let cases = [
        (json!({"conditions": [{"type": "Ready", "status": "True"}]}), ["Succeed", "Succeed"]),
        (
            json!({"containerStatuses": [{"state": {"waiting": {"reason": "Creating"}}}], "conditions": changed("ContainersReady")}),
            ["Running", "Running"],
        ),
        (
            json!({"containerStatuses": waiting, "conditions": changed("ContainersReady")}),
            ["Running", "Failed"],
        ),
        (
            json!({"initContainerStatuses": exited, "conditions": changed("Initialized")}),
            ["Running", "Failed"],
        ),
    ];
    for (status, phases) in cases {
        let mut world = World::default();
        world.store.delete(&key(Resource::InstanceSet, "shop-db"));
        world.start("a", out(1), json!({}));
        let labels = json!({
            "app.kubernetes.io/managed-by": "kubeblocks", "app.kubernetes.io/instance": "shop", "apps.kubeblocks.io/component-name": "db",
        });
        world.store.create(
            key(Resource::Pod, "shop-db-3"),
            json!({"metadata": {"labels": labels}, "status": status}),
        );
        for (seconds, phase) in [129, 1].into_iter().zip(phases) {
            world.wait(seconds);
            assert_eq!(world.phase("a"), phase, "{status}");
        }
    }
}

#[test]
fn the_real_pods_are_awaited_with_ordinals_flat_names_and_shard_templates() {
    let mut world = World::new(with_db(json!({"ordinals": {"ranges": [{"start": 10, "end": 19}]}})));
    world.start("a", out(1), json!({}));
    world.settle();
    assert_eq!(world.details("a", "db"), ["db/Create Pod/shop-db-13 Succeed"]);

    let mut spec = with_sharding();
    spec["shardings"][0]["shardTemplates"] = json!([{"name": "fixed", "shards": 2, "replicas": 1}]);
    let mut world = World::new(spec);
    world.start("a", json!({"componentName": "part", "scaleOut": {"replicaChanges": 1}}), json!({}));
    world.settle();
    let details = world.details("a", "part");
    let shard = details[0].split('/').next().unwrap();
    assert_eq!(details, [format!("{shard}/Create Pod/shop-{shard}-2 Succeed")]);

    for is_begun_by_kubeblocks in [false, true] {
        let assigned = json!({"status": {"assignedOrdinals": {"": {"discrete": [0, 4, 7]}}}});
        let instance_set = (key(Resource::InstanceSet, "shop-db"), assigned);
        let mut world =
            World::with_objects(with_db(json!({"flatInstanceOrdinal": true})), vec![instance_set]);
        if is_begun_by_kubeblocks {
            begun_by_kubeblocks(&mut world, out(1), "Running");
            world.edit_db("replicas", 4);
        } else {
            world.submit("a", request(out(1), json!({})));
            world.run_until("a", |world| world.db()["replicas"] == 4);
        }
        // The InstanceSet acts before the controller looks again.
        world.tick();
        world.settle();
        assert_eq!(world.details("a", "db"), ["db/Create Pod/shop-db-1 Succeed"]);
    }
}

#[test]
fn a_request_whose_pod_a_later_edit_has_taken_back_ends_instead_of_waiting_for_ever() {
    let mut world = World::default();
    world.start("a", out(2), json!({}));
    world.start("b", shrink(1), json!({}));
    world.edit_db("replicas", 4);
    world.settle();
    world.assert_ended("a", "Aborted", "Aborted", "`shop-db-4`");
    assert_eq!((&world.status("a")["progress"], world.phase("b")), (&json!("1/2"), "Succeed".into()));
}

#[test]
fn new_shards_are_counted_against_the_request_and_a_rebuilt_one_is_not_new() {
    let mut world = World::new(with_sharding());
    world.start("a", shards(4), json!({}));
    world.store.update(&cluster_key(), &mut |cluster| cluster["spec"]["shardings"][0]["shards"] = 6.into());
    let rebuilt = world.store.list(Resource::Component, NAMESPACE).next().unwrap().0.clone();
    world.store.delete(&rebuilt);
    add_shard(&mut world, "old", "Running");
    add_shard(&mut world, "new", "Creating");
    assert_eq!((world.phase("a"), &world.status("a")["progress"]), ("Running".into(), &json!("0/1")));
    world.set_status(Resource::Component, "shop-part-new", json!({"phase": "Running"}));
    world.reconcile();
    assert_eq!((world.phase("a"), &world.status("a")["progress"]), ("Succeed".into(), &json!("1/1")));
}

#[test]
fn a_new_shard_that_fails_fails_the_request_even_if_its_clock_is_behind() {
    let mut world = World::new(with_sharding());
    world.start("a", shards(4), json!({}));
    world.store.now -= jiff::SignedDuration::from_secs(5);
    add_shard(&mut world, "new", "Failed");
    assert_eq!(world.details("a", "part"), ["Component/shop-part-new Failed"]);
    world.assert_ended("a", "Failed", "OpsRequestFailed", "`shop-part-new`");
}

#[test]
fn a_leaving_shard_is_processing_until_it_is_gone() {
    let mut world = World::new(with_sharding());
    let last = world.store.list(Resource::Component, NAMESPACE).last().unwrap().0.name.clone();
    world.start("a", shards(2), json!({}));
    for (status, phase) in [("Processing", "Running"), ("Succeed", "Succeed")] {
        world.tick();
        world.reconcile();
        assert_eq!(
            (world.details("a", "part"), world.phase("a")),
            (vec![format!("Component/{last} {status}")], phase.into())
        );
    }
}

#[test]
fn fewer_shards_than_the_shard_templates_take_are_refused() {
    let mut spec = with_sharding();
    spec["shardings"][0]["shardTemplates"] = json!([{"name": "fixed", "shards": 2}]);
    let mut world = World::new(spec);
    world.start("a", shards(1), json!({}));
    world.assert_ended("a", "Failed", "OpsRequestFailed", "shard-templates-exceed-shards");
}

#[test]
#[cfg_attr(debug_assertions, ignore = "slow unless optimised")]
fn the_largest_scale_fits_in_an_object_and_still_lists_a_failure() {
    let mut world = World::default();
    world.model.fail_pods.push("shop-db-16383".into());
    world.start("a", out(16_381), json!({}));
    world.settle();
    world.wait(120);
    assert_eq!((world.phase("a"), &world.status("a")["progress"]), ("Failed".into(), &json!("16381/16381")));
    assert_eq!(world.details("a", "db").last().unwrap(), "db/Create Pod/shop-db-16383 Failed");
    assert!(world.status("a").to_string().len() < 750_000 && world.events.len() < 200);
}

#[test]
fn supplied_objects_give_the_progress_that_the_controller_stores() {
    let mut world = World::default();
    world.start("a", out(2), json!({}));
    (0..3).for_each(|_| assert!(world.tick()));
    let supplied: Supplied = world.store.objects.values().map(|object| &**object).collect();
    let progress =
        supplied.progress(&world.get(Resource::OpsRequest, "a"), &world.cluster(), world.store.now).unwrap();
    world.reconcile();
    assert_eq!((progress.to_string(), progress.is_over()), ("1/2".into(), false));
    let details = serde_json::to_value(&progress.components[0].details).unwrap();
    assert_eq!(details, world.status("a")["components"]["db"]["progressDetails"]);
}
