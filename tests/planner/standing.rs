//! What a plan starts from: the pods that run, the requests ahead, the definitions, and what is not known.

use podplan::Code;
use serde_json::json;

use crate::fixtures::*;

fn shrink() -> String {
    request("scaleIn: {replicaChanges: 1}")
}

fn stored(name: &str, entry: &str, rest: &str) -> String {
    request_with(&format!("{name}, resourceVersion: '1'"), "", &format!("{{componentName: db, {entry}}}"))
        + rest
        + "\n"
}

fn queued(cluster: String, names: &[&str]) -> String {
    let entries: Vec<_> =
        names.iter().map(|name| json!({"name": name, "type": "HorizontalScaling"})).collect();
    cluster.replace(
        "demo}",
        &format!("demo, annotations: {{kubeblocks.io/ops-request: '{}'}}}}", json!(entries)),
    )
}

#[test]
fn a_request_is_planned_behind_those_that_are_stored_wherever_they_stand() {
    let by_one = "scaleIn: {replicaChanges: 1}";
    let (unseen, pending) =
        (stored("unseen", by_one, ""), stored("pending", by_one, "status: {phase: Pending}"));
    let whole = report(&[&shrink(), &cluster("replicas: 5"), &unseen, &pending]);
    assert_eq!(whole.plans.iter().map(pods).collect::<Vec<_>>(), ["-2"]);
    assert!(said(&whole.plans[0], Code::WAITS_IN_QUEUE).contains("`unseen` and `pending`"));

    let forced = request_with("now", "force: true,", &format!("{{componentName: db, {by_one}}}"));
    assert_eq!(pods(&last(&[&cluster("replicas: 5"), &pending, &forced])), "-4");
    // They run once, however many follow.
    assert_eq!(pods(&last(&[&cluster("replicas: 5"), &pending, &shrink(), &shrink()])), "-2");
    assert!(
        last(&[&cluster("replicas: 2"), &pending, &shrink()]).diagnostics[0]
            .message
            .starts_with("after `pending`")
    );
}

#[test]
fn a_request_under_way_counts_once_whether_or_not_it_has_written() {
    let status = |phase| {
        format!("status: {{phase: {phase}, lastConfiguration: {{components: {{db: {{replicas: 5}}}}}}}}")
    };
    let all_five = members(&[""; 5]);
    for (phase, replicas, expected) in
        [("Creating", 5, "-3"), ("Creating", 4, "-3"), ("Running", 4, "-3"), ("Cancelling", 4, "-4")]
    {
        let present = queued(cluster(&format!("replicas: {replicas}")), &["first"]);
        let plan = last(&[
            &present,
            &all_five,
            &stored("first", "scaleIn: {replicaChanges: 1}", &status(phase)),
            &shrink(),
        ]);
        assert_eq!((pods(&plan).as_str(), warnings(&plan)), (expected, vec![]), "{phase} at {replicas}");
    }
}

#[test]
fn a_denied_hazard_that_could_not_be_checked_is_named() {
    let unjudged = |options, more: &str| {
        let plan = last_with(options, &[&cluster("replicas: 3, componentDef: db"), more, &shrink()]);
        assert_eq!(plan.unjudged.is_empty(), !said(&plan, Code::UNCHECKED).contains("could not be judged"));
        plan.unjudged.iter().map(|code| code.as_str()).collect::<Vec<_>>()
    };
    let leader = || json!({"deny": ["deletes-leader"]});
    assert_eq!(unjudged(leader(), ""), ["deletes-leader"]);
    assert_eq!(unjudged(leader(), &members(&["follower"])), ["deletes-leader"]);
    assert_eq!(unjudged(leader(), &members(&["leader"])), [""; 0]);
    assert_eq!(unjudged(leader(), &definition("db", "")), [""; 0]);
    assert_eq!(unjudged(json!({"deny": ["deletes-leader"], "allow": ["unchecked"]}), ""), [""; 0]);
    assert_eq!(unjudged(json!({"deny": ["deletes-volumes"]}), ""), [""; 0]);
    assert_eq!(
        unjudged(json!({"deny": ["warnings"]}), &members(&["leader", "follower", "follower"])),
        ["loses-quorum", "no-fault-tolerance"]
    );

    let behind = last_with(
        leader(),
        &[&queued(cluster("replicas: 3"), &["unknown"]), &members(&["leader"]), &shrink()],
    );
    assert_eq!(behind.unjudged, [Code::DELETES_LEADER]);
}

#[test]
fn voters_can_be_declared_where_the_definition_has_none() {
    let objects = definition("db", "") + &members(&[""; 3]) + &request("scaleIn: {replicaChanges: 2}");
    let present = cluster("replicas: 3, componentDef: db");
    let silent = last_with(json!({"deny": ["loses-quorum"]}), &[&present, &objects]);
    assert!(
        said(&silent, Code::UNCHECKED).contains("declares no voters")
            && silent.unjudged == [Code::LOSES_QUORUM]
    );
    assert_eq!(last_with(json!({"deny": ["warnings"]}), &[&present, &objects]).unjudged, []);

    let annotated =
        |names| present.replace("demo}", &format!("demo, annotations: {{podplan.io/voters: '{names}'}}}}"));
    for plan in [
        last_with(json!({"voters": ["db"]}), &[&present, &objects]),
        last(&[&annotated("proxy, db"), &objects]),
    ] {
        assert_eq!(warnings(&plan), ["loses-quorum", "no-fault-tolerance"]);
    }
    assert_eq!(last(&[&annotated(""), &objects]).diagnostics, []);
}

#[test]
fn only_ready_voters_make_a_quorum() {
    let present = cluster("replicas: 5, componentDef: db")
        + &definition("db", VOTING)
        + &members(&["leader", "follower", "follower", "follower", "follower"]);
    let with_dead = present.clone() + &pod("demo-db-1", "", false);
    let by_two = request("scaleIn: {replicaChanges: 2}");
    assert_eq!(warnings(&last(&[&present, &by_two])), [""; 0]);
    assert_eq!(
        warnings(&last(&[&with_dead, &by_two])),
        ["loses-quorum", "no-fault-tolerance", "keeps-unready-instance"]
    );
}

#[test]
fn the_plan_starts_from_the_pods_that_run() {
    let spec = |replicas| format!("replicas: {replicas}, {DISK}");
    let set = |fields: &str| object("workloads.kubeblocks.io/v1", "InstanceSet", "name: demo-db", fields);
    for evidence in [
        members(&["", ""]),
        set("spec: {replicas: 2}"),
        set("status: {currentRevisions: {demo-db-0: a, demo-db-1: a}}"),
    ] {
        let plan = last(&[&cluster(&spec(0)), &evidence, &edit(&db(&spec(1)))]);
        assert_eq!(
            (pods(&plan).as_str(), warnings(&plan)),
            ("-1", vec!["deletes-volumes", "change-in-progress"]),
            "{evidence}"
        );
    }
    assert_eq!(pods(&last(&[&cluster(&spec(5)), &set("spec: {replicas: 3}"), &edit(&db(&spec(4)))])), "+3");
    // Neither a short list of Pods nor a pod that is away for a moment hides its disk.
    for evidence in [
        members(&[""]),
        set("status: {currentRevisions: {demo-db-0: a}}"),
        set("status: {currentRevisions: {demo-db-0: a}}") + &bound_claim(1, "10Gi", ""),
    ] {
        assert_eq!(last(&[&cluster(&spec(2)), &evidence, &shrink()]).totals.volumes_deleted, 1, "{evidence}");
    }
}

#[test]
fn a_stopped_component_loses_no_pod_until_it_starts_with_fewer() {
    let spec = |replicas, is_stopped| format!("replicas: {replicas}, stop: {is_stopped}, {DISK}");
    let stopped = cluster(&spec(3, true));
    let resized = last(&[&stopped, &edit(&db(&spec(2, true)))]);
    assert_eq!(
        (pods(&resized).as_str(), resized.totals.volumes_deleted, warnings(&resized)),
        ("", 0, vec![])
    );
    for documents in [
        &[stopped.clone(), edit(&db(&spec(2, false)))][..],
        &[cluster(&spec(3, false)), edit(&db(&spec(2, true))), typed("Start", "")],
    ] {
        let started = last(&[&documents.concat()]);
        assert_eq!((pods(&started).as_str(), warnings(&started)), ("+0 +1", vec!["deletes-volumes"]));
        assert_eq!(started.components[0].volumes.delete[0].name, "data-demo-db-2");
    }
}

#[test]
fn a_topology_and_a_version_choose_the_definition() {
    let catalogue = [
        object("apps.kubeblocks.io/v1", "ClusterDefinition", "name: pg", "spec: {topologies: [{name: ha, default: true, components: [{name: db, compDef: '^pg-[[:digit:]]'}]}]}"),
        definition("pg-14", "replicasLimit: {minReplicas: 1, maxReplicas: 3}"),
        definition("pg-9", "replicasLimit: {minReplicas: 1, maxReplicas: 9}"),
        object(
            "apps.kubeblocks.io/v1",
            "ComponentVersion",
            "name: pg",
            "spec: {compatibilityRules: [{compDefs: [pg-14], releases: [a]}, {compDefs: [pg-9], releases: [b]}],
              releases: [{name: a, serviceVersion: 14.8.0}, {name: b, serviceVersion: 9.6.0}]}",
        ),
    ]
    .concat();
    let present = |version: &str| {
        running(&format!("clusterDef: pg, {}", db(&format!("replicas: 3, {version}")))) + &catalogue
    };
    let grown = |version| pods(&last(&[&present(version), &request("scaleOut: {replicaChanges: 1}")]));
    assert_eq!(
        ["", "serviceVersion: 14.8.0", "serviceVersion: 9.6.0"].map(grown),
        ["above-max-replicas", "above-max-replicas", "+3"]
    );
    // The topology puts a part that is left out back, with 0 replicas, and has no room for another.
    assert_eq!(pods(&last(&[&present(""), &edit("clusterDef: pg")])), "below-min-replicas");
    assert_eq!(
        pods(&last(&[
            &present(""),
            &edit("clusterDef: pg, componentSpecs: [{name: db, replicas: 3}, {name: extra}]")
        ])),
        "not-in-topology"
    );
}

#[test]
fn an_edit_is_refused_as_validation_would_refuse_it() {
    let whole = |fields: &str| {
        format!("terminationPolicy: Delete, componentSpecs: [{{name: db, componentDef: db, {fields}}}]")
    };
    let refusal = |spec: &str| pods(&last(&[&running(&whole("replicas: 2")), &edit(spec)]));
    assert_eq!(refusal(&whole("replicas: 3, podUpdatePolicy: Never")), "invalid-value");
    assert_eq!(refusal(&whole("replicas: 3").replace("Delete", "Halt")), "invalid-value");
    assert_eq!(refusal(&whole("replicas: 3").replace("componentDef: db,", "")), "no-definition");
    assert_eq!(refusal(&whole("replicas: 3").replace("terminationPolicy: Delete,", "")), "+2");
}

#[test]
fn quantities_are_rounded_for_people_and_exact_in_the_report() {
    let sized = "replicas: 1, resources: {requests: {memory: 2.2Gi, cpu: 1500m}}";
    let whole = report(&[&cluster(sized), &request("scaleOut: {replicaChanges: 1}")]);
    assert_eq!(whole.plans[0].totals.capacity.memory.to_string(), "2362232012800m");
    let text = podplan::render::text(&whole, &Default::default(), Default::default());
    assert!(text.contains("cpu +1500m, memory +2.2Gi."), "{text}");
}

#[test]
fn a_spec_that_was_never_applied_is_no_ground_for_a_green_plan() {
    let component = |applied: i64| {
        let fields = format!("status: {{observedGeneration: {applied}}}");
        object("apps.kubeblocks.io/v1", "Component", "name: demo-db, generation: 2", &fields)
    };
    for (applied, expected) in [(2, vec![]), (1, vec!["change-in-progress"])] {
        let plan = last(&[&cluster("replicas: 2"), &component(applied), &edit(&db("replicas: 3"))]);
        assert_eq!(warnings(&plan), expected);
    }
}
