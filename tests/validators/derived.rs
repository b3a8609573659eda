//! Values that follow from a Cluster.

use podplan::Input;
use podplan::derived::{self, Lifecycle, Options, PhaseSets, PodCount};
use serde_json::{Value, json};

use crate::{LEGACY, brief, object, yaml};

fn cluster(rest: &str) -> Value {
    object(LEGACY, "Cluster", "shop", rest)
}

fn shop() -> Value {
    cluster(
        "spec: {clusterDefinitionRef: mysql, componentSpecs: [
           {name: db, componentDefRef: mysql, replicas: 3, volumeClaimTemplates: [{name: data}, {name: log}]},
           {name: gate, componentDefRef: proxy, replicas: 3},
           {name: idle, componentDefRef: mysql, replicas: 0, volumeClaimTemplates: [{name: data}]}]}",
    )
}

#[test]
fn a_cluster_is_deleting_updating_or_neither() {
    let states = |metadata: Value, policy: &str| {
        let cluster = json!({"metadata": metadata, "spec": {"terminationPolicy": policy}, "status": {"observedGeneration": 1}});
        let lifecycle = Lifecycle::of(&cluster);
        [lifecycle.is_deleting, lifecycle.is_updating, lifecycle.is_status_updating]
    };
    let marked = |generation| json!({"generation": generation, "deletionTimestamp": "2024-01-01T00:00:00Z"});
    assert_eq!(states(json!({"generation": 1}), "Delete"), [false, false, true]);
    assert_eq!(states(json!({"generation": 2}), "Delete"), [false, true, false]);
    assert_eq!(states(marked(1), "Delete"), [true, false, false]);
    assert_eq!(states(marked(2), "Halt"), [true, true, false]);
    assert_eq!(states(marked(1), "DoNotTerminate"), [false, false, true]);
}

#[test]
fn minimum_available_follows_replicas_then_the_preference() {
    let minimum = |component: Value, workload| {
        derived::min_available(Some(&component), derived::preferred_min_available(workload))
    };
    for (replicas, expected) in [(0, 0), (1, 0), (2, 1)] {
        assert_eq!(minimum(json!({"replicas": replicas}), "Consensus"), Some(PodCount::Number(expected)));
    }
    assert_eq!(minimum(json!({"replicas": 3}), "Consensus"), Some(PodCount::Percent("51%".into())));
    assert_eq!(minimum(json!({"replicas": 3}), "Replication"), Some(PodCount::Number(1)));
    assert_eq!(minimum(json!({"replicas": 3, "noCreatePDB": true}), "Consensus"), None);
    assert_eq!(minimum(json!({"replicas": 1}), "Other"), None);
    assert_eq!(derived::min_available(None, Some(PodCount::Number(1))), None);
}

#[test]
fn claim_names_go_claim_by_claim() {
    let shop = shop();
    let names = |component, claims: &[&'static str]| {
        derived::claim_names(&shop, component, claims).map(|names| names.collect::<Vec<_>>().join(" "))
    };
    let logs = "log-shop-db-0 log-shop-db-1 log-shop-db-2";
    assert_eq!(names("db", &[]), Some(format!("data-shop-db-0 data-shop-db-1 data-shop-db-2 {logs}")));
    assert_eq!(names("db", &["log"]).as_deref(), Some(logs));
    assert_eq!(names("idle", &[]).as_deref(), Some(""));
    assert_eq!([names("db", &["log", "wal"]), names("gate", &[]), names("other", &[])], [None, None, None]);
}

#[test]
fn a_claim_takes_its_own_class_then_the_default() {
    let template = |class: &str| {
        yaml(&format!(
            "{{name: data, spec: {{storageClassName: '{class}', volumeMode: Block, accessModes: [ReadWriteOnce], resources: {{requests: {{storage: 1Gi}}}}}}}}"
        ))
    };
    let class = |own, default| {
        derived::claim_from_template(&template(own), default)["spec"]["storageClassName"].clone()
    };
    assert_eq!([class("fast", Some("slow")), class("", Some("slow"))], ["fast", "slow"]);
    let spec = json!({"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}, "volumeMode": "Block"});
    assert_eq!(
        derived::claim_from_template(&template(""), Some("")),
        json!({"metadata": {"name": "data"}, "spec": spec})
    );
}

#[test]
fn components_are_found_by_name_and_grouped_in_order() {
    let shop = shop();
    assert_eq!(derived::component(&shop, "gate").unwrap()["replicas"], 3);
    assert_eq!(
        [derived::component_def_ref(&shop, "gate"), derived::component_def_ref(&shop, "x")],
        [Some("proxy"), None]
    );
    let groups = derived::components_by_def_ref(&shop);
    assert_eq!([&groups[0].0, &groups[1].0], ["mysql", "proxy"]);
    assert_eq!(groups[0].1.iter().map(|component| &component["name"]).collect::<Vec<_>>(), ["db", "idle"]);
}

#[test]
fn the_top_of_the_spec_fills_in_only_what_a_component_lacks() {
    let mut shop = cluster(
        "spec: {replicas: 5, resources: {cpu: 2}, storage: {size: 9Gi}, monitor: {monitoringInterval: 0}, tolerations: [{key: all}],
          componentSpecs: [{name: a}, {name: b, tolerations: [{key: own}], serviceRefs: [{name: r, cluster: c, serviceDescriptor: d}]}]}",
    );
    shop["metadata"]["namespace"] = "prod".into();
    let first = yaml(
        "{name: a, replicas: 5, monitor: false, resources: {limits: {cpu: 2}}, tolerations: [{key: all}],
          volumeClaimTemplates: [{name: data, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 9Gi}}}}]}",
    );
    assert_eq!(derived::effective_component(&shop, 0), Some(first));
    let second =
        yaml("{name: b, tolerations: [{key: own}], serviceRefs: [{name: r, cluster: c, namespace: prod}]}");
    assert_eq!(derived::effective_component(&shop, 1), Some(second));
    shop["spec"]["componentSpecs"][0]["replicas"] = 0.into();
    assert_eq!(derived::effective_component(&shop, 0).unwrap()["replicas"], 0);
}

#[test]
fn the_status_gives_messages_readiness_and_roles() {
    let shop = cluster(
        "status: {components: {
          a: {podsReady: true, message: {Pod/a-0: stuck}, consensusSetStatus: {leader: {}, followers: [{name: follower, accessMode: Readonly, pod: a-1}]}},
          b: {replicationSetStatus: {primary: {pod: b-0}, secondaries: [{}]}},
          c: {membersStatus: [{podName: c-0, role: {name: master, isLeader: true}}]},
          d: {consensusSetStatus: {followers: []}}}}",
    );
    assert_eq!(["a-0", "a-1"].map(|pod| derived::object_message(&shop, "a", "Pod", pod)), ["stuck", ""]);
    assert_eq!(["a", "b"].map(|name| derived::pods_ready(&shop, name)), [true, false]);
    let roles = |name| serde_json::to_value(derived::role_holders(&shop, name).unwrap()).unwrap();
    assert_eq!(
        roles("a"),
        json!([
            {"pod": "Unknown", "role": "leader", "accessMode": "ReadWrite", "leads": true},
            {"pod": "a-1", "role": "follower", "accessMode": "Readonly", "leads": false},
        ])
    );
    let pair = json!([{"pod": "b-0", "role": "primary", "leads": true}, {"pod": "Unknown", "role": "secondary", "leads": false}]);
    assert_eq!(roles("b"), pair);
    assert_eq!(
        roles("c"),
        json!([{"pod": "c-0", "role": "master", "accessMode": "ReadWrite", "leads": true}])
    );
    assert_eq!(derived::role_holders(&shop, "d"), Err("consensusSetStatus.leader"));
}

#[test]
fn only_older_components_can_be_abnormal_and_only_newer_ones_starting() {
    let (older, newer) = (PhaseSets::of(true), PhaseSets::of(false));
    assert_eq!(older.component_terminal, ["Running", "Stopped", "Failed", "Abnormal"]);
    assert_eq!(newer.component_terminal, ["Running", "Stopped", "Failed"]);
    assert_eq!([older, newer].map(|sets| sets.component.contains(&"Starting")), [false, true]);
    assert_eq!(newer.cluster_reconfigurable, [newer.cluster_up, &["Updating"]].concat());
}

#[test]
fn the_report_takes_workload_types_from_the_definition_and_refuses_an_unknown_reference() {
    let definition = object(
        LEGACY,
        "ClusterDefinition",
        "mysql",
        "spec: {componentDefs: [{name: mysql, workloadType: Consensus}]}",
    );
    let report = derived::derive(&Input::from_values([shop(), definition]), &Options::default());
    let minimums: Vec<_> =
        report.clusters[0].components.iter().map(|component| &component.min_available).collect();
    assert_eq!(serde_json::to_value(minimums).unwrap(), json!(["51%", null, 0]));
    assert_eq!(
        brief(&report.diagnostics),
        ["error definition-not-found spec.componentSpecs[1].componentDefRef"]
    );
    assert!(!report.ok);
}

#[test]
#[cfg_attr(debug_assertions, ignore = "slow unless optimised")]
fn the_report_refuses_to_list_more_than_a_million_claims() {
    let huge = cluster(
        "spec: {componentSpecs: [{name: db, replicas: 2147483647, volumeClaimTemplates: [{name: data}]}]}",
    );
    let report = derived::derive(&Input::from_values([huge]), &Options::default());
    assert_eq!(brief(&report.diagnostics), ["error plan-too-large spec.componentSpecs[0].replicas"]);
}
