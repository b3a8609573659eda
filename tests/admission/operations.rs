//! Changes other than scales, for a webhook that enforces them.

use podplan::admission::Enforce;
use podplan::api::{Kind, keys};
use podplan::plan::Feature;
use serde_json::{Value, json};

use crate::world::*;

fn enforcing(objects: &[Value], deny: &[&str]) -> World {
    let mut world = World::of(objects).with_policy(deny, &[]);
    world.settings.enforce = Enforce::All;
    world
}

fn strict(objects: &[Value]) -> World {
    enforcing(objects, &["warnings"])
}

fn class(can_expand: bool) -> Value {
    json!({"apiVersion": "storage.k8s.io/v1", "kind": "StorageClass", "allowVolumeExpansion": can_expand,
        "metadata": {"name": "disks", "annotations": {keys::DEFAULT_CLASS: "true"}}})
}

fn cpu(amount: &str) -> Value {
    with(&cluster(), "db.resources", json!({"limits": {"cpu": amount}}))
}

#[test]
fn an_edit_that_restarts_pods_is_denied_and_previewed() {
    assert_eq!(outcome(&strict(&[]).update(&cpu("1"), &cpu("2"))), "denied restarts-pods unchecked");
    let dry_run = with(&review(&cpu("1"), &cpu("2")), "request.dryRun", true);
    assert_eq!(
        World::default().review(&dry_run).preview,
        ["plan: db: 3 -> 3 replicas; restarts shop-db-2, shop-db-1 and shop-db-0"]
    );
}

#[test]
fn a_spec_that_means_the_same_needs_no_plan() {
    let body = review(&cpu("1"), &cpu("1000m")).to_string();
    let review = podplan::admission::Review::from_json(body.as_bytes()).unwrap();
    assert!(!podplan::admission::needs_plan(&review, &strict(&[]).settings));
}

#[test]
fn the_operator_s_features_and_the_voters_reach_the_plan() {
    let mut world = strict(&[]);
    world.settings.features = vec![Feature::IgnoreResize];
    assert!(!outcome(&world.update(&cpu("1"), &cpu("2"))).contains("restarts-pods"));
    let mut world = World::of(&[cluster()]);
    world.settings.voters = vec!["db".to_owned(), "of-another-cluster".to_owned()];
    assert_eq!(outcome(&world.create(&shrink(2))), "allowed loses-quorum no-fault-tolerance deletes-volumes");
}

#[test]
fn a_storage_class_that_cannot_be_read_is_not_missing() {
    let grown = sized("30Gi");
    assert_eq!(outcome(&strict(&[class(true)]).update(&cluster(), &grown)), "allowed");
    let mut world = strict(&[class(false)]);
    assert_eq!(outcome(&world.update(&cluster(), &grown)), "denied volume-not-expandable");
    world.unreadable = vec![Kind::StorageClass];
    assert_eq!(outcome(&world.update(&cluster(), &grown)), "allowed unchecked unchecked");
}

#[test]
fn every_type_of_request_is_planned() {
    let world = strict(&[cluster()]);
    assert_eq!(outcome(&world.create(&of_type("Stop", json!({})))), "denied causes-downtime");
    let stranger = of_type("Restart", json!({"restart": [{"componentName": "bd"}]}));
    assert_eq!(outcome(&world.create(&stranger)), "denied unknown-component");
    let restore =
        with(&of_type("Restore", json!({"restore": {"backupName": "b"}})), "spec.clusterName", "new");
    assert_eq!(outcome(&World::default().create(&restore)), "allowed unjudged-change");
}

#[test]
fn a_start_is_planned_for_a_stopped_cluster() {
    let stopped = with(&with(&cluster(), "db.stop", true), "status.phase", "Stopped");
    let (world, start) = (strict(&[stopped]), of_type("Start", json!({})));
    assert_eq!(outcome(&world.create(&start)), "allowed");
    let stranger = of_type("Start", json!({"start": [{"componentName": "bd"}]}));
    assert_eq!(outcome(&world.create(&stranger)), "denied no-change unknown-component");
}

#[test]
fn a_request_is_reviewed_again_only_if_it_asks_for_something_else() {
    let asking = |cpu| {
        of_type(
            "VerticalScaling",
            json!({"verticalScaling": [{"componentName": "db", "limits": {"cpu": cpu}}]}),
        )
    };
    let world = strict(&[cluster()]);
    assert_eq!(outcome(&world.update(&asking("2000m"), &asking("2"))), "allowed");
    assert_eq!(outcome(&world.update(&asking("2"), &asking("3"))), "denied restarts-pods unchecked");
}

#[test]
fn what_a_stored_request_writes_passes_and_nothing_more() {
    let db = |mut entry: Value| {
        entry["componentName"] = "db".into();
        json!([entry])
    };
    let versioned = |version| with(&cluster(), "db.serviceVersion", version);
    let templated = |cpu: &str| {
        with(&cluster(), "db.instances", json!([{"name": "big", "resources": {"limits": {"cpu": cpu}}}]))
    };
    let resize =
        of_type("VerticalScaling", json!({"verticalScaling": db(json!({"limits": {"cpu": "2000m"}}))}));
    let recorded =
        json!({"phase": "Cancelling", "lastConfiguration": {"components": {"db": {"limits": {"cpu": "1"}}}}});
    let of_template = db(json!({"instances": [{"name": "big", "limits": {"cpu": "2"}}]}));
    let expansion = db(json!({"volumeClaimTemplates": [{"name": "data", "storage": "30Gi"}]}));
    let restarted = with(&cluster(), "db.annotations", json!({keys::RESTART: "2026-01-01T00:00:00Z"}));
    for (request, old, new, other) in [
        (resize.clone(), cpu("1"), cpu("2"), cpu("3")),
        (with(&resize, "status", recorded), cpu("2"), cpu("1"), cpu("3")),
        (
            of_type("VerticalScaling", json!({"verticalScaling": of_template})),
            templated("1"),
            templated("2"),
            templated("3"),
        ),
        (
            of_type("VolumeExpansion", json!({"volumeExpansion": expansion})),
            cluster(),
            sized("30Gi"),
            sized("40Gi"),
        ),
        (of_type("Restart", json!({"restart": db(json!({}))})), cluster(), restarted, cpu("3")),
        (of_type("Stop", json!({})), cluster(), with(&cluster(), "db.stop", true), cpu("3")),
        (
            of_type("Upgrade", json!({"upgrade": {"components": db(json!({"serviceVersion": "8.1.0"}))}})),
            versioned("8.0.0"),
            versioned("8.1.0"),
            versioned("7.0.0"),
        ),
        (shrink(1), cluster(), with(&cluster(), "db.replicas", 2), cpu("3")),
    ] {
        let kind = &request["spec"]["type"];
        assert!(!strict(&[class(false)]).update(&old, &new).is_allowed(), "{kind}");
        let world = strict(&[class(false), request.clone()]);
        assert_eq!(outcome(&world.update(&old, &new)), "allowed", "{kind}");
        assert!(!world.update(&old, &other).is_allowed(), "{kind}");
        let more = with(&new, "db.env", json!([{"name": "A", "value": "b"}]));
        assert!(!world.update(&old, &more).is_allowed(), "{kind}");
    }
}

#[test]
fn a_deletion_is_planned_with_the_cluster_s_backups() {
    let backup = json!({"apiVersion": "dataprotection.kubeblocks.io/v1alpha1", "kind": "Backup",
        "metadata": {"name": "nightly", "namespace": "default", "labels": {keys::INSTANCE: "shop"}}});
    let wiping = with(&cluster(), "spec.terminationPolicy", "WipeOut");
    let verdict = enforcing(&[backup], &["deletes-backups"]).review(&deletion(&wiping));
    assert!(outcome(&verdict).starts_with("denied deletes-backups") && denial(&verdict).contains("nightly"));
    assert!(enforcing(&[], &["deletes-backups"]).review(&deletion(&wiping)).is_allowed());
    let accepting = annotated(&wiping, "podplan.io/accept-hazards", "deletes-cluster");
    assert!(enforcing(&[], &["deletes-cluster"]).review(&deletion(&accepting)).is_allowed());
}

#[test]
fn a_deletion_that_would_hang_is_refused_unless_it_is_under_way() {
    let (world, kept) = (strict(&[]), with(&cluster(), "spec.terminationPolicy", "DoNotTerminate"));
    let verdict = world.review(&deletion(&kept));
    assert_eq!(outcome(&verdict), "denied deletion-refused");
    assert!(!denial(&verdict).contains("accept-hazards"));
    let leaving = with(&kept, "metadata.deletionTimestamp", "2026-01-01T00:00:00Z");
    assert_eq!(outcome(&world.review(&deletion(&leaving))), "allowed");
    for account in ["namespace-controller", "generic-garbage-collector"] {
        let user = format!("system:serviceaccount:kube-system:{account}");
        assert_eq!(
            outcome(&world.review(&with(&deletion(&kept), "request.userInfo.username", user))),
            "allowed"
        );
    }
}
