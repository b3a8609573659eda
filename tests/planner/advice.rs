//! What a help line recommends can be done, and passes `--deny warnings`.

use podplan::plan::Plan;
use podplan::{Code, Input, Options};
use serde_json::json;

use crate::fixtures::*;
use crate::suggested_steps::{chain, replicated};

const NONE: [&str; 0] = [];

/// Checks that the change gets this hazard, with these words in its help.
fn advises(present: &str, change: &str, code: Code, words: &str) {
    let plan = last(&[present, change]);
    let is_advice = |found: &podplan::Diagnostic| found.code == code && found.help.contains(words);
    assert!(plan.diagnostics.iter().any(is_advice), "{words}: {:#?}", plan.diagnostics);
}

fn all_warnings(plans: &[Plan]) -> Vec<&'static str> {
    assert!(!plans.is_empty() && plans.iter().all(|plan| plan.ok), "{plans:#?}");
    plans.iter().flat_map(warnings).collect()
}

#[test]
fn each_suggest_command_in_a_help_line_gives_a_plan_without_warnings() {
    let shrink = request("scaleIn: {replicaChanges: 1}");
    let led_by_last = replicated("", &["secondary", "secondary", "primary"]);
    let one_down = replicated("", &["primary", "", "secondary"]);
    let voters = one_down.replace("updatePriority", "participatesInQuorum: true, updatePriority");
    let in_git = "{name: demo, annotations: {argocd.argoproj.io/tracking-id: 'demo:apps.kubeblocks.io/Cluster:default/demo'}}";
    let own_ordinals = cluster("replicas: 3, ordinals: {discrete: [0, 5, 6, 7]}");
    let grow = request("scaleOut: {replicaChanges: 1}");
    for (present, change, code, words, goal) in [
        (
            &led_by_last,
            &shrink,
            Code::DELETES_LEADER,
            "--replicas N --keep-leader",
            json!({"replicas": 2, "keepLeader": true}),
        ),
        (&led_by_last, &shrink, Code::DELETES_LEADER, "Switch over first", json!({"replicas": 2})),
        (&one_down, &shrink, Code::KEEPS_UNREADY_INSTANCE, "--remove POD", json!({"remove": ["demo-db-1"]})),
        (
            &replicated("", &["primary", "secondary", ""]),
            &grow,
            Code::MAY_NEVER_FINISH,
            "--remove POD",
            json!({"remove": ["demo-db-2"]}),
        ),
        (
            &cluster("replicas: 3, offlineInstances: [demo-db-5]"),
            &request("scaleOut: {replicaChanges: 1, offlineInstancesToOnline: [demo-db-5]}"),
            Code::INSTANCE_STAYS_OFFLINE,
            "--restore POD",
            json!({"restore": ["demo-db-5"]}),
        ),
        (
            &own_ordinals,
            &request("scaleIn: {onlineInstancesToOffline: [demo-db-1]}"),
            Code::PHANTOM_INSTANCE,
            "--remove POD",
            json!({"remove": ["demo-db-5"]}),
        ),
        (&own_ordinals, &grow, Code::MAY_NEVER_FINISH, "--as patch", json!({"replicas": 4, "as": "patch"})),
        (
            &cluster("replicas: 3").replace("{name: demo}", in_git),
            &grow,
            Code::GITOPS_MANAGED,
            "--as patch",
            json!({"replicas": 4, "as": "patch"}),
        ),
        (
            &cluster(&format!("replicas: 3, {DISK}")),
            &shrink,
            Code::DELETES_VOLUMES,
            "whenScaled: Retain",
            json!({"replicas": 2, "keepDisks": true}),
        ),
        (
            &replicated(
                &format!("persistentVolumeClaimRetentionPolicy: {{whenScaled: Retain}}, {DISK}"),
                &["primary", "secondary"],
            ),
            &request("scaleIn: {onlineInstancesToOffline: [demo-db-1]}, scaleOut: {replicaChanges: 1}"),
            Code::REPLACES_INSTANCE,
            "add the new pod first",
            json!({"replace": ["demo-db-1"]}),
        ),
    ] {
        advises(present, change, code, words);
        assert_eq!(all_warnings(&chain(present, &goal)), NONE, "{code}: {words}");
    }
    advises(&voters, &shrink, Code::LOSES_QUORUM, "--replicas N` prefers it");
    assert!(!all_warnings(&chain(&voters, &json!({"replicas": 2}))).contains(&"loses-quorum"));
}

#[test]
fn each_edit_in_a_help_line_passes_and_removes_the_hazard() {
    let sharding = |fields: &str| {
        format!("shardings: [{{name: db, shards: 2, template: {{replicas: 1, {fields} {DISK}}}}}]")
    };
    let fewer_shards = request("shards: 1");
    let template = |replicas| {
        db(&format!("replicas: {}, instances: [{{name: big, replicas: {replicas}}}]", replicas + 1))
    };
    let dropped = edit(&db("replicas: 1"));
    for (present, change, code, words, advised) in [
        (
            running(&sharding("")) + &shards(&["aaa", "zzz"]),
            &fewer_shards,
            Code::DELETES_VOLUMES,
            "whenDeleted: Retain",
            edit(&sharding("persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain},")),
        ),
        (
            running(&template(2)),
            &dropped,
            Code::MAY_NEVER_FINISH,
            "`replicas` to 0 first",
            edit(&template(0)),
        ),
    ] {
        advises(&present, change, code, words);
        let plans = report(&[&present, &advised, change]).plans;
        assert_eq!(all_warnings(&plans[..1]), NONE, "{words}");
        assert!(!all_warnings(&plans[1..]).contains(&code.as_str()), "{words}: {plans:#?}");
    }
}

#[test]
fn the_advice_on_a_deletion_keeps_the_backups() {
    let spec = |policy: &str| format!("terminationPolicy: {policy}, {}", db("replicas: 1"));
    let labels = "name: nightly, labels: {app.kubernetes.io/instance: demo}";
    let present =
        running(&spec("WipeOut")) + &object("dataprotection.kubeblocks.io/v1alpha1", "Backup", labels, "");
    let mut options = Options::default();
    options.delete.push("demo".into());
    let plans = |text: String| podplan::plan(&Input::from_text(text), &options).plans;
    let hazard = plans(present.clone())
        .remove(0)
        .diagnostics
        .into_iter()
        .find(|found| found.code == Code::DELETES_BACKUPS);
    assert!(hazard.unwrap().help.contains("`terminationPolicy: Delete`"));
    let advised = plans(present + &edit(&spec("Delete")));
    assert_eq!(all_warnings(&advised[..1]), NONE);
    assert_eq!(advised[1].backups.keep, ["nightly"]);
}

#[test]
fn the_advice_on_a_strict_update_policy_lets_the_rollout_finish() {
    let spec = |policy: &str, mode: &str| {
        db(&format!("replicas: 3, podUpdatePolicy: {policy}, env: [{{name: MODE, value: {mode}}}]"))
    };
    let present = running(&spec("StrictInPlace", "a"));
    advises(
        &present,
        &edit(&spec("StrictInPlace", "b")),
        Code::MAY_NEVER_FINISH,
        "`podUpdatePolicy: PreferInPlace`",
    );
    assert_eq!(
        all_warnings(&report(&[&present, &edit(&spec("PreferInPlace", "b"))]).plans),
        ["restarts-pods"]
    );
}
