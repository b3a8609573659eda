//! Goals beyond counts, and goals that take several steps.

use podplan::plan::{Form, Plan};
use podplan::{Code, Input};
use serde_json::{Value, json};

use crate::fixtures::*;
use crate::suggestions::{codes, suggest};

const ROLES: &str = "roles: [{name: primary, updatePriority: 2}, {name: secondary, updatePriority: 1}]";

/// Component `db` with a switchover action, and one ready pod for each role, pod N on node `nN`.
pub fn replicated(fields: &str, roles: &[&str]) -> String {
    let on_node = |(ordinal, role): (usize, &&str)| {
        pod(&format!("demo-db-{ordinal}"), role, !role.is_empty())
            .replace("status:", &format!("spec: {{nodeName: n{ordinal}}}, status:"))
    };
    cluster(&format!("componentDef: db, replicas: {}, {fields}", roles.len()))
        + &definition("db", &format!("{ROLES}, lifecycleActions: {{switchover: {{exec: {{}}}}}}"))
        + &roles.iter().enumerate().map(on_node).collect::<String>()
}

/// The plans of the suggested text, which must be those that came with its steps.
pub fn chain(present: &str, goal: &Value) -> Vec<Plan> {
    let suggestion = suggest(present, goal.clone());
    assert!(suggestion.ok, "{goal}: {:#?}", suggestion.diagnostics);
    let options = serde_json::from_value(json!({"release": goal["release"]})).unwrap();
    let report = podplan::plan(&Input::from_text(format!("{present}---\n{}", suggestion.text)), &options);
    assert!(report.ok, "{goal}: {report:#?}");
    let effect = |plan: &Plan| (plan.components.clone(), warnings(plan));
    let promised: Vec<_> = suggestion.steps.iter().map(|step| effect(&step.plan)).collect();
    assert_eq!(report.plans.iter().map(effect).collect::<Vec<_>>(), promised, "{goal}");
    report.plans
}

/// Each step, such as `+3, to 0, -2`.
fn steps(present: &str, goal: Value) -> String {
    let describe = |plan: &Plan| match plan.components.first().and_then(|plan| plan.switchover.as_ref()) {
        Some(switchover) => {
            format!("to {}", switchover.to.as_deref().unwrap_or("any").replace("demo-db-", ""))
        }
        None if pods(plan).is_empty() => plan.request_type.clone().unwrap_or("edit".into()),
        None => pods(plan),
    };
    chain(present, &goal).iter().map(describe).collect::<Vec<_>>().join(", ")
}

fn entry(present: &str, goal: Value, list: &str) -> Value {
    chain(present, &goal);
    Input::from_text(suggest(present, goal).text).documents()[0].value["spec"][list][0].clone()
}

fn refusal(present: &str, goal: Value) -> Code {
    let suggestion = suggest(present, goal);
    assert!(!suggestion.ok && suggestion.text.is_empty() && suggestion.steps.is_empty(), "{suggestion:#?}");
    suggestion.diagnostics[0].code
}

#[test]
fn a_switchover_is_spelt_as_the_release_reads_it() {
    let present = replicated("", &["primary", "secondary", "secondary"]);
    for (release, to, mut expected) in [
        ("1.0", json!("demo-db-2"), json!({"instanceName": "demo-db-0", "candidateName": "demo-db-2"})),
        ("main", json!(true), json!({"instanceName": "demo-db-0"})),
        ("0.9", json!("demo-db-2"), json!({"instanceName": "demo-db-2"})),
        ("0.9", json!(true), json!({"instanceName": "*"})),
    ] {
        let present = if release == "0.9" { legacy(&present) } else { present.clone() };
        expected["componentName"] = "db".into();
        assert_eq!(entry(&present, json!({"switchover": to, "release": release}), "switchover"), expected);
    }
    assert!(suggest(&present, json!({"switchover": true})).request.unwrap().contains("Switchover"));
}

#[test]
fn a_switchover_that_cannot_work_is_not_offered() {
    let present = replicated("", &["primary", "secondary", ""]);
    for (goal, code) in [
        (json!({"switchover": "demo-db-0"}), Code::INVALID_GOAL),
        (json!({"switchover": "demo-db-2"}), Code::GOAL_UNREACHABLE),
        (json!({"switchover": "demo-db-7"}), Code::INSTANCE_NOT_ONLINE),
        (json!({"switchover": true, "as": "patch"}), Code::GOAL_UNREACHABLE),
        (json!({"switchover": true, "cpu": 1}), Code::INVALID_GOAL),
        (json!({"switchover": "demo-db-1", "remove": ["demo-db-1"]}), Code::INVALID_GOAL),
        (json!({"switchover": false}), Code::INVALID_OPTION),
    ] {
        assert_eq!(refusal(&present, goal.clone()), code, "{goal}");
    }
    let any = json!({"switchover": true});
    assert_eq!(refusal(&present.replace("switchover", "memberJoin"), any.clone()), Code::SWITCHOVER_REFUSED);
    assert_eq!(refusal(&cluster("replicas: 3"), any), Code::GOAL_UNREACHABLE);
}

#[test]
fn cpu_and_memory_carry_over_what_the_goal_does_not_mention() {
    for (had, goal, mut expected) in [
        (
            "{requests: {cpu: 1, memory: 1Gi}, limits: {cpu: 1, memory: 2Gi}}",
            json!({"cpu": 0.5}),
            json!({"requests": {"cpu": "500m", "memory": "1Gi"}, "limits": {"cpu": "500m", "memory": "2Gi"}}),
        ),
        (
            "{requests: {cpu: 1, memory: 1Gi}, limits: {cpu: 4, memory: 2Gi}}",
            json!({"cpu": "2", "memory": "3Gi"}),
            json!({"requests": {"cpu": "2", "memory": "3Gi"}, "limits": {"cpu": "4", "memory": "3Gi"}}),
        ),
        ("{}", json!({"memory": "1.5Gi"}), json!({"requests": {"memory": "1536Mi"}})),
    ] {
        expected["componentName"] = "db".into();
        assert_eq!(
            entry(&cluster(&format!("replicas: 2, resources: {had}")), goal, "verticalScaling"),
            expected
        );
    }
    let with_gpu =
        suggest(&cluster("replicas: 2, resources: {limits: {example.com/gpu: 1}}"), json!({"cpu": 2}));
    assert_eq!((with_gpu.form, codes(&with_gpu)), (Form::Patch, vec!["needs-cluster-edit"]));
    assert!(with_gpu.text.contains("example.com/gpu") && with_gpu.text.contains("restarts 2 pods"));
    let capped = cluster("replicas: 2, instances: [{name: a, resources: {limits: {cpu: 1}}}]");
    assert_eq!(refusal(&capped, json!({"cpu": 2})), Code::GOAL_UNREACHABLE);
    for amount in ["lots", "0", "-1Gi", "512m"] {
        assert_eq!(refusal(&capped, json!({"memory": amount})), Code::INVALID_GOAL);
    }
}

#[test]
fn storage_grows_the_claim_template_that_is_meant() {
    let one = cluster(&format!("replicas: 2, {DISK}"));
    let two = one.replace("}}}}]", "}}}}, {name: log, spec: {resources: {requests: {storage: 1Gi}}}}]");
    for (present, storage, name) in [(&one, json!("20Gi"), "data"), (&two, json!({"log": "20Gi"}), "log")] {
        let written = entry(present, json!({"storage": storage}), "volumeExpansion");
        assert_eq!(written["volumeClaimTemplates"], json!([{"name": name, "storage": "20Gi"}]));
        assert_eq!(chain(present, &json!({"storage": storage, "as": "patch"}))[0].totals.volumes_resized, 2);
    }
    assert_eq!(refusal(&two, json!({"storage": "20Gi"})), Code::INVALID_GOAL);
    assert_eq!(refusal(&two, json!({"storage": {"wal": "20Gi"}})), Code::UNKNOWN_VOLUME);
    assert_eq!(refusal(&one, json!({"storage": "5Gi"})), Code::VOLUME_SHRINKS);
}

#[test]
fn an_unsafe_change_becomes_steps() {
    let present = replicated(DISK, &["secondary", "secondary", "primary"]);
    for (goal, expected) in [
        (json!({"remove": ["demo-db-1"]}), "-1"),
        (json!({"replicas": 2}), "to 0, -2"),
        (json!({"remove": ["demo-db-0", "demo-db-2"]}), "to 1, -0 -2"),
        (json!({"replicas": 2, "switchover": "demo-db-1"}), "to 1, -2"),
        (json!({"replace": ["demo-db-1"]}), "+3, -1"),
        (json!({"node": "n2"}), "+3, to 0, -2"),
        (json!({"node": "n1", "as": "patch"}), "+3, -1"),
        (json!({"node": "n2", "keepDisks": true, "name": "move"}), "edit, +3, to 0, -2"),
        (json!({"replicas": 4, "keepDisks": true}), "+3"),
        (json!({"replicas": 4, "cpu": 2, "storage": "20Gi"}), "+3, VerticalScaling, VolumeExpansion"),
        (json!({"replicas": 3, "storage": "20Gi"}), "VolumeExpansion"),
        (json!({"replace": ["demo-db-2"], "oneStep": true}), "+3 -2"),
        (json!({"replace": ["demo-db-2"], "as": "patch"}), "+3 -2"),
    ] {
        assert_eq!(steps(&present, goal.clone()), expected, "{goal}");
    }
    let at_limit = present
        .replace("lifecycleActions", "replicasLimit: {minReplicas: 1, maxReplicas: 3}, lifecycleActions");
    assert_eq!(steps(&at_limit, json!({"replace": ["demo-db-2"]})), "to 0, +3 -2");
    let replace = json!({"replace": ["demo-db-0"]});
    assert_eq!(steps(&present.replace("switchover", "memberJoin"), json!({"replicas": 2})), "-2");
    assert_eq!(steps(&replicated(DISK, &["primary"]), replace.clone()), "+1, to 1, -0");
    assert_eq!(steps(&replicated(DISK, &["", "primary", "secondary"]), replace), "+3 -0");
}

#[test]
fn voters_are_replaced_one_at_a_time_where_the_quorum_needs_it() {
    let present = replicated("", &["secondary", "secondary", "primary"])
        .replace("updatePriority", "participatesInQuorum: true, updatePriority");
    assert_eq!(steps(&present, json!({"replace": ["demo-db-0", "demo-db-1"]})), "+3 +4, -0, -1");
}

#[test]
fn the_forms_of_one_change_stay_beside_the_steps() {
    let present = replicated(DISK, &["secondary", "secondary", "primary"]);
    let [stepped, single] = [false, true]
        .map(|one_step| suggest(&present, json!({"replace": ["demo-db-2"], "oneStep": one_step})));
    assert_eq!((stepped.steps.len(), single.steps.len()), (3, 1));
    assert_eq!(
        (&stepped.request, &stepped.patch, &stepped.plan),
        (&Some(single.text), &single.patch, &single.plan)
    );
    let kept = suggest(&present, json!({"remove": ["demo-db-1"], "keepDisks": true}));
    assert_eq!((kept.request, kept.patch, kept.edited_cluster), (None, None, None));
}

#[test]
fn disks_are_kept_by_the_policy_that_governs_them() {
    let sharded =
        running(&format!("shardings: [{{name: db, shards: 2, template: {{replicas: 2, {DISK}}}}}]"))
            + &shards(&["aaa", "zzz"]);
    for (mut goal, key) in [(json!({"shards": 1}), "whenDeleted"), (json!({"replicas": 1}), "whenScaled")] {
        goal["keepDisks"] = true.into();
        assert!(suggest(&sharded, goal.clone()).steps[0].text.contains(&format!("{key}: Retain")));
        let totals = &chain(&sharded, &goal)[1].totals;
        assert_eq!((totals.volumes_deleted, totals.volumes_kept), (0, 2));
        goal["oneStep"] = true.into();
        assert_eq!(refusal(&sharded, goal), Code::INVALID_GOAL);
    }
    let old = legacy(&cluster(&format!("replicas: 2, {DISK}")));
    assert_eq!(refusal(&old, json!({"replicas": 1, "keepDisks": true})), Code::GOAL_UNREACHABLE);
}

#[test]
fn a_node_is_cleared_of_every_component_and_has_to_be_cordoned() {
    let present =
        replicated("", &["primary", "secondary"]).replacen("}]}", "}, {name: proxy, replicas: 1}]}", 1);
    let goal = json!({"node": "n1"});
    assert_eq!(refusal(&present, goal.clone()), Code::GOAL_UNREACHABLE);
    let present = present + &object("v1", "Pod", "name: demo-proxy-0", "spec: {nodeName: n1}");
    assert_eq!(steps(&present, goal.clone()), "+2, +demo-proxy-1, -1, -demo-proxy-0");
    assert_eq!(steps(&present, json!({"node": "n1", "component": "db"})), "+2, -1");
    let shared = suggest(&podplan::redact(&Input::from_text(&present)).text, goal.clone());
    assert!(
        codes(&shared).contains(&"needs-cordon") && shared.text.starts_with("# First: kubectl cordon n1\n")
    );
    assert_eq!(refusal(&present, json!({"node": "n9"})), Code::INVALID_GOAL);
    let pinned = replicated("schedulingPolicy: {nodeName: n1}", &["primary", "secondary"]);
    assert_eq!(refusal(&pinned, goal), Code::GOAL_UNREACHABLE);
}

#[test]
fn each_shard_that_would_lose_its_leader_switches_over() {
    let pods = [("aaa-0", "secondary"), ("aaa-1", "primary"), ("zzz-0", "primary"), ("zzz-1", "secondary")];
    let present = running("shardings: [{name: db, shards: 2, template: {componentDef: db, replicas: 2}}]")
        + &shards(&["aaa", "zzz"])
        + &definition("db", &format!("{ROLES}, lifecycleActions: {{switchover: {{exec: {{}}}}}}"))
        + &pods.map(|(name, role)| pod(&format!("demo-db-{name}"), role, true)).concat();
    for release in ["1.0", "main"] {
        assert_eq!(steps(&present, json!({"replicas": 1, "release": release})), "to aaa-0, -aaa-1 -zzz-1");
        assert_eq!(steps(&present, json!({"switchover": "demo-db-zzz-1", "release": release})), "to zzz-1");
    }
    assert_eq!(steps(&present, json!({"shards": 1})), "-zzz-0 -zzz-1");
    assert_eq!(refusal(&present, json!({"switchover": true})), Code::INVALID_GOAL);
}

#[test]
fn a_resize_that_would_hang_as_a_request_is_an_edit() {
    let flat = cluster("replicas: 2, flatInstanceOrdinal: true, instances: [{name: big}]");
    assert_eq!(steps(&flat, json!({"cpu": "2", "release": "main"})), "edit");
    assert_eq!(steps(&cluster("replicas: 2"), json!({"cpu": "2", "release": "main"})), "VerticalScaling");
}
