//! Goals that amend an unsent change, and what a pod map needs beside the pods.

use podplan::diagnostic::Remedy;
use podplan::{Code, Input};
use serde_json::{Value, json};

use crate::fixtures::*;
use crate::suggested_steps::replicated;
use crate::suggestions::suggest;

/// The objects of the amended change, and the warnings about it.
fn amend(present: &str, draft: &str, mut goal: Value) -> (Vec<Value>, String) {
    goal["amend"] = true.into();
    let suggestion = suggest(&[present, draft].concat(), goal);
    assert!(suggestion.ok, "{:#?}", suggestion.diagnostics);
    let dropped = suggestion.diagnostics.iter().filter(|found| found.code == Code::OBJECT_IGNORED);
    let objects =
        Input::from_text(suggestion.text).documents().iter().map(|each| each.value.clone()).collect();
    (objects, dropped.map(|found| found.message.as_str()).collect())
}

fn read(text: &str) -> Value {
    Input::from_text(text).documents()[0].value.clone()
}

#[test]
fn an_amended_edit_changes_only_in_its_counts_and_names() {
    let typed = |counts: &str| {
        let own = "persistentVolumeClaimRetentionPolicy: {whenScaled: Retain}, env: [{name: A, value: b}]";
        edit(&db(&format!("{own}, instances: [{{name: big, replicas: 1, {DISK}}}], {counts}")))
    };
    let (present, draft) = (cluster("replicas: 3"), typed("replicas: 3, offlineInstances: [demo-db-0]"));
    let goal = json!({"replicas": 3, "templates": {"big": 1}, "remove": ["demo-db-1"]});
    assert_eq!(amend(&present, &draft, goal).0, [read(&typed("replicas: 3, offlineInstances: [demo-db-1]"))]);
    let goal = json!({"replicas": 4, "templates": {"big": 1}});
    assert_eq!(amend(&present, &draft, goal).0, [read(&typed("replicas: 4"))]);
}

#[test]
fn an_amended_request_keeps_its_name_options_backup_and_other_entries() {
    let present = running(&format!(
        "componentSpecs: [{{name: db, replicas: 3, {DISK}}}, {{name: proxy, replicas: 2}}]"
    ));
    let typed = |count: u32| {
        let entries = format!(
            "{{componentName: proxy, scaleIn: {{replicaChanges: 1}}}},
             {{componentName: db, scaleOut: {{replicaChanges: {count}, fromBackup: {{name: nightly}}}}}}"
        );
        request_with("mine", "ttlSecondsAfterSucceed: 60,", &entries)
    };
    let (objects, dropped) = amend(&present, &typed(1), json!({"component": "db", "replicas": 5}));
    assert_eq!((objects, &*dropped), (vec![read(&typed(2))], ""));

    let (objects, dropped) = amend(&present, &typed(1), json!({"component": "db", "cpu": 2}));
    let specs = &objects[0]["spec"]["componentSpecs"];
    assert_eq!([&specs[0]["replicas"], &specs[1]["replicas"]], [4, 1], "the edit holds the scale too");
    assert!(dropped.contains("`ttlSecondsAfterSucceed` and `fromBackup`"), "{dropped}");
}

#[test]
fn where_a_request_would_be_refused_for_now_the_amendment_is_an_edit() {
    let present = cluster("replicas: 3").replace("Running", "Updating");
    assert_eq!(amend(&present, "", json!({"replicas": 4})).0[0]["kind"], "Cluster");
}

#[test]
fn a_step_that_retains_the_disks_is_not_undone_by_the_amended_edit() {
    let present = cluster(&format!("replicas: 3, {DISK}"));
    let draft = edit(&db(&format!("replicas: 2, {DISK}")));
    let (objects, _) = amend(&present, &draft, json!({"replicas": 2, "keepDisks": true}));
    let policies =
        objects.iter().map(|each| &each["spec"]["componentSpecs"][0]["persistentVolumeClaimRetentionPolicy"]);
    assert_eq!(Vec::from_iter(policies), [&json!({"whenScaled": "Retain"}); 2]);
}

#[test]
fn a_hazard_has_a_remedy_only_where_that_would_work() {
    let present = replicated(DISK, &["secondary", "secondary", "primary"]);
    let remedies = |release: &str, count: u32| -> Vec<Remedy> {
        let plan = last_on(release, &[&present, &request(&format!("scaleIn: {{replicaChanges: {count}}}"))]);
        plan.diagnostics.iter().filter_map(|found| found.remedy).collect()
    };
    assert_eq!(remedies("1.0", 1), [Remedy::KeepLeader, Remedy::KeepDisks]);
    let stop = last(&[&present, &typed("Stop", "")]);
    assert!(stop.diagnostics.iter().all(|found| found.remedy.is_none()), "{stop:#?}");
}

#[test]
fn the_map_has_real_sizes_missing_pods_and_those_that_serve() {
    let spec = |cpu: u32| db(&format!("replicas: 3, resources: {{requests: {{cpu: {cpu}}}}}, {DISK}"));
    let present = running(&spec(1)) + &members(&["primary", "secondary"]) + &bound_claim(1, "120Gi", "");
    let map = last_with(json!({"podMap": true}), &[&present, &edit(&spec(2))]).map;
    let drawn = &json!(map)["components"][0];
    let group = &drawn["workloads"][0]["groups"][0];
    assert_eq!(group["disks"][0]["existing"], json!([{"first": 1, "last": 1, "size": "120Gi"}]));
    assert_eq!(group["missing"], json!([{"first": 2, "last": 2, "fate": "kept"}]));
    assert_eq!(drawn["serving"], json!({"before": 3, "scaling": 3, "waves": [2, 2, 2], "after": 3}));
    assert_eq!(drawn["cpu"], "2");
}
