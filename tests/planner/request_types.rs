//! The requests that are no scale, alone and in chains with scales.

use podplan::Code;
use podplan::plan::ChangeKind;
use serde_json::json;

use crate::fixtures::*;

const RESOURCES: &str = "resources: {requests: {cpu: '1', memory: 1Gi}, limits: {cpu: '2', memory: 1Gi}}";

fn vertical(entry: &str) -> String {
    typed("VerticalScaling", &format!("verticalScaling: [{{componentName: db, {entry}}}]"))
}

fn raft(roles: &[&str]) -> String {
    let declared = definition("db", &format!("{VOTING}, lifecycleActions: {{switchover: {{}}}}"));
    cluster(&format!("replicas: {}, componentDef: db, {DISK}", roles.len())) + &declared + &members(roles)
}

#[test]
fn vertical_scaling_replaces_the_resources_whole_and_is_checked() {
    let present = cluster(&format!("replicas: 2, {RESOURCES}"));
    let plan = last(&[&present, &vertical("requests: {cpu: '3'}")]);
    let capacity = json!({"cpu": "4", "memory": "-2Gi", "storage": "0"});
    assert_eq!(
        (plan.request_type.as_deref(), plan.totals.pods_restarted, json!(plan.totals.capacity)),
        (Some("VerticalScaling"), 2, capacity)
    );
    for (entry, refusal) in [
        ("requests: {cpu: '3'}, limits: {cpu: '2'}", "invalid-value"),
        ("requests: {storage: 1Gi}", "invalid-value"),
        ("instances: [{name: big}]", "unknown-template"),
    ] {
        assert_eq!(pods(&last(&[&present, &vertical(entry)])), refusal);
    }
    assert_eq!(pods(&last(&[&present, &vertical("").replace(": db", ": bd")])), "unknown-component");
}

#[test]
fn only_a_vertical_scale_of_the_others_can_be_rolled_back() {
    let present = cluster(&format!("replicas: 2, {RESOURCES}"));
    let under_way = |request: String| {
        request.replace("spec: {", "status: {phase: Running, lastConfiguration: {components: {db: {requests: {cpu: 500m}}}}}, spec: {cancel: true, ")
    };
    let plan = last(&[&present, &under_way(vertical("requests: {cpu: '1'}"))]);
    assert_eq!(
        (plan.kind, plan.totals.pods_restarted, plan.totals.capacity.cpu.to_string()),
        (ChangeKind::Rollback, 2, "-1".into())
    );
    assert_eq!(
        pods(&last(&[&present, &under_way(typed("Restart", "restart: [{componentName: db}]"))])),
        "cancel-not-supported"
    );
}

#[test]
fn a_restart_is_quiet_unless_it_causes_downtime() {
    let restart = typed("Restart", "restart: [{componentName: db}]");
    let plan = last(&[&raft(&["leader", "follower", "follower"]), &restart]);
    assert_eq!((plan.totals.pods_restarted, plan.diagnostics), (3, vec![]));
    assert_eq!(warnings(&last(&[&raft(&["leader", "follower"]), &restart])), ["causes-downtime"]);
}

#[test]
fn types_chain_with_scales_in_the_input_and_in_the_queue() {
    let (present, grow) =
        (cluster(&format!("replicas: 2, {DISK}")), request("scaleOut: {replicaChanges: 1}"));
    let expand = typed(
        "VolumeExpansion",
        "volumeExpansion: [{componentName: db, volumeClaimTemplates: [{name: data, storage: 30Gi}]}]",
    );
    assert_eq!(last(&[&present, &grow, &expand]).totals.volumes_resized, 3);
    assert_eq!(last(&[&present, &expand, &grow]).totals.capacity.storage.to_string(), "30Gi");
    assert_eq!(pods(&last(&[&present, &expand, &expand.replace("30Gi", "20Gi")])), "volume-shrinks");
    assert_eq!(pods(&last(&[&present, &typed("Stop", ""), &typed("Start", ""), &grow])), "+2");
    let pending_stop = typed("Stop", "").replace("spec: {", "status: {phase: Pending}, spec: {");
    assert_eq!(pods(&last(&[&present, &pending_stop, &grow])), "cluster-phase-not-allowed");
}

#[test]
fn a_forced_stop_aborts_the_scale_that_it_passes() {
    let queue =
        r#"demo, annotations: {kubeblocks.io/ops-request: '[{"name":"scale","type":"HorizontalScaling"}]'}}"#;
    let under_way = request("scaleOut: {replicaChanges: 1}") + "status: {phase: Running}\n";
    let plan =
        last(&[&cluster("replicas: 2").replace("demo}", queue), &under_way, &typed("Stop", "force: true")]);
    assert_eq!((pods(&plan).as_str(), &plan.aborts[..]), ("-0 -1", &["scale".to_owned()][..]));
}

#[test]
fn a_switchover_moves_the_role_for_the_changes_after_it() {
    let (present, shrink) =
        (raft(&["follower", "follower", "follower", "leader"]), request("scaleIn: {replicaChanges: 1}"));
    let switchover =
        |fields: &str| typed("Switchover", &format!("switchover: [{{componentName: db, {fields}}}]"));
    let to_first = switchover("instanceName: demo-db-3, candidateName: demo-db-0");
    let plan = last(&[&present, &to_first]);
    assert_eq!(
        (json!(plan.components[0].switchover), plan.diagnostics),
        (json!({"from": "demo-db-3", "to": "demo-db-0"}), vec![])
    );
    assert_eq!(warnings(&last(&[&present, &shrink])), ["deletes-leader", "deletes-volumes"]);
    for step in [to_first, switchover("instanceName: demo-db-3")] {
        assert_eq!(warnings(&last(&[&present, &step, &shrink])), ["deletes-volumes"]);
    }
    assert_eq!(pods(&last(&[&present, &switchover("instanceName: demo-db-9")])), "instance-not-online");
    // Before 1.0 the same field names the pod that takes over.
    let older =
        |pod: &str| last_on("0.9", &[&present, &legacy(&switchover(&format!("instanceName: {pod}")))]);
    assert_eq!(
        json!(older("demo-db-1").components[0].switchover),
        json!({"from": "demo-db-3", "to": "demo-db-1"})
    );
    assert_eq!(pods(&older("demo-db-3")), "switchover-refused");
}

#[test]
fn a_rebuild_empties_a_broken_pod_or_replaces_it() {
    let present = raft(&["leader", "follower", "follower"]).replace("Running", "Abnormal")
        + &pod("demo-db-1", "", false);
    let rebuild = |is_in_place, pod| {
        typed(
            "RebuildInstance",
            &format!(
                "rebuildFrom: [{{componentName: db, inPlace: {is_in_place}, instances: [{{name: {pod}}}]}}]"
            ),
        )
    };
    let in_place = last(&[&present, &rebuild(true, "demo-db-1")]);
    let totals = &in_place.totals;
    assert_eq!(
        (totals.pods_restarted, totals.volumes_deleted, totals.volumes_created, warnings(&in_place)),
        (1, 1, 1, vec!["deletes-volumes"])
    );
    let replaced = last(&[&present, &rebuild(false, "demo-db-1")]);
    assert_eq!((pods(&replaced).as_str(), warnings(&replaced)), ("+3 -1", vec!["deletes-volumes"]));
    assert_eq!(pods(&last(&[&present, &rebuild(true, "demo-db-0")])), "rebuild-refused");
}

#[test]
fn any_other_type_is_named_as_unjudged() {
    for present in [cluster(""), String::new()] {
        let plan = last(&[&present, &typed("Reconfiguring", "")]);
        assert!(plan.ok && said(&plan, Code::UNJUDGED_CHANGE).contains("`Reconfiguring`"));
    }
}

#[test]
fn a_request_that_follows_the_wrong_pods_says_what_it_waits_for() {
    let wait = |release: &str, fields: &str, request: &str| {
        let present = cluster(&format!("replicas: 2, {RESOURCES}, {DISK}, {fields}"));
        said(&last_on(release, &[&present, request]), Code::MAY_NEVER_FINISH)
    };
    let resize = vertical("requests: {cpu: '3'}");
    let ranged = "instances: [{name: big, ordinals: {discrete: [8]}}]";
    assert!(wait("1.0.1", ranged, &resize).contains("for `demo-db-big-0`, which never comes"));
    assert_eq!(wait("1.0.2", ranged, &resize), "");

    let owning = |replicas| format!("instances: [{{name: big, replicas: {replicas}, {RESOURCES}}}]");
    assert!(wait("1.0", &owning(2), &resize).contains("for the pods of template `big`"));
    assert_eq!(wait("1.0", &owning(1), &resize), "");

    let unreserved = vertical("requests: {cpu: '0'}, limits: {cpu: '2'}");
    assert!(wait("1.0", "", &unreserved).contains("a request of 0"));
    assert_eq!(wait("1.1", "", &unreserved), "");

    let numbered = "ordinals: {ranges: [{start: 5, end: 9}]}";
    assert!(wait("main", &format!("{numbered}, stop: true"), &typed("Start", "")).contains("`demo-db-0`"));
    assert_eq!(wait("main", numbered, &typed("Stop", "")), "");
}
