//! A Cluster's phase and conditions.

use podplan::Input;
use podplan::api::Kind;
use podplan::status::{ClusterStatus, Options, Status, Timestamp, status};
use serde_json::{Value, json};

use crate::{LEGACY, brief, object, support};

const V1: &str = "apps.kubeblocks.io/v1";

fn status_of(objects: Vec<Value>) -> Status {
    status(&Input::from_values(objects), Timestamp::UNIX_EPOCH, &Options::default())
}

fn conditions(cluster: &ClusterStatus) -> Vec<String> {
    cluster.conditions.iter().map(|each| format!("{} {} {}", each.kind, each.status, each.reason)).collect()
}

#[test]
fn every_vector_gives_its_phase_components_and_conditions() {
    let cases = support::vectors("cluster-phase");
    assert_eq!(cases.len(), 1146);
    for case in cases {
        let report = status_of(case["objects"].as_array().unwrap().clone());
        let cluster = &serde_json::to_value(&report).unwrap()["clusters"][0];
        let components: Vec<_> = cluster["components"].as_object().unwrap().keys().collect();
        let found =
            json!({"phase": cluster["phase"], "components": components, "conditions": cluster["conditions"]});
        assert_eq!((report.ok, &found), (true, &case["expect"]), "{}", case["id"]);
    }
}

fn older() -> Value {
    let rest = "spec: {clusterDefinitionRef: mysql, terminationPolicy: Delete, componentSpecs: [{name: b}, {name: a}]},
        status: {phase: Running, components: {b: {phase: Failed}, a: {phase: Running}}}";
    object(LEGACY, "Cluster", "shop", rest)
}

#[test]
fn older_conditions_list_the_components_sorted() {
    let messages = &status_of(vec![older()]).clusters[0].condition_messages;
    assert_eq!(
        [&messages["Ready"], &messages["ReplicasReady"]],
        ["not ready: a, b", "pods are not ready in: a, b"]
    );
}

#[test]
fn an_older_cluster_with_a_new_spec_only_takes_the_generations() {
    let (mut cluster, mut definition) = (older(), object(LEGACY, "ClusterDefinition", "mysql", ""));
    cluster["metadata"]["generation"] = 4.into();
    cluster["metadata"]["deletionTimestamp"] = "2024-01-01T00:00:00Z".into();
    definition["metadata"]["generation"] = 9.into();
    let report = status_of(vec![cluster, definition]);
    let cluster = &report.clusters[0];
    assert_eq!((cluster.observed_generation, cluster.cluster_def_generation), (Some(4), Some(9)));
    assert_eq!((report.ok, cluster.phase.as_str(), cluster.conditions.len()), (true, "Running", 0));
}

#[test]
fn an_older_cluster_that_is_being_deleted_is_an_error() {
    let mut cluster = older();
    cluster["metadata"]["deletionTimestamp"] = "2024-01-01T00:00:00Z".into();
    let report = status_of(vec![cluster]);
    assert_eq!(brief(&report.diagnostics), ["error cluster-being-deleted metadata.deletionTimestamp"]);
    assert_eq!((report.ok, report.clusters[0].phase.as_str()), (false, "Running"));
}

fn newer() -> Value {
    let rest = "spec: {componentSpecs: [{name: db}]}, status: {
        components: {db: {phase: Running, observedGeneration: 5}}, shardings: {part: {phase: Running, observedGeneration: 4}}}";
    object(V1, "Cluster", "shop", rest)
}

fn component(name: &str, phase: &str, is_available: &str) -> Value {
    let status =
        format!("status: {{phase: '{phase}', conditions: [{{type: Available, status: '{is_available}'}}]}}");
    let mut component = object(V1, "Component", &format!("shop-{name}"), &status);
    if let Some((sharding, _)) = name.split_once('-') {
        component["metadata"]["labels"] =
            json!({"app.kubernetes.io/instance": "shop", "apps.kubeblocks.io/sharding-name": sharding});
    }
    component
}

#[test]
fn the_observed_generation_is_the_lowest_of_all_parts() {
    assert_eq!(status_of(vec![newer()]).clusters[0].observed_generation, Some(4));
}

#[test]
fn a_sharding_takes_its_phase_from_its_shards() {
    for (second, of_sharding, of_cluster) in
        [("Running", "Running", "Running"), ("Failed", "Failed", "Abnormal"), ("Deleting", "", "")]
    {
        let shards = [component("part-abc", "Running", "True"), component("part-xyz", second, "True")];
        let cluster = &status_of([&[newer()], &shards[..]].concat()).clusters[0];
        assert_eq!([&cluster.shardings["part"].phase, &cluster.phase], [of_sharding, of_cluster]);
    }
}

#[test]
fn available_needs_components_that_are_all_available() {
    let with =
        |shard| vec![newer(), component("db", "Running", "True"), component("part-abc", "Running", shard)];
    let ready = "Ready True ClusterReady";
    assert_eq!(conditions(&status_of(with("True")).clusters[0]), [ready, "Available True Available"]);
    assert_eq!(conditions(&status_of(with("Unknown")).clusters[0]), [ready, "Available False Unavailable"]);

    let alone = status_of(vec![newer()]);
    assert_eq!(conditions(&alone.clusters[0]), [ready]);
    assert_eq!(alone.diagnostics[0].code.as_str(), "unchecked");
    let mut options = Options::default();
    options.complete = vec![Kind::Component];
    let live = status(&Input::from_values([newer()]), Timestamp::UNIX_EPOCH, &options);
    assert_eq!(conditions(&live.clusters[0]), [ready, "Available False Unavailable"]);
}

#[test]
fn components_of_another_namespace_do_not_count() {
    let (mut cluster, mut stranger) = (newer(), component("db", "Failed", "False"));
    cluster["metadata"]["namespace"] = "east".into();
    stranger["metadata"]["namespace"] = "west".into();
    assert_eq!(status_of(vec![cluster.clone(), stranger.clone()]).clusters[0].phase, "Running");
    stranger["metadata"]["namespace"] = "east".into();
    assert_eq!(status_of(vec![cluster, stranger]).clusters[0].phase, "Abnormal");
}
