//! Phases, conditions, events, the finalizer, timeouts and deletion.

use podplan::reconcile::{self, APPLIED_ANNOTATION, Action, Resource};
use serde_json::{Value, json};

use crate::world::*;

#[test]
fn a_scale_out_goes_through_every_condition_and_event_in_eight_writes() {
    let mut world = World::default();
    world.start("a", out(1), json!({}));
    assert_eq!((world.phase("a"), &world.status("a")["progress"]), ("Running".into(), &json!("0/1")));
    assert_eq!(world.queue(), json!([{"name": "a", "type": "HorizontalScaling"}]));
    world.settle();

    let conditions = [
        "WaitForProgressing True WaitForProgressing",
        "Validated True ValidateOpsRequestPassed",
        "HorizontalScaling True HorizontalScalingStarted",
        "Succeed True OpsRequestProcessedSuccessfully",
    ];
    assert_eq!(world.conditions("a"), conditions);
    let reasons = "WaitForProgressing ValidateOpsRequestPassed HorizontalScalingStarted Processing Succeed \
                   OpsRequestProcessedSuccessfully";
    assert_eq!(world.reasons(false).join(" "), reasons);
    let status = world.status("a");
    assert_eq!(status["lastConfiguration"], json!({"components": {"db": {"replicas": 3}}}));
    assert_eq!((&status["progress"], &status["clusterGeneration"]), (&json!("1/1"), &json!(2)));
    assert_eq!(status["startTimestamp"], "2025-01-01T00:00:00Z");
    assert_eq!(world.cluster()["metadata"]["annotations"], json!({}));
    assert_eq!(world.writes.len(), 8);
}

#[test]
fn a_request_gets_the_finalizer_the_labels_and_its_cluster_as_owner() {
    let mut world = World::default();
    let mut written = request(out(1), json!({}));
    written["metadata"] = json!({"labels": {"team": "data"}, "finalizers": ["example.com/audit"]});
    world.submit("a", written);
    world.reconcile();

    let metadata = &world.get(Resource::OpsRequest, "a")["metadata"];
    assert_eq!(metadata["finalizers"], json!(["example.com/audit", "opsrequest.kubeblocks.io/finalizer"]));
    let labels = json!({
        "team": "data", "app.kubernetes.io/instance": "shop", "operations.kubeblocks.io/ops-type": "HorizontalScaling",
    });
    assert_eq!(metadata["labels"], labels);
    let uid = &world.cluster()["metadata"]["uid"];
    let owner = json!({"apiVersion": "apps.kubeblocks.io/v1", "kind": "Cluster", "name": "shop", "uid": uid});
    assert_eq!(metadata["ownerReferences"], json!([owner]));
}

#[test]
fn a_request_without_its_cluster_fails_once_the_absence_is_confirmed() {
    let mut world = World::default();
    world.store.delete(&cluster_key());
    world.submit("a", request(out(1), json!({})));
    assert_eq!(world.step("a").actions[0], Action::Confirm { key: cluster_key(), version: None });
    world.reconcile();
    world.assert_ended("a", "Failed", "ClusterNotFound", "`shop`");
    assert_eq!(world.reasons(true), ["ClusterNotFound"]);
}

#[test]
fn a_finished_request_keeps_its_phase_when_its_cluster_goes_and_can_still_be_deleted() {
    let mut world = World::default();
    world.start("a", out(1), json!({}));
    world.settle();
    world.store.delete(&cluster_key());
    world.reconcile();
    assert_eq!(world.phase("a"), "Succeed");
    assert_eq!(world.conditions("a").last().unwrap(), "Validated False ClusterNotFound");
    world.store.delete(&request_key("a"));
    world.reconcile();
    assert_eq!(world.get(Resource::OpsRequest, "a"), Value::Null);
}

#[test]
fn requests_go_with_a_cluster_that_is_being_deleted_unless_it_may_not_terminate() {
    for (policy, is_deleted) in [("Delete", true), ("DoNotTerminate", false)] {
        let mut world = World::default();
        world.start("a", out(1), json!({}));
        let patch = json!({"metadata": {"finalizers": ["cluster"]}, "spec": {"terminationPolicy": policy}});
        world.store.patch(&cluster_key(), &patch);
        world.store.delete(&cluster_key());
        world.reconcile();
        assert_eq!(world.get(Resource::OpsRequest, "a").is_null(), is_deleted, "{policy}");
    }
}

#[test]
fn a_deleted_request_runs_to_its_end_if_running_and_otherwise_just_leaves() {
    let mut world = World::default();
    world.start("a", out(1), json!({}));
    world.start("b", out(1), json!({}));
    for name in ["a", "b"] {
        world.store.delete(&request_key(name));
    }
    world.reconcile();
    assert_eq!((world.phase("a"), world.phase("b")), ("Running".into(), String::new()));
    world.settle();
    assert_eq!((world.get(Resource::OpsRequest, "a"), world.queue()), (Value::Null, json!([])));
    assert_eq!(world.db()["replicas"], 4);
    assert!(world.reasons(false).ends_with(&["OpsRequestProcessedSuccessfully", "DeletingCR", "DeletedCR"]));
}

#[test]
fn a_request_that_has_vanished_is_taken_off_its_cluster() {
    let mut world = World::default();
    world.start("a", out(1), json!({}));
    world.store.objects.swap_remove(&request_key("a"));
    assert_eq!(reconcile::requests_of(&world.cluster()), ["a"]);
    assert_eq!(world.step("a").actions[0], Action::Confirm { key: request_key("a"), version: None });
    world.reconcile();
    assert_eq!(world.cluster()["metadata"]["annotations"], json!({}));
}

#[test]
fn each_ending_has_its_own_time_to_live() {
    let lives = json!({"ttlSecondsAfterSucceed": 10, "ttlSecondsAfterUnsuccessfulCompletion": 20});
    let mut world = World::default();
    world.start("good", out(0), lives.clone());
    world.start("bad", shrink(9), lives);
    world.start("kept", out(0), json!({"ttlSecondsAfterSucceed": 0}));
    assert_eq!(world.reconcile().unwrap().to_string(), "2025-01-01T00:00:10Z");
    for (seconds, phases) in [(9, ["Succeed", "Failed"]), (1, ["", "Failed"]), (10, ["", ""])] {
        world.wait(seconds);
        assert_eq!([world.phase("good"), world.phase("bad")], phases);
    }
    assert_eq!(world.phase("kept"), "Succeed");
}

#[test]
fn a_timeout_keeps_the_spec_and_says_so() {
    let mut world = World::default();
    world.start("a", out(1), json!({"timeoutSeconds": 60}));
    world.wait(59);
    assert_eq!(world.phase("a"), "Running");
    world.wait(1);
    world.assert_ended("a", "Aborted", "Aborted", "spec keeps the change");
    assert_eq!((&world.db()["replicas"], world.queue()), (&json!(4), json!([])));
}

#[test]
fn a_timeout_strikes_while_creating_and_while_passes_fail() {
    let mut world = World::default();
    world.submit("a", request(out(1), json!({"timeoutSeconds": 60})));
    world.run_until("a", |world| world.phase("a") == "Creating");
    world.wait(60);
    world.assert_ended("a", "Aborted", "Aborted", "spec was not changed");
    assert_eq!(world.db()["replicas"], 3);

    world.start("b", shrink(1), json!({"timeoutSeconds": 60}));
    world.set_status(Resource::InstanceSet, "shop-db", json!({"currentRevisions": {"zstd": "!"}}));
    assert!(world.step("b").problem.is_some());
    assert_eq!(world.step("b").wake.unwrap().to_string(), "2025-01-01T00:02:00Z");
    world.wait(60);
    world.assert_ended("b", "Aborted", "Aborted", "timeout of 60 seconds");
}

#[test]
fn failover_is_off_while_a_request_runs_and_on_again_however_it_ends() {
    type Ending = fn(&mut World);
    let endings: [(&str, Ending); 6] = [
        ("Succeed", World::settle),
        ("Cancelled", |world| world.cancel("a")),
        ("Aborted", |world| world.wait(600)),
        ("Aborted", |world| world.set_status(Resource::OpsRequest, "a", json!({"phase": "Aborted"}))),
        ("Failed", |world| world.store.delete(&cluster_key())),
        ("Failed", |world| {
            let step =
                reconcile::reject(&world.store, &request_key("a"), world.store.now, &world.settings, "no");
            assert!(step.actions.iter().all(|action| world.perform(action)));
        }),
    ];
    for (phase, end) in endings {
        let mut world = World::default();
        world.submit("a", annotated(request(out(1), json!({"timeoutSeconds": 600})), DISABLE_HA, "ha"));
        world.run_until("a", |world| world.db()["replicas"] == 4);
        assert_eq!(world.failover(), "false");
        world.reconcile();
        end(&mut world);
        world.reconcile();
        assert_eq!((world.phase("a"), world.failover()), (phase.into(), "true".into()));

        // From now on the switch is someone else's.
        world.store.patch(
            &key(Resource::ConfigMap, "ha"),
            &json!({"metadata": {"annotations": {"enable": "false"}}}),
        );
        world.reconcile();
        assert_eq!(world.failover(), "false");
    }
}

#[test]
fn failover_stays_off_until_the_last_request_that_needs_it_has_ended() {
    let mut world = World::default();
    world.submit("a", annotated(request(out(1), json!({"timeoutSeconds": 60})), DISABLE_HA, "ha"));
    world.reconcile();
    world.submit("b", annotated(request(out(1), json!({"force": true})), DISABLE_HA, "ha"));
    world.wait(60);
    assert_eq!((world.phase("a"), world.failover()), ("Aborted".into(), "false".into()));
    world.settle();
    assert_eq!(world.failover(), "true");
}

#[test]
fn a_name_that_no_object_can_have_is_never_sent_to_the_api_server() {
    let mut world = World::default();
    world.submit("a", annotated(request(out(1), json!({})), DISABLE_HA, "../secrets/root"));
    world.run_until("a", |world| world.queue() != json!([]));
    assert!(world.step("a").actions.iter().all(|action| matches!(action, Action::Write(_))));
}

#[test]
fn an_annotation_that_cannot_be_read_is_reported_and_left_alone() {
    for (annotation, text) in [(QUEUE, "[{"), (APPLIED_ANNOTATION, r#"{"version":2,"requests":[]}"#)] {
        let mut world = World::default();
        world.store.patch(&cluster_key(), &json!({"metadata": {"annotations": {annotation: text}}}));
        let cluster = world.cluster();
        world.start("a", out(1), json!({}));
        let problem = world.step("a").problem.unwrap();
        assert_eq!((problem.reason, problem.message.contains(annotation)), ("ReconcileStatusFailed", true));
        world.store.delete(&request_key("a"));
        world.reconcile();
        assert_eq!((world.get(Resource::OpsRequest, "a"), world.cluster()), (Value::Null, cluster));
    }
}

#[test]
#[cfg_attr(debug_assertions, ignore = "slow unless optimised")]
fn no_field_of_the_wrong_type_makes_a_pass_panic() {
    fn pointers(value: &Value, here: &str, all: &mut Vec<String>) {
        all.push(here.to_owned());
        let fields =
            value.as_object().into_iter().flatten().map(|(key, value)| (key.replace('/', "~1"), value));
        let items = value
            .as_array()
            .into_iter()
            .flatten()
            .enumerate()
            .map(|(index, value)| (index.to_string(), value));
        fields.chain(items).for_each(|(step, value)| pointers(value, &format!("{here}/{step}"), all));
    }
    let mut healthy = World::default();
    healthy.start(
        "a",
        json!([from_backup(1), {"componentName": "proxy", "scaleIn": {"replicaChanges": 1}}]),
        json!({}),
    );
    let mut damaged_fields = 0;
    for key in [request_key("a"), cluster_key(), key(Resource::InstanceSet, "shop-proxy")] {
        let mut all = Vec::new();
        pointers(&healthy.store.objects[&key], "", &mut all);
        for (pointer, wrong) in
            all.iter().flat_map(|pointer| [json!("x"), json!([7]), json!(-1)].map(|wrong| (pointer, wrong)))
        {
            let mut world = healthy.clone();
            let mut object = Value::clone(&world.store.objects[&key]);
            *object.pointer_mut(pointer).unwrap() = wrong;
            world.store.objects.insert(key.clone(), object.into());
            for round in 0..4 {
                if round == 2 && world.get(Resource::OpsRequest, "a")["spec"].is_object() {
                    world.store.patch(&request_key("a"), &json!({"spec": {"cancel": true}}));
                }
                world.step("a").actions.iter().all(|action| world.perform(action));
            }
            damaged_fields += 1;
        }
    }
    assert!(damaged_fields > 300);
}
