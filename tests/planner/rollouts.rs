//! Which pods an edit restarts, how, in what order, and what serves meanwhile.

use podplan::plan::{FieldEffect, How, Plan, has_stated_effect};
use podplan::{Code, Input};
use serde_json::{Value, json};

use crate::fixtures::*;
use crate::support::shared;

const CPU: &str = "resources: {requests: {cpu: '1'}, limits: {cpu: '1'}}";
const ENV: &str = "env: [{name: TZ, value: UTC}]";

/// Such as `2 1 | 0`, with a bar between waves and a `*` on a restart in place.
fn rollout(plan: &Plan) -> String {
    let pods: Vec<_> = plan.components.iter().flat_map(|plan| &plan.restart).collect();
    let name = |pod: &&podplan::plan::PodRestart| {
        pod.name.replace("demo-db-", "") + if pod.how == How::InPlace { "*" } else { "" }
    };
    let waves = pods
        .chunk_by(|a, b| a.wave == b.wave)
        .map(|wave| wave.iter().map(name).collect::<Vec<_>>().join(" "));
    waves.collect::<Vec<_>>().join(" | ")
}

fn edited(options: Value, had: &str, has: &str, more: &str) -> Plan {
    last_with(
        options,
        &[&cluster(&format!("replicas: 2, {had}")), more, &edit(&db(&format!("replicas: 2, {has}")))],
    )
}

#[test]
fn each_field_has_its_effect() {
    use FieldEffect::{InPlace, None, Recreate, Restart, Unjudged};
    for (had, has, effect, restarts) in [
        ("", ENV, Recreate, "1 | 0"),
        (CPU, &CPU.replace('1', "2"), Recreate, "1 | 0"),
        ("serviceVersion: 1.0.0", "serviceVersion: 1.1.0", Restart, "1* | 0*"),
        ("componentDef: pg-14", "componentDef: pg-16", Recreate, "1 | 0"),
        ("", "labels: {team: a}", InPlace, ""),
        ("labels: {team: a}", "", None, ""),
        ("", "annotations: {kubeblocks.io/restart: now}", Recreate, "1 | 0"),
        ("", "schedulingPolicy: {tolerations: [{operator: Exists}]}", None, ""),
        ("", "schedulingPolicy: {nodeSelector: {disk: ssd}}", Recreate, "1 | 0"),
        ("", "serviceAccountName: other", Recreate, "1 | 0"),
        ("", "services: [{name: main}]", None, ""),
        ("", "serviceRefs: [{name: zk}]", Unjudged, ""),
        ("", "quantumMode: true", Unjudged, ""),
    ] {
        let plan = edited(json!({}), had, has, "");
        let effects: Vec<_> = plan.changed.iter().map(|field| field.effect).collect();
        assert_eq!(
            (effects, rollout(&plan).as_str()),
            (vec![effect], restarts),
            "{has}: {:#?}",
            plan.diagnostics
        );
        let expected = if effect == Unjudged {
            Some("unjudged-change")
        } else {
            (!restarts.is_empty()).then_some("restarts-pods")
        };
        assert_eq!(warnings(&plan), Vec::from_iter(expected), "{has}");
    }
}

#[test]
fn another_spelling_of_the_same_spec_is_no_change() {
    for (had, has) in [
        (CPU, &*CPU.replace("'1'", "1000m")),
        ("", "env: [], labels: {}, stop: false"),
        (DISK, &DISK.replace("10Gi", "10240Mi")),
    ] {
        let plan = edited(json!({}), had, has, "");
        assert_eq!((plan.changed.len(), warnings(&plan)), (0, vec!["no-change"]), "{has}");
    }
}

#[test]
fn a_template_that_overrides_the_field_spares_its_pods() {
    let spec = |cpu: &str| {
        format!("instances: [{{name: big, {}}}], {}", CPU.replace('1', "4"), CPU.replace('1', cpu))
    };
    assert_eq!(rollout(&edited(json!({}), &spec("1"), &spec("2"), "")), "0");
    assert_eq!(rollout(&edited(json!({}), &spec("1"), &format!("{}, {ENV}", spec("1")), "")), "big-0 | 0");
    let spec = |policy: &str| {
        format!(
            "{policy} componentSpecs: [{{name: db, replicas: 1}}, {{name: own, schedulingPolicy: {{nodeName: n}}}}]"
        )
    };
    assert_eq!(rollout(&last(&[&running(&spec("")), &edit(&spec("schedulingPolicy: {nodeName: m},"))])), "0");
}

#[test]
fn policies_and_settings_decide_how() {
    let more_cpu = CPU.replace('1', "2");
    let in_place = edited(json!({"features": ["in-place-resize"]}), CPU, &more_cpu, "");
    assert_eq!(
        (in_place.changed[0].effect, warnings(&in_place), in_place.totals.capacity.cpu.to_string()),
        (FieldEffect::InPlace, vec![], "2".into())
    );
    let recreating = definition("db", "podUpdatePolicy: ReCreate");
    assert_eq!(
        rollout(&edited(json!({}), "componentDef: db", "componentDef: db, labels: {a: b}", &recreating)),
        "1 | 0"
    );
    for (fields, cause) in [
        ("podUpdatePolicy: StrictInPlace", "StrictInPlace"),
        ("instanceUpdateStrategy: {type: OnDelete}", "someone deletes it"),
        ("instanceUpdateStrategy: {rollingUpdate: {replicas: 1}}", "only its first 1"),
    ] {
        let plan = edited(json!({"release": "main"}), fields, &format!("{fields}, {ENV}"), "");
        assert!(said(&plan, Code::MAY_NEVER_FINISH).contains(cause), "{fields}");
    }
    let unready = members(&[""]) + &pod("demo-db-1", "", false);
    assert!(
        said(&edited(json!({}), "", ENV, &unready), Code::MAY_NEVER_FINISH).contains("holds its rollout")
    );
}

#[test]
fn waves_follow_the_roles_and_the_strategy_and_decide_what_serves() {
    let roles = members(&["follower", "leader", "follower", "follower", "follower"]);
    for (strategy, most, waves, serving, holds) in [
        ("Parallel", "1", "4 | 3 | 2 | 0 | 1", 4, true),
        ("Serial", "5", "4 | 3 | 2 | 0 | 1", 4, true),
        ("BestEffortParallel", "100%", "4 3 | 2 0 | 1", 3, true),
        ("Parallel", "3", "4 3 2 | 0 1", 2, false),
        ("Parallel", "100%", "4 3 2 0 1", 0, false),
    ] {
        let spec = format!(
            "replicas: 5, componentDef: db, instanceUpdateStrategy: {{rollingUpdate: {{maxUnavailable: {most}}}}}"
        );
        let declared = definition(
            "db",
            &format!("{VOTING}, updateStrategy: {strategy}, lifecycleActions: {{switchover: {{}}}}"),
        );
        let plan = last(&[&cluster(&spec), &declared, &roles, &edit(&db(&format!("{spec}, {ENV}")))]);
        let expected = json!({"fewestServing": serving, "leaderInterrupted": true, "switchoverDefined": true, "quorumHolds": holds});
        assert_eq!((rollout(&plan).as_str(), json!(plan.components[0].availability)), (waves, expected));
        assert_eq!(warnings(&plan).contains(&"causes-downtime"), !holds, "{waves}");
        assert!(
            said(&plan, Code::RESTARTS_PODS)
                .ends_with("for `env`, its `leader` `demo-db-1` among them, after a switchover")
        );
    }
}

#[test]
fn a_lone_replica_and_a_downgrade_and_a_weaker_policy_are_warnings() {
    let spec = |policy: &str, version: &str| {
        format!("terminationPolicy: {policy}, {}", db(&format!("replicas: 1, serviceVersion: {version}")))
    };
    let plan = last(&[&running(&spec("Delete", "16.4.0")), &edit(&spec("WipeOut", "14.8.0"))]);
    assert_eq!(
        warnings(&plan),
        ["causes-downtime", "downgrades-version", "restarts-pods", "weakens-protection"]
    );
}

#[test]
fn a_link_shows_that_a_hidden_field_changed_and_a_snapshot_invents_no_restart() {
    let with = |value: &str| format!("replicas: 2, env: [{{name: PASSWORD, value: {value}}}]");
    let redact = |text: String| podplan::redact(&Input::from_text(text)).text;
    let link = |had, has| redact(cluster(&with(had)) + &edit(&db(&with(has))));
    assert_eq!(link("one", "two"), link("three", "four"));
    assert!(!link("one", "two").contains("PASSWORD"));
    assert_eq!(rollout(&last(&[&link("one", "two")])), "1 | 0");
    assert_eq!(warnings(&last(&[&link("one", "one")])), ["no-change"]);

    let plan = last(&[&redact(cluster(&with("one"))), &edit(&db(&with("one")))]);
    assert_eq!((rollout(&plan).as_str(), warnings(&plan)), ("", vec![]));
    assert!(said(&plan, Code::UNCHECKED).contains("that the snapshot hides"));
}

#[test]
fn every_field_of_every_release_has_a_stated_effect() {
    fn walk(parent: &str, schema: &Value, seen: &mut usize) {
        let schema = if schema["items"].is_object() { &schema["items"] } else { schema };
        for (field, inner) in schema["properties"].as_object().into_iter().flatten() {
            if let Some(is_stated) = has_stated_effect(parent, field) {
                assert!(is_stated, "{parent}.{field}");
                *seen += 1;
                walk(field, inner, seen);
            }
        }
    }
    for folder in ["crds", "crds-1.0", "crds-0.9", "crds-0.7"] {
        let Some(path) = shared(&format!("kubeblocks/{folder}/apps.kubeblocks.io_clusters.yaml")) else {
            return;
        };
        let input = Input::from_text(std::fs::read_to_string(path).unwrap());
        for version in input.documents()[0].value["spec"]["versions"].as_array().unwrap() {
            let mut seen = 0;
            walk("spec", &version["schema"]["openAPIV3Schema"]["properties"]["spec"], &mut seen);
            assert!(seen > 30, "{folder}");
        }
    }
}

#[test]
fn on_delete_restarts_nothing_and_names_the_pods_that_wait() {
    let strategy = "instanceUpdateStrategy: {type: OnDelete}";
    let plan = edited(json!({}), strategy, &format!("{strategy}, {ENV}"), "");
    assert_eq!((rollout(&plan).as_str(), warnings(&plan)), ("", vec!["may-never-finish"]));
    assert_eq!(plan.diagnostics[0].pods.len(), 2);
}

#[test]
fn an_object_that_new_pods_need_is_named_as_unchecked() {
    let from = |source: &str| format!("env: [{{name: A, valueFrom: {{{source}}}}}]");
    for (has, wanted) in [
        ("serviceAccountName: other".to_owned(), Some("ServiceAccount `other`")),
        (from("secretKeyRef: {name: keys, key: a}"), Some("Secret `keys`")),
        (from("configMapKeyRef: {name: tuning, key: a, optional: true}"), None),
        ("volumes: [{name: v, configMap: {name: tuning}}]".to_owned(), Some("ConfigMap `tuning`")),
    ] {
        let new = said(&edited(json!({}), "", &has, ""), Code::UNCHECKED);
        assert!(wanted.map_or(!new.contains(" exists"), |object| new.contains(object)), "{has}: {new}");
        let known = edited(json!({}), &has, &format!("{has}, {CPU}"), "");
        assert!(!said(&known, Code::UNCHECKED).contains(" exists"), "{has}");
    }
}

#[test]
fn a_version_that_moves_to_another_definition_is_the_stated_cause() {
    let engine = |major: u8| {
        let runtime =
            format!("runtime: {{containers: [{{name: db, image: 'db:{major}', args: [v{major}]}}]}}");
        definition(&format!("db-{major}"), &format!("serviceVersion: {major}.0.0, {runtime}"))
    };
    let spec = |major: u8| db(&format!("replicas: 2, componentDef: db, serviceVersion: {major}.0.0"));
    let plan = last(&[&engine(8), &engine(9), &running(&spec(8)), &edit(&spec(9))]);
    assert_eq!(&*plan.components[0].restart[0].reason, "serviceVersion");
    assert_eq!(plan.changed[0].effect, podplan::plan::FieldEffect::Recreate);
}

#[test]
fn while_kubeblocks_is_behind_each_pod_is_judged_by_what_it_runs() {
    let spec = |mode: &str| db(&format!("replicas: 2, env: [{{name: MODE, value: {mode}}}]"));
    let stalled = edit(&spec("b")).replace("name: demo", "name: demo, generation: 2")
        + "status: {observedGeneration: 1}\n";
    let pod = |ordinal: u8, mode: &str| {
        let env = format!("[{{name: INJECTED, value: x}}, {{name: MODE, value: {mode}}}]");
        let spec = format!("spec: {{containers: [{{name: db, image: db, env: {env}}}]}}");
        object("v1", "Pod", &format!("name: demo-db-{ordinal}"), &spec)
    };
    for (wanted, restarted) in
        [("a", vec!["demo-db-1"]), ("b", vec![]), ("c", vec!["demo-db-1", "demo-db-0"])]
    {
        let plan = last(&[&stalled, &pod(0, "a"), &pod(1, "b"), &edit(&spec(wanted))]);
        let pods: Vec<_> =
            plan.components.iter().flat_map(|part| &part.restart).map(|pod| &pod.name).collect();
        assert_eq!(pods, restarted, "{wanted}");
    }
    let unrelated = last(&[
        &stalled,
        &pod(0, "a"),
        &pod(1, "b"),
        &edit(&spec("b").replace("replicas: 2", "replicas: 3")),
    ]);
    assert_eq!(unrelated.components[0].restart[0].name, "demo-db-0");
    assert!(warnings(&unrelated).contains(&"change-in-progress"));
}

#[test]
fn no_shards_at_all_crash_the_old_operator() {
    let spec = |shards: u8| {
        format!("shardingSpecs: [{{name: db, shards: {shards}, template: {{name: db, componentDef: db}}}}]")
    };
    let plan = last_on("0.9", &[&legacy(&running(&spec(2))), &legacy(&edit(&spec(0)))]);
    assert!(said(&plan, Code::MAY_NEVER_FINISH).contains("KubeBlocks 0.9.5 crashes"), "{plan:#?}");
}
