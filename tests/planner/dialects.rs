//! Requests written for 0.7 to 0.9, and in the flat form of the first proposal.

use podplan::Code;

use crate::fixtures::*;

const SIZED: &str = "resources: {requests: {cpu: 1, memory: 2Gi}, limits: {cpu: 1, memory: 2Gi}}";
const LARGER: &str = "name: 2c4g, resources: {limits: {cpu: 2, memory: 4Gi}}";

/// The pods, replicas, templates and offline names after these entries, in turn, on three replicas.
fn outcome(entries: &[&str]) -> String {
    let requests: String = entries.iter().map(|entry| request(entry)).collect();
    let plan = last(&[&cluster(&format!("replicas: 3, {SIZED}")), &requests]);
    let Some(component) = plan.components.first() else { return pods(&plan) };
    let templates: Vec<_> = component
        .after
        .instances
        .iter()
        .map(|template| format!("{}={}", template.name, template.replicas))
        .collect();
    format!(
        "{}; {} [{}] [{}]",
        pods(&plan),
        component.after.replicas,
        templates.join(" "),
        component.after.offline_instances.join(" ")
    )
}

fn assert_all_give(expected: &str, spellings: &[&[&str]]) {
    for entries in spellings {
        assert_eq!(outcome(entries), expected, "{entries:?}");
    }
}

#[test]
fn scaling_in_by_count() {
    assert_all_give(
        "-1 -2; 1 [] []",
        &[&["replicasToDelete: 2"], &["replicas: 1"], &["scaleIn: {replicaChanges: 2}"]],
    );
}

#[test]
fn scaling_out_by_count() {
    assert_all_give(
        "+3 +4; 5 [] []",
        &[&["replicasToAdd: 2"], &["replicas: 5"], &["scaleOut: {replicaChanges: 2}"]],
    );
}

#[test]
fn taking_a_pod_offline() {
    assert_all_give(
        "-1; 2 [] [demo-db-1]",
        &[&["onlineInstancesToOffline: [pod-1]"], &["scaleIn: {onlineInstancesToOffline: [demo-db-1]}"]],
    );
}

#[test]
fn bringing_it_back() {
    let offline = "onlineInstancesToOffline: [pod-1]";
    assert_all_give(
        "+1; 3 [] []",
        &[
            &[offline, "offlineInstancesToOnline: [pod-1]"],
            &[offline, "scaleOut: {offlineInstancesToOnline: [demo-db-1]}"],
        ],
    );
}

#[test]
fn replacing_a_pod() {
    let current =
        "scaleIn: {replicaChanges: 1, onlineInstancesToOffline: [demo-db-1]}, scaleOut: {replicaChanges: 1}";
    assert_all_give(
        "+3 -1; 3 [] [demo-db-1]",
        &[&["replicasToDelete: 0, onlineInstancesToOffline: [pod-1]"], &[current]],
    );
    assert_eq!(
        outcome(&["scaleIn: {replicaChanges: 0, onlineInstancesToOffline: [demo-db-1]}"]),
        "names-exceed-changes"
    );
}

#[test]
fn adding_a_template() {
    let proposal = format!("replicasToAdd: 1, instances: {{add: [{{replicasToAdd: 1, {LARGER}}}]}}");
    let current = format!("scaleOut: {{replicaChanges: 1, newInstances: [{{replicas: 1, {LARGER}}}]}}");
    assert_all_give(
        "+2c4g-0; 4 [2c4g=1] []",
        &[&[&proposal], &[&current], &[&current.replace("replicaChanges: 1, ", "")]],
    );
    assert_eq!(outcome(&[&proposal.replacen("replicasToAdd: 1, ", "", 1)]), "+2c4g-0 -2; 3 [2c4g=1] []");

    let capacity = last(&[&cluster(&format!("replicas: 3, {SIZED}")), &request(&proposal)]).totals.capacity;
    assert_eq!(
        [capacity.cpu, capacity.memory].map(|quantity| quantity.to_string()),
        ["1", "2Gi"],
        "requests are inherited"
    );
}

#[test]
fn shrinking_that_template() {
    let add = "scaleOut: {newInstances: [{name: 2c4g}]}";
    let change = "instances: {change: [{name: 2c4g, replicasToDelete: 1}]}";
    let listed = "instances: [{name: 2c4g, replicaChanges: 1}]";
    assert_all_give(
        "-2c4g-0; 3 [2c4g=0] []",
        &[
            &[add, &format!("replicasToDelete: 1, {change}")],
            &[add, &format!("scaleIn: {{replicaChanges: 1, {listed}}}")],
            &[add, &format!("scaleIn: {{{listed}}}")],
        ],
    );
    assert_eq!(outcome(&[add, change]), "+3 -2c4g-0; 4 [2c4g=0] []");
}

#[test]
fn with_a_count_a_named_pod_of_a_template_is_replaced() {
    let add = "scaleOut: {newInstances: [{name: big}]}";
    assert_eq!(
        outcome(&[add, "replicasToAdd: 0, onlineInstancesToOffline: [demo-db-big-0]"]),
        "+big-1 -big-0; 4 [big=1] [demo-db-big-0]"
    );
}

#[test]
fn counts_that_contradict_each_other_are_refused() {
    assert_all_give(
        "conflicting-fields",
        &[&["replicasToAdd: 1, replicas: 5"], &["replicas: 5, scaleOut: {replicaChanges: 1}"]],
    );
}

#[test]
fn the_placeholder_is_no_name_in_todays_form() {
    assert_eq!(outcome(&["scaleIn: {onlineInstancesToOffline: [pod-1]}"]), "instance-not-online");
}

#[test]
fn older_releases_take_any_count_and_keep_claims_at_zero() {
    let request = request("replicas: 0").replace("clusterName", "clusterRef");
    let plan = last_on(
        "0.8",
        &[&legacy(&(cluster(&format!("replicas: 2, componentDefRef: db, {DISK}")) + &request))],
    );
    assert_eq!(
        (pods(&plan).as_str(), plan.totals.volumes_kept, warnings(&plan)),
        ("-0 -1", 2, vec!["causes-downtime"])
    );
}

#[test]
fn choosing_pods_the_old_way_is_refused() {
    assert_eq!(
        pods(&last(&[&legacy(&(cluster("replicas: 3") + &request("replicas: 2, instances: [demo-db-0]")))])),
        "unsupported-field"
    );
}

#[test]
fn a_total_under_todays_api_is_planned_with_a_warning() {
    let plan = last(&[&cluster("replicas: 3"), &request("replicas: 4")]);
    assert_eq!((pods(&plan).as_str(), plan.diagnostics[0].code), ("+3", Code::UNKNOWN_FIELD));
}

#[test]
fn a_total_aborts_even_a_pending_request_before_1_0() {
    let queued = cluster("replicas: 3").replace("{name: demo}", r#"{name: demo, annotations: {kubeblocks.io/ops-request: '[{"name":"first","type":"HorizontalScaling"}]'}}"#);
    let first = request_with("first", "", "{componentName: db, scaleOut: {replicaChanges: 1}}")
        + "status: {phase: Pending}\n";
    let second = request_with("second", "force: true,", "{componentName: db, replicas: 5}");
    assert_eq!(last(&[&legacy(&[queued, first, second].concat())]).aborts, ["first"]);
}

#[test]
fn only_the_proposal_calls_the_component_name() {
    let verdict = |entries| pods(&last(&[&cluster("replicas: 3"), &request_with("scale", "", entries)]));
    assert_eq!(verdict("{name: db, replicasToAdd: 1}"), "+3");
    assert_eq!(verdict("{name: db, scaleOut: {replicaChanges: 1}}"), "missing-field");
    assert_eq!(
        verdict("{componentName: db, scaleIn: {replicaChanges: 1}}, {name: db, replicasToAdd: 1}"),
        "duplicate-name"
    );
}

#[test]
fn an_older_request_is_held_to_the_limits_of_todays_cluster() {
    let present = cluster("replicas: 4, componentDef: db")
        + &definition("db", "replicasLimit: {minReplicas: 3, maxReplicas: 5}");
    assert_eq!(pods(&last(&[&present, &legacy(&request("replicas: 1"))])), "below-min-replicas");
    let grow = request("scaleOut: {replicaChanges: 1}");
    for text in [present.clone() + &legacy(&grow), legacy(&present) + &grow] {
        let plan = last(&[&text]);
        assert_eq!(
            (pods(&plan).as_str(), plan.diagnostics[0].code, warnings(&plan)),
            ("+4", Code::RELEASE_DEPENDENT, vec![])
        );
    }
}

#[test]
fn a_version_that_no_release_serves_is_refused() {
    for change in [
        request("scaleOut: {replicaChanges: 1}")
            .replace("operations.kubeblocks.io/v1alpha1", "apps.kubeblocks.io/v1"),
        edit(&db("replicas: 4")).replace("/v1", "/v2"),
    ] {
        let plan = last(&[&cluster("replicas: 3"), &change]);
        assert_eq!(
            (pods(&plan).as_str(), plan.diagnostics[0].path.as_str()),
            ("invalid-value", "apiVersion")
        );
    }
}
