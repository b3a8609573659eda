//! An audit says of each component what the planner would say of the changes that it tries.

use podplan::plan::{Audit, ComponentAudit};
use podplan::{Code, Input, Options, Severity, render};
use serde_json::{Value, json};

use crate::fixtures::*;

fn audit_with(options: Value, documents: &[&str]) -> Audit {
    podplan::audit(&Input::from_text(documents.concat()), &serde_json::from_value(options).unwrap())
}

fn row(documents: &[&str]) -> ComponentAudit {
    row_on("1.0", documents)
}

fn row_on(release: &str, documents: &[&str]) -> ComponentAudit {
    let mut audit = audit_with(json!({"release": release}), documents);
    audit.components.pop().unwrap_or_else(|| panic!("{:#?}", audit.diagnostics))
}

fn findings(row: &ComponentAudit) -> Vec<&'static str> {
    let found = row.diagnostics.iter().filter(|found| found.severity != Severity::Note);
    found.map(|found| found.code.as_str()).collect()
}

fn survives(row: &ComponentAudit) -> Option<i64> {
    row.quorum.map(|quorum| quorum.survives)
}

/// The Cluster `demo` with so many voters, and its definition.
fn voters(replicas: usize) -> String {
    cluster(&format!("componentDef: db, replicas: {replicas}, {DISK}")) + &definition("db", VOTING)
}

fn instance_set(pods: &[&str]) -> String {
    let pods: Vec<_> = pods.iter().map(|pod| format!("demo-db-{pod}: a")).collect();
    let status = format!("status: {{currentRevisions: {{{}}}}}", pods.join(", "));
    object("workloads.kubeblocks.io/v1", "InstanceSet", "name: demo-db", &status)
}

fn running_scale(entry: &str, replicas_before: i64) -> String {
    request(entry)
        + &format!(
            "status: {{phase: Running, lastConfiguration: {{components: {{db: {{replicas: {replicas_before}}}}}}}}}\n"
        )
}

#[test]
fn a_healthy_component_is_quiet_even_with_every_warning_denied() {
    let audit = audit_with(
        json!({"deny": ["warnings"]}),
        &[&voters(3), &members(&["leader", "follower", "follower"])],
    );
    let row = &audit.components[0];
    assert_eq!((audit.ok, findings(row), survives(row), row.wedged), (true, vec![], Some(1), false));
    let (inward, outward) = (row.scale_in.clone().unwrap(), row.scale_out.clone().unwrap());
    assert_eq!(
        (inward.pods, inward.removes_leader, inward.hangs),
        (vec!["demo-db-2".into()], Some(false), false)
    );
    assert_eq!((outward.pods, outward.hangs), (vec!["demo-db-3".into()], false));
}

#[test]
fn the_next_scale_in_takes_the_leader_or_the_last_copy() {
    let leading = row(&[&voters(3), &members(&["follower", "follower", "leader"])]);
    assert_eq!(
        (leading.scale_in.as_ref().unwrap().removes_leader, findings(&leading)),
        (Some(true), vec!["deletes-leader"])
    );
    assert_eq!(leading.diagnostics[0].source.as_ref().map(|source| source.line), Some(5));
    assert_eq!(row(&[&voters(3)]).scale_in.unwrap().removes_leader, None);

    let lone = row(&[&voters(1), &members(&["leader"])]).scale_in.unwrap();
    assert_eq!(
        (lone.pods, lone.removes_last_copy, lone.removes_leader),
        (vec!["demo-db-0".into()], true, Some(true))
    );
    assert_eq!(lone.refusal, Some(Code::BELOW_MIN_REPLICAS));
    assert!(!row(&[&cluster("replicas: 1")]).scale_in.unwrap().removes_last_copy);
}

#[test]
fn pods_that_are_all_in_templates_still_have_a_next_one() {
    let row = row(&[&cluster("replicas: 3, instances: [{name: a, replicas: 1}, {name: b, replicas: 2}]")]);
    assert_eq!(row.scale_in.unwrap().pods, ["demo-db-b-1"]);
}

#[test]
fn a_quorum_counts_the_seats_of_members_that_are_down_or_missing() {
    let up = |count: usize| members(&["leader", "follower", "follower", "follower", "follower"][..count]);
    let down = |ordinal: usize| pod(&format!("demo-db-{ordinal}"), "", false);
    assert_eq!(survives(&row(&[&voters(5), &up(5)])), Some(2));
    assert_eq!(survives(&row(&[&voters(4), &up(4)])), Some(1));
    let strained = row(&[&voters(3), &up(2), &down(2)]);
    assert_eq!(
        (survives(&strained), findings(&strained)),
        (Some(0), vec!["no-fault-tolerance", "may-never-finish"])
    );
    let lost = row(&[&voters(3), &up(1), &down(1), &down(2)]);
    assert_eq!((survives(&lost), findings(&lost)[0]), (Some(-1), "loses-quorum"));
    assert_eq!(survives(&row(&[&voters(3), &up(1), &instance_set(&["0"])])), Some(-1));
    assert_eq!(survives(&row(&[&cluster("replicas: 3")])), None);
    assert_eq!(
        survives(&audit_with(json!({"voters": ["db"]}), &[&cluster("replicas: 5")]).components[0]),
        Some(2)
    );
}

#[test]
fn a_scale_that_would_hang_is_named() {
    let flat = row_on("main", &[&cluster("replicas: 3, ordinals: {ranges: [{start: 10, end: 19}]}")]);
    let blocked = row(&[&voters(3), &members(&["leader", "follower"]), &pod("demo-db-2", "", false)]);
    for row in [flat, blocked] {
        assert!(
            row.scale_out.as_ref().unwrap().hangs && row.has(Code::MAY_NEVER_FINISH) && !row.wedged,
            "{row:#?}"
        );
    }
}

#[test]
fn a_spec_that_cannot_be_carried_out_is_wedged() {
    let limited = definition("db", "replicasLimit: {minReplicas: 1, maxReplicas: 2}");
    let cases = [
        (cluster("replicas: 2, instances: [{name: a, replicas: 2, ordinals: {discrete: [0]}}]"), "ordinal"),
        (cluster("componentDef: db, replicas: 3") + &limited, "above the maximum of 2"),
        (cluster(&format!("replicas: 1, {DISK}")) + &bound_claim(0, "20Gi", ""), "from 20Gi to 10Gi"),
        (cluster(&format!("replicas: 0, {DISK}")) + &members(&["leader"]), "will not scale it to 0"),
        (
            running(&format!("terminationPolicy: DoNotTerminate, {}", db("replicas: 3")))
                .replace("name: demo", "name: demo, deletionTimestamp: '2025-01-01T00:00:00Z'"),
            "its deletion cannot end",
        ),
    ];
    for (text, cause) in cases {
        let row = row(&[&text]);
        assert!(row.wedged && row.ok && row.diagnostics[0].message.contains(cause), "{row:#?}");
    }
    assert!(!row(&[&cluster(&format!("replicas: 1, {DISK}")), &bound_claim(0, "10Gi", "")]).wedged);
    assert!(!row(&[&cluster(&format!("replicas: 0, {DISK}"))]).wedged);
}

#[test]
fn a_request_that_cannot_end_wedges_and_one_under_way_does_not() {
    let grow = running_scale("scaleOut: {replicaChanges: 2}", 2);
    let stuck = row_on("main", &[&cluster("replicas: 4, ordinals: {ranges: [{start: 10, end: 19}]}"), &grow]);
    assert!(
        stuck.wedged && stuck.diagnostics[0].message.starts_with("request `scale` cannot end"),
        "{stuck:#?}"
    );

    let starting =
        [members(&["leader", "follower"]), pod("demo-db-2", "", false), instance_set(&["0", "1", "2"])];
    let growing = row(&[&voters(4), &starting.concat(), &grow]);
    assert_eq!((growing.wedged, growing.scale_in.unwrap().pods), (false, vec!["demo-db-3".into()]));

    let leaving = definition("db", "lifecycleActions: {memberLeave: {}}");
    let shrink = running_scale("scaleIn: {replicaChanges: 1}", 3);
    assert!(
        !row(&[&cluster("componentDef: db, replicas: 2"), &leaving, &members(&["a", "b"]), &shrink]).wedged
    );
}

#[test]
fn the_requests_that_the_next_scale_waits_for_are_named() {
    let queued = voters(3).replace(
        "name: demo",
        r#"name: demo, annotations: {kubeblocks.io/ops-request: '[{"name":"scale","type":"HorizontalScaling"}]'}"#,
    );
    let text = |documents: &[&str]| {
        let input = Input::from_text(documents.concat());
        render::audit_text(&podplan::audit(&input, &Options::default()), &input, Default::default())
    };
    let grow = request("scaleOut: {replicaChanges: 2}") + "status: {phase: Pending}\n";
    let (supplied, missing) = (text(&[&queued, &grow]), text(&[&queued]));
    assert!(supplied.contains("demo-db-4") && supplied.contains("would run after `scale`"), "{supplied}");
    assert!(!supplied.contains("needs OpsRequest"), "{supplied}");
    assert!(missing.contains("demo-db-2") && missing.contains("needs OpsRequest `scale`"), "{missing}");
    assert!(!text(&[&voters(3)]).contains("waits-in-queue"));
}

#[test]
fn deletion_takes_backups_only_under_wipe_out() {
    let backup = object(
        "dataprotection.kubeblocks.io/v1alpha1",
        "Backup",
        "name: nightly, labels: {app.kubernetes.io/instance: demo}",
        "status: {phase: Completed}",
    );
    let under = |policy: &str, backups: &str| {
        let row = row(&[&running(&format!("terminationPolicy: {policy}, {}", db("replicas: 3"))), backups]);
        (row.deletion.takes_backups, row.deletion.backups_deleted, row.deletion.backups_kept, findings(&row))
    };
    assert_eq!(under("WipeOut", &backup), (Some(true), 1, 0, vec!["deletes-backups"]));
    assert_eq!(under("WipeOut", ""), (Some(true), 0, 0, vec!["deletes-backups"]));
    assert_eq!(under("Delete", &backup), (Some(false), 0, 1, vec![]));
    assert_eq!(under("DoNotTerminate", &backup), (Some(false), 0, 0, vec![]));
}

#[test]
fn a_stopped_component_has_no_next_scale_and_no_quorum_to_lose() {
    let row = row(&[&voters(3).replace("replicas: 3", "replicas: 3, stop: true")]);
    assert_eq!((findings(&row), &row.scale_in, &row.scale_out, row.quorum), (vec![], &None, &None, None));
}

#[test]
fn a_sharding_is_one_row_for_the_shard_that_fares_worst() {
    let sharding =
        running("shardings: [{name: db, shards: 2, template: {name: db, componentDef: db, replicas: 3}}]");
    let pods = [("aaa", [true, true, true]), ("bbb", [true, false, true])].map(|(shard, ready)| {
        let roles = ["follower", "follower", "leader"];
        (0..3)
            .map(|ordinal| pod(&format!("demo-db-{shard}-{ordinal}"), roles[ordinal], ready[ordinal]))
            .collect::<String>()
    });
    let row = row(&[&sharding, &definition("db", VOTING), &shards(&["aaa", "bbb"]), &pods.concat()]);
    assert_eq!((row.shards, survives(&row)), (Some(2), Some(0)));
    assert_eq!(row.scale_in.unwrap().pods, ["demo-db-aaa-2", "demo-db-bbb-2"]);
}

fn fleet() -> String {
    let named = |name: &str, text: String| text.replace("demo", name);
    [
        named("calm", voters(3) + &members(&["leader", "follower", "follower"])),
        named("wiped", running(&format!("terminationPolicy: WipeOut, {}", db("replicas: 3")))),
        named("leads", voters(3) + &members(&["follower", "follower", "leader"])),
        named("lone", cluster(&format!("replicas: 1, {DISK}"))),
        named("hangs", cluster("replicas: 3, ordinals: {ranges: [{start: 10, end: 19}]}")),
        named(
            "stuck",
            cluster("replicas: 2, instances: [{name: a, replicas: 2, ordinals: {discrete: [0]}}]"),
        ),
    ]
    .concat()
}

#[test]
fn the_worst_comes_first_and_what_is_denied_before_that() {
    let order = |options: Value| {
        let audit = audit_with(options, &[&fleet()]);
        (audit.ok, audit.components.iter().map(|row| &*row.cluster).collect::<Vec<_>>().join(" "))
    };
    assert_eq!(order(json!({})), (true, "stuck hangs lone leads wiped calm".into()));
    assert_eq!(
        order(json!({"deny": ["deletes-backups"]})),
        (false, "wiped stuck hangs lone leads calm".into())
    );
}

#[test]
#[cfg_attr(debug_assertions, ignore = "slow unless optimised")]
fn markdown_keeps_names_as_text_and_counts_what_it_cuts() {
    let many: String = (0..400).map(|index| fleet().replace("stuck", &format!("stuck-{index}"))).collect();
    let markdown = render::audit_markdown(&audit_with(json!({}), &[&many]));
    assert!(markdown.len() < 65_536 && markdown.starts_with("**405 components: 400 wedged,"), "{markdown}");
    let odd = render::audit_markdown(&audit_with(
        json!({}),
        &[&cluster("replicas: 3").replace("demo", "'a|@all'")],
    ));
    assert!(odd.contains("| `a\\|@all` |"), "{odd}");
}

#[test]
fn no_cluster_and_a_wrong_type_are_errors() {
    let empty = podplan::audit(&Input::from_text(members(&["leader"])), &Options::default());
    assert_eq!((empty.ok, empty.diagnostics[0].code), (false, Code::EMPTY_INPUT));
    let wrong = row(&[&cluster("replicas: many")]);
    assert_eq!((wrong.ok, wrong.scale_in), (false, None));
}
