//! Planning a suggestion reaches its goal and touches no other pod.

use std::collections::{BTreeMap, BTreeSet};

use podplan::plan::{Fate, Form, suggest_all};
use podplan::{Code, Goal, Input, Options, Suggestion};
use serde_json::{Value, json};

use crate::fixtures::*;
use crate::support::vectors;

pub fn suggest(present: &str, goal: Value) -> Suggestion {
    podplan::suggest(&Input::from_text(present), &serde_json::from_value(goal).unwrap())
}

pub fn codes(suggestion: &Suggestion) -> Vec<&'static str> {
    suggestion.diagnostics.iter().map(|found| found.code.as_str()).collect()
}

/// The suggested entry, and what planning the suggested text does.
fn request_for(present: &str, goal: Value) -> (Value, String) {
    let suggestion = suggest(present, goal);
    assert_eq!(suggestion.form, Form::Request, "{:?}", suggestion.diagnostics);
    let mut entry =
        Input::from_text(&suggestion.text).documents()[0].value["spec"]["horizontalScaling"][0].clone();
    entry.as_object_mut().unwrap().remove("componentName");
    (entry, pods(&last(&[present, "---\n", &suggestion.text])))
}

fn edit_for(present: &str, goal: Value) -> String {
    let suggestion = suggest(present, goal);
    assert!(suggestion.ok && suggestion.request.is_none(), "{suggestion:#?}");
    assert_eq!(suggestion.diagnostics[0].code, Code::NEEDS_CLUSTER_EDIT);
    pods(&last(&[present, "---\n", &suggestion.text]))
}

#[test]
fn a_request_states_no_more_than_it_must() {
    let present =
        cluster("replicas: 4, instances: [{name: big, replicas: 2}], offlineInstances: [demo-db-1]");
    for (goal, entry, pods) in [
        (json!({"replicas": 6}), json!({"scaleOut": {"replicaChanges": 2}}), "+3 +4"),
        (
            json!({"remove": ["demo-db-big-0"]}),
            json!({"scaleIn": {"onlineInstancesToOffline": ["demo-db-big-0"]}}),
            "-big-0",
        ),
        (
            json!({"restore": ["demo-db-1"]}),
            json!({"scaleOut": {"offlineInstancesToOnline": ["demo-db-1"]}}),
            "+1",
        ),
        (
            json!({"replace": ["demo-db-0"]}),
            json!({"scaleIn": {"onlineInstancesToOffline": ["demo-db-0"]}, "scaleOut": {"replicaChanges": 1}}),
            "+3 -0",
        ),
        (
            json!({"templates": {"big": 1}}),
            json!({"scaleIn": {"instances": [{"name": "big", "replicaChanges": 1}]}}),
            "-big-1",
        ),
        (
            json!({"templates": {"ssd": 1}}),
            json!({"scaleOut": {"newInstances": [{"name": "ssd", "replicas": 1, "ordinals": {}}]}}),
            "+ssd-0",
        ),
        (
            json!({"replicas": 3, "keep": ["demo-db-2"]}),
            json!({"scaleIn": {"onlineInstancesToOffline": ["demo-db-0"]}}),
            "-0",
        ),
        (json!({"replicas": 3, "keep": ["demo-db-0"]}), json!({"scaleIn": {"replicaChanges": 1}}), "-2"),
    ] {
        assert_eq!(request_for(&present, goal.clone()), (entry, pods.to_owned()), "{goal}");
    }
}

#[test]
fn the_leader_is_kept_only_when_the_input_shows_it() {
    let goal = json!({"replicas": 2, "keepLeader": true});
    let roles = [
        pod("demo-db-0", "secondary", true),
        pod("demo-db-1", "secondary", true),
        pod("demo-db-2", "primary", true),
    ]
    .concat();
    assert_eq!(request_for(&(cluster("replicas: 3") + &roles), goal.clone()).1, "-1");
    assert_eq!(suggest(&cluster("replicas: 3"), goal).diagnostics[0].code, Code::GOAL_UNREACHABLE);
    let both =
        suggest(&(cluster("replicas: 3") + &roles), json!({"remove": ["demo-db-2"], "keepLeader": true}));
    assert_eq!(both.diagnostics[0].code, Code::INVALID_GOAL);
}

#[test]
fn what_no_request_can_do_becomes_an_edit() {
    assert_eq!(
        edit_for(&cluster("replicas: 2, offlineInstances: [demo-db-5]"), json!({"restore": ["demo-db-5"]})),
        "+5"
    );
    let far = "demo-db-2000000000";
    assert_eq!(
        edit_for(&cluster(&format!("replicas: 2, offlineInstances: [{far}]")), json!({"restore": [far]})),
        "+2000000000"
    );
    let flat = cluster("replicas: 3, flatInstanceOrdinal: true, instances: [{name: big}]");
    assert_eq!(edit_for(&flat, json!({"templates": {"big": 2}})), "+3");
    assert_eq!(edit_for(&flat, json!({"remove": ["demo-db-2"]})), "-2");
    assert_eq!(
        edit_for(&cluster("replicas: 1"), json!({"replace": ["demo-db-0"], "oneStep": true})),
        "+1 -0"
    );
}

#[test]
fn a_chosen_shard_needs_an_edit_unless_it_sorts_last() {
    let present = running("shardings: [{name: db, shards: 3, template: {replicas: 1}}]")
        + &shards(&["aaa", "mmm", "zzz"]);
    assert_eq!(request_for(&present, json!({"shards": 2})), (json!({"shards": 2}), "-zzz-0".into()));
    assert_eq!(request_for(&present, json!({"remove": ["demo-db-zzz"]})).0, json!({"shards": 2}));
    assert_eq!(edit_for(&present, json!({"remove": ["demo-db-aaa"]})), "-aaa-0");
    assert_eq!(edit_for(&present, json!({"shards": 2, "keep": ["demo-db-zzz"]})), "-mmm-0");
    assert_eq!(edit_for(&present, json!({"replace": ["demo-db-mmm-0"]})), "+mmm-1 -mmm-0");
    assert_eq!(edit_for(&present, json!({"replace": ["demo-db-zzz"]})), "-zzz-0");
    assert_eq!(
        suggest(&present, json!({"remove": ["demo-db-mmm-0"]})).diagnostics[0].code,
        Code::GOAL_UNREACHABLE
    );
}

#[test]
fn a_goal_that_cannot_be_met_says_why() {
    let present = cluster("replicas: 3");
    for (goal, code) in [
        (json!({}), Code::INVALID_OPTION),
        (json!({"replicas": -1}), Code::INVALID_GOAL),
        (json!({"replicas": 0}), Code::BELOW_MIN_REPLICAS),
        (json!({"replicas": 2147483647}), Code::ABOVE_MAX_REPLICAS),
        (json!({"replicas": 1, "keep": ["demo-db-0", "demo-db-1"]}), Code::INVALID_GOAL),
        (json!({"remove": ["demo-db-7"]}), Code::INSTANCE_NOT_ONLINE),
        (json!({"restore": ["demo-db-7"]}), Code::INSTANCE_NOT_OFFLINE),
        (json!({"shards": 2}), Code::SHARDS_ON_COMPONENT),
        (json!({"component": "dv", "replicas": 2}), Code::UNKNOWN_COMPONENT),
        (json!({"templates": {"x: y": 1}}), Code::INVALID_GOAL),
        (json!({"replicas": 2, "name": "a\nb"}), Code::INVALID_GOAL),
    ] {
        let suggestion = suggest(&present, goal.clone());
        assert_eq!(
            (suggestion.ok, suggestion.diagnostics[0].code, suggestion.text.as_str()),
            (false, code, ""),
            "{goal}"
        );
    }
}

#[test]
fn several_goals_make_one_request_in_the_clusters_own_dialect() {
    let present = legacy(&running("componentSpecs: [{name: db, replicas: 3}, {name: proxy, replicas: 1}]"));
    let goals: Vec<Goal> =
        serde_json::from_value(json!([{"remove": ["demo-db-0"]}, {"component": "proxy", "replicas": 2}]))
            .unwrap();
    let text = suggest_all(&Input::from_text(&present), &goals).text;
    assert!(text.starts_with("apiVersion: apps.kubeblocks.io/v1alpha1"), "{text}");
    assert_eq!(pods(&last(&[&present, "---\n", &text])), "-0 +demo-proxy-1");
}

#[test]
fn a_patch_keeps_the_fields_that_podplan_does_not_model() {
    let suggestion = suggest(
        &cluster("replicas: 3, env: [{name: MODE, value: 'no'}]"),
        json!({"replicas": 2, "as": "patch"}),
    );
    let patch = Input::from_text(&suggestion.text).documents()[0].value.clone();
    assert_eq!(
        patch["spec"]["componentSpecs"],
        json!([{"name": "db", "replicas": 2, "env": [{"name": "MODE", "value": "no"}]}])
    );
}

/// Each pod of the first component with its template, and the names that are offline.
fn survey(input: &Input) -> Option<(String, BTreeMap<String, String>, Vec<String>)> {
    let mut options = Options::default();
    options.pod_map = true;
    let component = podplan::plan(input, &options).present?.pop()?.components.into_iter().next()?;
    let (mut pods, mut offline) = (BTreeMap::new(), Vec::new());
    for group in &component
        .workloads
        .first()
        .filter(|_| component.counts.shards.is_none() && component.counts.replicas < 100)?
        .groups
    {
        for run in &group.runs {
            for name in (run.first..=run.last).map(|ordinal| format!("{}{ordinal}", group.prefix)) {
                if run.fate == Fate::Kept {
                    pods.insert(name, group.template.to_string());
                } else if component.counts.offline_instances.iter().any(|other| **other == name) {
                    offline.push(name);
                }
            }
        }
    }
    Some((component.name, pods, offline))
}

#[test]
#[cfg_attr(debug_assertions, ignore = "slow unless optimised")]
fn planning_any_suggestion_reaches_its_goal_and_touches_no_other_pod() {
    let mut random = fastrand::Rng::with_seed(7);
    let (mut requests, mut edits, mut chains, mut not_found) = (0, 0, 0, Vec::new());
    for case in vectors("plan")
        .iter()
        .filter(|case| !["forced", "cluster-phase", "boundary"].contains(&case["family"].as_str().unwrap()))
    {
        let present: Vec<Value> = case["objects"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|object| object["kind"] != "OpsRequest")
            .cloned()
            .collect();
        let input = Input::from_values(present.clone());
        let Some((component, before, mut offline)) = survey(&input) else { continue };
        for _ in 0..2 {
            let mut online: Vec<String> = before.keys().cloned().collect();
            random.shuffle(&mut online);
            random.shuffle(&mut offline);
            let mut some = |names: &mut Vec<String>| {
                names.split_off(names.len().saturating_sub([0, 0, 1, 2][random.usize(..4)]))
            };
            let mut goal = Goal::default();
            (goal.remove, goal.replace, goal.keep) =
                (some(&mut online), some(&mut online), some(&mut online));
            goal.restore = some(&mut offline.clone());
            goal.component = Some(component.clone());
            goal.replicas = (random.u8(..3) == 0).then(|| random.i32(1..before.len() as i32 + 4));
            if random.u8(..4) == 0 {
                let template =
                    random.choice(before.values().filter(|name| !name.is_empty()).collect::<Vec<_>>());
                goal.templates.insert(template.map_or("fresh", String::as_str).to_owned(), random.i32(0..4));
            }
            let suggestion = podplan::suggest(&input, &goal);
            if !suggestion.ok {
                not_found.extend(
                    (suggestion.diagnostics[0].code == Code::GOAL_UNREACHABLE)
                        .then(|| format!("{} {goal:?}", case["id"])),
                );
                continue;
            }
            chains += usize::from(suggestion.steps.len() > 1);
            *(if suggestion.request.is_some() { &mut requests } else { &mut edits }) += 1;
            let chain = Some(suggestion.text).filter(|_| suggestion.steps.len() > 1);
            for text in [&suggestion.request, &suggestion.patch, &suggestion.edited_cluster, &chain]
                .into_iter()
                .flatten()
            {
                let mut input = Input::from_values(present.clone());
                input.add_file(podplan::File::new("suggestion", text));
                check(
                    &podplan::plan(&input, &Options::default()).plans,
                    &goal,
                    &before,
                    &format!("{} {goal:?}\n{text}", case["id"]),
                );
            }
        }
    }
    assert!(
        requests > 500 && edits > 300 && chains > 50,
        "{requests} requests, {edits} edits, {chains} chains"
    );
    assert!(not_found.is_empty(), "{} goals found no change: {not_found:#?}", not_found.len());
}

fn check(plans: &[podplan::plan::Plan], goal: &Goal, before: &BTreeMap<String, String>, case: &str) {
    assert!(!plans.is_empty() && plans.iter().all(|plan| plan.ok), "{case}{plans:#?}");
    let mut after = before.clone();
    for component in plans.iter().flat_map(|plan| &plan.components) {
        component.delete.iter().for_each(|pod| assert!(after.remove(&pod.name).is_some(), "{case}"));
        after.extend(component.create.iter().map(|pod| (pod.name.clone(), pod.template.to_string())));
    }
    assert!(goal.remove.iter().chain(&goal.replace).all(|pod| !after.contains_key(pod)), "{case}");
    assert!(goal.restore.iter().chain(&goal.keep).all(|pod| after.contains_key(pod)), "{case}");
    assert!(goal.replicas.is_none_or(|replicas| after.len() == replicas as usize), "{case}");
    for template in
        before.values().chain(after.values()).chain(goal.templates.keys()).collect::<BTreeSet<_>>()
    {
        let count = |pods: &BTreeMap<String, String>, matches: &dyn Fn(&String) -> bool| {
            pods.iter().filter(|(pod, own)| *own == template && matches(pod)).count()
        };
        let lost = count(before, &|pod| {
            !after.contains_key(pod) && !goal.remove.contains(pod) && !goal.replace.contains(pod)
        });
        let gained = count(&after, &|pod| !before.contains_key(pod) && !goal.restore.contains(pod));
        assert!(lost == 0 || gained == 0, "{case}swaps pods of {template:?}");
        match goal.templates.get(template) {
            Some(size) => assert_eq!(count(&after, &|_| true), *size as usize, "{case}"),
            None if goal.replicas.is_none() => {
                assert_eq!((lost, gained), (0, count(before, &|pod| goal.replace.contains(pod))), "{case}")
            }
            None => {}
        }
    }
}

#[test]
fn a_new_template_takes_its_other_fields_from_a_request_in_the_input() {
    let text =
        cluster("replicas: 2") + &request("scaleOut: {newInstances: [{name: ro, labels: {tier: cold}}]}");
    let suggestion = suggest(&text, json!({"templates": {"ro": 2}}));
    let entry =
        Input::from_text(suggestion.text).documents()[0].value["spec"]["horizontalScaling"][0].clone();
    assert_eq!(
        entry["scaleOut"],
        json!({"newInstances": [{"name": "ro", "labels": {"tier": "cold"}, "replicas": 2, "ordinals": {}}]})
    );
}

#[test]
fn nothing_is_offered_that_the_release_cannot_do() {
    let sharded =
        running("shardings: [{name: db, shards: 2, template: {replicas: 1}}]") + &shards(&["aaa", "zzz"]);
    let far = cluster("replicas: 2, offlineInstances: [demo-db-500]");
    let of_template = cluster("replicas: 2, instances: [{name: a}], offlineInstances: [demo-db-a-500]");
    let plain = cluster("replicas: 3");
    let releases = ["0.7", "0.8", "0.9", "1.0", "1.1", "main"];
    for (present, mut goal, since) in [
        (&plain, json!({"replicas": 4}), "0.7"),
        (&plain, json!({"cpu": 2}), "0.7"),
        (&plain, json!({"remove": ["demo-db-0"]}), "0.9"),
        (&plain, json!({"templates": {"ssd": 1}}), "0.9"),
        (&of_template, json!({"restore": ["demo-db-a-500"]}), "1.0"),
        (&far, json!({"restore": ["demo-db-500"]}), "1.1"),
        (&sharded, json!({"remove": ["demo-db-aaa"]}), "1.1"),
    ] {
        for (release, form) in
            releases.into_iter().flat_map(|release| [(release, "request"), (release, "patch")])
        {
            (goal["release"], goal["as"]) = (release.into(), form.into());
            let old = legacy(present).replace("shardings", "shardingSpecs");
            let present = if release < "1" { &old } else { present };
            let suggestion = suggest(present, goal.clone());
            assert_eq!(suggestion.ok, release >= since, "{goal}: {suggestion:#?}");
            assert_eq!(suggestion.text.is_empty(), !suggestion.ok, "{goal}");
            if suggestion.ok {
                let options =
                    serde_json::from_value(json!({"release": release, "deny": ["warnings"], "allow":
                    ["removes-shard", "restarts-pods", "causes-downtime"]}));
                let report = podplan::plan(
                    &Input::from_text(format!("{present}---\n{}", suggestion.text)),
                    &options.unwrap(),
                );
                assert!(report.ok && report.plans[0].components[0].changes_anything(), "{goal}: {report:#?}");
            }
        }
    }
}

#[test]
fn a_template_is_emptied_and_not_dropped_since_1_0_2_would_hang() {
    let present = cluster("replicas: 3, instances: [{name: big, replicas: 1}]");
    for form in ["request", "patch"] {
        let plan =
            suggest(&present, json!({"templates": {"big": 0}, "release": "1.0.2", "as": form})).plan.unwrap();
        assert_eq!((pods(&plan).as_str(), warnings(&plan)), ("-big-0", vec![]));
        assert_eq!(plan.components[0].after.instances[0].replicas, 0);
    }
}

#[test]
fn a_patch_for_a_later_release_says_what_the_stable_one_would_delete() {
    let present =
        running("shardings: [{name: db, shards: 2, template: {replicas: 1}}]") + &shards(&["aaa", "zzz"]);
    let mut goal = json!({"remove": ["demo-db-aaa"]});
    let warning = said(&suggest(&present, goal.clone()).plan.unwrap(), Code::RELEASE_DEPENDENT);
    assert!(warning.contains("1.0.2") && warning.contains("deletes `demo-db-zzz-0`"), "{warning}");
    goal["release"] = "1.1".into();
    assert_eq!(said(&suggest(&present, goal).plan.unwrap(), Code::RELEASE_DEPENDENT), "");
}

#[test]
fn an_unready_pod_is_the_first_to_go() {
    let present = cluster("replicas: 3")
        + &[
            pod("demo-db-0", "primary", true),
            pod("demo-db-1", "", false),
            pod("demo-db-2", "secondary", true),
        ]
        .concat();
    assert_eq!(request_for(&present, json!({"replicas": 2})).1, "-1");
    assert_eq!(request_for(&present, json!({"replicas": 2, "keep": ["demo-db-1"]})).1, "-2");
}

#[test]
fn a_goal_is_measured_from_the_result_of_the_queue() {
    let queue = r#"{name: demo, annotations: {kubeblocks.io/ops-request: '[{"name":"scale","type":"HorizontalScaling"}]'}}"#;
    let present = cluster("replicas: 3").replace("{name: demo}", queue)
        + &request("scaleOut: {replicaChanges: 2}")
        + "status: {phase: Pending}\n";
    assert_eq!(
        request_for(&present, json!({"replicas": 6})),
        (json!({"scaleOut": {"replicaChanges": 1}}), "+5".into())
    );
    assert_eq!(
        request_for(&present, json!({"replicas": 4})),
        (json!({"scaleIn": {"replicaChanges": 1}}), "-4".into())
    );
}

#[test]
fn the_patch_of_an_edit_removes_a_list_that_it_dropped() {
    let kept = db("replicas: 3");
    let present =
        running(&format!("{kept}, shardings: [{{name: sh, shards: 1, template: {{replicas: 1}}}}]"));
    let mut options = Options::default();
    options.pod_map = true;
    let plan = podplan::plan(&Input::from_text(present.clone() + &edit(&kept)), &options).plans.remove(0);
    let patch = plan.patch.unwrap();
    assert!(patch.ends_with("  shardings: null\n"), "{patch}");
    assert_eq!(last(&[&present, "---\n", &patch]).totals, plan.totals);
}

#[test]
fn a_patch_of_a_redacted_cluster_warns_and_cannot_be_applied() {
    let redact = |text: &str| podplan::redact(&Input::from_text(text)).text;
    let goal = json!({"replicas": 2, "as": "patch"});
    let cut = redact(&cluster("replicas: 3, tls: true"));
    for present in [redact(&cut), cut] {
        let suggestion = suggest(&present, goal.clone());
        assert_eq!(codes(&suggestion), ["incomplete-object"]);
        assert!(suggestion.text.contains("# Not for applying") && suggestion.text.contains("  uid: "));
        assert_eq!(pods(&last(&[&present, "---\n", &suggestion.text])), "-2");
        assert_eq!(suggest(&present, json!({"replicas": 2})).diagnostics, []);
        assert_eq!(codes(&suggest(&present, json!({"cpu": 2}))), ["incomplete-object"]);
    }
    let whole = suggest(&redact(&cluster("replicas: 3")), goal);
    assert!(whole.diagnostics.is_empty() && !whole.text.contains("uid"), "{whole:#?}");
}

#[test]
fn the_default_name_is_one_that_no_other_request_has() {
    let named = |name| request_with(name, "", "{componentName: db, scaleIn: {replicaChanges: 1}}");
    let present = cluster("replicas: 3")
        + &named("demo-scale-in")
        + "status: {phase: Succeed}\n"
        + &named("demo-scale-in-2");
    for (supersedes, name) in [
        ("", "demo-scale-in-3"),
        ("demo-scale-in", "demo-scale-in-3"),
        ("demo-scale-in-2", "demo-scale-in-2"),
    ] {
        let suggestion = suggest(&present, json!({"replicas": 2, "supersedes": supersedes}));
        assert_eq!(suggestion.plan.unwrap().request.unwrap(), name);
    }
}

#[test]
fn a_change_that_0_7_would_not_take_is_noted() {
    let present = legacy(&cluster("replicas: 3"));
    assert_eq!(codes(&suggest(&present, json!({"replicas": 4}))), ["release-dependent"]);
    assert_eq!(
        codes(&suggest(&present, json!({"remove": ["demo-db-0"], "as": "patch"}))),
        ["release-dependent"]
    );
    assert_eq!(suggest(&present, json!({"replicas": 4, "as": "patch"})).diagnostics, []);
    let set = object("workloads.kubeblocks.io/v1alpha1", "InstanceSet", "name: demo-db", "");
    assert_eq!(suggest(&(present + &set), json!({"replicas": 4})).diagnostics, []);
}

#[test]
fn a_change_that_the_goal_passes_over_is_noted() {
    let unsent = request("scaleIn: {replicaChanges: 1}");
    for (change, expected) in [
        (unsent.replace("clusterName: demo", "clusterName: other"), &[][..]),
        (unsent.clone() + "status: {phase: Succeed}\n", &[]),
        (unsent, &["object-ignored"]),
        (edit(&db("replicas: 4")), &["object-ignored"]),
    ] {
        assert_eq!(
            codes(&suggest(&(cluster("replicas: 3") + &change), json!({"replicas": 5}))),
            expected,
            "{change}"
        );
    }
}
