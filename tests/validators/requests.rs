//! OpsRequests of each API version.

use serde_json::Value;

use crate::{LEGACY, NONE, findings, object};

const CURRENT: &str = "operations.kubeblocks.io/v1alpha1";
const TWO: &str = "horizontalScaling: [{componentName: a, shards: 2}, {componentName: b, scaleOut: {newInstances: [{name: x}]}}]";

fn request(spec: &str) -> Value {
    object(
        CURRENT,
        "OpsRequest",
        "scale",
        &format!("spec: {{type: HorizontalScaling, clusterName: shop, {spec}}}"),
    )
}

#[test]
fn each_fault_of_an_entry_is_reported_at_its_field() {
    for (fields, expected) in [
        ("scaleIn: {replicaChanges: -1}", "error invalid-value .scaleIn.replicaChanges"),
        ("shards: 2, scaleIn: {}", "error conflicting-fields .shards"),
        ("scaleIn: {instances: [{name: a}]}", "error missing-field .scaleIn.instances[0].replicaChanges"),
        ("scaleOut: {newInstances: [{name: a-}]}", "error invalid-value .scaleOut.newInstances[0].name"),
        ("scaleOut: {fromBackup: {}}", "error missing-field .scaleOut.fromBackup.name"),
        ("replicas: 3", "warning unknown-field .replicas"),
    ] {
        let entry = request(&format!("horizontalScaling: [{{componentName: db, {fields}}}]"));
        assert_eq!(findings(&[entry]), [expected.replace(" .", " spec.horizontalScaling[0].")]);
    }
    let repeated = request("horizontalScaling: [{componentName: db}, {componentName: db}]");
    assert_eq!(findings(&[repeated]), ["error duplicate-name spec.horizontalScaling[1].componentName"]);
}

#[test]
fn only_cancel_and_time_limits_may_change() {
    let update = |spec: &str| findings(&[request(&format!("force: false, {TWO}")), request(spec)]);
    assert_eq!(update(&format!("force: false, cancel: true, timeoutSeconds: 5, {TWO}")), NONE);
    assert_eq!(update(&format!("force: true, {TWO}")), ["error immutable-field spec.force"]);
    assert_eq!(
        update(&TWO.replace("shards: 2", "shards: 3")),
        ["error immutable-field spec.horizontalScaling"]
    );
    // Neither the order of entries nor a default that is written out is a change.
    let same = "horizontalScaling: [{componentName: b, scaleOut: {newInstances: [{name: x, replicas: 1}]}}, \
        {componentName: a, shards: 2}]";
    assert_eq!(update(same), NONE);
}

#[test]
fn an_immutable_field_may_be_removed_and_added() {
    let swapped =
        [request(TWO), request(""), request("force: true, horizontalScaling: [{componentName: c}]")];
    assert_eq!(findings(&swapped), ["warning incomplete-object spec.horizontalScaling"]);
}

#[test]
fn requests_with_generated_names_are_separate() {
    let generated = |shards: &str| {
        let mut request = request(&TWO.replace('2', shards));
        request["metadata"] = serde_json::json!({"generateName": "scale-"});
        request
    };
    assert_eq!(findings(&[generated("2"), generated("3")]), NONE);
}

#[test]
fn older_requests_are_judged_by_the_release_that_they_are_written_for() {
    let older = |spec: &str| findings(&[object(LEGACY, "OpsRequest", "scale", &format!("spec: {{{spec}}}"))]);
    let scaling =
        |entry: &str| older(&format!("type: HorizontalScaling, clusterRef: a, horizontalScaling: [{entry}]"));
    assert_eq!(scaling("{componentName: db, replicas: 0}"), NONE);
    let lacks_replicas = "warning release-dependent spec.horizontalScaling[0].replicas";
    assert_eq!(scaling("{componentName: db, scaleIn: {replicaChanges: 1}}"), [lacks_replicas]);
    assert_eq!(
        scaling("{componentName: db, scaleIn: {replicaChanges: -1}}"),
        ["error invalid-value spec.horizontalScaling[0].scaleIn.replicaChanges", lacks_replicas]
    );
    assert_eq!(older("type: Stop, clusterRef: a, cancel: true"), ["error conflicting-fields spec.cancel"]);
}

#[test]
fn a_version_that_no_release_serves_is_refused() {
    let unserved = object("operations.kubeblocks.io/v1", "OpsRequest", "scale", "spec: {type: Stop}");
    assert_eq!(findings(&[unserved]), ["error invalid-value apiVersion"]);
}

#[test]
fn input_with_nothing_to_check_is_not_valid() {
    assert_eq!(findings(&[object("v1", "Secret", "a", "")]), ["error empty-input "]);
}
