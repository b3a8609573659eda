//! Roles, disks, capacity and policy, from each source that can supply them.

use podplan::plan::Volume;
use podplan::{Code, Input, Options, Severity};

use crate::fixtures::*;

const RAFT: &str = "roles: [{name: leader, updatePriority: 2, participatesInQuorum: true}, {name: follower, participatesInQuorum: true}";

fn shrink(by: u32) -> String {
    request(&format!("scaleIn: {{replicaChanges: {by}}}"))
}

fn instance_set(rest: &str) -> String {
    object("workloads.kubeblocks.io/v1", "InstanceSet", "name: demo-db", rest)
}

fn claims(volumes: &[Volume]) -> Vec<String> {
    volumes.iter().map(|claim| format!("{} {}", claim.name, claim.size.unwrap())).collect()
}

#[test]
fn the_leader_is_found_in_pods_instance_sets_and_older_cluster_status() {
    let declared = cluster("replicas: 5, componentDef: db")
        + &definition("db", "roles: [{name: writer, updatePriority: 1}, {name: reader}]");
    let old_status = |status: &str| {
        legacy(&edit(&db("replicas: 5"))) + &format!("status: {{components: {{db: {{{status}}}}}}}\n")
    };
    for present in [
        declared.clone() + &pod("demo-db-N", "Writer", true),
        declared + &instance_set("status: {instanceStatus: [{podName: demo-db-N, role: writer}]}"),
        cluster("replicas: 5")
            + &instance_set(
                "status: {membersStatus: [{podName: demo-db-N, role: {name: rw, isLeader: true}}]}",
            ),
        cluster("replicas: 5") + &pod("demo-db-N", "primary", true),
        old_status("replicationSetStatus: {primary: {pod: demo-db-N}}"),
    ] {
        assert_eq!(
            warnings(&last(&[&present.replace("-N", "-4"), &shrink(1)])),
            ["deletes-leader"],
            "{present}"
        );
        assert_eq!(warnings(&last(&[&present.replace("-N", "-0"), &shrink(1)])), [""; 0], "{present}");
    }
}

#[test]
fn voters_are_counted_from_the_definition_or_from_observed_roles() {
    let raft = |replicas: u32, more: &str| {
        cluster(&format!("replicas: {replicas}, componentDef: db"))
            + &definition("db", &format!("{RAFT}{more}]"))
    };
    assert_eq!(warnings(&last(&[&raft(5, ""), &shrink(2)])), [""; 0]);
    assert_eq!(warnings(&last(&[&raft(3, ""), &shrink(1)])), ["no-fault-tolerance"]);
    assert_eq!(warnings(&last(&[&raft(6, ""), &shrink(3)])), ["loses-quorum"]);
    assert_eq!(warnings(&last(&[&raft(2, ""), &shrink(1)])), ["loses-quorum"]);
    let swap = request("scaleIn: {onlineInstancesToOffline: [demo-db-1]}, scaleOut: {replicaChanges: 1}");
    assert_eq!(warnings(&last(&[&raft(3, ""), &swap])), ["replaces-instance"]);

    let with_roles = |roles: [&str; 4]| {
        raft(4, ", {name: learner}")
            + &(0..4).map(|n| pod(&format!("demo-db-{n}"), roles[n], true)).collect::<String>()
    };
    assert_eq!(
        warnings(&last(&[&with_roles(["leader", "follower", "follower", "learner"]), &shrink(1)])),
        [""; 0]
    );
    assert_eq!(
        warnings(&last(&[&with_roles(["leader", "follower", "learner", "follower"]), &shrink(1)])),
        ["no-fault-tolerance"]
    );
}

#[test]
fn readiness_comes_from_pods_or_the_instance_set() {
    let from_pods =
        |unready: u32| (0..3).map(|n| pod(&format!("demo-db-{n}"), "", n != unready)).collect::<String>();
    let from_set = |unready| {
        instance_set(&format!(
            r#"status: {{conditions: [{{type: InstanceReady, status: 'False', message: '["demo-db-{unready}"]'}}]}}"#
        ))
    };
    for (unready, expected) in [(0, vec!["keeps-unready-instance"]), (2, vec![])] {
        for observed in [from_pods(unready), from_set(unready)] {
            assert_eq!(
                warnings(&last(&[&cluster("replicas: 3"), &observed, &shrink(1)])),
                expected,
                "{observed}"
            );
        }
    }
}

#[test]
fn a_pod_that_an_earlier_change_remade_has_lost_its_role() {
    let present = cluster("replicas: 3") + &pod("demo-db-2", "primary", true);
    assert_eq!(
        warnings(&last(&[&present, &shrink(1), &request("scaleOut: {replicaChanges: 1}"), &shrink(1)])),
        [""; 0]
    );
}

#[test]
fn claims_are_named_and_sized_with_every_override() {
    let present = cluster(
        "replicas: 2, volumeClaimTemplates: [
           {name: data, persistentVolumeClaimName: disk, spec: {resources: {requests: {storage: 10Gi}}}},
           {name: wal, spec: {resources: {requests: {storage: 512Mi}}}}],
         instances: [{name: big, volumeClaimTemplates: [
           {name: data, spec: {resources: {requests: {storage: 1Ti}}}}, {name: tmp, spec: {resources: {requests: {storage: 1Gi}}}}]}]",
    );
    let grown = object("v1", "PersistentVolumeClaim", "name: disk-0", "status: {capacity: {storage: 15Gi}}");
    let plan = last(&[
        &present,
        &grown,
        &request("scaleOut: {instances: [{name: big, replicaChanges: 1}]}, scaleIn: {replicaChanges: 1}"),
    ]);
    let volumes = &plan.components[0].volumes;
    assert_eq!(
        claims(&volumes.create),
        ["disk-big-1 1Ti", "wal-demo-db-big-1 512Mi", "tmp-demo-db-big-1 1Gi"]
    );
    assert_eq!(claims(&volumes.delete), ["disk-0 15Gi", "wal-demo-db-0 512Mi"]);
    assert_eq!(plan.totals.capacity.storage.to_string(), "1010Gi");
}

#[test]
fn retained_claims_are_kept_reused_and_go_with_their_shard() {
    let template =
        format!("replicas: 2, persistentVolumeClaimRetentionPolicy: {{whenScaled: Retain}}, {DISK}");
    let plans = report(&[&cluster(&template), &shrink(1), &request("scaleOut: {replicaChanges: 1}")]).plans;
    assert_eq!(
        (claims(&plans[0].components[0].volumes.keep), warnings(&plans[0])),
        (vec!["data-demo-db-1 10Gi".to_owned()], vec![])
    );
    assert_eq!((plans[1].components[0].volumes.reuse.len(), plans[1].totals.volumes_created), (1, 0));

    let sharded = running(&format!("shardings: [{{name: db, shards: 2, template: {{{template}}}}}]"))
        + &shards(&["aaa", "zzz"]);
    let plan = last(&[&sharded, &shrink(1), &request("shards: 1")]);
    assert_eq!(
        claims(&plan.components[0].volumes.delete),
        ["data-demo-db-zzz-0 10Gi", "data-demo-db-zzz-1 10Gi"]
    );
}

#[test]
fn capacity_is_multiplied_over_shards_with_their_overrides() {
    let present = running(&format!(
        "shardings: [{{name: db, shards: 5, shardTemplates: [{{name: hot, shards: 2, resources: {{limits: {{cpu: 2, memory: 1Gi}}}}}}],
           template: {{replicas: 2, resources: {{requests: {{cpu: 0.1, memory: 512Mi}}}}, {DISK}}}}}]"
    ));
    let capacity = |entry| {
        let capacity = last(&[&present, &request(entry)]).totals.capacity;
        format!("{} {} {}", capacity.cpu, capacity.memory, capacity.storage)
    };
    assert_eq!(capacity("scaleOut: {replicaChanges: 1}"), "4300m 3584Mi 50Gi");
    assert_eq!(capacity("shards: 3"), "-400m -2Gi -40Gi");
}

#[test]
fn scaling_to_zero_needs_retained_claims() {
    let to_zero = |fields: &str| {
        let limits = definition("db", "replicasLimit: {minReplicas: 0, maxReplicas: 3}");
        pods(&last(&[&cluster(&format!("replicas: 1, componentDef: db, {fields}")), &limits, &shrink(1)]))
    };
    assert_eq!(to_zero(DISK), "scale-to-zero-stalls");
    assert_eq!(
        to_zero(&format!("{DISK}, persistentVolumeClaimRetentionPolicy: {{whenScaled: Retain}}")),
        "-0"
    );
    assert_eq!(to_zero(""), "-0");
}

#[test]
fn a_prefix_or_pattern_takes_the_definition_of_the_version_asked_for_or_the_newest() {
    let limited = |name: &str, version: &str, min: u32| {
        definition(
            name,
            &format!("serviceVersion: {version}, replicasLimit: {{minReplicas: {min}, maxReplicas: 9}}"),
        )
    };
    let definitions = limited("pg-9-1.0", "9.6.0", 1) + &limited("pg-16-1.0", "16.4.0", 3);
    for (fields, expected) in [
        ("componentDef: pg-", "below-min-replicas"),
        (r"componentDef: '^pg-\d+-'", "below-min-replicas"),
        ("componentDef: '^pg-[0-9]-'", "-2"),
        ("componentDef: pg-, serviceVersion: 9.6.0", "-2"),
        ("componentDef: mysql", "-2"),
    ] {
        let plan = last(&[&cluster(&format!("replicas: 3, {fields}")), &definitions, &shrink(1)]);
        assert_eq!(
            (pods(&plan).as_str(), plan.diagnostics.last().unwrap().code),
            (expected, Code::UNCHECKED),
            "{fields}"
        );
    }
}

#[test]
fn a_plan_with_all_its_inputs_says_nothing() {
    let observed = members(&["leader", "follower", "follower", "follower"]);
    assert_eq!(
        last(&[&cluster("replicas: 4, componentDef: db"), &definition("db", VOTING), &observed, &shrink(1)])
            .diagnostics,
        []
    );
}

#[test]
fn names_clash_across_components_and_clusters() {
    let add = request("scaleOut: {newInstances: [{name: ro, ordinals: {}}]}");
    assert_eq!(
        warnings(&last(&[&running("componentSpecs: [{name: db}, {name: db-ro}]"), &add])),
        ["instance-name-clash"]
    );
    assert_eq!(
        warnings(&last(&[
            &running("componentSpecs: [{name: db}, {name: db-ro, ordinals: {discrete: [7]}}]"),
            &add
        ])),
        [""; 0]
    );
    let neighbour = running("componentSpecs: [{name: ro}]").replace("name: demo", "name: demo-db");
    assert_eq!(warnings(&last(&[&cluster(""), &neighbour, &add])), ["instance-name-clash"]);
}

#[test]
fn a_failing_request_warns_of_what_kubeblocks_writes_all_the_same() {
    let present = running("componentSpecs: [{name: db, replicas: 2}, {name: z, replicas: 2}]");
    let wrong =
        |name: &str| format!("{{componentName: {name}, scaleOut: {{offlineInstancesToOnline: [x-7]}}}}");
    let right = |name: &str| format!("{{componentName: {name}, scaleIn: {{replicaChanges: 1}}}}");
    let plan = last(&[&present, &request_with("r", "", &format!("{}, {}", wrong("z"), right("db")))]);
    assert_eq!(
        (warnings(&plan), &plan.diagnostics[1].pods[..]),
        (vec!["partly-applied"], &["demo-db-1".to_owned()][..])
    );
    assert_eq!(
        warnings(&last(&[&present, &request_with("r", "", &format!("{}, {}", right("z"), wrong("db")))])),
        [""; 0]
    );
}

#[test]
fn policy_denies_and_allows_by_code() {
    let again = shrink(1).replace("name: scale", "name: again");
    let input = Input::from_text([cluster(&format!("replicas: 3, {DISK}")), shrink(1), again].concat());
    let with = |deny: &[&str], allow: &[&str]| {
        let mut options = Options::default();
        (options.deny, options.allow) = (
            deny.iter().map(|code| code.to_string()).collect(),
            allow.iter().map(|code| code.to_string()).collect(),
        );
        podplan::plan(&input, &options)
    };
    for deny in ["deletes-volumes", "warnings"] {
        let report = with(&[deny], &[]);
        assert_eq!((report.ok, report.plans[0].diagnostics[0].severity), (false, Severity::Error));
        assert_eq!(
            report.plans[1].components[0].delete[0].name, "demo-db-2",
            "a denied change is not built on"
        );
    }
    let allowed = with(&["warnings"], &["deletes-volumes", "unchecked"]);
    assert_eq!((allowed.ok, allowed.all_diagnostics().count()), (true, 0));
    assert!(with(&["deletes-volume"], &[]).diagnostics[0].help.contains("`deletes-volumes`"));
    assert_eq!(with(&[], &["below-min-replicas"]).diagnostics[0].code, Code::INVALID_OPTION);
}

#[test]
fn a_deadline_hangs_a_request_that_kubeblocks_cannot_write_back() {
    let warns = |spec: &str, side: &str| {
        warnings(&last_on(
            "main",
            &[
                &cluster(""),
                &request_with("r", spec, &format!("{{componentName: db, scaleOut: {{{side}}}}}")),
            ],
        ))
    };
    let deadline = "preConditionDeadlineSeconds: 60,";
    let sized = |cpu: &str| {
        format!("newInstances: [{{name: a, ordinals: {{}}, resources: {{limits: {{cpu: {cpu}}}}}}}]")
    };
    for side in
        ["newInstances: [{name: a}]", "replicaChanges: 1, instances: []", &sized("1"), &sized("'0.5'")]
    {
        assert_eq!((warns(deadline, side), warns("", side)), (vec!["may-never-finish"], vec![]), "{side}");
    }
    let stamped = request_with(
        "r, annotations: {operations.kubeblocks.io/queue-end-time: '2026-01-01T00:00:00Z'}",
        deadline,
        "{componentName: db, scaleOut: {newInstances: [{name: a}]}}",
    );
    assert_eq!(warnings(&last_on("main", &[&cluster(""), &stamped])), [""; 0]);
    assert_eq!((warns(deadline, "replicaChanges: 1"), warns(deadline, &sized("500m"))), (vec![], vec![]));
}
