//! Edits, rollbacks and sequences of changes.

use podplan::plan::{ChangeKind, Fate};
use podplan::{Code, Input, Options};
use serde_json::Value;

use crate::fixtures::*;
use crate::support::vectors;

fn all_pods(text: &str, each: bool) -> Vec<String> {
    let mut options = Options::default();
    options.each = each;
    podplan::plan(&Input::from_text(text), &options).plans.iter().map(pods).collect()
}

#[test]
fn changes_chain_on_the_accepted_ones_or_stand_alone() {
    let (grow, absurd) = (request("scaleOut: {replicaChanges: 1}"), request("scaleIn: {replicaChanges: 9}"));
    let text = [&grow, &cluster("replicas: 2"), &absurd, &grow, &edit(&db("replicas: 1"))]
        .map(String::as_str)
        .concat();
    assert_eq!(all_pods(&text, false), ["+2", "below-min-replicas", "+3", "-1 -2 -3"]);
    assert_eq!(all_pods(&text, true), ["+2", "below-min-replicas", "+2", "-1"]);
}

#[test]
fn the_stored_cluster_is_the_present_state_wherever_it_stands() {
    assert_eq!(all_pods(&(edit(&db("replicas: 1")) + &cluster("replicas: 2")), false), ["-1"]);
    assert_eq!(all_pods(&(edit(&db("replicas: 1")) + &edit(&db("replicas: 2"))), false), ["+1"]);
}

#[test]
fn an_empty_status_does_not_make_an_edit_the_present_state() {
    let (five, three) = (edit(&db("replicas: 5")), edit(&db("replicas: 3")));
    for status in ["{}", "{phase: '', observedGeneration: 0, components: {}, conditions: []}"] {
        assert_eq!(all_pods(&format!("{five}{three}status: {status}"), false), ["-3 -4"]);
    }
    let versioned = |version: &str| three.replace("demo}", &format!("demo, resourceVersion: '{version}'}}"));
    assert_eq!(all_pods(&(five.clone() + &versioned("")), false), ["-3 -4"]);
    assert_eq!(all_pods(&(five + &versioned("7")), false), ["+3 +4"]);
}

#[test]
fn namespaces_keep_clusters_apart_and_a_missing_one_matches_any() {
    let within = |text: String, namespace: &str| {
        text.replace("metadata: {", &format!("metadata: {{namespace: {namespace}, "))
    };
    let grow = || request("scaleOut: {replicaChanges: 1}");
    let text = [
        within(cluster("replicas: 1"), "a"),
        within(cluster("replicas: 5"), "b"),
        within(grow(), "b"),
        grow(),
        within(grow(), "c"),
    ];
    assert_eq!(all_pods(&text.concat(), false), ["+5", "+1", "cluster-not-found"]);
}

#[test]
fn an_edit_adds_and_removes_components_and_shardings() {
    let present =
        running(&format!("componentSpecs: [{{name: db, replicas: 1}}, {{name: old, replicas: 2, {DISK}}}]"));
    let plan = last(&[
        &present,
        &edit(&format!(
            "{}, shardings: [{{name: s, shards: 3, template: {{replicas: 2, {DISK}}}}}]",
            db("replicas: 1")
        )),
    ]);
    let summary: Vec<_> = plan
        .components
        .iter()
        .map(|plan| (plan.name.as_str(), plan.fate, plan.totals.pods_created, plan.totals.pods_deleted))
        .collect();
    assert_eq!(summary, [("s", Fate::Created, 6, 0), ("old", Fate::Deleted, 0, 2)]);
    assert_eq!(
        (plan.request.as_deref(), plan.kind, plan.totals.capacity.storage.to_string()),
        (None, ChangeKind::Edit, "40Gi".into())
    );
    assert_eq!(warnings(&plan), ["deletes-all-data", "deletes-volumes"]);
}

#[test]
fn an_edit_removes_the_shard_that_it_lists_offline() {
    let sharding = |fields: &str| format!("shardings: [{{name: db, template: {{replicas: 1}}, {fields}}}]");
    let present = running(&sharding("shards: 3")) + &shards(&["aaa", "mmm", "zzz"]);
    assert_eq!(pods(&last(&[&present, &edit(&sharding("shards: 2, offline: [demo-db-aaa]"))])), "-aaa-0");
    let slip = last_on("main", &[&present, &edit(&sharding("shards: 2, offline: [aaa]"))]);
    assert_eq!(
        (pods(&slip).as_str(), warnings(&slip)),
        ("-zzz-0", vec!["unknown-offline-instance", "removes-shard"])
    );
    let text = [present, request("shards: 2"), request("scaleOut: {replicaChanges: 1}")].concat();
    assert_eq!(all_pods(&text, false), ["-zzz-0", "+aaa-1 +mmm-1"]);
}

#[test]
fn an_edit_that_kubeblocks_cannot_carry_out_is_refused() {
    for (fields, code) in [
        ("replicas: 1, instances: [{name: a, replicas: 2}]", "templates-exceed-replicas"),
        ("replicas: 3, ordinals: {discrete: [4, 5]}", "not-enough-ordinals"),
        ("replicas: 3, instances: [{name: a}, {name: a}]", "duplicate-name"),
        ("replicas: 3, flatInstanceOrdinal: true, offlineInstances: [primary]", "malformed-instance-name"),
        ("replicas: 0", "below-min-replicas"),
    ] {
        assert_eq!(pods(&last(&[&cluster("replicas: 2"), &edit(&db(fields))])), code);
    }
}

#[test]
fn a_shard_template_that_an_edit_writes_without_replicas_has_one() {
    let sharded = |templates: &str| {
        format!(
            "shardings: [{{name: db, shards: 2, template: {{replicas: 3, componentDef: db, {DISK}}}, shardTemplates: [{templates}]}}]"
        )
    };
    let present = running(&sharded("")) + &shards(&["aaa", "bbb"]);
    let adopt = edit(&sharded("{name: big, shards: 1, shardIDs: [aaa]}"));
    let plan = last_on("main", &[&present, &adopt]);
    assert_eq!((pods(&plan).as_str(), warnings(&plan)), ("-aaa-1 -aaa-2", vec!["deletes-volumes"]));
    assert!(said(&plan, Code::MISSING_FIELD).contains("stores 1"));

    let limits = definition("db", "replicasLimit: {minReplicas: 2, maxReplicas: 5}");
    assert_eq!(pods(&last(&[&present, &limits, &adopt])), "below-min-replicas");
    assert_eq!(pods(&last(&[&present, &adopt, &request("scaleOut: {replicaChanges: 1}")])), "+bbb-3");
    assert_eq!(pods(&last(&[&present, &adopt, &adopt])), "");
}

#[test]
fn stopping_removes_pods_and_keeps_their_claims() {
    let plan = last(&[
        &cluster(&format!("replicas: 2, {DISK}")),
        &edit(&db(&format!("replicas: 2, stop: true, {DISK}"))),
    ]);
    assert_eq!(
        (pods(&plan).as_str(), plan.totals.volumes_kept, warnings(&plan)),
        ("-0 -1", 2, vec!["causes-downtime"])
    );
}

#[test]
fn flat_ordinals_carry_over_from_one_change_to_the_next() {
    let flat = |replicas, big| {
        db(&format!(
            "replicas: {replicas}, flatInstanceOrdinal: true, instances: [{{name: big, replicas: {big}}}]"
        ))
    };
    let text = [running(&flat(2, 1)), edit(&flat(3, 1)), edit(&flat(2, 0))].concat();
    assert_eq!(all_pods(&text, false), ["+2", "-1"]);
}

fn under_way(entry: &str, snapshot: &str, cancel: bool) -> String {
    request_with("first", &format!("cancel: {cancel},"), &format!("{{componentName: db, {entry}}}"))
        + &format!("status: {{phase: Running, lastConfiguration: {{components: {{db: {{{snapshot}}}}}}}}}\n")
}

#[test]
fn a_cancel_is_planned_as_its_rollback() {
    let grow = "scaleOut: {replicaChanges: 2}";
    let plan = last(&[&cluster("replicas: 4"), &under_way(grow, "replicas: 2", true)]);
    assert_eq!((plan.kind, pods(&plan).as_str(), warnings(&plan)), (ChangeKind::Rollback, "-2 -3", vec![]));

    let own_file = request_with("first", "cancel: true,", &format!("{{componentName: db, {grow}}}"));
    assert_eq!(
        pods(&last(&[&cluster("replicas: 4"), &under_way(grow, "replicas: 2", false), &own_file])),
        "-2 -3"
    );
    assert_eq!(pods(&last(&[&cluster("replicas: 4"), &own_file])), "cancel-not-supported");

    let moved_on = last(&[&cluster("replicas: 5"), &under_way(grow, "replicas: 2", true)]);
    assert_eq!(
        (pods(&moved_on).as_str(), warnings(&moved_on)),
        ("-2 -3 -4", vec!["overlaps-running-request"])
    );
    let sharded = running("shardings: [{name: db, shards: 2, template: {}}]");
    assert_eq!(pods(&last(&[&sharded, &under_way("shards: 2", "shards: 3", true)])), "cancel-not-supported");
}

#[test]
fn a_request_that_would_wait_is_planned_with_a_note() {
    let queue = r#"{name: demo, annotations: {kubeblocks.io/ops-request: '[{"name":"first","type":"HorizontalScaling"}]'}}"#;
    let busy = cluster("replicas: 4").replace("{name: demo}", queue).replace("Running", "Updating")
        + &under_way("scaleOut: {replicaChanges: 2}", "replicas: 2", false);
    let shrink = |spec| {
        last(&[&busy, &request_with("second", spec, "{componentName: db, scaleIn: {replicaChanges: 1}}")])
    };
    for spec in ["", "force: true, enqueueOnForce: true,"] {
        assert_eq!(
            (pods(&shrink(spec)).as_str(), shrink(spec).diagnostics[0].code),
            ("-3", Code::WAITS_IN_QUEUE)
        );
    }
    assert_eq!(pods(&shrink("force: true,")), "deletes-in-flight-instance");
}

/// Applies each accepted vector through its own patch, then checks what must hold of any change.
#[test]
#[cfg_attr(debug_assertions, ignore = "slow unless optimised")]
fn counts_add_up_and_going_back_restores_the_pods() {
    let mut options = Options::default();
    options.pod_map = true;
    for case in
        vectors("plan").iter().filter(|case| case["expect"]["ok"] == true && case["family"] != "forced")
    {
        let objects: Vec<Value> = case["objects"].as_array().unwrap().clone();
        let forward = podplan::plan(&Input::from_values(objects.clone()), &options).plans.pop().unwrap();
        for plan in forward.components.iter().filter(|plan| plan.after.shards.is_none()) {
            assert_eq!(
                plan.before.replicas + plan.create.len() as i64 - plan.delete.len() as i64,
                plan.after.replicas,
                "{}",
                case["id"]
            );
        }
        let runs =
            forward.map.iter().flat_map(|map| &map.components).flat_map(|component| &component.workloads);
        let runs = runs.flat_map(|workload| {
            workload
                .groups
                .iter()
                .flat_map(|group| &group.runs)
                .map(|run| (run.fate, (run.last - run.first + 1) * workload.count))
        });
        let drawn = |fate| runs.clone().filter(|run| run.0 == fate).map(|run| run.1).sum::<i64>();
        assert_eq!(
            (drawn(Fate::Created), drawn(Fate::Deleted)),
            (forward.totals.pods_created, forward.totals.pods_deleted),
            "{}",
            case["id"]
        );

        let mut input = Input::from_values(objects[..objects.len() - 1].to_vec());
        input.add_file(podplan::File::new("patch", forward.patch.unwrap()));
        input.add_value(objects[0].clone());
        let plans = podplan::plan(&input, &Options::default()).plans;
        // A request judges each side alone, so it can leave a count outside limits that an edit is held to.
        if plans.iter().any(|plan| {
            [Code::BELOW_MIN_REPLICAS, Code::ABOVE_MAX_REPLICAS, Code::SHARDS_OUT_OF_RANGE]
                .iter()
                .any(|code| pods(plan) == code.as_str())
        }) {
            continue;
        }
        for asked in forward.components.iter().filter(|plan| plan.changes_anything()) {
            let [there, back] = [0, 1]
                .map(|index| plans[index].components.iter().find(|plan| plan.name == asked.name).unwrap());
            assert_eq!(
                (&there.after, &there.create, &there.delete),
                (&asked.after, &asked.create, &asked.delete),
                "{}",
                case["id"]
            );
            assert_eq!(back.after, asked.before, "{}", case["id"]);
            if asked.after.shards.is_none() && !objects[0].to_string().contains("flatInstanceOrdinal") {
                let names = |pods: &[podplan::plan::PodChange]| {
                    pods.iter().map(|pod| pod.name.clone()).collect::<Vec<_>>()
                };
                assert_eq!(
                    (names(&back.create), names(&back.delete)),
                    (names(&asked.delete), names(&asked.create)),
                    "{}",
                    case["id"]
                );
            }
        }
    }
}

#[test]
fn offline_then_online_and_cancel_both_restore_the_pods() {
    let mut random = fastrand::Rng::with_seed(11);
    for _ in 0..500 {
        let (plain, big) = (random.usize(2..12), random.usize(0..6));
        let shape = format!("replicas: {}, instances: [{{name: big, replicas: {big}}}]", plain + big);
        let mut names: Vec<String> = (0..plain)
            .map(|n| format!("demo-db-{n}"))
            .chain((0..big).map(|n| format!("demo-db-big-{n}")))
            .collect();
        random.shuffle(&mut names);
        names.truncate(random.usize(1..names.len()));
        let offline = format!("scaleIn: {{onlineInstancesToOffline: [{}]}}", names.join(", "));
        let online = format!("scaleOut: {{offlineInstancesToOnline: [{}]}}", names.join(", "));
        let plans = report(&[&cluster(&shape), &request(&offline), &request(&online)]).plans;
        let (gone, back) = (&plans[0].components[0], &plans[1].components[0]);
        assert_eq!(
            (gone.delete.len(), &back.after, pods(&plans[1]).replace('+', "-")),
            (names.len(), &gone.before, pods(&plans[0])),
            "{offline}"
        );

        let scaled = serde_json::to_string(&gone.after).unwrap();
        let undone = last(&[&cluster(scaled.trim_matches(['{', '}'])), &under_way(&offline, &shape, true)]);
        assert_eq!(
            (pods(&undone), &undone.components[0].after),
            (pods(&plans[1]), &gone.before),
            "{offline}"
        );
    }
}

#[test]
fn a_renamed_component_is_called_out() {
    let named = |name: &str| format!("componentSpecs: [{{name: {name}}}]");
    assert_eq!(
        warnings(&last(&[&running(&named("mysql")), &edit(&named("mysq"))])),
        ["causes-downtime", "replaces-instance"]
    );
    assert_eq!(warnings(&last(&[&running(&named("mysql")), &edit(&named("proxy"))])), ["causes-downtime"]);
}

#[test]
#[cfg_attr(debug_assertions, ignore = "slow unless optimised")]
fn a_long_chain_over_many_pods_stops_at_a_limit() {
    let observed: String = (0..2_100).map(|n| pod(&format!("demo-db-{n}"), "", true)).collect();
    let chain = request("scaleIn: {replicaChanges: 1}").repeat(500);
    let plans = report(&[&cluster("replicas: 2100"), &observed, &chain]).plans;
    assert_eq!([pods(&plans[400]), pods(&plans[499])], ["-1699", "plan-too-large"]);
}
