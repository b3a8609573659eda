//! Scale-out from a Backup.

use podplan::reconcile::{Key, Resource};
use serde_json::{Value, json};

use crate::applying::begun_by_kubeblocks;
use crate::world::*;

fn with_backup(fields: Value) -> Value {
    let mut entry = from_backup(1);
    entry["scaleOut"]["fromBackup"].as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    entry
}

fn message(world: &World) -> String {
    text(&world.status("a")["components"]["db"]["message"])
}

#[test]
fn the_counts_and_any_scale_in_are_written_only_once_every_restore_is_complete() {
    let mut world = World::default();
    let mut entry = from_backup(2);
    entry["scaleIn"] = offline("shop-db-0")["scaleIn"].take();
    world.start("a", entry, json!({}));
    assert_eq!((world.phase("a"), message(&world)), ("Running".into(), "Restore Data In Progress".into()));
    assert_eq!(world.reasons(false)[3..], ["RestoreCreated", "RestoreCreated"]);
    assert!(world.details("a", "db").iter().all(|detail| detail.ends_with("Pending")));
    for (restore, replicas) in world.restores().iter().zip([3, 4]) {
        world.set_status(
            Resource::Restore,
            &text(&restore["metadata"]["name"]),
            json!({"phase": "Completed"}),
        );
        world.reconcile();
        assert_eq!(world.db()["replicas"], replicas);
    }
    assert_eq!(
        (message(&world), &world.status("a")["clusterGeneration"]),
        ("Restore Data Completed".into(), &json!(2))
    );

    // From here on neither the Backup nor the Restores matter.
    world.store.objects.retain(|key, _| !matches!(key.resource, Resource::Backup | Resource::Restore));
    world.settle();
    assert_eq!(
        (world.phase("a"), world.pods("shop-db-"), world.restores()),
        ("Succeed".into(), vec!["1", "2", "3", "4"], vec![])
    );
}

#[test]
fn a_restore_keeps_the_environment_the_namespace_the_ordinal_and_each_claims_own_template() {
    let claim = |name: &str, class: &str| json!({"name": name, "spec": {"storageClassName": class}});
    let mut log = claim("log", "");
    log["persistentVolumeClaimName"] = "wal".into();
    let template = json!({
        "name": "ssd", "replicas": 1, "ordinals": {"ranges": [{"start": 10, "end": 19}]},
        "volumeClaimTemplates": [claim("data", "fast")], "schedulingPolicy": {"nodeSelector": {"disk": "ssd"}},
    });
    let db = json!({"componentDef": "mysql", "instances": [template], "volumeClaimTemplates": [claim("data", "slow"), log, claim("tmp", "")]});
    let saved = json!({"volumes": ["data"], "volumeMounts": [{"name": "log"}]});
    let target = json!({"name": "all", "podSelector": {"strategy": "All"}});
    let objects = vec![
        (
            key(Resource::ComponentDefinition, "mysql"),
            json!({"spec": {"labels": {"b": "definition", "c": "definition"}}}),
        ),
        (
            key(Resource::Component, "shop-db"),
            json!({"metadata": {"labels": {"a": "meta", "b": "meta"}}, "spec": {"labels": {"c": "spec"}}}),
        ),
        (
            Key::new(Resource::Backup, "vault", "nightly"),
            json!({"status": {"phase": "Completed", "backupMethod": {"targetVolumes": saved}, "targets": [target]}}),
        ),
    ];
    let mut world = World::with_objects(with_db(db), objects);
    world.store.patch(&cluster_key(), &json!({"metadata": {"uid": "c1c2c3c4-cluster"}}));
    world.settings.backup_namespaces.push("vault".into());
    world.settings.default_storage_class = Some("standard".into());
    let env = json!([{"name": "THREADS", "value": "4"}]);
    let mut entry = with_backup(
        json!({"namespace": "vault", "restoreEnv": env, "restorePointInTime": "Jul 25,2023 18:52:53 UTC+0800"}),
    );
    entry["scaleOut"]["instances"] = json!([{"name": "ssd", "replicaChanges": 1}]);
    let mut written = request(entry, json!({}));
    written["metadata"]["uid"] = "a1a2a3a4-request".into();
    world.submit("a", written);
    world.reconcile();

    let restore = world.restores().remove(0);
    assert_eq!(restore["metadata"]["name"], "a1a2a3a4-shop-db-c1c2c3c4-preparedata-ssd-11");
    let labels = json!({"operations.kubeblocks.io/ops-name": "a", "app.kubernetes.io/instance": "shop", "apps.kubeblocks.io/component-name": "db"});
    assert_eq!(restore["metadata"]["labels"], labels);
    let owner = &restore["metadata"]["ownerReferences"][0];
    assert_eq!((&owner["uid"], &owner["controller"]), (&json!("a1a2a3a4-request"), &json!(true)));
    let restored = |name: &str, volume: &str, class: &str| {
        let labels = json!({
            "a": "meta", "b": "definition", "c": "spec",
            "app.kubernetes.io/managed-by": "kubeblocks", "app.kubernetes.io/instance": "shop",
            "apps.kubeblocks.io/component-name": "db", "apps.kubeblocks.io/vct-name": volume,
            "apps.kubeblocks.io/instance-template": "ssd",
        });
        json!({"metadata": {"name": name, "labels": labels}, "volumeSource": volume, "volumeClaimSpec": {"storageClassName": class}})
    };
    let templates = [restored("data-shop-db-ssd", "data", "fast"), restored("wal-ssd", "log", "standard")];
    let spec = json!({
        "backup": {"name": "nightly", "namespace": "vault", "sourceTargetName": "all"},
        "restoreTime": "2023-07-25T10:52:53Z",
        "env": env,
        "prepareDataConfig": {
            "volumeClaimRestorePolicy": "Parallel",
            "requiredPolicyForAllPodSelection": {"dataRestorePolicy": "OneToOne"},
            "schedulingSpec": {"nodeSelector": {"disk": "ssd"}},
            "volumeClaimsTemplate": {"replicas": 1, "startingIndex": 11, "templates": templates},
        },
    });
    assert_eq!(restore["spec"], spec);
}

#[test]
fn a_point_in_time_is_given_in_utc_or_refused_before_anything_is_made() {
    for written in [
        "2023-07-25T10:52:53Z",
        "2023-07-25T12:52:53.75+02:00",
        " Jul 25, 2023 05:52:53 UTC-0500",
        "Jul 25,2023 10:52:53 UTC",
    ] {
        let mut world = World::default();
        world.start("a", with_backup(json!({"restorePointInTime": written})), json!({}));
        assert_eq!(world.restores()[0]["spec"]["restoreTime"], "2023-07-25T10:52:53Z", "{written}");
    }
    for written in ["yesterday", "2023-07-25 10:52:53", "Feb 30,2023 10:52:53 UTC+0000"] {
        let mut world = World::default();
        world.start("a", with_backup(json!({"restorePointInTime": written})), json!({}));
        world.assert_ended("a", "Failed", "OpsRequestFailed", "restorePointInTime");
        assert!(world.restores().is_empty());
    }
}

#[test]
fn a_long_name_is_cut_and_hashed_and_ordinal_zero_is_left_out() {
    let mut world = World::default();
    world.store.patch(&cluster_key(), &json!({"metadata": {"uid": "c1c2c3c4"}}));
    let mut entry = from_backup(2);
    entry["scaleOut"]["newInstances"] = json!([{"name": "a"}, {"name": "reporting-in-eu-west-zone-two"}]);
    let mut written = request(entry, json!({}));
    written["metadata"]["uid"] = "a1a2a3a4".into();
    world.submit("a", written);
    world.reconcile();
    let names: Vec<String> =
        world.restores().iter().map(|restore| text(&restore["metadata"]["name"])).collect();
    assert_eq!(
        names,
        [
            "a1a2a3a4-shop-db-c1c2c3c4-preparedata-a",
            "a1a2a3a4-shop-db-c1c2c3c4-preparedata-reporting-in-eu-d179d8f6"
        ]
    );
}

#[test]
fn the_source_target_is_the_one_named_or_none_for_a_single_target() {
    let several = json!({"targets": [{"name": "one"}, {"name": "two"}]});
    for (status, named, is_one_to_one) in
        [(json!({"target": {"name": "only"}}), Value::Null, false), (several, json!("two"), true)]
    {
        let mut world = World::default();
        world.set_status(Resource::Backup, "nightly", status);
        world.start("a", with_backup(json!({"sourceTargetName": named})), json!({}));
        let spec = &world.restores()[0]["spec"];
        assert_eq!(spec["backup"]["sourceTargetName"], named);
        assert_eq!(spec["prepareDataConfig"]["requiredPolicyForAllPodSelection"].is_object(), is_one_to_one);
    }
}

#[test]
fn a_backup_that_cannot_or_may_not_be_used_fails_the_request_before_any_entry_is_written() {
    let cases = [
        (json!({"name": "weekly"}), json!({}), "backup-not-found"),
        (json!({"namespace": "vault"}), json!({}), "backup-namespace-not-allowed"),
        (json!({"namespace": NAMESPACE}), json!({"phase": "Running"}), "backup-not-completed"),
        (json!({}), json!({"backupMethod": null}), "backup-without-volumes"),
        (json!({}), json!({"targets": [{"name": "one"}, {"name": "two"}]}), "backup-target-ambiguous"),
    ];
    for (fields, status, code) in cases {
        let mut world = World::default();
        world.set_status(Resource::Backup, "nightly", status);
        world.start(
            "a",
            json!([{"componentName": "proxy", "scaleIn": {"replicaChanges": 1}}, with_backup(fields)]),
            json!({}),
        );
        world.assert_ended("a", "Failed", "OpsRequestFailed", code);
        assert_eq!((world.restores(), &world.cluster()["metadata"]["generation"]), (vec![], &json!(1)));
    }
}

#[test]
fn a_failed_restore_fails_the_request() {
    let mut world = World::default();
    world.model.fail_restore = true;
    world.start("a", from_backup(1), json!({}));
    world.settle();
    world.assert_ended("a", "Failed", "OpsRequestFailed", "preparedata-3` has failed");
    assert_eq!(world.db()["replicas"], 3);
}

#[test]
fn a_cancel_during_a_restore_deletes_the_restores_leaves_the_spec_and_names_the_claims() {
    let mut world = World::default();
    world.start("a", from_backup(2), json!({}));
    world.cancel("a");
    world.settle();
    world.assert_ended("a", "Cancelled", "CancelSucceed", "`data-shop-db-3` and `data-shop-db-4`");
    assert_eq!((world.restores(), &world.cluster()["metadata"]["generation"]), (vec![], &json!(1)));
}

#[test]
fn an_edit_during_a_restore_fails_the_request_and_one_before_it_moves_the_snapshot() {
    let mut world = World::default();
    world.start("a", from_backup(1), json!({}));
    world.edit_db("replicas", 4);
    world.settle();
    world.assert_ended("a", "Failed", "OpsRequestFailed", "was changed while");
    assert_eq!(world.db()["replicas"], 4);

    let mut world = World::default();
    world.submit("a", request(from_backup(1), json!({})));
    world.run_until("a", |world| world.phase("a") == "Running");
    world.edit_db("replicas", 5);
    world.settle();
    assert_eq!(
        (world.phase("a"), world.details("a", "db")),
        ("Succeed".into(), vec!["db/Create Pod/shop-db-5 Succeed".into()])
    );
    assert_eq!(world.restores().len(), 1);
}

#[test]
fn a_restore_that_kubeblocks_began_is_finished_and_one_that_it_finished_is_not_repeated() {
    for (found, restores) in [(3, 1), (4, 0)] {
        let mut world = World::default();
        begun_by_kubeblocks(&mut world, from_backup(1), "Running");
        world.edit_db("replicas", found);
        world.settle();
        assert_eq!(
            (world.phase("a"), &world.db()["replicas"], world.restores().len()),
            ("Succeed".into(), &json!(4), restores)
        );
    }
}
