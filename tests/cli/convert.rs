//! `podplan convert`

use serde_json::{Value, json};

use crate::run::{CLUSTER, Folder, assert_contains, items, request};

fn legacy(text: &str) -> String {
    let api = "apps.kubeblocks.io/v1alpha1\n";
    text.replace("apps.kubeblocks.io/v1\n", api).replace("operations.kubeblocks.io/v1alpha1\n", api)
}

fn legacy_folder(entry: &str) -> Folder {
    Folder::new().with("cluster.yaml", legacy(CLUSTER)).with("request.yaml", legacy(&request("scale", entry)))
}

/// The first entry of each converted request, without the component's name.
fn entries(folder: &Folder, flags: &str) -> Vec<Value> {
    let conversion = folder.run(&format!("podplan convert -f . -o json {flags}")).json();
    assert_eq!(conversion["ok"], true, "{conversion:#}");
    let entry = |request: &Value| {
        let mut entry = request["object"]["spec"]["horizontalScaling"][0].clone();
        assert_eq!(entry.as_object_mut().unwrap().remove("componentName").unwrap(), "db");
        entry
    };
    items(&conversion["requests"]).iter().map(entry).collect()
}

#[test]
fn each_older_spelling_gets_today_s() {
    let resources = json!({"limits": {"cpu": 2, "memory": "4Gi"}});
    let cases = [
        ("replicas: 1", json!({"scaleIn": {"replicaChanges": 2}})),
        ("replicas: 5, instances: [], nodes: []", json!({"scaleOut": {"replicaChanges": 2}})),
        ("replicas: 3", json!({})),
        ("replicasToDelete: 2", json!({"scaleIn": {"replicaChanges": 2}})),
        (
            "onlineInstancesToOffline: [pod-1]",
            json!({"scaleIn": {"onlineInstancesToOffline": ["demo-db-1"]}}),
        ),
        (
            "replicasToDelete: 0, onlineInstancesToOffline: [pod-1]",
            json!({
                "scaleIn": {"replicaChanges": 1, "onlineInstancesToOffline": ["demo-db-1"]},
                "scaleOut": {"replicaChanges": 1},
            }),
        ),
        (
            &format!(
                "replicasToAdd: 1, instances: {{add: [{{name: 2c4g, replicasToAdd: 1, resources: {resources}}}]}}"
            ),
            json!({"scaleOut": {
                "replicaChanges": 1,
                "newInstances": [{"name": "2c4g", "replicas": 1, "resources": resources}],
            }}),
        ),
        (
            "scaleOut: {newInstances: [{name: east, nodeName: n1}]}",
            json!({"scaleOut": {"newInstances": [{"name": "east", "schedulingPolicy": {"nodeName": "n1"}}]}}),
        ),
    ];
    for (old, new) in cases {
        assert_eq!(entries(&legacy_folder(old), ""), [new], "{old}");
    }
}

#[test]
fn a_template_change_goes_to_its_side() {
    let folder = Folder::scaling("replicasToDelete: 1, instances: {change: [{name: large, replicas: 1}]}")
        .with("cluster.yaml", format!("{CLUSTER}      instances: [{{name: large, replicas: 2}}]\n"));
    let side = json!({"replicaChanges": 1, "instances": [{"name": "large", "replicaChanges": 1}]});
    assert_eq!(entries(&folder, ""), [json!({"scaleIn": side})]);
}

#[test]
fn every_other_field_stays_in_its_place() {
    let old = "\
apiVersion: apps.kubeblocks.io/v1alpha1
kind: OpsRequest
metadata: {generateName: grow-, uid: 1a, labels: {team: \"007\"}}
spec:
  clusterRef: demo
  ttlSecondsBeforeAbort: 30
  horizontalScaling: [{name: db, replicasToAdd: 1}]
  type: HorizontalScaling
  ttlSecondsAfterSucceed: 60
";
    let new = "\
apiVersion: operations.kubeblocks.io/v1alpha1
kind: OpsRequest
metadata:
  generateName: grow-
  labels:
    team: \"007\"
spec:
  clusterName: demo
  preConditionDeadlineSeconds: 30
  horizontalScaling:
    - componentName: db
      scaleOut:
        replicaChanges: 1
  type: HorizontalScaling
  ttlSecondsAfterSucceed: 60
";
    assert_eq!(legacy_folder("").with("request.yaml", old).run("podplan convert -f .").stdout, new);
    let again = legacy_folder("").with("request.yaml", new).run("podplan convert -f . -o json").json();
    assert_eq!(
        (&again["requests"][0]["changed"], &again["requests"][0]["yaml"]),
        (&json!(false), &json!(new))
    );
}

#[test]
fn a_total_counts_from_the_changes_before_it() {
    let folder = legacy_folder("replicas: 5").with("second.yaml", legacy(&request("second", "replicas: 4")));
    assert_eq!(entries(&folder, "")[1], json!({"scaleIn": {"replicaChanges": 1}}));
    assert_eq!(entries(&folder, "--each")[1], json!({"scaleOut": {"replicaChanges": 1}}));
}

#[test]
fn what_has_no_equal_today_is_not_converted() {
    for (folder, words) in [
        (legacy_folder("replicas: 0"), "would be refused with `below-min-replicas`"),
        (legacy_folder("replicas: 2, nodes: [n1]"), "error[unsupported-field]"),
        (legacy_folder("scaleOut: {newInstances: [{name: new, image: db}]}"), "have no `image`"),
        (legacy_folder("replicas: 4").with("cluster.yaml", "kind: Secret"), "error[cluster-not-found]"),
    ] {
        let outcome = folder.run("podplan convert -f .");
        assert_eq!((outcome.status, outcome.stdout.as_str()), (1, ""), "{outcome:#?}");
        assert_contains(&outcome.stderr, words);
        assert_contains(&outcome.stderr, "--> request.yaml:");
    }
}

#[test]
fn a_refused_request_is_converted_and_stays_refused() {
    let stopped = legacy(&format!("{CLUSTER}status: {{phase: Stopped}}\n"));
    let outcome = legacy_folder("replicas: 4").with("cluster.yaml", stopped).run("podplan convert -f .");
    assert_eq!(outcome.status, 1);
    assert_contains(&outcome.stdout, "scaleOut:\n        replicaChanges: 1\n");
    assert_contains(&outcome.stderr, "error[cluster-phase-not-allowed]");
}

#[test]
fn a_cluster_alone_is_bad_usage() {
    let outcome = Folder::new().with("cluster.yaml", CLUSTER).run("podplan convert -f .");
    assert_eq!(outcome.status, 2);
    assert_contains(&outcome.stderr, "no HorizontalScaling request to convert");
}

#[test]
fn any_request_of_the_first_design_converts_to_the_same_plan() {
    let cluster = format!(
        "{CLUSTER}      instances: [{{name: large, replicas: 2}}]\n      offlineInstances: [demo-db-1]\n"
    );
    let cluster = cluster.replace("replicas: 3", "replicas: 5");
    let mut random = fastrand::Rng::with_seed(7);
    let mut accepted = 0;
    for _ in 0..500 {
        let mut count = || {
            format!(
                "{}: {}",
                ["replicasToAdd", "replicasToDelete", "replicas"][random.usize(..3)],
                random.u8(..5)
            )
        };
        let (total, change) = (count(), format!("change: [{{name: large, {}}}]", count()));
        let mut some =
            |parts: &[&str]| parts.iter().copied().filter(|_| random.bool()).collect::<Vec<_>>().join(", ");
        let instances = some(&["add: [{name: small, replicasToAdd: 2}]", &change]);
        let to_offline =
            format!("onlineInstancesToOffline: [{}]", some(&["pod-0", "demo-db-2", "demo-db-large-1"]));
        let rest = some(&[&total, &to_offline, "offlineInstancesToOnline: [pod-1]"]);
        let old = request("scale", &format!("instances: {{{instances}}}, {rest}"));

        let input = |request: &str| podplan::Input::from_text(format!("{cluster}---\n{request}"));
        let plan =
            |request: &str| podplan::plan(&input(request), &podplan::Options::default()).plans.remove(0);
        let conversion = podplan::convert::convert(&input(&old), &Default::default());
        assert_eq!(conversion.requests.len(), 1, "{old}{:#?}", conversion.diagnostics);
        let (before, after) = (plan(&old), plan(&conversion.requests[0].yaml));
        assert_eq!(
            (after.ok, conversion.ok, &after.components),
            (before.ok, before.ok, &before.components),
            "{old}"
        );
        assert!(after.diagnostics.iter().all(|found| found.code != podplan::Code::PROPOSAL_DIALECT), "{old}");
        accepted += usize::from(before.ok);
    }
    assert!(accepted > 200, "only {accepted} were accepted");
}

#[test]
fn a_hazard_that_only_the_new_form_has_is_reported() {
    let old = legacy(&request("scale", "scaleOut: {newInstances: [{name: big}]}"))
        + "  preConditionDeadlineSeconds: 60\n";
    let outcome = legacy_folder("").with("request.yaml", old).run("podplan convert -f . -o json");
    assert_eq!((outcome.status, outcome.codes()), (0, vec!["may-never-finish".to_owned()]));
    assert_eq!(outcome.json()["diagnostics"][0]["source"]["file"], "request.yaml");
    let in_both = legacy_folder("replicasToDelete: 0, onlineInstancesToOffline: [pod-1]");
    assert!(in_both.run("podplan plan -f . -o json").codes().contains(&"replaces-instance".to_owned()));
    assert!(!in_both.run("podplan convert -f . -o json").codes().contains(&"replaces-instance".to_owned()));
}

#[test]
fn requests_of_other_types_are_passed_over() {
    let restart =
        "{apiVersion: operations.kubeblocks.io/v1alpha1, kind: OpsRequest, metadata: {name: bounce},
        spec: {clusterName: demo, type: Restart, restart: [{componentName: missing}]}}";
    let folder = Folder::scaling("replicasToAdd: 1").with("restart.yaml", restart);
    assert_eq!(entries(&folder, ""), [json!({"scaleOut": {"replicaChanges": 1}})]);
}

#[test]
fn the_new_form_is_planned_for_the_release_that_is_to_run_it() {
    let folder = legacy_folder("scaleOut: {newInstances: [{name: east}]}");
    let warns = |flags| {
        folder.run(&format!("podplan convert -f . {flags}")).stderr.contains("never starts the request")
    };
    assert_eq!(
        ["", "--release 0.9", "--release 1.0", "--release main"].map(warns),
        [true, true, true, false]
    );
}
